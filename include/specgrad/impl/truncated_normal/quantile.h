/* The truncated normal's quantile. The problem is reflected so that the smaller tail Q is the upper
 * one. A start that is good to some five digits then needs a single step, and there is no loop.
 *
 * The slopes are those of the CDF, over minus the density. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_QUANTILE_H)
#define SG_IMPL_TRUNCATED_NORMAL_QUANTILE_H
#include "../special/quantile.h"
#include "cdf.h"

/* Where the tail is shorter than this times 1 / (1 + |b|), the start is a step from b. */
#define SG_IMPL_NEAR_END 0x1p-4

/* A start misses its tail by a greater share only where the tail has underflowed, or its log is
 * below -1e13. There it is as good as a step could make it. */
#define SG_IMPL_GREATEST_MISS 0x1p-8

/* The smaller tail is factor e^power. */
typedef struct {
    real factor, power;
    mask is_lower;
} FN(sought);

SG_IMPL_FN FN(sought) FN(sought_of)(real p, sg_tail tail)
{
    bool is_log = FN(is_log_tail)(tail);
    mask is_given = p < (is_log ? K(-SG_IMPL_LN2) : K(0.5));
    real rest = is_log ? K(0) - FN(expm1_nonpositive)(p) : K(1) - p;
    FN(sought) q = {select(is_given, is_log ? K(1) : abs(p), rest),
                    is_log ? select(is_given, p, K(0)) : K(0),
                    FN(is_lower_tail)(tail) ? is_given : invert(is_given)};
    return q;
}

/* The mass of the tail that is sought, over the density at a point. `fall` is the log of the
 * density at the mode over that at the point. */
SG_IMPL_FN FN(scaled) FN(sought_extent)(const FN(sought) *q, const FN(piece) *whole, FN(pair) fall)
{
    FN(pair) power = FN(pair_sum)(fall, FN(pair_of)(q->power, K(0)));
    power = FN(pair_select)(abs(power.low) < K(INFINITY), FN(pair_normalised)(power), power);
    return FN(times)(FN(times)(FN(split)(q->factor), whole->extent), FN(exp_of_pair)(power));
}

/* The d for which the integral of exp(-z s - s^2 / 2) over (0, d) is r, divided by r. It is the
 * Taylor series of the solution of d' = exp(z d + d^2 / 2). */
SG_IMPL_FN real FN(step_stretch)(real z, real r)
{
    real y = mul(z, r), square = mul(r, r);
    real of_y = fma(fma(K(0.25), y, K(1.0 / 3)), y, K(0.5));
    return fma(of_y, y, fma(fma(K(7.0 / 24), y, K(1.0 / 6)), square, K(1)));
}

/* The root nearest 0 of slope d + curvature d^2 / 2 = rise, for a slope above 0.7. */
SG_IMPL_FN real FN(parabola_root)(real rise, real slope, real curvature)
{
    real quarter = mul(K(0.25), rise) / slope; /* of the linear root, which might overflow */
    real root = FN(lane_sqrt)(fma(mul(K(0.125), curvature), quarter / slope, K(1.0 / 64)));
    return quarter / (K(0.125) + root);
}

SG_IMPL_FN real FN(mills_ratio)(const FN(mills) *m)
{
    return mul(m->unit, m->moment[0]);
}

/* How far beyond c the whole normal's tail has fallen by e^-fall. Minus that tail's log has the
 * slope 1 / I_0, and a curvature I_1 / I_0^2 between 2 / pi and 1, so parabolas follow it well. */
SG_IMPL_FN real FN(distance_of_fall)(real c, real ratio_at_c, real fall)
{
    real d = FN(parabola_root)(min(K(DBL_MAX), fall), K(1) / ratio_at_c, K(1));
    FN(mills) m = FN(mills_of)(c + d);
    real ratio = FN(mills_ratio)(&m);
    real miss = fma(-d, fma(K(0.5), d, c), fall) + FN(shared_log)(ratio / ratio_at_c);
    return d + FN(parabola_root)(miss, K(1) / ratio, m.moment[1] / mul(m.moment[0], m.moment[0]));
}

/* A start from the mode, in standard units. `reach` is the tail over the density at b.
 *
 * With T the whole normal's upper tail and Z the interval's mass, T(z) = T(b) + Q Z. If the mode is
 * b, the same holds of lower tails, as a difference. */
SG_IMPL_FN real FN(start_from_mode)(const FN(frame) *f, const FN(piece) *whole, const FN(sought) *q,
                                    real b, real reach)
{
    real c = abs(f->standard_mode);
    FN(mills) at_mode = FN(mills_of)(c), at_end = FN(mills_of)(abs(b));
    real ratio = FN(mills_ratio)(&at_mode);
    real with_end = select(b > K(0), K(1) + FN(mills_ratio)(&at_end) / reach, K(1));
    FN(scaled) share = FN(times)(FN(split)(q->factor), whole->extent);
    share = FN(times)(share, FN(split)(mul(f->inverse.high, with_end) / ratio));
    real log_share = q->power + FN(log_of_extent)(share);

    mask downward = (b <= K(0)) | (log_share > K(0));
    real rest = select(b > K(0), K(2), K(1)) - FN(exponential)(log_share);
    real fall = -select(downward, FN(shared_log)(rest), log_share);
    real d = FN(distance_of_fall)(c, ratio, fall);
    return select(downward, -d, d);
}

/* The quantile of the reflected problem. */
typedef struct {
    FN(frame) frame;
    FN(pair) x;
    FN(scaled) reach; /* the tail over the density at b */
    mask is_near_end;
    mask is_infinite;
    real sign; /* -1 if it was reflected */
} FN(inversion);

SG_IMPL_FN FN(pair) FN(start_of)(FN(inversion) *v, const FN(piece) *whole, const FN(sought) *q)
{
    const FN(frame) *f = &v->frame;
    real b = FN(in_scales)(f, FN(from_loc)(f, f->high)).high;
    mask is_empty = (q->factor == K(0)) | (q->power == K(-INFINITY));
    v->reach = FN(sought_extent)(q, whole, FN(log_density_ratio)(f, f->mode, f->high));
    v->reach = FN(scaled_select)(is_empty, FN(scaled_of)(K(0), K(0)), v->reach);
    real length = FN(join)(v->reach);
    real reach = FN(join)(FN(times)(v->reach, FN(split)(f->inverse.high)));
    v->is_infinite = is_empty & (f->high.high == K(SG_IMPL_FARTHEST_POINT));
    v->is_near_end = mul(reach, K(1) + abs(b)) < K(SG_IMPL_NEAR_END);

    real from_end = mul(length, FN(step_stretch)(-b, reach));
    FN(pair) start = FN(exact_sum)(f->high.high, -from_end);
    if (any(invert(v->is_near_end))) {
        real from_mode = mul(f->scale, FN(start_from_mode)(f, whole, q, b, reach));
        FN(pair) other = FN(exact_sum)(f->mode.high, from_mode);
        FN(pair) gap = FN(gap_between)(f->high, other);
        v->is_infinite |= invert(v->is_near_end) & (f->high.high == K(SG_IMPL_FARTHEST_POINT)) &
                          (other.high >= f->high.high);
        other = FN(pair_select)(gap.high + gap.low > K(0), other, f->high);
        start = FN(pair_select)(v->is_near_end, start, other);
    }
    return start;
}

SG_IMPL_SHARED_FN FN(inversion)
    FN(inversion_of)(real p, real loc, real scale, real low, real high, sg_tail tail)
{
    FN(sought) q = FN(sought_of)(p, tail);
    FN(inversion) v;
    v.sign = select(q.is_lower, K(-1), K(1));
    v.frame = FN(frame_of)(mul(v.sign, loc), scale, select(q.is_lower, -high, low),
                           select(q.is_lower, -low, high));
    const FN(frame) *f = &v.frame;
    FN(piece) whole = FN(piece_of)(f, f->low, f->high);
    FN(pair) x = FN(start_of)(&v, &whole, &q);

    FN(piece) found = FN(piece_of)(f, x, f->high);
    FN(pair) gap = FN(gap_between)(x, f->mode);
    FN(pair) peak = FN(pair_select)(gap.high + gap.low > K(0), x, f->mode);
    FN(scaled) sought = FN(sought_extent)(&q, &whole, FN(log_density_ratio)(f, f->mode, peak));
    real miss = K(1) - FN(join)(FN(over)(sought, found.extent));
    real length = mul(miss, FN(join)(FN(over)(found.extent, found.at_low)));
    real z = FN(in_scales)(f, FN(from_loc)(f, x)).high;
    real step = mul(length, FN(step_stretch)(z, mul(length, f->inverse.high)));
    step = select(abs(miss) < K(SG_IMPL_GREATEST_MISS), step, K(0));
    v.x = FN(pair_normalised)(FN(pair_sum)(x, FN(pair_of)(step, K(0))));
    return v;
}

SG_IMPL_FN real FN(inversion_value)(const FN(inversion) *v)
{
    return fma(v->sign, select(v->is_infinite, K(INFINITY), v->x.high), K(0));
}

SG_IMPL_FN FN(graded) FN(inversion_slopes)(const FN(inversion) *v, sg_tail tail)
{
    const FN(frame) *f = &v->frame;
    FN(piece) lower = FN(piece_of)(f, f->low, v->x), upper = FN(piece_of)(f, v->x, f->high);

    /* A subnormal distance from the end has lost digits that the slopes may need. */
    mask is_faint = v->is_near_end & (upper.width < K(DBL_MIN));
    mask is_empty = v->reach.exponent < K(-SG_IMPL_EXP_SATURATES);
    FN(scaled) reach = FN(scaled_of)(select(is_empty, K(0), v->reach.fraction), v->reach.exponent);
    upper.extent = FN(scaled_select)(is_faint, reach, upper.extent);
    FN(cut) c = FN(cut_of)(f, v->x, &lower, &upper);
    FN(scaled) with_lower = FN(over)(c.lower, c.at_x), with_upper = FN(over)(c.upper, c.at_x);
    FN(graded) g = FN(parameter_slopes)(f, &c, FN(times)(with_upper, FN(over)(c.lower, c.total)),
                                        with_lower, with_upper);

    /* At an infinite end, the limits are those of loc + scale z. */
    FN(graded) limit = FN(graded_zero)();
    limit.slope[1] = K(1);
    limit.slope[2] = K(INFINITY);
    g = FN(graded_select)(v->is_infinite, limit, g);

    mask reflected = v->sign < K(0);
    real of_low = g.slope[3];
    g.slope[2] = mul(v->sign, g.slope[2]);
    g.slope[3] = select(reflected, g.slope[4], of_low);
    g.slope[4] = select(reflected, of_low, g.slope[4]);

    bool is_lower = FN(is_lower_tail)(tail);
    FN(scaled) per_level = FN(over)(c.total, c.at_x);
    if (FN(is_log_tail)(tail))
        per_level =
            FN(scaled_select)(is_lower ? reflected : invert(reflected), with_upper, with_lower);
    g.slope[0] = is_lower ? FN(join)(per_level) : -FN(join)(per_level);
    return g;
}

SG_IMPL_FN FN(graded) FN(truncated_normal_quantile)(real p, real loc, real scale, real low,
                                                    real high, sg_impl_request request)
{
    FN(inversion) v = FN(inversion_of)(p, loc, scale, low, high, request.tail);
    FN(graded) g = FN(graded_zero)();
    if (SG_IMPL_WANTS_ANY(request, ~1U))
        g = FN(inversion_slopes)(&v, request.tail);
    g.value = FN(inversion_value)(&v);
    return FN(graded_if)(v.frame.valid & FN(is_probability)(p, request.tail), g);
}
#endif
