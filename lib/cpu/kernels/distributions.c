/* The distributions' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/grouping.h"
#include "lib/cpu/kernels.h"
#include "lib/cpu/kernels/isa.h"

#define SG_IMPL_BODY "lib/cpu/kernels/distribution_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define OPERATION(name, inputs, outputs, precision) [OP_##name] = KERNELS_IN_##precision(name),
#define KERNELS_IN_wide(name) KERNELS(name, wide)
#define KERNELS_IN_f64(name) KERNELS(name, on_floats_f64)

const distribution_table OF_ISA(distribution_kernels) = {.elementwise = {CALL_OPERATIONS}};
