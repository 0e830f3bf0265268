#include "oracle/windows.h"

#include <stddef.h>

/* clang-format off */
const window_rule truncated_normal_windows[] = {
    {{"truncated_normal_log_prob.value"},
     "1 + abs(`log_prob` at the mode) / 16", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_entropy.value"},
     "1", {0.5, 2, -1, 3}},
    {{"truncated_normal_mean.value"},
     "abs(mean - mode) / 16", {0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob.d_dloc"},
     "sd(z) / (16 scale), where z = (x - loc) / scale", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob.d_dscale"},
     "E(e) / (16 scale), where e is z^2 less z^2 at the mode", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_tails.d_dscale", "truncated_normal_quantile.d_dscale"},
     "The result, with terms(E(e) above x, E(e) below x) in place of their difference",
     {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_quantile.value"},
     "max(1, abs(log t)) t / (16 times the density), where t is the smaller tail",
     {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob_hessian.d2_dloc_dscale"},
     "terms(2 sd(z), Cov(z, z^2)) / scale^2", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob_hessian.d2_dscale_dscale"},
     "terms(3 E(e), Var(z^2)) / scale^2", {0.25, 0.5, 2, -1, 3}},
    {{"truncated_normal_log_prob_hessian.d2_dscale_dlow",
      "truncated_normal_log_prob_hessian.d2_dscale_dhigh"},
     "E(e) / (16 scale), times the density at that end", {0.25, 0.5, 2, -1, 3}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
