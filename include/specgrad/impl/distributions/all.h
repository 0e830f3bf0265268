/* The distributions' formulas, in order of dependence. cores.h comes before this file. */

#if SG_IMPL_FORMAT_BITS == 64
#include "digamma.h"
#include "fraction.h"
#include "surface.h"

#include "polygamma.h"

#include "beta_fixed.h"

#include "beta_gradient.h"
#include "gamma_gradient.h"

#include "dirichlet_gradient.h"
#include "log_gradients.h"
#endif

/* These cancel too much for a shorter precision, so f32 takes them as they are. */
#if BY_RESULT(0, 1)
#include "graded.h"
#include "remainders.h"

#include "points.h"
#include "special.h"

#include "divergence.h"
#include "log_prob.h"
#include "tail.h"

#include "cdf.h"
#include "dirichlet_divergence.h"

#include "dirichlet_rows.h"
#endif
