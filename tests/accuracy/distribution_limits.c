/* The distribution functions at poles and at the ends of the support. */
#include "harness/evaluate.h"
#include "harness/labels.h"
#include "tests/accuracy/checks.h"

#include <float.h>
#include <math.h>

#define INF INFINITY
#define LOG_2 0.69314718055994531
#define LOG_3 1.0986122886681098
#define EULER 0.57721566490153286
#define E1_OF_2 0.048900510708061120 /* the exponential integral */

/* Marks an output whose limit is not checked. */
#define ANY DBL_MAX

/* A row's arguments and outputs follow one another. Every argument is exact in every dtype. */
typedef struct {
    const char *name;
    size_t length;
    double arguments[6], outputs[5];
} limit;

/* clang-format off */
static const limit limits[] = {
    {"lgamma", 1, {0}, {INF}},          {"lgamma", 1, {-0.0}, {INF}},
    {"lgamma", 1, {-3}, {INF}},         {"lgamma", 1, {INF}, {INF}},
    {"lgamma", 1, {1}, {0}},            {"lgamma", 1, {2}, {0}},
    {"digamma", 1, {0}, {-INF}},        {"digamma", 1, {-0.0}, {INF}},
    {"digamma", 1, {-3}, {NAN}},        {"digamma", 1, {INF}, {INF}},
    {"digamma", 1, {-INF}, {NAN}},
    {"trigamma", 1, {0}, {INF}},        {"trigamma", 1, {-0.0}, {INF}},
    {"trigamma", 1, {-3}, {INF}},       {"trigamma", 1, {INF}, {0}},
    {"tetragamma", 1, {0}, {-INF}},     {"tetragamma", 1, {-0.0}, {INF}},
    {"tetragamma", 1, {-3}, {NAN}},     {"tetragamma", 1, {INF}, {0}},
    {"lbeta", 1, {1, 1}, {0, -1, -1}},
    {"lbeta", 1, {0, 2}, {INF, -INF, 0}},
    {"lbeta", 1, {2, -0.0}, {INF, 0, INF}},
    {"lbeta", 1, {0, 0}, {INF, NAN, NAN}},
    {"lbeta", 1, {-0.5, 1}, {LOG_2, 2, 2 * LOG_2}},
    {"lbeta", 1, {-0.5, 0.5}, {-INF, NAN, NAN}},
    {"lbeta", 1, {-0.5, -2.5}, {-INF, NAN, NAN}},
    {"lbeta", 1, {-3, 0.5}, {INF, NAN, ANY}},
    {"lbeta", 1, {-3, 2}, {-LOG_2 - LOG_3, 5.0 / 6, NAN}},
    {"lbeta", 1, {3, -3}, {-LOG_3, NAN, 11.0 / 6}},
    {"lbeta", 1, {-3, 4}, {INF, NAN, 11.0 / 6}},
    {"lbeta", 1, {-3, -2}, {INF, ANY, ANY}},
    {"lbeta", 1, {INF, 2}, {-INF, 0, -INF}},
    {"lbeta", 1, {-0.5, INF}, {INF, -INF, 0}},
    {"lbeta", 1, {INF, 0}, {INF, 0, -INF}},
    {"lbeta", 1, {INF, INF}, {NAN, NAN, NAN}},
    {"lbeta", 1, {-INF, 2}, {INF, NAN, NAN}},
    {"digamma_difference", 1, {1, 0}, {0, 0, 1.6449340668482264}},

    {"gamma_log_grad", 1, {-INF, 2}, {INF}},
    {"gamma_log_grad", 1, {INF, 2}, {0}},
    {"beta_logit_grad", 1, {-INF, 1, 2}, {INF, -0.5}},
    {"beta_logit_grad", 1, {INF, 2, 1}, {0.5, -INF}},

    {"gamma_cdf", 1, {0, 0.5}, {0, INF, 0}},
    {"gamma_cdf", 1, {0, 1}, {0, 1, 0}},
    {"gamma_cdf", 1, {-0.0, 1}, {0, 1, 0}},
    {"gamma_cdf", 1, {0, 2}, {0, 0, 0}},
    {"gamma_cdf", 1, {0, 128}, {0, 0, 0}},
    {"gamma_sf", 1, {0, 1}, {1, -1, 0}},
    {"gamma_log_cdf", 1, {0, 0.5}, {-INF, INF, -INF}},
    {"gamma_log_cdf", 1, {0, 2}, {-INF, INF, -INF}},
    {"gamma_log_sf", 1, {0, 1}, {0, -1, 0}},
    {"gamma_cdf", 1, {INF, 0.5}, {1, 0, 0}},
    {"gamma_sf", 1, {INF, 128}, {0, 0, 0}},
    {"gamma_log_cdf", 1, {INF, 2}, {0, 0, 0}},
    {"gamma_log_sf", 1, {INF, 2}, {-INF, -1, INF}},
    {"gamma_cdf_from_log", 1, {-INF, 0.5}, {0, 0, 0}},
    {"gamma_log_cdf_from_log", 1, {-INF, 0.5}, {-INF, 0.5, -INF}},
    {"gamma_log_cdf_from_log", 1, {-INF, 128}, {-INF, 128, -INF}},
    {"gamma_sf_from_log", 1, {INF, 2}, {0, 0, 0}},
    {"gamma_log_sf_from_log", 1, {INF, 2}, {-INF, -INF, INF}},

    {"beta_cdf", 1, {0, 0.5, 3}, {0, INF, 0, 0}},
    {"beta_cdf", 1, {0, 1, 3}, {0, 3, 0, 0}},
    {"beta_cdf", 1, {0, 2, 0.5}, {0, 0, 0, 0}},
    {"beta_cdf", 1, {1, 3, 0.5}, {1, INF, 0, 0}},
    {"beta_cdf", 1, {1, 3, 1}, {1, 3, 0, 0}},
    {"beta_cdf", 1, {1, 1, 1}, {1, 1, 0, 0}},
    {"beta_cdf", 1, {1, 128, 128}, {1, 0, 0, 0}},
    {"beta_sf", 1, {0, 1, 3}, {1, -3, 0, 0}},
    {"beta_sf", 1, {1, 0.5, 2}, {0, 0, 0, 0}},
    {"beta_log_cdf", 1, {0, 1, 2}, {-INF, INF, -INF, 0.5}},
    {"beta_log_cdf", 1, {1, 3, 1}, {0, 3, 0, 0}},
    {"beta_log_sf", 1, {1, 2, 1}, {-INF, -INF, 0.5, -INF}},
    {"beta_cdf_from_log", 1, {-INF, 0.5, 0.5}, {0, 0, 0, 0}},
    {"beta_cdf_from_log", 1, {INF, 0.5, 0.5}, {1, 0, 0, 0}},
    {"beta_log_cdf_from_log", 1, {-INF, 1, 2}, {-INF, 1, -INF, 0.5}},
    {"beta_log_sf_from_log", 1, {INF, 1, 2}, {-INF, -2, 1.5, -INF}},

    /* A shape of 0 or infinity leaves a point mass. */
    {"gamma_cdf", 1, {2, 0}, {1, 0, -E1_OF_2}},
    {"gamma_sf", 1, {2, -0.0}, {0, 0, E1_OF_2}},
    {"gamma_log_cdf", 1, {2, 0}, {0, 0, -E1_OF_2}},
    {"gamma_log_sf", 1, {2, 0}, {-INF, -1.3837818999945845, INF}},
    {"gamma_cdf_from_log", 1, {-1024, 0}, {1, 0, EULER - 1024}},
    {"gamma_cdf", 1, {INF, 0}, {1, 0, 0}},
    {"gamma_cdf", 1, {0, 0}, {NAN, NAN, NAN}},
    {"gamma_cdf", 1, {0, INF}, {0, 0, 0}},
    {"gamma_sf", 1, {2, INF}, {1, 0, 0}},
    {"gamma_log_cdf", 1, {2, INF}, {-INF, INF, -INF}},
    {"gamma_log_sf_from_log", 1, {1024, INF}, {0, 0, 0}},
    {"gamma_cdf", 1, {INF, INF}, {NAN, NAN, NAN}},
    {"gamma_sf_from_log", 1, {-INF, 0}, {NAN, NAN, NAN}},
    {"beta_cdf", 1, {0.25, 0, 1}, {1, 0, -2 * LOG_2, 0}},
    {"beta_sf", 1, {0.75, 1, 0}, {1, 0, 0, -2 * LOG_2}},
    {"beta_log_sf", 1, {0.25, 0, 1}, {-INF, -2 / LOG_2, INF, ANY}},
    {"beta_log_cdf_from_log", 1, {0, 1, 0}, {-INF, 0.5 / LOG_2, ANY, INF}},
    {"beta_cdf", 1, {0.25, INF, 2}, {0, 0, 0, 0}},
    {"beta_log_cdf", 1, {0.25, INF, 2}, {-INF, INF, -2 * LOG_2, INF}},
    {"beta_log_sf", 1, {0.75, 0, INF}, {-INF, -INF, INF, -2 * LOG_2}},
    {"beta_cdf", 1, {0.5, INF, 0}, {0, 0, 0, 0}},
    {"beta_cdf", 1, {0, 0, 2}, {0, INF, 0, 0}},
    {"beta_cdf", 1, {0, 1, INF}, {0, INF, 0, 0}},
    {"beta_cdf", 1, {0, 2, INF}, {0, 0, 0, 0}},
    {"beta_cdf", 1, {1, 2, 0}, {1, INF, 0, 0}},
    {"beta_cdf", 1, {1, 0, 2}, {1, 0, 0, 0}},
    {"beta_log_cdf_from_log", 1, {-INF, 0, 2}, {-INF, 0, -INF, 0}},
    {"beta_log_sf_from_log", 1, {INF, INF, 2}, {-INF, -2, 0, -INF}},
    {"beta_cdf", 1, {0.5, 0, 0}, {NAN, NAN, NAN, NAN}},
    {"beta_cdf", 1, {0, INF, INF}, {NAN, NAN, NAN, NAN}},
    {"beta_cdf", 1, {1.5, 0, 2}, {NAN, NAN, NAN, NAN}},
    {"beta_cdf", 1, {0.5, 0, -1}, {NAN, NAN, NAN, NAN}},
    {"beta_cdf", 1, {0.5, NAN, INF}, {NAN, NAN, NAN, NAN}},

    {"gamma_quantile_cdf", 1, {0, 0.5}, {0, 0, 0}},
    {"gamma_quantile_cdf", 1, {-0.0, 1}, {0, 1, 0}},
    {"gamma_quantile_cdf", 1, {0, 128}, {0, INF, 0}},
    {"gamma_quantile_cdf", 1, {1, 0.5}, {INF, INF, INF}},
    {"gamma_quantile_cdf", 1, {1, 128}, {INF, INF, INF}},
    {"gamma_quantile_sf", 1, {0, 0.5}, {INF, -INF, INF}},
    {"gamma_quantile_sf", 1, {1, 1}, {0, -1, 0}},
    {"gamma_quantile_log_cdf", 1, {-INF, 2}, {0, 0, 0}},
    {"gamma_quantile_log_cdf", 1, {0, 2}, {INF, INF, INF}},
    {"gamma_quantile_log_sf", 1, {-INF, 2}, {INF, -1, INF}},
    {"gamma_quantile_log_sf", 1, {0, 1}, {0, -1, 0}},
    {"gamma_quantile_cdf_of_log", 1, {0, 0.5}, {-INF, INF, INF}},
    {"gamma_quantile_cdf_of_log", 1, {1, 2}, {INF, INF, 0}},
    {"gamma_quantile_log_cdf_of_log", 1, {-INF, 2}, {-INF, 0.5, INF}},
    {"gamma_quantile_log_sf_of_log", 1, {-INF, 0.5}, {INF, 0, 0}},
    {"beta_quantile_cdf", 1, {0, 0.5, 0.5}, {0, 0, 0, 0}},
    {"beta_quantile_cdf", 1, {0, 1, 2}, {0, 0.5, 0, 0}},
    {"beta_quantile_cdf", 1, {0, 128, 0.5}, {0, INF, 0, 0}},
    {"beta_quantile_cdf", 1, {1, 2, 1}, {1, 0.5, 0, 0}},
    {"beta_quantile_cdf", 1, {1, 0.5, 2}, {1, INF, 0, 0}},
    {"beta_quantile_cdf", 1, {0.25, 1, 1}, {0.25, 1, LOG_2 / 2, 0.75 * (LOG_3 - 2 * LOG_2)}},
    {"beta_quantile_sf", 1, {0, 128, 128}, {1, -INF, 0, 0}},
    {"beta_quantile_log_cdf", 1, {-INF, 2, 2}, {0, 0, 0, 0}},
    {"beta_quantile_log_sf", 1, {0, 1, 2}, {0, -0.5, 0, 0}},
    {"beta_quantile_cdf_of_log", 1, {0, 1, 2}, {-INF, INF, INF, -0.5}},
    {"beta_quantile_log_sf_of_log", 1, {-INF, 2, 1}, {INF, -1, 0.5, -INF}},
    {"beta_quantile_log_cdf_of_log", 1, {-INF, 0.5, 1}, {-INF, 2, INF, ANY}},

    {"gamma_log_prob", 1, {0, 0.5, 2}, {INF, -INF, -INF, 0.25}},
    {"gamma_log_prob", 1, {0, 1, 2}, {LOG_2, -2, -INF, 0.5}},
    {"gamma_log_prob", 1, {0, 3, 2}, {-INF, INF, -INF, 1.5}},
    {"gamma_log_prob", 1, {0, 128, 2}, {-INF, INF, -INF, 64}},
    {"gamma_log_prob", 1, {INF, 3, 2}, {-INF, -2, INF, -INF}},
    {"gamma_log_prob", 1, {1, 1, 1}, {-1, -1, EULER, 0}},
    {"gamma_log_prob_from_log", 1, {-INF, 1, 2}, {LOG_2, 0, -INF, 0.5}},
    {"gamma_log_prob_from_log", 1, {INF, 128, 2}, {-INF, -INF, INF, -INF}},
    {"gamma_log_prob_of_log", 1, {-INF, 0.5, 2}, {-INF, 0.5, -INF, 0.25}},
    {"gamma_log_prob_of_log", 1, {-INF, 128, 2}, {-INF, 128, -INF, 64}},
    {"beta_log_prob", 1, {0, 1, 2}, {LOG_2, -1, -INF, 0.5}},
    {"beta_log_prob", 1, {0, 1, 128}, {7 * LOG_2, -127, -INF, 0x1p-7}},
    {"beta_log_prob", 1, {1, 2, 1}, {LOG_2, 1, 0.5, -INF}},
    {"beta_log_prob", 1, {0, 0.5, 2}, {INF, -INF, -INF, ANY}},
    {"beta_log_prob", 1, {1, 128, 128}, {-INF, -INF, ANY, -INF}},
    {"beta_log_prob_from_log", 1, {-INF, 1, 2}, {LOG_2, 0, -INF, 0.5}},
    {"beta_log_prob_of_log", 1, {INF, 1, 2}, {-INF, -2, 1.5, -INF}},
    {"dirichlet_log_prob", 2, {0, 1, 1, 2}, {LOG_2, 0, 1, -INF, 0.5}},
    {"dirichlet_log_prob", 2, {0, 1, 2, 1}, {-INF, INF, 0, -INF, 1.5}},
    {"dirichlet_log_prob", 2, {0, 1, 0.5, 1}, {INF, -INF, 0, -INF, ANY}},
    {"dirichlet_log_prob_from_log", 2, {-INF, 0, 1, 2}, {LOG_2, 0, 1, -INF, 0.5}},
    {"dirichlet_log_prob_of_log", 2, {-INF, 0, 1, 2}, {-INF, 1, 2, -INF, 0.5}},

    {"beta_entropy", 1, {1, 1}, {0, 0, 0}},
    {"dirichlet_entropy", 3, {1, 1, 1}, {-LOG_2, 0, 0, 0}},

    /* One component is a point mass. */
    {"dirichlet_log_backward", 1, {0, 3, 1}, {0}},
    {"dirichlet_log_prob", 1, {0.5, 3}, {-2 * LOG_2, 4, -LOG_2}},
    {"dirichlet_entropy", 1, {3}, {0, 0}},
    {"dirichlet_kl", 1, {3, 0.5}, {0, 0, 0}},
};
/* clang-format on */

static bool matches(const subject *s, double got, double right)
{
    if (right == ANY) {
        return isfinite(got);
    }
    if (right == 0 || !isfinite(right)) {
        return got == right || (isnan(got) && isnan(right));
    }
    return fabs(got - right) <=
           bound_of(s) * (has_relative_bound(s) ? fabs(right) : format_ulp(s->format, right));
}

static size_t output_length(const subject *s, int output, size_t length)
{
    return has_row_value(call_of(s)) && output == 0 ? 1 : length;
}

static bool gives_limit(const subject *s, const limit *l)
{
    column_set in = allocate_columns(l->length);
    const double *next = l->arguments;
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < in.length; i++) {
            in.at[k][i] = *next++;
        }
    }
    column_set out = evaluate_call(s, &in);
    bool passed = true;
    next = l->outputs;
    for (int k = 0; k < call_of(s)->output_count; k++) {
        for (size_t i = 0; i < output_length(s, k, in.length); i++, next++) {
            if (!matches(s, out.at[k][i], *next)) {
                tap_diag("%s gives %s = %.17g, not %.17g", subject_label(s).text,
                         call_of(s)->outputs[k], out.at[k][i], *next);
                passed = false;
            }
        }
    }
    free_columns(&in);
    free_columns(&out);
    return passed;
}

static void check_limit(const limit *l)
{
    subject s = subject_named(l->name, SG_F32);
    bool passed = true;
    for (int cursor = 0; next_arithmetic(&cursor, &s);) {
        passed &= gives_limit(&s, l);
    }
    sample first = {.row_length = is_by_rows(&s) ? l->length : 0};
    for (int k = 0; k < argument_count(&s); k++) {
        first.arg[k] = l->arguments[(size_t)k * l->length];
    }
    tap_ok(passed, "%s has its exact value or limit at %s", l->name, input_label(&s, &first).text);
}

int main(void)
{
    for (size_t k = 0; k < COUNT_OF(limits); k++) {
        check_limit(&limits[k]);
    }
    return tap_finish();
}
