/* The samplers' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/kernels/draws.h"

#define SG_IMPL_BODY "lib/cpu/kernels/draw_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define IN_F32_wide(name) sg_impl_kernel_##name##_f32
#define IN_F32_f64(name) sg_impl_kernel_##name##_wide
#define ENTRY(name, support, options, precision, ...)                                              \
    [SG_IMPL_CALL_##name] = {[IN_F32] = IN_F32_##precision(name),                                  \
                             [IN_WIDE] = sg_impl_kernel_##name##_wide,                             \
                             [IN_F64] = sg_impl_kernel_##name##_f64},

const draw_table OF_ISA(draw_kernels) = {.elementwise = {SG_IMPL_DRAW_CALLS(ENTRY)}};
