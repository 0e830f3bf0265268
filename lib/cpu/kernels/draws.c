/* The samplers' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/kernels/draws.h"

/* The elements of a block that still need an attempt, packed together. */
typedef struct {
    int count;
    int place[BLOCK];
    _Alignas(64) uint64_t index[BLOCK + 8];
    block_buffer shape;
} pending_draws;

#define SG_IMPL_BODY "lib/cpu/kernels/draw_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define ENTRY(name, support, options, precision, ...)                                              \
    [SG_IMPL_CALL_##name] = KERNELS(name, precision),

const draw_table OF_ISA(draw_kernels) = {.elementwise = {SG_IMPL_DRAW_CALLS(ENTRY)}};
