/* A body for instantiate.h: the elementwise kernels of the distributions. */

#include "lib/cpu/maps.h"

#include <specgrad/impl/distributions/all.h>

#include "lib/apply_distributions.h"

#if SG_IMPL_FORMAT_BITS == 64
#include "lib/cpu/gradient_kernels.h"
#endif
