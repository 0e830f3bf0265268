/* The second derivatives that have a closed form, as the textbook gives them. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/terms.h"

/* A value, and its window or NULL. */
typedef struct {
    big value, window;
} entry;

static void give_all(const question *q, size_t component, const entry *entries, int count)
{
    for (int k = 0; k < count; k++) {
        give(q, k, component, entries[k].value, entries[k].window);
    }
}

/* In the order of the outputs. */
#define GIVE_ALL(q, component, ...)                                                                \
    give_all(q, component, (entry[]){__VA_ARGS__}, sizeof((entry[]){__VA_ARGS__}) / sizeof(entry))

static entry plain(big value)
{
    return (entry){value, NULL};
}

static entry negated(entry e)
{
    return (entry){big_neg(e.value), e.window};
}

static entry difference(big first, big second)
{
    return (entry){big_sub(first, second), window_of_terms(first, second)};
}

static big over_square(big numerator, big x)
{
    return mpfr_zero_p(numerator) ? numerator : big_div(numerator, big_square(x));
}

/* trigamma(z) as a periodic part, which is 0 for z > 0, and the rest (DLMF 5.15.6). */
typedef struct {
    big periodic, rest;
} reflection;

static reflection trigamma_anywhere(big z)
{
    if (big_above(z, 0)) {
        return (reflection){big_of(0), big_trigamma(z)};
    }
    big sine = big_fn(mpfr_sin, big_mul(big_pi(), big_fn(mpfr_frac, z)));
    return (reflection){big_square(big_div(big_pi(), sine)),
                        big_neg(big_trigamma(big_plus(1, big_neg(z))))};
}

static entry lbeta_diagonal(reflection own, reflection n)
{
    entry e = difference(big_sub(own.periodic, n.periodic), big_sub(n.rest, own.rest));
    return mpfr_zero_p(own.periodic) && mpfr_zero_p(n.periodic) ? plain(e.value) : e;
}

/* Neither argument may be a pole. */
void answer_lbeta_hessian(const question *q)
{
    big a = argument(q, 0);
    big b = argument(q, 1);
    reflection n = trigamma_anywhere(big_add(a, b));
    GIVE_ALL(q, 0, lbeta_diagonal(trigamma_anywhere(a), n),
             plain(big_neg(big_add(n.periodic, n.rest))), lbeta_diagonal(trigamma_anywhere(b), n));
}

void answer_digamma_difference_hessian(const question *q)
{
    big a = argument(q, 0);
    big at_n = big_tetragamma(big_add(a, argument(q, 1)));
    GIVE_ALL(q, 0, plain(big_sub(at_n, big_tetragamma(a))), plain(at_n), plain(at_n));
}

void answer_gamma_log_prob_hessian(const question *q)
{
    bool is_plain = q->variate == SG_X;
    big x = gamma_draw(q->arg[0][0], q->variate).x;
    big a = argument(q, 1);
    big rate = argument(q, 2);
    GIVE_ALL(q, 0, plain(big_neg(is_plain ? over_square(power_of(q, a), x) : big_mul(rate, x))),
             plain(is_plain ? big_inverse(x) : big_of(1)),
             plain(is_plain ? big_of(-1) : big_neg(x)), plain(big_neg(big_trigamma(a))),
             plain(big_inverse(rate)), plain(big_neg(over_square(a, rate))));
}

void answer_beta_log_prob_hessian(const question *q)
{
    bool is_plain = q->variate == SG_X;
    draw d = beta_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    big b = argument(q, 2);
    big of_x = big_neg(power_of(q, a));
    big of_y = power_of(q, b);
    big at_n = big_trigamma(big_add(a, b));
    GIVE_ALL(
        q, 0,
        is_plain ? difference(over_square(of_x, d.x), over_square(of_y, d.y))
                 : plain(big_mul(big_sub(of_x, of_y), big_mul(d.x, d.y))),
        plain(is_plain ? big_inverse(d.x) : d.y), plain(big_neg(is_plain ? big_inverse(d.y) : d.x)),
        plain(big_sub(at_n, big_trigamma(a))), plain(at_n), plain(big_sub(at_n, big_trigamma(b))));
}

void answer_dirichlet_log_prob_hessian(const question *q)
{
    bool is_plain = q->variate == SG_X;
    big at_n = big_trigamma(sum_of(q->arg[1], q->length));
    big zero = big_of(0);
    int mark = big_mark();
    for (size_t i = 0; i < q->length; i++) {
        big x = big_of(q->arg[0][i]);
        big alpha = big_of(q->arg[1][i]);
        GIVE_ALL(q, i, plain(is_plain ? big_neg(over_square(power_of(q, alpha), x)) : zero),
                 plain(zero), plain(is_plain ? big_inverse(x) : big_of(1)), plain(zero),
                 plain(big_sub(at_n, big_trigamma(alpha))), plain(at_n));
        big_release(mark);
    }
}

/* A shape of a divergence's first distribution, and its partner in the second. */
typedef struct {
    big p, q, trigamma, tetragamma;
} partners;

static partners partners_of(big p, big q)
{
    return (partners){p, q, big_trigamma(p), big_tetragamma(p)};
}

/* The second derivative of unit_rate_kl in p. */
static big kl_curvature(partners s)
{
    return big_add(s.trigamma, big_mul(big_sub(s.p, s.q), s.tetragamma));
}

/* Its part that does not depend on q. */
static big own_curvature(partners s)
{
    return big_add(s.trigamma, big_mul(s.p, s.tetragamma));
}

static entry windowed_kl_curvature(partners s)
{
    return (entry){kl_curvature(s), window_of_terms(own_curvature(s), big_mul(s.q, s.tetragamma))};
}

/* Of a Dirichlet's KL, twice in one shape of p. */
static entry kl_diagonal(partners own, partners total)
{
    big sizes = big_add(big_abs(big_mul(own.q, big_sub(own.tetragamma, total.tetragamma))),
                        big_abs(big_mul(big_sub(total.q, own.q), total.tetragamma)));
    return (entry){big_sub(kl_curvature(own), kl_curvature(total)),
                   window_of_terms(sizes, big_sub(own_curvature(own), own_curvature(total)))};
}

void answer_gamma_entropy_hessian(const question *q)
{
    GIVE_ALL(q, 0, plain(big_neg(kl_curvature(partners_of(argument(q, 0), big_of(1))))),
             plain(big_of(0)), plain(over_square(big_of(1), argument(q, 1))));
}

void answer_gamma_kl_hessian(const question *q)
{
    partners a = partners_of(argument(q, 0), argument(q, 2));
    big p_rate = argument(q, 1);
    big q_rate = argument(q, 3);
    big cross = big_sub(big_times(2, big_mul(a.p, q_rate)), big_mul(a.q, p_rate));
    entry over_rate = plain(big_inverse(p_rate));
    GIVE_ALL(q, 0, windowed_kl_curvature(a), plain(big_neg(over_square(q_rate, p_rate))),
             plain(big_neg(a.trigamma)), over_rate,
             plain(big_div(over_square(cross, p_rate), p_rate)), over_rate,
             plain(big_neg(over_square(a.p, p_rate))), plain(big_trigamma(a.q)),
             plain(big_neg(big_inverse(q_rate))), plain(over_square(a.q, q_rate)));
}

/* The entropy is a constant less the KL to the uniform distribution. */
void answer_dirichlet_entropy_hessian(const question *q)
{
    partners total = partners_of(sum_of(q->arg[0], q->length), big_of((double)q->length));
    int mark = big_mark();
    for (size_t i = 0; i < q->length; i++) {
        entry within = negated(kl_diagonal(partners_of(big_of(q->arg[0][i]), big_of(1)), total));
        GIVE_ALL(q, i, within, plain(kl_curvature(total)));
        big_release(mark);
    }
}

void answer_dirichlet_kl_hessian(const question *q)
{
    partners total = partners_of(sum_of(q->arg[0], q->length), sum_of(q->arg[1], q->length));
    big at_m = big_trigamma(total.q);
    int mark = big_mark();
    for (size_t i = 0; i < q->length; i++) {
        partners own = partners_of(big_of(q->arg[0][i]), big_of(q->arg[1][i]));
        GIVE_ALL(q, i, kl_diagonal(own, total), negated(windowed_kl_curvature(total)),
                 plain(big_sub(total.trigamma, own.trigamma)), plain(total.trigamma),
                 plain(big_sub(big_trigamma(own.q), at_m)), plain(big_neg(at_m)));
        big_release(mark);
    }
}

void answer_beta_entropy_hessian(const question *q)
{
    partners a = partners_of(argument(q, 0), big_of(1));
    partners b = partners_of(argument(q, 1), big_of(1));
    partners total = partners_of(big_add(a.p, b.p), big_of(2));
    GIVE_ALL(q, 0, negated(kl_diagonal(a, total)), plain(kl_curvature(total)),
             negated(kl_diagonal(b, total)));
}

void answer_beta_kl_hessian(const question *q)
{
    partners a = partners_of(argument(q, 0), argument(q, 2));
    partners b = partners_of(argument(q, 1), argument(q, 3));
    partners total = partners_of(big_add(a.p, b.p), big_add(a.q, b.q));
    big at_m = big_trigamma(total.q);
    GIVE_ALL(q, 0, kl_diagonal(a, total), negated(windowed_kl_curvature(total)),
             plain(big_sub(total.trigamma, a.trigamma)), plain(total.trigamma),
             kl_diagonal(b, total), plain(total.trigamma),
             plain(big_sub(total.trigamma, b.trigamma)), plain(big_sub(big_trigamma(a.q), at_m)),
             plain(big_neg(at_m)), plain(big_sub(big_trigamma(b.q), at_m)));
}
