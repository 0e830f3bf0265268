/* psi' and psi'' on the whole line, from the J of remainders.h, and reflected by DLMF 5.15.6. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_TRIGAMMA_H)
#define SG_IMPL_SPECIAL_TRIGAMMA_H
#include "../math/binary.h"
#include "polygamma.h"
#include "remainders.h"

SG_IMPL_SHARED_FN real FN(trigamma_of_positive)(real x)
{
    return (K(1) + FN(trigamma_remainder)(x) / x) / x;
}

SG_IMPL_FN real FN(trigamma)(real x)
{
    real value = FN(trigamma_of_positive)(FN(reflected)(x));
    if (any(x < K(0))) {
        real sine = FN(sinpi_over_pi)(FN(from_pole)(x));
        value = select(x < K(0), K(1) / sine / sine - value, value);
    }
    return value;
}

#define SG_IMPL_PI_SQUARED 9.8696044010893586188
#define SG_IMPL_PI_TO_THE_FOURTH 97.409091034002437236

/* cos(pi r) / (sin(pi r) / pi)^3 for |r| <= 1/2. The cube triples the sine's error, so the series
 * gives the lesser of the two functions, where it is at its best, and Pythagoras the other. */
SG_IMPL_FN real FN(cosine_over_cube)(real r)
{
    mask near_pole = abs(r) < K(0.25);
    real lesser = FN(sinpi_over_pi)(select(near_pole, abs(r), K(0.5) - abs(r)));
    real square = fma(mul(K(-SG_IMPL_PI_SQUARED), lesser), lesser, K(1));
    real greater = FN(lane_sqrt)(square);
    real far = mul(K(SG_IMPL_PI_TO_THE_FOURTH), lesser) / mul(square, greater);
    return FN(times_sign_of)(select(near_pole, greater / lesser / lesser / lesser, far), r);
}

/* psi'' = -(1 + (2 J - x J') / x) / x^2 */
SG_IMPL_FN real FN(tetragamma)(real x)
{
    real z = min(K(SG_IMPL_LARGEST), FN(reflected)(x));
    FN(secant) j = FN(trigamma_remainder_chord)(z, z, z);
    real value = -(K(1) + fma(K(2), j.value, -j.rise) / z) / z / z;
    if (any(x < K(0))) {
        real r = FN(from_pole)(x);
        real mirrored = fma(K(-2), FN(cosine_over_cube)(r), value);
        value = select(x < K(0), select(r == K(0), K(NAN), mirrored), value);
    }
    return value;
}
#endif
