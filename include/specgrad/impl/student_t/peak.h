/* The log of the standard t density at 0, with v degrees of freedom, and its derivatives:
 *
 *   c(v) = lgamma((v + 1) / 2) - lgamma(v / 2) - log(pi v) / 2.
 *
 * Its kth derivative falls like v^-(k + 1), far below those of its terms. So for large v it comes
 * from the expansion of DLMF 5.11.14, in q = 1 / (2v - 1) and Euler's numbers,
 *
 *   c(v) = log((1 - 1 / (2v)) / (2 pi)) / 2 - the sum over n >= 1 of E_2n q^2n / (4n),
 *
 * and otherwise by c(v) = c(v + 2) + log(1 - 1 / (v + 1)^2) / 2, whose terms have one sign. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_PEAK_H)
#define SG_IMPL_STUDENT_T_PEAK_H
#include "../coefficients/student_t.h"
#include "../math/all.h"
#include "../special/polygamma.h"

/* The expansions here and in tail.h reach f64's accuracy from this v on. */
#define SG_IMPL_STUDENT_STEPS 10
#define SG_IMPL_STUDENT_LARGE (2 * SG_IMPL_STUDENT_STEPS)

#define SG_IMPL_STUDENT_SERIES(table, name, square)                                                \
    static const number name##_coefficients[] = {SG_IMPL_STUDENT_##table};                         \
    real name = FN(horner)(square, name##_coefficients, SG_IMPL_COUNT(name##_coefficients))

/* c = log(square) / 2 + rest. The derivatives are scaled so that they stay finite at both ends. */
typedef struct {
    real square, rest;
    real first;  /* v^2 c' */
    real second; /* v^3 c'' */
    real third;  /* v^4 c''' */
} FN(student_peak);

/* `share` is v q, which tends to 1/2. */
SG_IMPL_FN FN(student_peak) FN(student_peak_at_large)(real over_v, int order)
{
    real share = K(1) / (K(2) - over_v);
    real q = mul(share, over_v), square = mul(q, q), share_squared = mul(share, share);
    SG_IMPL_STUDENT_SERIES(PEAK, value, square);
    SG_IMPL_STUDENT_SERIES(PEAK_FIRST, first, square);
    FN(student_peak) c = {fma(K(-0.5), over_v, K(1)), fma(value, square, K(-SG_IMPL_HALF_LOG_2PI)),
                          mul(share, fma(-mul(share, q), first, K(0.5))), K(0), K(0)};
    if (order > 1) {
        SG_IMPL_STUDENT_SERIES(PEAK_SECOND, second, square);
        SG_IMPL_STUDENT_SERIES(PEAK_THIRD, third, square);
        c.second = fma(share_squared, fma(mul(share, q), second, K(-1)), mul(K(-0.5), share));
        c.third =
            fma(share_squared, fma(-mul(share_squared, q), third, fma(K(4), share, K(2))), share);
    }
    return c;
}

/* With the derivatives up to `order` at least. A step from n adds 1 / P to c', where
 * P = n (n + 1) (n + 2). */
SG_IMPL_SHARED_FN FN(student_peak) FN(student_peak_of)(real v, int order)
{
    mask small = v < K(SG_IMPL_STUDENT_LARGE);
    real over_end = K(1) / select(small, v + K(SG_IMPL_STUDENT_LARGE), v);
    FN(student_peak) c = FN(student_peak_at_large)(over_end, order);
    if (!any(small))
        return c;

    v = select(small, v, K(1));
    real top = K(1), bottom = K(1), first = K(0), second = K(0), third = K(0);
    for (int k = 0; k < SG_IMPL_STUDENT_STEPS; k++) {
        real middle = v + K(2 * k + 1);
        real outer = mul(v + K(2 * k), v + K(2 * k + 2));
        real term = v / mul(outer, middle);
        top = mul(top, outer);
        bottom = mul(bottom, middle);
        first = first + term;
        if (order > 1) {
            real growth = fma(K(3), outer, K(2)); /* P' */
            real bend = fma(mul(growth + growth, growth), term, mul(mul(K(-6), middle), v));
            second = fma(-growth, mul(term, term), second);
            third = fma(bend, mul(term, term), third);
        }
    }
    real ratio = mul(v, over_end), square = mul(ratio, ratio);
    c.square = select(small, mul(c.square, top / mul(bottom, bottom)), c.square);
    c.first = select(small, fma(square, c.first, mul(v, first)), c.first);
    c.second = select(small, fma(mul(square, ratio), c.second, mul(v, second)), c.second);
    c.third = select(small, fma(mul(square, square), c.third, mul(v, third)), c.third);
    return c;
}

/* e^c */
SG_IMPL_FN real FN(student_height)(real v)
{
    FN(student_peak) c = FN(student_peak_of)(v, 0);
    return mul(FN(lane_sqrt)(c.square), FN(exponential)(c.rest));
}

/* c - log(scale) */
SG_IMPL_FN real FN(student_log_height)(const FN(student_peak) *c, FN(scaled) scale)
{
    real log_square = FN(logarithm_normal)(c->square / mul(scale.fraction, scale.fraction));
    return fma(-scale.exponent, K(SG_IMPL_LN2), fma(K(0.5), log_square, c->rest));
}
#endif
