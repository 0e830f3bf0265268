/* Every formula, in order of dependence. A lane vocabulary comes before this file. */

#include "binary.h"
#include "pair.h"
#include "polynomial.h"

#include "exp.h"
#include "log.h"
#include "reduce_angle.h"

#include "activations/pieces.h"

#include "activations/exponential.h"
#include "activations/hyperbolic.h"
#include "activations/linear.h"
#include "activations/logarithm.h"
#include "activations/power.h"
#include "activations/rounding.h"
#include "activations/sigmoid.h"
#include "activations/trigonometric.h"

#include "activations/self_gated.h"
#include "activations/softplus.h"

#if SG_IMPL_FORMAT_BITS == 64
#include "digamma.h"
#include "fraction.h"

#include "beta.h"
#include "gamma.h"

#include "dirichlet.h"
#endif
