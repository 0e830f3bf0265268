/* The hyperbolic functions and their inverses; tanh is with the sigmoids. */
#include "oracle/reference/activations/common.h"

FORMULA(sinh_value)
{
    return big_fn(mpfr_sinh, x);
}

FORMULA(cosh_value)
{
    return big_fn(mpfr_cosh, x);
}

/* e^x overflows first, and half of it log 2 later. */
MAP(overflow_map)
{
    double f32_end = log((double)FLT_MAX);
    double f64_end = log(DBL_MAX);
    return (activation_map){.landmarks = {f32_end, -f32_end - log(2), f64_end, -f64_end - log(2)}};
}

/* The slope of asinh for a shift of 1, and of acosh for -1. */
static big area_slope(big x, double shift)
{
    return big_fn(mpfr_rec_sqrt, big_plus(shift, big_square(x)));
}

static big area_curvature(big x, double shift)
{
    return mpfr_inf_p(x) ? big_of(0)
                         : big_mul(big_neg(x), big_pow(area_slope(x, shift), big_of(3)));
}

FORMULA(asinh_value)
{
    return big_fn(mpfr_asinh, x);
}

FORMULA(asinh_grad)
{
    return area_slope(x, 1);
}

FORMULA(asinh_grad2)
{
    return area_curvature(x, 1);
}

FORMULA(acosh_value)
{
    return big_fn(mpfr_acosh, x);
}

FORMULA(acosh_grad)
{
    return area_slope(x, -1);
}

FORMULA(acosh_grad2)
{
    return area_curvature(x, -1);
}

MAP(acosh_map)
{
    return (activation_map){.domain = {1, INFINITY}};
}

FORMULA(atanh_value)
{
    return big_fn(mpfr_atanh, x);
}

FORMULA(atanh_grad)
{
    return big_inverse(big_sub(big_of(1), big_square(x)));
}

FORMULA(atanh_grad2)
{
    return big_mul(big_times(2, x), big_square(atanh_grad(x, param)));
}

const activation_reference hyperbolic_family[] = {
    {.name = "sinh", .formulas = {sinh_value, cosh_value, sinh_value}, .map = overflow_map},
    {.name = "cosh", .formulas = {cosh_value, sinh_value, cosh_value}, .map = overflow_map},
    {.name = "asinh", .formulas = {asinh_value, asinh_grad, asinh_grad2}, .takes_infinity = true},
    {.name = "acosh",
     .formulas = {acosh_value, acosh_grad, acosh_grad2},
     .map = acosh_map,
     .takes_infinity = true},
    {.name = "atanh", .formulas = {atanh_value, atanh_grad, atanh_grad2}, .map = unit_domain_map},
    {.name = NULL},
};
