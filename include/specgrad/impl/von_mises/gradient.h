/* The integrals behind the von Mises CDF, and the implicit gradient of a draw (Figurnov, Mohamed
 * and Mnih, "Implicit reparameterization gradients", 2018).
 *
 * Let x be the distance from the mode, p the density, and v and B as in moments.h. The slope of
 * log p in k is B - v, whose mean is 0. So
 *
 *   dx/dk = the integral over (x, pi) of (B - v(s)) p(s) / p(x) = minus the same over (0, x).
 *
 * Of these two arcs, the one on which B - v keeps its sign is taken, and nothing cancels. */
#ifndef SG_IMPL_VON_MISES_GRADIENT_H
#define SG_IMPL_VON_MISES_GRADIENT_H
#include "../math/all.h"
#include "../math/quadrature.h"
#include "bearing.h"
#include "moments.h"

/* An arc ends where the density has fallen by e^this. The rule is hardest pressed where that just
 * reaches the antipode, at a k of half as much. */
#define SG_IMPL_VON_MISES_FALL BY_RESULT(20, 38)
#define SG_IMPL_VON_MISES_POINTS BY_RESULT(20, 32)

/* How far outward v must go to rise by R. Half that arc has the sine z = 2 R / (a' b + b' a), where
 * a and b are the chords to the mode and the antipode, and a' and b' those from the arc's end.
 * asin z <= pi z / (2 + sqrt(1 - z^2)), by less than 5% (Fink, 1995). */
SG_IMPL_FN real FN(von_mises_reach)(const FN(bearing) *at, real k)
{
    real twice_rise = K(2 * SG_IMPL_VON_MISES_FALL) / k;
    real a = at->mode_chord, b = at->antipode_chord;
    real left = fma(b, b, -twice_rise);
    real z = twice_rise /
             fma(FN(lane_sqrt)(fma(a, a, twice_rise)), b, mul(FN(lane_sqrt)(max(K(0), left)), a));
    real arc = mul(K(4 * SG_IMPL_HALF_PI), z) / (K(2) + FN(lane_sqrt)(max(K(0), fma(-z, z, K(1)))));
    return select(left > K(0), min(arc, at->to_antipode), at->to_antipode);
}

typedef struct {
    mask inward; /* the arc leads to the mode */
    real span;   /* its mass over p(x) */
    real drift;  /* the mean of |B - v| on it. So dx/dk = -span drift */
} FN(von_mises_arc);

SG_IMPL_SHARED_FN FN(von_mises_arc) FN(von_mises_arc_from)(const FN(bearing) *at, real k, real mean)
{
    real v = FN(versine)(at);
    mask inward = v < mean;
    real length = select(inward, at->from_mode, FN(von_mises_reach)(at, k));
    real sine = select(inward, -FN(sine_size)(at), FN(sine_size)(at));
    real half_cosine = fma(K(-0.5), v, K(0.5));
    real half_length = mul(K(0.5), length);

    real mass = K(0), moment = K(0);
    for (int i = 0; i < SG_IMPL_VON_MISES_POINTS; i++) {
        /* Along an arc d, v rises by c (c cos x / 2 + cos(d / 2) sin x), where c is d's chord. */
        FN(gauss_point) point = FN(gauss_point_of)(SG_IMPL_VON_MISES_POINTS, i);
        FN(chords) half = FN(chords_of)(mul(point.node, half_length));
        real chord = mul(half.own, half.other);
        real across = fma(mul(K(-0.5), half.own), half.own, K(1));
        real rise = mul(chord, fma(chord, half_cosine, mul(across, sine)));

        FN(scaled) ratio = FN(exp_of_reduced)(FN(exp_reduce)(mul(-k, rise)));
        real term = mul(mul(point.weight, ratio.fraction), FN(pow2)(ratio.exponent, 0));
        mass = mass + term;
        moment = fma(term, rise, moment);
    }
    FN(von_mises_arc) arc = {inward, mul(length, mass), abs((v - mean) + moment / mass)};
    return arc;
}

SG_IMPL_FN real FN(von_mises_grad)(real x, real k)
{
    FN(bearing) at = FN(bearing_of)(FN(angle_between)(x, K(0)));
    FN(von_mises_arc) arc =
        FN(von_mises_arc_from)(&at, k, FN(mean_versine)(FN(von_mises_breadth)(k)));
    return select(FN(are_angles)(x, K(0)) & FN(is_concentration)(k),
                  FN(times_sign_of)(mul(-arc.span, arc.drift), at.side), K(NAN));
}
#endif
