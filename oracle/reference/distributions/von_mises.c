/* The references of the von Mises distribution, all from series. With k the concentration and x the
 * angle from the mode, v = 1 - cos x, and the density is p = exp(-k v - N). */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "harness/evaluate.h"
#include "harness/fail.h"
#include "oracle/reference/distributions/outer_tail.h"

#include <math.h>

enum {
    /* A tail has a power series where k v or k (2 - v) is below this. Beyond, an asymptotic series
     * is good to e^-this. */
    SERIES_REACH = 56,
    /* The power series loses e^(2 SERIES_REACH). */
    EXTRA_BITS = 96,
    KEPT_BITS = 100,
    /* From here on, Hankel's expansion is good to e^-300. */
    HANKEL_START = 150,
    /* Holds the difference of any two f64s. */
    EXACT_BITS = 2200,
    MAX_STEPS = 100
};

static bool is_below(big term, big size, long bits)
{
    return mpfr_zero_p(term) || mpfr_get_exp(term) < mpfr_get_exp(size) - bits;
}

/* A number of the pool that a loop may overwrite. */
static mpfr_ptr variable(big value)
{
    return (mpfr_ptr)big_fn(mpfr_set, value);
}

static void assign(mpfr_ptr target, big value)
{
    mpfr_set(target, value, MPFR_RNDN);
}

/* e^-k I_order(k), by DLMF 10.25.2 or 10.40.1. */
static big scaled_bessel(int order, big k)
{
    bool is_large = big_above(k, HANKEL_START);
    int start = big_mark();
    big ratio = is_large ? big_inverse(big_times(8, k)) : big_scaled(big_square(k), -2);
    mpfr_ptr term =
        variable(is_large ? big_fn(mpfr_rec_sqrt, big_mul(big_times(2, big_pi()), k))
                          : big_mul(big_exp(big_neg(k)), order ? big_scaled(k, -1) : big_of(1)));
    mpfr_ptr sum = variable(term);
    for (long j = 1; j < 2L * HANKEL_START && !is_below(term, sum, big_precision()); j++) {
        mpfr_mul(term, term, ratio, MPFR_RNDN);
        mpfr_mul_si(term, term, is_large ? (2 * j - 1) * (2 * j - 1) - 4L * order : 1, MPFR_RNDN);
        mpfr_div_si(term, term, is_large ? j : j * (j + order), MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    return big_keep(start, sum);
}

typedef struct {
    big k, log_normal;
    big mean, variance; /* of v */
} von_mises;

/* Empties the pool. */
static von_mises von_mises_at(double concentration)
{
    big_begin(big_precision() + EXTRA_BITS);
    big k = big_of(concentration);
    big zeroth = scaled_bessel(0, k);
    big ratio = big_div(scaled_bessel(1, k), zeroth);
    big over_k = concentration == 0 ? big_of(0.5) : big_div(ratio, k);
    return (von_mises){k, big_log(big_mul(big_times(2, big_pi()), zeroth)),
                       big_plus(1, big_neg(ratio)),
                       big_plus(1, big_neg(big_add(over_k, big_square(ratio))))};
}

typedef struct {
    big s, c; /* the sizes of sin(x / 2) and cos(x / 2) */
    big sine, cosine;
    big turns; /* the nearest whole number */
} angle;

static angle angle_between(double x, double loc)
{
    MPFR_DECL_INIT(exact, EXACT_BITS);
    MPFR_DECL_INIT(turns, EXACT_BITS);
    mpfr_set_d(exact, x, MPFR_RNDN);
    mpfr_sub_d(exact, exact, loc, MPFR_RNDN);
    mpfr_div_2ui(exact, exact, 1, MPFR_RNDN);
    mpfr_const_pi(turns, MPFR_RNDN);
    mpfr_div(turns, exact, turns, MPFR_RNDN);
    big s = big_fn(mpfr_sin, exact);
    big c = big_fn(mpfr_cos, exact);
    return (angle){big_abs(s), big_abs(c), big_times(2, big_mul(s, c)),
                   big_mul(big_sub(c, s), big_add(c, s)), big_fn(mpfr_rint, turns)};
}

static big versine(const angle *x)
{
    return big_times(2, big_square(x->s));
}

static big log_density(const von_mises *of, const angle *x)
{
    return big_neg(big_add(big_mul(of->k, versine(x)), of->log_normal));
}

/* The mass between x and the antipode over p, and the size of dx/dk. */
typedef struct {
    big ratio, slope;
} tail;

/* In z = sin(x / 2) from the mode, or cos(x / 2) from the antipode, the integrand is
 * 2 exp(+-2 k z^2) / sqrt(1 - z^2). Its differential equation gives its Taylor series in z^2. */
static tail tail_by_power_series(const von_mises *of, const angle *x, bool from_mode)
{
    big z = from_mode ? x->s : x->c;
    big w = big_square(z);
    big power = big_times(from_mode ? -2 : 2, big_mul(of->k, w));
    big tolerance = big_exp(big_min(power, big_of(0)));
    big product = big_mul(power, w);
    mpfr_ptr before = variable(big_of(0)), term = variable(big_of(1));
    mpfr_ptr mass = variable(before), moment = variable(before);
    int mark = big_mark();
    for (int n = 0;
         !is_below(before, tolerance, KEPT_BITS) || !is_below(term, tolerance, KEPT_BITS); n++) {
        assign(mass, big_add(mass, big_div(term, big_of(n + 0.5))));
        assign(moment, big_add(moment, big_div(term, big_of(n + 1.5))));
        big next =
            big_sub(big_mul(big_add(big_times(n + 0.5, w), power), term), big_mul(product, before));
        assign(before, term);
        mpfr_div_si(term, next, n + 1, MPFR_RNDN);
        big_release(mark);
    }
    big factor = big_mul(z, big_exp(big_neg(power)));
    big level = from_mode ? of->mean : big_plus(2, big_neg(of->mean));
    big slope = big_mul(factor, big_sub(big_mul(level, mass), big_times(2, big_mul(w, moment))));
    big span = big_mul(factor, mass);
    return (tail){from_mode ? big_sub(big_scaled(big_exp(big_neg(log_density(of, x))), -1), span)
                            : span,
                  slope};
}

/* Watson's lemma. In the rise u of v, the integrand is e^-ku / sqrt(sin^2 x + 2 u cos x - u^2). */
static tail tail_by_asymptotic_series(const von_mises *of, const angle *x)
{
    big unit = big_inverse(big_mul(of->k, big_square(x->sine)));
    mpfr_ptr before = variable(big_of(0));
    mpfr_ptr term = variable(big_inverse(big_mul(of->k, big_abs(x->sine))));
    mpfr_ptr mass = variable(term), moment = variable(term);
    int mark = big_mark();
    for (int n = 0; n < SERIES_REACH; n++) {
        big next = big_sub(big_times(n * n, big_div(before, of->k)),
                           big_times(2 * n + 1, big_mul(x->cosine, term)));
        assign(before, term);
        assign(term, big_mul(unit, next));
        assign(mass, big_add(mass, term));
        assign(moment, big_add(moment, big_times(n + 2, term)));
        big_release(mark);
    }
    return (tail){mass,
                  big_add(big_mul(big_sub(versine(x), of->mean), mass), big_div(moment, of->k))};
}

static tail tail_at(const von_mises *of, const angle *x)
{
    return big_above(big_mul(of->k, big_square(big_min(x->s, x->c))), SERIES_REACH / 2.0)
               ? tail_by_asymptotic_series(of, x)
               : tail_by_power_series(of, x, mpfr_less_p(x->s, x->c));
}

static big pathwise(tail t, bool is_above)
{
    return is_above ? big_neg(t.slope) : t.slope;
}

void answer_von_mises_grad(const question *q)
{
    von_mises of = von_mises_at(q->arg[1][0]);
    angle x = angle_between(q->arg[0][0], 0);
    give(q, 0, 0, pathwise(tail_at(&of, &x), big_above(x.sine, 0)), NULL);
}

void answer_von_mises_log_prob(const question *q)
{
    von_mises of = von_mises_at(q->arg[2][0]);
    angle x = angle_between(q->arg[0][0], q->arg[1][0]);
    give(q, 0, 0, log_density(&of, &x), big_of(1));
    give(q, 1, 0, big_neg(big_mul(of.k, x.sine)), NULL);
    give(q, 2, 0, big_mul(of.k, x.sine), NULL);
    give(q, 3, 0, big_sub(of.mean, versine(&x)), big_scaled(big_fn(mpfr_sqrt, of.variance), -4));
}

void answer_von_mises_log_prob_hessian(const question *q)
{
    von_mises of = von_mises_at(q->arg[2][0]);
    angle x = angle_between(q->arg[0][0], q->arg[1][0]);
    big bend = big_mul(of.k, x.cosine);
    const big entries[] = {big_neg(bend), bend,   big_neg(x.sine),
                           big_neg(bend), x.sine, big_neg(of.variance)};
    for (int output = 0; output < (int)(sizeof entries / sizeof(big)); output++) {
        give(q, output, 0, entries[output], NULL);
    }
}

void answer_von_mises_entropy(const question *q)
{
    von_mises of = von_mises_at(q->arg[0][0]);
    give(q, 0, 0, big_add(big_mul(of.k, of.mean), of.log_normal), big_of(1));
    give(q, 1, 0, big_neg(big_mul(of.k, of.variance)), NULL);
}

/* Adds whole turns to one tail of a turn. `rest` is the other tail. */
static tail_forms after_turns(big turns, tail_forms own, big rest, big density)
{
    if (big_below(turns, 0)) {
        return (tail_forms){big_sub(big_plus(1, turns), rest), big_of(-INFINITY), big_of(0)};
    }
    big plain = big_add(turns, own.plain);
    big log = big_fn(mpfr_log1p, big_add(big_plus(-1, turns), own.plain));
    return big_above(turns, 0) ? (tail_forms){plain, log, big_div(density, plain)} : own;
}

void answer_von_mises_cdf(const question *q)
{
    von_mises of = von_mises_at(q->arg[2][0]);
    angle x = angle_between(q->arg[0][0], q->arg[1][0]);
    tail t = tail_at(&of, &x);
    outer_tail outer = {big_above(x.sine, 0), t.ratio, NULL};
    big log_p = log_density(&of, &x);
    big density = big_exp(log_p);
    const tail_forms sides[] = {tail_on_side(log_p, outer, false),
                                tail_on_side(log_p, outer, true)};
    big log_near = sides[outer.is_upper].log;
    const big slopes[] = {big_of(1), big_of(-1), big_neg(pathwise(t, outer.is_upper))};

    int mark = big_mark();
    for (sg_tail which = SG_CDF; which <= SG_LOG_SF; which++) {
        bool is_upper = is_upper_tail(which);
        double sign = is_upper ? -1 : 1;
        tail_forms f =
            after_turns(big_times(sign, x.turns), sides[is_upper], sides[!is_upper].plain, density);
        answer a = {.tail = which, .value = is_log_tail(which) ? f.log : f.plain};
        a.log_tail = big_below(big_abs(a.value), 0.5) ? log_near : NULL;
        q->hear(q->listener, &a);
        big factor = big_times(sign, is_log_tail(which) ? f.hazard : density);
        for (int k = 0; k < 3; k++) {
            a = (answer){which, 1 + k, .value = big_mul(factor, slopes[k]), .log_tail = log_near};
            q->hear(q->listener, &a);
        }
        big_release(mark);
    }
}

/* t = log tan(x / 2) resolves both the mode and the antipode. */
static angle angle_at(big t)
{
    big tangent = big_exp(t);
    big c = big_fn(mpfr_rec_sqrt, big_plus(1, big_square(tangent)));
    big s = big_mul(tangent, c);
    return (angle){s, c, big_times(2, big_mul(s, c)), big_mul(big_sub(c, s), big_add(c, s)), NULL};
}

/* The library's root, if an f64 resolves that. The start decides only how long the search takes. */
static big first_guess(const question *q, sg_tail which, big log_flat)
{
    subject s = call_subject(SG_IMPL_CALL_von_mises_quantile, SG_X, SG_F64);
    s.tail = which;
    s.output = 0;
    sample p = {.arg = {q->arg[0][0], 0, q->arg[2][0]}};
    evaluate(&s, &p, 1);
    double tangent = tan(fabs(p.result) / 2);
    return tangent > 0 && tangent < 1e9 ? big_log(big_of(tangent))
                                        : big_plus(log(2), big_neg(big_min(log_flat, big_of(-20))));
}

/* Newton's method on the log of the nearer tail. Nearer the antipode than e^-2000, no result of any
 * format changes. */
static big root_of(const question *q, sg_tail which, const von_mises *of, big log_mass)
{
    big log_least = big_neg(big_add(big_times(2, of->k), of->log_normal));
    if (big_below(big_sub(log_mass, log_least), -2000)) {
        return big_of(2000);
    }
    int mark = big_mark();
    big t = big_keep(mark, first_guess(q, which, big_sub(log_mass, log_least)));
    for (int k = 0; k < MAX_STEPS; k++) {
        angle x = angle_at(t);
        big ratio = tail_at(of, &x).ratio;
        big surplus = big_sub(big_add(log_density(of, &x), big_log(ratio)), log_mass);
        big step = big_div(big_mul(surplus, ratio), x.sine);
        bool is_last = big_below(big_abs(step), 1e-11);
        t = big_keep(mark, big_add(t, big_min(step, big_of(1))));
        if (is_last) {
            return t;
        }
    }
    harness_fail("the reference of von_mises_quantile found no root at p = %a, k = %a",
                 q->arg[0][0], q->arg[2][0]);
}

static void give_quantile(const question *q, sg_tail which, const von_mises *of)
{
    big log_given = is_log_tail(which) ? argument(q, 0) : big_log(argument(q, 0));
    bool is_near = big_below(big_exp(log_given), 0.5);
    big log_mass = is_near ? log_given : big_log(big_neg(big_fn(mpfr_expm1, log_given)));
    bool is_above = is_upper_tail(which) == is_near;
    big t = q->arg[0][0] == 0.5 ? big_of(-INFINITY) : root_of(q, which, of, log_mass);

    angle x = angle_at(t);
    tail there = tail_at(of, &x);
    big offset = big_times(is_above ? 2 : -2, big_fn(mpfr_atan, big_exp(t)));
    big dx_dp =
        is_log_tail(which) && is_near
            ? there.ratio
            : big_exp(big_sub(is_log_tail(which) ? log_given : big_of(0), log_density(of, &x)));
    const answer answers[] = {
        {which, 0, .value = big_add(argument(q, 1), offset),
         .window = big_scaled(big_abs(argument(q, 1)), -2)},
        {which, 1, .value = is_upper_tail(which) ? big_neg(dx_dp) : dx_dp},
        {which, 2, .value = big_of(1)},
        {which, 3, .value = pathwise(there, is_above)},
    };
    for (size_t k = 0; k < sizeof answers / sizeof *answers; k++) {
        q->hear(q->listener, &answers[k]);
    }
}

void answer_von_mises_quantile(const question *q)
{
    von_mises of = von_mises_at(q->arg[2][0]);
    int mark = big_mark();
    for (sg_tail which = SG_CDF; which <= SG_LOG_SF; which++) {
        if (can_be_tail(q->arg[0][0], which)) {
            give_quantile(q, which, &of);
            big_release(mark);
        }
    }
}
