/* The logarithms, and logit. */
#include "oracle/reference/activations/common.h"

FORMULA(log_value)
{
    return big_fn(mpfr_log, x);
}

FORMULA(log_grad)
{
    return big_inverse(x);
}

FORMULA(log_grad2)
{
    return big_neg(big_inverse(big_square(x)));
}

MAP(log_map)
{
    return (activation_map){.landmarks = {1, sqrt(0.5), sqrt(2)}, .domain = {0, INFINITY}};
}

FORMULA(log1p_value)
{
    return big_fn(mpfr_log1p, x);
}

FORMULA(log1p_grad)
{
    return log_grad(big_plus(1, x), param);
}

FORMULA(log1p_grad2)
{
    return log_grad2(big_plus(1, x), param);
}

MAP(log1p_map)
{
    return (activation_map){.domain = {-1, INFINITY}};
}

static big in_base(double base, big natural)
{
    return big_div(natural, big_fn(mpfr_log, big_of(base)));
}

FORMULA(log2_value)
{
    return in_base(2, log_value(x, param));
}

FORMULA(log2_grad)
{
    return in_base(2, log_grad(x, param));
}

FORMULA(log2_grad2)
{
    return in_base(2, log_grad2(x, param));
}

FORMULA(log10_value)
{
    return in_base(10, log_value(x, param));
}

FORMULA(log10_grad)
{
    return in_base(10, log_grad(x, param));
}

FORMULA(log10_grad2)
{
    return in_base(10, log_grad2(x, param));
}

FORMULA(logit)
{
    return big_fn(mpfr_log, big_div(x, big_sub(big_of(1), x)));
}

FORMULA(logit_grad)
{
    return big_inverse(big_mul(x, big_sub(big_of(1), x)));
}

FORMULA(logit_grad2)
{
    return big_mul(big_plus(-1, big_times(2, x)), big_square(logit_grad(x, param)));
}

MAP(logit_map)
{
    return (activation_map){.landmarks = {0.5}, .domain = {0, 1}};
}

const activation_reference logarithm_family[] = {
    {.name = "log",
     .formulas = {log_value, log_grad, log_grad2},
     .map = log_map,
     .takes_infinity = true},
    {.name = "log1p",
     .formulas = {log1p_value, log1p_grad, log1p_grad2},
     .map = log1p_map,
     .takes_infinity = true},
    {.name = "log2",
     .formulas = {log2_value, log2_grad, log2_grad2},
     .map = log_map,
     .takes_infinity = true},
    {.name = "log10",
     .formulas = {log10_value, log10_grad, log10_grad2},
     .map = log_map,
     .takes_infinity = true},
    {.name = "logit", .formulas = {logit, logit_grad, logit_grad2}, .map = logit_map},
    {.name = NULL},
};
