#include "oracle/windows.h"

/* clang-format off */
const window_rule beta_windows[] = {
    {{"beta_log_prob.value"},
     "1", {0.25, 3, 5}},
    {{"beta_log_prob.d_da", "beta_log_prob.d_db"},
     "$\\sqrt{\\psi'(a) - \\psi'(n)} / 16$, where $a$ is that shape", {0.25, 3, 5}},
    {{"beta_log_prob.d_dx"},
     "$\\min(T, \\sqrt T) / 16$, where $T = \\lvert a - c \\rvert y + \\lvert b - c \\rvert x$. "
     "For `SG_X`, that over $x y$",
     {0.25, 3, 5}},
    {{"beta_log_prob_hessian.d2_dx_dx"},
     "For `SG_X` only: $\\mathrm{terms}((a - 1) / x^2, (b - 1) / y^2)$", {0.25, 3, 5}},
    {{"beta_quantile_of_log.value"},
     "1", {0.25, 3, 5}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
