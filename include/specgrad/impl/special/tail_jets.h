/* The methods of tail.h, as jets in the shapes.
 *
 * The tail is that below s of a Beta(p, q), with r = 1 - s, n = p + q and the odds w = s / r. Its
 * hazard, s r times the density over the tail, is p r (1 + w C), where C stays finite as w goes to
 * 0. By DLMF 8.17.7 and 15.8.1, 1 + w C is 1 / F(1, 1 - q; p + 1; -w).
 *
 * A Gamma's lower tail is the limit of infinite q, and its upper tail that of infinite p. So each
 * shape comes with a unit, and p + k stands for p + k p_unit. An infinite shape is 1 with a unit of
 * 0, and w is then x or 1 / x. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_TAIL_JETS_H)
#define SG_IMPL_SPECIAL_TAIL_JETS_H
#include "../math/fine.h"
#include "../math/fraction.h"
#include "../math/jet.h"
#include "tail.h"

typedef struct {
    FN(jet) p, q;
    real p_unit, q_unit;
    FN(pair) odds;
} FN(jet_tail);

/* A sum stops at terms of this relative size. */
#define SG_IMPL_JET_TOLERANCE 0x1p-88

/* The fraction is evaluated at least about this many standard deviations from the mean, if both
 * shapes reach SG_IMPL_BRIDGE_FROM. */
#define SG_IMPL_JET_BRIDGE_LENGTH 4.5

/* The last m that matters to the fraction below, from the differences of its convergents. At a
 * whole q the fraction ends, but its derivatives go on, so q - 1 - m counts as at least 1. */
SG_IMPL_FN real FN(fraction_depth)(const FN(jet_tail) *t, mask live)
{
    real p = t->p.value.high, q = t->q.value.high, w = t->odds.high;
    real n = fma(p, t->q_unit, mul(q, t->p_unit));
    real size = K(1);
    real over = K(0); /* the quotient of the last two convergents' denominators */
    real m = K(0);
    real depth = K(0);
    for (int step = 0; step < SG_IMPL_STEP_LIMIT && any(live); step++) {
        real rise = mul(w, fma(mul(m, t->p_unit), t->q_unit, n));
        m = m + K(1);
        real even = mul(m, rise);
        real over_even = K(1) / fma(even, over, fma(m + m, t->p_unit, p));
        size = step == 0 ? size : mul(mul(size, mul(even, over)), over_even);

        real left = fma(-(m + K(1)), t->q_unit, q);
        real weight = mul(mul(w, fma(m, t->p_unit, p)), over_even);
        over = K(1) / fma(-weight, left, fma(fma(K(2), m, K(1)), t->p_unit, p));
        size = mul(size, mul(mul(weight, max(K(1), abs(left))), over));
        depth = select(live, m, depth);
        live &= abs(size) > K(SG_IMPL_JET_TOLERANCE);
        size = select(live, size, K(0));
    }
    return depth;
}

typedef struct {
    FN(jet) c;
    FN(pair) drift; /* p C + q - 1, which would cancel at a small w */
} FN(hazard_jet);

/* p + k + rest */
SG_IMPL_FN void FN(gauss_denominator)(FN(jet) *h, const FN(jet_tail) *t, int k, const FN(jet) *rest)
{
    FN(jet_plus)(h, &t->p, mul(K(k), t->p_unit));
    FN(jet_add)(h, h, rest);
}

/* Gauss's continued fraction (DLMF 15.7.5), from the far end: C = -(q - 1) / D_1, where
 *
 *   D_(2m-1) = p + 2m - 1 + w m (n + m - 1) / D_2m,
 *   D_2m = p + 2m - w (p + m) (q - 1 - m) / D_(2m+1). */
SG_IMPL_SHARED_FN FN(hazard_jet) FN(hazard_jet_by_fraction)(const FN(jet_tail) *t, mask live)
{
    real depth = FN(fraction_depth)(t, live);
    int deepest = 1;
    while (any(depth > K(deepest)))
        deepest++;

    FN(jet) n, above, below;
    FN(jet_scaled)(&n, &t->p, t->q_unit);
    FN(jet_scaled)(&above, &t->q, t->p_unit);
    FN(jet_add)(&n, &n, &above);
    FN(jet) rest = FN(jet_constant)(K(0), n.shapes); /* the last D_k, less p + k */
    for (int m = deepest; m > 0; m--) {
        /* With odds of 0, a lane waits for its own depth. */
        FN(pair) w = FN(pair_select)(depth >= K(m), t->odds, FN(pair_of)(K(0), K(0)));

        FN(gauss_denominator)(&below, t, 2 * m + 1, &rest);
        FN(jet_plus)(&rest, &t->p, mul(K(m), t->p_unit));
        FN(jet_div)(&rest, &rest, &below);
        FN(jet_plus)(&above, &t->q, mul(K(-1 - m), t->q_unit));
        FN(jet_times)(&above, &above, FN(pair_negated)(w));
        FN(jet_mul)(&rest, &rest, &above);

        FN(gauss_denominator)(&below, t, 2 * m, &rest);
        FN(jet_plus)(&above, &n, mul(mul(K(m - 1), t->p_unit), t->q_unit));
        FN(jet_times)(&above, &above, FN(pair_product)(w, FN(pair_of)(K(m), K(0))));
        FN(jet_div)(&rest, &above, &below);
    }
    FN(jet_plus)(&rest, &rest, t->p_unit);
    FN(jet_add)(&below, &t->p, &rest);
    FN(jet_scaled)(&above, &t->q, K(-1));
    FN(jet_plus)(&above, &above, t->q_unit);

    FN(hazard_jet) found;
    FN(jet_div)(&found.c, &above, &below);
    found.drift = FN(pair_negated)(FN(pair_product)(found.c.value, rest.value));
    return found;
}

/* 1 + w, which is 1 / r. */
SG_IMPL_FN FN(pair) FN(whole_of_odds)(const FN(jet_tail) *t, FN(pair) w)
{
    return FN(pair_plus)(FN(pair_times_power)(w, t->q_unit), t->p_unit);
}

/* A function of u at both ends of (-1, 1), and its mean. */
typedef struct {
    FN(jet) start, end, mean;
} FN(bridge);

/* The density of the odds v (1 + d u), relative to that at v. With A = 1 + v and B = (q + 1) v, its
 * differential equation gives the Taylor series
 *
 *   A (k + 1) f_(k+1) = d (p - 1 - B - (A + v) k) f_k - d^2 (B + v (k - 1)) f_(k-1). */
SG_IMPL_SHARED_FN FN(bridge) FN(bridge_about)(const FN(jet_tail) *t, FN(pair) v, real d, mask live)
{
    FN(pair) whole = FN(whole_of_odds)(t, v);
    FN(pair) reach = FN(pair_quotient)(FN(pair_of)(d, K(0)), whole);
    FN(pair) square = FN(pair_product)(reach, FN(pair_of)(d, K(0)));
    FN(jet) slope, bend; /* the factors of f_k and f_(k-1), over A */
    FN(jet_plus)(&bend, &t->q, t->q_unit);
    FN(jet_times)(&bend, &bend, FN(pair_negated)(v));
    FN(jet_plus)(&slope, &t->p, -t->p_unit);
    FN(jet_add)(&slope, &slope, &bend);
    FN(jet_times)(&slope, &slope, reach);
    FN(jet_times)(&bend, &bend, square);
    FN(pair) minus_v = FN(pair_times_power)(v, -t->q_unit);
    FN(pair) slope_step = FN(pair_product)(FN(pair_add)(minus_v, FN(pair_negated)(whole)), reach);
    FN(pair) bend_step = FN(pair_product)(minus_v, square);

    FN(jet) one = FN(jet_constant)(K(1), slope.shapes);
    FN(jet) terms[] = {one, slope}, sums[] = {one, slope}; /* even and odd */
    FN(jet) part;
    FN(bridge) f = {one, one, one};
    for (int k = 2; k < SG_IMPL_STEP_LIMIT && any(live); k += 2) {
        real on = select(live, K(1), K(0));
        for (int odd = 0; odd < 2; odd++) {
            FN(jet) *term = &terms[odd];
            slope.value = FN(pair_add)(slope.value, slope_step);
            FN(jet_mul)(&part, &bend, term);
            FN(jet_mul)(term, &slope, &terms[1 - odd]);
            FN(jet_add)(term, term, &part);
            FN(jet_times)(term, term, FN(pair_times_power)(FN(pair_ratio)(1, k + odd), on));
            FN(jet_add)(&sums[odd], &sums[odd], term);
            bend.value = FN(pair_add)(bend.value, bend_step);
        }
        FN(jet_times)(&part, &terms[0], FN(pair_ratio)(1, k + 1));
        FN(jet_add)(&f.mean, &f.mean, &part);
        /* On a short bridge the derivatives fall two terms later than the values. */
        real size = abs(terms[0].value.high) + abs(terms[1].value.high);
        live &= size > K(SG_IMPL_JET_TOLERANCE / 256);
    }
    FN(jet_add)(&f.end, &sums[0], &sums[1]);
    FN(jet_scaled)(&part, &sums[1], K(-1));
    FN(jet_add)(&f.start, &sums[0], &part);
    return f;
}

/* C at the end of a bridge, from C at the odds `far` where it starts. */
SG_IMPL_SHARED_FN FN(jet) FN(across_bridge)(const FN(jet_tail) *t, const FN(bridge) *f,
                                            FN(pair) length, FN(pair) far, const FN(jet) *far_c)
{
    /* Each is p times a mass, over the middle's density. */
    FN(jet) shorter, mass, c;
    FN(jet_times)(&c, far_c, far);
    FN(jet_plus)(&c, &c, K(1));
    FN(jet_times)(&shorter, &f->start, FN(pair_product)(far, FN(whole_of_odds)(t, far)));
    FN(jet_div)(&shorter, &shorter, &c);
    FN(jet_mul)(&mass, &t->p, &f->mean);
    FN(jet_times)(&mass, &mass, length);
    FN(jet_add)(&mass, &mass, &shorter);

    FN(jet_div)(&c, &f->end, &mass);
    FN(jet_times)(&c, &c, FN(whole_of_odds)(t, t->odds));
    c.value = FN(pair_add)(c.value, FN(pair_quotient)(FN(pair_of)(K(-1), K(0)), t->odds));
    return c;
}

/* Near the mean of large shapes, the tail is a shorter one plus the integral of the density. */
SG_IMPL_SHARED_FN FN(hazard_jet) FN(hazard_jet_of)(const FN(jet_tail) *t, mask live)
{
    real p = t->p.value.high, q = t->q.value.high;
    real variance = t->p_unit / p + t->q_unit / q; /* of log w */
    real lead = FN(pair_fma)(FN(pair_negated)(t->odds), t->q.value, t->p.value).high / p;
    real d = mul(K(0.5), fma(K(SG_IMPL_JET_BRIDGE_LENGTH), FN(lane_sqrt)(variance), -lead));
    mask bridged = live & (variance <= K(1.0 / SG_IMPL_BRIDGE_FROM)) & (d > K(0));
    if (!any(bridged))
        return FN(hazard_jet_by_fraction)(t, live);

    d = select(bridged, d, K(0));
    FN(pair) middle = FN(pair_quotient)(t->odds, FN(exact_sum)(K(1), d));
    FN(jet_tail) far = *t;
    far.odds = FN(pair_select)(bridged, FN(pair_product)(middle, FN(exact_sum)(K(1), -d)), t->odds);
    FN(hazard_jet) found = FN(hazard_jet_by_fraction)(&far, live);
    FN(bridge) f = FN(bridge_about)(t, middle, d, bridged);
    FN(pair) length = FN(pair_product)(middle, FN(pair_of)(d + d, K(0)));
    FN(jet) c = FN(across_bridge)(t, &f, length, far.odds, &found.c);
    FN(pair) drift = FN(pair_fma)(t->p.value, c.value, FN(pair_plus)(t->q.value, -t->q_unit));
    FN(jet_select)(&found.c, invert(bridged), &found.c, &c);
    found.drift = FN(pair_select)(bridged, drift, found.drift);
    return found;
}

/* The p S of tail_series, for p <= 1. */
SG_IMPL_SHARED_FN FN(jet) FN(tail_series_jet)(const FN(jet_tail) *t, mask live)
{
    FN(pair) s = FN(pair_quotient)(t->odds, FN(whole_of_odds)(t, t->odds));
    FN(jet) term = FN(jet_constant)(K(1), t->p.shapes);
    FN(jet) sum = FN(jet_constant)(K(0), t->p.shapes);
    FN(jet) part, below;
    real size = K(1); /* of the term and its derivatives */
    for (int k = 1; k <= SG_IMPL_STEP_LIMIT && any(live); k++) {
        FN(pair) fall = FN(pair_product)(s, FN(pair_ratio)(-1, k));
        fall = FN(pair_select)(live, fall, FN(pair_of)(K(0), K(0)));
        FN(jet_plus)(&part, &t->q, mul(K(-k), t->q_unit));
        size = mul(size, mul(max(K(1), abs(part.value.high)), -fall.high));
        FN(jet_times)(&part, &part, fall);
        FN(jet_mul)(&term, &term, &part);
        FN(jet_plus)(&below, &t->p, K(k));
        FN(jet_div)(&part, &term, &below);
        FN(jet_add)(&sum, &sum, &part);
        live &= size > K(SG_IMPL_JET_TOLERANCE);
    }
    FN(jet_mul)(&part, &t->p, &sum);
    return part;
}
#endif
