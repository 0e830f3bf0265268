/* The quantile of Student's t, by Halley's method on log Q as a function of log z, in the letters
 * of tail.h. The density of log z is log-concave, so that function is concave. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_QUANTILE_H)
#define SG_IMPL_STUDENT_T_QUANTILE_H
#include "../math/graded.h"
#include "../special/quantile.h"
#include "../special/tail.h"
#include "tail.h"

/* The outer tail at the quantile. */
typedef struct {
    real side; /* has the sign of the quantile less loc */
    real mass, log;
    real central; /* 1/2 less the mass, to its own relative accuracy */
    real depth;   /* -log(2 mass), likewise */
} FN(student_level);

SG_IMPL_FN FN(student_level) FN(student_level_of)(real held, const FN(level) *p, sg_tail tail)
{
    real past_half = held - K(0.5);
    if (FN(is_log_tail)(tail)) {
        real log_ratio = (held + K(SG_IMPL_LN2)) + K(SG_IMPL_LN2_LOW);
        FN(reduced) parts = FN(exp_reduce)(max(K(-SG_IMPL_EXPM1_SATURATES), log_ratio));
        past_half = mul(K(0.5), FN(join)(FN(expm1_scaled)(parts)));
    }
    FN(student_level) sought = {FN(is_lower_tail)(tail) ? past_half : -past_half,
                                min(p->lower, p->upper), min(p->log_lower, p->log_upper),
                                abs(past_half), K(0)};
    sought.depth = select(sought.central < K(0.25), -FN(log1p_unit)(mul(K(-2), sought.central)),
                          K(-SG_IMPL_LN2) - sought.log);
    return sought;
}

/* For v >= 2 it takes Q for the first term of tail.h. Otherwise, and near the median, let
 * z = sqrt(v) sinh u. Then -log(2Q) is convex in u, and the start is the lesser u at which its
 * tangent at 0 and its asymptote reach the level. */
SG_IMPL_FN FN(scaled)
    FN(student_start)(const FN(level) *p, const FN(student_level) *sought, real v, real height)
{
    real depth = sought->depth;
    mask by_lines = (v < K(2)) | (depth < K(0.1));
    real root_v = FN(lane_sqrt)(min(K(DBL_MAX), v));
    real normal = abs(FN(rough_normal_quantile)(p));
    real size = normal / FN(lane_sqrt)(K(1) - K(0.5) / max(K(2), v)); /* sqrt(v s) */
    if (any(by_lines)) {
        real asymptote = depth + fma(v, K(SG_IMPL_LN2), FN(shared_log)((height + height) / root_v));
        real tangent = depth / (height + height);
        real least = select(v < K(2), min(tangent, asymptote / root_v), tangent); /* sqrt(v) u */
        size = select(by_lines, least, size);
    }
    real ratio = select(v == K(INFINITY), K(0), size / root_v);
    real power = select(by_lines, ratio + ratio, mul(ratio, ratio)); /* 2u, or s */
    power = min(K(2 * SG_IMPL_EXP_SATURATES), max(K(SG_IMPL_NEGLIGIBLE), power));
    real mean = FN(expm1_nonpositive)(-power) / -power;
    size = mul(size, select(by_lines, mean, FN(lane_sqrt)(mean)));
    return FN(student_z_or_end)(FN(times)(FN(split)(size), FN(exp_scaled)(mul(K(0.5), power))));
}

/* Near the median, Q cannot resolve z. There 1/2 - Q is g times this series (DLMF 8.17.8), whose
 * terms fall by a factor of 2 at least. */
SG_IMPL_FN mask FN(student_is_central)(real w, real vw)
{
    return (w <= K(0.5)) & (vw <= K(0.125));
}

SG_IMPL_FN real FN(student_central_series)(real w, real vw, mask live)
{
    real term = select(live, K(1), K(0)), sum = K(1);
    for (int k = 1; k < SG_IMPL_STEP_LIMIT && any(live); k += 2) {
        term = mul(term, mul(fma(K(k), w, vw), K(1.0 / (k + 2))));
        sum = select(live, sum + term, sum);
        live &= term > K(SG_IMPL_TOLERANCE);
    }
    return sum;
}

/* At a small v, Q stays near 1/2 further out too. There log 2Q comes from terms that are all as
 * small as v: the series of special/tail.h for a Beta(v / 2, 1/2) at y, which is below 1/2, and
 * log(a B(a, 1/2)) by the duplication formula (DLMF 5.5.5). */
#define SG_IMPL_STUDENT_FLAT_BELOW 0.25

SG_IMPL_FN real FN(student_log_both_tails)(const FN(student_site) *at, real v, mask live)
{
    FN(tail) beta;
    beta.p = mul(K(0.5), v);
    beta.s = at->y;
    beta.qs = mul(K(0.5), at->y);
    real excess = FN(tail_series)(&beta, K(SG_IMPL_TOLERANCE), live);
    real of_half = FN(lgamma_1p_plus)(beta.p, K(0));
    real constant = FN(lgamma_1p_plus)(v, fma(v, K(-SG_IMPL_LN2), -(of_half + of_half)));
    return (constant + FN(log1p_unit)(excess)) - at->decay;
}

typedef struct {
    FN(student_tail) tail;
    FN(scaled) mills; /* Q over the density */
    real step;        /* in log z */
} FN(student_probe);

SG_IMPL_FN FN(student_probe)
    FN(student_probe_at)(FN(scaled) z, const FN(student_level) *sought, real v, real height)
{
    FN(student_site) at = FN(student_site_of)(z, v);
    FN(student_probe) probe;
    probe.tail = FN(student_tail_of)(&at, v, height);
    probe.mills = FN(over)(probe.tail.mass, FN(times)(FN(split)(height), at.root_y));

    real reach = FN(join)(at.reach), vw = mul(reach, reach);
    real overshoot = FN(student_log_tail)(&at, &probe.tail) - sought->log;
    mask central = FN(student_is_central)(at.w, vw) & (sought->central < K(0.25));
    if (any(central)) {
        real g = mul(mul(height, reach), FN(exponential)(-at.decay));
        real lack = fma(-g, FN(student_central_series)(at.w, vw, central), sought->central);
        overshoot = select(central, FN(log1p_unit)(lack / sought->mass), overshoot);
    }
    mask flat = (v < K(SG_IMPL_STUDENT_FLAT_BELOW)) & (at.w > K(0.5));
    if (any(flat))
        overshoot =
            select(flat, FN(student_log_both_tails)(&at, v, flat) + sought->depth, overshoot);

    /* The hazard is -d log Q / d log z. Far out, the slope of its log would cancel. */
    real hazard = FN(join)(FN(over)(z, probe.mills));
    real growth = select(hazard > K(0x1p20), at.y + at.y, (hazard - vw) + at.y);
    real newton = overshoot / hazard;
    probe.step = newton / max(K(0.5), min(K(2), fma(mul(K(0.5), growth), newton, K(1))));
    return probe;
}

SG_IMPL_SHARED_FN FN(graded)
    FN(student_t_quantile)(real held, real df, real loc, real scale, sg_impl_request request)
{
    mask valid =
        FN(is_probability)(held, request.tail) & FN(are_student_parameters)(df, loc, scale);
    real v = FN(invertible_shape)(df), height = FN(student_height)(v);
    FN(level) p = FN(level_of)(held, request.tail);
    FN(student_level) sought = FN(student_level_of)(held, &p, request.tail);
    FN(scaled) z = FN(student_start)(&p, &sought, v, height);

    /* Here the start is right, or z overflows at any scale, or a step would be all rounding. */
    mask exact = (sought.central == K(0)) | (sought.log < K(-0x1p100)) |
                 (z.exponent > K(SG_IMPL_EXP_SATURATES)) | (v < K(0x1p-26));

    /* The slopes come from the last probe, so that must follow a step that was already short. A
     * lane that is done repeats it. */
    real short_step = request.coarse ? K(0x1p-10) : K(0x1p-15);
    mask live = valid & invert(exact);
    FN(student_probe) probe;
    FN(scaled) root;
    for (int probes = 1;; probes++) {
        probe = FN(student_probe_at)(z, &sought, v, height);
        root = FN(times)(z, FN(exp_scaled)(select(exact, K(0), probe.step)));
        if (probes >= SG_IMPL_SEARCH_LIMIT || !any(live))
            break;
        z = FN(scaled_select)(live, root, z);
        live &= abs(probe.step) > short_step;
    }

    FN(scaled) per_level = FN(over)(probe.mills, FN(split)(sought.mass));
    if (FN(is_log_tail)(request.tail)) {
        mask is_outer = held < K(-SG_IMPL_LN2);
        per_level.fraction = mul(per_level.fraction, K(1) - sought.mass);
        per_level = FN(scaled_select)(is_outer, probe.mills, per_level);
    }
    real in_level = FN(join)(FN(times)(per_level, FN(split)(scale)));

    root.fraction = FN(times_sign_of)(root.fraction, sought.side);
    FN(scaled) offset = FN(times)(root, FN(split)(scale));
    real near = FN(join)(offset), halved = FN(scale)(offset.fraction, offset.exponent - K(1));
    FN(graded) f = FN(graded_zero)();
    f.value = select(abs(near) < K(INFINITY), loc + near, mul(K(2), fma(K(0.5), loc, halved)));
    f.slope[0] = FN(is_lower_tail)(request.tail) ? in_level : -in_level;
    f.slope[1] = FN(join)(FN(times)(offset, FN(student_drift)(&probe.tail, v)));
    f.slope[2] = K(1);
    f.slope[3] = FN(join)(root);
    return FN(graded_if)(valid, f);
}
#endif
