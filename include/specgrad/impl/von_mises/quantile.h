/* The von Mises quantile, from loc - pi to loc + pi.
 *
 * Let x and y be the distances from the mode and the antipode, G the mass between there and the
 * antipode, and H = G / p. Halley's method solves for log G in u = log y, in which that is nearly
 * straight at both ends. Its slope is y / H, and the log of that has the slope
 * 1 + y (k sin x - 1 / H). Each step is added to whichever of x and y is less. */
#include "gradient.h" /* outside the guard, since it exists in every precision */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_VON_MISES_QUANTILE_H)
#define SG_IMPL_VON_MISES_QUANTILE_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/quantile.h"
#include "../special/remainders.h"

/* Below this y, the density is flat at any concentration, and Newton's step is exact. */
#define SG_IMPL_VON_MISES_FLAT 0x1p-600

typedef struct {
    real k, log_normal;
    real mass, log_mass; /* G at the root */
    real inner_mass;     /* 1/2 - G, to its own relative accuracy */
    real log_flat;       /* log(G / p(pi)), which is log y if that is tiny */
} FN(von_mises_goal);

SG_IMPL_FN FN(bearing) FN(bearing_by_lesser)(real x, real y)
{
    return FN(bearing_at)(K(1), max(K(0), min(x, y)), y < x);
}

/* Within about a tenth. About the mode, the normal distribution of the same height serves. About
 * the antipode, G / p(pi) is the integral of exp(k y^2 / 2), which is near
 * sqrt((exp(k y^2) - 1) / k). */
SG_IMPL_FN FN(bearing) FN(von_mises_start)(const FN(von_mises_goal) *goal, const FN(level) *p)
{
    const number root_of_turn = 2.5066282746310002;
    real score = select(goal->inner_mass < K(0x1p-8), mul(goal->inner_mass, K(root_of_turn)),
                        abs(FN(rough_normal_quantile)(p)));
    real x = mul(score, FN(exponential)(goal->log_normal)) / K(root_of_turn);

    real k = max(K(0x1p-60), goal->k);
    real power = fma(K(0.5), FN(shared_log)(k), goal->log_flat);
    real half_square = fma(K(0.5), FN(log1p_unit)(FN(decay)(power + power)), max(K(0), power)) / k;
    real y = max(K(SG_IMPL_VON_MISES_FLAT), min(K(1.8), FN(lane_sqrt)(half_square + half_square)));

    mask central = x < K(1.45);
    return FN(bearing_by_lesser)(select(central, x, FN(supplement)(y)),
                                 select(central, FN(supplement)(x), y));
}

typedef struct {
    real span;   /* H */
    real slope;  /* -dx/dk */
    real newton; /* the step in u */
} FN(von_mises_probe);

SG_IMPL_FN FN(von_mises_probe)
    FN(von_mises_probe_at)(const FN(bearing) *at, const FN(von_mises_goal) *goal, real mean)
{
    FN(von_mises_arc) arc = FN(von_mises_arc_from)(at, goal->k, mean);
    real fall = fma(goal->k, FN(versine)(at), goal->log_normal);

    /* On the far half, 2 k is taken out of both logs, since it can dwarf their difference. */
    real rise = mul(goal->k, mul(mul(K(0.5), at->antipode_chord), at->antipode_chord));
    real log_span =
        select(at->to_antipode < at->from_mode, goal->log_flat - rise, goal->log_mass + fall);
    real shortfall = log_span - FN(shared_log)(arc.span);
    real span = arc.span;
    if (any(arc.inward)) {
        real density = FN(exponential)(-fall);
        real near = fma(-density, arc.span, K(0.5));
        real surplus = fma(density, arc.span, -goal->inner_mass);
        shortfall = select(arc.inward, FN(logarithm_1p)(surplus / near), shortfall);
        span = select(arc.inward, near / density, span);
    }
    FN(von_mises_probe) probe = {span, mul(arc.span, arc.drift),
                                 mul(shortfall, span / at->to_antipode)};
    return probe;
}

/* Halley's step. Far out, k sin x - 1 / H cancels, and tends to -cot x. */
SG_IMPL_FN real FN(von_mises_step)(const FN(bearing) *at, const FN(von_mises_probe) *probe, real k)
{
    real sine = FN(sine_size)(at);
    real pull = mul(k, sine);
    real lag = select(mul(pull, sine) > K(0x1p26), (FN(versine)(at) - K(1)) / sine,
                      pull - K(1) / probe->span);
    real bend = mul(fma(at->to_antipode, lag, K(1)), max(K(-DBL_MAX), probe->newton));
    return probe->newton / max(K(0.5), min(K(2), fma(K(0.5), bend, K(1))));
}

/* After a step in u, but no nearer to the antipode than SG_IMPL_VON_MISES_FLAT. */
SG_IMPL_SHARED_FN FN(bearing) FN(bearing_after)(const FN(bearing) *at, real step)
{
    real y = at->to_antipode;
    real gain = FN(join)(FN(expm1_scaled)(FN(exp_reduce)(max(K(-1), min(K(1), step)))));
    real moved = select(abs(step) < K(1), fma(y, gain, y), mul(y, FN(exponential)(step)));
    real x = select(abs(step) < K(1), fma(-y, gain, at->from_mode), FN(supplement)(moved));
    return FN(bearing_by_lesser)(x, max(K(SG_IMPL_VON_MISES_FLAT), moved));
}

/* The lower tail less 1/2. */
SG_IMPL_FN real FN(excess_over_half)(real held, sg_tail tail)
{
    real excess = held - K(0.5);
    if (FN(is_log_tail)(tail)) {
        real doubled =
            (max(K(-SG_IMPL_EXPM1_SATURATES), held) + K(SG_IMPL_LN2)) + K(SG_IMPL_LN2_LOW);
        excess = mul(K(0.5), FN(join)(FN(expm1_scaled)(FN(exp_reduce)(doubled))));
    }
    return FN(is_lower_tail)(tail) ? excess : -excess;
}

typedef struct {
    FN(bearing) at;
    FN(von_mises_probe) probe; /* at that bearing */
    mask live;                 /* the lanes that have not converged */
} FN(von_mises_root);

/* A lane ends with the probe that follows a short step, since the derivatives come from there. */
SG_IMPL_FN FN(von_mises_root)
    FN(von_mises_search)(FN(bearing) start, const FN(von_mises_goal) *goal, real mean, mask live,
                         real short_step)
{
    FN(von_mises_root) root = {start, {K(1), K(0), K(0)}, live};
    for (int probes = 0; probes < SG_IMPL_SEARCH_LIMIT && any(root.live); probes++) {
        /* A lane that has ended stays where it is, and so probes the same again. */
        root.probe = FN(von_mises_probe_at)(&root.at, goal, mean);
        root.live = live;
        if (!any(live))
            break;
        FN(bearing) next =
            FN(bearing_after)(&root.at, FN(von_mises_step)(&root.at, &root.probe, goal->k));
        real before = min(root.at.from_mode, root.at.to_antipode);
        real after = min(next.from_mode, next.to_antipode);
        mask crossed =
            (next.to_antipode < next.from_mode) ^ (root.at.to_antipode < root.at.from_mode);
        root.at = FN(bearing_by_lesser)(select(live, next.from_mode, root.at.from_mode),
                                        select(live, next.to_antipode, root.at.to_antipode));
        real moved = select(crossed, FN(supplement)(before) - after, before - after);
        live &= invert(abs(moved) <= mul(short_step, after));
    }
    return root;
}

SG_IMPL_SHARED_FN FN(graded)
    FN(von_mises_quantile)(real held, real loc, real k, sg_impl_request request)
{
    bool is_lower = FN(is_lower_tail)(request.tail);
    mask valid =
        FN(is_probability)(held, request.tail) & FN(are_angles)(loc, loc) & FN(is_concentration)(k);
    FN(level) p = FN(level_of)(held, request.tail);
    real side = FN(excess_over_half)(held, request.tail);
    mask below = FN(has_minus_sign)(side);

    real t = FN(von_mises_breadth)(k);
    real log_normal = FN(von_mises_log_normal)(t);
    real log_mass = select(below, p.log_lower, p.log_upper);
    FN(von_mises_goal) goal = {k,        log_normal, select(below, p.lower, p.upper),
                               log_mass, abs(side),  fma(K(2), k, log_mass) + log_normal};
    FN(von_mises_root) root =
        FN(von_mises_search)(FN(von_mises_start)(&goal, &p), &goal, FN(mean_versine)(t), valid,
                             request.coarse ? K(0x1p-10) : K(0x1p-17));

    /* Where the density is flat, H and dx/dk shrink with y along the last step. */
    mask flat = root.at.to_antipode <= K(SG_IMPL_VON_MISES_FLAT);
    real shrink = select(flat, FN(exponential)(root.probe.newton), K(1));
    real x = FN(bearing_after)(&root.at, root.probe.newton).from_mode;

    real steepness =
        select(flat, FN(exponential)(fma(K(2), k, log_normal)), root.probe.span / goal.mass);
    if (FN(is_log_tail)(request.tail))
        steepness = select(is_lower ? below : invert(below), mul(root.probe.span, shrink),
                           mul(steepness, K(1) - goal.mass));

    FN(graded) f = FN(graded_zero)();
    f.value = loc + FN(with_sign_of)(x, side);
    f.slope[0] = is_lower ? steepness : -steepness;
    f.slope[1] = K(1);
    f.slope[2] = FN(times_sign_of)(mul(-root.probe.slope, shrink), side);
    return FN(graded_if)(valid & invert(root.live), f);
}
#endif
