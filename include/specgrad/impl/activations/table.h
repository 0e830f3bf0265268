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
#ifndef SG_IMPL_ACTIVATIONS_TABLE_H
#define SG_IMPL_ACTIVATIONS_TABLE_H

#include "../base.h"

/* clang-format off */
#define SG_IMPL_ACTIVATIONS(X) \
    X(SOFTPLUS, softplus, f32, X_OR_Y, 0, 2, (beta, 1, NONZERO), (threshold, 20, ANY)) \
    X(LOG_SIGMOID, log_sigmoid, f32, X_OR_Y, 0, 0) \
    X(SOFT_RELU, soft_relu, f32, X_ONLY, SG_IMPL_FLAT, 1, (threshold, 40, NONNEGATIVE)) \
    X(INVERSE_SOFTPLUS, inverse_softplus, f32, X_ONLY, 0, 1, (beta, 1, NONZERO)) \
    X(LOG1MEXP, log1mexp, f32, X_ONLY, 0, 0) \
    X(IDENTITY, identity, f32, X_OR_Y, SG_IMPL_CHEAP, 0) \
    X(RELU, relu, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_NAN_POLICY | SG_IMPL_CHEAP, 0) \
    X(RELU6, relu6, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_NAN_POLICY | SG_IMPL_CHEAP, 1, \
      (cap, 6, NONNEGATIVE)) \
    X(LEAKY_RELU, leaky_relu, f32, X_OR_Y, SG_IMPL_LEAKS | SG_IMPL_CHEAP, 1, \
      (slope, 0.01, FINITE)) \
    X(THRESHOLD, threshold, f32, X_ONLY, SG_IMPL_FLAT | SG_IMPL_CHEAP, 2, \
      (threshold, 1, ANY), (fill, 0, ANY)) \
    X(HARDTANH, hardtanh, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_CHEAP, 2, \
      (low, -1, ANY), (high, 1, ORDERED)) \
    X(HARDSIGMOID, hardsigmoid, f32, X_OR_Y, SG_IMPL_FLAT, 2, \
      (offset, 3, FINITE), (width, 6, POSITIVE)) \
    X(HARDSWISH, hardswish, f32, X_ONLY, SG_IMPL_FLAT, 3, \
      (offset, 3, FINITE), (width, 6, POSITIVE), (scale, 6, NONZERO)) \
    X(HARDSHRINK, hardshrink, f32, X_ONLY, SG_IMPL_FLAT | SG_IMPL_CHEAP, 1, (lambda, 0.5, ANY)) \
    X(SOFTSHRINK, softshrink, f32, X_ONLY, SG_IMPL_FLAT | SG_IMPL_CHEAP, 1, \
      (lambda, 0.5, NONNEGATIVE)) \
    X(ABS, abs, f32, X_ONLY, SG_IMPL_CHEAP, 0) \
    X(CEIL, ceil, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_CHEAP, 0) \
    X(FLOOR, floor, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_CHEAP, 0) \
    X(ROUND, round, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_CHEAP, 0) \
    X(RINT, rint, f32, X_OR_Y, SG_IMPL_FLAT | SG_IMPL_CHEAP, 0) \
    X(EXP, exp, f32, X_OR_Y, 0, 0) \
    X(EXPM1, expm1, f32, X_OR_Y, 0, 0) \
    X(ELU, elu, f32, X_OR_Y, SG_IMPL_LEAKS, 1, (alpha, 1, FINITE)) \
    X(SELU, selu, f32, X_OR_Y, 0, 0) \
    X(CELU, celu, f32, X_OR_Y, 0, 1, (alpha, 1, NONZERO)) \
    X(LOG, log, f32, X_ONLY, 0, 0) \
    X(LOG1P, log1p, f32, X_ONLY, 0, 0) \
    X(LOG2, log2, f32, X_ONLY, 0, 0) \
    X(LOG10, log10, f32, X_ONLY, 0, 0) \
    X(LOGIT, logit, f32, X_ONLY, 0, 0) \
    X(SIGMOID, sigmoid, f32, X_OR_Y, 0, 0) \
    X(TANH, tanh, f32, X_OR_Y, 0, 0) \
    X(STANH, stanh, f32, X_ONLY, 0, 2, (a, 0.67, FINITE), (b, 1.7159, FINITE)) \
    X(TANHSHRINK, tanhshrink, f32, X_ONLY, 0, 0) \
    X(SOFTSIGN, softsign, f32, X_ONLY, 0, 0) \
    X(SILU, silu, f32, X_ONLY, 0, 0) \
    X(SWISH, swish, f32, X_ONLY, 0, 1, (beta, 1, NONZERO)) \
    X(GELU, gelu, f32, X_ONLY, 0, 0) \
    X(GELU_TANH, gelu_tanh, f32, X_ONLY, 0, 0) \
    X(MISH, mish, f32, X_ONLY, 0, 0) \
    X(SQUARE, square, f32, X_ONLY, SG_IMPL_CHEAP, 0) \
    X(POW, pow, f32, X_ONLY, 0, 1, (exponent, 1, FINITE)) \
    X(SQRT, sqrt, f32, X_OR_Y, 0, 0) \
    X(RSQRT, rsqrt, f32, X_OR_Y, 0, 0) \
    X(RECIPROCAL, reciprocal, f32, X_OR_Y, 0, 0) \
    X(SIN, sin, f32, X_ONLY, 0, 0) \
    X(COS, cos, f32, X_ONLY, 0, 0) \
    X(TAN, tan, f32, X_ONLY, 0, 0) \
    X(ASIN, asin, f32, X_ONLY, 0, 0) \
    X(ACOS, acos, f32, X_ONLY, 0, 0) \
    X(ATAN, atan, f32, X_ONLY, 0, 0) \
    X(SINH, sinh, f32, X_ONLY, 0, 0) \
    X(COSH, cosh, f32, X_ONLY, 0, 0) \
    X(ASINH, asinh, f32, X_ONLY, 0, 0) \
    X(ACOSH, acosh, f32, X_ONLY, 0, 0) \
    X(ATANH, atanh, f32, X_ONLY, 0, 0)
/* clang-format on */

enum {
    /* A derivative of 0 marks a flat piece, where the result is 0 whatever dy is. */
    SG_IMPL_FLAT = 1,
    /* The first parameter scales the negative piece. At 0 that piece is flat, and below 0 the
     * output no longer determines the slope. */
    SG_IMPL_LEAKS = 2,
    /* SG_NAN_SUPPRESS applies. */
    SG_IMPL_NAN_POLICY = 4,
    /* Computing a result costs less than looking it up. */
    SG_IMPL_CHEAP = 8
};

/* No rule admits a NaN. Bounds may be infinite, and factors may not. */
typedef enum {
    SG_IMPL_RULE_ANY,
    SG_IMPL_RULE_NONNEGATIVE,
    SG_IMPL_RULE_ORDERED, /* at least the previous parameter */
    SG_IMPL_RULE_FINITE,
    SG_IMPL_RULE_NONZERO, /* and finite */
    SG_IMPL_RULE_POSITIVE /* and finite */
} sg_impl_rule;

SG_IMPL_FN bool sg_impl_obeys(sg_impl_rule rule, double value, double previous)
{
    bool finite = fabs(value) <= DBL_MAX;
    switch (rule) {
    case SG_IMPL_RULE_NONNEGATIVE:
        return value >= 0;
    case SG_IMPL_RULE_ORDERED:
        return value >= previous;
    case SG_IMPL_RULE_FINITE:
        return finite;
    case SG_IMPL_RULE_NONZERO:
        return finite && value != 0;
    case SG_IMPL_RULE_POSITIVE:
        return finite && value > 0;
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
