/* An angle as a whole number of quarter turns and a remainder, for every finite size.
 *
 * By the continued fraction of 2^e / pi for each exponent e, no f32 is within 2^-30 of a nonzero
 * multiple of pi / 2, and no f64 within 2^-61. Both methods below carry enough bits for that much
 * to cancel, and round the remainder once. */
#ifndef SG_IMPL_MATH_REDUCE_ANGLE_H
#define SG_IMPL_MATH_REDUCE_ANGLE_H
#include "../coefficients/functions.h"
#include "binary.h"
#include "pair.h"

#define SG_IMPL_TWO_OVER_PI 0x1.45f306dc9c883p-1
#define SG_IMPL_HALF_PI BY_FORMAT(0x1.921fb6p+0, 0x1.921fb54442d18p+0)
#define SG_IMPL_HALF_PI_LOW BY_FORMAT(-0x1.777a5cp-25, 0x1.1a62633145c07p-54)
#define SG_IMPL_HALF_PI_LOWEST BY_FORMAT(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110)

/* Up to here, three parts of pi / 2 give the least remainder all its bits, and the rounded
 * quotient keeps the greatest within the polynomials' range. */
#define SG_IMPL_MODERATE_ANGLE BY_FORMAT(0x1p17, 0x1p40)

/* A digit of 2 / pi has four bits fewer than the format, so that a pair holds its product with x
 * and the carries of a sum. */
#define SG_IMPL_DIGIT_WEIGHT BY_FORMAT(0x1p-20, 0x1p-49)

/* This part of a quarter turn is lost beside the least remainder. */
#define SG_IMPL_NEGLIGIBLE_ANGLE BY_FORMAT(0x1p-58, 0x1p-120)

/* quarters * pi / 2 + r, with |r| at most a little over pi / 4. Whole turns may be left out. */
typedef struct {
    real quarters;
    real r;
    real r_low; /* what rounding took from r; only reduce_large_angle keeps it */
} FN(angle);

/* Cody and Waite's reduction. The first step is exact, by the fma. */
SG_IMPL_FN FN(angle) FN(reduce_moderate_angle)(real x)
{
    real k = fma(x, K(SG_IMPL_TWO_OVER_PI), K(SG_IMPL_ROUNDER)) - K(SG_IMPL_ROUNDER);
    FN(pair) second = FN(exact_product)(k, K(-SG_IMPL_HALF_PI_LOW));
    FN(pair) r = FN(exact_sum)(fma(k, K(-SG_IMPL_HALF_PI), x), second.high);
    FN(angle) angle = {k, r.high + (r.low + fma(k, K(-SG_IMPL_HALF_PI_LOWEST), second.low)), K(0)};
    return angle;
}

/* Exact, and at most 2 in size. */
SG_IMPL_FN real FN(without_whole_turns)(real quarters)
{
    return fma(K(-4), FN(lane_rint)(mul(K(0.25), quarters)), quarters);
}

/* Payne and Hanek's reduction, for x > 0: x times 2 / pi by long multiplication, with whole
 * quarters taken out after each digit. The fraction is exact for as long as it keeps cancelling.
 *
 * Digits that give a lane only whole turns add 0 to it. Taking them all in order spares the lanes
 * a look-up by exponent, and keeps this rare path short. */
SG_IMPL_FN FN(angle) FN(reduce_large_angle)(real x)
{
    static const number digits[] = {BY_FORMAT(SG_IMPL_TWO_OVER_PI_F32, SG_IMPL_TWO_OVER_PI_F64)};
    real quarters = K(0);
    FN(pair) fraction = {K(0), K(0)};
    for (int i = 0; i < SG_IMPL_COUNT(digits); i++) {
        mask matters = x > K(SG_IMPL_NEGLIGIBLE_ANGLE);
        if (!any(matters))
            break;
        FN(pair) term = FN(exact_product)(x, K(digits[i]));
        term = FN(exact_sum)(FN(without_whole_turns)(term.high), FN(without_whole_turns)(term.low));
        FN(pair) sum = FN(pair_sum)(fraction, term);
        real whole = FN(lane_rint)(sum.high);
        sum = FN(exact_sum)(sum.high - whole, sum.low);

        quarters = select(matters, quarters + whole, quarters);
        fraction.high = select(matters, sum.high, fraction.high);
        fraction.low = select(matters, sum.low, fraction.low);
        x = mul(x, K(SG_IMPL_DIGIT_WEIGHT));
    }
    FN(pair) half_pi = {K(SG_IMPL_HALF_PI), K(SG_IMPL_HALF_PI_LOW)};
    FN(pair) r = FN(pair_product)(fraction, half_pi);
    r = FN(pair_normalised)(r);
    FN(angle) angle = {quarters, r.high, r.low};
    return angle;
}

/* For x >= 0. The remainder of infinity is NaN. */
SG_IMPL_FN FN(angle) FN(reduce_angle)(real x)
{
    FN(angle) angle = FN(reduce_moderate_angle)(x);
    mask large = x > K(SG_IMPL_MODERATE_ANGLE);
    if (any(large)) {
        FN(angle) far = FN(reduce_large_angle)(x);
        angle.quarters = select(large, far.quarters, angle.quarters);
        angle.r = select(large, far.r, angle.r);
    }
    return angle;
}

/* Whether the count of quarters, in two's complement, has a bit set. */
SG_IMPL_FN mask FN(quarters_have_bit)(real quarters, unsigned bit)
{
    return (to_word(quarters + K(SG_IMPL_ROUNDER)) & bit) != 0;
}
#endif
