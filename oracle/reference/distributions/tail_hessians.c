/* The Hessians of CDFs, draws and quantiles, by the chain rule from the l of tail_moments.h. Here z
 * is a draw as the variate holds it, and V the tail that was asked for. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/quantile.h"
#include "oracle/reference/distributions/tail_moments.h"

/* Each window is this power of two times the size that oracle/windows.c gives. */
enum { WINDOW_EXPONENT = -32 };

/* Derivatives are signed, and t is log x or logit x in both tails. */
typedef struct {
    const question *q;
    const family *of;
    tail_moments l;
    big l_t;
    big stretch;        /* dz/dt */
    big lead;           /* the slope in t of the log density of z */
    big bend;           /* the slope in t of log |dl/dz| */
    big bend_size;      /* its terms' */
    big second_size[3]; /* likewise, of l.second */
} place;

/* trigamma(z + 1) to within 11%, which serves a window. */
static big rough_trigamma(big z)
{
    return big_inverse(big_plus(0.5, z));
}

static void set_sizes(place *at, draw d)
{
    const family *f = at->of;
    bool is_upper = at->l.is_upper;
    big pull = f->count == 1 && !is_upper
                   ? d.x
                   : big_mul(big_plus(1, f->shape[!is_upper]), share_of_tail(f, d, is_upper));
    at->bend_size = big_div(pull, big_plus(1, at->l.hazard));
    big of_sum =
        f->count == 2 ? rough_trigamma(big_plus(1, big_add(f->shape[0], f->shape[1]))) : big_of(0);
    for (int k = 0; k < 2 * f->count - 1; k++) {
        big whole = k == 1 ? of_sum : big_sub(rough_trigamma(f->shape[k / 2]), of_sum);
        at->second_size[k] = big_add(big_abs(at->l.second[k]), whole);
    }
}

static place place_at(const question *q, const family *f, draw d)
{
    place at = {q, f, tail_moments_at(f, d), .stretch = big_of(1)};
    bool is_plain = q->variate == SG_X;
    bool is_upper = at.l.is_upper;
    double power = is_plain ? -1 : 0;
    big y = f->count == 2 ? d.y : big_of(1);
    big fall = f->count == 2 ? big_mul(big_plus(power, f->shape[1]), d.x) : d.x;
    at.lead = big_sub(big_mul(big_plus(power, f->shape[0]), y), fall);
    at.l_t = is_upper ? big_neg(at.l.hazard) : at.l.hazard;

    /* The bend is lead - l_t, which would cancel far out. */
    big share = share_of_tail(f, d, is_upper);
    if (is_plain) {
        at.stretch = big_mul(d.x, y);
        share = f->count == 2 ? share_of_tail(f, d, !is_upper) : big_of(!is_upper);
    }
    at.bend = big_times(is_upper ? 1 : -1, big_add(at.l.drift, share));
    set_sizes(&at, d);
    return at;
}

static void give_entry(const place *at, sg_tail tail, int output, big factor, big value, big size)
{
    answer a = {.tail = tail, .output = output, .value = big_mul(factor, value)};
    if (size != NULL) {
        a.window = big_scaled(big_abs(big_mul(factor, size)), WINDOW_EXPONENT);
    }
    at->q->hear(at->q->listener, &a);
}

static int output_of_shapes(const place *at, int k)
{
    return 1 + at->of->count + k;
}

/* V as a function of l. */
typedef struct {
    bool is_l;
    big slope; /* V' */
    big curve; /* V'' / V' */
    big bend;  /* the slope in t of log |dV/dz| */
} tail_form;

static tail_form form_of(const place *at, sg_tail tail)
{
    bool is_outer = is_upper_tail(tail) == at->l.is_upper;
    big mass = big_exp(at->l.log);
    if (!is_log_tail(tail)) {
        return (tail_form){false, is_outer ? mass : big_neg(mass), big_of(1), at->lead};
    }
    if (is_outer) {
        return (tail_form){true, big_of(1), big_of(0), at->bend};
    }
    big slope = big_div(mass, big_fn(mpfr_expm1, at->l.log));
    return (tail_form){false, slope, big_plus(1, big_neg(slope)),
                       big_sub(at->lead, big_mul(slope, at->l_t))};
}

static void give_cdf_entries(const place *at, sg_tail tail)
{
    const tail_moments *l = &at->l;
    tail_form v = form_of(at, tail);
    big v_z = big_div(big_mul(v.slope, at->l_t), at->stretch);
    give_entry(at, tail, 0, big_div(v_z, at->stretch), v.bend, at->bend_size);
    for (int i = 0; i < at->of->count; i++) {
        if (is_log_tail(tail)) {
            big rate = big_sub(l->score[i], big_mul(v.slope, l->first[i]));
            give_entry(at, tail, 1 + i, v_z, v.is_l ? big_neg(l->shift[i]) : rate, NULL);
        } else {
            give_entry(at, tail, 1 + i, v_z, l->score[i],
                       big_fn(mpfr_sqrt, at->of->covariance[i + i]));
        }
    }
    for (int k = 0; k < 2 * at->of->count - 1; k++) {
        big product = big_mul(v.curve, big_mul(l->first[k / 2], l->first[k - k / 2]));
        give_entry(at, tail, output_of_shapes(at, k), v.slope, big_add(l->second[k], product),
                   at->second_size[k]);
    }
}

/* Along a path l(z, shapes) is fixed. `z_first` is the slope of z in the first argument. */
static void give_path_entries(const place *at, sg_tail tail, big z_first)
{
    const tail_moments *l = &at->l;
    int shapes = at->of->count == 1 ? 1 : 2;
    big h[2] = {NULL, NULL}; /* dt in each shape */
    for (int i = 0; i < shapes; i++) {
        h[i] = big_neg(big_div(l->first[i], at->l_t));
        big size = big_add(big_abs(l->shift[i]), big_mul(at->bend_size, big_abs(h[i])));
        give_entry(at, tail, 1 + i, z_first, big_sub(l->shift[i], big_mul(at->bend, h[i])), size);
    }
    for (int k = 0; k < 2 * shapes - 1; k++) {
        int mark = big_mark();
        int i = k / 2;
        int j = k - i;
        big one_way = big_mul(l->shift[i], h[j]);
        big other_way = big_mul(l->shift[j], h[i]);
        big direct =
            big_add(big_div(l->second[k], at->l_t), big_mul(at->bend, big_mul(h[i], h[j])));
        big size = big_add(big_div(at->second_size[k], l->hazard),
                           big_add(big_abs(one_way), big_abs(other_way)));
        give_entry(at, tail, output_of_shapes(at, k), at->stretch,
                   big_sub(big_add(one_way, other_way), direct), size);
        big_release(mark);
    }
}

static place place_of_argument(const question *q, const family *f)
{
    return place_at(q, f, (f->count == 1 ? gamma_draw : beta_draw)(q->arg[0][0], q->variate));
}

static void give_cdf_hessians(const question *q, int shapes)
{
    family f = family_of(q, shapes);
    place at = place_of_argument(q, &f);
    int mark = big_mark();
    for (sg_tail tail = SG_CDF; tail <= SG_LOG_SF; tail++) {
        give_cdf_entries(&at, tail);
        big_release(mark);
    }
}

static void give_sample_hessian(const question *q, int shapes)
{
    family f = family_of(q, shapes);
    place at = place_of_argument(q, &f);
    give(q, 0, 0, big_of(0), NULL);
    give_path_entries(&at, 0, big_of(1));
}

/* find_root leaves an error whose square is negligible, so one step of Newton's method follows. */
static draw refined_root(const question *q, sg_tail tail, const family *f)
{
    int mark = big_mark();
    distribution of = f->count == 1 ? gamma_distribution(f->shape[0])
                                    : beta_distribution(f->shape[0], f->shape[1]);
    big t = big_keep(mark, find_root(q, tail, &of).t);
    tail_moments l = tail_moments_at(f, of.draw_at(t));
    big sought = is_log_tail(tail) ? argument(q, 0) : big_log(argument(q, 0));
    if (is_upper_tail(tail) != l.is_upper) {
        sought = big_below(sought, -1) ? big_fn(mpfr_log1p, big_neg(big_exp(sought)))
                                       : big_log(big_neg(big_fn(mpfr_expm1, sought)));
    }
    big step = big_div(big_sub(sought, l.log), l.hazard);
    return of.draw_at(big_keep(mark, l.is_upper ? big_sub(t, step) : big_add(t, step)));
}

static void give_quantile_hessians(const question *q, int shapes)
{
    family f = family_of(q, shapes);
    int mark = big_mark();
    for (sg_tail tail = SG_CDF; tail <= SG_LOG_SF; tail++) {
        if (!can_be_tail(q->arg[0][0], tail)) {
            continue;
        }
        place at = place_at(q, &f, refined_root(q, tail, &f));
        tail_form v = form_of(&at, tail);
        big v_t = big_mul(v.slope, at.l_t);
        big z_v = big_div(at.stretch, v_t);
        give_entry(&at, tail, 0, big_div(z_v, v_t), big_neg(v.bend), at.bend_size);
        give_path_entries(&at, tail, z_v);
        big_release(mark);
    }
}

void answer_gamma_cdf_hessian(const question *q)
{
    give_cdf_hessians(q, 1);
}

void answer_beta_cdf_hessian(const question *q)
{
    give_cdf_hessians(q, 2);
}

void answer_gamma_sample_hessian(const question *q)
{
    give_sample_hessian(q, 1);
}

void answer_beta_sample_hessian(const question *q)
{
    give_sample_hessian(q, 2);
}

void answer_gamma_quantile_hessian(const question *q)
{
    give_quantile_hessians(q, 1);
}

void answer_beta_quantile_hessian(const question *q)
{
    give_quantile_hessians(q, 2);
}
