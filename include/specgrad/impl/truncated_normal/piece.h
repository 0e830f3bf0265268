/* The mass and the moments of a normal density on an interval, from which all else follows.
 *
 * The interval is reflected so that its ends in standard units have |a| <= b. Its peak is at
 * c = max(a, 0). Moments are taken about a point inside it and in a unit of its own size, so they
 * are of order 1 at any width and any distance from loc. doc/truncated-normal.md derives the two
 * methods: a Taylor series about the middle of a narrow interval, and Mills' ratios otherwise. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_PIECE_H)
#define SG_IMPL_TRUNCATED_NORMAL_PIECE_H
#include "../special/mills.h"
#include "frame.h"

/* An interval is narrow if b - a and (b^2 - a^2) / 2 are both below these. Beyond them, Mills'
 * ratios cancel by at most a factor of 20 in the highest moment, of order 2 or 4. Within them, so
 * many terms of the series leave less than 2^-56. */
#define SG_IMPL_NARROW_WIDTH(order) ((order) == 2 ? 1.5 : 2.5)
#define SG_IMPL_NARROW_FALL(order) ((order) == 2 ? 1.5 : 4)
#define SG_IMPL_NARROW_TERMS(order) ((order) == 2 ? 27 : 38)

typedef struct {
    FN(scaled) extent;          /* the mass over the density at the peak, in x's units */
    FN(scaled) at_low, at_high; /* the density at each end over that at the peak */
    real width;                 /* in x's units */
    real unit;                  /* of the moments that follow, in x's units */
    real shift;                 /* the mean less the peak */
    real variance;

    /* Only a piece of order 4 has these. The odd moments vanish with the density at the ends of an
     * interval about loc, and so have an exponent of their own. */
    FN(scaled) fine_shift, third;
    real fourth;
} FN(piece);

/* The reflected interval, in standard units. */
typedef struct {
    real a, b;
    real width, middle;
    real fall;          /* (b^2 - a^2) / 2 */
    FN(scaled) at_near; /* the density at a over that at the peak */
    FN(scaled) at_far;
    mask holds_loc;
} FN(reflection);

/* What a method gives. */
typedef struct {
    real unit;
    real mass;      /* the extent over the unit */
    real origin;    /* of the moments, from the peak */
    real moment[5]; /* not yet divided by that of order 0 */
    real odd_lift;  /* the odd moments are 2^this too large */
} FN(raw_moments);

/* With z = middle + h t, the density is proportional to exp(-k t - h^2 t^2 / 2) on [-1, 1]. Its nth
 * derivative at 0 has Hermite's recurrence, g_(n+1) = -k g_n - n h^2 g_(n-1) (DLMF 18.9.1). */
SG_IMPL_FN FN(raw_moments) FN(narrow_moments)(const FN(reflection) *s, real width, int order)
{
    const int terms = SG_IMPL_NARROW_TERMS(order);
    real h = mul(K(0.5), s->width), k = mul(K(0.5), s->fall), square = mul(h, h);
    real derivatives[SG_IMPL_NARROW_TERMS(4)], before = K(0), here = K(1);
    number inverse_factorials[SG_IMPL_NARROW_TERMS(4)];
    SG_IMPL_UNROLL
    for (int n = 0; n < terms; n++) {
        derivatives[n] = here;
        here = fma(-k, here, mul(mul(K(-n), square), before));
        before = derivatives[n];
        inverse_factorials[n] = n > 0 ? inverse_factorials[n - 1] / n : 1;
    }

    /* The unit is the whole width, which stays exact if it is subnormal. */
    FN(raw_moments) raw = {width, K(0), K(0.5), {K(0)}, K(0)};
    SG_IMPL_UNROLL
    for (int n = terms - 1; n >= 0; n--) {
        SG_IMPL_UNROLL
        for (int j = 0; j <= order; j++)
            if ((n + j) % 2 == 0)
                raw.moment[j] = fma(derivatives[n], K(inverse_factorials[n] / ((n + j + 1) << j)),
                                    raw.moment[j]);
    }
    real from_peak = select(s->holds_loc, s->middle, h);
    real log_at_middle = mul(mul(K(-0.5), from_peak), s->middle + max(K(0), s->a));
    raw.mass = mul(raw.moment[0], FN(decay)(log_at_middle));
    raw.origin = select(s->holds_loc & (s->width > K(0)), s->middle / s->width, K(0.5));
    return raw;
}

/* The moments about the peak of what lies beyond z, at a distance of `offset` from the peak. */
SG_IMPL_FN void FN(moments_beyond)(FN(mills) m, real at_z, real offset, real per_unit, int order,
                                   real *moment)
{
    real ratio = mul(m.unit, per_unit), factor = at_z;
    SG_IMPL_UNROLL
    for (int k = 0; k <= order; k++) {
        factor = mul(factor, ratio);
        moment[k] = mul(factor, m.moment[k]);
    }

    /* The binomial theorem, by synthetic division. Past the limit, at_z is 0. */
    real step = min(K(0x1p20), mul(offset, per_unit));
    SG_IMPL_UNROLL
    for (int pass = 1; pass <= order; pass++) {
        SG_IMPL_UNROLL
        for (int k = order; k >= pass; k--)
            moment[k] = fma(step, moment[k - 1], moment[k]);
    }
}

/* The half-line beyond a, less that beyond b. If the interval holds loc, it is the whole line less
 * two half-lines, and its odd moments are elementary. */
SG_IMPL_FN FN(raw_moments) FN(wide_moments)(const FN(reflection) *s, real scale, int order)
{
    const number root_two_pi = 0x1.40d931ff62706p1;
    const number of_line[] = {root_two_pi / 0x1p-2, 0, root_two_pi / 0x1p-6, 0,
                              3 * root_two_pi / 0x1p-10};
    real per_unit = max(K(0), s->a) + K(4);
    real near[5], far[5] = {K(0)};
    FN(moments_beyond)(FN(mills_of)(abs(s->a)), FN(join)(s->at_near), max(K(0), -s->a), per_unit,
                       order, near);
    if (any(s->at_far.fraction > K(0)))
        FN(moments_beyond)(FN(mills_of)(s->b), FN(join)(s->at_far),
                           select(s->holds_loc, s->b, s->width), per_unit, order, far);

    FN(raw_moments) raw = {max(K(0x1p-1074), scale / per_unit), K(0), K(0), {K(0)}, K(0)};
    SG_IMPL_UNROLL
    for (int k = 0; k <= order; k++)
        raw.moment[k] = select(s->holds_loc, K(of_line[k]) - near[k], near[k]) - far[k];
    raw.mass = raw.moment[0];

    if (any(s->holds_loc)) {
        raw.odd_lift = max(K(0), K(-200) - s->at_near.exponent);
        real at_near = FN(scale)(s->at_near.fraction, s->at_near.exponent + raw.odd_lift);
        real share = -FN(expm1_nonpositive)(-s->fall);
        raw.moment[1] = select(s->holds_loc, mul(mul(K(16), at_near), share), raw.moment[1]);
        if (order == 4) {
            real a = max(K(-0x1p20), s->a), fall = min(K(SG_IMPL_EXP_VANISHES), s->fall);
            real cubes = fma(fma(a, a, K(2)), share, mul(mul(K(-2), fall), FN(decay)(fall)));
            raw.moment[3] = select(s->holds_loc, mul(mul(K(256), at_near), cubes), raw.moment[3]);
        }
    }
    return raw;
}

/* e^x, but 0 where it saturates, so that an infinite end has no weight at all. */
SG_IMPL_FN FN(scaled) FN(end_weight)(FN(pair) x)
{
    FN(scaled) weight = FN(exp_of_pair)(x);
    weight.fraction = select(x.high > K(-SG_IMPL_EXP_SATURATES), weight.fraction, K(0));
    return weight;
}

/* `sign` is -1 if the interval was reflected, else 1. */
SG_IMPL_FN FN(reflection)
    FN(reflection_of)(const FN(frame) *f, FN(pair) from, FN(pair) to, FN(pair) width, real *sign)
{
    FN(pair) middle = FN(standard_middle)(f, from, to);
    FN(pair) standard_width = FN(in_scales)(f, width);
    mask reflected = middle.high < K(0);
    *sign = select(reflected, K(-1), K(1));
    FN(pair) near = FN(in_scales)(f, FN(from_loc)(f, FN(pair_select)(reflected, to, from)));
    FN(pair) log_far = FN(pair_product)(standard_width, FN(pair_times_power)(middle, -*sign));

    FN(reflection) s;
    s.a = mul(*sign, near.high);
    s.width = standard_width.high;
    s.middle = abs(middle.high);
    s.b = fma(K(0.5), s.width, s.middle);
    s.fall = -log_far.high;
    s.holds_loc = s.a < K(0);
    s.at_near = FN(scaled_of)(K(1), K(0));
    if (any(s.holds_loc)) {
        FN(pair) log_near = FN(pair_product)(near, FN(pair_times_power)(near, K(-0.5)));
        s.at_near = FN(scaled_select)(s.holds_loc, FN(end_weight)(log_near), s.at_near);
    }
    s.at_far = FN(times)(s.at_near, FN(end_weight)(log_far));
    return s;
}

SG_IMPL_FN FN(raw_moments)
    FN(moments_of)(const FN(reflection) *s, real width, real scale, int order)
{
    mask narrow =
        (s->width < K(SG_IMPL_NARROW_WIDTH(order))) & (s->fall < K(SG_IMPL_NARROW_FALL(order)));
    FN(raw_moments) raw = {K(0), K(0), K(0), {K(0)}, K(0)};
    if (any(invert(narrow)))
        raw = FN(wide_moments)(s, scale, order);
    if (any(narrow)) {
        FN(raw_moments) series = FN(narrow_moments)(s, width, order);
        raw.unit = select(narrow, series.unit, raw.unit);
        raw.mass = select(narrow, series.mass, raw.mass);
        raw.origin = select(narrow, series.origin, raw.origin);
        SG_IMPL_UNROLL
        for (int k = 0; k <= order; k++)
            raw.moment[k] = select(narrow, series.moment[k], raw.moment[k]);
    }
    return raw;
}

SG_IMPL_FN FN(piece) FN(piece_of_order)(const FN(frame) *f, FN(pair) from, FN(pair) to, int order)
{
    real sign;
    FN(pair) width = FN(gap_between)(to, from);
    FN(reflection) s = FN(reflection_of)(f, from, to, width, &sign);
    FN(piece) p;
    p.width = width.high + width.low;
    p.at_low = FN(scaled_select)(sign < K(0), s.at_far, s.at_near);
    p.at_high = FN(scaled_select)(sign < K(0), s.at_near, s.at_far);

    FN(raw_moments) raw = FN(moments_of)(&s, p.width, f->scale, order);
    p.unit = raw.unit;
    p.extent = FN(times)(FN(split)(raw.unit), FN(scaled_of)(raw.mass, K(0)));

    /* A lifted moment is too small for any of its powers to count. */
    real norm = K(1) / raw.moment[0];
    real mean = mul(raw.moment[1], norm), second = mul(raw.moment[2], norm);
    real third = mul(raw.moment[3], norm);
    p.variance = fma(-mean, mean, second);
    p.fine_shift = FN(scaled_of)(mul(sign, raw.origin + mean), -raw.odd_lift);
    p.shift = FN(join)(p.fine_shift);
    real skew = fma(-mean, fma(K(2), p.variance, second), third);
    p.third = FN(scaled_of)(mul(sign, skew), -raw.odd_lift);
    p.fourth = fma(-mean, fma(mean, fma(K(5), p.variance, second), mul(K(4), skew)),
                   mul(raw.moment[4], norm));
    return p;
}

SG_IMPL_SHARED_FN FN(piece) FN(piece_of)(const FN(frame) *f, FN(pair) from, FN(pair) to)
{
    return FN(piece_of_order)(f, from, to, 2);
}

SG_IMPL_SHARED_FN FN(piece) FN(piece_of_order_4)(const FN(frame) *f)
{
    return FN(piece_of_order)(f, f->low, f->high, 4);
}

/* The piece's unit, in standard units. */
SG_IMPL_FN real FN(standard_unit)(const FN(frame) *f, const FN(piece) *p)
{
    return mul(p->unit, f->inverse.high);
}

/* The mean of z^2, less z^2 at the peak. Its terms are all positive. */
SG_IMPL_FN real FN(mean_square_excess)(const FN(frame) *f, const FN(piece) *p, real standard_peak)
{
    real unit = FN(standard_unit)(f, p), shift = mul(unit, p->shift);
    return fma(shift, fma(K(2), standard_peak, shift), mul(mul(unit, p->variance), unit));
}
#endif
