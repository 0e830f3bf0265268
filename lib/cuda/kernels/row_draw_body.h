/* Part of row_body.h: draws of rows.
 *
 * A block draws a tile of components at a time, and keeps them in shared memory. Rows that fit in
 * one tile are drawn once. A longer row is drawn twice, for its summary and then for its outputs.
 */

#include "lib/cuda/kernels/variates_body.h"

typedef struct {
    FN(row_block) block;
    FN(attempter) *attempt;
    void (*hold)(real *held); /* takes the shape and its variate */
    int capacity;
    FN(stored) *shapes;
    real *kept; /* columns for what a component holds besides its shape */
} FN(row_draw);

DEVICE_FN void FN(draw_components)(const FN(row_draw) *draw, tile own)
{
    const call_arguments *call = &draw->block.args->call;
    stage_inputs(call, 1, sizeof(FN(stored)), draw->capacity, own, draw->shapes);
    FN(draw_variates)(draw->attempt, 1, draw->capacity, own, draw->shapes, &call->settings.draws,
                      draw->kept);
    FOR_OWN (i, own.count) {
        real held[MAX_ROW_HELD] = {(real)draw->shapes[i], draw->kept[i]};
        draw->hold(held);
        SG_IMPL_UNROLL
        for (int j = 1; j < draw->block.counts.held; j++)
            draw->kept[(j - 1) * draw->capacity + i] = held[j];
    }
    block_barrier();
}

DEVICE_FN void FN(read_kept)(const FN(row_draw) *draw, int i, real *held)
{
    held[0] = (real)draw->shapes[i];
    SG_IMPL_UNROLL
    for (int j = 1; j < draw->block.counts.held; j++)
        held[j] = draw->kept[(j - 1) * draw->capacity + i];
}

DEVICE_FN void FN(summarise_kept)(const void *source, SG_IMPL_UNUSED int row, int64_t i,
                                  real *summary)
{
    const FN(row_draw) *draw = (const FN(row_draw) *)source;
    real held[MAX_ROW_HELD];
    FN(read_kept)(draw, (int)i, held);
    draw->block.summarise(held, summary, &draw->block.args->call.settings);
}

/* A tile of a long row is a leaf of its sum, and goes on the stack of those before it. */
DEVICE_FN void FN(summarise_tile)(const FN(row_draw) *draw, bool fits, tile own, uint32_t leaf,
                                  bool is_last)
{
    const FN(row_block) *block = &draw->block;
    row_share part = block->own;
    part.length = fits ? part.length : own.count;
    part.piece_bits = SUM_CHUNK_BITS;
    part.depth = 1;
    int top = count_ones(leaf);
    FN(sum_share)(block->merge, block->counts.parts, FN(summarise_kept), draw, block->args,
                  block->counts, &part, block->slots + top);
    if (!fits && thread_in_block() == 0)
        FN(carry)(block->merge, block->counts.parts, block->slots, top, leaf, is_last);
}

DEVICE_FN void FN(run_row_draw)(const FN(row_draw) *draw)
{
    const FN(row_block) *block = &draw->block;
    const row_arguments *args = block->args;
    int64_t count = block->own.rows * block->own.length;
    bool fits = args->stage == ROW_WHOLE && count <= draw->capacity;
    int length = fits ? draw->capacity : 2 * SUM_CHUNK;
    uint32_t last = fits ? 0 : (uint32_t)((count - 1) / (INT64_C(2) * SUM_CHUNK));
    if (args->stage == ROW_COMPONENTS)
        FN(sum_spans)(block, block->merge, block->counts.parts, 0, block->slots);

    KEEP_ROLLED
    for (int writes = args->stage == ROW_COMPONENTS; writes <= (args->stage != ROW_SUMMARIES);
         writes++) {
        KEEP_ROLLED
        for (uint32_t leaf = 0; leaf <= last; leaf++) {
            int64_t done = (int64_t)leaf * length;
            tile own = tile_from(block->own.first + done, length, block->own.first + count);
            if (!(fits && writes))
                FN(draw_components)(draw, own);
            if (!writes) {
                FN(summarise_tile)(draw, fits, own, leaf, leaf == last);
                continue;
            }
            FOR_OWN (i, own.count) {
                real in[ROW_STEP_INPUTS], out[ROW_STEP_OUTPUTS];
                FN(read_kept)(draw, i, in);
                FN(run_on_component)(block, block->component, row_of_component(args, i), in, out);
                FN(write_component)(block, done + i, out);
            }
        }
    }
    if (args->stage == ROW_SUMMARIES && thread_in_block() == 0)
        FN(read_slot)(block->slots, 0, block->counts.parts, FN(record_of)(block, block_number()));
}

#define HOLDER(name, support, options, precision, method, inputs, outputs)                         \
    DEVICE_FN void FN(hold_##name)(real * held)                                                    \
    {                                                                                              \
        static_assert(SG_IMPL_LENGTH(inputs) == 1, "a component has one shape");                   \
        PACK(held, name##_held, FN(name##_hold)(held[0], held[1]));                                \
    }
SG_IMPL_ROW_DRAW_CALLS(HOLDER)
