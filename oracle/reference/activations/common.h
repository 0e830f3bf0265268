/* What the families of references share. */
#ifndef ORACLE_ACTIVATIONS_COMMON_H
#define ORACLE_ACTIVATIONS_COMMON_H

#include "oracle/reference/activations.h"

#include <float.h>
#include <math.h>

#define MAYBE_UNUSED __attribute__((unused))
#define FORMULA(name) static big name(MAYBE_UNUSED big x, MAYBE_UNUSED const double *param)
#define FORMULA_OF_OUTPUT(name) static big name(big y, MAYBE_UNUSED const double *param)

/* Defines NAME_value, NAME_grad and NAME_grad2 by one expression in the order of the derivative. */
#define FORMULAS(name, expression)                                                                 \
    OF_ORDER(name##_value, 0, expression)                                                          \
    OF_ORDER(name##_grad, 1, expression) OF_ORDER(name##_grad2, 2, expression)
#define OF_ORDER(name, derivative, expression)                                                     \
    FORMULA(name)                                                                                  \
    {                                                                                              \
        const int order = (derivative);                                                            \
        return (expression);                                                                       \
    }

#define MAP(name) static activation_map name(MAYBE_UNUSED const double *param)
#define TRIALS(array) .trials = (array), .trial_count = sizeof(array) / sizeof *(array)

/* Trials of a lone factor at the ends of f32 and f64, where a step can leave the range on the way
 * to a result within it. */
/* clang-format off */
#define EXTREME_FACTORS \
    {1e30}, {-FLT_MAX}, {1e-30}, {-1e-38}, {1e-42}, {FLT_TRUE_MIN}, \
    {1e300}, {-DBL_MAX}, {1e-300}, {-1e-308}, {1e-315}, {DBL_TRUE_MIN}
/* clang-format on */

/* The floor of a root window, for a function of unit scale. */
#define ROOT_FLOOR 0.125

/* Past this, e^t and e^t + 1 are the same; MPFR's own range ends near 7e8. */
#define HUGE_EXPONENT 1e6

big sigmoid(big t);
big sigmoid_slope(big t);
big sigmoid_curvature(big t);
big tanh_slope(big t);
big tanh_curvature(big t);
big log1pexp(big t);
big sign_of(big x);
big clamp(big x, double low, double high);

/* Strictly, as a clamp's bounds belong to its flat sides. */
bool is_between(big x, double low, double high);

activation_formula always_zero;

bool first_is_finite(const double *param);
bool first_is_nonzero(const double *param); /* and finite */
bool first_is_nonnegative(const double *param);

/* Kinks at plus and minus the first parameter. */
activation_map symmetric_kinks_map(const double *param);

/* A domain from -1 to 1. */
activation_map unit_domain_map(const double *param);

#endif
