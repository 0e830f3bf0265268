/* softplus and log_sigmoid. */
#include "oracle/reference/activations.h"

#include <float.h>
#include <math.h>

enum { BETA, THRESHOLD };

static big sigmoid(big t)
{
    return big_div(big_of(1), big_add(big_of(1), big_fn(mpfr_exp, big_neg(t))));
}

static big sigmoid_slope(big t)
{
    return big_mul(sigmoid(t), sigmoid(big_neg(t)));
}

/* log(1 + e^t). Even MPFR's range ends near t = 7e8, long after the 1 has ceased to matter. */
static big log1pexp(big t)
{
    return big_above(t, 1e6) ? t : big_fn(mpfr_log1p, big_fn(mpfr_exp, t));
}

/* The sigmoid of t, from v = log(1 + e^t). */
static big sigmoid_from_log1pexp(big v)
{
    return big_below(v, 0) ? big_of(NAN) : big_neg(big_fn(mpfr_expm1, big_neg(v)));
}

static big times_beta(big x, const double *param)
{
    return big_mul(big_of(param[BETA]), x);
}

static bool is_linear(big x, const double *param)
{
    return param[THRESHOLD] == -INFINITY || big_above(times_beta(x, param), param[THRESHOLD]);
}

static big softplus(big x, const double *param)
{
    return is_linear(x, param) ? x : big_div(log1pexp(times_beta(x, param)), big_of(param[BETA]));
}

static big softplus_grad(big x, const double *param)
{
    return is_linear(x, param) ? big_of(1) : sigmoid(times_beta(x, param));
}

static big softplus_grad2(big x, const double *param)
{
    return is_linear(x, param) ? big_of(0) : times_beta(sigmoid_slope(times_beta(x, param)), param);
}

static big softplus_grad_from_output(big y, const double *param)
{
    return is_linear(y, param) ? big_of(1) : sigmoid_from_log1pexp(times_beta(y, param));
}

static bool softplus_accepts(const double *param)
{
    return param[BETA] != 0 && isfinite(param[BETA]);
}

static activation_map softplus_map(const double *param)
{
    return (activation_map){.scale = 1 / fabs(param[BETA]),
                            .landmarks = {param[THRESHOLD] / param[BETA]}};
}

/* A beta that rounds to 0 or infinity in f32 is tried in f64 alone. */
static const double softplus_trials[][MAX_PARAMETERS] = {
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

static big log_sigmoid(big x, const double *param)
{
    (void)param;
    return big_neg(log1pexp(big_neg(x)));
}

static big log_sigmoid_grad(big x, const double *param)
{
    (void)param;
    return sigmoid(big_neg(x));
}

static big log_sigmoid_grad2(big x, const double *param)
{
    (void)param;
    return big_neg(sigmoid_slope(x));
}

static big log_sigmoid_grad_from_output(big y, const double *param)
{
    (void)param;
    return sigmoid_from_log1pexp(big_neg(y));
}

const activation_reference softplus_family[] = {
    {.name = "softplus",
     .formulas = {softplus, softplus_grad, softplus_grad2, softplus_grad_from_output},
     .accepts = softplus_accepts,
     .map = softplus_map,
     .trials = softplus_trials,
     .trial_count = sizeof softplus_trials / sizeof *softplus_trials},
    {.name = "log_sigmoid",
     .formulas = {log_sigmoid, log_sigmoid_grad, log_sigmoid_grad2, log_sigmoid_grad_from_output}},
    {.name = NULL},
};
