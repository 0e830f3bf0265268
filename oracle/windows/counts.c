#include "oracle/windows.h"

/* clang-format off */
const window_rule counts_windows[] = {
    {{"poisson_log_prob.d_dk"},
     "abs(H'(k + 1)) / 8, with the H of [Counts](counts.md#method)", {3, 5}},
    {{"negative_binomial_log_prob.d_dk", "negative_binomial2_log_prob.d_dk"},
     "abs(H'(r + k) - H'(k + 1)) / 8, where r is `total_count` or `concentration`", {3, 5, 2}},
    {{"negative_binomial_log_prob.d_dtotal_count", "negative_binomial2_log_prob.d_dconcentration"},
     "(H'(r + k) - H'(r)) / 8", {3, 5, 2}},
    {{"negative_binomial_log_prob.d_dlogits"},
     "min(1/2, r sigmoid(logits)) / 8", {3, 5, 2}},
    {{"negative_binomial2_cdf.d_dconcentration"},
     "For k > 0 only: abs(`d_dmean`) (mean / r) min(1, sqrt((k + 1) / (r (r + k + 1)))) / 8",
     {3, 5, 2}},
    {{"beta_binomial_log_prob.value", "dirichlet_multinomial_log_prob.value"},
     "1, unless one category has the whole count, and that is at least 1", {3, 7, 5, 2}},
    {{"beta_binomial_log_prob.d_dk", "beta_binomial_log_prob.d_dtotal_count",
      "beta_binomial_log_prob.d_da", "beta_binomial_log_prob.d_db",
      "dirichlet_multinomial_log_prob.d_dk", "dirichlet_multinomial_log_prob.d_dalpha"},
     "abs(H'(x + s) - H'(x)) / 8, with the x and s of [Counts](counts.md#double-differences)",
     {3, 7, 5, 2}},
    {{"negative_binomial2_log_prob_hessian.d2_dk_dconcentration"},
     "H''(r + k) / 8", {3, 5, 2}},
    {{"negative_binomial2_log_prob_hessian.d2_dmean_dmean"},
     "r / (8 (r + mean)^2)", {3, 5, 2}},
    {{"negative_binomial2_log_prob_hessian.d2_dconcentration_dconcentration"},
     "(H''(r) - H''(r + k)) / 8", {3, 5, 2}},
    {{"beta_binomial_log_prob_hessian.d2_dk_dk"},
     "terms(trigamma(a + k) - trigamma(k + 1), trigamma(b + j) - trigamma(j + 1)), where j is "
     "`total_count` - k", {3, 7, 5, 2}},
    {{"beta_binomial_log_prob_hessian.d2_dtotal_count_dtotal_count",
      "beta_binomial_log_prob_hessian.d2_da_da", "beta_binomial_log_prob_hessian.d2_db_db",
      "dirichlet_multinomial_log_prob_hessian.within_dk_dk",
      "dirichlet_multinomial_log_prob_hessian.within_dalpha_dalpha"},
     "(abs(H''(x + s) - H''(x)) + w x / ((x + u) y (y + t))) / 8, in the letters of "
     "[Counts](counts.md#double-differences)", {3, 7, 5, 2}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
