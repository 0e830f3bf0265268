/* sg_dirichlet_backward: one kernel if each row goes to one warp, and otherwise three. Either way
 * a row is summarised before any of it is written, so the output may be an input. */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/error.h"

/* Once a row's summary is known, its components are independent. A few for each lane repay the
 * finding of the row. */
enum { COMPONENTS_PER_WARP = 4 * WARP };

static sg_status launch_on_tiles(const sg_context *ctx, kernel launched,
                                 dirichlet_arguments *arguments)
{
    return sg_impl_cuda_launch(ctx, launched, threads_for_tiles(&arguments->tiles), arguments);
}

static sg_status launch_on_cut_rows(const sg_context *ctx, kernel pull_back,
                                    dirichlet_arguments *arguments)
{
    tiling tiles = arguments->tiles;
    TRY(launch_on_tiles(ctx, sg_impl_cuda_summarise_spans_kernel(), arguments));
    TRY(sg_impl_cuda_launch(ctx, sg_impl_cuda_summarise_rows_kernel(), tiles.rows * WARP,
                            arguments));
    arguments->tiles = tile_rows(tiles.rows, tiles.width, COMPONENTS_PER_WARP);
    return launch_on_tiles(ctx, pull_back, arguments);
}

sg_status sg_impl_cuda_launch_dirichlet(const sg_context *ctx, const iteration_plan *plan)
{
    tiling tiles = tile_for_sums(plan->size / plan->shape[0], plan->shape[0]);
    dirichlet_arguments arguments = {.tiles = tiles, .tensors = sg_impl_cuda_layout(plan)};
    kernel pull_back = sg_impl_cuda_pull_back_kernel(plan->has_f64);
    if (tiles.spans == 1)
        return launch_on_tiles(ctx, pull_back, &arguments);

    void *scratch = NULL;
    int64_t summaries = tiles.rows + tiles.rows * tiles.spans;
    TRY(sg_impl_cuda_allocate(ctx, (size_t)summaries * sizeof(row_summary), &scratch));
    arguments.of_rows = scratch;
    arguments.of_spans = arguments.of_rows + tiles.rows;
    return sg_impl_cuda_release(ctx, scratch, launch_on_cut_rows(ctx, pull_back, &arguments));
}
