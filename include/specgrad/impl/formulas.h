/* Every formula, in order of dependence. A lane vocabulary comes before this file. */

#include "binary.h"
#include "polynomial.h"

#include "exp.h"
#include "log.h"

#include "softplus.h"

#if SG_IMPL_FORMAT_BITS == 64
#include "digamma.h"
#include "fraction.h"

#include "beta.h"
#include "gamma.h"

#include "dirichlet.h"
#endif
