/* Entropies and KL divergences, by their textbook formulas. Like terms are subtracted first, so
 * equal distributions give exactly 0. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/common.h"

typedef struct {
    big z, lgamma, digamma;
} shape;

static shape shape_of(big z)
{
    return (shape){z, big_lgamma(z), big_digamma(z)};
}

/* The KL between Gammas of rate 1. */
static big unit_rate_kl(shape p, shape q)
{
    return big_add(big_sub(q.lgamma, p.lgamma), big_mul(big_sub(p.z, q.z), p.digamma));
}

/* r(q) - r(p), where r(z) = digamma(z) - log z. */
static big remainder_gap(shape p, shape q)
{
    return big_sub(big_sub(q.digamma, p.digamma), big_log(big_div(q.z, p.z)));
}

void answer_gamma_entropy(const question *q)
{
    shape a = shape_of(argument(q, 0));
    big rate = argument(q, 1);
    big log_rate = big_log(rate);
    big one_minus_a = big_plus(1, big_neg(a.z));
    big at_unit_rate = big_add(big_add(a.z, a.lgamma), big_mul(one_minus_a, a.digamma));
    give(q, 0, 0, big_sub(at_unit_rate, log_rate), window_of_terms(big_of(1), log_rate));
    give(q, 1, 0, big_plus(1, big_mul(one_minus_a, big_trigamma(a.z))), NULL);
    give(q, 2, 0, big_neg(big_inverse(rate)), NULL);
}

void answer_gamma_kl(const question *q)
{
    shape p_a = shape_of(argument(q, 0));
    big p_rate = argument(q, 1);
    shape q_a = shape_of(argument(q, 2));
    big q_rate = argument(q, 3);
    big log_ratio = big_log(big_div(p_rate, q_rate));
    big rate_excess = big_div(big_sub(q_rate, p_rate), p_rate);
    big of_rates = big_add(big_mul(q_a.z, log_ratio), big_mul(p_a.z, rate_excess));
    give(q, 0, 0, big_add(unit_rate_kl(p_a, q_a), of_rates), NULL);

    big gap = big_sub(p_a.z, q_a.z);
    big trigamma = big_trigamma(p_a.z);
    /* The difference of the means, times both rates. */
    big cross = big_sub(big_mul(p_a.z, q_rate), big_mul(q_a.z, p_rate));
    give(q, 1, 0, big_add(big_mul(gap, trigamma), rate_excess),
         window_of_terms(big_div(cross, big_mul(p_a.z, p_rate)),
                         big_mul(gap, big_sub(trigamma, big_inverse(p_a.z)))));
    give(q, 2, 0, big_neg(big_div(cross, big_square(p_rate))), NULL);
    give(q, 3, 0, big_add(big_sub(q_a.digamma, p_a.digamma), log_ratio),
         window_of_terms(big_add(big_log(big_div(q_a.z, p_a.z)), log_ratio),
                         remainder_gap(p_a, q_a)));
    give(q, 4, 0, big_div(cross, big_mul(p_rate, q_rate)), NULL);
}

/* The sums of two Dirichlets' concentrations. */
typedef struct {
    shape n, m;
    big trigamma_n;
} totals;

static totals totals_of(big n, big m)
{
    return (totals){shape_of(n), shape_of(m), big_trigamma(n)};
}

/* `sign` times the derivative of the KL in alpha. */
static void give_slope_in_p(const question *q, size_t i, double sign, big alpha, big beta,
                            const totals *t)
{
    big n = t->n.z;
    big m = t->m.z;
    big trigamma = big_trigamma(alpha);
    big slope =
        big_sub(big_mul(big_sub(alpha, beta), trigamma), big_mul(big_sub(n, m), t->trigamma_n));
    big ratio = big_div(beta, alpha);
    big of_total = big_mul(n, t->trigamma_n);
    big window =
        window_of_terms(big_mul(big_sub(ratio, big_div(m, n)), of_total),
                        big_mul(big_plus(-1, ratio), big_sub(big_mul(alpha, trigamma), of_total)));
    give(q, 1, i, big_times(sign, slope), window);
}

static void give_slope_in_q(const question *q, size_t i, shape alpha, shape beta, const totals *t)
{
    big of_p = big_sub(t->n.digamma, alpha.digamma);
    big of_q = big_sub(t->m.digamma, beta.digamma);
    big log_ratio = big_log(big_div(big_mul(beta.z, t->n.z), big_mul(alpha.z, t->m.z)));
    big remainders =
        big_add(big_abs(remainder_gap(alpha, beta)), big_abs(remainder_gap(t->n, t->m)));
    give(q, 2, i, big_sub(of_p, of_q),
         big_min(window_of_terms(log_ratio, remainders), window_of_terms(of_p, of_q)));
}

/* The entropy is minus the KL to the uniform distribution, whose density is Gamma(length). */
void answer_dirichlet_entropy(const question *q)
{
    totals t = totals_of(sum_of(q->arg[0], q->length), big_of((double)q->length));
    shape one = shape_of(big_of(1));
    int mark = big_mark();
    big value = big_sub(unit_rate_kl(t.n, t.m), t.m.lgamma);
    for (size_t i = 0; i < q->length; i++) {
        shape alpha = shape_of(big_of(q->arg[0][i]));
        give_slope_in_p(q, i, -1, alpha.z, one.z, &t);
        value = big_keep(mark, big_sub(value, unit_rate_kl(alpha, one)));
    }
    give(q, 0, 0, value, NULL);
}

void answer_dirichlet_kl(const question *q)
{
    totals t = totals_of(sum_of(q->arg[0], q->length), sum_of(q->arg[1], q->length));
    int mark = big_mark();
    big value = big_neg(unit_rate_kl(t.n, t.m));
    for (size_t i = 0; i < q->length; i++) {
        shape alpha = shape_of(big_of(q->arg[0][i]));
        shape beta = shape_of(big_of(q->arg[1][i]));
        give_slope_in_p(q, i, 1, alpha.z, beta.z, &t);
        give_slope_in_q(q, i, alpha, beta, &t);
        value = big_keep(mark, big_add(value, unit_rate_kl(alpha, beta)));
    }
    give(q, 0, 0, value, NULL);
}

void answer_beta_entropy(const question *q)
{
    answer_as_dirichlet(q, answer_dirichlet_entropy);
}

void answer_beta_kl(const question *q)
{
    answer_as_dirichlet(q, answer_dirichlet_kl);
}
