/* The S-shaped functions, and tanhshrink. */
#include "oracle/reference/activations/common.h"

enum { A, B };

FORMULA(sigmoid_value)
{
    return sigmoid(x);
}

FORMULA(sigmoid_grad)
{
    return sigmoid_slope(x);
}

FORMULA(sigmoid_grad2)
{
    return sigmoid_curvature(x);
}

FORMULA_OF_OUTPUT(sigmoid_grad_from_output)
{
    return big_mul(y, big_sub(big_of(1), y));
}

MAP(sigmoid_map)
{
    return (activation_map){.range = {0, 1}};
}

FORMULA(tanh_value)
{
    return big_fn(mpfr_tanh, x);
}

FORMULA(tanh_grad)
{
    return tanh_slope(x);
}

FORMULA(tanh_grad2)
{
    return tanh_curvature(x);
}

FORMULA_OF_OUTPUT(tanh_grad_from_output)
{
    return big_sub(big_of(1), big_square(y));
}

MAP(tanh_map)
{
    return (activation_map){.scale = 0.5, .range = {-1, 1}};
}

FORMULA(stanh)
{
    return big_times(param[B], big_fn(mpfr_tanh, big_times(param[A], x)));
}

FORMULA(stanh_grad)
{
    return big_times(param[A], big_times(param[B], tanh_slope(big_times(param[A], x))));
}

FORMULA(stanh_grad2)
{
    big factor = big_times(param[B], big_square(big_of(param[A])));
    return big_mul(factor, tanh_curvature(big_times(param[A], x)));
}

static bool stanh_accepts(const double *param)
{
    return isfinite(param[A]) && isfinite(param[B]);
}

MAP(stanh_map)
{
    return (activation_map){.scale = param[A] == 0 ? 1 : 0.5 / fabs(param[A])};
}

static const trial stanh_trials[] = {
    {-1.3, 0.4},       {0, 2},          {2, 0},           {1e30, 1e-30},
    {1e-30, 1e30},     {1e30, -1e30},   {1e-42, FLT_MAX}, {FLT_MAX, 1e-42},
    {1e300, 1e-300},   {1e-300, 1e300}, {1e300, -1e300},  {1e-315, DBL_MAX},
    {DBL_MAX, 1e-315},
};

FORMULA(tanhshrink)
{
    return big_sub(x, big_fn(mpfr_tanh, x));
}

FORMULA(tanhshrink_grad)
{
    return big_square(big_fn(mpfr_tanh, x));
}

FORMULA(tanhshrink_grad2)
{
    return big_neg(tanh_curvature(x));
}

static big one_plus_size(big x)
{
    return big_plus(1, big_fn(mpfr_abs, x));
}

FORMULA(softsign)
{
    return big_div(x, one_plus_size(x));
}

FORMULA(softsign_grad)
{
    return big_inverse(big_square(one_plus_size(x)));
}

FORMULA(softsign_grad2)
{
    return big_div(big_times(-2, sign_of(x)), big_pow(one_plus_size(x), big_of(3)));
}

const activation_reference sigmoid_family[] = {
    {.name = "sigmoid",
     .formulas = {sigmoid_value, sigmoid_grad, sigmoid_grad2, sigmoid_grad_from_output},
     .map = sigmoid_map},
    {.name = "tanh",
     .formulas = {tanh_value, tanh_grad, tanh_grad2, tanh_grad_from_output},
     .map = tanh_map},
    {.name = "stanh",
     .formulas = {stanh, stanh_grad, stanh_grad2},
     .accepts = stanh_accepts,
     .map = stanh_map,
     TRIALS(stanh_trials)},
    {.name = "tanhshrink",
     .formulas = {tanhshrink, tanhshrink_grad, tanhshrink_grad2},
     .cancels_near_zero = true},
    {.name = "softsign", .formulas = {softsign, softsign_grad, softsign_grad2}},
    {.name = NULL},
};
