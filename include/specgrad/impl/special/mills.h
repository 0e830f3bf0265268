/* Mills' ratio and its higher moments: for c >= 0, I_k(c) is the integral over s > 0 of
 * s^k exp(-c s - s^2 / 2). Integration by parts gives
 *
 *   k I_(k-1) = I_(k+1) + c I_k,   1 = I_1 + c I_0.
 *
 * Downward, every term is positive. So one fitted ratio starts the recurrence, and the second
 * equation normalises it. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_MILLS_H)
#define SG_IMPL_SPECIAL_MILLS_H
#include "../coefficients/mills.h"
#include "../math/polynomial.h"

/* With s measured in a unit that shrinks as c grows, so that nothing underflows. */
typedef struct {
    real unit;      /* 1 / (c + 4) */
    real moment[5]; /* I_k / unit^(k + 1) */
} FN(mills);

SG_IMPL_FN FN(mills) FN(mills_of)(real c)
{
    static const number coefficients[] = {SG_IMPL_MILLS_TOP_RATIO};
    FN(mills) m;
    m.unit = K(1) / (c + K(4));
    real lead = mul(c, m.unit), square = mul(m.unit, m.unit);
    real y = fma(K(8), m.unit, K(-1));

    m.moment[4] = FN(horner_by_parity)(y, mul(y, y), coefficients, SG_IMPL_COUNT(coefficients));
    m.moment[3] = K(1);
    SG_IMPL_UNROLL
    for (int k = 3; k > 0; k--)
        m.moment[k - 1] = mul(fma(square, m.moment[k + 1], mul(lead, m.moment[k])), K(1.0 / k));

    real norm = K(1) / fma(square, m.moment[1], mul(lead, m.moment[0]));
    SG_IMPL_UNROLL
    for (int k = 0; k < SG_IMPL_COUNT(m.moment); k++)
        m.moment[k] = mul(m.moment[k], norm);
    return m;
}
#endif
