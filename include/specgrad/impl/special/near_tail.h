/* The log of the nearer tail of a Gamma or a Beta, with its derivatives, as fine numbers.
 *
 * The letters are those of tail_jets.h, and t = log w. Shapes are numbered as the caller's a and b,
 * and each is the tail's own p or the other q. With E = lgamma n - lgamma(p + 1) - lgamma q,
 *
 *   l = p log s + (q - 1) log r + E - log(1 + w C).
 *
 * For p <= 1 that cancels, as l goes to 0 with p. There l = p log s + E + log(1 + p S).
 *
 * The steps are not inlined, since in 512-bit lanes their frames together would pass 64 KiB. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_NEAR_TAIL_H)
#define SG_IMPL_SPECIAL_NEAR_TAIL_H
#include "../math/fine.h"
#include "../math/jet.h"
#include "../request.h"
#include "fine_rises.h"
#include "tail_jets.h"

/* Shapes are held between this and its reciprocal, so that the jets stay in range. */
#define SG_IMPL_GREATEST_JET_SHAPE 0x1p340

/* A Gamma has one shape, and a Beta two. */
typedef struct {
    real shape[2];
    int count;
} FN(shapes);

/* A Gamma's x or a Beta's x / (1 - x), and its logarithm. */
typedef struct {
    FN(fine) odds, log;
    mask is_end;
} FN(site);

/* An end of the support stands at odds of 2^-this or 2^this, with a log that also outweighs every
 * finite factor. Each result then overflows, underflows or rounds to its limit. */
#define SG_IMPL_END_BITS 0x1p16
#define SG_IMPL_END_LOG_BITS 0x1p11

SG_IMPL_FN FN(site) FN(site_or_end)(FN(site) at, mask lower_end, mask upper_end)
{
    real side = select(lower_end, K(-1), K(1));
    FN(fine) log_of_end = {{side, K(0)}, K(SG_IMPL_END_LOG_BITS)};
    at.is_end = lower_end | upper_end;
    at.odds = FN(fine_select)(at.is_end, FN(fine_pow2)(mul(side, K(SG_IMPL_END_BITS))), at.odds);
    at.log = FN(fine_select)(at.is_end, log_of_end, at.log);
    return at;
}

SG_IMPL_SHARED_FN FN(site) FN(site_of)(real held, sg_variate variate, int shapes)
{
    FN(fine) x = FN(fine_of)(held);
    FN(site) at = {x, x, K(0) > K(1)};
    if (variate != SG_X) {
        at.odds = FN(fine_exp)(x);
        return FN(site_or_end)(at, held == K(-INFINITY), held == K(INFINITY));
    }
    if (shapes == 2)
        at.odds = FN(fine_div)(x, FN(fine_plus)(FN(fine_neg)(x), K(1)));
    at.log = FN(fine_log)(at.odds);
    return FN(site_or_end)(at, held == K(0), held == (shapes == 2 ? K(1) : K(INFINITY)));
}

typedef struct {
    int shapes;
    mask lower;
    FN(fine_jet) log;        /* l */
    FN(fine) mass;           /* e^l */
    FN(fine) curve[3];       /* its second derivatives in the shapes, over itself */
    FN(fine) hazard;         /* dl/dt */
    FN(fine) hazard_fall[2]; /* minus the slope of its log in each shape */
    FN(fine) score[2];       /* the slope of the log density in each shape */
    /* The rest depend on z, the draw as the variate holds it. */
    FN(fine) stretch; /* dz/dt */
    FN(fine) lead;    /* the slope in t of the log density of z */
    FN(fine) bend;    /* minus that of log |dl/dz|, which is hazard - lead */
} FN(near_tail);

/* The lower tail serves while x / (1 - x) < (a + this) / (b + this). Its complement then loses
 * 10 bits at most, and the fraction of either tail is quick. */
#define SG_IMPL_JET_TAIL_REACH 4

SG_IMPL_SHARED_FN mask FN(lower_is_near)(const FN(site) *at, const FN(shapes) *of)
{
    FN(fine) reach = FN(fine_of)(K(SG_IMPL_JET_TAIL_REACH));
    FN(fine) limit = FN(fine_plus)(reach, of->shape[0]);
    if (of->count == 2)
        limit = FN(fine_div)(limit, FN(fine_plus)(reach, of->shape[1]));
    return FN(fine_sub)(at->odds, limit).fraction.high < K(0);
}

/* From this shape on the peak is narrower than an ULP, and 1 + w C would cancel to nothing on it.
 * So the tail ends a few ULPs early. */
#define SG_IMPL_UNRESOLVED_SHAPE 0x1p110

SG_IMPL_SHARED_FN FN(fine) FN(odds_of_tail)(const FN(site) *at, const FN(shapes) *of, mask lower)
{
    FN(fine) w = FN(fine_select)(lower, at->odds, FN(fine_div)(FN(fine_pow2)(K(0)), at->odds));
    mask unresolved = min(of->shape[0], of->shape[of->count - 1]) > K(SG_IMPL_UNRESOLVED_SHAPE);
    return FN(fine_mul)(w, FN(fine_of)(select(unresolved, K(1 - 0x1p-50), K(1))));
}

SG_IMPL_FN mask FN(is_own)(int shape, mask lower)
{
    return shape == 0 ? lower : invert(lower);
}

SG_IMPL_SHARED_FN FN(jet_tail) FN(jet_tail_of)(const FN(shapes) *of, mask lower, FN(fine) w)
{
    FN(jet) a = FN(jet_constant)(of->shape[0], of->count);
    FN(jet) b = FN(jet_constant)(of->count == 2 ? of->shape[1] : K(1), of->count);
    a.first[0].high = K(1);
    b.first[1].high = K(1);
    real b_unit = K(of->count - 1);
    FN(jet_tail) t = {a, b, select(lower, K(1), b_unit), select(lower, b_unit, K(1)),
                      FN(fine_as_pair)(w)};
    FN(jet_select)(&t.p, lower, &a, &b);
    FN(jet_select)(&t.q, lower, &b, &a);
    return t;
}

/* E, where `shift` is 1 for a shape that enters it as lgamma(shape + 1), and otherwise 0. A Gamma's
 * has no term in n. */
SG_IMPL_SHARED_FN FN(fine_jet)
    FN(tail_constant)(const FN(shapes) *of, const real *shift, mask lower)
{
    real a = of->shape[0], b = of->shape[1];
    real z = of->count == 2 ? select(lower, a, b) : a;
    real step = of->count == 2 ? K(1) : shift[0];
    FN(span) from_one = {{K(1), K(0)}, FN(exact_sum)(z, step), FN(exact_sum)(z, step - K(1))};
    FN(rises) r = FN(rises_over)(from_one);
    FN(fine) value = FN(fine_neg)(r.lgamma);
    FN(fine) first = FN(fine_of_pair)(FN(pair_negated)(r.digamma_at_end));
    FN(fine) second = FN(fine_of_pair)(FN(pair_negated)(r.trigamma_at_end));
    FN(fine_jet) e = {value, {first, first}, {second, second, second}};
    if (of->count == 1)
        return e;

    for (int i = 0; i < 2; i++) {
        FN(span) to_sum = {FN(exact_sum)(of->shape[i], shift[i]), FN(exact_sum)(a, b),
                           FN(exact_sum)(of->shape[1 - i], -shift[i])};
        r = FN(rises_over)(to_sum);
        e.value = FN(fine_select)(FN(is_own)(i, lower), e.value, FN(fine_add)(value, r.lgamma));
        e.first[i] = FN(fine_of_pair)(r.digamma);
        e.second[i + i] = FN(fine_of_pair)(r.trigamma);
    }
    e.second[1] = FN(fine_of_pair)(r.trigamma_at_end);
    return e;
}

/* log x and log(1 - x). For a Gamma the second is -x, and stands with a power of 1. */
SG_IMPL_SHARED_FN void FN(logs_of_site)(const FN(site) *at, int shapes, FN(fine) *logs)
{
    logs[0] = at->log;
    logs[1] = FN(fine_neg)(at->odds);
    if (shapes == 1)
        return;
    mask below_half = at->odds.exponent < K(0);
    FN(fine) lesser =
        FN(fine_select)(below_half, at->odds, FN(fine_div)(FN(fine_pow2)(K(0)), at->odds));
    FN(fine) of_greater = FN(fine_neg)(FN(fine_log1p)(lesser));
    logs[0] = FN(fine_select)(below_half, FN(fine_add)(of_greater, at->log), of_greater);
    logs[1] = FN(fine_select)(below_half, of_greater, FN(fine_sub)(of_greater, at->log));
}

/* At an end the tail is w^p e^rest. A limit is finite only where a shape of 1/2, 1 or 2 balances
 * another power of w, so any other shape may move to midway between two halves. */
SG_IMPL_FN FN(fine) FN(mass_at_end)(const FN(jet_tail) *t, FN(fine) rest)
{
    real halves = min(K(5), (t->p.value.high + t->p.value.high) / t->p_unit);
    real whole = FN(lane_floor)(halves);
    halves = select(whole == halves, halves, whole + K(0.5));
    FN(fine) factor = FN(fine_select)(halves <= K(4), FN(fine_exp)(rest), FN(fine_pow2)(K(0)));
    return FN(fine_mul)(factor, FN(fine_pow2)(mul(halves, K(-SG_IMPL_END_BITS / 2))));
}

/* The last term of l. `ratio` is log(1 + w C). */
SG_IMPL_SHARED_FN FN(fine_jet)
    FN(last_term)(const FN(jet_tail) *t, const FN(fine_jet) *ratio, mask by_series)
{
    FN(fine_jet) l = *ratio;
    if (any(by_series)) {
        FN(jet) excess = FN(tail_series_jet)(t, by_series);
        l = FN(jet_log1p)(FN(fine_pow2)(K(0)), &excess);
    }
    l.value = FN(fine_select)(by_series, l.value, FN(fine_neg)(ratio->value));
    for (int i = 0; i < t->p.shapes; i++)
        l.first[i] = FN(fine_select)(by_series, l.first[i], FN(fine_neg)(ratio->first[i]));
    for (int k = 0; k < 2 * t->p.shapes - 1; k++)
        l.second[k] = FN(fine_select)(by_series, l.second[k], FN(fine_neg)(ratio->second[k]));
    return l;
}

SG_IMPL_FN FN(fine) FN(reciprocal_where)(mask condition, real shape)
{
    return FN(fine_div)(FN(fine_of)(select(condition, K(1), K(0))), FN(fine_of)(shape));
}

/* A tail is proportional to a q that is faint: small, and less than p. There log q is kept out of
 * E, so that its derivatives cancel on paper in those of the tail. */
typedef struct {
    FN(fine_jet) constant, ratio, last; /* E, log(1 + w C), and l's last term */
    mask is_faint, by_series;
} FN(tail_terms);

SG_IMPL_FN void FN(find_terms)(FN(tail_terms) *terms, const FN(shapes) *of, const FN(jet_tail) *t,
                               mask lower, mask live)
{
    real q = t->q.value.high;
    terms->is_faint = (q < K(1)) & (mul(q, t->p_unit) < t->p.value.high);
    terms->by_series = live & (t->p.value.high <= t->p_unit);
    const real shift[] = {select(lower | terms->is_faint, K(1), K(0)),
                          select(invert(lower) | terms->is_faint, K(1), K(0))};
    terms->constant = FN(tail_constant)(of, shift, lower);
    terms->last = FN(last_term)(t, &terms->ratio, terms->by_series);
}

/* Sets all that depends on l's terms. */
SG_IMPL_SHARED_FN void FN(add_up_log_tail)(FN(near_tail) *near, const FN(site) *at,
                                           const FN(shapes) *of, const FN(jet_tail) *t,
                                           const FN(tail_terms) *terms)
{
    real q = t->q.value.high;
    mask is_faint = terms->is_faint, by_series = terms->by_series;
    const FN(fine_jet) *e = &terms->constant;
    FN(fine_jet) l = terms->last;
    for (int k = 0; k < 2 * of->count - 1; k++)
        l.second[k] = FN(fine_add)(e->second[k], l.second[k]);
    FN(fine) rest = FN(fine_add)(e->value, l.value);
    if (any(is_faint))
        rest = FN(fine_add)(rest, FN(fine_log)(FN(fine_of)(select(is_faint, q, K(1)))));

    FN(fine) logs[2], kept[2];
    FN(logs_of_site)(at, of->count, logs);
    for (int i = 0; i < 2; i++)
        kept[i] = FN(fine_select)(by_series & invert(FN(is_own)(i, near->lower)), FN(fine_of)(K(0)),
                                  logs[i]);
    l.value = of->count == 2 ? rest : FN(fine_add)(rest, kept[1]);
    for (int i = 0; i < of->count; i++) {
        mask own = FN(is_own)(i, near->lower);
        FN(pair) power = FN(exact_sum)(of->shape[i], select(own, K(0), K(-1)));
        l.value = FN(fine_fma)(FN(fine_of_pair)(power), kept[i], l.value);

        FN(fine) own_pole = FN(reciprocal_where)(own, of->shape[i]);
        FN(fine) pole = FN(reciprocal_where)(invert(own) & is_faint, of->shape[i]);
        FN(fine) smooth = FN(fine_add)(FN(fine_add)(kept[i], e->first[i]), l.first[i]);
        l.first[i] = FN(fine_add)(smooth, pole);
        near->curve[i + i] = FN(fine_fma)(smooth, FN(fine_add)(l.first[i], pole), l.second[i + i]);
        l.second[i + i] = FN(fine_fma)(FN(fine_neg)(pole), pole, l.second[i + i]);
        near->score[i] =
            FN(fine_add)(FN(fine_add)(logs[i], e->first[i]), FN(fine_add)(own_pole, pole));
        near->hazard_fall[i] = FN(fine_neg)(FN(fine_add)(terms->ratio.first[i], own_pole));
    }
    if (of->count == 2)
        near->curve[1] = FN(fine_fma)(l.first[0], l.first[1], l.second[1]);

    /* Roundings leave l above 0 only at shapes far beyond the bounded ones. */
    l.value = FN(fine_select)(l.value.fraction.high >= K(0), FN(fine_of)(K(-1)), l.value);
    near->log = l;
    /* Past the exponential's range, a tail must still outweigh the square of any hazard. */
    near->mass = FN(fine_select)(FN(fine_rounded)(l.value) < K(-SG_IMPL_EXP_SATURATES),
                                 FN(fine_pow2)(K(-SG_IMPL_END_BITS)), FN(fine_exp)(l.value));
    if (any(at->is_end))
        near->mass = FN(fine_select)(at->is_end, FN(mass_at_end)(t, rest), near->mass);
}

/* Sets the hazard, and all that depends on the variate. */
SG_IMPL_SHARED_FN void FN(set_rates)(FN(near_tail) *near, const FN(site) *at, const FN(jet_tail) *t,
                                     FN(fine) w, const FN(hazard_jet) *found, sg_variate variate)
{
    /* s and r, but for their units. */
    FN(fine) q_unit = FN(fine_of)(t->q_unit), p_unit = FN(fine_of)(t->p_unit);
    FN(fine) r = FN(fine_div)(FN(fine_pow2)(K(0)), FN(fine_fma)(w, q_unit, p_unit));
    FN(fine) s = FN(fine_mul)(w, r);
    FN(fine) p = FN(fine_of_pair)(t->p.value), q = FN(fine_of_pair)(t->q.value);
    near->hazard = FN(fine_mul)(p, FN(fine_fma)(s, FN(fine_of_pair)(found->c.value), r));
    near->stretch = FN(fine_of)(select(near->lower, K(1), K(-1)));
    FN(fine) turn = FN(fine_mul)(s, q_unit);
    if (variate == SG_X) {
        FN(fine) jacobian = near->shapes == 2 ? FN(fine_mul)(s, r) : at->odds;
        near->stretch = FN(fine_mul)(near->stretch, jacobian);
        turn = FN(fine_mul)(r, p_unit);
        p = FN(fine_sub)(p, p_unit);
        q = FN(fine_sub)(q, q_unit);
    }
    near->lead = FN(fine_sub)(FN(fine_mul)(p, r), FN(fine_mul)(q, s));
    near->bend = FN(fine_fma)(s, FN(fine_of_pair)(found->drift), turn);
}

SG_IMPL_SHARED_FN void FN(find_near_tail)(FN(near_tail) *near, const FN(site) *at, FN(shapes) of,
                                          sg_variate variate, mask live)
{
    for (int i = 0; i < of.count; i++)
        of.shape[i] =
            max(K(1 / SG_IMPL_GREATEST_JET_SHAPE), min(K(SG_IMPL_GREATEST_JET_SHAPE), of.shape[i]));
    near->shapes = of.count;
    near->lower = FN(lower_is_near)(at, &of);
    FN(fine) w = FN(odds_of_tail)(at, &of, near->lower);
    FN(jet_tail) t = FN(jet_tail_of)(&of, near->lower, w);
    FN(hazard_jet) found = FN(hazard_jet_of)(&t, live);
    FN(tail_terms) terms;
    terms.ratio = FN(jet_log1p)(w, &found.c);
    FN(find_terms)(&terms, &of, &t, near->lower, live);
    FN(add_up_log_tail)(near, at, &of, &t, &terms);
    FN(set_rates)(near, at, &t, w, &found, variate);
}
#endif
