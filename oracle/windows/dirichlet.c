#include "oracle/windows.h"

/* clang-format off */
const window_rule dirichlet_windows[] = {
    {{"dirichlet_backward"},
     "The sum of its terms' sizes: $h_i x_i \\sum_{j \\ne i} x_j (\\lvert g_i \\rvert + \\lvert "
     "g_j \\rvert)$",
     {0.25, 0.75, 3, 5, 1, 2}},
    {{"dirichlet_log_backward"},
     "The sum of its terms' sizes: $h_i (\\lvert g_i \\rvert (1 - x_i) + x_i \\sum_{j \\ne i} "
     "\\lvert g_j \\rvert)$",
     {-0.25, -1.5, 3, 5, 1, 2}},
    {{"dirichlet_log_prob.value"},
     "$1 + \\sum_i \\lvert \\log p_i \\rvert / 16$, where $p_i$ is the density of $x_i$ under a "
     "Gamma of shape $\\alpha_i$ and rate $n$",
     {0.25, 0.75, 3, 5}},
    {{"dirichlet_log_prob.d_dalpha"},
     "$\\sqrt{\\psi'(\\alpha_i) - \\psi'(n)} / 16$", {0.25, 0.75, 3, 5}},
    {{"dirichlet_kl.d_dp_alpha", "dirichlet_entropy.d_dalpha", "beta_kl.d_dp_a", "beta_kl.d_dp_b",
      "beta_entropy.d_da", "beta_entropy.d_db"},
     "$\\mathrm{terms}((q_i / p_i - m / n) n \\psi'(n), (q_i / p_i - 1) (p_i \\psi'(p_i) - n "
     "\\psi'(n)))$",
     {3, 5, 2, 7}},
    {{"dirichlet_kl.d_dq_alpha", "beta_kl.d_dq_a", "beta_kl.d_dq_b"},
     "The smaller of $\\mathrm{terms}(\\log(q_i n / (p_i m)), H'(q_i) - H'(p_i), H'(m) - H'(n))$ "
     "and $\\mathrm{terms}(\\psi(n) - \\psi(p_i), \\psi(m) - \\psi(q_i))$",
     {3, 5, 2, 7}},
    {{"dirichlet_kl_hessian.within_dp_alpha_dp_alpha",
      "dirichlet_entropy_hessian.within_dalpha_dalpha", "beta_kl_hessian.d2_dp_a_dp_a",
      "beta_kl_hessian.d2_dp_b_dp_b", "beta_entropy_hessian.d2_da_da",
      "beta_entropy_hessian.d2_db_db"},
     "$\\mathrm{terms}(q_i (Q(p_i) - Q(n)), E(p_i) - E(n), (m - q_i) Q(n))$", {3, 5, 2, 7}},
    {{"dirichlet_kl_hessian.between_dp_alpha_dp_alpha", "beta_kl_hessian.d2_dp_a_dp_b"},
     "$\\mathrm{terms}(m Q(n), E(n))$", {3, 5, 2, 7}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
