/* The mass Q beyond z, and how z moves with v at a fixed Q, in the letters of site.h.
 *
 * With T = v/2 - 1/4 and phi(t) = sqrt(t / (2 sinh(t / 2))), Q is proportional to the integral over
 * t > s of e^(-T t) phi(t) / sqrt t. Integrating phi's Taylor series term by term gives incomplete
 * gamma functions (DLMF 8.18.3), and the recurrence of DLMF 8.8.2 leaves one:
 *
 *   Q = Phi(-sqrt(2 T s)) + g s P(s) / (2 T w phi(s)),   g = z p(z),
 *   P(s) = the sum of b_(j+1) s^j,   b_j = phi_j + (j + 1/2) b_(j+1) / T.
 *
 * Its derivative at a fixed T s has no term in Phi. So nothing cancels as v grows, or as z nears 0.
 *
 * That needs a large v and s <= 1. Elsewhere ten steps of DLMF 8.17.20 first raise v by 20,
 *
 *   Q(v) = g / v + Q(v + 2) at the same y,
 *
 * and what is left has the weight y^10, which hides the series' error at any s. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_TAIL_H)
#define SG_IMPL_STUDENT_T_TAIL_H
#include "../special/mills.h"
#include "peak.h"
#include "site.h"

#define SG_IMPL_STUDENT_SERIES_REACH 1

/* s is held here, where the series has no weight left, so that its powers stay finite. */
#define SG_IMPL_STUDENT_DEEPEST 42

#define SG_IMPL_STUDENT_NORMAL_PEAK 0x1.9884533d43651p-2 /* 1 / sqrt(2 pi) */

typedef struct {
    real plain;    /* P */
    real weighted; /* the same from j phi_j */
} FN(student_series);

SG_IMPL_FN FN(student_series) FN(student_series_of)(real s, real over_t)
{
    static const number phi[] = {SG_IMPL_STUDENT_WEIGHT};
    FN(student_series) b = {K(0), K(0)}, sum = b;
    SG_IMPL_UNROLL
    for (int j = 2 * SG_IMPL_COUNT(phi) - 2; j > 0; j--) {
        real factor = mul(K(j + 0.5), over_t), own = K(j % 2 ? 0 : phi[j / 2]);
        b.plain = fma(factor, b.plain, own);
        b.weighted = fma(factor, b.weighted, mul(K(j), own));
        sum.plain = fma(sum.plain, s, b.plain);
        sum.weighted = fma(sum.weighted, s, b.weighted);
    }
    return sum;
}

typedef struct {
    FN(scaled) mass; /* Q e^decay */
    real drift;      /* v d log z / dv */
} FN(student_tail);

/* The steps, as multiples of the first, g / v. */
typedef struct {
    real sum;
    real slope; /* of their sum, in v / 2 at a fixed y */
    real next;  /* the one after the last */
    real power; /* y^10 */
} FN(student_steps);

/* The step from n has the slope psi((n + 1) / 2) - psi(n / 2 + 1) - s in its log. `score` is that
 * of the step after the last. */
SG_IMPL_FN FN(student_steps) FN(student_steps_of)(real v, real y, real score)
{
    FN(student_steps) steps = {K(0), K(0), K(1), K(1)};
    for (int k = SG_IMPL_STUDENT_STEPS - 1; k >= 0; k--) {
        real over_next = K(1) / (v + K(2 * k + 2));
        real ratio = fma(-y, over_next, y);
        score = score - (over_next + over_next) / (v + K(2 * k + 1));
        steps.sum = fma(steps.sum, ratio, K(1));
        steps.slope = fma(steps.slope, ratio, score);
        steps.next = mul(steps.next, ratio);
        steps.power = mul(steps.power, y);
    }
    return steps;
}

/* `height` is the density at 0, which only the mass depends on. */
SG_IMPL_SHARED_FN FN(student_tail)
    FN(student_tail_of)(const FN(student_site) *at, real v, real height)
{
    real s = FN(student_depth)(at), y = max(K(SG_IMPL_STUDENT_FAR), at->y);
    mask raised = (v < K(SG_IMPL_STUDENT_LARGE)) | (s > K(SG_IMPL_STUDENT_SERIES_REACH));
    real rise = select(raised, K(SG_IMPL_STUDENT_LARGE), K(0));
    real over_v = K(1) / v, over_end = K(1) / (v + rise);
    real share = K(1) / (K(2) - over_end), q = mul(share, over_end); /* q = 1 / (4T) */

    real stretch = K(1) + min(K(SG_IMPL_STUDENT_DEEPEST), at->excess); /* s / w */
    real fourth_root = FN(lane_sqrt)(FN(lane_sqrt)(y));
    real weight = mul(share, FN(lane_sqrt)(stretch)) / fourth_root; /* v q s / (w phi) */
    FN(student_series) p = FN(student_series_of)(min(K(SG_IMPL_STUDENT_DEEPEST), s), mul(K(4), q));
    SG_IMPL_STUDENT_SERIES(PEAK_FIRST, of_peak, mul(q, q));
    real bend = mul(mul(K(-2), mul(q, q)), of_peak); /* the slope in T of peak.h's sum, over q */

    real beyond_normal = mul(weight + weight, p.plain); /* v (Q - Phi) / g */
    real by_series = mul(mul(weight, q), fma(bend, p.plain, mul(K(-4), p.weighted)));
    real drift = fma(K(-0.5), q, fma(-share, at->excess, by_series));
    real power = K(1);
    if (any(raised)) {
        FN(student_steps) steps =
            FN(student_steps_of)(v, y, fma(q, over_end + bend, -over_end) - s);
        real stepped =
            fma(steps.next, fma(-share, stretch, by_series), fma(K(0.5), steps.slope, K(0.5)));
        drift = select(raised, stepped, drift);
        beyond_normal = select(raised, fma(steps.next, beyond_normal, steps.sum), beyond_normal);
        power = select(raised, steps.power, power);
    }

    /* Only at infinite v can the reach be so great, and there the mass is inverse to it. */
    real surplus = max(K(0), at->reach.exponent - K(600));
    real reach = FN(scale)(at->reach.fraction, at->reach.exponent - surplus);
    real as_normal = mul(reach, FN(lane_sqrt)(mul(stretch, fma(rise - K(0.5), over_v, K(1)))));
    FN(mills) mills = FN(mills_of)(as_normal);
    real normal = mul(mul(mills.moment[0], mills.unit),
                      mul(K(SG_IMPL_STUDENT_NORMAL_PEAK), power) / fourth_root);
    real mass = fma(mul(mul(height, over_v), reach), beyond_normal, normal);

    FN(student_tail) tail = {FN(split)(select(reach == K(0), K(0.5), mass)), drift};
    tail.mass.exponent = tail.mass.exponent - surplus;
    return tail;
}

/* log Q */
SG_IMPL_FN real FN(student_log_tail)(const FN(student_site) *at, const FN(student_tail) *tail)
{
    return fma(tail->mass.exponent, K(SG_IMPL_LN2), FN(logarithm_normal)(tail->mass.fraction)) -
           at->decay;
}

/* d log z / dv */
SG_IMPL_FN FN(scaled) FN(student_drift)(const FN(student_tail) *tail, real v)
{
    return FN(over)(FN(split)(tail->drift), FN(split)(v));
}

SG_IMPL_SHARED_FN real FN(student_t_grad)(real x, real df)
{
    real v = FN(invertible_shape)(df);
    FN(scaled) z = FN(student_z_or_end)(FN(split)(abs(x)));
    FN(student_site) at = FN(student_site_of)(z, v);
    FN(student_tail) tail = FN(student_tail_of)(&at, v, K(0));
    real slope = FN(times_sign_of)(FN(join)(FN(times)(z, FN(student_drift)(&tail, v))), x);
    return select((df > K(0)) & invert(FN(is_nan)(x)), slope, K(NAN));
}
#endif
