/* The elementwise Hessians' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/kernels.h"
#include "lib/cpu/kernels/isa.h"

#define SG_IMPL_BODY "lib/cpu/kernels/hessian_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define ENTRY(name, ...)                                                                           \
    [OP_##name] = {sg_impl_kernel_##name##_on_floats_f64, sg_impl_kernel_##name##_f64},

const hessian_table OF_ISA(hessian_kernels) = {.elementwise = {SG_IMPL_HESSIAN_CALLS(ENTRY)}};
