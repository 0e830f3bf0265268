/* The kernel table, with the activations' kernels. Compiled once for each instruction set. */
#include "lib/cpu/kernels.h"

#include "lib/cpu/kernels/converters.h"
#include "lib/cpu/kernels/isa.h"

#define SG_IMPL_BODY "lib/cpu/kernels/activation_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define OPERATION(name, inputs, outputs, precision) [OP_##name] = KERNELS(name, precision),

/* Only the passes of ordinary training, to keep the build short. */
#define HALF_KERNEL(name) [OP_##name] = half_kernel_##name,
#define HALF_KERNELS_wide(...)
#define HALF_KERNELS_f32(...) __VA_ARGS__
#define HALF_KERNELS(KIND, name, precision, source, ...)                                           \
    HALF_KERNELS_##precision(HALF_KERNEL(name##_forward) HALF_KERNEL(name##_backward)              \
                                 SG_IMPL_IF_##source(HALF_KERNEL(name##_backward_from_output)))

#define STREAMING(name, inputs) [OP_##name] = streaming_kernel_##name,

#define BEFORE(name, ...) [COMPOSITE_##name] = KERNELS(name##_before, f32),
#define AFTER(name, ...) [COMPOSITE_##name] = KERNELS(name##_after, f32),

extern const distribution_table OF_ISA(distribution_kernels);
extern const hessian_table OF_ISA(hessian_kernels);
extern const draw_table OF_ISA(draw_kernels);
extern const row_table OF_ISA(row_kernels);

const kernel_table OF_ISA(kernels) = {
    .name = ISA_NAME,
    .granule = WAYS * sizeof(sg_impl_real_f32) / sizeof(sg_impl_number_f32),
    .elementwise = {DRAW_STEP_OPERATIONS(OPERATION) PRELU_OPERATIONS(OPERATION)
                        ACTIVATION_OPERATIONS},
#ifdef HAS_F16_VECTORS
    .on_halves = {SG_IMPL_ACTIVATIONS(HALF_KERNELS)},
#endif
#if X86_BITS
    .streaming = {STREAMED_OPERATIONS(STREAMING)},
#endif
    .blend = KERNELS(blend, f32),
    .distributions = &OF_ISA(distribution_kernels),
    .hessians = &OF_ISA(hessian_kernels),
    .draws = &OF_ISA(draw_kernels),
    .rows = &OF_ISA(row_kernels),
    .before = {COMPOSITES(BEFORE)},
    .after = {COMPOSITES(AFTER)},
    .add_terms = KERNELS(add_terms, wide),
    .convert =
        {
            [SG_F16] = {[SG_F32] = f16_to_f32, [SG_F64] = f16_to_f64},
            [SG_BF16] = {[SG_F32] = bf16_to_f32, [SG_F64] = bf16_to_f64},
            [SG_F32] = {[SG_F16] = f32_to_f16, [SG_BF16] = f32_to_bf16, [SG_F64] = f32_to_f64},
            [SG_F64] = {[SG_F16] = f64_to_f16, [SG_BF16] = f64_to_bf16, [SG_F32] = f64_to_f32},
        },
};
