/* Student's t where its values are known without the oracle: hard cases from mpmath, closed forms,
 * and limits. */
#include "tests/accuracy/known_values.h"

#define PI 3.14159265358979323846
#define HALF_LOG_2PI 0.91893853320467274178

/* clang-format off */
static const known_value known[] = {
    {"log_prob.value",    {3, 1e12, 0, 1},         -5.4189385331891727},
    {"log_prob.value",    {1e200, 0.5, 0, 1},      -6.9260592120954517e+2},
    {"cdf.value",         {-0.0625, 1e15, 0, 1},   4.7508233097075279e-1},
    {"cdf.d_ddf",         {-5, 1e10, 0, 1},        -4.8318384885065505e-25},
    {"cdf.d_ddf",         {1e-9, 3, 0, 1},         9.7329816499884888e-12},
    {"log_sf.d_ddf",      {100, 1e6, 0, 1},        -2.4675327324340273e-5},
    {"log_sf.value",      {1e200, 2.5, 1, 2},      -1.1498891000901778e+3},
    {"quantile_cdf.value", {1e-100, 1.5, 0, 1},    -2.4226631011346150e+66},
    {"quantile_cdf.value", {1e-10, 1e9, 0, 1},     -6.3613409683499438},

    /* At loc. */
    {"cdf.value",          {3, 1, 3, 2},   0.5},
    {"cdf.d_dx",           {3, 1, 3, 2},   1 / (2 * PI)},
    {"cdf.d_ddf",          {3, 1, 3, 2},   0},
    {"cdf.d_dscale",       {3, 1, 3, 2},   0},
    {"log_sf.d_dloc",      {3, 1, 3, 2},   1 / PI},
    {"quantile_cdf.value", {0.5, 1, 3, 2}, 3},
    {"quantile_cdf.d_dp",  {0.5, 1, 3, 2}, 2 * PI},
    {"quantile_cdf.d_ddf", {0.5, 1, 3, 2}, 0},
    {"grad",               {0, 1},         0},

    /* Cauchy's, where x - loc or its quotient overflows. */
    {"log_prob.value",         {0x1p1023, 1, -0x1p1023, 0x1p1023}, -711.8437335111075},
    {"log_prob.d_dx",          {0x1p1000, 1, 0, 0x1p-1000},        -0x1p-999},
    {"log_prob.d_dscale",      {0x1p1020, 1, 0x1p1020, 0x1p-1074}, -INFINITY},
    {"log_sf.d_dscale",        {0x1p1000, 1, 0, 0x1p-1000},        0x1p1000},
    {"quantile_sf.value",      {0x1p-1070, 1, 0, 0x1p-1000},       0x1p70 / PI},
    {"quantile_cdf.value",     {0.5 + 0x1p-53, 1, 0, 1},           0x1p-53 * PI},

    /* The normal's. */
    {"log_prob.value",              {3, INFINITY, 0, 1},      -4.5 - HALF_LOG_2PI},
    {"log_prob.value",              {1e150, INFINITY, 0, 1},  -5e299},
    {"log_prob.d_dx",               {1e200, INFINITY, 0, 1},  -1e200},
    {"log_prob.d_ddf",              {3, INFINITY, 0, 1},      0},
    {"log_prob_hessian.d2_dx_dx",   {3, INFINITY, 0, 2},      -0.25},
    {"log_prob_hessian.d2_dx_ddf",  {3, INFINITY, 0, 2},      0},
    {"cdf.value",                   {-1, INFINITY, 0, 1},     0.15865525393145705},
    {"log_sf.d_dx",                 {1e200, INFINITY, 0, 1},  -1e200},
    {"quantile_sf.value",           {0.025, INFINITY, 0, 1},  1.9599639845400542},
    {"quantile_log_sf.value",       {-5e299, INFINITY, 0, 1}, 1e150},
    {"entropy.value",               {INFINITY, 1},            0.5 + HALF_LOG_2PI},
    {"entropy.d_ddf",               {INFINITY, 1},            0},
    {"grad",                        {3, INFINITY},            0},

    /* Far beyond the bounded df. */
    {"entropy.d_ddf",  {1e120, 1},       -1e-240},
    {"log_prob.d_ddf", {0, 1e120, 0, 1}, 0.25e-240},
    {"grad",           {1, 1e120},       -0.5e-240},

    /* The ends of the line. */
    {"log_prob.value",         {INFINITY, 3, 0, 2},        -INFINITY},
    {"log_prob.d_dx",          {INFINITY, 3, 0, 2},        0},
    {"log_prob.d_dscale",      {INFINITY, 3, 0, 2},        1.5},
    {"cdf.value",              {INFINITY, 0.05, 0, 2},     1},
    {"cdf.value",              {-INFINITY, 0.05, 0, 2},    0},
    {"cdf.d_ddf",              {-INFINITY, 0.05, 0, 2},    0},
    {"log_cdf.value",          {-INFINITY, 3, 0, 2},       -INFINITY},
    {"log_cdf.d_dscale",       {-INFINITY, 3, 0, 2},       1.5},
    {"log_cdf.d_dx",           {-INFINITY, INFINITY, 0, 2}, INFINITY},
    {"quantile_cdf.value",     {0, 3, 0, 2},               -INFINITY},
    {"quantile_cdf.d_dp",      {0, 3, 0, 2},               INFINITY},
    {"quantile_cdf.value",     {1, INFINITY, 0, 2},        INFINITY},
    {"quantile_log_sf.value",  {0, 0.05, 0, 2},            -INFINITY},
    {"quantile_log_cdf.value", {-1e4, 3, 0, 2},            -INFINITY},
};
/* clang-format on */

int main(void)
{
    check_known_values("student_t_", known, COUNT_OF(known), 1e-13);
    return tap_finish();
}
