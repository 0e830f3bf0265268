/* The operations of row_operations.h: one launch if blocks take whole rows, as they do without
 * scratch memory, and otherwise one for each stage. */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"

enum { WARPS = BLOCK_THREADS / WARP };

/* Rows are cut only to keep a large GPU busy, into this many spans at most. That bounds the scratch
 * memory. Most blocks of a call that mends have nothing to do, so it takes fewer. */
enum { BUSY_BLOCKS = 8192, MENDING_BLOCKS = 1024 };

/* A shorter span would leave warps without a chunk. */
enum { LEAST_SPAN = WARPS * SUM_CHUNK };

/* Longer rows have a whole warp for each piece. */
enum { LONGEST_IN_SMALL_TEAM = 128 };

static int bits_for(int64_t count)
{
    int bits = 0;
    while (INT64_C(1) << bits < count)
        bits++;
    return bits;
}

static int64_t span_for(const row_arguments *arguments)
{
    int64_t blocks = arguments->call.settings.mends ? MENDING_BLOCKS : BUSY_BLOCKS;
    int64_t spans = at_most(ROW_SLOTS, arguments->rows < blocks ? blocks / arguments->rows : 1);
    int64_t span = sum_span(arguments->width, spans);
    return at_most(arguments->width, span < LEAST_SPAN ? LEAST_SPAN : span);
}

/* A block takes about `components`, unless one span is longer. */
static void share_out(row_arguments *arguments, int64_t span, int components, int partials_a_lane)
{
    arguments->span = span;
    arguments->spans = divide_up(arguments->width, span);

    /* The pieces are chunks, if the slots suffice. */
    bool is_shallow = span <= (int64_t)ROW_SLOTS * SUM_CHUNK;
    int64_t piece = is_shallow ? SUM_CHUNK : sum_span(span, WARPS);
    arguments->piece_bits = bits_for(piece);
    arguments->depth = is_shallow ? 1 : ROW_SLOTS / WARPS;

    int64_t partials = at_most(SUM_PARTIALS, span);
    arguments->team_bits =
        bits_for(span > LONGEST_IN_SMALL_TEAM ? WARP : divide_up(partials, partials_a_lane));

    int64_t rows = at_most(ROW_SLOTS, components / span);
    int64_t teams = BLOCK_THREADS >> arguments->team_bits;
    rows = rows > 2 * teams ? rows / teams * teams : rows;
    arguments->rows_per_block = arguments->spans > 1 || rows < 1 ? 1 : (int)rows;
    arguments->per_width =
        arguments->rows_per_block > 1 ? (uint32_t)divide_up(INT64_C(1) << 31, span) : 0;
}

static sg_status launch(const sg_context *ctx, row_kernel chosen, row_stage stage,
                        row_arguments *arguments)
{
    int64_t blocks = divide_up(arguments->rows, arguments->rows_per_block) *
                     (stage == ROW_VALUES ? 1 : arguments->spans);
    arguments->stage = stage;
    return sg_impl_cuda_launch(ctx, chosen.handle, blocks * BLOCK_THREADS, arguments);
}

static sg_status launch_on_cut_rows(const sg_context *ctx, row_kernel chosen,
                                    row_arguments *arguments)
{
    TRY(launch(ctx, chosen, ROW_SUMMARIES, arguments));
    if (has_second_pass(chosen.counts))
        TRY(launch(ctx, chosen, ROW_COMPONENTS, arguments));
    return arguments->wants_value ? launch(ctx, chosen, ROW_VALUES, arguments) : SG_OK;
}

static bool has_dense_inputs(const call_arguments *call, int inputs)
{
    for (int i = 0; i < inputs; i++) {
        const view *held = &call->tensors.views[i];
        if (held->data != NULL && ((call->direct >> i & 1) == 0 || held->steps[0] != 1))
            return false;
    }
    return true;
}

static row_goal goal_of(const call_job *job)
{
    sg_impl_request request = job->settings.request;
    if (job->estimates)
        return ROW_ESTIMATES;
    return request.coarse && !SG_IMPL_WANTS_VALUE(request) ? ROW_F32_SLOPES : ROW_ANY_RESULTS;
}

sg_status sg_impl_cuda_launch_rows(const sg_context *ctx, const call_job *job)
{
    const iteration_plan *plan = &job->plan;
    row_kernel chosen = sg_impl_cuda_row_kernel(job->id, goal_of(job), arithmetic_of(ctx, plan));
    row_counts counts = chosen.counts;
    row_arguments arguments = {
        .rows = plan->size / plan->shape[0],
        .width = plan->shape[0],
        .wants_value =
            has_value(counts) && plan->operands[counts.inputs + counts.outputs].data != NULL,
        .call = sg_impl_cuda_call_arguments(plan, &job->settings),
    };
    if (chosen.holds_doubles != plan->has_f64)
        arguments.call.direct = 0;
    arguments.has_dense_inputs = has_dense_inputs(&arguments.call, counts.inputs);
    int components = 0;
    TRY(sg_impl_cuda_choose_tile(ctx, plan->size, chosen.capacity, &components));

    int64_t span = span_for(&arguments);
    size_t records = (size_t)(arguments.rows * divide_up(arguments.width, span));
    size_t record_bytes = (size_t)(counts.parts + counts.terms) * sizeof(double);
    if (span < arguments.width)
        TRY(sg_impl_cuda_allocate(ctx, records * record_bytes, &arguments.of_spans));
    share_out(&arguments, arguments.of_spans != NULL ? span : arguments.width, components,
              chosen.partials_a_lane);
    if (arguments.of_spans == NULL)
        return launch(ctx, chosen, ROW_WHOLE, &arguments);
    return sg_impl_cuda_release(ctx, arguments.of_spans,
                                launch_on_cut_rows(ctx, chosen, &arguments));
}
