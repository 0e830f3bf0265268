#include "oracle/windows.h"

/* clang-format off */
const window_rule truncated_normal_windows[] = {
    {{"truncated_normal_log_prob.value"},
     "$1 + \\lvert \\log p(\\mathrm{mode}) \\rvert / 16$", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_entropy.value"},
     "1", {0.5, 2, -1, 3}},
    {{"truncated_normal_mean.value"},
     "$\\lvert \\mathrm{mean} - \\mathrm{mode} \\rvert / 16$", {0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob.d_dloc"},
     "$\\mathrm{sd}(z) / (16\\, \\mathrm{scale})$", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob.d_dscale"},
     "$\\mathrm{E} e / (16\\, \\mathrm{scale})$", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_tails.d_dscale", "truncated_normal_quantile.d_dscale"},
     "[The result](#derivatives), with $\\mathrm{terms}(\\mathrm{E}_U e, \\mathrm{E}_L e)$ in "
     "place of their difference",
     {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_quantile.value"},
     "$\\max(1, \\lvert \\log t \\rvert)\\, t / (16\\, p(x))$, where $t$ is the smaller tail",
     {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob_hessian.d2_dloc_dscale"},
     "$\\mathrm{terms}(2\\, \\mathrm{sd}(z), \\mathrm{Cov}(z, z^2)) / \\mathrm{scale}^2$",
     {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob_hessian.d2_dscale_dscale"},
     "$\\mathrm{terms}(3\\, \\mathrm{E} e, \\mathrm{Var}(z^2)) / \\mathrm{scale}^2$",
     {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob_hessian.d2_dscale_dlow",
      "truncated_normal_log_prob_hessian.d2_dscale_dhigh"},
     "$\\mathrm{E} e / (16\\, \\mathrm{scale})$, times the density at that end",
     {0.25, 0.5, 2, -1, 3}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
