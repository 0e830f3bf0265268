/* The kernel table. This file is compiled once for each instruction set. */
#include "lib/cpu/kernels.h"

#include "lib/cpu/converters.h"
#include "lib/cpu/grouping.h"
#include "lib/cpu/isa.h"
#include "lib/dirichlet_row.h"

#define SG_IMPL_BODY "lib/cpu/kernel_body.h"
#include <specgrad/impl/instantiate.h>

#define KERNELS(name, precision)                                                                   \
    {                                                                                              \
        sg_impl_kernel_##name##_##precision, sg_impl_kernel_##name##_f64                           \
    }
#define OPERATION(name, inputs, outputs, precision) [OP_##name] = KERNELS(name, precision),

/* Only the passes of ordinary training, to keep the build short. */
#define BF16_KERNEL(name) [OP_##name] = bf16_kernel_##name,
#define BF16_KERNELS_wide(...)
#define BF16_KERNELS_f32(...) __VA_ARGS__
#define BF16_KERNELS(KIND, name, precision, source, ...)                                           \
    BF16_KERNELS_##precision(BF16_KERNEL(name##_forward) BF16_KERNEL(name##_backward)              \
                                 SG_IMPL_IF_##source(BF16_KERNEL(name##_backward_from_output)))

#define BEFORE(name, ...) [COMPOSITE_##name] = KERNELS(name##_before, f32),
#define AFTER(name, ...) [COMPOSITE_##name] = KERNELS(name##_after, f32),

enum { DOUBLE_LANES = sizeof(sg_impl_real_f64) / sizeof(sg_impl_number_f64) };

static void add(int count, const double *terms, double *totals)
{
    int i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        sg_impl_store_f64(totals, i, sizeof(double),
                          sg_impl_load_f64(totals, i, sizeof(double)) +
                              sg_impl_load_f64(terms, i, sizeof(double)));
    for (; i < count; i++)
        totals[i] += terms[i];
}

/* Both arrays are block buffers, so there is room for a last whole vector. */
static void prelu_terms(int count, const double *dy, double *x)
{
    for (int i = 0; i < count; i += DOUBLE_LANES)
        sg_impl_store_f64(x, i, sizeof(double),
                          sg_impl_prelu_slope_term_f64(sg_impl_load_f64(x, i, sizeof(double)),
                                                       sg_impl_load_f64(dy, i, sizeof(double))));
}

const kernel_table KERNEL_TABLE = {
    .name = ISA_NAME,
    .granule = WAYS * sizeof(sg_impl_real_f32) / sizeof(sg_impl_number_f32),
    .elementwise = {PLAIN_OPERATIONS(OPERATION) ACTIVATION_OPERATIONS},
#ifdef VECTOR_BYTES
    .all_bf16 = {SG_IMPL_ACTIVATIONS(BF16_KERNELS)},
#endif
    .blend = KERNELS(blend, f32),
    .dirichlet_component = KERNELS(dirichlet_component, wide),
    .before = {COMPOSITES(BEFORE)},
    .after = {COMPOSITES(AFTER)},
    .add = add,
    .prelu_terms = prelu_terms,
    .convert =
        {
            [SG_F16] = {[SG_F32] = f16_to_f32, [SG_F64] = f16_to_f64},
            [SG_BF16] = {[SG_F32] = bf16_to_f32, [SG_F64] = bf16_to_f64},
            [SG_F32] = {[SG_F16] = f32_to_f16, [SG_BF16] = f32_to_bf16, [SG_F64] = f32_to_f64},
            [SG_F64] = {[SG_F16] = f64_to_f16, [SG_BF16] = f64_to_bf16, [SG_F32] = f64_to_f32},
        },
};
