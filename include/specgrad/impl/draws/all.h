/* The samplers, in order of dependence. They compute in f64 for every format. */

#include "support.h"

#if SG_IMPL_FORMAT_BITS == 64
#include "philox.h"
#include "uniforms.h"

#include "gamma.h"

#include "beta.h"
#include "dirichlet.h"
#endif
