/* The one list of activations. The scalar functions, the kernels of every back end, the names and
 * the checks of parameters all follow from it.
 *
 * A row is X(KIND, name, precision, source, traits, count, parameters...):
 *
 *   precision   what f32 computes in: f32, or wide (see instantiate.h)
 *   source      X_OR_Y if the output determines the slope, else X_ONLY
 *   traits      SG_IMPL_ flags from below, or 0
 *   parameters  `count` of (name, default, rule)
 *
 * Its formulas are name_value, name_slope, name_curvature and, for X_OR_Y,
 * name_slope_from_output. Paste a row's words before passing them on, since some are macros. */
#ifndef SG_IMPL_ACTIVATION_TABLE_H
#define SG_IMPL_ACTIVATION_TABLE_H

#include "base.h"

/* clang-format off */
#define SG_IMPL_ACTIVATIONS(X) \
    X(SOFTPLUS, softplus, f32, X_OR_Y, 0, 2, (beta, 1, NONZERO), (threshold, 20, ANY)) \
    X(LOG_SIGMOID, log_sigmoid, f32, X_OR_Y, 0, 0)
/* clang-format on */

typedef enum {
    SG_IMPL_RULE_ANY,    /* not NaN */
    SG_IMPL_RULE_NONZERO /* finite and not 0 */
} sg_impl_rule;

SG_IMPL_FN bool sg_impl_obeys(sg_impl_rule rule, double value)
{
    switch (rule) {
    case SG_IMPL_RULE_NONZERO:
        return value != 0 && fabs(value) <= DBL_MAX;
    default:
        return fabs(value) >= 0;
    }
}

/* SG_IMPL_IF_##source(text) keeps the text only for X_OR_Y. */
#define SG_IMPL_IF_X_OR_Y(...) __VA_ARGS__
#define SG_IMPL_IF_X_ONLY(...)

/* M(extra, index, name, default, rule) for each of a row's parameters; `...` is the row from
 * its count on. */
#define SG_IMPL_EACH_PARAM(M, extra, ...) SG_IMPL_EACH_PARAM_OF(M, extra, __VA_ARGS__, ~)
#define SG_IMPL_EACH_PARAM_OF(M, extra, count, ...) SG_IMPL_PARAMS_##count(M, extra, __VA_ARGS__)
#define SG_IMPL_PARAMS_0(M, extra, ...)
#define SG_IMPL_PARAMS_1(M, extra, p, ...) SG_IMPL_CALL(M, extra, 0, SG_IMPL_SPREAD p)
#define SG_IMPL_PARAMS_2(M, extra, p, q, ...)                                                      \
    SG_IMPL_PARAMS_1(M, extra, p, ~) SG_IMPL_CALL(M, extra, 1, SG_IMPL_SPREAD q)
#define SG_IMPL_PARAMS_3(M, extra, p, q, r, ...)                                                   \
    SG_IMPL_PARAMS_2(M, extra, p, q, ~) SG_IMPL_CALL(M, extra, 2, SG_IMPL_SPREAD r)
#define SG_IMPL_CALL(M, ...) M(__VA_ARGS__)
#define SG_IMPL_SPREAD(name, fallback, rule) name, fallback, SG_IMPL_RULE_##rule

#endif
