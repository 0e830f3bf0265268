/* Where a draw lies. With z = |x - loc| / scale and v degrees of freedom, the formulas are in
 *
 *   y = v / (v + z^2),   w = 1 - y,   s = -log y,
 *
 * and the density is proportional to y^((v + 1) / 2). They hold at infinite v, where w = s = 0, and
 * where z overflows. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_SITE_H)
#define SG_IMPL_STUDENT_T_SITE_H
#include "../coefficients/elementary.h"
#include "../math/all.h"
#include "../special/ranges.h"

/* An infinite z stands at 2^this, which outweighs every finite factor. */
#define SG_IMPL_STUDENT_END_BITS 8000

/* Where y is below this, w rounds to 1. */
#define SG_IMPL_STUDENT_FAR 0x1p-60

SG_IMPL_FN mask FN(are_student_parameters)(real df, real loc, real scale)
{
    return (df > K(0)) & (abs(loc) < K(INFINITY)) & FN(is_positive_finite)(scale);
}

SG_IMPL_FN FN(scaled) FN(student_z_or_end)(FN(scaled) z)
{
    FN(scaled) end = {K(1), K(SG_IMPL_STUDENT_END_BITS)};
    return FN(scaled_select)(z.fraction == K(INFINITY), end, z);
}

typedef struct {
    FN(scaled) z, scale;
    real side;     /* has the sign of x - loc */
    real past_one; /* z - 1, to its own relative accuracy */
} FN(student_offset);

SG_IMPL_FN FN(student_offset) FN(student_offset_of)(real x, real loc, real scale)
{
    mask is_huge = max(abs(x), abs(loc)) > K(SG_IMPL_GREATEST_SHAPE);
    real shrink = select(is_huge, K(0.25), K(1));
    FN(pair) d = FN(exact_sum)(mul(x, shrink), -mul(loc, shrink));
    FN(student_offset) at;
    at.scale = FN(split)(scale);
    at.z = FN(over)(FN(split)(abs(d.high)), at.scale);
    at.z.exponent = at.z.exponent + select(is_huge, K(2), K(0));
    at.z = FN(student_z_or_end)(at.z);
    at.side = d.high;
    scale = max(K(0x1p-1074), mul(scale, shrink));
    at.past_one = ((abs(d.high) - scale) + FN(times_sign_of)(d.low, d.high)) / scale;
    return at;
}

typedef struct {
    real y, w;
    real excess;       /* s / w - 1 */
    real decay;        /* v s / 2 */
    FN(scaled) root_y; /* sqrt y */
    FN(scaled) reach;  /* z sqrt y, which is at most sqrt v */
} FN(student_site);

SG_IMPL_SHARED_FN FN(student_site) FN(student_site_of)(FN(scaled) z, real v)
{
    static const number of_atanh[] = {TABLE(ATANH)};
    FN(scaled) wide_odds = FN(over)(FN(times)(z, z), FN(split)(v));
    real odds = min(K(1 / SG_IMPL_STUDENT_FAR), FN(join)(wide_odds));
    mask far = odds == K(1 / SG_IMPL_STUDENT_FAR);

    FN(student_site) at;
    at.y = K(1) / (K(1) + odds);
    at.w = mul(odds, at.y);
    at.root_y = FN(scaled_of)(FN(lane_sqrt)(at.y), K(0));
    if (any(far)) {
        FN(scaled) root_y = FN(over)(FN(split)(FN(lane_sqrt)(v)), z);
        at.root_y = FN(scaled_select)(far, root_y, at.root_y);
        at.y = select(far, FN(join)(FN(times)(root_y, root_y)), at.y);
    }
    at.reach = FN(times)(z, at.root_y);

    /* s = 2 atanh h, whose first term cancels against w on paper. */
    real h = odds / (K(2) + odds), square = mul(h, h);
    at.excess =
        fma(fma(square, h, square), FN(horner)(square, of_atanh, SG_IMPL_COUNT(of_atanh)), h);
    real s = K(0);
    if (any(h > K(0.2))) {
        s = fma(select(far, wide_odds.exponent, K(0)), K(SG_IMPL_LN2),
                FN(logarithm_normal)(select(far, wide_odds.fraction, K(1) + odds)));
        s = select(z.exponent >= K(SG_IMPL_STUDENT_END_BITS), K(INFINITY), s);
        at.excess = select(h > K(0.2), (s - at.w) / at.w, at.excess);
    }
    real reach = FN(join)(at.reach);
    at.decay = select(h > K(0.2), mul(v, mul(K(0.5), s)),
                      mul(mul(reach, fma(K(0.5), at.excess, K(0.5))), reach));
    return at;
}

/* s */
SG_IMPL_FN real FN(student_depth)(const FN(student_site) *at)
{
    return fma(at->w, at->excess, at->w);
}
#endif
