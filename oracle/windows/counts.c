#include "oracle/windows.h"

/* clang-format off */
const window_rule counts_windows[] = {
    {{"poisson_log_prob.d_dk"},
     "$\\lvert H'(k + 1) \\rvert / 8$", {3, 5}},
    {{"negative_binomial_log_prob.d_dk", "negative_binomial2_log_prob.d_dk"},
     "$\\lvert H'(r + k) - H'(k + 1) \\rvert / 8$", {3, 5, 2}},
    {{"negative_binomial_log_prob.d_dtotal_count", "negative_binomial2_log_prob.d_dconcentration"},
     "$(H'(r + k) - H'(r)) / 8$", {3, 5, 2}},
    {{"negative_binomial_log_prob.d_dlogits"},
     "$\\min(1/2, r p) / 8$", {3, 5, 2}},
    {{"negative_binomial2_tails.d_dconcentration"},
     "For $k > 0$ only: the size of `d_dmean`, times $\\min(1, \\sqrt{(k + 1) / (r (r + k + "
     "1))})\\, m / (8 r)$",
     {3, 5, 2}},
    {{"beta_binomial_log_prob.value", "dirichlet_multinomial_log_prob.value"},
     "1, unless one category has the whole count, and that is at least 1", {3, 7, 5, 2}},
    {{"beta_binomial_log_prob.d_dk", "beta_binomial_log_prob.d_dtotal_count",
      "beta_binomial_log_prob.d_da", "beta_binomial_log_prob.d_db",
      "dirichlet_multinomial_log_prob.d_dk", "dirichlet_multinomial_log_prob.d_dalpha"},
     "$\\lvert H'(x + s) - H'(x) \\rvert / 8$", {3, 7, 5, 2}},
    {{"negative_binomial2_log_prob_hessian.d2_dk_dconcentration"},
     "$H''(r + k) / 8$", {3, 5, 2}},
    {{"negative_binomial2_log_prob_hessian.d2_dmean_dmean"},
     "$r / (8 (r + m)^2)$", {3, 5, 2}},
    {{"negative_binomial2_log_prob_hessian.d2_dconcentration_dconcentration"},
     "$(H''(r) - H''(r + k)) / 8$", {3, 5, 2}},
    {{"beta_binomial_log_prob_hessian.d2_dk_dk"},
     "$\\mathrm{terms}(\\psi'(a + k) - \\psi'(k + 1), \\psi'(b + N - k) - \\psi'(N - k + 1))$",
     {3, 7, 5, 2}},
    {{"beta_binomial_log_prob_hessian.d2_dtotal_count_dtotal_count",
      "beta_binomial_log_prob_hessian.d2_da_da", "beta_binomial_log_prob_hessian.d2_db_db",
      "dirichlet_multinomial_log_prob_hessian.within_dk_dk",
      "dirichlet_multinomial_log_prob_hessian.within_dalpha_dalpha"},
     "$(\\lvert H''(x + s) - H''(x) \\rvert + w x / ((x + u) y (y + t))) / 8$", {3, 7, 5, 2}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
