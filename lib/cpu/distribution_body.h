/* A body for instantiate.h: the elementwise kernels of the distributions. */

#include "lib/cpu/maps.h"

#include <specgrad/impl/distributions.h>

#include "lib/apply_distributions.h"

#if SG_IMPL_FORMAT_BITS == 64
#include "lib/cpu/gradient_kernels.h"

MAP(kernel_lgamma, lgamma, 1, 1, STORED_SIZE, WAYS)
MAP(kernel_digamma, digamma, 1, 1, STORED_SIZE, WAYS)
#endif

#if SG_IMPL_RESULT_BITS == 64
/* These read and write either format. */
#define IN_F64(name, inputs, outputs, ...)                                                         \
    MAP(kernel_##name, name, inputs, outputs, sizeof(double), 1)                                   \
    MAP(kernel_##name##_on_floats, name, inputs, outputs, sizeof(float), 1)
IN_F64(trigamma, 1, 1, ~)
IN_F64(tetragamma, 1, 1, ~)
SG_IMPL_FUNCTIONS(IN_F64)
#endif
