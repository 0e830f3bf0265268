#include "oracle/windows.h"

#include <stddef.h>

/* clang-format off */
const window_rule von_mises_windows[] = {
    {{"von_mises_log_prob.value", "von_mises_entropy.value"},
     "1", {0.25, 0.5, 5}},
    {{"von_mises_log_prob.d_dconcentration"},
     "1/16 of the standard deviation of cos(x - loc)", {0.25, 0.5, 5}},
    {{"von_mises_quantile.value"},
     "abs(loc) / 4", {0.25, 0.5, 5}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
