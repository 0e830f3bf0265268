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
#define HALF_KERNEL(name) [OP_##name] = half_kernel_##name,
#define HALF_KERNELS_wide(...)
#define HALF_KERNELS_f32(...) __VA_ARGS__
#define HALF_KERNELS(KIND, name, precision, source, ...)                                           \
    HALF_KERNELS_##precision(HALF_KERNEL(name##_forward) HALF_KERNEL(name##_backward)              \
                                 SG_IMPL_IF_##source(HALF_KERNEL(name##_backward_from_output)))

#define BEFORE(name, ...) [COMPOSITE_##name] = KERNELS(name##_before, f32),
#define AFTER(name, ...) [COMPOSITE_##name] = KERNELS(name##_after, f32),

enum { DOUBLE_LANES = sizeof(sg_impl_real_f64) / sizeof(sg_impl_number_f64) };

SG_IMPL_FN double element(const void *array, int index, size_t size)
{
    return size == sizeof(float) ? (double)((const float *)array)[index]
                                 : ((const double *)array)[index];
}

SG_IMPL_FN void add_terms(size_t size, int count, const void *x, const void *dy, double *totals)
{
    int i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES) {
        sg_impl_real_f64 term = sg_impl_load_f64(x, i, size);
        if (dy != NULL)
            term = sg_impl_prelu_slope_term_f64(term, sg_impl_load_f64(dy, i, size));
        sg_impl_store_f64(totals, i, sizeof(double),
                          sg_impl_load_f64(totals, i, sizeof(double)) + term);
    }
    for (; i < count; i++) {
        double term = element(x, i, size);
        totals[i] += dy == NULL ? term : term > 0 ? 0 : term * element(dy, i, size);
    }
}

static void add_terms_f32(int count, const void *x, const void *dy, double *totals)
{
    add_terms(sizeof(float), count, x, dy, totals);
}

static void add_terms_f64(int count, const void *x, const void *dy, double *totals)
{
    add_terms(sizeof(double), count, x, dy, totals);
}

const kernel_table KERNEL_TABLE = {
    .name = ISA_NAME,
    .granule = WAYS * sizeof(sg_impl_real_f32) / sizeof(sg_impl_number_f32),
    .elementwise = {PLAIN_OPERATIONS(OPERATION) ACTIVATION_OPERATIONS},
#ifdef HAS_F16_VECTORS
    .on_halves = {SG_IMPL_ACTIVATIONS(HALF_KERNELS)},
#endif
    .blend = KERNELS(blend, f32),
    .dirichlet_component = KERNELS(dirichlet_component, wide),
    .before = {COMPOSITES(BEFORE)},
    .after = {COMPOSITES(AFTER)},
    .add_terms = {add_terms_f32, add_terms_f64},
    .convert =
        {
            [SG_F16] = {[SG_F32] = f16_to_f32, [SG_F64] = f16_to_f64},
            [SG_BF16] = {[SG_F32] = bf16_to_f32, [SG_F64] = bf16_to_f64},
            [SG_F32] = {[SG_F16] = f32_to_f16, [SG_BF16] = f32_to_bf16, [SG_F64] = f32_to_f64},
            [SG_F64] = {[SG_F16] = f64_to_f16, [SG_BF16] = f64_to_bf16, [SG_F32] = f64_to_f32},
        },
};
