#include "oracle/windows.h"

/* clang-format off */
const window_rule tail_hessians_windows[] = {
    {{"gamma_cdf_hessian.d2_dx_dx", "beta_cdf_hessian.d2_dx_dx"},
     "$\\mathrm{fine}(\\hat B\\, (dV/dz) / (dz/dt))$", {0.25, 3}},
    {{"gamma_cdf_hessian.d2_dx_da", "beta_cdf_hessian.d2_dx_da", "beta_cdf_hessian.d2_dx_db"},
     "Not for the log of a tail: $\\mathrm{fine}((dV/dz) \\sqrt{\\psi'(a) - \\psi'(n)})$, where "
     "$a$ is that shape. Gamma has no term in $n$",
     {0.25, 3}},
    {{"gamma_cdf_hessian.d2_da_da", "beta_cdf_hessian.d2_da_da", "beta_cdf_hessian.d2_da_db",
      "beta_cdf_hessian.d2_db_db"},
     "$\\mathrm{fine}(S_{ij}\\, dV/dl)$", {0.25, 3}},
    {{"gamma_sample_hessian.d2_dx_da", "beta_sample_hessian.d2_dx_da",
      "beta_sample_hessian.d2_dx_db"},
     "$\\mathrm{fine}(u_i, \\hat B h_i)$", {0.25, 3}},
    {{"gamma_quantile_hessian.d2_dp_da", "beta_quantile_hessian.d2_dp_da",
      "beta_quantile_hessian.d2_dp_db"},
     "$\\mathrm{fine}(u_i, \\hat B h_i)\\, \\lvert dz/dV \\rvert$", {0.25, 3}},
    {{"gamma_quantile_hessian.d2_dp_dp", "beta_quantile_hessian.d2_dp_dp"},
     "$\\mathrm{fine}(\\hat B\\, (dz/dV) (dt/dV))$", {0.25, 3}},
    {{"gamma_sample_hessian.d2_da_da", "beta_sample_hessian.d2_da_da",
      "beta_sample_hessian.d2_da_db", "beta_sample_hessian.d2_db_db"},
     "$\\mathrm{fine}(S_{ij} / k, u_i h_j, u_j h_i)\\, dz/dt$", {0.25, 3}},
    {{"gamma_quantile_hessian.d2_da_da", "beta_quantile_hessian.d2_da_da",
      "beta_quantile_hessian.d2_da_db", "beta_quantile_hessian.d2_db_db"},
     "$\\mathrm{fine}(S_{ij} / k, u_i h_j, u_j h_i)\\, dz/dt$", {0.25, 3}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
