/* The rows that a block takes, or the span of one row. Either is a run of components. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_ROW_SHARE_H
#define SG_IMPL_LIB_CUDA_KERNELS_ROW_SHARE_H

#include "lib/cuda/kernels/tile.h"

enum { SUM_CHUNK_BITS = 9 };
static_assert(1 << SUM_CHUNK_BITS == SUM_CHUNK, "it is the log");

enum {
    ROW_STEP_INPUTS = MAX_ROW_HELD + MAX_ROW_PARTS + MAX_ROW_TOTALS,
    ROW_STEP_OUTPUTS = MAX_ROW_OUTPUTS + MAX_ROW_TERMS
};

typedef struct {
    int64_t first_row;
    int rows;
    int64_t first;  /* the number of the first component */
    int64_t length; /* of each row's part */
    int piece_bits, depth;
} row_share;

DEVICE_FN row_share share_of_block(const row_arguments *args)
{
    /* A grid has fewer than 2^31 blocks. */
    uint32_t block = (uint32_t)block_number();
    uint32_t spans = args->stage == ROW_VALUES ? 1 : (uint32_t)args->spans;
    int64_t column = block % spans * args->span;

    row_share own;
    own.first_row = (int64_t)(block / spans) * args->rows_per_block;
    own.rows = tile_from(own.first_row, args->rows_per_block, args->rows).count;
    own.first = own.first_row * args->width + column;
    own.length = args->width - column < args->span ? args->width - column : args->span;
    own.piece_bits = args->piece_bits;
    own.depth = args->depth;
    return own;
}

/* Which of the block's rows holds its component number `i`. */
DEVICE_FN int row_of_component(const row_arguments *args, int64_t i)
{
    return (int)((uint64_t)(uint32_t)i * args->per_width >> 31);
}

/* Whether the call leaves a row of the block alone, since its estimate stands. */
DEVICE_FN bool is_settled(const row_arguments *args, row_counts counts, const row_share *own,
                          int row)
{
    if (counts.terms == 0 || !args->call.settings.mends)
        return false;
    float value = read_f32(&args->call.tensors, counts.inputs + counts.outputs,
                           (own->first_row + row) * args->width);
    return !isnan(value);
}

/* A lane keeps two of a chunk's partial sums, or four if they take few registers. */
#define PARTIALS_A_LANE(parts, size) ((parts) * (int)(size) > 32 ? 2 : 4)

/* The components whose shape and draw a block can keep, at this many bytes each. */
#define KEPT_DRAWS(bytes)                                                                          \
    (36864 / (bytes) < MAX_TILE ? 36864 / (bytes) / BLOCK_THREADS * BLOCK_THREADS : MAX_TILE)

#endif
