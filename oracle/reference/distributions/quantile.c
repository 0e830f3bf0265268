/* Newton's method on the log of the smaller tail. That is concave, so it converges from any start,
 * and the start decides only how long it takes. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/quantile.h"

#include "harness/evaluate.h"
#include "harness/fail.h"

#include <math.h>

enum { MAX_STEPS = 100, BISECTIONS = 32 };

static const double tolerance = 1e-18;

/* A start that is nearly right saves most of the quadratures. */
static double library_root(const question *q, sg_tail tail, const distribution *of)
{
    subject s = call_subject(of->quantile, SG_LOG_X, SG_F64);
    s.tail = tail;
    s.output = 0;
    sample p = {0};
    for (int k = 0; k < argument_count(&s); k++) {
        p.arg[k] = q->arg[k][0];
    }
    evaluate(&s, &p, 1);
    return p.result;
}

/* Where the density has fallen from its peak by the tail's own factor. That lies just outside the
 * root, by Chernoff's bound. The bisection is on the log of the distance from the mode. */
static big chernoff_point(const distribution *of, bool is_upper, big log_tail)
{
    big sought = big_add(of->log_kernel(of, of->draw_at(of->mode)), log_tail);
    double inside = -400;
    double outside = 1500;
    int mark = big_mark();
    for (int k = 0; k < BISECTIONS; k++) {
        double middle = (inside + outside) / 2;
        big t = big_add(of->mode, big_times(is_upper ? 1 : -1, big_exp(big_of(middle))));
        *(mpfr_less_p(of->log_kernel(of, of->draw_at(t)), sought) ? &outside : &inside) = middle;
        big_release(mark);
    }
    return big_add(of->mode, big_times(is_upper ? 1 : -1, big_exp(big_of(outside))));
}

/* An f64 cannot hold a root that overflows, or resolve one in a peak this narrow. */
static big first_guess(const question *q, sg_tail tail, const distribution *of, bool is_upper,
                       big log_tail)
{
    double guess = library_root(q, tail, of);
    bool is_narrow = big_above(of->b != NULL ? big_min(of->a, of->b) : of->a, 1e24);
    return isfinite(guess) && !is_narrow ? big_of(guess) : chernoff_point(of, is_upper, log_tail);
}

static bool is_negligible(big change, big size)
{
    return !big_above(big_div(big_abs(change), big_plus(1, big_abs(size))), tolerance);
}

root find_root(const question *q, sg_tail tail, const distribution *of)
{
    big log_given = is_log_tail(tail) ? argument(q, 0) : big_log(argument(q, 0));
    bool is_smaller = big_below(log_given, -log(2));
    big log_tail = is_smaller ? log_given : big_log(big_neg(big_fn(mpfr_expm1, log_given)));
    bool is_upper = is_upper_tail(tail) == is_smaller;
    big given_over_tail =
        big_exp(is_log_tail(tail) ? big_sub(log_given, log_tail) : big_neg(log_tail));

    int mark = big_mark();
    big t = big_keep(mark, first_guess(q, tail, of, is_upper, log_tail));
    for (int k = 0; k < MAX_STEPS; k++) {
        draw d = of->draw_at(t);
        outer_tail outer = of->outer(of, d);
        tail_forms here =
            tail_on_side(big_sub(of->log_kernel(of, d), of->log_normal), outer, is_upper);
        big shortfall = big_sub(log_tail, here.log);
        big step = big_div(shortfall, here.hazard);
        if (is_negligible(shortfall, log_tail) && is_negligible(step, t)) {
            big dt_dp = big_div(given_over_tail, here.hazard);
            return (root){t, d, is_upper_tail(tail) ? big_neg(dt_dp) : dt_dp, outer.gradient};
        }
        t = big_keep(mark, is_upper ? big_sub(t, step) : big_add(t, step));
    }
    harness_fail("the reference of %s found no root at p = %a, a = %a, b = %a",
                 sg_impl_describe(of->quantile)->name, q->arg[0][0], q->arg[1][0],
                 of->b != NULL ? q->arg[2][0] : NAN);
}

static void give_quantile(const question *q, sg_tail tail, const distribution *of)
{
    root r = find_root(q, tail, of);
    bool is_plain = q->variate == SG_X;
    answer value = {.tail = tail, .value = r.t, .window = big_of(1)};
    if (is_plain) {
        value = (answer){.tail = tail, .value = r.draw.x, .log_draw = r.t};
    }
    q->hear(q->listener, &value);

    big dx_dt = r.draw.y != NULL ? big_mul(r.draw.x, r.draw.y) : r.draw.x;
    for (int output = 1; output < sg_impl_describe(of->quantile)->output_count; output++) {
        if (q->wanted_output >= 0 && q->wanted_output != output) {
            continue;
        }
        big known = output == 1 ? r.dt_dp : output == 2 ? r.dt_da : NULL;
        big slope = known != NULL ? known : of->pathwise(of, r.draw, output - 2);
        answer a = {tail, output, .value = is_plain ? big_mul(dx_dt, slope) : slope};
        q->hear(q->listener, &a);
    }
}

void give_quantiles(const question *q, const distribution *of)
{
    int mark = big_mark();
    for (sg_tail tail = SG_CDF; tail <= SG_LOG_SF; tail++) {
        if (can_be_tail(q->arg[0][0], tail)) {
            give_quantile(q, tail, of);
            big_release(mark);
        }
    }
}
