/* The von Mises functions at values from mpmath, at their limits, and at concentrations that their
 * bounds do not cover. */
#include "harness/evaluate.h"
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

#include <float.h>

#define PI 0x1.921fb54442d18p+1

/* clang-format off */
static const struct {
    const char *function;
    double arguments[3], right;
} known[] = {
    {"von_mises_log_prob.value",                {0.002, 0, 1e6},             3.9888172874439795},
    {"von_mises_log_prob.d_dconcentration",     {0.002, 0, 1e6},             -1.4999992083332973e-6},
    {"von_mises_cdf.value",                     {-0.005, 0, 1e6},            2.8666024453609453e-7},
    {"von_mises_cdf.d_dconcentration",          {-0.005, 0, 1e6},            -3.7169037878216226e-12},
    {"von_mises_cdf.d_dconcentration",          {-3, 0, 20},                 -2.2511148342428939e-18},
    {"von_mises_cdf.d_dconcentration",          {-1, 0, 1e-6},               -1.3392430288032766e-1},
    {"von_mises_log_prob.value",                {1e300, 0.1, 50},            -81.673628755334238},
    {"von_mises_log_prob.d_dx",                 {1e308, -1e308, 2},          1.616465377200216},
    {"von_mises_log_prob.d_dx",                 {2 * PI, -2.4e-16, 1e6},     4.9293598294706306e-12},
    {"von_mises_log_prob.d_dconcentration",     {1, 1, 1e6},                 5.00000125000125e-7},
    {"von_mises_entropy.value",                 {1e6},                       -5.4888164957772768},
    {"von_mises_entropy.d_dconcentration",      {1e6},                       -5.00000250000375e-7},
    {"von_mises_quantile_cdf.value",            {0.1, 0, 2},                 -1.0529816413545337},
    {"von_mises_grad",                          {0.5, 2},                    -0.15552632465558093},

    /* The uniform distribution. */
    {"von_mises_log_prob.value",                {2, 0, 0},          -1.8378770664093455},
    {"von_mises_entropy.value",                 {0},                1.8378770664093455},
    {"von_mises_quantile_cdf.value",            {0.75, 0, 0},       PI / 2},
    {"von_mises_grad",                          {PI / 2, 0},        -1},

    /* The median and the ends. */
    {"von_mises_cdf.value",                     {3, 3, 7},          0.5},
    {"von_mises_grad",                          {0, 7},             0},
    {"von_mises_quantile_sf.value",             {0.5, 0, 1e6},      0},
    {"von_mises_quantile_cdf.value",            {0, 1, 1e6},        1 - PI},
    {"von_mises_quantile_cdf.value",            {1, 1, 0.5},        1 + PI},
    {"von_mises_quantile_log_sf.value",         {-INFINITY, 0, 3},  PI},
    {"von_mises_quantile_log_sf.value",         {0, 0, DBL_MAX},    -PI},
    {"von_mises_quantile_cdf.d_dp",             {0, 0, 0},          2 * PI},
    {"von_mises_quantile_sf.d_dp",              {0, 0, 1e6},        -INFINITY},
    {"von_mises_quantile_log_cdf.d_dp",         {-INFINITY, 0, 3},  0},
    {"von_mises_quantile_cdf.d_dconcentration", {1, 0, 3},          0},

    /* Other turns. */
    {"von_mises_cdf.value",                     {6 * PI, 0, 2},     3.5},
    {"von_mises_sf.value",                      {6 * PI, 0, 2},     -2.5},
    {"von_mises_log_cdf.value",                 {-4, 0, 2},         -INFINITY},
    {"von_mises_log_cdf.d_dx",                  {-4, 0, 2},         0},
    {"von_mises_cdf.value",                     {DBL_MAX, -DBL_MAX, 2}, DBL_MAX / PI},
};
/* clang-format on */

static void check_known(size_t row)
{
    subject s = subject_named(known[row].function, SG_F64);
    sample p = {.tail = s.tail, .output = s.output, .reference = known[row].right};
    for (int k = 0; k < argument_count(&s); k++) {
        p.arg[k] = known[row].arguments[k];
    }
    evaluate(&s, &p, 1);
    p.error = p.result == p.reference ? 0 : fabs(p.result / p.reference - 1);
    if (!tap_ok(p.error < 2e-14, "%s at %s is right", known[row].function,
                input_label(&s, &p).text)) {
        show_sample(&s, &p);
    }
}

static void check_beyond(const char *function, sg_dtype dtype, range concentrations)
{
    subject s = subject_named(function, dtype);
    regime_list regimes = call_regimes(&s);
    for (size_t k = 0; k < regimes.count; k++) {
        regimes.at[k].a = concentrations;
    }
    s.beyond = true;
    tally t = sweep_sampled(&s, &regimes, 3 * regimes.count, 1, NULL);
    check_bound(&s, &t.worst, concentrations.low < 1 ? "at tiny concentrations" : "at huge ones");
}

int main(void)
{
    for (size_t row = 0; row < COUNT_OF(known); row++) {
        check_known(row);
    }
    const char *const functions[] = {"von_mises_log_prob", "von_mises_log_prob_hessian",
                                     "von_mises_entropy",  "von_mises_tails",
                                     "von_mises_quantile", "von_mises_grad"};
    for (size_t k = 0; k < COUNT_OF(functions); k++) {
        for (sg_dtype dtype = SG_F32; dtype <= SG_F64; dtype++) {
            check_beyond(functions[k], dtype, (range){RANGE_LOG, DBL_TRUE_MIN, 1e-6});
            check_beyond(functions[k], dtype, (range){RANGE_LOG, 1e6, DBL_MAX});
        }
    }
    return tap_finish();
}
