/* The quantiles against mpmath's values, against the CDFs, and against their own neighbours. */
#include "harness/evaluate.h"
#include "harness/regimes.h"
#include "tests/accuracy/checks.h"

#include <float.h>

enum { SAMPLES_PER_REGIME = 60, NEIGHBOURS = 16 };

static const struct {
    const char *name;
    double arguments[3], right;
} known[] = {
    {"gamma_quantile_cdf.value", {0.25, 0.05}, 5.3156618899169803e-13},
    {"gamma_quantile_cdf.value", {1e-10, 1e9}, 9.9979884989312180e+8},
    {"gamma_quantile_sf.value", {1e-9, 1e-8}, 1.5001316667965396},
    {"gamma_quantile_cdf.d_da", {1e-10, 1e8}, 9.9968193295783728e-1},
    {"beta_quantile_cdf.value", {1e-100, 5, 1e5}, 2.6051189825782070e-25},
    {"beta_quantile_cdf.value", {1e-20, 1e9, 1e9}, 4.9989644389074002e-1},
    {"beta_quantile_sf.value", {1e-12, 1e-6, 1e6}, 1.1310771090392624e-5},
    {"beta_quantile_sf.value", {1e-200, 0.5, 1e9}, 4.5688124613689225e-7},
    {"beta_quantile_cdf.d_da", {1e-10, 5, 1e5}, 2.8119804504796576e-7},
    {"beta_quantile_cdf.d_db", {1e-10, 5, 1e5}, -2.6164479387981712e-12},
    /* By symmetry. One ULP of p would move the first by 1e-8. */
    {"beta_quantile_cdf.value", {0.5, 1e-8, 1e-8}, 0.5},
    {"beta_quantile_sf.value", {0.5, 1e-100, 1e-100}, 0.5},
    /* The CDFs are x^a and 1 - e^-x. */
    {"beta_quantile_log_cdf_of_log.value", {-1e300, 1e-8, 1}, -1e308},
    {"gamma_quantile_log_sf.value", {-1e300, 1}, 1e300},
    /* The density at the median is that of a normal, though the peak is narrower than an ULP. */
    {"gamma_quantile_cdf.d_dp", {0.5, 1e60}, 2.5066282746310005e30},
};

/* The error that a result may have. */
static double allowed(const subject *s, double result)
{
    bool is_log = s->output == 0 && takes_logs(s);
    if (!has_relative_bound(s)) {
        return bound_of(s) * format_ulp(s->format, fmax(fabs(result), is_log * window_share(s)));
    }
    return bound_of(s) * fmax(fabs(result), is_log ? 1 : DBL_MIN) *
           quantile_allowance(s, s->output, is_log ? 0 : log(fabs(result)));
}

static double result_at(const subject *s, sample p)
{
    evaluate(s, &p, 1);
    return p.result;
}

static void check_known(size_t index)
{
    subject s = subject_named(known[index].name, SG_F64);
    const double *given = known[index].arguments;
    sample p = {.arg = {given[0], given[1], given[2]}};
    double got = result_at(&s, p);
    if (!tap_ok(fabs(got - known[index].right) <= allowed(&s, known[index].right),
                "%s is right at %s", known[index].name, input_label(&s, &p).text)) {
        tap_diag("it gives %.17g, not %.17g", got, known[index].right);
    }
}

typedef bool property(const subject *s, sample p);

/* Over neighbouring numbers, where only the errors could break the order. */
static bool is_monotone(const subject *s, sample p)
{
    sample run[NEIGHBOURS];
    size_t count = 0;
    while (count < NEIGHBOURS && p.arg[0] <= (is_log_tail(s->tail) ? 0 : 1)) {
        run[count++] = p;
        p.arg[0] = format_step(s->format, p.arg[0], 1);
    }
    evaluate(s, run, count);

    double highest = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        double result = is_upper_tail(s->tail) ? -run[k].result : run[k].result;
        if (!(result >= highest || highest - result <= 2 * allowed(s, result))) {
            return false;
        }
        highest = fmax(highest, result);
    }
    return true;
}

/* p lies between the CDF's values at the two ends of the quantile's bound. */
static bool inverts_the_cdf(const subject *s, sample p)
{
    subject cdf = call_subject(cdf_of(call_of(s)), s->variate, SG_F64);
    cdf.tail = s->tail;
    cdf.output = 0;
    double given = p.arg[0];
    double root = result_at(s, p);
    if (isinf(root)) {
        root = copysign(format_largest(s->format), root);
        p.arg[0] = root;
        return (result_at(&cdf, p) < given) == ((root > 0) != is_upper_tail(s->tail));
    }
    p.arg[0] = root - allowed(s, root);
    double first = result_at(&cdf, p);
    p.arg[0] = root + allowed(s, root);
    double second = result_at(&cdf, p);
    double log_tail = fmin(log(fabs(given)), 0);
    double slack = bound_of(&cdf) * tail_allowance(log_tail) * fmax(fabs(given), DBL_MIN);
    return given >= fmin(first, second) - slack && given <= fmax(first, second) + slack;
}

static bool holds_on_samples(const subject *s, property *holds)
{
    random_state rng = random_seeded(1);
    regime_list regimes = call_regimes(s);
    column_set in = allocate_columns(1);
    size_t tried = 0;
    bool passed = true;
    for (size_t k = 0; passed && k < regimes.count * SAMPLES_PER_REGIME; k++) {
        if (!draw_input(s, &regimes.at[k % regimes.count], &rng, &in, 0)) {
            continue;
        }
        sample p = {.arg = {in.at[0][0], in.at[1][0], in.at[2][0]}};
        tried++;
        passed = holds(s, p);
        if (!passed) {
            tap_diag("%s fails at %s", subject_label(s).text, input_label(s, &p).text);
        }
    }
    free_columns(&in);
    return passed && tried > 0;
}

static void check(const char *name, property *holds, const char *claim)
{
    for (sg_dtype dtype = SG_F32; dtype <= SG_F64; dtype++) {
        const subject function = subject_named(name, dtype);
        subject s = function;
        bool passed = true;
        for (int cursor = 0; next_tail(&function, &cursor, &s.tail);) {
            passed &= holds_on_samples(&s, holds);
        }
        tap_ok(passed, "%s %s", subject_label(&function).text, claim);
    }
}

int main(void)
{
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        check_known(k);
    }
    static const char *const plain[] = {"gamma_quantile.value", "beta_quantile.value"};
    static const char *const logs[] = {"gamma_quantile_of_log.value", "beta_quantile_of_log.value"};
    for (size_t k = 0; k < COUNT_OF(plain); k++) {
        check(plain[k], is_monotone, "is monotone in p, to within its bound");
        check(logs[k], is_monotone, "is monotone in p, to within its bound");
        check(logs[k], inverts_the_cdf, "inverts the CDF");
    }
    return tap_finish();
}
