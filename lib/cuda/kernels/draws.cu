/* The catalogue's elementwise draws. */
#include "lib/cuda/kernels/grouping.h"
#include "lib/cuda/kernels/precisions.h"

#define SG_IMPL_BODY "lib/cuda/kernels/draw_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define DRAW_CASE(name, support, options, precision, method, inputs, outputs)                      \
    case SG_IMPL_CALL_##name:                                                                      \
        chosen.handle = KERNEL_FOR(in, precision, sg_impl_draws_##name);                           \
        chosen.capacity = DRAW_TILE_CAPACITY(SG_IMPL_LENGTH(inputs));                              \
        break;

call_kernel sg_impl_cuda_draw_kernel(sg_impl_call_id id, arithmetic in)
{
    call_kernel chosen = {NULL, BLOCK_THREADS, 0, 0, false};
    switch (id) {
        SG_IMPL_DRAW_CALLS(DRAW_CASE)
    default:
        break;
    }
    return chosen;
}
