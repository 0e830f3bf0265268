/* exp, expm1 and the exponential linear units. */
#include "oracle/reference/activations/common.h"

enum { ALPHA };

FORMULA(exp_value)
{
    return big_fn(mpfr_exp, x);
}

FORMULA_OF_OUTPUT(exp_grad_from_output)
{
    return y;
}

MAP(exp_map)
{
    return (activation_map){.landmarks = {log((double)FLT_MAX), log((double)FLT_TRUE_MIN),
                                          log(DBL_MAX), log(DBL_TRUE_MIN)},
                            .range = {0, INFINITY}};
}

FORMULA(expm1_value)
{
    return big_fn(mpfr_expm1, x);
}

FORMULA_OF_OUTPUT(expm1_grad_from_output)
{
    return big_plus(1, y);
}

MAP(expm1_map)
{
    return (activation_map){.landmarks = {log((double)FLT_MAX), log(DBL_MAX)},
                            .range = {-1, INFINITY}};
}

/* slope x for a positive x, and otherwise depth (e^(x / unit) - 1). */
typedef struct {
    big slope, depth, unit;
} linear_unit;

static big unit_pass(activation_pass pass, big x, linear_unit f)
{
    if (big_above(x, 0)) {
        if (pass == PASS_CURVATURE) {
            return big_of(0);
        }
        return pass == PASS_VALUE ? big_mul(f.slope, x) : f.slope;
    }
    big t = big_div(x, f.unit);
    switch (pass) {
    case PASS_VALUE:
        return big_mul(f.depth, big_fn(mpfr_expm1, t));
    case PASS_SLOPE:
        return big_div(big_mul(f.depth, big_fn(mpfr_exp, t)), f.unit);
    case PASS_CURVATURE:
        return big_div(big_mul(f.depth, big_fn(mpfr_exp, t)), big_square(f.unit));
    default:
        return big_div(big_add(x, f.depth), f.unit);
    }
}

static linear_unit elu_unit(const double *param)
{
    return (linear_unit){big_of(1), big_of(param[ALPHA]), big_of(1)};
}

static linear_unit celu_unit(const double *param)
{
    return (linear_unit){big_of(1), big_of(param[ALPHA]), big_of(param[ALPHA])};
}

static linear_unit selu_unit(void)
{
    big scale = big_of_decimal("1.0507009873554804934193349852946");
    big alpha = big_of_decimal("1.6732632423543772848170429916717");
    return (linear_unit){scale, big_mul(scale, alpha), big_of(1)};
}

FORMULAS(elu, unit_pass((activation_pass)order, x, elu_unit(param)))

FORMULA_OF_OUTPUT(elu_grad_from_output)
{
    return unit_pass(PASS_SLOPE_FROM_OUTPUT, y, elu_unit(param));
}

MAP(elu_map)
{
    return (activation_map){.range = {-param[ALPHA], INFINITY}, .range_is_unchecked = true};
}

static const trial elu_trials[] = {{-0.5}, {0}, {1.7}, EXTREME_FACTORS};

FORMULAS(selu, unit_pass((activation_pass)order, x, selu_unit()))

FORMULA_OF_OUTPUT(selu_grad_from_output)
{
    return unit_pass(PASS_SLOPE_FROM_OUTPUT, y, selu_unit());
}

MAP(selu_map)
{
    return (activation_map){.range = {-1.7580993408473768, INFINITY}, .range_is_unchecked = true};
}

FORMULAS(celu, unit_pass((activation_pass)order, x, celu_unit(param)))

FORMULA_OF_OUTPUT(celu_grad_from_output)
{
    return unit_pass(PASS_SLOPE_FROM_OUTPUT, y, celu_unit(param));
}

MAP(celu_map)
{
    return (activation_map){.scale = fabs(param[ALPHA]),
                            .range = {param[ALPHA] > 0 ? -param[ALPHA] : -HUGE_VAL, INFINITY},
                            .range_is_unchecked = true};
}

static const trial celu_trials[] = {{0.7}, {-1.3}, EXTREME_FACTORS};

const activation_reference exponential_family[] = {
    {.name = "exp",
     .formulas = {exp_value, exp_value, exp_value, exp_grad_from_output},
     .map = exp_map},
    {.name = "expm1",
     .formulas = {expm1_value, exp_value, exp_value, expm1_grad_from_output},
     .map = expm1_map},
    {.name = "elu",
     .formulas = {elu_value, elu_grad, elu_grad2, elu_grad_from_output},
     .accepts = first_is_finite,
     .map = elu_map,
     TRIALS(elu_trials)},
    {.name = "selu",
     .formulas = {selu_value, selu_grad, selu_grad2, selu_grad_from_output},
     .map = selu_map},
    {.name = "celu",
     .formulas = {celu_value, celu_grad, celu_grad2, celu_grad_from_output},
     .accepts = first_is_nonzero,
     .map = celu_map,
     TRIALS(celu_trials)},
    {.name = NULL},
};
