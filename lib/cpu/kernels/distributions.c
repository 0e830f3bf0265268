/* The distributions' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/grouping.h"
#include "lib/cpu/kernels.h"
#include "lib/cpu/kernels/isa.h"

#define SG_IMPL_BODY "lib/cpu/kernels/distribution_body.h"
#include <specgrad/impl/lanes/instantiate.h>

/* clang-format off */
#define OPERATION(name, inputs, outputs, precision) [OP_##name] = KERNELS_IN_##precision(name),
#define KERNELS_IN_wide(name) BY_ARITHMETIC(sg_impl_kernel_##name, wide, f64, f32)
#define KERNELS_IN_f64(name) BY_ARITHMETIC(sg_impl_kernel_##name, on_floats_f64, f64, on_floats_f64)
#define KERNELS_IN_checked(name) {[IN_F64] = sg_impl_kernel_##name##_f64}
#define BY_ARITHMETIC(kernel, wide, f64, f32) \
    {[IN_WIDE] = kernel##_##wide, [IN_F64] = kernel##_##f64, [IN_F32] = kernel##_##f32}

#define STEPS(name, pass) \
    {sg_impl_##name##_first_parameter_##pass, sg_impl_##name##_constant_count_##pass, \
     sizeof(sg_impl_number_##pass), sg_impl_kernel_##name##_constants_##pass, \
     sg_impl_kernel_##name##_estimate_##pass, sg_impl_kernel_##name##_##pass}
#define STEPS_IF_f64(name)
#define STEPS_IF_checked(name) \
    [OP_##name] = {[IN_WIDE] = STEPS(name, f64), [IN_F32] = STEPS(name, f32)},
#define CHECKED_STEPS(name, topic, options, precision, ...) STEPS_IF_##precision(name)
/* clang-format on */

const distribution_table OF_ISA(distribution_kernels) = {
    .elementwise = {CALL_OPERATIONS},
    .checked = {SG_IMPL_GRADED_CALLS(CHECKED_STEPS)},
};
