/* The truncated normal: values from elsewhere, and its limits. */
#include "tests/accuracy/known_values.h"

#include <math.h>
#include <string.h>

#define INF INFINITY

/* clang-format off */

/* From mpmath. No window applies here. */
static const known_value hard_values[] = {
    {"log_prob.value",        {40.0625, 0, 1, 40, 50},       1.1875503555491154},
    {"log_prob.d_dloc",       {40.0625, 0, 1, 40, 50},       3.7531152792736277e-2},
    {"log_sf.value",          {45, 0, 1, 40, 50},            -2.1261765222819858e+2},
    {"quantile_cdf.value",    {0.75, 0, 1, 40, 50},          4.0034620774855168e+1},
    {"quantile_cdf.value",    {0.25, -1000, 1, 0, 1},        2.8768174339026154e-4},
    {"quantile_cdf.d_dscale", {0.25, -1000, 1, 0, 1},        5.7536282865956522e-4},
    {"log_prob.d_dloc",       {2.5e-10, -3, 2, 0, 1e-9},     -6.2499999984375004e-11},
    {"cdf.d_dloc",            {2.5e-10, -3, 2, 0, 1e-9},     -2.3437500002929689e-11},
    {"mean.value",            {-1000, 1, 0, INF},            9.9999800000999993e-4},
    {"mean.value",            {0, 1, -9, 9.5},               1.0178994217725915e-18},
    {"variance.value",        {-1000, 1, 0, INF},            9.9999400004999948e-7},
    {"variance.d_dlow",       {-1000, 1, 0, INF},            -1.9999760002999959e-9},
    {"variance.d_dloc",       {-3, 2, 0, 1e-9},              1.5625000002604171e-39},
    {"entropy.value",         {-3, 2, 0, 1e-9},              -2.0723265836946411e+1},
    {"entropy.d_dlow",        {-1000, 1, 0, INF},            -9.999960000299997e-4},
    {"entropy.d_dloc",        {1e-20, 3, -1, 1},             -3.9942707810590245e-23},
    {"log_cdf.value",         {1e-30, 0.5, 2, 0, 3},         -7.0013757102039597e+1},
    {"quantile_cdf.value",    {1e-30, 0.5, 2, 0, 3},         2.5502829459686931e-30},
    {"quantile_cdf.d_dloc",   {1e-30, 0.5, 2, 1, 3},         3.3648509043638155e-31},
};

static const known_value limits[] = {
    {"log_prob.value",             {-1.5, 0, 1, -1, 2},        -INF},
    {"log_prob.d_dloc",            {2.5, 0, 1, -1, 2},         0},
    {"log_prob.value",             {INF, 0, 1, -1, INF},       -INF},
    {"log_prob.d_dloc",            {3, 3, 2, -INF, INF},       0},
    {"log_prob_hessian.d2_dx_dx",  {2.5, 0, 1, -1, 2},         0},
    {"cdf.value",                  {-1, 0, 1, -1, 2},          0},
    {"cdf.value",                  {2, 0, 1, -1, 2},           1},
    {"sf.value",                   {-INF, 0, 1, -INF, 2},      1},
    {"log_cdf.value",              {-3, 0, 1, -1, 2},          -INF},
    {"log_cdf.value",              {INF, 0, 1, -1, INF},       0},
    {"log_cdf.d_dx",               {-1, 0, 1, -1, 2},          INF},
    {"log_cdf.d_dlow",             {-1, 0, 1, -1, 2},          -INF},
    {"log_sf.d_dhigh",             {INF, 0, 1, -1, INF},       0},
    {"cdf.d_dx",                   {2.5, 0, 1, -1, 2},         0},
    {"quantile_cdf.value",         {0, 0.3, 7, -1.1, 2.2},     -1.1},
    {"quantile_cdf.value",         {1, -1e3, 1, -1.1, 2.2},    2.2},
    {"quantile_cdf.d_dlow",        {0, 1e3, 1, -1.1, 2.2},     1},
    {"quantile_cdf.d_dloc",        {1, -1e3, 1, -1.1, 2.2},    0},
    {"quantile_cdf.d_dp",          {1, -1e3, 1, -1.1, 20},     INF},
    {"quantile_log_sf.value",      {-INF, 0, 1, 3, INF},       INF},
    {"quantile_log_sf.d_dp",       {-INF, 0, 1, 3, 4},         0},
    {"quantile_log_sf.d_dp",       {-INF, 0, 1, 3, INF},       0},
    {"quantile_sf.value",          {1, 0, 1, -INF, 3},         -INF},
    {"quantile_sf.d_dloc",         {1, 0, 1, -INF, 3},         1},
    {"quantile_sf.d_dscale",       {1, 0, 1, -INF, 3},         -INF},
    {"quantile_sf.d_dlow",         {1, 0, 1, -INF, 3},         0},
    {"mean.value",                 {3, 2, -INF, INF},          3},
    {"mean.value",                 {0, 2, -7, 7},              0},
    {"variance.value",             {3, 2, -INF, INF},          4},
    {"log_prob.value",             {1, 0, 1, 1, 1},            NAN},
    {"mean.value",                 {0, 1, 2, 1},               NAN},
    {"mean.value",                 {0, 1e-305, -1, 1},         NAN},
    {"cdf.value",                  {2, 0, 1e-200, 1, 3},       NAN},
};
/* clang-format on */

static bool is_own_function(const sg_impl_call *c)
{
    return input_of_domain(c, SG_IMPL_DOMAIN_LOW_END) >= 0 && c->topic != SG_IMPL_TOPIC_DRAW;
}

/* The outputs' names say which are in that end. */
static void check_infinite_end(int call, int side)
{
    const sg_impl_call *c = sg_impl_describe(call);
    const double arguments[] = {0.25, 3, 0x1p-9, side == 0 ? -INF : -2, side == 0 ? 2 : INF};
    const char *end = side == 0 ? "dlow" : "dhigh";
    column_set in = allocate_columns(1);
    memcpy(in.at[0], arguments + 5 - c->input_count, (size_t)c->input_count * sizeof(double));
    subject s = call_subject(call, SG_X, SG_F64);
    s.tail = takes_tail(c) ? SG_SF : EVERY_TAIL;
    column_set out = evaluate_call(&s, &in);
    bool is_flat = true;
    for (int k = 0; k < c->output_count; k++) {
        is_flat &= strstr(c->outputs[k], end) != NULL ? out.at[k][0] == 0 : isfinite(out.at[k][0]);
    }
    tap_ok(is_flat, "%s is finite, and flat in an infinite %s", c->name, end + 1);
    free_columns(&in);
    free_columns(&out);
}

int main(void)
{
    check_known_values("truncated_normal_", hard_values, COUNT_OF(hard_values), 1e-14);
    check_known_values("truncated_normal_", limits, COUNT_OF(limits), 0);
    for (int call = 0; (call = next_call(call, is_own_function)) != 0;) {
        check_infinite_end(call, 0);
        check_infinite_end(call, 1);
    }
    return tap_finish();
}
