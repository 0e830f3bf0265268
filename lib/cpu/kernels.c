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

const kernel_table KERNEL_TABLE = {
    .name = ISA_NAME,
    .granule = WAYS * sizeof(sg_impl_real_f32) / sizeof(sg_impl_number_f32),
    .elementwise = {GRADIENT_OPERATIONS(OPERATION) ACTIVATION_OPERATIONS},
    .blend = KERNELS(blend, f32),
    .dirichlet_component = KERNELS(dirichlet_component, wide),
    .convert =
        {
            [SG_F16] = {[SG_F32] = f16_to_f32, [SG_F64] = f16_to_f64},
            [SG_BF16] = {[SG_F32] = bf16_to_f32, [SG_F64] = bf16_to_f64},
            [SG_F32] = {[SG_F16] = f32_to_f16, [SG_BF16] = f32_to_bf16, [SG_F64] = f32_to_f64},
            [SG_F64] = {[SG_F16] = f64_to_f16, [SG_BF16] = f64_to_bf16, [SG_F32] = f64_to_f32},
        },
};
