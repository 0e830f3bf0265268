/* The distributions' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/grouping.h"
#include "lib/cpu/isa.h"
#include "lib/cpu/kernels.h"

#define SG_IMPL_BODY "lib/cpu/distribution_body.h"
#include <specgrad/impl/instantiate.h>

#define OPERATION(name, inputs, outputs, precision) [OP_##name] = KERNELS(name, precision),

const distribution_table OF_ISA(distribution_kernels) = {
    .elementwise = {GRADIENT_OPERATIONS(OPERATION)},
};
