/* The second derivatives of lgamma and of its Bregman divergence, from the J of remainders.h and
 * from L(a) = J(a) - a J'(a), which also falls from 1 to 1/2:
 *
 *   T(a) = psi'(a)         = (a + J) / a^2
 *   Q(a) = -psi''(a)       = (a + J + L) / a^3
 *   E(a) = a Q(a) - T(a)   = L / a^2
 *
 * All three are positive and fall. Each also comes as a drop, f(a) - f(a + b) for b >= 0, which is
 * a sum of positive terms, and so keeps its relative accuracy however small b is. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_CURVATURE_H)
#define SG_IMPL_SPECIAL_CURVATURE_H
#include "../coefficients/special.h"
#include "../math/all.h"
#include "remainders.h"

/* L(a) */
SG_IMPL_FN real FN(tetragamma_remainder)(real a)
{
    static const number coefficients[] = {TABLE(TETRAGAMMA_REMAINDER)};
    return FN(half_line_value)(a, coefficients, SG_IMPL_COUNT(coefficients), 1) + K(0.5);
}

/* L(a), and its rise. */
SG_IMPL_FN FN(secant) FN(tetragamma_remainder_secant)(real a, real b)
{
    static const number coefficients[] = {TABLE(TETRAGAMMA_REMAINDER)};
    FN(secant) l = FN(half_line_secant)(a, a + b, b, coefficients, SG_IMPL_COUNT(coefficients), 1);
    l.value = l.value + K(0.5);
    return l;
}

/* Q and E, or their drops, in units of 1 / (a^2 min(a, 1)). In those they are at most 3, so a sum
 * of them overflows only if its result does. */
typedef struct {
    real q, e;
} FN(curvatures);

SG_IMPL_FN real FN(from_units_of)(real a, real scaled)
{
    return scaled / a / a / min(K(1), a);
}

SG_IMPL_SHARED_FN FN(curvatures) FN(curvatures_at)(real a)
{
    real l = FN(tetragamma_remainder)(a);
    FN(curvatures) at = {min(K(1), a) + (FN(trigamma_remainder)(a) + l) / max(K(1), a),
                         mul(min(K(1), a), l)};
    return at;
}

/* With r = a / (a + b), a drop of 1 / a^k is (1 - r^k) / a^k. */
typedef struct {
    real r, square;
    real fall[3]; /* 1 - r, 1 - r^2 and 1 - r^3 */
} FN(powers_of_share);

/* a + b may overflow. */
SG_IMPL_FN FN(powers_of_share) FN(powers_of_share_in)(real a, real b)
{
    real r = K(1) / (K(1) + b / a);
    real rest = K(1) / (K(1) + a / b);
    real of_square = fma(rest, r, rest);
    FN(powers_of_share) share = {r, mul(r, r), {rest, of_square, fma(of_square, r, rest)}};
    return share;
}

/* T(a) - T(a + b) */
SG_IMPL_SHARED_FN real FN(trigamma_drop)(real a, real b)
{
    FN(powers_of_share) share = FN(powers_of_share_in)(a, b);
    FN(secant) j = FN(trigamma_remainder_secant)(a, b);
    return (share.fall[0] + fma(j.value, share.fall[1], -mul(j.rise, share.square)) / a) / a;
}

/* The drops from a to a + b, in the units of a. */
SG_IMPL_SHARED_FN FN(curvatures) FN(curvature_drops)(real a, real b)
{
    FN(powers_of_share) share = FN(powers_of_share_in)(a, b);
    FN(secant) j = FN(trigamma_remainder_secant)(a, b);
    FN(secant) l = FN(tetragamma_remainder_secant)(a, b);
    real of_cubes =
        fma(j.value + l.value, share.fall[2], -mul(j.rise + l.rise, mul(share.square, share.r)));
    real of_squares = fma(l.value, share.fall[1], -mul(l.rise, share.square));
    FN(curvatures) drops = {fma(min(K(1), a), share.fall[1], of_cubes / max(K(1), a)),
                            mul(min(K(1), a), of_squares)};
    return drops;
}

/* q Q(p) - E(p), which is the second derivative in p of lgamma q - lgamma p - (q - p) psi(p). */
SG_IMPL_FN real FN(bregman_curvature)(real p, real q, FN(curvatures) at_p)
{
    return FN(from_units_of)(p, fma(q, at_p.q, -at_p.e));
}
#endif
