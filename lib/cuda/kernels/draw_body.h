/* A body for instantiate.h: the kernels of the catalogue's elementwise draws. */

#include "lib/cuda/kernels/tile_body.h"
#include "lib/cuda/kernels/variates_body.h"

DEVICE_FN void FN(store_draw)(const call_arguments *args, int inputs, int output, int64_t index,
                              real x)
{
    FN(store)(args, inputs + output, index,
              output == 0 ? FN(clamp_draw)(x, args->settings.draws.clamps) : x);
}

#define STORE_OUTPUT(name, k, output)                                                              \
    is_present(args, INPUTS + (k))                                                                 \
        ? FN(store_draw)(args, INPUTS, k, own.first + i, FN(name##_##output)(given, drawn))        \
        : (void)0

#define KERNEL_OF_DRAW(name, method, inputs, outputs)                                              \
    TILE_KERNEL(FN(draws_##name))                                                                  \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs), CAPACITY = DRAW_TILE_CAPACITY(INPUTS) };           \
        enum { VARIATES = SG_IMPL_VARIATE_COUNT(method, inputs) };                                 \
        BLOCK_SHARED FN(stored) shapes[INPUTS * CAPACITY];                                         \
        BLOCK_SHARED real variates[VARIATES * CAPACITY];                                           \
        tile own = own_tile(args);                                                                 \
        stage_inputs(args, INPUTS, sizeof *shapes, CAPACITY, own, shapes);                         \
        FN(draw_variates)(FN(method##_attempt), VARIATES, CAPACITY, own, shapes,                   \
                          &args->settings.draws, variates);                                        \
        FOR_OWN (i, own.count) {                                                                   \
            real given[INPUTS], drawn[VARIATES];                                                   \
            FN(read_staged)(shapes, CAPACITY, INPUTS, i, given);                                   \
            SG_IMPL_UNROLL                                                                         \
            for (int j = 0; j < VARIATES; j++)                                                     \
                drawn[j] = variates[j * CAPACITY + i];                                             \
            SG_IMPL_MAP(STORE_OUTPUT, name, outputs);                                              \
        }                                                                                          \
    }
#define DRAW_KERNEL(name, support, options, precision, method, inputs, outputs)                    \
    SG_IMPL_IF_DRAWN_IN(precision, KERNEL_OF_DRAW(name, method, inputs, outputs))
SG_IMPL_DRAW_CALLS(DRAW_KERNEL)
