/* The functions built on log(1 + e^x) and its inverse. */
#include "oracle/reference/activations/common.h"

enum { BETA, THRESHOLD };

/* The sigmoid of t, from v = log(1 + e^t). */
static big sigmoid_from_log1pexp(big v)
{
    return big_below(v, 0) ? big_of(NAN) : big_neg(big_fn(mpfr_expm1, big_neg(v)));
}

static big times_beta(big x, const double *param)
{
    return big_times(param[BETA], x);
}

static bool is_linear(big x, const double *param)
{
    return big_above(times_beta(x, param), param[THRESHOLD]);
}

FORMULA(softplus)
{
    return is_linear(x, param) ? x : big_div(log1pexp(times_beta(x, param)), big_of(param[BETA]));
}

FORMULA(softplus_grad)
{
    return is_linear(x, param) ? big_of(1) : sigmoid(times_beta(x, param));
}

FORMULA(softplus_grad2)
{
    return is_linear(x, param) ? big_of(0) : times_beta(sigmoid_slope(times_beta(x, param)), param);
}

FORMULA_OF_OUTPUT(softplus_grad_from_output)
{
    return is_linear(y, param) ? big_of(1) : sigmoid_from_log1pexp(times_beta(y, param));
}

MAP(softplus_map)
{
    return (activation_map){.scale = 1 / fabs(param[BETA]),
                            .landmarks = {param[THRESHOLD] / param[BETA]}};
}

static const trial softplus_trials[] = {
    {1.3, INFINITY},
    {2, 6},
    {1, INFINITY},
    {1, 0.5},
    {1, -3},
    {2, 20},
    {0.3, 5},
    {5, INFINITY},
    {-1, 20},
    {-0.7, INFINITY},
    {1e30, 1e30},
    {1e-30, 20},
    {FLT_MAX, 20},
    {-3e38, INFINITY},
    {1e-38, INFINITY},
    {1e-42, 20},
    {FLT_TRUE_MIN, 20},
    {1e300, INFINITY},
    {DBL_MAX, 20},
    {-1e-300, 20},
    {1e-308, INFINITY},
    {1e-315, 20},
    {DBL_TRUE_MIN, 20},
    {2, -INFINITY},
    {0.25, 0},
};

FORMULA(log_sigmoid)
{
    return big_neg(log1pexp(big_neg(x)));
}

FORMULA(log_sigmoid_grad)
{
    return sigmoid(big_neg(x));
}

FORMULA(log_sigmoid_grad2)
{
    return big_neg(sigmoid_slope(x));
}

FORMULA_OF_OUTPUT(log_sigmoid_grad_from_output)
{
    return sigmoid_from_log1pexp(big_neg(y));
}

static bool is_clamped(big x, const double *param)
{
    return !is_between(x, -param[0], param[0]);
}

FORMULA(soft_relu)
{
    return log1pexp(clamp(x, -param[0], param[0]));
}

FORMULA(soft_relu_grad)
{
    return is_clamped(x, param) ? big_of(0) : sigmoid(x);
}

FORMULA(soft_relu_grad2)
{
    return is_clamped(x, param) ? big_of(0) : sigmoid_slope(x);
}

static const trial soft_relu_trials[] = {{2}, {0}, {100}, {1e-42}, {INFINITY}};

/* e^t / (e^t - 1)^2 */
static big pole_of_second_order(big t)
{
    return big_inverse(big_square(big_times(2, big_fn(mpfr_sinh, big_times(0.5, t)))));
}

FORMULA(inverse_softplus)
{
    big t = times_beta(x, param);
    if (big_above(t, HUGE_EXPONENT)) {
        return x;
    }
    return big_div(big_fn(mpfr_log, big_fn(mpfr_expm1, t)), big_of(param[BETA]));
}

FORMULA(inverse_softplus_grad)
{
    return big_inverse(sigmoid_from_log1pexp(times_beta(x, param)));
}

FORMULA(inverse_softplus_grad2)
{
    return big_times(-param[BETA], pole_of_second_order(times_beta(x, param)));
}

MAP(inverse_softplus_map)
{
    double unit = 1 / param[BETA];
    double half = 0.5 / param[BETA]; /* finite for some beta whose unit is not */
    return (activation_map){
        .scale = fabs(unit),
        .landmarks = {half, 2 * log(2) * half, unit},
        .domain = unit > 0 ? (interval){0, INFINITY} : (interval){-INFINITY, 0},
        .windows[PASS_VALUE] = {fmin(half, unit), fmax(half, unit), ROOT_FLOOR / fabs(param[BETA])},
    };
}

static const trial inverse_softplus_trials[] = {{1.3}, {-0.7}, EXTREME_FACTORS};

FORMULA(log1mexp)
{
    return big_below(x, -1) ? big_fn(mpfr_log1p, big_neg(big_fn(mpfr_exp, x)))
                            : big_fn(mpfr_log, big_neg(big_fn(mpfr_expm1, x)));
}

FORMULA(log1mexp_grad)
{
    return big_neg(big_inverse(big_fn(mpfr_expm1, big_neg(x))));
}

FORMULA(log1mexp_grad2)
{
    return big_neg(pole_of_second_order(x));
}

MAP(log1mexp_map)
{
    return (activation_map){.landmarks = {-log(2)}, .domain = {-INFINITY, 0}};
}

const activation_reference softplus_family[] = {
    {.name = "softplus",
     .formulas = {softplus, softplus_grad, softplus_grad2, softplus_grad_from_output},
     .accepts = first_is_nonzero,
     .map = softplus_map,
     TRIALS(softplus_trials)},
    {.name = "log_sigmoid",
     .formulas = {log_sigmoid, log_sigmoid_grad, log_sigmoid_grad2, log_sigmoid_grad_from_output}},
    {.name = "soft_relu",
     .formulas = {soft_relu, soft_relu_grad, soft_relu_grad2},
     .accepts = first_is_nonnegative,
     .map = symmetric_kinks_map,
     TRIALS(soft_relu_trials)},
    {.name = "inverse_softplus",
     .formulas = {inverse_softplus, inverse_softplus_grad, inverse_softplus_grad2},
     .accepts = first_is_nonzero,
     .map = inverse_softplus_map,
     TRIALS(inverse_softplus_trials)},
    {.name = "log1mexp",
     .formulas = {log1mexp, log1mexp_grad, log1mexp_grad2},
     .map = log1mexp_map},
    {.name = NULL},
};
