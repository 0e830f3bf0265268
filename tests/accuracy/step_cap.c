/* No valid input comes near the cap on the loops of the gradients, the CDFs and the quantiles. The
 * header is compiled here with caps that can be scaled, and an input has converged if a far higher
 * cap changes nothing. */
#include "harness/random.h"
#include "tests/support/tap.h"

static double share_of_cap;
#define SG_IMPL_STEP_LIMIT (int)(share_of_cap * SG_IMPL_STEP_CAP)
#define SG_IMPL_SEARCH_LIMIT (int)(share_of_cap * SG_IMPL_SEARCH_CAP)
#include <specgrad/scalar.h>

enum { SAMPLES = 60000, HESSIAN_SAMPLES = 3000 };

typedef struct {
    const char *name;
    double (*gamma)(double x, double a);
    double (*beta)(double x, double a, double b);
} formula;

/* Beta's gradient has no loop in that arithmetic. */
static double gamma_grad_in_f32(double x, double a)
{
    return (double)sg_impl_gamma_grad_f32((float)x, (float)a);
}

/* An f32 CDF has the same cap and a looser tolerance. Either log shows the smaller tail. */

static double gamma_log_tails(double x, double a)
{
    return sg_gamma_cdf_f64(x, a, SG_LOG_CDF, SG_X) + sg_gamma_cdf_f64(x, a, SG_LOG_SF, SG_X);
}

static double beta_log_tails(double x, double a, double b)
{
    return sg_beta_cdf_f64(x, a, b, SG_LOG_CDF, SG_X) + sg_beta_cdf_f64(x, a, b, SG_LOG_SF, SG_X);
}

/* Back from the smaller tail. */

static double gamma_round_trip(double x, double a)
{
    sg_tail tail = sg_gamma_cdf_f64(x, a, SG_CDF, SG_X) < 0.5 ? SG_LOG_CDF : SG_LOG_SF;
    return sg_gamma_quantile_f64(sg_gamma_cdf_f64(x, a, tail, SG_X), a, tail, SG_LOG_X);
}

static double beta_round_trip(double x, double a, double b)
{
    sg_tail tail = sg_beta_cdf_f64(x, a, b, SG_CDF, SG_X) < 0.5 ? SG_LOG_CDF : SG_LOG_SF;
    return sg_beta_quantile_f64(sg_beta_cdf_f64(x, a, b, tail, SG_X), a, b, tail, SG_LOG_X);
}

static double von_mises_round_trip(double x, double k)
{
    double log_tail = sg_von_mises_cdf_f64(-fmod(x, 3.14), 0, k, SG_LOG_CDF);
    return sg_von_mises_quantile_f64(log_tail, 0, k, SG_LOG_CDF);
}

/* All the Hessians of a family share their loops. Each entry counts, whatever its size. */

static double sum_of_fractions(const double *entries, int count)
{
    double sum = 0;
    int exponent;
    for (int k = 0; k < count; k++)
        sum += frexp(entries[k], &exponent);
    return sum;
}

static double gamma_path(double x, double a)
{
    double hessian[3];
    sg_gamma_sample_hessian_f64(x, a, SG_X, hessian);
    return sum_of_fractions(hessian, SG_IMPL_COUNT(hessian));
}

static double beta_path(double x, double a, double b)
{
    double hessian[6];
    sg_beta_sample_hessian_f64(x, a, b, SG_X, hessian);
    return sum_of_fractions(hessian, SG_IMPL_COUNT(hessian));
}

static double capped(const formula *f, double share, double x, double a, double b)
{
    share_of_cap = share;
    return f->gamma != NULL ? f->gamma(x, a) : f->beta(x, a, b);
}

static double draw_shape(random_state *rng)
{
    double span = random_one_in(rng, 2) ? 300 : 1e30;
    return random_log_uniform(rng, 1 / span, span);
}

/* Every method is slowest where the next takes over: a few units, a few standard deviations or a
 * small factor from the mean. */
static double draw_gamma_x(random_state *rng, double a)
{
    switch (random_integer(rng, 0, 2)) {
    case 0:
        return a + random_uniform(rng, 0, 6);
    case 1:
        return fabs(a + random_uniform(rng, -5, 5) * sqrt(a));
    default:
        return a * random_log_uniform(rng, 0.2, 5);
    }
}

static bool all_converge(const formula *f, int samples, double share, bool explain)
{
    random_state rng = random_seeded(1);
    for (int i = 0; i < samples; i++) {
        double a = draw_shape(&rng);
        double b = draw_shape(&rng);
        double x = draw_gamma_x(&rng, a);
        if (f->beta != NULL)
            x /= x + draw_gamma_x(&rng, b);
        double got = capped(f, share, x, a, b);
        double right = capped(f, 10, x, a, b);
        if (got != right) {
            if (explain)
                tap_diag("x = %a, a = %a, b = %a gives %a, but converges to %a", x, a, b, got,
                         right);
            return false;
        }
    }
    return true;
}

static void check(const formula *f, int samples)
{
    tap_ok(all_converge(f, samples, 0.6, true), "%s converges within 60%% of the cap", f->name);
    tap_ok(!all_converge(f, samples, 0.15, false), "a low cap shows in %s", f->name);
}

int main(void)
{
    static const formula formulas[] = {
        {"Gamma's gradient in f32 arithmetic", gamma_grad_in_f32, NULL},
        {"Gamma's f32 gradient", sg_impl_gamma_grad_wide, NULL},
        {"Gamma's f64 gradient", sg_impl_gamma_grad_f64, NULL},
        {"Beta's f32 gradient", NULL, sg_impl_beta_grad_a_wide},
        {"Beta's f64 gradient", NULL, sg_impl_beta_grad_a_f64},
        {"Gamma's CDF", gamma_log_tails, NULL},
        {"Beta's CDF", NULL, beta_log_tails},
        {"Gamma's quantile", gamma_round_trip, NULL},
        {"Beta's quantile", NULL, beta_round_trip},
    };
    for (int i = 0; i < SG_IMPL_COUNT(formulas); i++)
        check(&formulas[i], SAMPLES);
    check(&(formula){"the von Mises quantile", von_mises_round_trip, NULL}, SAMPLES / 10);
    check(&(formula){"the Hessian of Gamma's draw", gamma_path, NULL}, HESSIAN_SAMPLES);
    check(&(formula){"the Hessian of Beta's draw", NULL, beta_path}, HESSIAN_SAMPLES);
    return tap_finish();
}
