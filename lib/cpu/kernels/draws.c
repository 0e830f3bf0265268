/* The samplers' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/kernels/draws.h"

#define SG_IMPL_BODY "lib/cpu/kernels/draw_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define ENTRY(name, support, options, precision, ...)                                              \
    [SG_IMPL_CALL_##name] = KERNELS(name, precision),

const draw_table OF_ISA(draw_kernels) = {.elementwise = {SG_IMPL_DRAW_CALLS(ENTRY)}};
