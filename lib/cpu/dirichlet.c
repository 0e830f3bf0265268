/* sg_dirichlet_backward: summarise each row, then run a kernel over its components. A row is
 * summarised before any of it is written, so the output may be an input. */
#include "lib/cpu/blocks.h"
#include "lib/cpu/cpu.h"
#include "lib/cpu/threads.h"
#include "lib/dirichlet_row.h"
#include "lib/sum_order.h"

_Static_assert((int)SUM_CHUNK == (int)BLOCK, "a chunk is read as one block");

enum { X, ALPHA, GRAD_X, GRAD_ALPHA };

/* A long row is shared among threads in at most this many spans. */
enum { MAX_SPANS = 128 };

typedef struct {
    block place;
    block_buffer x, alpha, g;
} components;

static void read_components(components *read, const iteration_plan *plan, int64_t start, int count)
{
    sg_impl_locate_block(&read->place, plan, start, count);
    sg_impl_read_block(&read->place, &plan->operands[X], SG_F64, &read->x);
    sg_impl_read_block(&read->place, &plan->operands[ALPHA], SG_F64, &read->alpha);
    sg_impl_read_block(&read->place, &plan->operands[GRAD_X], SG_F64, &read->g);
}

static row_summary summarise_chunk(const components *read, int first, int count)
{
    row_summary partials[SUM_PARTIALS];
    for (int i = 0; i < count; i++) {
        int at = first + i;
        row_summary one =
            summary_of_component(read->x.f64[at], read->alpha.f64[at], read->g.f64[at]);
        row_summary *partial = &partials[i % SUM_PARTIALS];
        *partial = i < SUM_PARTIALS ? one : merge_summaries(*partial, one);
    }
    for (int half = SUM_PARTIALS / 2; half > 0; half /= 2)
        for (int i = 0; i < half && i + half < count; i++)
            partials[i] = merge_summaries(partials[i], partials[i + half]);
    return partials[0]; /* NOLINT(clang-analyzer-core.uninitialized.UndefReturn): count > 0 */
}

typedef struct {
    block_buffer columns[COMPONENT_INPUTS];
} kernel_inputs;

static void prepare_inputs(kernel_inputs *prepared, const components *read, const row_summary *row,
                           int first, int count)
{
    for (int i = first; i < first + count; i++) {
        double in[COMPONENT_INPUTS];
        component_inputs(row, read->x.f64[i], read->alpha.f64[i], read->g.f64[i], in);
        SG_IMPL_UNROLL
        for (int j = 0; j < COMPONENT_INPUTS; j++)
            prepared->columns[j].f64[i] = in[j];
    }
}

static void write_gradients(kernel_inputs *prepared, const block *place)
{
    static const kernel_settings no_settings;
    const kernel_table *kernels = sg_impl_kernels();
    const iteration_plan *plan = place->plan;
    int count = (int)place->count;
    int padded = (count + kernels->granule - 1) & -kernels->granule;

    const void *in[COMPONENT_INPUTS];
    for (int j = 0; j < COMPONENT_INPUTS; j++) {
        memset(prepared->columns[j].f64 + count, 0, (padded - count) * sizeof(double));
        in[j] = &prepared->columns[j];
    }
    block_buffer *results = &prepared->columns[0];
    kernels->distributions->dirichlet_component[plan->has_f64](padded, in, (void *[]){results},
                                                               &no_settings);

    if (!plan->has_f64) {
        kernels->convert[SG_F64][SG_F32](count, results, &prepared->columns[1]);
        results = &prepared->columns[1];
    }
    sg_impl_write_block(place, &plan->operands[GRAD_ALPHA], plan->has_f64 ? SG_F64 : SG_F32,
                        results);
}

/* Short rows fill a block together, so that the kernel's lanes stay busy. */
static void run_short_rows(const void *opaque, int64_t begin, int64_t end)
{
    const iteration_plan *plan = opaque;
    int width = (int)plan->shape[0];
    for (int64_t row = begin; row < end; row += BLOCK / width) {
        int count = block_length((end - row) * width) / width * width;
        components read;
        kernel_inputs prepared;
        read_components(&read, plan, row * width, count);
        for (int first = 0; first < count; first += width) {
            row_summary summary = summarise_chunk(&read, first, width);
            prepare_inputs(&prepared, &read, &summary, first, width);
        }
        write_gradients(&prepared, &read.place);
    }
}

typedef struct {
    const iteration_plan *plan;
    int64_t start;
    int64_t span;
    row_summary *summaries; /* of each span; in the end the first is the row's */
} long_row;

/* Kept out of line, so that its buffers are not in every frame of the recursion below. */
__attribute__((noinline)) static row_summary read_and_summarise(const iteration_plan *plan,
                                                                int64_t start, int count)
{
    components read;
    read_components(&read, plan, start, count);
    return summarise_chunk(&read, 0, count);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count */
static row_summary summarise_subtree(const iteration_plan *plan, int64_t start, int64_t count)
{
    if (count <= SUM_CHUNK)
        return read_and_summarise(plan, start, (int)count);
    int64_t left = sum_span(count, 2);
    return merge_summaries(summarise_subtree(plan, start, left),
                           summarise_subtree(plan, start + left, count - left));
}

static void summarise_spans(const void *opaque, int64_t begin, int64_t end)
{
    const long_row *row = opaque;
    for (int64_t at = begin; at < end; at += row->span)
        row->summaries[at / row->span] = summarise_subtree(
            row->plan, row->start + at, end - at < row->span ? end - at : row->span);
}

static void finish_long_row(const void *opaque, int64_t begin, int64_t end)
{
    const long_row *row = opaque;
    for (int64_t at = begin; at < end; at += BLOCK) {
        components read;
        kernel_inputs prepared;
        read_components(&read, row->plan, row->start + at, block_length(end - at));
        prepare_inputs(&prepared, &read, &row->summaries[0], 0, block_length(end - at));
        write_gradients(&prepared, &read.place);
    }
}

static void run_long_row(const sg_context *ctx, const iteration_plan *plan, int64_t index)
{
    int64_t width = plan->shape[0];
    row_summary summaries[MAX_SPANS];
    long_row row = {plan, index * width, sum_span(width, MAX_SPANS), summaries};
    sg_impl_parallel_for(ctx, width, row.span, summarise_spans, &row);

    int64_t spans = (width + row.span - 1) / row.span;
    for (int64_t step = 1; step < spans; step *= 2)
        for (int64_t i = 0; i + step < spans; i += 2 * step)
            summaries[i] = merge_summaries(summaries[i], summaries[i + step]);
    sg_impl_parallel_for(ctx, width, GRADIENT_GRAIN, finish_long_row, &row);
}

static void run_long_rows(const void *opaque, int64_t begin, int64_t end)
{
    static const sg_context one_thread = {.threads = 1};
    for (int64_t row = begin; row < end; row++)
        run_long_row(&one_thread, opaque, row);
}

sg_status sg_impl_cpu_dirichlet_backward(const sg_context *ctx, const iteration_plan *plan)
{
    int64_t width = plan->shape[0];
    int64_t rows = plan->size / width;
    if (width <= BLOCK) {
        sg_impl_parallel_for(ctx, rows, GRADIENT_GRAIN / width, run_short_rows, plan);
    } else if (!sg_impl_too_few_to_share(ctx, rows)) {
        sg_impl_parallel_for(ctx, rows, 1, run_long_rows, plan);
    } else {
        for (int64_t row = 0; row < rows; row++)
            run_long_row(ctx, plan, row);
    }
    return SG_OK;
}
