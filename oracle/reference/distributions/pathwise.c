/* The pathwise gradients, plain and in log space. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/outer_tail.h"
#include "oracle/reference/gradients.h"

#include <math.h>

void answer_gamma_grad(const question *q)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    reference_gamma_grad(gradient, q->arg[0][0], q->arg[1][0]);
    give(q, 0, 0, gradient, NULL);
}

void answer_beta_grad(const question *q)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    if (q->wanted_output != 1) {
        reference_beta_grad_a(gradient, q->arg[0][0], q->arg[1][0], q->arg[2][0]);
        give(q, 0, 0, gradient, NULL);
    }
    if (q->wanted_output != 0) {
        reference_beta_grad_b(gradient, q->arg[0][0], q->arg[1][0], q->arg[2][0]);
        give(q, 1, 0, gradient, NULL);
    }
}

void answer_dirichlet_grad(const question *q)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    reference_dirichlet_grad(gradient, q->arg[0][0], q->arg[1][0], q->arg[2][0]);
    give(q, 0, 0, gradient, NULL);
}

void answer_gamma_log_grad(const question *q)
{
    draw d = gamma_draw(q->arg[0][0], SG_LOG_X);
    give(q, 0, 0, gamma_outer_tail(d, argument(q, 1)).gradient, NULL);
}

void answer_beta_logit_grad(const question *q)
{
    draw d = beta_draw(q->arg[0][0], SG_LOG_X);
    big a = argument(q, 1);
    big b = argument(q, 2);
    give(q, 0, 0, beta_outer_tail(d, a, b).gradient, NULL);
    give(q, 1, 0, big_neg(beta_outer_tail(reflected(d), b, a).gradient), NULL);
}

static size_t largest_except(const double *values, size_t length, size_t left_out)
{
    size_t largest = left_out == 0 ? 1 : 0;
    for (size_t j = 0; j < length; j++) {
        largest = j != left_out && values[j] > values[largest] ? j : largest;
    }
    return largest;
}

static big log_sum_of_others(const double *log_x, size_t length, size_t i)
{
    big shift = big_of(log_x[largest_except(log_x, length, i)]);
    int mark = big_mark();
    big sum = big_of(0);
    for (size_t j = 0; j < length; j++) {
        if (j != i) {
            sum = big_keep(mark, big_add(sum, big_exp(big_sub(big_of(log_x[j]), shift))));
        }
    }
    return big_add(shift, big_log(sum));
}

static big sum_of_others(const double *values, size_t length, size_t i, double (*map)(double))
{
    int mark = big_mark();
    big sum = big_of(0);
    for (size_t j = 0; j < length; j++) {
        sum = big_keep(mark, big_plus(j == i ? 0 : map(values[j]), sum));
    }
    return sum;
}

static double itself(double value)
{
    return value;
}

static draw draw_from_log(big log_x)
{
    big x = big_exp(log_x);
    return (draw){x, big_plus(1, big_neg(x)), log_x, big_fn(mpfr_log1p, big_neg(x))};
}

/* Component i is a Beta draw against the rest. Past 1/2, the rest knows 1 - x better than x. */
static void give_log_component(const question *q, size_t i)
{
    const double *log_x = q->arg[0];
    const double *alpha = q->arg[1];
    const double *grad = q->arg[2];
    big log_rest = log_sum_of_others(log_x, q->length, i);
    draw d = draw_from_log(big_of(log_x[i]));
    if (big_above(d.x, 0.5)) {
        d = reflected(draw_from_log(log_rest));
    }
    big b = sum_of_others(alpha, q->length, i, itself);
    big h = beta_outer_tail(d, big_of(alpha[i]), b).gradient;
    big own = big_times(grad[i], d.y);
    big others = big_mul(d.x, sum_of_others(grad, q->length, i, itself));
    big size = big_add(big_abs(own), big_mul(d.x, sum_of_others(grad, q->length, i, fabs)));
    give(q, 0, i, big_mul(h, big_sub(own, others)), big_mul(h, size));
}

static void give_plain_component(const question *q, size_t i)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    double size = 0;
    dirichlet_row row = {q->length, q->arg[0], q->arg[1], q->arg[2]};
    reference_dirichlet_backward(gradient, &size, &row, i);
    give(q, 0, i, gradient, big_of(size));
}

static void give_components(const question *q, void (*give_one)(const question *q, size_t i))
{
    size_t count = q->length < COMPONENTS_PER_BACKWARD ? q->length : COMPONENTS_PER_BACKWARD;
    size_t largest = largest_except(q->arg[0], q->length, q->length);
    for (size_t k = 0; k < count; k++) {
        big_begin(big_precision());
        give_one(q, (largest + k * q->length / count) % q->length);
    }
}

void answer_dirichlet_backward(const question *q)
{
    give_components(q, give_plain_component);
}

void answer_dirichlet_log_backward(const question *q)
{
    q->length == 1 ? give(q, 0, 0, big_of(0), NULL) : give_components(q, give_log_component);
}
