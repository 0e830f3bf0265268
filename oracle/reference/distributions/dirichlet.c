/* The references of the Dirichlet distribution. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/outer_tail.h"
#include "oracle/reference/distributions/terms.h"
#include "oracle/reference/gradients.h"

#include <math.h>

void answer_dirichlet_grad(const question *q)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    reference_dirichlet_grad(gradient, q->arg[0][0], q->arg[1][0], q->arg[2][0]);
    give(q, 0, 0, gradient, NULL);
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

void answer_dirichlet_log_prob(const question *q)
{
    big n = sum_of(q->arg[1], q->length);
    big log_n = big_log(n);
    total_shape total = total_shape_of(n);
    MPFR_DECL_INIT(sizes, 53);
    MPFR_DECL_INIT(slopes, 53);
    mpfr_set_zero(sizes, 1);
    mpfr_set_zero(slopes, 1);
    int mark = big_mark();
    big value = big_lgamma(n);
    for (size_t i = 0; i < q->length; i++) {
        draw d = gamma_draw(q->arg[0][i], q->variate);
        big alpha = big_of(q->arg[1][i]);
        big power = power_of(q, alpha);
        big lgamma_alpha = big_lgamma(alpha);
        give(q, 1, i, q->variate == SG_X ? big_div(power, d.x) : power, NULL);
        give_score(q, 2, i, d.log_x, alpha, total);
        big size = big_abs(gamma_log_density(q, d, alpha, lgamma_alpha, n, log_n));
        mpfr_add(sizes, sizes, size, MPFR_RNDN);
        big slope = q->variate == SG_X ? power : log_of_power(power, d.log_x);
        mpfr_add(slopes, slopes, big_abs(slope), MPFR_RNDN);
        value = big_keep(mark, big_add(value, big_sub(log_of_power(power, d.log_x), lgamma_alpha)));
    }
    /* x is not normalised, so at huge shapes its rounding moves the value by more than its size. */
    answer a = {.value = value,
                .window = big_plus(1, big_scaled(sizes, -4)),
                .jitter = big_scaled(slopes, -52)};
    q->hear(q->listener, &a);
}

/* The sums of two Dirichlets' concentrations. */
typedef struct {
    shape_terms n, m;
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

static void give_slope_in_q(const question *q, size_t i, shape_terms alpha, shape_terms beta,
                            const totals *t)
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
    shape_terms one = shape_of(big_of(1));
    int mark = big_mark();
    big value = big_sub(unit_rate_kl(t.n, t.m), t.m.lgamma);
    for (size_t i = 0; i < q->length; i++) {
        shape_terms alpha = shape_of(big_of(q->arg[0][i]));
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
        shape_terms alpha = shape_of(big_of(q->arg[0][i]));
        shape_terms beta = shape_of(big_of(q->arg[1][i]));
        give_slope_in_p(q, i, 1, alpha.z, beta.z, &t);
        give_slope_in_q(q, i, alpha, beta, &t);
        value = big_keep(mark, big_add(value, unit_rate_kl(alpha, beta)));
    }
    give(q, 0, 0, value, NULL);
}
