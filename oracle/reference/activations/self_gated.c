/* The functions x g(x), for a gate g that rises from 0 to 1. */
#include "oracle/reference/activations/common.h"

enum { BETA };

/* A gate, or the argument of one, with its two derivatives. */
typedef struct {
    big value, slope, curvature;
} curve;

static curve sigmoid_of(curve u)
{
    big slope = sigmoid_slope(u.value);
    big bend = big_mul(sigmoid_curvature(u.value), big_square(u.slope));
    return (curve){sigmoid(u.value), big_mul(slope, u.slope),
                   big_add(bend, big_mul(slope, u.curvature))};
}

static curve tanh_of(curve u)
{
    big slope = tanh_slope(u.value);
    big bend = big_mul(tanh_curvature(u.value), big_square(u.slope));
    return (curve){big_fn(mpfr_tanh, u.value), big_mul(slope, u.slope),
                   big_add(bend, big_mul(slope, u.curvature))};
}

static curve times_x(big x, curve gate)
{
    return (curve){big_mul(x, gate.value), big_add(gate.value, big_mul(x, gate.slope)),
                   big_add(big_times(2, gate.slope), big_mul(x, gate.curvature))};
}

static curve swish_curve(big x, double beta)
{
    return times_x(x, sigmoid_of((curve){big_times(beta, x), big_of(beta), big_of(0)}));
}

static curve gelu_curve(big x)
{
    big cdf = big_times(0.5, big_fn(mpfr_erfc, big_div(big_neg(x), big_fn(mpfr_sqrt, big_of(2)))));
    big density = big_div(big_fn(mpfr_exp, big_times(-0.5, big_square(x))),
                          big_fn(mpfr_sqrt, big_times(2, big_pi())));
    return times_x(x, (curve){cdf, density, big_mul(big_neg(x), density)});
}

static curve gelu_tanh_curve(big x)
{
    big linear = big_fn(mpfr_sqrt, big_div(big_of(8), big_pi()));
    big cubic = big_mul(linear, big_of_decimal("0.044715"));
    big bend = big_mul(cubic, big_square(x));
    curve argument = {big_mul(x, big_add(linear, bend)), big_add(linear, big_times(3, bend)),
                      big_times(6, big_mul(cubic, x))};
    return times_x(x, sigmoid_of(argument));
}

static curve mish_curve(big x)
{
    return times_x(x, tanh_of((curve){log1pexp(x), sigmoid(x), sigmoid_slope(x)}));
}

static big derivative_of(curve c, int order)
{
    return order == 0 ? c.value : order == 1 ? c.slope : c.curvature;
}

FORMULAS(silu, derivative_of(swish_curve(x, 1), order))
FORMULAS(swish, derivative_of(swish_curve(x, param[BETA]), order))
FORMULAS(gelu, derivative_of(gelu_curve(x), order))
FORMULAS(gelu_tanh, derivative_of(gelu_tanh_curve(x), order))
FORMULAS(mish, derivative_of(mish_curve(x), order))

/* Both derivatives have roots within |beta x| <= 4. */
static activation_map map_with_roots(double beta)
{
    double edge = 4 / fabs(beta);
    return (activation_map){
        .scale = 1 / fabs(beta),
        .landmarks = {-edge, edge},
        .windows[PASS_SLOPE] = {-edge, edge, ROOT_FLOOR},
        .windows[PASS_CURVATURE] = {-edge, edge, ROOT_FLOOR * fabs(beta)},
    };
}

MAP(unit_map)
{
    return map_with_roots(1);
}

MAP(swish_map)
{
    return map_with_roots(param[BETA]);
}

/* These tails leave f32's range by |x| = 15, and f64's by 39. */
MAP(gelu_map)
{
    activation_map map = map_with_roots(1);
    map.scale = 0.25;
    map.landmarks[2] = -7;
    map.landmarks[3] = -12;
    map.landmarks[4] = -21;
    map.landmarks[5] = -38;
    return map;
}

static const trial swish_trials[] = {{1.702}, {-0.7}, EXTREME_FACTORS};

const activation_reference self_gated_family[] = {
    {.name = "silu", .formulas = {silu_value, silu_grad, silu_grad2}, .map = unit_map},
    {.name = "swish",
     .formulas = {swish_value, swish_grad, swish_grad2},
     .accepts = first_is_nonzero,
     .map = swish_map,
     TRIALS(swish_trials)},
    {.name = "gelu", .formulas = {gelu_value, gelu_grad, gelu_grad2}, .map = gelu_map},
    {.name = "gelu_tanh",
     .formulas = {gelu_tanh_value, gelu_tanh_grad, gelu_tanh_grad2},
     .map = gelu_map},
    {.name = "mish", .formulas = {mish_value, mish_grad, mish_grad2}, .map = unit_map},
    {.name = NULL},
};
