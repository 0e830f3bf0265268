/* Polynomials in several variables, for the gradients. */
#ifndef SG_IMPL_MATH_SURFACE_H
#define SG_IMPL_MATH_SURFACE_H
#include "polynomial.h"

/* A polynomial in z for each power of w, highest power first. `lengths` counts each one's
 * coefficients, and *coefficients is moved past them all. */
SG_IMPL_FN real FN(surface)(real z, real w, const number **coefficients, const int *lengths,
                            int rows)
{
    real square = mul(z, z);
    real sum = K(0);
    SG_IMPL_UNROLL
    for (int row = 0; row < rows; row++) {
        real in_z = FN(horner_by_parity)(z, square, *coefficients, lengths[row]);
        sum = row == 0 ? in_z : fma(sum, w, in_z);
        *coefficients += lengths[row];
    }
    return sum;
}

/* The surfaces hold where x is within a factor 3 of a centre. */
SG_IMPL_FN mask FN(is_central)(real x, real centre)
{
    return (x <= mul(K(3), centre)) & (centre <= mul(K(3), x));
}

typedef struct {
    real z;           /* (x - centre) / (x + centre) */
    real over_middle; /* 2 / (x + centre) */
} FN(offset);

SG_IMPL_FN FN(offset) FN(offset_from)(real centre, real x)
{
    real half = mul(K(0.5), centre);
    real over_middle = K(1) / fma(K(0.5), x, half);
    FN(offset) offset = {mul(fma(K(0.5), x, -half), over_middle), over_middle};
    return offset;
}
#endif
