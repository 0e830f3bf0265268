/* The references of the Dirichlet-multinomial and the beta-binomial. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/count_terms.h"

/* A count k with its shape a, and digamma or trigamma at the three arguments of its coefficient. */
typedef struct {
    big k;
    polygamma_at shape, sum, next; /* a, a + k and k + 1 */
} category;

static category category_of(big k, big a, polygamma_at (*at)(big))
{
    return (category){k, at(a), at(big_add(a, k)), at(big_plus(1, k))};
}

static big log_coefficient(const category *c)
{
    return big_sub(big_sub(big_lgamma(c->sum.z), big_lgamma(c->shape.z)), big_lgamma(c->next.z));
}

/* f(x_end) - f(x) - f(y_end) + f(y) */
typedef struct {
    polygamma_at x, x_end, y, y_end;
} corners;

static corners in_shape(const category *own, const category *other)
{
    return (corners){own->shape, own->sum, other->shape, other->sum};
}

static corners in_count(const category *own, const category *other)
{
    return (corners){own->next, own->sum, other->next, other->sum};
}

static big double_difference(corners c)
{
    return big_sub(big_sub(c.x_end.psi, c.x.psi), big_sub(c.y_end.psi, c.y.psi));
}

static polygamma_at nearer_corner(corners c)
{
    return mpfr_cmpabs(big_sub(c.x_end.z, c.x.z), big_sub(c.y.z, c.x.z)) <= 0 ? c.x_end : c.y;
}

static void give_slope(const question *q, int output, size_t component, corners c)
{
    give(q, output, component, double_difference(c),
         window_of_term(rise_of_digamma_rest(c.x, nearer_corner(c))));
}

static void give_curvature(const question *q, int output, size_t component, corners c)
{
    big w = big_sub(big_sub(c.y_end.z, c.y.z), big_sub(c.x_end.z, c.x.z));
    big of_w = big_div(big_mul(w, c.x.z), big_mul(c.x_end.z, big_mul(c.y.z, c.y_end.z)));
    big rise = rise_of_trigamma_rest(c.x, nearer_corner(c));
    give(q, output, component, double_difference(c),
         window_of_term(big_add(big_abs(of_w), big_abs(rise))));
}

/* A category that has the whole count leaves a value with no zero, but a tiny count cancels. */
static big value_window(const category *total, bool is_shared)
{
    return is_shared || big_below(total->k, 1) ? big_of(1) : NULL;
}

static category total_of_row(const question *q, polygamma_at (*at)(big))
{
    return category_of(sum_of(q->arg[0], q->length), sum_of(q->arg[1], q->length), at);
}

void answer_dirichlet_multinomial_log_prob(const question *q)
{
    category total = total_of_row(q, digamma_at);
    size_t positive = 0;
    int mark = big_mark();
    big value = big_neg(log_coefficient(&total));
    for (size_t i = 0; i < q->length; i++) {
        category own = category_of(big_of(q->arg[0][i]), big_of(q->arg[1][i]), digamma_at);
        give_slope(q, 1, i, in_count(&own, &total));
        give_slope(q, 2, i, in_shape(&own, &total));
        positive += q->arg[0][i] > 0;
        value = big_keep(mark, big_add(value, log_coefficient(&own)));
    }
    give(q, 0, 0, value, value_window(&total, positive > 1));
}

void answer_dirichlet_multinomial_log_prob_hessian(const question *q)
{
    category total = total_of_row(q, trigamma_at);
    int mark = big_mark();
    for (size_t i = 0; i < q->length; i++) {
        category own = category_of(big_of(q->arg[0][i]), big_of(q->arg[1][i]), trigamma_at);
        give_curvature(q, 0, i, in_count(&own, &total));
        give(q, 1, i, big_sub(total.next.psi, total.sum.psi), NULL);
        give(q, 2, i, big_sub(own.sum.psi, total.sum.psi), NULL);
        give(q, 3, i, big_neg(total.sum.psi), NULL);
        give_curvature(q, 4, i, in_shape(&own, &total));
        give(q, 5, i, big_sub(total.shape.psi, total.sum.psi), NULL);
        big_release(mark);
    }
}

typedef struct {
    category first, second, total;
} two_categories;

static two_categories two_categories_of(const question *q, polygamma_at (*at)(big))
{
    big k = argument(q, 0);
    big n = argument(q, 1);
    big a = argument(q, 2);
    big b = argument(q, 3);
    return (two_categories){category_of(k, a, at), category_of(big_sub(n, k), b, at),
                            category_of(n, big_add(a, b), at)};
}

void answer_beta_binomial_log_prob(const question *q)
{
    two_categories c = two_categories_of(q, digamma_at);
    big both = big_add(log_coefficient(&c.first), log_coefficient(&c.second));
    give(q, 0, 0, big_sub(both, log_coefficient(&c.total)),
         value_window(&c.total, big_above(c.first.k, 0) && big_above(c.second.k, 0)));
    give_slope(q, 1, 0, in_count(&c.first, &c.second));
    give_slope(q, 2, 0, in_count(&c.second, &c.total));
    give_slope(q, 3, 0, in_shape(&c.first, &c.total));
    give_slope(q, 4, 0, in_shape(&c.second, &c.total));
}

void answer_beta_binomial_log_prob_hessian(const question *q)
{
    two_categories c = two_categories_of(q, trigamma_at);
    big of_first = big_sub(c.first.sum.psi, c.first.next.psi);
    big of_second = big_sub(c.second.sum.psi, c.second.next.psi);
    give(q, 0, 0, big_add(of_first, of_second), window_of_terms(of_first, of_second));
    give(q, 1, 0, big_neg(of_second), NULL);
    give(q, 2, 0, c.first.sum.psi, NULL);
    give(q, 3, 0, big_neg(c.second.sum.psi), NULL);
    give_curvature(q, 4, 0, in_count(&c.second, &c.total));
    give(q, 5, 0, big_neg(c.total.sum.psi), NULL);
    give(q, 6, 0, big_sub(c.second.sum.psi, c.total.sum.psi), NULL);
    give_curvature(q, 7, 0, in_shape(&c.first, &c.total));
    give(q, 8, 0, big_sub(c.total.shape.psi, c.total.sum.psi), NULL);
    give_curvature(q, 9, 0, in_shape(&c.second, &c.total));
}
