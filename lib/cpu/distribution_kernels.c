/* The distributions' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/grouping.h"
#include "lib/cpu/isa.h"
#include "lib/cpu/kernels.h"

#define SG_IMPL_BODY "lib/cpu/distribution_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define OPERATION(name, inputs, outputs, precision) OPERATION_IN_##precision(name, ~)
#define OPERATION_IN_wide(name, ...) [OP_##name] = KERNELS(name, wide),
#define OPERATION_IN_f64(name, ...) [OP_##name] = KERNELS(name, on_floats_f64),

const distribution_table OF_ISA(distribution_kernels) = {
    .elementwise = {GRADIENT_OPERATIONS(OPERATION) SPECIAL_OPERATIONS(OPERATION)
                        SG_IMPL_FUNCTIONS(OPERATION_IN_f64)},
};
