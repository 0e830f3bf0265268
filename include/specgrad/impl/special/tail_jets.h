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

    FN(jet) n = FN(jet_add)(FN(jet_scaled)(t->p, t->q_unit), FN(jet_scaled)(t->q, t->p_unit));
    FN(jet) rest = FN(jet_constant)(K(0), n.shapes); /* D_(2m+1) - (p + 2m + 1) */
    for (int m = deepest; m > 0; m--) {
        /* With odds of 0, a lane waits for its own depth. */
        FN(pair) w = FN(pair_select)(depth >= K(m), t->odds, FN(pair_of)(K(0), K(0)));
        FN(jet) odd = FN(jet_add)(FN(jet_plus)(t->p, mul(K(2 * m + 1), t->p_unit)), rest);
        FN(jet) weight = FN(jet_div)(FN(jet_plus)(t->p, mul(K(m), t->p_unit)), odd);
        FN(jet) left = FN(jet_plus)(t->q, mul(K(-1 - m), t->q_unit));
        rest = FN(jet_mul)(weight, FN(jet_times)(left, FN(pair_negated)(w)));

        FN(jet) even = FN(jet_add)(FN(jet_plus)(t->p, mul(K(2 * m), t->p_unit)), rest);
        FN(jet) rise = FN(jet_plus)(n, mul(mul(K(m - 1), t->p_unit), t->q_unit));
        rest = FN(jet_div)(FN(jet_times)(rise, FN(pair_product)(w, FN(pair_of)(K(m), K(0)))), even);
    }
    rest = FN(jet_plus)(rest, t->p_unit);
    FN(jet) c =
        FN(jet_div)(FN(jet_plus)(FN(jet_scaled)(t->q, K(-1)), t->q_unit), FN(jet_add)(t->p, rest));
    FN(hazard_jet) found = {c, FN(pair_negated)(FN(pair_product)(c.value, rest.value))};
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
SG_IMPL_FN FN(bridge) FN(bridge_about)(const FN(jet_tail) *t, FN(pair) v, real d, mask live)
{
    FN(pair) whole = FN(whole_of_odds)(t, v);
    FN(pair) reach = FN(pair_quotient)(FN(pair_of)(d, K(0)), whole);
    FN(pair) square = FN(pair_product)(reach, FN(pair_of)(d, K(0)));
    FN(jet) fall = FN(jet_times)(FN(jet_plus)(t->q, t->q_unit), FN(pair_negated)(v));
    FN(jet) slope = FN(jet_times)(FN(jet_add)(FN(jet_plus)(t->p, -t->p_unit), fall), reach);
    FN(jet) bend = FN(jet_times)(fall, square);
    FN(pair) minus_v = FN(pair_times_power)(v, -t->q_unit);
    FN(pair) slope_step = FN(pair_product)(FN(pair_add)(minus_v, FN(pair_negated)(whole)), reach);
    FN(pair) bend_step = FN(pair_product)(minus_v, square);

    FN(jet) even = FN(jet_constant)(K(1), slope.shapes), odd = slope;
    FN(jet) evens = even, odds = odd, mean = even;
    for (int k = 2; k < SG_IMPL_STEP_LIMIT && any(live); k += 2) {
        real on = select(live, K(1), K(0));
        for (int next = k; next < k + 2; next++) {
            slope.value = FN(pair_add)(slope.value, slope_step);
            FN(jet) sum = FN(jet_add)(FN(jet_mul)(slope, odd), FN(jet_mul)(bend, even));
            bend.value = FN(pair_add)(bend.value, bend_step);
            even = odd;
            odd = FN(jet_times)(sum, FN(pair_times_power)(FN(pair_ratio)(1, next), on));
        }
        evens = FN(jet_add)(evens, even);
        odds = FN(jet_add)(odds, odd);
        mean = FN(jet_add)(mean, FN(jet_times)(even, FN(pair_ratio)(1, k + 1)));
        /* On a short bridge the derivatives fall two terms later than the values. */
        real size = abs(even.value.high) + abs(odd.value.high);
        live &= size > K(SG_IMPL_JET_TOLERANCE / 256);
    }
    FN(bridge) f = {FN(jet_add)(evens, FN(jet_scaled)(odds, K(-1))), FN(jet_add)(evens, odds),
                    mean};
    return f;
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

    /* Each is p times a mass, over the middle's density. */
    FN(jet) shorter = FN(jet_div)(
        FN(jet_times)(f.start, FN(pair_product)(far.odds, FN(whole_of_odds)(t, far.odds))),
        FN(jet_plus)(FN(jet_times)(found.c, far.odds), K(1)));
    FN(pair) length = FN(pair_product)(middle, FN(pair_of)(d + d, K(0)));
    FN(jet) mass = FN(jet_add)(shorter, FN(jet_times)(FN(jet_mul)(t->p, f.mean), length));

    FN(jet) c = FN(jet_times)(FN(jet_div)(f.end, mass), FN(whole_of_odds)(t, t->odds));
    c.value = FN(pair_add)(c.value, FN(pair_quotient)(FN(pair_of)(K(-1), K(0)), t->odds));
    FN(pair) drift = FN(pair_fma)(t->p.value, c.value, FN(pair_plus)(t->q.value, -t->q_unit));
    found.c = FN(jet_select)(bridged, c, found.c);
    found.drift = FN(pair_select)(bridged, drift, found.drift);
    return found;
}

/* The p S of tail_series, for p <= 1. */
SG_IMPL_SHARED_FN FN(jet) FN(tail_series_jet)(const FN(jet_tail) *t, mask live)
{
    FN(pair) s = FN(pair_quotient)(t->odds, FN(whole_of_odds)(t, t->odds));
    FN(jet) term = FN(jet_constant)(K(1), t->p.shapes);
    FN(jet) sum = FN(jet_constant)(K(0), t->p.shapes);
    real size = K(1); /* of the term and its derivatives */
    for (int k = 1; k <= SG_IMPL_STEP_LIMIT && any(live); k++) {
        FN(pair) fall = FN(pair_product)(s, FN(pair_ratio)(-1, k));
        fall = FN(pair_select)(live, fall, FN(pair_of)(K(0), K(0)));
        FN(jet) left = FN(jet_plus)(t->q, mul(K(-k), t->q_unit));
        term = FN(jet_mul)(term, FN(jet_times)(left, fall));
        sum = FN(jet_add)(sum, FN(jet_div)(term, FN(jet_plus)(t->p, K(k))));
        size = mul(size, mul(max(K(1), abs(left.value.high)), -fall.high));
        live &= size > K(SG_IMPL_JET_TOLERANCE);
    }
    return FN(jet_mul)(t->p, sum);
}
#endif
