/* A body for instantiate.h: the kernels of the activations and of what is built on them. */

#include "lib/cpu/maps.h"

#include <specgrad/impl/activations/all.h>

#include "lib/apply.h"
#include "lib/composite_steps.h"

#define OPERATION(name, inputs, outputs, precision)                                                \
    MAP(kernel_##name, name, inputs, outputs, STORED_SIZE, WAYS)
ACTIVATION_OPERATIONS
PRELU_OPERATIONS(OPERATION)
#undef OPERATION

APPLY(blend)
{
    out[0] = FN(blend)(in[0], in[1], settings);
}

MAP(kernel_blend, blend, 2, 1, STORED_SIZE, 1)

#define COMPOSITE_KERNELS(name, inputs, carried, outputs)                                          \
    MAP(kernel_##name##_before, name##_before, inputs, carried, STORED_SIZE, 1)                    \
    MAP(kernel_##name##_after, name##_after, SLOTS, outputs, STORED_SIZE, 1)
COMPOSITES(COMPOSITE_KERNELS)

#if SG_IMPL_FORMAT_BITS == 64
#include "lib/cpu/sum_kernels.h"
#elif defined(HAS_F16_VECTORS)
#include "lib/cpu/half_kernels.h"
#endif
