/* The distributions' formulas, in order of dependence. cores.h comes before this file. */

#if SG_IMPL_FORMAT_BITS == 64
#include "digamma.h"
#include "fraction.h"

#include "beta_gradient.h"
#include "gamma_gradient.h"

#include "dirichlet_gradient.h"
#endif
