#include "oracle/windows.h"

/* clang-format off */
const window_rule gamma_windows[] = {
    {{"gamma_log_prob.value"},
     "$1 + \\lvert \\log \\lambda \\rvert / 16$", {0.25, 3, 5}},
    {{"gamma_log_prob.d_da"},
     "$\\sqrt{\\psi'(a)} / 16$", {0.25, 3, 5}},
    {{"gamma_log_prob_from_log.d_dx", "gamma_log_prob_of_log.d_dx"},
     "$\\min(T, \\sqrt T) / 16$, where $T = \\lvert a - c \\rvert + \\lambda x$", {-1, 3, 5}},
    {{"gamma_log_prob_from_log.d_drate", "gamma_log_prob_of_log.d_drate"},
     "$\\sqrt a / (16 \\lambda)$", {-1, 3, 5}},
    {{"gamma_quantile_of_log.value"},
     "1", {0.25, 3}},
    {{"gamma_entropy.value"},
     "$\\mathrm{terms}(1, \\log \\lambda)$", {3, 5}},
    {{"gamma_kl.d_dp_a"},
     "$\\mathrm{terms}((z - q_a) / p_a, (q_a - p_a) H''(p_a))$", {3, 5, 2, 7}},
    {{"gamma_kl.d_dq_a"},
     "$\\mathrm{terms}(\\log(q_a / z), H'(q_a) - H'(p_a))$", {3, 5, 2, 7}},
    {{"gamma_kl_hessian.d2_dp_a_dp_a"},
     "$\\mathrm{terms}(q_a Q(p_a), E(p_a))$", {3, 5, 2, 7}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
