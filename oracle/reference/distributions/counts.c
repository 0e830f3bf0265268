/* The references of the Poisson and negative binomial distributions. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "harness/fail.h"
#include "oracle/reference/distributions/count_terms.h"
#include "oracle/reference/distributions/outer_tail.h"
#include "oracle/reference/distributions/terms.h"
#include "oracle/reference/quadrature.h"

void answer_poisson_log_prob(const question *q)
{
    big k = argument(q, 0);
    big rate = argument(q, 1);
    big log_rate = big_log(rate);
    polygamma_at next = digamma_at(big_plus(1, k));
    give(q, 0, 0, big_sub(big_sub(big_mul(k, log_rate), rate), big_lgamma(next.z)), NULL);
    give(q, 1, 0, big_sub(log_rate, next.psi), window_of_term(big_sub(next.psi, big_log(next.z))));
    give(q, 2, 0, big_div(big_sub(k, rate), rate), NULL);
}

void answer_poisson_log_prob_hessian(const question *q)
{
    big k = argument(q, 0);
    big rate = argument(q, 1);
    give(q, 0, 0, big_neg(big_trigamma(big_plus(1, k))), NULL);
    give(q, 1, 0, big_inverse(rate), NULL);
    give(q, 2, 0, big_neg(big_div(k, big_square(rate))), NULL);
}

/* Gives the value and the slope in k, and as `output` the slope in r, plus `drift`. */
static void give_negative_binomial(const question *q, big r, draw trial, int output, big drift)
{
    big k = argument(q, 0);
    polygamma_at own = digamma_at(r);
    polygamma_at n = digamma_at(big_add(r, k));
    polygamma_at next = digamma_at(big_plus(1, k));
    big coefficient = big_sub(big_sub(big_lgamma(n.z), big_lgamma(r)), big_lgamma(next.z));
    big kernel = big_add(big_mul(r, trial.log_y), big_mul(k, trial.log_x));
    give(q, 0, 0, big_add(coefficient, kernel), NULL);
    give(q, 1, 0, big_add(big_sub(n.psi, next.psi), trial.log_x),
         window_of_term(rise_of_digamma_rest(next, n)));
    give(q, output, 0, big_add(big_add(big_sub(n.psi, own.psi), trial.log_y), drift),
         window_of_term(rise_of_digamma_rest(own, n)));
}

void answer_negative_binomial_log_prob(const question *q)
{
    big r = argument(q, 1);
    draw trial = draw_at_logit(argument(q, 2));
    give_negative_binomial(q, r, trial, 2, big_of(0));
    big rise = big_mul(argument(q, 0), trial.y);
    big fall = big_mul(r, trial.x);
    give(q, 3, 0, big_sub(rise, fall), window_of_term(big_min(big_of(0.5), fall)));
}

void answer_negative_binomial2_log_prob(const question *q)
{
    big mean = argument(q, 1);
    big r = argument(q, 2);
    big drift = big_div(big_sub(mean, argument(q, 0)), big_add(r, mean));
    give_negative_binomial(q, r, trial_at_mean(mean, r), 3, drift);
    give(q, 2, 0, big_neg(big_mul(drift, big_div(r, mean))), NULL);
}

void answer_negative_binomial_log_prob_hessian(const question *q)
{
    big k = argument(q, 0);
    big r = argument(q, 1);
    draw trial = draw_at_logit(argument(q, 2));
    polygamma_at n = trigamma_at(big_add(r, k));
    give(q, 0, 0, big_sub(n.psi, big_trigamma(big_plus(1, k))), NULL);
    give(q, 1, 0, n.psi, NULL);
    give(q, 2, 0, trial.y, NULL);
    give(q, 3, 0, big_sub(n.psi, big_trigamma(r)), NULL);
    give(q, 4, 0, big_neg(trial.x), NULL);
    give(q, 5, 0, big_neg(big_mul(n.z, big_mul(trial.x, trial.y))), NULL);
}

void answer_negative_binomial2_log_prob_hessian(const question *q)
{
    big k = argument(q, 0);
    big mean = argument(q, 1);
    polygamma_at r = trigamma_at(argument(q, 2));
    polygamma_at n = trigamma_at(big_add(r.z, k));
    big whole = big_add(r.z, mean);
    big over_whole = big_inverse(whole);
    big pull = big_div(n.z, big_square(whole));
    give(q, 0, 0, big_sub(n.psi, big_trigamma(big_plus(1, k))), NULL);
    give(q, 1, 0, big_sub(big_inverse(mean), over_whole), NULL);
    give(q, 2, 0, big_sub(n.psi, over_whole), window_of_term(big_sub(n.psi, big_inverse(n.z))));
    give(q, 3, 0, big_sub(pull, big_div(k, big_square(mean))),
         window_of_term(big_div(r.z, big_square(whole))));
    give(q, 4, 0, big_div(big_sub(k, mean), big_square(whole)), NULL);
    big of_powers = big_add(big_sub(big_inverse(r.z), big_scaled(over_whole, 1)), pull);
    give(q, 5, 0, big_add(big_sub(n.psi, r.psi), of_powers),
         window_of_term(rise_of_trigamma_rest(r, n)));
}

/* A count's lower tail is the upper tail of a Gamma or a Beta. */

void answer_poisson_cdf(const question *q)
{
    big a = big_plus(1, argument(q, 0));
    draw d = gamma_draw(q->arg[1][0], SG_X);
    outer_tail outer = gamma_outer_tail(d, a);
    outer.is_upper = !outer.is_upper;
    big log_density = big_sub(big_sub(big_mul(a, d.log_x), d.x), big_lgamma(a));
    tail_slopes s = {2, {outer.gradient, big_neg(big_inverse(d.x))}};
    give_tails(q, log_density, outer, &s);
}

/* The count's outer tail, and the slopes of its lower tail over the density of the logit. */
typedef struct {
    big log_density;
    outer_tail outer;
    big in_count, in_r;
} trials_tail;

static trials_tail trials_tail_of(big a, big r, draw trial)
{
    outer_tail of_successes = beta_outer_tail(trial, a, r);
    outer_tail of_failures = beta_outer_tail(reflected(trial), r, a);
    of_successes.is_upper = !of_successes.is_upper;
    big kernel = big_add(big_mul(a, trial.log_x), big_mul(r, trial.log_y));
    return (trials_tail){big_sub(kernel, big_lbeta(a, r)),
                         mpfr_less_p(of_successes.ratio, of_failures.ratio) ? of_successes
                                                                            : of_failures,
                         of_successes.gradient, big_neg(of_failures.gradient)};
}

void answer_negative_binomial_cdf(const question *q)
{
    trials_tail t =
        trials_tail_of(big_plus(1, argument(q, 0)), argument(q, 1), draw_at_logit(argument(q, 2)));
    tail_slopes s = {3, {t.in_count, t.in_r, big_of(-1)}};
    give_tails(q, t.log_density, t.outer, &s);
}

typedef struct {
    big a, r;
    draw trial;
    double direction;
} outward_path;

/* z - 1 - log z */
static big unit_deviance(big z)
{
    return big_sub(big_plus(-1, z), big_log(z));
}

/* At a fixed mean, the slope in r of the logit's log density is a constant less this weight. */
static void along_path(mpfr_ptr weight, mpfr_ptr exponent, mpfr_srcptr distance, const void *data)
{
    const outward_path *path = data;
    int mark = big_mark();
    big step = big_times(path->direction, distance);
    big n = big_add(path->a, path->r);
    big growth = big_add(path->trial.y, big_mul(path->trial.x, big_exp(step)));
    big z = big_div(big_mul(n, path->trial.y), big_mul(path->r, growth));
    mpfr_set(weight, unit_deviance(z), MPFR_RNDN);
    mpfr_sub(exponent, big_mul(path->a, step), big_mul(n, big_log(growth)), MPFR_RNDN);
    big_release(mark);
}

/* The lower tail's slope at a fixed mean is the difference of those in r and in the logit. Where
 * that leaves too few of the quadrature's 20 digits, it is taken under the integral. */
static big slope_at_fixed_mean(const trials_tail *t, big a, big r, draw trial)
{
    if (!big_above(a, 1)) {
        return big_neg(big_div(unit_deviance(trial.y), big_mul(r, trial.x))); /* of q^r */
    }
    big difference = big_add(t->in_r, big_inverse(r));
    if (big_below(r, 4) || big_above(big_abs(big_mul(difference, r)), 1e-5)) {
        return difference;
    }
    bool is_below_mode = mpfr_less_p(big_mul(r, trial.x), big_mul(a, trial.y));
    outward_path path = {a, r, trial, is_below_mode ? -1 : 1};
    MPFR_DECL_INIT(integral, QUADRATURE_BITS);
    MPFR_DECL_INIT(mass, QUADRATURE_BITS);
    if (!integrate_decaying(integral, mass, &(integrand){along_path, &path, QUADRATURE_BITS})) {
        harness_fail("the slope in the concentration did not converge at k + 1 = %.17g, r = %.17g",
                     mpfr_get_d(a, MPFR_RNDN), mpfr_get_d(r, MPFR_RNDN));
    }
    big rise = rise_of_digamma_rest(digamma_at(r), digamma_at(big_add(a, r)));
    return big_times(path.direction, big_sub(big_mul(rise, mass), integral));
}

/* Gives the slope in the concentration a window, which is a multiple of the slope in the mean. */
typedef struct {
    const question *asked;
    big multiple, of_mean;
} window_adder;

static void hear_with_window(void *listener, const answer *heard)
{
    window_adder *adder = listener;
    answer a = *heard;
    if (a.output == 2) {
        adder->of_mean = a.value;
    }
    if (a.output == 3 && adder->asked->arg[0][0] > 0) {
        a.window = big_abs(big_mul(adder->multiple, adder->of_mean));
    }
    adder->asked->hear(adder->asked->listener, &a);
}

void answer_negative_binomial2_cdf(const question *q)
{
    big a = big_plus(1, argument(q, 0));
    big mean = argument(q, 1);
    big r = argument(q, 2);
    draw trial = trial_at_mean(mean, r);
    trials_tail t = trials_tail_of(a, r, trial);
    tail_slopes s = {
        3, {t.in_count, big_neg(big_inverse(mean)), slope_at_fixed_mean(&t, a, r, trial)}};

    big spread = big_fn(mpfr_sqrt, big_div(a, big_mul(r, big_add(a, r))));
    window_adder adder = {q, window_of_term(big_mul(big_min(big_of(1), spread), big_div(mean, r))),
                          NULL};
    question windowed = *q;
    windowed.hear = hear_with_window;
    windowed.listener = &adder;
    give_tails(&windowed, t.log_density, t.outer, &s);
}
