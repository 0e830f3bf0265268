/* The warps' sums follow sum_order.h however the rows are cut. Running the kernels directly covers
 * cuts that a real call makes only of millions of elements. */
#include "harness/random.h"
#include "lib/cuda/kernels.h"
#include "tests/cuda/simulator/grid.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Sizes vary, so that another order would round otherwise. */
static double term(int64_t index)
{
    random_state rng = random_seeded((uint64_t)index);
    double fraction = random_uniform(&rng, -1, 1);
    return ldexp(fraction, (int)random_integer(&rng, 0, 20));
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count */
static double sum_by_definition(int64_t first, int64_t count)
{
    if (count > SUM_CHUNK) {
        int64_t left = sum_span(count, 2);
        return sum_by_definition(first, left) + sum_by_definition(first + left, count - left);
    }
    double partials[SUM_PARTIALS] = {0};
    for (int i = 0; i < count; i++)
        partials[i % SUM_PARTIALS] += term(first + i);
    for (int half = SUM_PARTIALS / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            partials[i] += partials[i + half];
    return partials[0];
}

static void run(sum_stage stage, int64_t threads, const sum_arguments *arguments)
{
    run_grid(sg_impl_cuda_sum_kernel(stage), (unsigned)divide_up(threads, BLOCK_THREADS),
             BLOCK_THREADS, arguments);
}

static layout vector_of(void *data, int64_t count)
{
    view dense = {data, SG_F64, {1}};
    return (layout){.size = count, .ndim = 1, .shape = {count}, .views = {dense}};
}

static bool follows_order(tiling tiles)
{
    double *terms = allocate(tiles.rows * tiles.width, sizeof(double));
    double *sums = allocate(tiles.rows, sizeof(double));
    sum_arguments arguments = {.tiles = tiles,
                               .of_spans = allocate(tiles.rows * tiles.spans, sizeof(double)),
                               .subtrees_apart = 1,
                               .warps_per_row = 1,
                               .terms = vector_of(terms, tiles.rows * tiles.width),
                               .sums = vector_of(sums, tiles.rows)};
    for (int64_t i = 0; i < arguments.terms.size; i++)
        terms[i] = term(i);
    run(SUM_SPANS, threads_for_tiles(&tiles), &arguments);
    run(SUM_CUT_ROWS, tiles.rows * WARP, &arguments);

    bool follows = true;
    for (int64_t row = 0; follows && row < tiles.rows; row++) {
        double right = sum_by_definition(row * tiles.width, tiles.width);
        follows = sums[row] == right;
        if (!follows)
            tap_diag("row %" PRId64 " sums to %a, not %a", row, sums[row], right);
    }
    free(terms);
    free(sums);
    free(arguments.of_spans);
    return follows;
}

static bool scratch_is_bounded(void)
{
    for (int64_t rows = 1; rows < 1 << 20; rows += 1 + rows / 3) {
        for (int64_t width = 1; width < INT64_C(1) << 40; width += 1 + width / 3) {
            tiling tiles = tile_for_sums(rows, width);
            if (tiles.spans > 1 && tiles.spans * rows * sizeof(double) > 1 << 20)
                return false;
        }
    }
    return true;
}

int main(void)
{
    static const struct {
        int64_t rows, width, chunks_per_span;
    } cases[] = {{13, 5, 1},    {3, 33, 1},    {4, 1025, 4}, {4, 3500, 8},
                 {3, 5700, 16}, {3, 11000, 4}, {2, 50001, 1}};
    for (int i = 0; i < SG_IMPL_COUNT(cases); i++) {
        tiling tiles =
            tile_rows(cases[i].rows, cases[i].width, cases[i].chunks_per_span * SUM_CHUNK);
        tap_ok(follows_order(tiles), "rows of %" PRId64 " in %" PRId64 " spans follow the order",
               tiles.width, tiles.spans);
    }
    tap_ok(scratch_is_bounded(), "no shape needs more than 1 MiB of scratch memory for its spans");
    return tap_finish();
}
