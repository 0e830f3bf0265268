/* What the textbook formulas of the families share. math/rough.h says when they are trusted.
 *
 * They write lgamma and digamma by Stirling's formula at a + 1, with the S of remainders.h:
 *
 *   lgamma a = (a + 1/2) log(a + 1) - (a + 1) - log a + log(2 pi) / 2 + S(a + 1)
 *   psi(a) = log(a + 1) + R(a)
 *
 * That holds for every shape, so nothing branches. And the logarithms merge with one another and
 * with the draw's, so there are fewer, and the terms grow as sqrt a rather than as a log a. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_TEXTBOOK_H)
#define SG_IMPL_SPECIAL_TEXTBOOK_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../math/rough.h"
#include "remainders.h"

#define SG_IMPL_TURN (2 * SG_IMPL_HALF_TURN)

/* Within this factor of 1, a product of four parameters is in range, and a shape keeps its 1. */
#define SG_IMPL_TEXTBOOK_REACH BY_FORMAT(0x1p24, 0x1p50)

SG_IMPL_FN mask FN(are_textbook_parameters)(real a, real b)
{
    /* A NaN gets through min or max in the second place. */
    return (min(a, b) > K(1 / SG_IMPL_TEXTBOOK_REACH)) & (max(b, a) < K(SG_IMPL_TEXTBOOK_REACH));
}

/* What rounding adds to a + 1. */
SG_IMPL_FN real FN(shift_error)(real a)
{
    return ((a + K(1)) - K(1)) - a;
}

/* psi(a) - log(a + 1 + error), which is negative, and a sum of negative terms. */
SG_IMPL_FN real FN(digamma_rest_at)(real a, real error)
{
    real shifted = a + K(1);
    return FN(stirling_slope)(a) - fma(a, K(0.5) + error, shifted) / mul(a, shifted);
}

/* R(a), for a + 1 as it is rounded. */
SG_IMPL_FN real FN(digamma_rest)(real a)
{
    return FN(digamma_rest_at)(a, FN(shift_error)(a));
}

/* a psi'(a) - 1 */
SG_IMPL_FN real FN(trigamma_excess)(real a)
{
    return FN(trigamma_remainder)(a) / a;
}

/* log(numerator / denominator) / 2 */
SG_IMPL_FN real FN(half_log_ratio)(real numerator, real denominator)
{
    return mul(K(0.5), FN(log_quotient)(numerator, K(1), denominator, numerator - denominator));
}

/* At most the window of a density's slope in a shape a, sqrt(psi'(a) - psi'(n)) / 16, from R(a) and
 * the share of the other shapes in n. */
SG_IMPL_FN real FN(score_window)(real rest, real share)
{
    real trigamma = mul(fma(K(0.25), rest, K(-0.6)), rest);
    return mul(K(1.0 / 16), FN(lane_sqrt)(mul(trigamma, share)));
}

/* The window of a density's slope in its draw, whose terms have this size. */
SG_IMPL_FN real FN(slope_window)(real size)
{
    return mul(K(1.0 / 16), min(size, FN(lane_sqrt)(size)));
}

/* A lesser draw, or a greater, could take a product out of the normal range. */
#define SG_IMPL_TEXTBOOK_LEAST_DRAW BY_FORMAT(0x1p-100F, 0x1p-900)
#define SG_IMPL_TEXTBOOK_GREATEST_LOG BY_FORMAT(48, 600)

/* An exponential errs by less than two roundings, and the log of a ratio keeps that error. */
#define SG_IMPL_EXP_DOUBT 0.25

/* A positive number, given as itself or by its log. */
typedef struct {
    real value;     /* held above underflow */
    real shortfall; /* the log of the true value, less that of this one */
    real doubt;     /* the size that stands for the value's error */
} FN(textbook_draw);

SG_IMPL_FN FN(textbook_draw) FN(textbook_draw_of)(real held, mask is_log)
{
    FN(textbook_draw) x = {held, K(0), K(0)};
    if (!any(is_log))
        return x;
    real log_x = max(K(-SG_IMPL_TEXTBOOK_GREATEST_LOG), held);
    FN(scaled) parts = FN(exp_of_reduced)(FN(exp_reduce)(log_x));
    x.value = select(is_log, mul(parts.fraction, FN(pow2)(parts.exponent, 0)), held);
    x.shortfall = select(is_log, held - log_x, K(0));
    real roundings = select(held < log_x, K(BY_FORMAT(0x1p24, 0x1p53)), K(SG_IMPL_EXP_DOUBT));
    x.doubt = select(is_log, mul(x.value, roundings), K(0));
    return x;
}

/* Whether what is held is a draw from `least` to `end`, or a finite log up to `log_end`. */
SG_IMPL_FN mask FN(is_textbook_draw)(real held, mask is_log, number least, number end,
                                     number log_end)
{
    return (held >= select(is_log, K(-SG_IMPL_LARGEST), K(least))) &
           (held <= select(is_log, K(log_end), K(end)));
}

/* Draws enter a density to the power of their shape, less 1 unless it is that of their log. */
SG_IMPL_FN bool FN(loses_a_power)(sg_impl_request request)
{
    return request.variate != SG_LOG_X;
}

SG_IMPL_FN real FN(textbook_power)(real shape, sg_impl_request request)
{
    return FN(loses_a_power)(request) ? shape - K(1) : shape;
}
#endif
