/* The truncated normal's tails. x cuts the interval into a lower piece L and an upper one U, each
 * with its own relative accuracy. With F and S = 1 - F their shares of the mass, and p the density,
 *
 *   dF/dloc = -F S (E_U z - E_L z) / scale,         dF/dlow = -S p(low),
 *   dF/dscale = -F S (E_U z^2 - E_L z^2) / scale,   dF/dhigh = -F p(high). */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_CDF_H)
#define SG_IMPL_TRUNCATED_NORMAL_CDF_H
#include "../math/graded.h"
#include "../special/cdf.h"
#include "piece.h"

/* Densities and masses are over the density at the mode. A density that saturates stays positive,
 * and so cancels from quotients. */
typedef struct {
    FN(scaled) at_x, at_low, at_high;
    FN(scaled) lower, upper, total;
    real log_odds; /* log(F / S) */
    real in_loc,
        in_scale; /* the differences of means above; the second is halved, to stay finite */
} FN(cut);

SG_IMPL_FN FN(scaled) FN(sum_of_masses)(FN(scaled) a, FN(scaled) b)
{
    real top = max(select(a.fraction > K(0), a.exponent, b.exponent),
                   select(b.fraction > K(0), b.exponent, a.exponent));
    return FN(scaled_of)(
        FN(scale)(a.fraction, a.exponent - top) + FN(scale)(b.fraction, b.exponent - top), top);
}

/* One piece has its peak at the mode, and the other at x. */
SG_IMPL_SHARED_FN FN(cut)
    FN(cut_of)(const FN(frame) *f, FN(pair) x, const FN(piece) *lower, const FN(piece) *upper)
{
    FN(pair) gap = FN(gap_between)(x, f->mode);
    real from_mode = FN(in_scales)(f, gap).high, z = f->standard_mode + from_mode;
    mask above = gap.high + gap.low > K(0);
    FN(pair) log_at_x = FN(log_density_ratio)(f, x, f->mode);
    real rise = FN(times_sign_of)(FN(pair_value)(log_at_x), select(above, K(-1), K(1)));

    FN(cut) c;
    c.at_x = FN(exp_of_pair)(log_at_x);
    FN(scaled) one = FN(scaled_of)(K(1), K(0));
    FN(scaled) lower_peak = FN(scaled_select)(above, one, c.at_x);
    FN(scaled) upper_peak = FN(scaled_select)(above, c.at_x, one);
    c.at_low = FN(times)(lower->at_low, lower_peak);
    c.at_high = FN(times)(upper->at_high, upper_peak);
    c.lower = FN(times)(lower->extent, lower_peak);
    c.upper = FN(times)(upper->extent, upper_peak);
    c.total = FN(sum_of_masses)(c.lower, c.upper);

    FN(scaled) odds = FN(over)(lower->extent, upper->extent);
    c.log_odds = select(FN(is_positive_finite)(odds.fraction), rise + FN(log_of_extent)(odds),
                        FN(log_limit)(odds.fraction));

    c.in_loc = fma(FN(standard_unit)(f, upper), upper->shift,
                   fma(-FN(standard_unit)(f, lower), lower->shift, abs(from_mode)));
    real excess = FN(mean_square_excess)(f, upper, select(above, z, f->standard_mode)) -
                  FN(mean_square_excess)(f, lower, select(above, f->standard_mode, z));
    c.in_scale = FN(held_within)(fma(K(0.5), excess, rise), DBL_MAX);
    return c;
}

/* Minus the slopes of F in the four parameters, each times a factor. The factor comes already
 * multiplied by F and by S, as `with_lower` and `with_upper`, so that a tail of 0 can cancel. */
SG_IMPL_FN FN(graded) FN(parameter_slopes)(const FN(frame) *f, const FN(cut) *c, FN(scaled) both,
                                           FN(scaled) with_lower, FN(scaled) with_upper)
{
    FN(scaled) per_scale = FN(times)(both, FN(split)(f->inverse.high));
    FN(graded) g = FN(graded_zero)();
    g.slope[1] = FN(weighted)(per_scale, c->in_loc);
    g.slope[2] =
        FN(weighted)(FN(scaled_of)(per_scale.fraction, per_scale.exponent + K(1)), c->in_scale);
    g.slope[3] = FN(join)(FN(times)(with_upper, FN(over)(c->at_low, c->total)));
    g.slope[4] = FN(join)(FN(times)(with_lower, FN(over)(c->at_high, c->total)));
    return g;
}

SG_IMPL_FN FN(graded) FN(truncated_normal_cdf)(real x, real loc, real scale, real low, real high,
                                               sg_impl_request request)
{
    bool is_log = FN(is_log_tail)(request.tail), is_lower = FN(is_lower_tail)(request.tail);
    FN(frame) f = FN(frame_of)(loc, scale, low, high);
    FN(pair) at = FN(point_at)(min(high, max(low, x)));
    FN(piece) lower = FN(piece_of)(&f, f.low, at), upper = FN(piece_of)(&f, at, f.high);
    FN(cut) c = FN(cut_of)(&f, at, &lower, &upper);
    FN(scaled) own = FN(over)(is_lower ? c.lower : c.upper, c.total);
    FN(scaled) other = FN(over)(is_lower ? c.upper : c.lower, c.total);

    FN(graded) g = FN(graded_zero)();
    if (SG_IMPL_WANTS_ANY(request, ~1U)) {
        FN(scaled) sign = FN(scaled_of)(is_lower ? K(-1) : K(1), K(0));
        FN(scaled) factor = is_log ? FN(over)(sign, own) : sign;
        FN(scaled) with_own = is_log ? sign : FN(times)(sign, own);
        FN(scaled) with_other = FN(times)(factor, other);
        g = FN(parameter_slopes)(&f, &c, FN(times)(with_own, other),
                                 is_lower ? with_own : with_other,
                                 is_lower ? with_other : with_own);
        g.slope[0] = -FN(join)(FN(times)(factor, FN(over)(c.at_x, c.total)));
        mask is_flat = (x < low) | (x > high) | (abs(x) >= K(SG_IMPL_FARTHEST_POINT));
        g = FN(graded_select)(is_flat, FN(graded_zero)(), g);
    }

    g.value = min(K(1), FN(join)(own));
    if (is_log) {
        real log_odds = is_lower ? c.log_odds : -c.log_odds;
        real odds = FN(join)(
            FN(scaled_select)(log_odds < K(0), FN(over)(own, other), FN(over)(other, own)));
        g.value = min(K(0), log_odds) - FN(log1p_unit)(odds);
    }
    return FN(graded_if)(f.valid & invert(FN(is_nan)(x)), g);
}
#endif
