/* The functions made of straight pieces, and hardswish. */
#include "oracle/reference/activations/common.h"

enum { LOW, HIGH };
enum { THRESHOLD, FILL };
enum { OFFSET, WIDTH, SCALE };

FORMULA(identity)
{
    return x;
}

FORMULA(identity_grad)
{
    return big_of(1);
}

FORMULA(relu)
{
    return clamp(x, 0, INFINITY);
}

FORMULA(relu_grad)
{
    return big_of(big_above(x, 0));
}

FORMULA(relu6)
{
    return clamp(x, 0, param[0]);
}

FORMULA(relu6_grad)
{
    return big_of(is_between(x, 0, param[0]));
}

MAP(one_kink_map)
{
    return (activation_map){.landmarks = {param[0]}};
}

static const trial relu6_trials[] = {{20}, {0.1}, {0}, {1e-42}, {INFINITY}};

FORMULA(leaky_relu)
{
    return big_above(x, 0) ? x : big_times(param[0], x);
}

FORMULA(leaky_relu_grad)
{
    return big_of(big_above(x, 0) ? 1 : param[0]);
}

static const trial leaky_relu_trials[] = {{-0.5}, {0}, {3}, {1e30}, {1e-42}, {-DBL_MAX}};

FORMULA(threshold)
{
    return big_above(x, param[THRESHOLD]) ? x : big_of(param[FILL]);
}

FORMULA(threshold_grad)
{
    return big_of(big_above(x, param[THRESHOLD]));
}

static const trial threshold_trials[] = {{-2, 7}, {0.1, -INFINITY}, {INFINITY, 3}, {-INFINITY, 3}};

FORMULA(hardtanh)
{
    return clamp(x, param[LOW], param[HIGH]);
}

FORMULA(hardtanh_grad)
{
    return big_of(is_between(x, param[LOW], param[HIGH]));
}

static bool hardtanh_accepts(const double *param)
{
    return param[LOW] <= param[HIGH];
}

MAP(hardtanh_map)
{
    return (activation_map){.landmarks = {param[LOW], param[HIGH]}};
}

static const trial hardtanh_trials[] = {
    {0, 24}, {-0.3, -0.1}, {2, 2}, {-INFINITY, 0.7}, {-INFINITY, INFINITY}, {INFINITY, INFINITY},
};

/* clamp(x + offset, 0, width) */
FORMULA(ramp)
{
    return clamp(big_plus(param[OFFSET], x), 0, param[WIDTH]);
}

static bool is_on_ramp(big x, const double *param)
{
    return is_between(big_plus(param[OFFSET], x), 0, param[WIDTH]);
}

MAP(ramp_map)
{
    return (activation_map){
        .scale = param[WIDTH] / 8,
        .landmarks = {-param[OFFSET], param[WIDTH] - param[OFFSET], -param[OFFSET] / 2}};
}

FORMULA(hardsigmoid)
{
    return big_div(ramp(x, param), big_of(param[WIDTH]));
}

FORMULA(hardsigmoid_grad)
{
    return big_div(big_of(is_on_ramp(x, param)), big_of(param[WIDTH]));
}

FORMULA_OF_OUTPUT(hardsigmoid_grad_from_output)
{
    return big_div(big_of(is_between(y, 0, 1)), big_of(param[WIDTH]));
}

static bool hardsigmoid_accepts(const double *param)
{
    return isfinite(param[OFFSET]) && isfinite(param[WIDTH]) && param[WIDTH] > 0;
}

MAP(hardsigmoid_map)
{
    activation_map map = ramp_map(param);
    map.range = (interval){0, 1};
    map.range_is_unchecked = true;
    return map;
}

/* With the offset at the width, a rounded x + offset puts every tiny x on the upper kink. */
static const trial hardsigmoid_trials[] = {
    {2.5, 5},           {0.1, 0.7},    {1, 1},      {-2, 1e-3},         {0, 1e-42},
    {FLT_MAX, FLT_MAX}, {-3e38, 3e38}, {0, 1e-315}, {DBL_MAX, DBL_MAX},
};

FORMULA(hardswish)
{
    return big_div(big_mul(x, ramp(x, param)), big_of(param[SCALE]));
}

FORMULA(hardswish_grad)
{
    big through_ramp = is_on_ramp(x, param) ? x : big_of(0);
    return big_div(big_add(ramp(x, param), through_ramp), big_of(param[SCALE]));
}

FORMULA(hardswish_grad2)
{
    return big_div(big_of(is_on_ramp(x, param) ? 2 : 0), big_of(param[SCALE]));
}

static bool hardswish_accepts(const double *param)
{
    return hardsigmoid_accepts(param) && first_is_nonzero(&param[SCALE]);
}

static const trial hardswish_trials[] = {
    {2, 5, 4},
    {0.1, 0.7, -0.3},
    {1, 1, 1},
    {0, 6, 6},
    {3, 6, 1e-42},
    {3, 6, FLT_MAX},
    {1e30, 2e30, 2e30},
    {1e-30, 2e-30, 2e-30},
    {3, 6, 1e-315},
    {1e300, 2e300, 2e300},
    {1e-300, 2e-300, 2e-300},
};

static bool is_past_lambda(big x, const double *param)
{
    return big_above(big_fn(mpfr_abs, x), param[0]);
}

FORMULA(hardshrink)
{
    return is_past_lambda(x, param) ? x : big_of(0);
}

FORMULA(softshrink)
{
    return big_sub(x, clamp(x, -param[0], param[0]));
}

FORMULA(shrink_grad)
{
    return big_of(is_past_lambda(x, param));
}

static const trial hardshrink_trials[] = {{-1}, {0}, {0.3}, {INFINITY}, {-INFINITY}};
static const trial softshrink_trials[] = {{2}, {0}, {0.3}, {1e-42}, {3e38}, {INFINITY}};

FORMULA(abs_value)
{
    return big_fn(mpfr_abs, x);
}

FORMULA(abs_grad)
{
    return sign_of(x);
}

const activation_reference linear_family[] = {
    {.name = "identity", .formulas = {identity, identity_grad, always_zero, identity_grad}},
    {.name = "relu", .formulas = {relu, relu_grad, always_zero, relu_grad}},
    {.name = "relu6",
     .formulas = {relu6, relu6_grad, always_zero, relu6_grad},
     .accepts = first_is_nonnegative,
     .map = one_kink_map,
     TRIALS(relu6_trials)},
    {.name = "leaky_relu",
     .formulas = {leaky_relu, leaky_relu_grad, always_zero, leaky_relu_grad},
     .accepts = first_is_finite,
     TRIALS(leaky_relu_trials)},
    {.name = "threshold",
     .formulas = {threshold, threshold_grad, always_zero},
     .map = one_kink_map,
     TRIALS(threshold_trials)},
    {.name = "hardtanh",
     .formulas = {hardtanh, hardtanh_grad, always_zero, hardtanh_grad},
     .accepts = hardtanh_accepts,
     .map = hardtanh_map,
     TRIALS(hardtanh_trials)},
    {.name = "hardsigmoid",
     .formulas = {hardsigmoid, hardsigmoid_grad, always_zero, hardsigmoid_grad_from_output},
     .accepts = hardsigmoid_accepts,
     .map = hardsigmoid_map,
     TRIALS(hardsigmoid_trials),
     .adds_exactly = true},
    {.name = "hardswish",
     .formulas = {hardswish, hardswish_grad, hardswish_grad2},
     .accepts = hardswish_accepts,
     .map = ramp_map,
     TRIALS(hardswish_trials),
     .adds_exactly = true},
    {.name = "hardshrink",
     .formulas = {hardshrink, shrink_grad, always_zero},
     .map = symmetric_kinks_map,
     TRIALS(hardshrink_trials)},
    {.name = "softshrink",
     .formulas = {softshrink, shrink_grad, always_zero},
     .accepts = first_is_nonnegative,
     .map = symmetric_kinks_map,
     TRIALS(softshrink_trials)},
    {.name = "abs", .formulas = {abs_value, abs_grad, always_zero}},
    {.name = NULL},
};
