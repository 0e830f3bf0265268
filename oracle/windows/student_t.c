#include "oracle/windows.h"

/* clang-format off */
const window_rule student_t_windows[] = {
    {{"student_t_log_prob.value", "student_t_entropy.value"},
     "1 + abs(log scale) / 16", {3, 5, 1, 2}},
    {{"student_t_log_prob.d_ddf"},
     "terms(c' + w / (2 df), (s - w) / 2), in the letters of [Student's t](student-t.md#method)",
     {3, 5, 1, 2}},
    {{"student_t_quantile.value"},
     "abs(loc)", {0.25, 5, 1, 2}},
    {{"student_t_log_prob_hessian.d2_dx_dx", "student_t_log_prob_hessian.d2_dx_dloc",
      "student_t_log_prob_hessian.d2_dloc_dloc"},
     "(1 + 1 / df) y / (16 scale^2), in the same letters", {3, 5, 1, 2}},
    {{"student_t_log_prob_hessian.d2_ddf_ddf"},
     "terms(c'' - w (1 + y) / (2 df^2), w^2 / (2 df))", {3, 5, 1, 2}},
    {{"student_t_log_prob_hessian.d2_dscale_dscale"},
     "y / (16 scale^2)", {3, 5, 1, 2}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
