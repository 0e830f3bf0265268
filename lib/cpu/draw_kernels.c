/* The samplers' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/draw_kernels.h"

/* The elements of a block that still need an attempt, packed together. */
typedef struct {
    int count;
    int place[BLOCK];
    _Alignas(64) uint64_t index[BLOCK + 8];
    block_buffer shape;
} pending_draws;

#define SG_IMPL_BODY "lib/cpu/draw_body.h"
#include <specgrad/impl/lanes/instantiate.h>

const draw_table OF_ISA(draw_kernels) = {
    .elementwise =
        {[DRAW_GAMMA] = KERNELS(gamma_draw, wide), [DRAW_BETA] = KERNELS(beta_draw, wide)},
};
