/* The warps' sums follow sum_order.h however the rows are cut. Plain doubles keep this quick enough
 * to cover, in the simulator, cuts that a real call makes only of millions of elements. */
#include "harness/random.h"
#include "lib/cuda/kernels/team_sum.h"
#include "tests/support/tap.h"

#include <inttypes.h>

/* Sizes vary, so that another order would round otherwise. */
static double term(int64_t index)
{
    random_state rng = random_seeded((uint64_t)index);
    double fraction = random_uniform(&rng, -1, 1);
    return ldexp(fraction, (int)random_integer(&rng, 0, 20));
}

DEVICE_FN void add_term(double *earlier, const double *later)
{
    *earlier += *later;
}

DEVICE_FN void read_term(void *tiles, int64_t index, double *parts)
{
    if (index >= ((const tiling *)tiles)->rows * ((const tiling *)tiles)->width)
        device_fault("reads past the last row");
    *parts = term(index);
}

enum { MAX_TILES = 512 };

typedef struct {
    tiling tiles;
    double *of_spans, *of_rows;
} order_arguments;

KERNEL(spans_kernel, order_arguments)
{
    team own = join_team(&args->tiles);
    summand sum = sum_team_span(add_term, 1, read_term, (void *)&args->tiles, &own);
    if (own.rank == 0 && !own.is_spare)
        store_summand(args->of_spans, own.tile, 1, sum);
}

KERNEL(rows_kernel, order_arguments)
{
    int64_t row = thread_number() / WARP;
    if (row >= args->tiles.rows)
        return;
    int spans = (int)args->tiles.spans;
    summand sum = sum_subtrees(add_term, 1, args->of_spans, row * spans, spans);
    if (lane_number() == 0)
        store_summand(args->of_rows, row, 1, sum);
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

static void run(const simulated_kernel *launched, int64_t threads, const order_arguments *arguments)
{
    run_grid(launched, (unsigned)divide_up(threads, BLOCK_THREADS), BLOCK_THREADS, arguments);
}

static bool follows_order(tiling tiles)
{
    double of_spans[MAX_TILES], of_rows[MAX_TILES];
    order_arguments arguments = {tiles, of_spans, of_rows};
    run(&spans_kernel, threads_for_tiles(&tiles), &arguments);
    run(&rows_kernel, tiles.rows * WARP, &arguments);
    for (int64_t row = 0; row < tiles.rows; row++) {
        double right = sum_by_definition(row * tiles.width, tiles.width);
        if (of_rows[row] != right) {
            tap_diag("row %" PRId64 " sums to %a, not %a", row, of_rows[row], right);
            return false;
        }
    }
    return true;
}

static bool scratch_is_bounded(void)
{
    for (int64_t rows = 1; rows < 1 << 20; rows += 1 + rows / 3) {
        for (int64_t width = 1; width < INT64_C(1) << 40; width += 1 + width / 3) {
            tiling tiles = tile_for_sums(rows, width);
            if (tiles.spans > 1 && (tiles.spans + 1) * rows * sizeof(summand) > 1 << 20)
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
    tap_ok(scratch_is_bounded(), "no shape needs more than 1 MiB of scratch memory");
    return tap_finish();
}
