/* The truncated normal, by its textbook formulas at a precision that outlasts their cancellation.
 */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "harness/fail.h"
#include "oracle/reference/distributions/common.h"
#include "oracle/reference/distributions/normal_interval.h"

#include <float.h>
#include <math.h>

enum { LEAST_BITS = 128, MOST_NEWTON_STEPS = 60 };

typedef struct {
    big loc, scale;
    normal_interval whole;
    big variance;
    big excess; /* E z^2, less z^2 at the mode */
} model;

/* An infinite end is stood in for by one where MPFR's density has underflowed. */
static big standard(double x, big loc, big scale)
{
    return isinf(x) ? big_scaled(big_of(copysign(1, x)), 4000)
                    : big_div(big_sub(big_of(x), loc), scale);
}

static double bits_below_one(double size)
{
    return size > 0 && size < 1 ? -log2(size) : 0;
}

/* The fourth central moment is left over from terms that are greater by the fifth power of the
 * width, and the eighth of the mode. An odd one also shrinks with the distance from symmetry. */
static model model_of(const question *q, int first, double more_bits)
{
    double loc = q->arg[first][0];
    double scale = q->arg[first + 1][0];
    double low = q->arg[first + 2][0];
    double high = q->arg[first + 3][0];
    double mode = fmax(1, fmax(low - loc, loc - high) / scale);
    double lopsided = fmin(1, fabs((low + high) - 2 * loc) / (high - low));
    double bits = LEAST_BITS + more_bits + 5 * bits_below_one((high - low) / scale) +
                  8 * log2(mode) + (lopsided > 0 ? bits_below_one(lopsided) : DBL_MANT_DIG);
    big_begin((mpfr_prec_t)bits);

    model m = {.loc = big_of(loc), .scale = big_of(scale)};
    big a = standard(low, m.loc, m.scale);
    big b = standard(high, m.loc, m.scale);
    m.whole = normal_interval_of(a, b, big_sub(b, a));
    m.variance = big_sub(m.whole.square, big_square(m.whole.mean));
    m.excess = big_sub(m.whole.square, big_square(m.whole.peak));
    return m;
}

/* Gives a result that is in standard units, times the scale to a power. */
static void give_scaled(const question *q, const model *m, int output, int power, big value,
                        big window)
{
    int mark = big_mark();
    big factor = big_pow(m->scale, big_of(power));
    give(q, output, 0, big_mul(factor, value), window != NULL ? big_mul(factor, window) : NULL);
    big_release(mark);
}

static big log_density_at_mode(const model *m)
{
    return big_neg(big_log(big_mul(m->whole.mass, m->scale)));
}

void answer_truncated_normal_log_prob(const question *q)
{
    model m = model_of(q, 1, 0);
    const normal_interval *v = &m.whole;
    big z = standard(q->arg[0][0], m.loc, m.scale);
    big top = log_density_at_mode(&m);
    give(q, 0, 0, big_sub(top, normal_fall(z, v->peak)), big_plus(1, big_scaled(big_abs(top), -4)));
    give_scaled(q, &m, 1, -1, big_neg(z), NULL);
    give_scaled(q, &m, 2, -1, big_sub(z, v->mean), big_scaled(big_fn(mpfr_sqrt, m.variance), -4));
    give_scaled(q, &m, 3, -1, big_sub(big_square(z), v->square), big_scaled(m.excess, -4));
    give_scaled(q, &m, 4, -1, v->at_a, NULL);
    give_scaled(q, &m, 5, -1, big_neg(v->at_b), NULL);
}

/* The slopes of E z and of E z^2, in loc and in the scale, with z held in its first units. */
typedef struct {
    big z_with_square, square_variance;
} covariances;

static covariances covariances_of(const normal_interval *v)
{
    return (covariances){big_sub(next_normal_moment(v, 3, v->mean), big_mul(v->mean, v->square)),
                         big_sub(next_normal_moment(v, 4, v->square), big_square(v->square))};
}

static big times_gap(big weight, big left, big right)
{
    return big_mul(weight, big_sub(left, right));
}

void answer_truncated_normal_log_prob_hessian(const question *q)
{
    model m = model_of(q, 1, 0);
    const normal_interval *v = &m.whole;
    covariances c = covariances_of(v);
    big z = standard(q->arg[0][0], m.loc, m.scale);
    const big seconds[][2] = {
        {big_of(-1), NULL},
        {big_of(1), NULL},
        {big_times(2, z), NULL},
        {big_of(0), NULL},
        {big_of(0), NULL},
        {big_neg(m.variance), NULL},
        {big_sub(times_gap(big_of(2), v->mean, z), c.z_with_square),
         window_of_terms(big_times(2, big_fn(mpfr_sqrt, m.variance)), c.z_with_square)},
        {times_gap(v->at_a, v->a, v->mean), NULL},
        {times_gap(v->at_b, v->mean, v->b), NULL},
        {big_sub(times_gap(big_of(3), v->square, big_square(z)), c.square_variance),
         window_of_terms(big_times(3, m.excess), c.square_variance)},
        {times_gap(v->at_a, big_square(v->a), v->square),
         big_scaled(big_mul(v->at_a, m.excess), -4)},
        {times_gap(v->at_b, v->square, big_square(v->b)),
         big_scaled(big_mul(v->at_b, m.excess), -4)},
        {times_gap(v->at_a, v->at_a, v->a), NULL},
        {big_neg(big_mul(v->at_a, v->at_b)), NULL},
        {big_mul(v->at_b, big_add(v->at_b, v->b)), NULL},
    };
    for (int k = 0; k < (int)(sizeof seconds / sizeof *seconds); k++) {
        give_scaled(q, &m, k, -2, seconds[k][0], seconds[k][1]);
    }
}

void answer_truncated_normal_mean(const question *q)
{
    model m = model_of(q, 0, 0);
    const normal_interval *v = &m.whole;
    double mode = fmin(fmax(q->arg[0][0], q->arg[2][0]), q->arg[3][0]);
    big shift = times_gap(m.scale, v->mean, v->peak);
    give(q, 0, 0, big_plus(mode, shift), big_scaled(big_abs(shift), -4));
    give(q, 1, 0, m.variance, NULL);
    give(q, 2, 0, covariances_of(v).z_with_square, NULL);
    give(q, 3, 0, times_gap(v->at_a, v->mean, v->a), NULL);
    give(q, 4, 0, times_gap(v->at_b, v->b, v->mean), NULL);
}

void answer_truncated_normal_variance(const question *q)
{
    model m = model_of(q, 0, 0);
    const normal_interval *v = &m.whole;
    covariances c = covariances_of(v);
    big twice_mean = big_times(2, v->mean);
    give_scaled(q, &m, 0, 2, m.variance, NULL);
    give_scaled(q, &m, 1, 1, big_sub(c.z_with_square, big_mul(twice_mean, m.variance)), NULL);
    give_scaled(q, &m, 2, 1, big_sub(c.square_variance, big_mul(twice_mean, c.z_with_square)),
                NULL);
    give_scaled(q, &m, 3, 1, times_gap(v->at_a, m.variance, big_square(big_sub(v->a, v->mean))),
                NULL);
    give_scaled(q, &m, 4, 1, times_gap(v->at_b, big_square(big_sub(v->b, v->mean)), m.variance),
                NULL);
}

void answer_truncated_normal_entropy(const question *q)
{
    model m = model_of(q, 0, 0);
    const normal_interval *v = &m.whole;
    covariances c = covariances_of(v);
    big half = big_of(0.5);
    big level = big_plus(-2, v->square);
    give(q, 0, 0, big_sub(big_mul(half, m.excess), log_density_at_mode(&m)), big_of(1));
    give_scaled(q, &m, 1, -1, big_mul(half, c.z_with_square), NULL);
    give_scaled(q, &m, 2, -1, big_mul(half, c.square_variance), NULL);
    give_scaled(q, &m, 3, -1, times_gap(big_mul(half, v->at_a), level, big_square(v->a)), NULL);
    give_scaled(q, &m, 4, -1, times_gap(big_mul(half, v->at_b), big_square(v->b), level), NULL);
}

/* Tails ------------------------------------------------------------------------------------- */

/* A point, with its distances from both ends. */
typedef struct {
    big z, from_low, to_high;
} point;

/* Both tails at a point, the lower one first. */
typedef struct {
    big mass[2], log_mass[2];
    big density;
    big slope[4]; /* of the lower tail, in each parameter */
    big scale_window;
} tails;

/* Far beyond every format, a density stops falling. It is then a factor of its tail, and cancels
 * from quotients as the true one would. */
static big held_decay(big fall)
{
    return big_exp(big_neg(big_min(fall, big_of(1e6))));
}

static tails tails_at(const model *m, point x)
{
    const normal_interval *v = &m->whole;
    const normal_interval sides[] = {normal_interval_of(v->a, x.z, x.from_low),
                                     normal_interval_of(x.z, v->b, x.to_high)};
    tails t;
    for (int k = 0; k < 2; k++) {
        big share = big_div(sides[k].mass, v->mass);
        big fall = normal_fall(sides[k].peak, v->peak);
        t.mass[k] = big_mul(share, held_decay(fall));
        t.log_mass[k] = big_sub(big_log(share), fall);
    }
    int less = big_below(t.mass[0], 0.5) ? 0 : 1;
    t.log_mass[1 - less] = big_fn(mpfr_log1p, big_neg(t.mass[less]));
    t.density = big_div(held_decay(normal_fall(x.z, v->peak)), v->mass);

    big both = big_mul(t.mass[0], t.mass[1]);
    big peak_square = big_square(v->peak);
    t.slope[0] = times_gap(both, sides[0].mean, sides[1].mean);
    t.slope[1] = times_gap(both, sides[0].square, sides[1].square);
    t.slope[2] = big_neg(big_mul(both, sides[0].at_a));
    t.slope[3] = big_neg(big_mul(both, sides[1].at_b));
    t.scale_window = big_mul(both, window_of_terms(big_sub(sides[0].square, peak_square),
                                                   big_sub(sides[1].square, peak_square)));
    return t;
}

static void give_of_tail(const question *q, sg_tail tail, int output, big value, big window)
{
    q->hear(q->listener,
            &(answer){.tail = tail, .output = output, .value = value, .window = window});
}

/* The lower tail's slopes in the parameters, times a factor. */
static void give_parameter_slopes(const question *q, sg_tail tail, const tails *t, big factor)
{
    for (int k = 0; k < 4; k++) {
        give_of_tail(q, tail, 2 + k, big_mul(factor, t->slope[k]),
                     k == 1 ? big_abs(big_mul(factor, t->scale_window)) : NULL);
    }
}

static int side_of(sg_tail tail)
{
    return tail == SG_CDF || tail == SG_LOG_CDF ? 0 : 1;
}

/* The slope of a tail's form in the lower tail. */
static big slope_of_form(const tails *t, sg_tail tail)
{
    big sign = big_of(1 - 2 * side_of(tail));
    return is_log_tail(tail) ? big_div(sign, t->mass[side_of(tail)]) : sign;
}

void answer_truncated_normal_cdf(const question *q)
{
    double x = q->arg[0][0];
    double scale = q->arg[2][0];
    double nearer = fmin(x - q->arg[3][0], q->arg[4][0] - x);
    double size = fmax(1, fabs(x - q->arg[1][0]) / scale);
    model m = model_of(
        q, 1, fmin(SHORT_INTERVAL_BITS, log2(scale) - log2(fmin(nearer, scale))) + 2 * log2(size));
    point at = {standard(x, m.loc, m.scale), big_neg(standard(q->arg[3][0], big_of(x), m.scale)),
                standard(q->arg[4][0], big_of(x), m.scale)};
    tails t = tails_at(&m, at);
    for (sg_tail tail = SG_CDF; tail <= SG_LOG_SF; tail++) {
        int mark = big_mark();
        big factor = big_div(slope_of_form(&t, tail), m.scale);
        give_of_tail(q, tail, 0, (is_log_tail(tail) ? t.log_mass : t.mass)[side_of(tail)], NULL);
        give_of_tail(q, tail, 1, big_mul(factor, t.density), NULL);
        give_parameter_slopes(q, tail, &t, factor);
        big_release(mark);
    }
}

/* Quantiles --------------------------------------------------------------------------------- */

/* A point as z and its distance from b, in the frame where the smaller tail is the upper one. */
typedef struct {
    big z, gap;
} estimate;

/* The library's result changes only how long the search takes. Near the end it has too few digits,
 * and the tail's first term serves. That is held far below every format. */
static estimate first_estimate(const normal_interval *v, big log_tail, big guess)
{
    /* Far out Newton's method only halves an error, and the guess may have rounded to loc. */
    if (big_below(log_tail, -1e6)) {
        guess = big_fn(mpfr_sqrt, big_sub(big_square(v->peak), big_times(2, log_tail)));
    }
    big log_gap = big_add(big_add(log_tail, big_log(v->mass)), normal_fall(v->b, v->peak));
    big near = big_div(big_of(0x1p-10), big_plus(1, big_abs(v->b)));
    big gap = big_min(near, held_decay(big_neg(log_gap)));
    if (mpfr_less_p(gap, near) || mpfr_less_p(big_sub(v->b, guess), near)) {
        return (estimate){big_sub(v->b, gap), gap};
    }
    return (estimate){guess, big_sub(v->b, guess)};
}

/* Newton's method on the tail's log, which is concave. */
static estimate solve_upper_tail(const normal_interval *v, big log_tail, big guess)
{
    int mark = big_mark();
    /* Room for the two numbers that each step keeps. */
    big_of(0);
    big_of(0);
    estimate next = first_estimate(v, log_tail, guess);
    double tolerance = 0x1p-70 * fmax(1, -mpfr_get_d(log_tail, MPFR_RNDN) * 0x1p-30);
    bool is_found = big_below(next.gap, DBL_TRUE_MIN) && big_below(big_log(next.gap), -9e5);
    for (int steps = 0; steps < MOST_NEWTON_STEPS; steps++) {
        big z = big_keep(mark, next.z);
        big gap = big_keep(mark + 1, next.gap);
        if (is_found) {
            return (estimate){z, gap};
        }
        normal_interval tail = normal_interval_of(z, v->b, gap);
        big miss = big_sub(big_log(big_div(tail.mass, v->mass)),
                           big_add(normal_fall(tail.peak, v->peak), log_tail));
        big step = big_min(big_div(miss, tail.at_a), big_times(0.875, gap));
        next = (estimate){big_add(z, step), big_sub(gap, step)};
        is_found = big_below(big_abs(miss), sqrt(tolerance) * 0x1p-5) ||
                   big_below(big_abs(miss), tolerance);
    }
    harness_fail("the truncated normal's quantile has not converged from z = %g, for the log tail "
                 "%g on (%g, %g)",
                 mpfr_get_d(guess, MPFR_RNDN), mpfr_get_d(log_tail, MPFR_RNDN),
                 mpfr_get_d(v->a, MPFR_RNDN), mpfr_get_d(v->b, MPFR_RNDN));
}

static void answer_quantile_of(const question *q, const model *m, sg_tail tail)
{
    double arguments[5];
    sg_tensor in[5];
    for (int k = 0; k < 5; k++) {
        arguments[k] = q->arg[k][0];
        in[k] = sg_tensor_vector(&arguments[k], SG_F64, 1);
    }
    double x = NAN;
    sg_tensor out = sg_tensor_vector(&x, SG_F64, 1);
    sg_truncated_normal_quantile(NULL, tail, &in[0], &in[1], &in[2], &in[3], &in[4], &out, NULL,
                                 NULL, NULL, NULL, NULL);

    big log_given = is_log_tail(tail) ? argument(q, 0) : big_log(argument(q, 0));
    bool is_given = big_below(log_given, log(0.5));
    big log_tail = is_given ? log_given : big_log(big_neg(big_fn(mpfr_expm1, log_given)));
    int side = is_given ? side_of(tail) : 1 - side_of(tail);
    big sign = big_of(2 * side - 1);
    normal_interval v = m->whole;
    if (side == 0) {
        v = (normal_interval){big_neg(v.b), big_neg(v.a), big_neg(v.peak), .mass = v.mass};
    }
    estimate found = solve_upper_tail(&v, log_tail, big_mul(sign, standard(x, m->loc, m->scale)));

    big z = big_mul(sign, found.z);
    big rest = big_sub(found.z, v.a);
    tails t = tails_at(m, side == 0 ? (point){z, found.gap, rest} : (point){z, rest, found.gap});
    big value = big_below(found.gap, 1)
                    ? big_sub(argument(q, 3 + side), big_mul(big_mul(sign, m->scale), found.gap))
                    : big_add(m->loc, big_mul(m->scale, z));
    big per_mass = big_div(m->scale, t.density);
    big weight = big_scaled(big_neg(big_min(log_tail, big_of(-1))), -4);
    give_of_tail(q, tail, 0, value, big_mul(weight, big_mul(t.mass[side], per_mass)));
    give_of_tail(q, tail, 1, big_div(per_mass, slope_of_form(&t, tail)), NULL);
    give_parameter_slopes(q, tail, &t, big_neg(big_inverse(t.density)));
}

void answer_truncated_normal_quantile(const question *q)
{
    model m = model_of(q, 1, SHORT_INTERVAL_BITS + log2(fmax(1, -q->arg[0][0])));
    for (sg_tail tail = SG_CDF; tail <= SG_LOG_SF; tail++) {
        int mark = big_mark();
        if (is_log_tail(tail) == (q->arg[0][0] < 0)) {
            answer_quantile_of(q, &m, tail);
        }
        big_release(mark);
    }
}
