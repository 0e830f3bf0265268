/* What the textbook formulas of the families share. math/rough.h says when they are trusted. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_TEXTBOOK_H)
#define SG_IMPL_SPECIAL_TEXTBOOK_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../math/rough.h"
#include "polygamma.h"
#include "trigamma.h"

SG_IMPL_FN FN(rough) FN(rough_lgamma)(real a)
{
    return FN(rough_of)(FN(lgamma_of_positive)(a));
}

SG_IMPL_FN FN(rough) FN(rough_digamma)(real a)
{
    return FN(rough_of)(FN(digamma_of_positive)(a));
}

/* The same at a sum of shapes, whose own rounding moves them even where they are 0. */

SG_IMPL_FN FN(rough) FN(rough_lgamma_of_sum)(real n)
{
    FN(rough) f = FN(rough_lgamma)(n);
    return FN(rough_with_size)(f.value, f.size + fma(n, K(0.25), K(0.25)));
}

SG_IMPL_FN FN(rough) FN(rough_digamma_of_sum)(real n)
{
    FN(rough) f = FN(rough_digamma)(n);
    return FN(rough_with_size)(f.value, f.size + K(0.5));
}

/* A lesser draw, or a greater, could take a product out of the normal range. */
#define SG_IMPL_TEXTBOOK_LEAST_DRAW BY_FORMAT(0x1p-100, 0x1p-1000)
#define SG_IMPL_TEXTBOOK_GREATEST_LOG BY_FORMAT(60, 600)

/* Whether the textbook formulas take what is held: a draw x below `end`, or in the lanes of
 * `is_log` its log or logit. */
SG_IMPL_FN mask FN(is_textbook_draw)(real held, mask is_log, number end)
{
    return (is_log & (abs(held) < K(INFINITY))) |
           ((held >= K(SG_IMPL_TEXTBOOK_LEAST_DRAW)) & (held < K(end)));
}

SG_IMPL_FN real FN(textbook_log)(real held, mask is_log)
{
    return any(invert(is_log)) ? select(is_log, held, FN(logarithm_normal)(held)) : held;
}

/* e^x. Beyond a normal range it stops growing or shrinking, and its size says that it is wrong. */
SG_IMPL_FN FN(rough) FN(rough_exp)(real x)
{
    real end = K(SG_IMPL_TEXTBOOK_GREATEST_LOG);
    FN(scaled) parts = FN(exp_of_reduced)(FN(exp_reduce)(min(end, max(-end, x))));
    real power = mul(parts.fraction, FN(pow2)(parts.exponent, 0));
    real doubt = select(x < -end, K(BY_FORMAT(0x1p25, 0x1p54)), K(1));
    return FN(rough_with_size)(power, select(x > end, K(INFINITY), mul(power, doubt)));
}

/* Draws enter a density to the power of their shape, less this. */
SG_IMPL_FN real FN(textbook_power)(real shape, sg_impl_request request)
{
    return shape - K(request.variate == SG_LOG_X ? 0.0F : 1.0F);
}
#endif
