/* The gradients' references against closed forms, and the measure of error against known errors. */
#include "oracle/measure.h"
#include "oracle/reference/big.h"
#include "oracle/reference/quadrature.h"
#include "tests/accuracy/checks.h"

#include <float.h>

static const double promised_error = 1e-20;

/* The closed forms cancel freely; these bits cover the extremes of f64. */
enum { CLOSED_FORM_BITS = BIG_MAX_BITS };

static const double shapes[] = {1e-100, 1e-7, 0.3, 1, 42.5, 1e9, 1e100};
static const double fractions[] = {DBL_TRUE_MIN, 1e-100, 1e-7, 0.3, 0.5, 0.99, 1 - DBL_EPSILON / 2};

/* Each comparison sets a reference and returns what it should be. */
typedef big comparison(mpfr_ptr reference, double u, double v);

static big log_of(big value)
{
    return big_fn(mpfr_log, value);
}

static big power_law(mpfr_ptr reference, double x, double a)
{
    reference_beta_grad_a(reference, x, a, 1);
    return big_div(big_mul(big_of(-x), log_of(big_of(x))), big_of(a));
}

static big mirrored_power_law(mpfr_ptr reference, double x, double b)
{
    reference_beta_grad_b(reference, x, 1, b);
    big y = big_sub(big_of(1), big_of(x));
    return big_div(big_mul(y, log_of(y)), big_of(b));
}

/* F = x^a (1 + a y), and p = a (a + 1) x^(a - 1) y. */
static big second_shape_two(mpfr_ptr reference, double x, double a)
{
    reference_beta_grad_a(reference, x, a, 2);
    big y = big_sub(big_of(1), big_of(x));
    big ay = big_mul(big_of(a), y);
    big slope = big_add(y, big_mul(big_add(big_of(1), ay), log_of(big_of(x))));
    return big_div(big_mul(big_of(-x), slope), big_mul(ay, big_add(big_of(a), big_of(1))));
}

/* DLMF 6.2.1. mpfr_eint of a negative argument is -E1. */
static big exponential_draw(mpfr_ptr reference, double fraction, double scale)
{
    double x = fmin(fmax(fraction * scale, 1e-100), 300);
    reference_gamma_grad(reference, x, 1);
    big_begin(4L * REFERENCE_BITS);
    big e1 = big_neg(big_fn(mpfr_eint, big_of(-x)));
    big log_less_psi = big_sub(log_of(big_of(x)), big_fn(mpfr_digamma, big_of(1)));
    return big_add(log_less_psi, big_mul(big_fn(mpfr_exp, big_of(x)), e1));
}

/* Far above a, dx/da = log x - psi(a) + O((1 + a) / x). */
static big far_gamma_tail(mpfr_ptr reference, double fraction, double a)
{
    double x = fmax(fraction * DBL_MAX, 1e150);
    reference_gamma_grad(reference, x, a);
    big_begin(REFERENCE_BITS);
    return big_sub(log_of(big_of(x)), big_fn(mpfr_digamma, big_of(a)));
}

/* A huge shape leaves a normal draw that moves with its mean, up to O(1 / a). */
static big huge_gamma_at_mean(mpfr_ptr reference, double fraction, double shape)
{
    double a = fmax(fraction * shape, 1e25);
    reference_gamma_grad(reference, a, a);
    return big_of(1);
}

static big huge_beta_at_mean(mpfr_ptr reference, double fraction, double shape)
{
    double a = ldexp(1, ilogb(fmax(fraction * shape, 1e25)));
    reference_beta_grad_a(reference, 0.25, a, 3 * a);
    return big_div(big_of(3), big_of(16 * a));
}

static big corner(mpfr_ptr reference, double fraction, double alpha)
{
    double total = nextafter(alpha / fmax(fraction, 1e-100), INFINITY);
    reference_dirichlet_grad(reference, 1, alpha, total);
    big_begin(2L * REFERENCE_BITS);
    big rise = big_sub(big_fn(mpfr_digamma, big_of(total)), big_fn(mpfr_digamma, big_of(alpha)));
    return big_div(rise, big_sub(big_of(total), big_of(alpha)));
}

/* With a = 1 and b = 0 the integral is the dilogarithm's: pi^2 / 6 - Li2(y). */
static big vanishing_second_shape(mpfr_ptr reference, double fraction, double scale)
{
    double x = fmin(fmax(fraction * scale, 1e-20), 1);
    reference_dirichlet_grad(reference, x, 1, 1);
    big_begin(2L * REFERENCE_BITS);
    return big_sub(big_fn(mpfr_li2, big_of(1)), big_fn(mpfr_li2, big_sub(big_of(1), big_of(x))));
}

/* A row of two is a Beta draw, and with a second shape of 1 a power law. */
static big row_of_two(mpfr_ptr reference, double fraction, double a)
{
    double x = 1 - (1 - fmax(fraction, DBL_EPSILON));
    dirichlet_row row = {2, (double[]){x, 1 - x}, (double[]){a, 1}, (double[]){3, 1}};
    double size = 0;
    reference_dirichlet_backward(reference, &size, &row, 0);
    return big_div(big_mul(big_of(-2 * x), log_of(big_of(x))), big_of(a));
}

static double discrepancy(big value, big right)
{
    double error = fabs(mpfr_get_d(big_div(big_sub(value, right), right), MPFR_RNDN));
    return fmin(error, INFINITY);
}

static void check_closed_form(comparison *compare, const char *name)
{
    MPFR_DECL_INIT(reference, REFERENCE_BITS);
    bool held = true;
    for (size_t i = 0; i < COUNT_OF(fractions); i++) {
        for (size_t j = 0; j < COUNT_OF(shapes); j++) {
            big_begin(CLOSED_FORM_BITS);
            big right = compare(reference, fractions[i], shapes[j]);
            double error = discrepancy(reference, right);
            if (error > promised_error) {
                tap_diag("case (%g, %g) gives %.17g, not %.17g: off by %g", fractions[i], shapes[j],
                         mpfr_get_d(reference, MPFR_RNDN), mpfr_get_d(right, MPFR_RNDN), error);
                held = false;
            }
        }
    }
    tap_ok(held, "the reference matches %s", name);
}

static void oscillating(mpfr_ptr weight, mpfr_ptr exponent, mpfr_srcptr s, const void *data)
{
    mpfr_mul_d(weight, s, *(const double *)data, MPFR_RNDN);
    mpfr_cos(weight, weight, MPFR_RNDN);
    mpfr_add_si(weight, weight, 2, MPFR_RNDN);
    mpfr_neg(exponent, s, MPFR_RNDN);
}

/* The integral of (2 + cos ws) e^-s is 2 + 1 / (1 + w^2). */
static void check_convergence_test(void)
{
    MPFR_DECL_INIT(integral, REFERENCE_BITS);
    double frequency = 3;
    integrand f = {oscillating, &frequency, QUADRATURE_BITS};
    bool converged = integrate_decaying(integral, NULL, &f);
    big_begin(REFERENCE_BITS);
    double error = discrepancy(integral, big_div(big_of(21), big_of(10)));
    tap_ok(converged && error <= promised_error, "the quadrature refines until it has converged");
    frequency = 1e4;
    tap_ok(!integrate_decaying(integral, NULL, &f),
           "the quadrature gives up on what it cannot resolve");
}

static void check_ulp_error(void)
{
    static const struct {
        const char *what;
        double result, reference, floor, ulps;
    } cases[] = {
        {"one place above 1", 1 + 0x1p-23, 1, 0, 1},
        {"1 for a value just under it", 1, 1 - 0x1p-24, 0, 1},
        {"0 for a subnormal", 0, 0x1.8p-148, 0, 3},
        {"a miss near a root with a floor", 0x1p-25, 0, 0.125, 2},
        {"infinity for a value past the range", INFINITY, 1e300, 0, 0},
        {"infinity for the largest value", -INFINITY, -FLT_MAX, 0, 1},
        {"the largest value for infinity", FLT_MAX, INFINITY, 0, INFINITY},
        {"the wrong infinity", -INFINITY, INFINITY, 0, INFINITY},
        {"NaN for a number", NAN, 1, 0, INFINITY},
        {"a number for NaN", 1, NAN, 0, INFINITY},
        {"NaN for NaN", NAN, NAN, 0, 0},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        big_begin(REFERENCE_BITS);
        double ulps = ulp_error(format_of(SG_F32), cases[k].result, big_of(cases[k].reference),
                                cases[k].floor);
        if (!tap_ok(ulps == cases[k].ulps, "%s is %g ULP off", cases[k].what, cases[k].ulps)) {
            tap_diag("it measures %g", ulps);
        }
    }
}

int main(void)
{
    check_closed_form(power_law, "dx/da of Beta(a, 1)");
    check_closed_form(mirrored_power_law, "dx/db of Beta(1, b)");
    check_closed_form(second_shape_two, "dx/da of Beta(a, 2)");
    check_closed_form(exponential_draw, "dx/da of Gamma(1)");
    check_closed_form(far_gamma_tail, "the asymptote of Gamma's upper tail");
    check_closed_form(huge_gamma_at_mean, "the normal limit of Gamma");
    check_closed_form(huge_beta_at_mean, "the normal limit of Beta");
    check_closed_form(corner, "dirichlet_grad at x = 1");
    check_closed_form(vanishing_second_shape, "dirichlet_grad at total = alpha = 1");
    check_closed_form(row_of_two, "dirichlet_backward of a Beta(a, 1) draw");
    check_convergence_test();
    check_ulp_error();
    return tap_finish();
}
