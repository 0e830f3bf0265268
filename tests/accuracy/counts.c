/* The counts where their values are known without the oracle: closed forms, and limits. */
#include "tests/accuracy/known_values.h"

#define LN2 0.69314718055994530942

/* clang-format off */
static const known_value poisson[] = {
    {"log_prob.value",   {0, 0},        0},
    {"log_prob.d_drate", {0, 0},        -1},
    {"log_prob.value",   {3, 0},        -INFINITY},
    {"log_prob.value",   {3, INFINITY}, -INFINITY},
    {"log_prob.value",   {-1, 2},       -INFINITY},
    {"log_prob.d_drate", {-1, 2},       0},
    {"log_prob.value",   {INFINITY, 2}, -INFINITY},
    {"cdf.value",        {3, 0},        1},
    {"cdf.value",        {3, INFINITY}, 0},
    {"cdf.value",        {-1, 2},       0},
    {"sf.value",         {INFINITY, 2}, 0},
    {"log_cdf.value",    {0, 1000},     -1000},
    {"log_cdf.d_drate",  {0, 1000},     -1},
    {"sf.value",         {0, 1e-30},    1e-30},
};

static const known_value from_logits[] = {
    {"log_prob.value",     {0, 0, 1},         0},
    {"log_prob.value",     {2, 0, 1},         -INFINITY},
    {"log_prob.value",     {0, 3, -INFINITY}, 0},
    {"log_prob.value",     {2, 3, -INFINITY}, -INFINITY},
    {"log_prob.value",     {2, 3, INFINITY},  -INFINITY},
    {"cdf.value",          {2, 0, 1},         1},
    {"cdf.value",          {2, 3, -INFINITY}, 1},
    {"cdf.value",          {2, 3, INFINITY},  0},

    /* The geometric distribution's. */
    {"log_prob.value",     {3, 1, 0},         -4 * LN2},
    {"log_prob.d_dlogits", {3, 1, 0},         1},
    {"sf.value",           {3, 1, 0},         0.0625},
    {"log_sf.value",       {3, 1, -1e6},      -4e6},
};

static const known_value from_mean[] = {
    {"log_prob.value", {0, 0, 2},       0},
    {"log_prob.value", {1, 0, 2},       -INFINITY},
    {"cdf.value",      {2, 0, 2},       1},
    {"log_prob.value", {1, 2, 1e300},   LN2 - 2},
    {"log_prob_hessian.d2_dconcentration_dconcentration", {1, 1, 1},               -0.5},
    {"log_prob_hessian.d2_dconcentration_dconcentration", {0, 1e300, 1e-200},      1e200},
    {"log_prob_hessian.d2_dconcentration_dconcentration", {1e150, 1e-300, 1e-300}, INFINITY},
};

/* One trial succeeds with probability a / (a + b). */
static const known_value beta_binomial[] = {
    {"log_prob.value",            {0, 0, 2, 3},           0},
    {"log_prob.value",            {3, 7, 1, 1},           -3 * LN2},
    {"log_prob.value",            {8, 7, 1, 1},           -INFINITY},
    {"log_prob.d_da",             {8, 7, 1, 1},           0},
    {"log_prob.value",            {1, 1, 1e-300, 1e-300}, -LN2},
    {"log_prob.value",            {1, 1, 1e12, 1e-8},     -1e-20},
    {"log_prob_hessian.d2_da_da", {1, 1, 1e-200, 1e-200}, -INFINITY},
    {"log_prob_hessian.d2_da_da", {1, 1, 1e-153, 1e-153}, -0.75e306},
    {"log_prob_hessian.d2_da_da", {0, 1, 1e-200, 1e-200}, INFINITY},
    {"log_prob_hessian.d2_da_da", {0, 1, 1e-200, 1},      1},
};
/* clang-format on */

int main(void)
{
    check_known_values("poisson_", poisson, COUNT_OF(poisson), 1e-13);
    check_known_values("negative_binomial_", from_logits, COUNT_OF(from_logits), 1e-13);
    check_known_values("negative_binomial2_", from_mean, COUNT_OF(from_mean), 1e-13);
    check_known_values("beta_binomial_", beta_binomial, COUNT_OF(beta_binomial), 1e-13);
    return tap_finish();
}
