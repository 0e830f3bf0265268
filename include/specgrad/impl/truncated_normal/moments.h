/* The truncated normal's mean, variance and entropy.
 *
 * The slope of a mean E g is Cov(g, z) / scale in loc, Cov(g, z^2) / scale in the scale, and in an
 * end the density there times how far g is from E g. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_MOMENTS_H)
#define SG_IMPL_TRUNCATED_NORMAL_MOMENTS_H
#include "../math/graded.h"
#include "density.h"

/* With y = (x - mean) / unit, and r the unit in standard units. */
typedef struct {
    FN(frame) frame;
    FN(piece) whole;
    real r;
    FN(scaled) at_low, at_high; /* the density */
    real y_low, y_high;
    FN(scaled) y_with_square;  /* Cov(y, z^2) */
    real y_square_with_square; /* Cov(y^2, z^2) */
    real square_variance;      /* Var z^2 */
} FN(covariances);

/* z^2 = (E z)^2 + 2 r (E z) y + r^2 y^2. The odd moments have the sign of E z, so nothing cancels.
 */
SG_IMPL_SHARED_FN FN(covariances) FN(covariances_of)(real loc, real scale, real low, real high)
{
    FN(covariances) c;
    c.frame = FN(frame_of)(loc, scale, low, high);
    c.whole = FN(piece_of_order_4)(&c.frame);
    const FN(piece) *p = &c.whole;
    c.r = FN(standard_unit)(&c.frame, p);
    c.at_low = FN(over)(p->at_low, p->extent);
    c.at_high = FN(over)(p->at_high, p->extent);
    c.y_low = (low - c.frame.mode.high) / p->unit - p->shift;
    c.y_high = (high - c.frame.mode.high) / p->unit - p->shift;

    /* The odd moments share an exponent, which is 0 unless the mode is loc. */
    real mean = fma(c.r, p->fine_shift.fraction, c.frame.standard_mode);
    real linear = mul(mul(K(2), c.r), mean), quadratic = mul(c.r, c.r);
    real odd = fma(linear, p->variance, mul(quadratic, p->third.fraction));
    real even = mul(quadratic, fma(-p->variance, p->variance, p->fourth));
    c.y_with_square = FN(scaled_of)(odd, p->third.exponent);
    c.y_square_with_square = fma(linear, p->third.fraction, even);
    c.square_variance = fma(linear, odd, mul(quadratic, c.y_square_with_square));
    return c;
}

/* A number with an exponent of its own, times a factor. */
SG_IMPL_FN real FN(odd_times)(FN(scaled) odd, real factor)
{
    FN(scaled) split = FN(split)(odd.fraction);
    return FN(weighted)(FN(scaled_of)(split.fraction, split.exponent + odd.exponent), factor);
}

/* A shift of loc and both ends changes neither variance nor entropy. That gives the slope in the
 * end nearer to loc, whose own formula cancels, from two others that have the same sign. */
SG_IMPL_FN FN(graded) FN(with_nearer_end)(FN(graded) g, const FN(covariances) *c)
{
    real of_low = (K(0) - g.slope[0]) - g.slope[3], of_high = (K(0) - g.slope[0]) - g.slope[2];
    g.slope[2] = select(c->whole.fine_shift.fraction > K(0), of_low, g.slope[2]);
    g.slope[3] = select(c->whole.fine_shift.fraction < K(0), of_high, g.slope[3]);
    return FN(graded_if)(c->frame.valid, g);
}

SG_IMPL_FN FN(graded)
    FN(truncated_normal_mean)(real loc, real scale, real low, real high, sg_impl_request request)
{
    (void)request;
    FN(covariances) c = FN(covariances_of)(loc, scale, low, high);
    FN(scaled) unit = FN(split)(c.whole.unit);
    FN(graded) g = FN(graded_zero)();
    g.value = c.frame.mode.high + FN(odd_times)(c.whole.fine_shift, c.whole.unit);
    g.slope[0] = mul(mul(c.r, c.whole.variance), c.r);
    g.slope[1] = FN(odd_times)(c.y_with_square, c.r);
    g.slope[2] = FN(weighted)(FN(times)(c.at_low, unit), -c.y_low);
    g.slope[3] = FN(weighted)(FN(times)(c.at_high, unit), c.y_high);
    return FN(graded_if)(c.frame.valid, g);
}

SG_IMPL_FN FN(graded) FN(truncated_normal_variance)(real loc, real scale, real low, real high,
                                                    sg_impl_request request)
{
    (void)request;
    FN(covariances) c = FN(covariances_of)(loc, scale, low, high);
    real unit = c.whole.unit, variance = c.whole.variance;
    FN(scaled) square = FN(times)(FN(split)(unit), FN(split)(unit));
    FN(graded) g = FN(graded_zero)();
    g.value = mul(mul(unit, variance), unit);
    g.slope[0] = FN(odd_times)(c.whole.third, mul(mul(unit, c.r), c.r));
    g.slope[1] = mul(mul(unit, c.r), c.y_square_with_square);
    g.slope[2] = FN(weighted)(FN(times)(c.at_low, square), fma(-c.y_low, c.y_low, variance));
    g.slope[3] = FN(weighted)(FN(times)(c.at_high, square), fma(c.y_high, c.y_high, -variance));
    return FN(with_nearer_end)(g, &c);
}

/* The entropy is the log of the mass, plus E z^2 / 2. */
SG_IMPL_FN FN(graded)
    FN(truncated_normal_entropy)(real loc, real scale, real low, real high, sg_impl_request request)
{
    (void)request;
    FN(covariances) c = FN(covariances_of)(loc, scale, low, high);
    const FN(frame) *f = &c.frame;
    real half_inverse = mul(K(0.5), f->inverse.high);
    real at_low = FN(scores_at)(f, &c.whole, FN(past_mode)(f, low)).of_square;
    real at_high = FN(scores_at)(f, &c.whole, FN(past_mode)(f, high)).of_square;
    FN(graded) g = FN(graded_zero)();
    g.value = fma(K(0.5), FN(mean_square_excess)(f, &c.whole, f->standard_mode),
                  FN(log_of_extent)(c.whole.extent));
    g.slope[0] = FN(odd_times)(c.y_with_square, mul(c.r, half_inverse));
    g.slope[1] = mul(c.square_variance, half_inverse);
    g.slope[2] = FN(weighted)(c.at_low, fma(K(-0.5), at_low, K(-1)));
    g.slope[3] = FN(weighted)(c.at_high, fma(K(0.5), at_high, K(1)));
    return FN(with_nearer_end)(g, &c);
}
#endif
