/* The powers of x. */
#include "oracle/reference/activations/common.h"

enum { EXPONENT };

/* The derivative of x^p of the given order. The sign is found apart, since p - order may round
 * to the other parity. */
static big power(big x, double p, int order)
{
    big coefficient = big_of(1);
    for (int k = 0; k < order; k++) {
        coefficient = big_mul(coefficient, big_plus(-k, big_of(p)));
    }
    if (mpfr_zero_p(coefficient)) {
        return coefficient;
    }
    big size = big_pow(big_fn(mpfr_abs, x), big_plus(-order, big_of(p)));
    bool is_odd = (fmod(p, 2) != 0) != (order % 2 != 0);
    return big_mul(coefficient, is_odd && mpfr_signbit(x) ? big_neg(size) : size);
}

FORMULAS(square, power(x, 2, order))
FORMULAS(sqrt, power(x, 0.5, order))

FORMULA_OF_OUTPUT(sqrt_grad_from_output)
{
    return big_div(big_of(0.5), y);
}

FORMULAS(rsqrt, power(x, -0.5, order))

FORMULA_OF_OUTPUT(rsqrt_grad_from_output)
{
    return big_times(-0.5, power(y, 3, 0));
}

MAP(root_map)
{
    return (activation_map){.domain = {0, INFINITY}, .range = {0, INFINITY}};
}

FORMULAS(reciprocal, power(x, -1, order))

FORMULA_OF_OUTPUT(reciprocal_grad_from_output)
{
    return big_neg(big_square(y));
}

FORMULAS(pow, power(x, param[EXPONENT], order))

MAP(pow_map)
{
    bool is_integer = param[EXPONENT] == rint(param[EXPONENT]);
    return (activation_map){.landmarks = {-1, 1}, .domain = {is_integer ? -HUGE_VAL : 0, INFINITY}};
}

/* 2^24 - 1 and 2^53 - 1 are the last odd exponents; p - 1 is inexact for 0.1 and past those. */
static const trial pow_trials[] = {
    {2.7},         {-3},   {0},        {2},     {3},      {0.5},        {-1},
    {-2},          {0.1},  {1.5},      {-40.3}, {1001},   {0x1p24 - 1}, {0x1p25},
    {-0x1p53 + 1}, {1e30}, {-FLT_MAX}, {1e-30}, {-1e-42}, {DBL_MAX},    {1e-315},
};

const activation_reference power_family[] = {
    {.name = "square", .formulas = {square_value, square_grad, square_grad2}},
    {.name = "sqrt",
     .formulas = {sqrt_value, sqrt_grad, sqrt_grad2, sqrt_grad_from_output},
     .map = root_map},
    {.name = "rsqrt",
     .formulas = {rsqrt_value, rsqrt_grad, rsqrt_grad2, rsqrt_grad_from_output},
     .map = root_map},
    {.name = "reciprocal",
     .formulas = {reciprocal_value, reciprocal_grad, reciprocal_grad2,
                  reciprocal_grad_from_output}},
    {.name = "pow",
     .formulas = {pow_value, pow_grad, pow_grad2},
     .accepts = first_is_finite,
     .map = pow_map,
     TRIALS(pow_trials),
     .takes_infinity = true},
    {.name = NULL},
};
