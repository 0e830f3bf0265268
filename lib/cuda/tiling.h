/* How rows are shared among warps. A team of lanes takes one span of one row. A team is a whole
 * warp, except that rows shorter than a warp share one, with a lane for each element. */
#ifndef SG_IMPL_LIB_CUDA_TILING_H
#define SG_IMPL_LIB_CUDA_TILING_H

#include "lib/jobs/sum_order.h"

enum { WARP = 32 };

typedef struct {
    int64_t rows;
    int64_t width;
    int64_t span;
    int64_t spans; /* in each row */
    int team_size;
} tiling;

static inline int64_t divide_up(int64_t count, int64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static inline int64_t at_most(int64_t limit, int64_t count)
{
    return count < limit ? count : limit;
}

static inline tiling tile_rows(int64_t rows, int64_t width, int64_t span)
{
    tiling tiles = {rows, width, span, divide_up(width, span), (int)at_most(WARP, width)};
    return tiles;
}

static inline tiling whole_rows(const tiling *tiles)
{
    return tile_rows(tiles->rows, tiles->width, tiles->width);
}

/* Spans that are subtrees of a row's sum. Rows are cut only to keep a large GPU busy, so if they
 * are cut at all, the spans number at most BUSY_WARPS. That bounds the scratch memory. */
static inline tiling tile_for_sums(int64_t rows, int64_t width)
{
    /* As many spans of a row as one warp adds up. */
    enum { BUSY_WARPS = 8192, MAX_SPANS = 1024 };
    int64_t spans = rows < BUSY_WARPS ? BUSY_WARPS / rows : 1;
    return tile_rows(rows, width, sum_span(width, at_most(MAX_SPANS, spans)));
}

static inline int64_t threads_for_tiles(const tiling *tiles)
{
    return divide_up(tiles->rows * tiles->spans, WARP / tiles->team_size) * WARP;
}

#endif
