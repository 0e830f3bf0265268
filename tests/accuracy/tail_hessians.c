/* The Hessians of CDFs, draws and quantiles against mpmath's values, their limits, the pathwise
 * gradients, and the closed forms of moments. */
#include "harness/evaluate.h"
#include "tests/accuracy/checks.h"

#include <math.h>

#define PI 3.14159265358979323846
#define ZETA_2 1.64493406684822643647 /* trigamma(1) */

typedef struct {
    const char *name;
    double arguments[3], right;
} known_value;

/* No window counts here. */
static const known_value known[] = {
    {"gamma_cdf_hessian_cdf.d2_da_da", {0.5, 1e-8}, -5.8675956468049429e-1},
    {"gamma_cdf_hessian_log_sf.d2_da_da", {1e9, 1000}, -1.0005001666666323e-3},
    /* 40 times this is the derivative in the shape and the rate, at x = 40 and a rate of 2. */
    {"gamma_cdf_hessian_log_sf.d2_dx_da", {80, 3}, 4.9359960357802976e-1 / 40},
    {"beta_cdf_hessian_cdf.d2_da_db", {0.24993896484375, 1e8, 3e8}, -5.2853272444860142e-11},
    {"beta_cdf_hessian_cdf.d2_da_da", {0.984375, 30, 1e-7}, 1.0572304598780766e-10},
    {"beta_cdf_hessian_log_sf.d2_db_db", {0.5, 2, 1e6}, -9.9999600001199997e-13},
    /* The upper tail is (1 + x) e^-x. */
    {"gamma_cdf_hessian_log_sf.d2_dx_dx", {1e100, 2}, -1e-200},
    /* The CDF is x^a, so log x = log p / a and x = p^(1 / a). */
    {"beta_quantile_hessian_log_cdf_of_log.d2_da_da", {-1e280, 1e-8, 1}, -2e304},
    {"beta_quantile_hessian_log_cdf_of_log.d2_dp_da", {-1e308, 0.25, 1}, -16},
    {"beta_quantile_hessian_cdf.d2_dp_dp", {1e-100, 0.25, 1}, 12e-200},
    {"beta_sample_hessian_from_log.d2_dx_da", {-1e300, 4, 1}, -0.25},
};

static const known_value limits[] = {
    /* The density's slope at 0 is that of x^(a - 1) / Gamma(a), or of x^(a - 1) (1 - x)^2 / B. */
    {"gamma_cdf_hessian_cdf.d2_dx_dx", {0, 0.5}, -INFINITY},
    {"gamma_cdf_hessian_cdf.d2_dx_dx", {0, 1}, -1},
    {"gamma_cdf_hessian_cdf.d2_dx_dx", {0, 1 + 0x1p-52}, INFINITY},
    {"gamma_cdf_hessian_cdf.d2_dx_dx", {0, 2}, 1},
    {"gamma_cdf_hessian_cdf.d2_dx_dx", {0, 2 + 0x1p-51}, 0},
    {"beta_cdf_hessian_cdf.d2_dx_dx", {0, 1, 3}, -6},
    {"beta_cdf_hessian_sf.d2_dx_dx", {1, 3, 2}, 12},
    {"beta_cdf_hessian_cdf.d2_dx_db", {0, 1, 3}, 1},
    {"gamma_cdf_hessian_cdf.d2_dx_da", {0, 1}, -INFINITY},
    /* Censored at either end, a term of a likelihood is 0 at every shape. */
    {"gamma_cdf_hessian_log_sf.d2_da_da", {0, 1e-8}, 0},
    {"gamma_cdf_hessian_log_cdf.d2_da_da", {INFINITY, 1e9}, 0},
    {"gamma_cdf_hessian_log_cdf.d2_dx_da", {INFINITY, 3}, 0},
    {"beta_cdf_hessian_log_cdf.d2_da_db", {1, 0.5, 1e-8}, 0},
    {"beta_cdf_hessian_log_sf_from_log.d2_dx_da", {-INFINITY, 1e-8, 2}, 0},
    /* The log of an empty tail keeps the curvature of its constant. */
    {"gamma_cdf_hessian_log_sf.d2_da_da", {INFINITY, 1}, -ZETA_2},
    {"gamma_cdf_hessian_log_cdf.d2_da_da", {0, 1}, 1 - ZETA_2},
    {"beta_cdf_hessian_log_cdf.d2_db_db", {0, 1, 3}, -1.0 / 9},
    {"gamma_cdf_hessian_log_cdf.d2_dx_dx", {0, 3}, -INFINITY},
    {"gamma_cdf_hessian_log_sf_from_log.d2_dx_da", {INFINITY, 3}, 1},
    {"gamma_sample_hessian.d2_da_da", {0, 0.5}, 0},
    {"gamma_sample_hessian.d2_dx_da", {0, 0.5}, INFINITY},
    {"gamma_sample_hessian.d2_da_da", {INFINITY, 1}, -ZETA_2},
    {"gamma_sample_hessian_from_log.d2_dx_da", {-INFINITY, 2}, -0.5},
    {"beta_sample_hessian.d2_dx_db", {0, 1, 3}, -1.0 / 3},
    /* Near 0 the quantiles are pi p^2 / 4, -log(1 - p) and sqrt(2 p). */
    {"gamma_quantile_hessian_cdf.d2_dp_dp", {0, 0.25}, 0},
    {"gamma_quantile_hessian_cdf.d2_dp_dp", {0, 0.5}, PI / 2},
    {"gamma_quantile_hessian_sf.d2_dp_dp", {1, 1}, 1},
    {"gamma_quantile_hessian_cdf.d2_dp_dp", {0, 2}, -INFINITY},
    {"gamma_quantile_hessian_log_sf.d2_dp_da", {-INFINITY, 3}, 0},
    {"beta_quantile_hessian_cdf.d2_dp_dp", {1, 3, 1}, -2.0 / 9},
    {"beta_quantile_hessian_log_cdf.d2_da_db", {0, 2, 3}, 0},
};

static double result_of(const char *name, const double *arguments)
{
    subject s = subject_named(name, SG_F64);
    sample p = {.arg = {arguments[0], arguments[1], arguments[2]}};
    evaluate(&s, &p, 1);
    return p.result;
}

static void check_values(const known_value *values, size_t count, const char *claim)
{
    for (const known_value *v = values; v < values + count; v++) {
        subject s = subject_named(v->name, SG_F64);
        sample p = {.arg = {v->arguments[0], v->arguments[1], v->arguments[2]}};
        double got = result_of(v->name, v->arguments);
        if (!tap_ok(got == v->right || fabs(got / v->right - 1) <= bound_of(&s), "%s %s at %s",
                    v->name, claim, input_label(&s, &p).text)) {
            tap_diag("it gives %.17g, not %.17g", got, v->right);
        }
    }
}

/* A family's draw at many points, with the derivatives of its log or logit t along the path. */
typedef struct {
    int shapes;
    column_set in, log_density, gradients, hessian;
} paths;

static paths paths_through(int shapes, const double *shape, const double *t, size_t count)
{
    static const char *const names[][3] = {
        {"gamma_log_prob_of_log", "gamma_log_grad", "gamma_sample_hessian_from_log"},
        {"beta_log_prob_of_log", "beta_logit_grad", "beta_sample_hessian_from_log"}};
    paths p = {.shapes = shapes, .in = allocate_columns(count)};
    for (size_t n = 0; n < count; n++) {
        p.in.at[0][n] = t[n];
        p.in.at[1][n] = shape[0];
        p.in.at[2][n] = shapes == 2 ? shape[1] : 1; /* or the rate */
    }
    column_set *results[] = {&p.log_density, &p.gradients, &p.hessian};
    for (size_t k = 0; k < COUNT_OF(*names); k++) {
        subject s = subject_named(names[shapes - 1][k], SG_F64);
        *results[k] = evaluate_call(&s, &p.in);
    }
    return p;
}

static void free_paths(paths *p)
{
    free_columns(&p->in);
    free_columns(&p->log_density);
    free_columns(&p->gradients);
    free_columns(&p->hessian);
}

/* In shapes i and j. */
static double second_of_t(const paths *p, int i, int j, size_t n)
{
    return p->hessian.at[1 + p->shapes + i + j][n];
}

/* The slope of a gradient in t, and its slope along the path on which shape j moves. The central
 * differences are good to about 1e-9. */
static void check_against_gradients(int shapes, const double *shape, double t)
{
    const double step = 0x1p-17;
    paths here = paths_through(shapes, shape, (const double[]){t, t - step, t + step}, 3);
    double worst = 0;
    for (int j = 0; j < shapes; j++) {
        const double *h = here.gradients.at[j];
        worst = fmax(worst, fabs((h[2] - h[1]) / (2 * step) / here.hessian.at[1 + j][0] - 1));
        paths ends[2];
        for (int side = 0; side < 2; side++) {
            double change = side ? step : -step;
            double moved[] = {shape[0] + (j == 0) * change, shape[1] + (j == 1) * change};
            ends[side] = paths_through(shapes, moved, &(double){t + change * h[0]}, 1);
        }
        for (int i = 0; i < shapes; i++) {
            double slope = (ends[1].gradients.at[i][0] - ends[0].gradients.at[i][0]) / (2 * step);
            worst = fmax(worst, fabs(slope / second_of_t(&here, i, j, 0) - 1));
        }
        free_paths(&ends[0]);
        free_paths(&ends[1]);
    }
    if (!tap_ok(worst < 1e-7,
                "with %d shapes, a draw's Hessian is the slope of its gradients at %g", shapes,
                t)) {
        tap_diag("an entry is off by %g", worst);
    }
    free_paths(&here);
}

/* The second derivatives in shapes i and j of t and of x^2, at one point. */
static void second_derivatives(const paths *p, int i, int j, size_t n, double *of_t,
                               double *of_square)
{
    double t = p->in.at[0][n];
    double x = p->shapes == 2 ? 1 / (1 + exp(-t)) : exp(t);
    double y = p->shapes == 2 ? 1 / (1 + exp(t)) : 1;
    double turn = p->shapes == 2 ? 2 * y - x : 2;
    *of_t = second_of_t(p, i, j, n);
    *of_square = 2 * x * x * y * (*of_t + turn * p->gradients.at[i][n] * p->gradients.at[j][n]);
}

/* E[t] is digamma(a) - digamma(b). E[x^2] is a (a + 1), and for a Beta that over n (n + 1). */
static void right_means(int shapes, const double *shape, int i, int j, double *right)
{
    double a = shape[0];
    double n = a + shape[1];
    double tetragamma = result_of("tetragamma", (const double[]){shape[i], 0, 0});
    right[0] = i != j ? 0 : i == 0 ? tetragamma : -tetragamma;
    const double g[] = {1 / (n * (n + 1)), -(2 * n + 1) / pow(n * (n + 1), 2),
                        2 * (3 * n * (n + 1) + 1) / pow(n * (n + 1), 3)};
    int in_a = 2 - (i + j);
    right[1] =
        shapes == 1 ? 2 : a * (a + 1) * g[2] + in_a * (2 * a + 1) * g[1] + (in_a == 2) * 2 * g[0];
}

/* The trapezoidal rule in u, for t = mode + width sinh u, converges exponentially. */
static void check_means(int shapes, const double *shape)
{
    enum { POINTS = 801 };
    const double spacing = 1.0 / 64;
    double mode = log(shapes == 2 ? shape[0] / shape[1] : shape[0]);
    double width = 0.5 * sqrt(1 / shape[0] + (shapes == 2 ? 1 / shape[1] : 0));
    double t[POINTS];
    double weights[POINTS];
    for (int n = 0; n < POINTS; n++) {
        double u = spacing * (n - 0.5 * (POINTS - 1));
        t[n] = fmin(mode + width * sinh(u), shapes == 2 ? INFINITY : 100);
        weights[n] = spacing * width * cosh(u);
    }
    paths p = paths_through(shapes, shape, t, POINTS);
    double worst = 0;
    for (int k = 0; k < 2 * shapes - 1; k++) {
        double errors[2];
        double sizes[2] = {0, 0};
        right_means(shapes, shape, k / 2, k - k / 2, errors);
        for (size_t n = 0; n < POINTS; n++) {
            double second[2];
            second_derivatives(&p, k / 2, k - k / 2, n, &second[0], &second[1]);
            for (int f = 0; f < 2; f++) {
                double term = weights[n] * exp(p.log_density.at[0][n]) * second[f];
                errors[f] -= term;
                sizes[f] += fabs(term);
            }
        }
        for (int f = 0; f < 2; f++) {
            worst = fmax(worst, fmin(fabs(errors[f]) / sizes[f], INFINITY));
        }
    }
    if (!tap_ok(worst < 1e-11,
                "with %d shapes from %g, the mean Hessians of t and x^2 are those of their means",
                shapes, shape[0])) {
        tap_diag("one is off by %g", worst);
    }
    free_paths(&p);
}

int main(void)
{
    static const double shapes[][2] = {{0.25, 0.5}, {1, 7}, {3.5, 0.75}, {200, 900}};
    check_values(known, COUNT_OF(known), "is right");
    check_values(limits, COUNT_OF(limits), "is its limit");
    for (int count = 1; count <= 2; count++) {
        check_against_gradients(count, (const double[]){2.5, 1.75}, -1);
        check_against_gradients(count, (const double[]){0.75, 3}, 2);
        for (size_t k = 0; k < COUNT_OF(shapes); k++) {
            check_means(count, shapes[k]);
        }
    }
    return tap_finish();
}
