/* The CDFs. A tail moves with a shape by the density times the draw's gradient. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/outer_tail.h"

/* One tail, and q over it. */
typedef struct {
    big plain, log, hazard;
} tail_forms;

/* The lower tail's derivative in each argument, over q. */
typedef struct {
    int count;
    big at[MAX_ARGUMENTS];
} slopes;

static tail_forms complement(tail_forms t, big density)
{
    big plain = big_neg(big_fn(mpfr_expm1, t.log));
    big log = big_below(t.plain, 0.5) ? big_fn(mpfr_log1p, big_neg(t.plain)) : big_log(plain);
    return (tail_forms){plain, log, big_div(density, plain)};
}

static void give_tail(const question *q, sg_tail tail, big value, big factor, const slopes *s,
                      big value_log_tail, big log_tail)
{
    answer a = {.tail = tail, .value = value, .log_tail = value_log_tail};
    q->hear(q->listener, &a);
    for (int k = 0; k < s->count; k++) {
        a = (answer){tail, 1 + k, 0, big_mul(factor, s->at[k]), NULL, log_tail, NULL};
        q->hear(q->listener, &a);
    }
}

static void give_tails(const question *q, big log_density, outer_tail outer, const slopes *s)
{
    big density = big_exp(log_density);
    big log_outer = big_add(log_density, big_log(outer.ratio));
    tail_forms both[2] = {{big_exp(log_outer), log_outer, big_inverse(outer.ratio)}};
    both[1] = complement(both[0], density);
    big log_smaller = big_min(both[0].log, both[1].log);
    for (int k = 0; k < 2; k++) {
        const tail_forms *t = &both[k];
        bool is_upper = outer.is_upper == (k == 0);
        bool is_smaller = t->log == log_smaller;
        double sign = is_upper ? -1 : 1;
        give_tail(q, is_upper ? SG_SF : SG_CDF, t->plain, big_times(sign, density), s,
                  is_smaller ? log_smaller : NULL, log_smaller);
        give_tail(q, is_upper ? SG_LOG_SF : SG_LOG_CDF, t->log, big_times(sign, t->hazard), s,
                  is_smaller ? NULL : log_smaller, log_smaller);
    }
}

/* log x has a log-concave density, so the outer tail is at most 1 - 1/e, and its complement does
 * not cancel. */
void answer_gamma_cdf(const question *q)
{
    draw d = gamma_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    outer_tail outer = gamma_outer_tail(d, a);
    big log_density = big_sub(big_sub(big_mul(a, d.log_x), d.x), big_lgamma(a));
    slopes s = {2, {q->variate == SG_X ? big_inverse(d.x) : big_of(1), big_neg(outer.gradient)}};
    give_tails(q, log_density, outer, &s);
}

/* If x and y have the same outer tail, it leads away from the mean of logit x too, and is at most
 * 1 - 1/e. Otherwise both tails are known, and the smaller serves. */
void answer_beta_cdf(const question *q)
{
    draw d = beta_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    big b = argument(q, 2);
    outer_tail of_x = beta_outer_tail(d, a, b);
    outer_tail of_y = beta_outer_tail(reflected(d), b, a);
    of_y.is_upper = !of_y.is_upper;
    big log_density = big_sub(big_add(big_mul(a, d.log_x), big_mul(b, d.log_y)), big_lbeta(a, b));
    big logit_slope = q->variate == SG_X ? big_inverse(big_mul(d.x, d.y)) : big_of(1);
    slopes s = {3, {logit_slope, big_neg(of_x.gradient), of_y.gradient}};
    give_tails(q, log_density, mpfr_less_p(of_x.ratio, of_y.ratio) ? of_x : of_y, &s);
}
