#include "oracle/windows.h"

/* clang-format off */
const window_rule student_t_windows[] = {
    {{"student_t_log_prob.value", "student_t_entropy.value"},
     "$1 + \\lvert \\log \\mathrm{scale} \\rvert / 16$", {3, 5, 1, 2}},
    {{"student_t_log_prob.d_ddf"},
     "$\\mathrm{terms}(c' + w / (2 \\nu), (s - w) / 2)$", {3, 5, 1, 2}},
    {{"student_t_quantile.value"},
     "$\\lvert \\mathrm{loc} \\rvert$", {0.25, 5, 1, 2}},
    {{"student_t_log_prob_hessian.d2_dx_dx", "student_t_log_prob_hessian.d2_dx_dloc",
      "student_t_log_prob_hessian.d2_dloc_dloc"},
     "$(1 + 1 / \\nu)\\, y / (16\\, \\mathrm{scale}^2)$", {3, 5, 1, 2}},
    {{"student_t_log_prob_hessian.d2_ddf_ddf"},
     "$\\mathrm{terms}(c'' - w (1 + y) / (2 \\nu^2), w^2 / (2 \\nu))$", {3, 5, 1, 2}},
    {{"student_t_log_prob_hessian.d2_dscale_dscale"},
     "$y / (16\\, \\mathrm{scale}^2)$", {3, 5, 1, 2}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
