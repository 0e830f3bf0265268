/* The staircases. */
#include "oracle/reference/activations/common.h"

FORMULA(ceil_value)
{
    return big_fn(mpfr_rint_ceil, x);
}

FORMULA(floor_value)
{
    return big_fn(mpfr_rint_floor, x);
}

FORMULA(round_value)
{
    return big_fn(mpfr_rint_round, x);
}

FORMULA(rint_value)
{
    return big_fn(mpfr_rint_roundeven, x);
}

/* Ties of both parities, and the sizes at which f32 and f64 run out of fractions. */
MAP(staircase_map)
{
    return (activation_map){.landmarks = {0.5, -0.5, 1.5, -2.5, 0x1p23, -0x1p52}};
}

const activation_reference rounding_family[] = {
    {.name = "ceil",
     .formulas = {ceil_value, always_zero, always_zero, always_zero},
     .map = staircase_map},
    {.name = "floor",
     .formulas = {floor_value, always_zero, always_zero, always_zero},
     .map = staircase_map},
    {.name = "round",
     .formulas = {round_value, always_zero, always_zero, always_zero},
     .map = staircase_map},
    {.name = "rint",
     .formulas = {rint_value, always_zero, always_zero, always_zero},
     .map = staircase_map},
    {.name = NULL},
};
