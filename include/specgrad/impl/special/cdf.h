/* What the CDFs share. tail.h gives the nearer tail, and the other is its complement.
 *
 * A draw's CDF stays fixed as it moves with a shape. So a CDF's slope in a shape is minus its slope
 * in the draw's log or logit, times the pathwise gradient of that. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_CDF_H)
#define SG_IMPL_SPECIAL_CDF_H
#include "../math/all.h"
#include "../math/graded.h"
#include "ranges.h"
#include "remainders.h"
#include "tail.h"

typedef struct {
    real value;
    mask is_near;     /* the tail asked for is the nearer one */
    FN(scaled) slope; /* in the log or logit */
    mask flat;        /* the slope is 0, even times an infinite pathwise gradient */
} FN(answer);

SG_IMPL_FN bool FN(is_log_tail)(sg_tail tail)
{
    return tail == SG_LOG_CDF || tail == SG_LOG_SF;
}

SG_IMPL_FN bool FN(is_lower_tail)(sg_tail tail)
{
    return tail == SG_CDF || tail == SG_LOG_CDF;
}

SG_IMPL_SHARED_FN FN(answer)
    FN(answer_of)(FN(tail_mass) near, mask lower, real log_density, sg_tail tail)
{
    bool wants_lower = FN(is_lower_tail)(tail);
    real mass = FN(exponential)(near.log);
    real complement = K(0) - FN(expm1_nonpositive)(near.log);

    FN(answer) got;
    got.is_near = wants_lower ? lower : invert(lower);
    got.value = select(got.is_near, mass, complement);
    got.slope = FN(exp_scaled)(log_density);
    got.flat = log_density <= K(-SG_IMPL_EXP_SATURATES);
    if (FN(is_log_tail)(tail)) {
        real far = select(mass < K(0.5), FN(log1p_unit)(-mass), FN(shared_log)(complement));
        FN(scaled) of_far = FN(over)(got.slope, FN(split)(complement));
        FN(scaled) of_near = FN(split)(near.hazard);
        got.value = select(got.is_near, near.log, far);
        got.slope = FN(scaled_of)(select(got.is_near, of_near.fraction, of_far.fraction),
                                  select(got.is_near, of_near.exponent, of_far.exponent));
        got.flat &= invert(got.is_near);
    }
    got.slope.fraction = wants_lower ? got.slope.fraction : -got.slope.fraction;
    return got;
}

/* The slope times the pathwise gradient h of a draw z with shape p. Where h has overflowed it is
 * -log z / p, and the product may still be in range. */
SG_IMPL_SHARED_FN real FN(slope_times)(const FN(answer) *got, real h, real log_z, real p)
{
    mask overflowed = (h == K(INFINITY)) & (log_z < K(SG_IMPL_LOG_OF_LEAST_DRAW));
    FN(scaled) factor = FN(split)(select(got->flat, K(0), select(overflowed, -log_z, h)));
    factor = FN(over)(factor, FN(split)(select(overflowed, p, K(1))));
    return FN(join)(FN(times)(got->slope, factor));
}

/* The slope in the draw as it is held. `jacobian` is x or x y. Where that is 0, the density is
 * infinite, `density_at_one` or 0, as the shape p at that end is below, at or above 1. */
SG_IMPL_FN real FN(slope_in_draw)(const FN(answer) *got, real jacobian, real p, real density_at_one,
                                  sg_impl_request request)
{
    if (request.variate != SG_X)
        return FN(slope_times)(got, K(1), K(0), p);
    real at_end = select(p < K(1), K(INFINITY), select(p == K(1), density_at_one, K(0)));
    return select(got->flat & (jacobian == K(0)), FN(with_sign_of)(at_end, got->slope.fraction),
                  FN(join)(FN(over)(got->slope, FN(split)(jacobian))));
}

/* All the mass goes to one end of the support as that end's own shape goes to 0, or the other shape
 * to infinity. The lower end's own shape is a. */
typedef struct {
    bool is_lower;
    mask own_is_zero, other_is_infinite;
    mask draw_is_there;
    real decay; /* the slope of the empty tail's log in an infinite shape */
} FN(point_mass);

/* The shape at which a limit is evaluated. The empty tail is proportional to a shape this small, so
 * the slopes that stay finite have converged. No limit depends on what stands for infinity. */
SG_IMPL_FN real FN(stand_in_shape)(real shape, real other, real held)
{
    real reach = K(1) + select(abs(held) < K(INFINITY), abs(held), K(0));
    real tiny = mul(K(0x1p-70), min(K(1), other)) / reach;
    return select(shape == K(0), tiny, select(shape == K(INFINITY), K(1), shape));
}

/* The limits, from f at the shapes that stand in. */
SG_IMPL_FN FN(graded) FN(at_point_mass)(FN(graded) f, FN(point_mass) end, sg_impl_request request)
{
    int own = end.is_lower ? 1 : 2;
    int other = end.is_lower ? 2 : 1;
    bool is_log = FN(is_log_tail)(request.tail);
    bool is_empty = FN(is_lower_tail)(request.tail) != end.is_lower;
    FN(graded) limit = FN(graded_zero)();
    if (is_empty && is_log) {
        real steep = end.is_lower ? K(-INFINITY) : K(INFINITY);
        limit.value = K(-INFINITY);
        limit.slope[0] = select(end.other_is_infinite, steep, f.slope[0]);
        limit.slope[own] = K(INFINITY);
        limit.slope[other] = select(end.other_is_infinite, end.decay, f.slope[other]);
    } else {
        limit.value = is_empty || is_log ? K(0) : K(1);
        limit.slope[own] = select(end.other_is_infinite, K(0), f.slope[own]);
    }

    /* At the end itself the value is the same for all shapes, and a density is 0 or infinite. */
    FN(graded) there = f;
    there.slope[other] = K(0);
    there.slope[0] = request.variate == SG_X
                         ? select(f.slope[0] == K(0), K(0), mul(f.slope[0], K(INFINITY)))
                         : select(end.own_is_zero, K(0), f.slope[0]);
    limit = FN(graded_select)(end.draw_is_there, there, limit);
    return FN(graded_select)(end.own_is_zero | end.other_is_infinite, limit, f);
}
#endif
