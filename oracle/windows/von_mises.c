#include "oracle/windows.h"

/* clang-format off */
const window_rule von_mises_windows[] = {
    {{"von_mises_log_prob.value", "von_mises_entropy.value"},
     "1", {0.25, 0.5, 5}},
    {{"von_mises_log_prob.d_dconcentration"},
     "$\\mathrm{sd}(\\cos \\theta) / 16$", {0.25, 0.5, 5}},
    {{"von_mises_quantile.value"},
     "$\\lvert \\mathrm{loc} \\rvert / 4$", {0.25, 0.5, 5}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
