/* The references of the distribution functions, against closed forms and against each other. */
#include "harness/labels.h"
#include "oracle/reference/distributions.h"
#include "oracle/reference/distributions/common.h"
#include "oracle/reference/gradients.h"
#include "tests/accuracy/checks.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LENGTH = 3, CLOSED_FORM_BITS = 1200 };

static const double promised_error = 1e-20;

typedef struct {
    double at[MAX_ARGUMENTS][LENGTH];
} arguments;

typedef struct {
    const subject *subject;
    size_t component;
    mpfr_ptr value;
} request;

static void keep_answer(void *listener, const answer *a)
{
    const request *r = listener;
    if (a->tail == r->subject->tail && a->output == r->subject->output &&
        a->component == r->component) {
        mpfr_set(r->value, a->value, MPFR_RNDN);
    }
}

/* NaN if the reference gives no such answer. */
static void ask(mpfr_ptr value, const subject *s, const arguments *in, size_t component)
{
    request r = {s, component, value};
    question q = {s->variate, is_by_rows(s) ? LENGTH : 1, {NULL}, keep_answer, &r, s->output};
    for (int k = 0; k < argument_count(s); k++) {
        q.arg[k] = in->at[k];
    }
    mpfr_set_nan(value);
    answer_call(s->call, &q);
}

static double discrepancy(big got, big right)
{
    double share = mpfr_get_d(big_div(big_sub(got, right), right), MPFR_RNDN);
    return fmin(fabs(share), INFINITY);
}

/* One result of a reference. */
typedef struct {
    subject of;
    size_t component;
} result;

static result result_of(subject s, int output, size_t component)
{
    s.output = output;
    return (result){s, component};
}

/* Of a slope from the central difference of `primitive`, which is good to about 1e-13. */
static double slope_discrepancy(result slope, result primitive, arguments in, int argument,
                                size_t component)
{
    const double step = 0x1p-24;
    MPFR_DECL_INIT(given, REFERENCE_BITS);
    MPFR_DECL_INIT(above, REFERENCE_BITS);
    MPFR_DECL_INIT(below, REFERENCE_BITS);
    ask(given, &slope.of, &in, slope.component);
    in.at[argument][component] += step;
    ask(above, &primitive.of, &in, primitive.component);
    in.at[argument][component] -= 2 * step;
    ask(below, &primitive.of, &in, primitive.component);
    big_begin(REFERENCE_BITS);
    big right = big_times(0.5 / step, big_sub(above, below));
    return mpfr_zero_p(given) && big_below(big_abs(right), promised_error)
               ? 0
               : discrepancy(given, right);
}

static double worst_of_slopes(const subject *s, arguments in)
{
    size_t own = is_by_rows(s) ? 1 : 0;
    double worst = 0;
    for (int k = 0; k < argument_count(s); k++) {
        worst = fmax(worst,
                     slope_discrepancy(result_of(*s, 1 + k, own), result_of(*s, 0, 0), in, k, own));
    }
    return worst;
}

/* Along rows, the argument moves in the slope's own component, and then in another. */
static double worst_of_hessian(const subject *s, arguments in)
{
    subject first_order = *s;
    first_order.call = first_order_of(call_of(s));
    size_t own = is_by_rows(s) ? 1 : 0;
    double worst = 0;
    for (int i = 0, output = 0; i < argument_count(s); i++) {
        result primitive = result_of(first_order, 1 + i, own);
        for (int j = i; j < argument_count(s); j++) {
            for (size_t moved = own; moved <= 2 * own; moved++) {
                result slope = result_of(*s, output++, own);
                worst = fmax(worst, slope_discrepancy(slope, primitive, in, j, moved));
            }
        }
    }
    return worst;
}

static void check_slopes(const subject *s)
{
    arguments in = {{{0.375, 0.125, 0.5}, {2.5, 0.75, 4}, {1.75}, {3.25}}};
    for (size_t i = 0; s->variate != SG_X && takes_draw(call_of(s)) && i < LENGTH; i++) {
        in.at[0][i] *= -3;
    }
    int low = input_of_domain(call_of(s), SG_IMPL_DOMAIN_LOW_END);
    if (low >= 0) {
        in.at[low][0] = -0.5;
        in.at[low + 1][0] = 3.5;
    }
    bool is_second = is_hessian(call_of(s));
    subject one_tail = *s;
    double worst = 0;
    for (int cursor = 0; next_tail(s, &cursor, &one_tail.tail);) {
        if (takes_probability(call_of(s)) && !can_be_tail(in.at[0][0], one_tail.tail)) {
            in.at[0][0] *= -1;
        }
        worst = fmax(worst, (is_second ? worst_of_hessian : worst_of_slopes)(&one_tail, in));
    }
    if (!tap_ok(worst < 1e-10, "each derivative of %s is the slope of %s", function_label(s).text,
                is_second ? "a first derivative" : "its value")) {
        tap_diag("one is off by %g", worst);
    }
}

/* Each takes the first two arguments. */
typedef big closed_form(big u, big v);

static big power(big x, big a)
{
    return big_pow(x, a);
}

static big one_less_power(big x, big a)
{
    return big_neg(big_fn(mpfr_expm1, big_mul(a, big_log(x))));
}

static big log_of_power_of_sigmoid(big logit, big a)
{
    big rest = big_fn(mpfr_log1p, big_exp(big_neg(big_abs(logit))));
    return big_mul(a, big_sub(big_min(logit, big_of(0)), rest));
}

static big upper_gamma(big x, big a)
{
    MPFR_DECL_INIT(integral, REFERENCE_BITS);
    mpfr_gamma_inc(integral, a, x, MPFR_RNDN);
    return big_div(integral, big_fn(mpfr_gamma, a));
}

/* By Ramanujan's expansion of the median, to within a^-5/2. */
static big lower_gamma_at_mean(big x, big a)
{
    (void)x;
    big series = big_add(big_inverse(big_of(3)), big_inverse(big_times(540, a)));
    return big_plus(0.5, big_div(series, big_fn(mpfr_sqrt, big_times(2, big_mul(big_pi(), a)))));
}

static big minus_exponential(big log_x, big a)
{
    (void)a;
    return big_neg(big_exp(log_x));
}

static big one_half(big x, big a)
{
    return big_div(big_mul(x, a), a);
}

/* -log x / (a y), from the CDF x^a. */
static big logit_gradient_of_power(big logit, big a)
{
    big over_y = big_plus(1, big_exp(logit));
    return big_neg(big_div(big_mul(log_of_power_of_sigmoid(logit, big_of(1)), over_y), a));
}

static big zeta_of_two_at_half(big x, big unused)
{
    (void)unused;
    big at_half = big_scaled(big_square(big_pi()), -1);
    return big_above(x, 0) ? at_half : big_plus(4, at_half);
}

static big zeta_of_three_at_half(big x, big unused)
{
    (void)unused;
    big at_half = big_times(-14, big_fn(mpfr_zeta, big_of(3)));
    return big_above(x, 0) ? at_half : big_plus(16, at_half);
}

/* That of Beta(a, 1). */
static big entropy_of_power(big a, big b)
{
    return big_sub(big_sub(b, big_inverse(a)), big_log(a));
}

/* That from Beta(a, 1) to Beta(1, 1). */
static big divergence_of_power(big a, big b)
{
    return big_neg(entropy_of_power(a, b));
}

/* The logs lie on both sides of -100 and 100, where the references leave their quadrature. */
static const struct {
    const char *name;
    closed_form *right;
    double arguments[MAX_ARGUMENTS];
} known[] = {
    {"beta_cdf.value", power, {0.3, 42.5, 1}},
    {"beta_cdf.value", power, {1 - 0x1p-30, 1e9, 1}},
    {"beta_cdf.value", power, {1e-300, 0.3, 1}},
    {"beta_sf.value", one_less_power, {0.3, 1e-8, 1}},
    {"beta_sf.value", one_less_power, {1e-40, 1e-100, 1}},
    {"beta_sf.value", one_less_power, {1e-50, 1e-100, 1}},
    {"beta_cdf.value", one_half, {0.5, 1e9, 1e9}},
    {"beta_cdf.value", one_half, {0.5, 1e-8, 1e-8}},
    {"beta_sf.value", one_half, {0.5, 1e100, 1e100}},
    {"beta_log_cdf_from_log.value", log_of_power_of_sigmoid, {-1e300, 1e-8, 1}},
    {"beta_log_cdf_from_log.value", log_of_power_of_sigmoid, {-99, 1e-8, 1}},
    {"beta_log_cdf_from_log.value", log_of_power_of_sigmoid, {99, 0.3, 1}},
    {"beta_log_cdf_from_log.value", log_of_power_of_sigmoid, {101, 0.3, 1}},
    {"beta_logit_grad.d_da", logit_gradient_of_power, {-1e300, 1e-8, 1}},
    {"beta_logit_grad.d_da", logit_gradient_of_power, {-99, 0.3, 1}},
    {"beta_logit_grad.d_da", logit_gradient_of_power, {99, 0.3, 1}},
    {"beta_logit_grad.d_da", logit_gradient_of_power, {500, 42.5, 1}},
    {"gamma_sf.value", upper_gamma, {30, 42.5}},
    {"gamma_sf.value", upper_gamma, {300, 0.3}},
    {"gamma_sf.value", upper_gamma, {1e-40, 1e-8}},
    {"gamma_sf.value", upper_gamma, {1e-50, 1e-8}},
    {"gamma_cdf.value", lower_gamma_at_mean, {1e9, 1e9}},
    {"gamma_log_sf_from_log.value", minus_exponential, {-500, 1}},
    {"gamma_log_sf_from_log.value", minus_exponential, {99, 1}},
    {"gamma_log_sf_from_log.d_dx", minus_exponential, {500, 1}},
    {"trigamma", zeta_of_two_at_half, {0.5}},
    {"trigamma", zeta_of_two_at_half, {-0.5}},
    {"tetragamma", zeta_of_three_at_half, {0.5}},
    {"tetragamma", zeta_of_three_at_half, {-0.5}},
    {"beta_entropy.value", entropy_of_power, {1 + DBL_EPSILON, 1}},
    {"beta_entropy.value", entropy_of_power, {1e100, 1}},
    {"beta_kl.value", divergence_of_power, {1e-100, 1, 1, 1}},
};

static void check_known(size_t index)
{
    subject s = subject_named(known[index].name, SG_F64);
    sample p = {0};
    memcpy(p.arg, known[index].arguments, sizeof p.arg);
    arguments in = {{{p.arg[0]}, {p.arg[1]}, {p.arg[2]}, {p.arg[3]}}};
    MPFR_DECL_INIT(got, REFERENCE_BITS);
    ask(got, &s, &in, 0);
    big_begin(CLOSED_FORM_BITS);
    double error = discrepancy(got, known[index].right(big_of(p.arg[0]), big_of(p.arg[1])));
    if (!tap_ok(error <= promised_error, "the reference of %s has its closed form at %s",
                known[index].name, input_label(&s, &p).text)) {
        tap_diag("it is off by %g", error);
    }
}

/* The gradient in log x is x times that in x. The logs round by 1e-16. */
static void check_log_backward(void)
{
    const double x[LENGTH] = {0.125, 0.625, 0.25};
    const double grad_x[LENGTH] = {1, -2, 0.5};
    arguments in = {{{0}, {0.3, 7, 2}}};
    for (size_t i = 0; i < LENGTH; i++) {
        in.at[0][i] = log(x[i]);
        in.at[2][i] = x[i] * grad_x[i];
    }
    subject s = subject_named("dirichlet_log_backward", SG_F64);
    double worst = 0;
    for (size_t i = 0; i < LENGTH; i++) {
        MPFR_DECL_INIT(got, REFERENCE_BITS);
        MPFR_DECL_INIT(right, REFERENCE_BITS);
        double size = 0;
        ask(got, &s, &in, i);
        reference_dirichlet_backward(right, &size, &(dirichlet_row){LENGTH, x, in.at[1], grad_x},
                                     i);
        worst = fmax(worst, discrepancy(got, right));
    }
    if (!tap_ok(worst < 1e-14, "the log backward's reference agrees with the plain backward's")) {
        tap_diag("it is off by %g", worst);
    }
}

int main(void)
{
    subject s;
    for (int cursor = 0; next_function(&cursor, &s);) {
        /* A draw has no reference. Its Hessian's shares its formulas with the quantile's. */
        if (is_distribution_function(&s) && call_of(&s)->output_count > argument_count(&s) &&
            call_of(&s)->topic != SG_IMPL_TOPIC_PATH) {
            check_slopes(&s);
        }
    }
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        check_known(k);
    }
    check_log_backward();
    return tap_finish();
}
