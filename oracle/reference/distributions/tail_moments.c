/* By Gauss and Legendre's rule, on panels of the distance v from t into the tail. The library
 * uses series and continued fractions. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/tail_moments.h"

#include "harness/fail.h"

#include <math.h>

enum {
    NODES = 48,
    NEWTON_STEPS = 7,
    /* Over a panel, the log density falls by at most this from its slope, and about as much from
     * its curvature. */
    PANEL_FALL = 36,
    CUTOFF = -125,
    MAX_PANELS = 400
};

/* The integrands, over the density: 1, the changes in log x and log(1 - x), their products, and
 * 1 - e^-v. */
enum { MASS, FIRST, SECOND = FIRST + 2, DECAY = SECOND + 3, MOMENTS };

typedef struct {
    bool ready;
    mpfr_t node[NODES], weight[NODES]; /* for (0, 1) */
} rule;

/* Legendre's polynomial and its slope, by DLMF 18.9.1 and 18.9.17. */
static big legendre(big x, big *slope)
{
    MPFR_DECL_INIT(before, MOMENT_PRECISION);
    mpfr_set_zero(before, 1);
    int mark = big_mark();
    big value = big_of(1);
    for (int n = 1; n <= NODES; n++) {
        big next = big_sub(big_times(2 * n - 1, big_mul(x, value)), big_times(n - 1, before));
        mpfr_set(before, value, MPFR_RNDN);
        value = big_keep(mark, big_div(next, big_of(n)));
    }
    *slope =
        big_div(big_times(NODES, big_sub(big_mul(x, value), before)), big_plus(-1, big_square(x)));
    return value;
}

static const rule *the_rule(void)
{
    static _Thread_local rule r;
    for (int k = 0; k < NODES && !r.ready; k++) {
        int mark = big_mark();
        big x = big_fn(mpfr_cos, big_times((k + 0.75) / (NODES + 0.5), big_pi()));
        big slope = NULL;
        for (int step = 0; step < NEWTON_STEPS; step++) {
            big value = legendre(x, &slope);
            x = big_sub(x, big_div(value, slope));
        }
        big spread = big_mul(big_plus(1, big_neg(big_square(x))), big_square(slope));
        mpfr_inits2(MOMENT_PRECISION, r.node[k], r.weight[k], (mpfr_ptr)NULL);
        mpfr_div_2si(r.node[k], big_plus(1, x), 1, MPFR_RNDN);
        mpfr_si_div(r.weight[k], 1, spread, MPFR_RNDN);
        big_release(mark);
    }
    r.ready = true;
    return &r;
}

/* The pole at 0 is taken apart, so that it leaves the rest its digits. */
static big trigamma_about_pole(big z)
{
    return big_add(big_trigamma(big_plus(1, z)), big_inverse(big_square(z)));
}

family family_of(const question *q, int count)
{
    big_begin(MOMENT_PRECISION);
    family f = {.count = count, .log_normaliser = big_of(0)};
    big of_sum = big_of(0);
    f.covariance[1] = big_of(0);
    if (count == 2) {
        big n = big_add(argument(q, 1), argument(q, 2));
        f.log_normaliser = big_neg(big_lgamma(n));
        of_sum = big_digamma(n);
        f.covariance[1] = big_neg(trigamma_about_pole(n));
    }
    for (int i = 0; i < count; i++) {
        f.shape[i] = argument(q, 1 + i);
        f.log_normaliser = big_add(f.log_normaliser, big_lgamma(f.shape[i]));
        f.mean[i] = big_sub(big_digamma(f.shape[i]), of_sum);
        f.covariance[i + i] = big_add(trigamma_about_pole(f.shape[i]), f.covariance[1]);
    }
    return f;
}

big share_of_tail(const family *f, draw d, bool is_upper)
{
    if (f->count == 1) {
        return big_of(is_upper);
    }
    return is_upper ? d.y : d.x;
}

/* The draw at a distance v into the tail. */
typedef struct {
    big decay;     /* 1 - e^-v */
    big change[2]; /* in log x and log(1 - x); for a Gamma, the second is that in -x */
    big fall;      /* the change in the log density */
} point;

static point point_at(const family *f, draw d, bool is_upper, big v)
{
    point p = {.decay = big_neg(big_fn(mpfr_expm1, big_neg(v)))};
    if (f->count == 1) {
        p.change[0] = is_upper ? v : big_neg(v);
        p.change[1] = big_mul(d.x, is_upper ? big_div(p.decay, big_plus(-1, p.decay)) : p.decay);
        p.fall = big_add(big_mul(f->shape[0], p.change[0]), p.change[1]);
        return p;
    }
    big lost = big_mul(share_of_tail(f, d, is_upper), p.decay);
    p.change[!is_upper] = big_neg(big_fn(mpfr_log1p, big_neg(lost)));
    p.change[is_upper] = big_sub(p.change[!is_upper], v);
    p.fall = big_add(big_mul(f->shape[0], p.change[0]), big_mul(f->shape[1], p.change[1]));
    return p;
}

/* The slope of the log density in t. */
static big lead_of(const family *f, big x, big y)
{
    return f->count == 1 ? big_sub(f->shape[0], x)
                         : big_sub(big_mul(f->shape[0], y), big_mul(f->shape[1], x));
}

/* The integrands are analytic within pi / 2 of the real axis, and in the whole half plane where
 * the odds of the tail, times 1 + its other shape, are below 1. So panels grow as they leave its
 * edge. */
static big panel_width(const family *f, draw d, bool is_upper, point start)
{
    big x = big_mul(d.x, big_exp(start.change[0]));
    big y = NULL;
    big curvature = x;
    big clearance = is_upper ? big_of(0) : big_neg(big_add(d.log_x, start.change[0]));
    if (f->count == 2) {
        y = big_mul(d.y, big_exp(start.change[1]));
        curvature = big_mul(big_add(f->shape[0], f->shape[1]), big_mul(x, y));
        big logit = big_add(big_sub(d.log_x, d.log_y), big_sub(start.change[0], start.change[1]));
        clearance =
            big_sub(is_upper ? logit : big_neg(logit), big_fn(mpfr_log1p, f->shape[!is_upper]));
    }
    big width = big_above(clearance, 1) ? big_scaled(clearance, 1) : big_of(2);
    width = big_min(width, big_div(big_of(PANEL_FALL), big_abs(lead_of(f, x, y))));
    return big_min(width, big_fn(mpfr_sqrt, big_div(big_of(2 * PANEL_FALL), curvature)));
}

static void add_sample(mpfr_t sums[MOMENTS], point p, big weight, int shapes)
{
    weight = big_mul(weight, big_exp(p.fall));
    mpfr_add(sums[MASS], sums[MASS], weight, MPFR_RNDN);
    mpfr_fma(sums[DECAY], weight, p.decay, sums[DECAY], MPFR_RNDN);
    for (int i = 0; i < shapes; i++) {
        big first = big_mul(weight, p.change[i]);
        mpfr_add(sums[FIRST + i], sums[FIRST + i], first, MPFR_RNDN);
        for (int j = 0; j <= i; j++) {
            mpfr_fma(sums[SECOND + i + j], first, p.change[j], sums[SECOND + i + j], MPFR_RNDN);
        }
    }
}

static void integrate(mpfr_t sums[MOMENTS], const family *f, draw d, bool is_upper)
{
    const rule *r = the_rule();
    int outer_mark = big_mark();
    big v = big_of(0);
    for (int panel = 0; panel < MAX_PANELS; panel++) {
        point start = point_at(f, d, is_upper, v);
        if (big_below(start.fall, CUTOFF)) {
            big_release(outer_mark);
            return;
        }
        /* The changes settle like e^-v, however small they are. */
        big width =
            big_min(panel_width(f, d, is_upper, start), big_plus(PANEL_FALL, big_scaled(v, 1)));
        for (int k = 0; k < NODES; k++) {
            int mark = big_mark();
            point p = point_at(f, d, is_upper, big_add(v, big_mul(width, r->node[k])));
            add_sample(sums, p, big_mul(width, r->weight[k]), f->count);
            big_release(mark);
        }
        v = big_keep(outer_mark, big_add(v, width));
    }
    harness_fail("a tail's moments need more than %d panels at log x = %g and a = %g", MAX_PANELS,
                 mpfr_get_d(d.log_x, MPFR_RNDN), mpfr_get_d(f->shape[0], MPFR_RNDN));
}

/* Differentiating under the integral, the drift is (q - 1) s times the mean of 1 - e^-v, where q is
 * the tail's other shape. */
static big drift_factor(const family *f, draw d, bool is_upper)
{
    if (f->count == 1 && !is_upper) {
        return d.x;
    }
    return big_mul(big_plus(-1, f->shape[!is_upper]), share_of_tail(f, d, is_upper));
}

tail_moments tail_moments_at(const family *f, draw d)
{
    tail_moments t = {.is_upper = big_below(lead_of(f, d.x, d.y), 0)};
    mpfr_t sums[MOMENTS];
    for (int k = 0; k < MOMENTS; k++) {
        mpfr_init2(sums[k], MOMENT_PRECISION);
        mpfr_set_zero(sums[k], 1);
    }
    integrate(sums, f, d, t.is_upper);

    big kernel = big_add(big_mul(f->shape[0], d.log_x),
                         f->count == 1 ? big_neg(d.x) : big_mul(f->shape[1], d.log_y));
    t.log = big_add(big_sub(kernel, f->log_normaliser), big_log(sums[MASS]));
    t.hazard = big_inverse(sums[MASS]);
    t.drift = big_mul(drift_factor(f, d, t.is_upper), big_mul(sums[DECAY], t.hazard));
    for (int i = 0; i < f->count; i++) {
        t.score[i] = big_sub(i == 0 ? d.log_x : d.log_y, f->mean[i]);
        t.shift[i] = big_mul(sums[FIRST + i], t.hazard);
        t.first[i] = big_add(t.score[i], t.shift[i]);
        for (int j = 0; j <= i; j++) {
            big product = big_mul(sums[SECOND + i + j], t.hazard);
            t.second[i + j] =
                big_sub(big_sub(product, big_mul(t.shift[i], t.shift[j])), f->covariance[i + j]);
        }
    }
    for (int k = 0; k < MOMENTS; k++) {
        mpfr_clear(sums[k]);
    }
    return t;
}
