#include "oracle/windows.h"

/* clang-format off */
const window_rule special_windows[] = {
    {{"lgamma", "digamma", "tetragamma"},
     "For $x < 0$ only: $\\max(1, \\lvert f(1 - x) \\rvert)$, where $f$ is the function",
     {-4.5}},
    {{"lbeta.value"},
     "2, plus $\\lvert \\log \\lvert \\sin \\pi z \\rvert \\rvert + \\lvert \\log(-z) \\rvert$ "
     "for each $z$ of $a$, $b$ and $n$ that is negative",
     {-3.25, 0.5}},
    {{"lbeta.d_da", "lbeta.d_db"},
     "Only if that argument $a$, or $n$, is negative: $1 + \\lvert D(a) - D(n) \\rvert$, where "
     "$D(z)$ is $\\psi(1 - z)$ for $z < 0$, and otherwise $\\psi(z)$",
     {-3.25, 0.5}},
    {{"lbeta_hessian.d2_da_da", "lbeta_hessian.d2_db_db"},
     "Only if that argument $a$, or $n$, is negative: $\\mathrm{terms}(P(a) - P(n), R(a) - "
     "R(n))$. $P(z)$ is $(\\pi / \\sin \\pi z)^2$ for $z < 0$, and otherwise 0; $R = \\psi' - P$",
     {-3.25, 0.5}},
    {{NULL}, NULL, {0}},
};
/* clang-format on */
