/* The references of Student's t. The densities are the textbook's. A tail is the incomplete beta
 * function, by its series or its continued fraction, and its slope in df a central difference. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "harness/evaluate.h"
#include "harness/fail.h"
#include "oracle/reference/distributions/outer_tail.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_TERMS = 20000, MAX_NEWTON_STEPS = 100, DIFFERENCE_BITS = 44 };

/* The log of a quantile is held here, where all that depends on it has overflowed. */
static const double greatest_log_z = 1e5;

static big half(big value)
{
    return big_scaled(value, -1);
}

static big log_peak(big v)
{
    big ratio = big_sub(big_lgamma(half(big_plus(1, v))), big_lgamma(half(v)));
    return big_sub(ratio, half(big_log(big_mul(big_pi(), v))));
}

/* f((v + 1) / 2) - f(v / 2) */
static big half_step_of(big (*f)(big), big v)
{
    return big_sub(f(half(big_plus(1, v))), f(half(v)));
}

typedef struct {
    big z, v;
    big y, w, s; /* v / (v + z^2), 1 - y and -log y */
} site;

static site site_at(big z, big v)
{
    big odds = big_div(big_square(z), v);
    big y = big_inverse(big_plus(1, odds));
    return (site){z, v, y, big_mul(odds, y), big_fn(mpfr_log1p, odds)};
}

static site site_of_question(const question *q)
{
    /* z^2 - 1 may be left over from the lesser of x and loc, however small that is. */
    double x = q->arg[0][0];
    double loc = q->arg[2][0];
    if (x != 0 && loc != 0 && fabs(x - loc) == q->arg[3][0]) {
        big_begin(big_precision() + abs(ilogb(x) - ilogb(loc)));
    }
    return site_at(big_div(big_sub(argument(q, 0), argument(q, 2)), argument(q, 3)),
                   argument(q, 1));
}

static big log_density(site at)
{
    return big_sub(log_peak(at.v), big_mul(half(big_plus(1, at.v)), at.s));
}

static bool is_negligible(mpfr_srcptr change)
{
    return mpfr_zero_p(change) || mpfr_get_exp(change) < -big_precision() * 3 / 4;
}

/* The mass between 0 and z, over z times the density (DLMF 8.17.8). */
static big central_series(site at)
{
    mpfr_t term;
    mpfr_t sum;
    mpfr_t factor;
    mpfr_inits2(big_precision(), term, sum, factor, (mpfr_ptr)NULL);
    mpfr_set_ui(term, 1, MPFR_RNDN);
    mpfr_set_ui(sum, 1, MPFR_RNDN);
    for (unsigned long k = 1; !is_negligible(term); k += 2) {
        mpfr_add_ui(factor, at.v, k, MPFR_RNDN);
        mpfr_mul(term, term, factor, MPFR_RNDN);
        mpfr_mul(term, term, at.w, MPFR_RNDN);
        mpfr_div_ui(term, term, k + 2, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    big result = big_fn(mpfr_set, sum);
    mpfr_clears(term, sum, factor, (mpfr_ptr)NULL);
    return result;
}

/* The mass beyond z, over the same (DLMF 8.17.22), by Lentz's method. With m = floor(k / 2), the
 * kth numerator is -y p / ((v + 2k - 2) (v + 2k)), where p is 2m (2m - 1) for an even k, and
 * otherwise (v + 2m) (v + 2m + 1). */
static big outer_fraction(site at)
{
    mpfr_t value;
    mpfr_t above;
    mpfr_t below;
    mpfr_inits2(big_precision(), value, above, below, (mpfr_ptr)NULL);
    mpfr_set(value, at.v, MPFR_RNDN);
    mpfr_set_ui(above, 1, MPFR_RNDN);
    mpfr_set_zero(below, 1);
    int mark = big_mark();
    int settled = 0;
    for (int k = 1; settled < 2; k++) {
        if (k == MAX_TERMS) {
            harness_fail("the reference of Student's tail does not converge");
        }
        big p = k % 2 ? big_mul(big_plus(k - 1, at.v), big_plus(k, at.v)) : big_of(k * (k - 1.0));
        big d = big_div(big_mul(at.y, p),
                        big_mul(big_plus(2 - 2 * k, big_neg(at.v)), big_plus(2 * k, at.v)));
        mpfr_set(below, big_inverse(big_plus(1, big_mul(d, below))), MPFR_RNDN);
        mpfr_set(above, big_plus(1, big_div(d, above)), MPFR_RNDN);
        big factor = big_mul(above, below);
        mpfr_mul(value, value, factor, MPFR_RNDN);
        settled = is_negligible(big_plus(-1, factor)) ? settled + 1 : 0;
        big_release(mark);
    }
    big result = big_inverse(value);
    mpfr_clears(value, above, below, (mpfr_ptr)NULL);
    return result;
}

/* The series' complement then loses 25 bits at most. */
static bool is_central(site at)
{
    return big_below(at.w, 0.5) && big_below(big_mul(at.v, at.s), 30);
}

/* Of either mass, over the density at z >= 0. */
static big mass_ratio(site at, bool central)
{
    return big_mul(at.z, central ? central_series(at) : outer_fraction(at));
}

/* The mass beyond z >= 0, over the density. */
static big outer_ratio(site at, big log_p)
{
    big ratio = mass_ratio(at, is_central(at));
    return is_central(at) ? big_sub(half(big_exp(big_neg(log_p))), ratio) : ratio;
}

/* dz/dv at a fixed probability. */
static big pathwise(big z, big v)
{
    if (mpfr_zero_p(z)) {
        return z;
    }
    int mark = big_mark();
    big size = big_abs(z);
    bool central = is_central(site_at(size, v));
    big step = big_scaled(v, -DIFFERENCE_BITS);
    site ends[] = {site_at(size, big_sub(v, step)), site_at(size, big_add(v, step))};
    big ratios[] = {mass_ratio(ends[0], central), mass_ratio(ends[1], central)};
    big rise = big_add(big_sub(log_density(ends[1]), log_density(ends[0])),
                       big_log(big_div(ratios[1], ratios[0])));
    big slope = big_div(big_mul(big_add(ratios[0], ratios[1]), rise), big_scaled(step, 2));
    return big_keep(mark, central == big_above(z, 0) ? big_neg(slope) : slope);
}

void answer_student_t_grad(const question *q)
{
    give(q, 0, 0, pathwise(argument(q, 0), argument(q, 1)), NULL);
}

void answer_student_t_cdf(const question *q)
{
    site at = site_of_question(q);
    big log_p = log_density(at);
    big in_x = big_inverse(argument(q, 3));
    outer_tail outer = {big_above(at.z, 0), outer_ratio(site_at(big_abs(at.z), at.v), log_p), NULL};
    tail_slopes s = {
        4, {in_x, big_neg(pathwise(at.z, at.v)), big_neg(in_x), big_neg(big_mul(at.z, in_x))}};
    give_tails(q, log_p, outer, &s);
}

/* A start that is nearly right saves most of the steps. */
static big library_log_z(const question *q, sg_tail tail)
{
    subject s = call_subject(SG_IMPL_CALL_student_t_quantile, SG_X, SG_F64);
    s.tail = tail;
    s.output = 0;
    sample p = {.arg = {q->arg[0][0], q->arg[1][0], 0, 1}};
    evaluate(&s, &p, 1);
    return big_of(isnormal(p.result) ? log(fabs(p.result)) : 700);
}

/* Newton's method on the log of the outer tail, which is concave in log z. */
static big find_log_z(const question *q, sg_tail tail, big log_tail)
{
    int mark = big_mark();
    big t = library_log_z(q, tail);
    for (int k = 0; k < MAX_NEWTON_STEPS; k++) {
        site at = site_at(big_exp(t), argument(q, 1));
        big log_p = log_density(at);
        big ratio = outer_ratio(at, log_p);
        big step = big_mul(big_sub(big_add(log_p, big_log(ratio)), log_tail), big_div(ratio, at.z));
        big next = big_min(big_add(t, step), big_of(greatest_log_z));
        bool is_done = big_below(big_abs(big_sub(next, t)), 1e-12);
        t = big_keep(mark, next);
        if (is_done) {
            return t;
        }
    }
    harness_fail("the reference of student_t_quantile found no root at p = %a, df = %a",
                 q->arg[0][0], q->arg[1][0]);
}

static void give_quantile(const question *q, sg_tail tail)
{
    big given = argument(q, 0);
    big log_given = is_log_tail(tail) ? given : big_log(given);
    big log_rest = big_log(big_neg(big_fn(mpfr_expm1, log_given)));
    bool is_outer = mpfr_less_p(log_given, log_rest);
    big log_tail = is_outer ? log_given : log_rest;
    big log_z = q->arg[0][0] == 0.5 ? NULL : find_log_z(q, tail, log_tail);
    site at = site_at(log_z == NULL ? big_of(0) : big_exp(log_z), argument(q, 1));
    big z = is_upper_tail(tail) == is_outer ? at.z : big_neg(at.z);

    big log_factor = is_log_tail(tail) ? big_sub(log_given, log_tail) : big_neg(log_tail);
    big dz_dp = big_mul(outer_ratio(at, log_density(at)), big_exp(log_factor));
    big loc = argument(q, 2);
    big scale = argument(q, 3);
    const answer answers[] = {
        {tail, 0, .value = big_add(loc, big_mul(scale, z)), .window = big_abs(loc),
         .log_draw = big_above(at.z, 1) ? log_z : NULL},
        {tail, 1, .value = big_mul(scale, is_upper_tail(tail) ? big_neg(dz_dp) : dz_dp)},
        {tail, 2, .value = big_mul(scale, pathwise(z, at.v))},
        {tail, 3, .value = big_of(1)},
        {tail, 4, .value = z},
    };
    for (size_t k = 0; k < sizeof answers / sizeof *answers; k++) {
        q->hear(q->listener, &answers[k]);
    }
}

void answer_student_t_quantile(const question *q)
{
    int mark = big_mark();
    for (sg_tail tail = SG_CDF; tail <= SG_LOG_SF; tail++) {
        if (can_be_tail(q->arg[0][0], tail)) {
            give_quantile(q, tail);
            big_release(mark);
        }
    }
}

static big value_window(big scale)
{
    return big_plus(1, big_scaled(big_abs(big_log(scale)), -4));
}

/* (v + 1) y / v */
static big stiffness(site at)
{
    return big_div(big_mul(big_plus(1, at.v), at.y), at.v);
}

void answer_student_t_log_prob(const question *q)
{
    site at = site_of_question(q);
    big scale = argument(q, 3);
    give(q, 0, 0, big_sub(log_density(at), big_log(scale)), value_window(scale));

    big in_loc = big_div(big_mul(stiffness(at), at.z), scale);
    big rise = half(big_sub(half_step_of(big_digamma, at.v), big_div(at.y, at.v)));
    big fall = half(big_sub(at.s, at.w));
    give(q, 1, 0, big_neg(in_loc), NULL);
    give(q, 2, 0, big_sub(rise, fall), window_of_terms(rise, fall));
    give(q, 3, 0, in_loc, NULL);
    give(q, 4, 0, big_div(big_mul(big_plus(-1, big_square(at.z)), at.y), scale), NULL);
}

void answer_student_t_log_prob_hessian(const question *q)
{
    site at = site_of_question(q);
    big scale = argument(q, 3);
    big square = big_square(scale);
    big curvature = big_div(stiffness(at), square);
    big x_x = big_mul(curvature, big_sub(at.w, at.y));
    big x_x_window = big_scaled(curvature, -4);
    big x_scale = big_times(2, big_mul(curvature, big_mul(at.z, at.y)));
    big df_loc = big_div(
        big_mul(big_mul(at.z, big_plus(-1, big_square(at.z))), big_square(big_div(at.y, at.v))),
        scale);
    big rise = half(big_div(big_square(at.w), at.v));
    big fall = big_add(big_scaled(half_step_of(big_trigamma, at.v), -2),
                       half(big_square(big_div(at.y, at.v))));
    big scale_scale = big_sub(big_sub(big_inverse(square), big_mul(curvature, big_square(at.z))),
                              big_mul(at.z, x_scale));

    give(q, 0, 0, x_x, x_x_window);
    give(q, 1, 0, big_neg(df_loc), NULL);
    give(q, 2, 0, big_neg(x_x), x_x_window);
    give(q, 3, 0, x_scale, NULL);
    give(q, 4, 0, big_add(rise, fall), window_of_terms(rise, fall));
    give(q, 5, 0, df_loc, NULL);
    give(q, 6, 0, big_mul(at.z, df_loc), NULL);
    give(q, 7, 0, x_x, x_x_window);
    give(q, 8, 0, big_neg(x_scale), NULL);
    give(q, 9, 0, scale_scale, big_scaled(big_div(at.y, square), -4));
}

void answer_student_t_entropy(const question *q)
{
    big v = argument(q, 0);
    big scale = argument(q, 1);
    big power = half(big_plus(1, v));
    big standard = big_sub(big_mul(power, half_step_of(big_digamma, v)), log_peak(v));
    give(q, 0, 0, big_add(standard, big_log(scale)), value_window(scale));
    give(q, 1, 0, half(big_add(big_mul(power, half_step_of(big_trigamma, v)), big_inverse(v))),
         NULL);
    give(q, 2, 0, big_inverse(scale), NULL);
}

void answer_student_t_entropy_hessian(const question *q)
{
    big v = argument(q, 0);
    big steps = big_add(half_step_of(big_trigamma, v),
                        big_mul(half(big_plus(1, v)), half_step_of(big_tetragamma, v)));
    give(q, 0, 0, big_sub(big_scaled(steps, -2), half(big_inverse(big_square(v)))), NULL);
    give(q, 1, 0, big_of(0), NULL);
    give(q, 2, 0, big_neg(big_inverse(big_square(argument(q, 1)))), NULL);
}
