/* Where x lies on the circle, seen from loc. The density peaks at loc, the mode, and is least half
 * a turn away, at the antipode. The distances from both keep their relative accuracy. */
#ifndef SG_IMPL_VON_MISES_BEARING_H
#define SG_IMPL_VON_MISES_BEARING_H
#include "../coefficients/functions.h"
#include "../math/all.h"
#include "../math/reduce_angle.h"

/* x less some whole turns, for any finite x. */
SG_IMPL_SHARED_FN FN(pair) FN(within_a_turn)(real x)
{
    FN(angle) angle = FN(reduce_large_angle)(abs(x));
    FN(pair) half_pi = {K(SG_IMPL_HALF_PI), K(SG_IMPL_HALF_PI_LOW)};
    FN(pair) quarters = {FN(without_whole_turns)(angle.quarters), K(0)};
    FN(pair) size =
        FN(pair_sum)(FN(pair_product)(quarters, half_pi), FN(pair_of)(angle.r, angle.r_low));
    return FN(pair_times_power)(size, FN(with_sign_of)(K(1), x));
}

/* x - loc, exactly. Where that is huge, it loses whole turns, and keeps the places of a pair. */
SG_IMPL_FN FN(pair) FN(angle_between)(real x, real loc)
{
    FN(pair) angle = FN(exact_sum)(x, -loc);
    mask large = abs(angle.high) > K(SG_IMPL_MODERATE_ANGLE);
    if (any(large)) {
        FN(pair) reduced = FN(pair_sum)(FN(within_a_turn)(x), FN(within_a_turn)(-loc));
        angle = FN(pair_select)(large, reduced, angle);
    }
    return angle;
}

/* angle - count pi, for the count that is nearest among the wholes or the halves. */
SG_IMPL_FN real FN(less_half_turns)(FN(pair) angle, real count)
{
    FN(pair) first = FN(exact_sum)(fma(count, K(-2 * SG_IMPL_HALF_PI), angle.high), angle.low);
    FN(pair) r = FN(pair_sum)(first, FN(exact_product)(count, K(-2 * SG_IMPL_HALF_PI_LOW)));
    return r.high + fma(count, K(-2 * SG_IMPL_HALF_PI_LOWEST), r.low);
}

/* pi - arc */
SG_IMPL_FN real FN(supplement)(real arc)
{
    return (K(2 * SG_IMPL_HALF_PI) - arc) + K(2 * SG_IMPL_HALF_PI_LOW);
}

/* 2 sin(arc / 2) and 2 cos(arc / 2): the chords of an arc and of its supplement. */
typedef struct {
    real own, other;
} FN(chords);

/* For an arc of up to a quarter turn. */
SG_IMPL_FN FN(chords) FN(chords_of)(real arc)
{
    static const number of_sine[] = {TABLE(SIN)};
    static const number of_cosine[] = {TABLE(COS)};
    real square = mul(mul(K(0.25), arc), arc);
    real fall = FN(horner)(square, of_cosine, SG_IMPL_COUNT(of_cosine));
    FN(chords) chords = {FN(odd_series)(arc, square, of_sine, SG_IMPL_COUNT(of_sine)),
                         fma(fall, square + square, K(2))};
    return chords;
}

typedef struct {
    real side; /* has the sign of sin(x - loc) */
    real from_mode, to_antipode;
    real mode_chord, antipode_chord;
} FN(bearing);

/* `arc` is measured from the mode, or where `opposite` from the antipode. */
SG_IMPL_FN FN(bearing) FN(bearing_at)(real side, real arc, mask opposite)
{
    FN(chords) chords = FN(chords_of)(arc);
    real rest = FN(supplement)(arc);
    FN(bearing) at = {side, select(opposite, rest, arc), select(opposite, arc, rest),
                      select(opposite, chords.other, chords.own),
                      select(opposite, chords.own, chords.other)};
    return at;
}

SG_IMPL_FN FN(bearing) FN(bearing_of)(FN(pair) angle)
{
    real count = FN(lane_rint)(mul(angle.high, K(SG_IMPL_TWO_OVER_PI / 2)));
    real r = FN(less_half_turns)(angle, count);
    mask opposite = FN(quarters_have_bit)(count, 1);
    return FN(bearing_at)(select(opposite, -r, r), abs(r), opposite);
}

/* 1 - cos(x - loc) */
SG_IMPL_FN real FN(versine)(const FN(bearing) *at)
{
    return mul(mul(K(0.5), at->mode_chord), at->mode_chord);
}

/* |sin(x - loc)|. The longer chord is halved, since the shorter may be subnormal. */
SG_IMPL_FN real FN(sine_size)(const FN(bearing) *at)
{
    return mul(mul(K(0.5), max(at->mode_chord, at->antipode_chord)),
               min(at->mode_chord, at->antipode_chord));
}

SG_IMPL_FN mask FN(are_angles)(real x, real loc)
{
    return (abs(x) < K(INFINITY)) & (abs(loc) < K(INFINITY));
}
#endif
