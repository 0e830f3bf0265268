/* A body for instantiate.h: the kernels of the activations and of what is built on them. */

#include "lib/cpu/kernels/maps.h"

#include <specgrad/impl/activations/all.h>

#include "lib/jobs/apply_activations.h"
#include "lib/jobs/apply_draw_steps.h"

/* On x86, the values and slopes of the activations in common use gain up to a quarter from more
 * vectors at a time, and from the prefetching that comes with them. The numbers were measured on
 * Zen 3 for AVX2, and on Skylake for AVX-512, where even those that only wait for memory gain. */
#define IS_PASS_OF(op, name) ((op) == OP_##name##_forward || (op) == OP_##name##_backward)
#define TAKES_SIX(op) (IS_PASS_OF(op, log_sigmoid) || IS_PASS_OF(op, gelu))
#define TAKES_FOUR(op)                                                                             \
    (IS_PASS_OF(op, softplus) || IS_PASS_OF(op, sigmoid) || IS_PASS_OF(op, tanh) ||                \
     IS_PASS_OF(op, exp) || IS_PASS_OF(op, elu) || IS_PASS_OF(op, silu) ||                         \
     IS_PASS_OF(op, gelu_tanh) || IS_PASS_OF(op, mish))
#define WAITS_FOR_MEMORY(op)                                                                       \
    (IS_PASS_OF(op, relu) || (op) == OP_relu_backward_from_output ||                               \
     (op) == OP_sigmoid_backward_from_output || (op) == OP_tanh_backward_from_output)
#if X86_BITS == 512
#define WAYS_OF(op) (TAKES_SIX(op) || TAKES_FOUR(op) || WAITS_FOR_MEMORY(op) ? 4 : WAYS)
#elif X86_BITS == 256
#define WAYS_OF(op) (TAKES_SIX(op) ? 6 : TAKES_FOUR(op) ? 4 : WAYS)
#else
#define WAYS_OF(op) WAYS
#endif

#define OPERATION(name, inputs, outputs, precision)                                                \
    MAP(kernel_##name, name, inputs, outputs, STORED_SIZE, WAYS_OF(OP_##name))
ACTIVATION_OPERATIONS
PRELU_OPERATIONS(OPERATION)
DRAW_STEP_OPERATIONS(OPERATION)
#undef OPERATION

APPLY(blend)
{
    out[0] = FN(blend)(in[0], in[1], settings);
}

MAP(kernel_blend, blend, 2, 1, STORED_SIZE, 1)

#define COMPOSITE_KERNELS(name, inputs, carried, outputs)                                          \
    MAP(kernel_##name##_before, name##_before, inputs, carried, STORED_SIZE, WAYS)                 \
    MAP(kernel_##name##_after, name##_after, SG_IMPL_SLOTS, outputs, STORED_SIZE, 1)
COMPOSITES(COMPOSITE_KERNELS)

#if SG_IMPL_FORMAT_BITS == 64
#include "lib/cpu/kernels/sum_kernels.h"
#elif defined(HAS_F16_VECTORS)
#include "lib/cpu/kernels/half_kernels.h"
#endif
#if SG_IMPL_FORMAT_BITS == 32 && X86_BITS
#include "lib/cpu/kernels/streaming_kernels.h"
#endif
