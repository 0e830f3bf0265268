/* Beta's h = d(logit x)/da at a fixed cost, to the accuracy of an f32 result. These two methods
 * have no loop and few divisions, and serve all but extreme shapes; beta_gradient.h has the rest.
 */

#include "../coefficients/beta.h"

SG_IMPL_FN mask FN(beta_is_uniform)(real x, real a, real b)
{
    return (a >= K(SG_IMPL_BETA_UNIFORM_FROM)) & FN(is_central)(mul(a + b, x), a);
}

/* (n x + a) h / 2 is a polynomial; oracle/coefficients/beta.sollya derives it. */
SG_IMPL_FN real FN(beta_by_uniform_expansion)(real x, real a, real b)
{
    static const number coefficients[] = {SG_IMPL_BETA_UNIFORM};
    static const int lengths[] = {SG_IMPL_BETA_UNIFORM_LENGTHS};
    static const int rows[] = {SG_IMPL_BETA_UNIFORM_ROWS};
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

/* Outside the polynomial's range, this many terms of DLMF 8.17.22 leave an error below 2^-27, on
 * the side that beta_short_is_lower picks. A search over the shapes and x found both. */
#define SG_IMPL_BETA_SHORT_DEPTH 19

SG_IMPL_FN mask FN(beta_short_is_lower)(real x, real y, real a, real b)
{
    return mul(fma(K(0.6), a, K(4)), y) > mul(b + K(2), x);
}

/* Its terms cancel by a factor of the tail's own shape, and those of the upper tail by 1 / b too.
 */
SG_IMPL_FN mask FN(beta_is_short)(real a, real b, mask lower)
{
    return (select(lower, a, b) <= K(0x1p20)) & (lower | (b >= K(0x1p-12)));
}

/* The tail below s of a Beta(p, q) is x y U_1 / (p U_0) times the density, where
 *
 *   U_0 = U_1 - n s U_2,    U_(j-1) = (p + j - 1) U_j + e_j U_(j+1),
 *   e_2m = m (q - m) s,     e_(2m+1) = -(p + m) (n + m) s.
 *
 * Taken from the far end, this needs no division. Slopes are in a. */
SG_IMPL_FN real FN(beta_by_short_fraction)(real x, real y, real a, real b, mask lower)
{
    real n = a + b;
    real p = select(lower, a, b);
    real s = select(lower, x, y);
    real qs = mul(select(lower, b, a), s);
    real ns = mul(n, s);
    real dp = select(lower, K(1), K(0));
    real even_slope = select(lower, K(0), s);
    real odd_slope_start = fma(dp, ns, mul(p, s));
    real odd_slope_step = fma(dp, s, s);

    FN(dual) after = FN(dual_of)(K(1), K(0));
    FN(dual) here = FN(dual_of)(p + K(SG_IMPL_BETA_SHORT_DEPTH), dp);
    SG_IMPL_UNROLL
    for (int j = SG_IMPL_BETA_SHORT_DEPTH; j >= 2; j--) {
        real m = K(j >> 1);
        FN(dual) e = j % 2 == 0 ? FN(dual_of)(mul(m, fma(-m, s, qs)), mul(m, even_slope))
                                : FN(dual_of)(mul(-m - p, fma(m, s, ns)),
                                              -fma(m, odd_slope_step, odd_slope_start));
        FN(dual) before = FN(dual_fma)(FN(dual_of)(p + K(j - 1), dp), here, FN(dual_mul)(e, after));
        after = here;
        here = before;
    }
    FN(dual) first = FN(dual_fma)(FN(dual_of)(-ns, -s), after, here);

    real offset = FN(beta_tail_offset)(x, y, a, b, lower);
    real slope =
        fma(fma(offset, here.value, -here.slope), first.value, mul(first.slope, here.value));
    return slope / mul(mul(select(lower, p, -p), first.value), first.value);
}
