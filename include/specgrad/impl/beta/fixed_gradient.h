/* Beta's h = d(logit x)/da at a fixed cost, to the accuracy of an f32 result. These two methods
 * have no loop and few divisions. The fraction needs the spare bits of f64 arithmetic. */
#ifndef SG_IMPL_BETA_FIXED_GRADIENT_H
#define SG_IMPL_BETA_FIXED_GRADIENT_H
#include "../coefficients/beta.h"
#include "../math/fraction.h"
#include "../math/surface.h"
#include "../special/digamma.h"

/* a y - b x = n (mean - x) */
SG_IMPL_FN real FN(beta_gap)(real x, real y, real a, real b)
{
    return fma(a, y, -mul(b, x));
}

/* psi(a + 1) - psi(n) - log x for a Beta's lower tail, and psi(a) - psi(n) - log x for its upper.
 */
SG_IMPL_FN real FN(beta_tail_offset)(real x, real y, real a, real b, mask lower)
{
    real poles = select(lower, K(1), -b) / mul(a + b, select(lower, K(1), a));
    return FN(digamma_ratio_less_log)(a, b, x, y, FN(beta_gap)(x, y, a, b)) + poles;
}

#if SG_IMPL_RESULT_BITS == 32
SG_IMPL_FN mask FN(beta_is_uniform)(real x, real a, real b)
{
    return (a >= K(SG_IMPL_BETA_UNIFORM_FROM)) & FN(is_central)(mul(a + b, x), a);
}

/* (n x + a) h / 2 is a polynomial; oracle/coefficients/beta.sollya derives it. */
SG_IMPL_FN real FN(beta_by_uniform_expansion)(real x, real a, real b)
{
    static const number coefficients[] = {TABLE(BETA_UNIFORM)};
    static const int lengths[] = {TABLE(BETA_UNIFORM_LENGTHS)};
    static const int rows[] = {TABLE(BETA_UNIFORM_ROWS)};
    real n = a + b;
    real over_both = K(1) / mul(a, n);
    real w = mul(over_both, n);
    real t = mul(over_both, a);
    FN(offset) at = FN(offset_from)(a, mul(n, x));

    const number *next = coefficients;
    const int *next_lengths = lengths;
    real sum = K(0);
    SG_IMPL_UNROLL
    for (int k = 0; k < SG_IMPL_COUNT(rows); k++) {
        real in_w = FN(surface)(at.z, w, &next, next_lengths, rows[k]);
        sum = k == 0 ? in_w : fma(sum, t, in_w);
        next_lengths += rows[k];
    }
    return mul(sum, at.over_middle);
}
#endif

#if SG_IMPL_FORMAT_BITS > SG_IMPL_RESULT_BITS
/* Outside the polynomial's range, DLMF 8.17.22 cut at e_19 errs by less than 2^-27, on the side
 * that beta_short_is_lower picks. A search over the shapes and x found both. */
#define SG_IMPL_BETA_SHORT_PAIRS 9

SG_IMPL_FN mask FN(beta_short_is_lower)(real x, real y, real a, real b)
{
    return mul(fma(K(0.6), a, K(4)), y) > mul(b + K(2), x);
}

/* Its terms cancel by a factor of the tail's own shape, and in the upper tail by 1 / b too. */
SG_IMPL_FN mask FN(beta_is_short)(real a, real b, mask lower)
{
    return (select(lower, a, b) <= K(0x1p20)) & (lower | (b >= K(0x1p-12)));
}

/* d U + e V, where d has the slope 1 in the lower tail and 0 in the upper. */
SG_IMPL_FN FN(dual) FN(beta_short_step)(real d, FN(dual) u, FN(dual) e, FN(dual) v, mask lower)
{
    real of_values = fma(e.slope, v.value, select(lower, u.value, K(0)));
    return FN(dual_of)(fma(d, u.value, mul(e.value, v.value)),
                       fma(d, u.slope, fma(e.value, v.slope, of_values)));
}

/* The tail below s of a Beta(p, q) is x y U_1 / (p U_0) times the density, where
 *
 *   U_0 = U_1 - n s U_2,    U_(j-1) = (p + j - 1) U_j + e_j U_(j+1),
 *   e_2m = m (q - m) s,     e_(2m+1) = -(p + m) (n + m) s.
 *
 * Taken from the far end, this needs no division. Slopes are in a. */
SG_IMPL_FN real FN(beta_by_short_fraction)(real x, real y, real a, real b, mask lower)
{
    real offset = FN(beta_tail_offset)(x, y, a, b, lower);
    real n = a + b;
    real p = select(lower, a, b);
    real s = select(lower, x, y);
    real qs = mul(select(lower, b, a), s);
    real ns = mul(n, s);
    real dp_s = select(lower, s, K(0));

    /* Both kinds of e are quadratic in m, and follow by differences, which leaves the multipliers
     * to the recurrence. */
    real m = K(SG_IMPL_BETA_SHORT_PAIRS);
    real second_difference = s + s;
    FN(dual) odd = FN(dual_of)(mul(-m - p, fma(m, s, ns)), -fma(p + m, s, mul(n + m, dp_s)));
    FN(dual) odd_step = FN(dual_of)(fma(p + (m + m - K(1)), s, ns), s + dp_s);
    FN(dual) even = FN(dual_of)(mul(m, fma(-m, s, qs)), mul(m, s - dp_s));
    FN(dual) even_step = FN(dual_of)(fma(m + m - K(1), s, -qs), dp_s - s);

    FN(dual) after = FN(dual_of)(K(1), K(0));
    FN(dual) here = FN(dual_of)(p + K(2 * SG_IMPL_BETA_SHORT_PAIRS + 1), select(lower, K(1), K(0)));
    real d = here.value;
    for (int pair = 0; pair < SG_IMPL_BETA_SHORT_PAIRS; pair++) {
        after = FN(beta_short_step)(d - K(1), here, odd, after, lower);
        d = d - K(2);
        here = FN(beta_short_step)(d, after, even, here, lower);
        odd = FN(dual_add)(odd, odd_step);
        even = FN(dual_add)(even, even_step);
        odd_step.value = odd_step.value - second_difference;
        even_step.value = even_step.value - second_difference;
    }
    FN(dual) first = FN(dual_fma)(FN(dual_of)(-ns, -s), after, here);
    return FN(convergent_result)(first, here, offset, select(lower, p, -p));
}
#endif
#endif
