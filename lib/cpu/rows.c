/* The calls along rows, in the steps of row_operations.h. Short rows fill a block together. A long
 * row takes two passes, one for its summary and one for its components. */
#include "lib/cpu/blocks.h"
#include "lib/cpu/cpu.h"
#include "lib/cpu/threads.h"
#include "lib/jobs/sum_order.h"
#include "lib/plan/error.h"

#include <stdlib.h>

_Static_assert((int)SUM_CHUNK == (int)BLOCK, "a chunk is read as one block");

/* A long row is shared among threads in at most this many spans. */
enum { MAX_SPANS = 128 };

/* Where preparing is costly, up to this many components, or 4 MiB, are kept between a row's passes.
 */
enum { MAX_KEPT = 1 << 18 };

typedef struct {
    const call_job *job;
    row_counts counts;
    const row_steps *steps;
    bool wants_value;
    iteration_plan values; /* the job's plan without its first axis */
} row_work;

enum { MAX_RESULTS = MAX_ROW_OUTPUTS + MAX_ROW_TERMS + SPARE_ROW_COLUMNS };
_Static_assert(MAX_ROW_HELD + MAX_ROW_PARTS + MAX_RESULTS <= WORKSPACE_BUFFERS,
               "a buffer for each column");

/* Whole rows, or one chunk of a row. Component j of row r lies at j * rows + r in each column, so
 * that a step of the rows' sums is one pass over consecutive lanes, however short the rows. */
typedef struct {
    int rows;
    int width;
    int count;
    int padded;
    block place;
    void *held[MAX_ROW_HELD + MAX_ROW_PARTS];       /* followed by the summaries */
    void *summaries[MAX_ROW_PARTS + MAX_ROW_TERMS]; /* followed by the terms */
    void *results[MAX_RESULTS];                     /* the outputs, the terms, the spare columns */
    void **terms;
    block_buffer *buffers;
    block_buffer *spare; /* the first of the spare columns */
} batch;

static void start_batch(batch *rows, row_counts counts, workspace *space)
{
    block_buffer *next = rows->buffers = space->buffers;
    for (int j = 0; j < counts.held; j++)
        rows->held[j] = next++;
    for (int j = 0; j < counts.parts; j++)
        rows->held[counts.held + j] = rows->summaries[j] = next++;
    for (int j = 0; j < counts.outputs; j++)
        rows->results[j] = next++;
    rows->terms = rows->results + counts.outputs;
    for (int j = 0; j < counts.terms; j++)
        rows->summaries[counts.parts + j] = rows->terms[j] = next++;
    rows->spare = next;
    for (int j = 0; j < SPARE_ROW_COLUMNS; j++)
        rows->terms[counts.terms + j] = next++;
}

/* From `lines` runs of `length` to `length` runs of `lines`. The longer loop goes inside. */
static void transpose(const double *restrict from, int lines, int length, double *restrict to)
{
    if (length >= lines) {
        for (int line = 0; line < lines; line++, from += length, to++)
#pragma GCC unroll 4
            for (int64_t i = 0; i < length; i++)
                to[i * lines] = from[i];
    } else {
        for (int i = 0; i < length; i++, from++, to += lines)
#pragma GCC unroll 4
            for (int64_t line = 0; line < lines; line++)
                to[line] = from[line * length];
    }
}

static void pad(const batch *rows, double *column)
{
    memset(column + rows->count, 0, (size_t)(rows->padded - rows->count) * sizeof(double));
}

/* `prepare` may be NULL. */
static void read_batch(const row_work *work, row_preparer *prepare, batch *rows, int64_t start,
                       int count, int width)
{
    _Static_assert(MAX_ROW_HELD <= MAX_ROW_PARTS, "the summaries' buffers can stage what is held");
    const iteration_plan *plan = &work->job->plan;
    rows->rows = count / width;
    rows->width = width;
    rows->count = count;
    rows->padded = (count + MAX_ROW_LANES - 1) & -MAX_ROW_LANES;
    sg_impl_locate_block(&rows->place, plan, start, count);

    void *in_order[MAX_ROW_HELD];
    for (int j = 0; j < MAX_ROW_HELD; j++)
        in_order[j] = &rows->buffers[rows->rows > 1 ? work->counts.held + j : j];
    for (int j = 0; j < work->counts.inputs; j++) {
        sg_impl_read_block(&rows->place, &plan->operands[j], SG_F64, in_order[j]);
        pad(rows, in_order[j]);
    }
    if (prepare != NULL)
        prepare(count, start, in_order, &work->job->settings);

    for (int j = 0; j < work->counts.held; j++) {
        if (rows->rows > 1)
            transpose(in_order[j], rows->rows, width, rows->held[j]);
        pad(rows, rows->held[j]);
    }
}

/* Leaves each row's sum in the place of its first component, in the order of sum_order.h. */
static void fold(const batch *rows, row_merger *merge, void *const *columns)
{
    int all = SUM_PARTIALS * rows->rows;
    for (int distance = all; distance < rows->count; distance += all)
        merge(rows->count - distance < all ? rows->count - distance : all, distance, columns);
    for (int half = all / 2; half >= rows->rows; half /= 2)
        if (half < rows->count)
            merge(rows->count - half < half ? rows->count - half : half, half, columns);
}

static void summarise(const row_work *work, batch *rows)
{
    work->steps->summarise(rows->padded, (const void *const *)rows->held, rows->summaries,
                           &work->job->settings);
    fold(rows, work->steps->merge, rows->summaries);
}

/* Repeats the first `period` values of a column, until there are `count`. */
static void repeat(double *column, int period, int count)
{
    int done = period;
    for (; done < count && done < MAX_ROW_LANES * period && done < 4 * MAX_ROW_LANES; done++)
        column[done] = column[done - period];
    for (done -= done % period; done < count; done *= 2)
        memcpy(column + done, column,
               (size_t)(count - done < done ? count - done : done) * sizeof(double));
}

/* A call without f64 rounds to f32 first, as the elementwise ones do. */
static void write_rounded(const block *place, const operand *target, const double *column)
{
    if (place->plan->has_f64 || target->dtype == SG_F32) {
        sg_impl_write_block(place, target, SG_F64, column);
        return;
    }
    block_buffer floats;
    sg_impl_kernels()->convert[SG_F64][SG_F32]((int)place->count, column, &floats);
    sg_impl_write_block(place, target, SG_F32, &floats);
}

/* Needs each row's summary beside every one of its components. */
static void finish_components(const row_work *work, batch *rows)
{
    work->steps->component(rows->padded, (const void *const *)rows->held, rows->results,
                           &work->job->settings);
    for (int j = 0; j < work->counts.outputs; j++) {
        const operand *target = &work->job->plan.operands[work->counts.inputs + j];
        if (target->data == NULL)
            continue;
        if (rows->rows > 1)
            transpose(rows->results[j], rows->width, rows->rows, rows->spare->f64);
        write_rounded(&rows->place, target, rows->rows > 1 ? rows->spare->f64 : rows->results[j]);
    }
    for (int j = 0; j < work->counts.terms && work->wants_value; j++)
        fold(rows, sg_impl_kernels()->rows->add_terms, &rows->terms[j]);
}

/* `sums` are the columns of the summaries and then of the terms' sums. */
static void write_values(const row_work *work, void *const *sums, int64_t first, int count)
{
    block_buffer values;
    work->steps->value(count, (const void *const *)sums, (void *[]){&values}, &work->job->settings);
    block place;
    sg_impl_locate_block(&place, &work->values, first, count);
    write_rounded(&place, &work->values.operands[0], values.f64);
}

static void run_short_rows(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const row_work *work = opaque;
    int width = (int)work->job->plan.shape[0];
    batch rows;
    start_batch(&rows, work->counts, space);
    for (int64_t row = begin; row < end; row += rows.rows) {
        read_batch(work, work->steps->prepare, &rows, row * width,
                   block_length((end - row) * width) / width * width, width);
        summarise(work, &rows);
        for (int j = 0; j < work->counts.parts; j++)
            repeat(rows.summaries[j], rows.rows, rows.padded);
        finish_components(work, &rows);
        if (work->wants_value)
            write_values(work, rows.summaries, row, rows.rows);
    }
}

/* What a pass gives for a part of a long row: its summary, or the sums of its terms. */
typedef struct {
    double parts[MAX_ROW_PARTS];
} subtotal;

/* Columns for one or two subtotals, wide enough for a kernel's lanes. */
typedef struct {
    double numbers[MAX_ROW_PARTS + MAX_ROW_TERMS][MAX_ROW_LANES + 1];
    void *columns[MAX_ROW_PARTS + MAX_ROW_TERMS];
} narrow_columns;

static void clear_columns(narrow_columns *narrow)
{
    memset(narrow->numbers, 0, sizeof narrow->numbers);
    for (int j = 0; j < SG_IMPL_COUNT(narrow->columns); j++)
        narrow->columns[j] = narrow->numbers[j];
}

typedef struct {
    const row_work *work;
    int64_t start;
    int64_t span;
    const subtotal *summary; /* of the row; NULL in the pass that finds it */
    subtotal *of_spans;
    double *kept; /* a column for each prepared value, or NULL */
} row_pass;

static void read_chunk(const row_pass *pass, batch *chunk, int64_t start, int count)
{
    const row_work *work = pass->work;
    bool recalls = pass->kept != NULL && pass->summary != NULL;
    read_batch(work, recalls ? NULL : work->steps->prepare, chunk, start, count, count);
    for (int j = work->counts.inputs; j < work->counts.held && pass->kept != NULL; j++) {
        double *kept = pass->kept + (j - work->counts.inputs) * work->job->plan.shape[0] +
                       (start - pass->start);
        memcpy(recalls ? chunk->held[j] : kept, recalls ? kept : chunk->held[j],
               (size_t)count * sizeof *kept);
    }
}

/* This and run_chunk are not inlined, lest their arrays lie on the stack at every level. */
__attribute__((noinline)) static subtotal join_subtotals(const row_pass *pass, subtotal earlier,
                                                         subtotal later)
{
    if (pass->summary != NULL) {
        for (int j = 0; j < MAX_ROW_TERMS; j++)
            earlier.parts[j] += later.parts[j];
        return earlier;
    }
    narrow_columns both;
    clear_columns(&both);
    for (int j = 0; j < MAX_ROW_PARTS; j++) {
        both.numbers[j][0] = earlier.parts[j];
        both.numbers[j][1] = later.parts[j];
    }
    pass->work->steps->merge(1, 1, both.columns);
    for (int j = 0; j < MAX_ROW_PARTS; j++)
        earlier.parts[j] = both.numbers[j][0];
    return earlier;
}

static subtotal first_of_each(void *const *columns, int count)
{
    subtotal firsts = {0};
    for (int j = 0; j < count; j++)
        firsts.parts[j] = *(const double *)columns[j];
    return firsts;
}

__attribute__((noinline)) static subtotal run_chunk(const row_pass *pass, batch *chunk,
                                                    int64_t start, int count)
{
    const row_work *work = pass->work;
    read_chunk(pass, chunk, start, count);
    if (pass->summary == NULL) {
        summarise(work, chunk);
        return first_of_each(chunk->summaries, work->counts.parts);
    }
    finish_components(work, chunk);
    return first_of_each(chunk->terms, work->counts.terms);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count */
static subtotal run_subtree(const row_pass *pass, batch *chunk, int64_t start, int64_t count)
{
    if (count <= SUM_CHUNK)
        return run_chunk(pass, chunk, start, (int)count);
    int64_t left = sum_span(count, 2);
    subtotal earlier = run_subtree(pass, chunk, start, left);
    return join_subtotals(pass, earlier, run_subtree(pass, chunk, start + left, count - left));
}

static void run_spans(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const row_pass *pass = opaque;
    batch chunk;
    start_batch(&chunk, pass->work->counts, space);
    for (int j = 0; j < pass->work->counts.parts && pass->summary != NULL; j++) {
        *(double *)chunk.summaries[j] = pass->summary->parts[j];
        repeat(chunk.summaries[j], 1, BLOCK);
    }
    for (int64_t at = begin; at < end; at += pass->span)
        pass->of_spans[at / pass->span] = run_subtree(
            pass, &chunk, pass->start + at, end - at < pass->span ? end - at : pass->span);
}

/* Who takes a long row: a context's threads, or else this thread alone, in its workspace. */
typedef struct {
    const sg_context *ctx;
    workspace *space;
} row_crew;

static sg_status run_pass(row_crew crew, const row_work *work, int64_t row, const subtotal *summary,
                          double *kept, subtotal *total)
{
    int64_t width = work->job->plan.shape[0];
    subtotal of_spans[MAX_SPANS];
    row_pass pass = {work, row * width, sum_span(width, MAX_SPANS), summary, of_spans, NULL};
    pass.kept = kept;
    int64_t grain = pass.span < GRADIENT_GRAIN ? GRADIENT_GRAIN : pass.span;
    if (crew.ctx != NULL)
        TRY(sg_impl_parallel_for(crew.ctx, width, grain, run_spans, &pass));
    else
        run_spans(&pass, 0, width, crew.space);

    int64_t spans = (width + pass.span - 1) / pass.span;
    for (int64_t step = 1; step < spans; step *= 2)
        for (int64_t i = 0; i + step < spans; i += 2 * step)
            of_spans[i] = join_subtotals(&pass, of_spans[i], of_spans[i + step]);
    *total = of_spans[0];
    return SG_OK;
}

static sg_status run_long_row(row_crew crew, const row_work *work, int64_t row, double *kept)
{
    subtotal summary, terms;
    TRY(run_pass(crew, work, row, NULL, kept, &summary));
    TRY(run_pass(crew, work, row, &summary, kept, &terms));
    if (!work->wants_value)
        return SG_OK;

    narrow_columns sums;
    clear_columns(&sums);
    for (int j = 0; j < work->counts.parts; j++)
        sums.numbers[j][0] = summary.parts[j];
    for (int j = 0; j < work->counts.terms; j++)
        sums.numbers[work->counts.parts + j][0] = terms.parts[j];
    write_values(work, sums.columns, row, 1);
    return SG_OK;
}

/* Without the memory, rows are only slower. */
static sg_status run_rows_in_turn(row_crew crew, const row_work *work, int64_t begin, int64_t end)
{
    int64_t width = work->job->plan.shape[0];
    size_t values = (size_t)(work->counts.held - work->counts.inputs);
    bool keeps = work->steps->is_costly_to_prepare && width <= MAX_KEPT;
    double *kept = keeps ? malloc((size_t)width * values * sizeof *kept) : NULL;
    sg_status status = SG_OK;
    for (int64_t row = begin; row < end && status == SG_OK; row++)
        status = run_long_row(crew, work, row, kept);
    free(kept);
    return status;
}

static void run_long_rows(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    /* Only sharing can fail. */
    (void)run_rows_in_turn((row_crew){.space = space}, opaque, begin, end);
}

static void plan_values(iteration_plan *values, const iteration_plan *plan, const operand *value)
{
    values->size = plan->size / plan->shape[0];
    values->ndim = plan->ndim > 1 ? plan->ndim - 1 : 1;
    values->inputs = 0;
    values->outputs = 1;
    values->has_f64 = plan->has_f64;
    values->operands[0] = *value;
    values->shape[0] = 1;
    for (int axis = 1; axis < plan->ndim; axis++) {
        values->shape[axis - 1] = plan->shape[axis];
        values->operands[0].strides[axis - 1] = value->strides[axis];
    }
}

sg_status sg_impl_cpu_rows(const sg_context *ctx, const call_job *job)
{
    const iteration_plan *plan = &job->plan;
    row_work work;
    work.job = job;
    work.steps = &sg_impl_kernels()->rows->steps[job->id][plan->has_f64];
    work.counts = work.steps->counts;
    const operand *value = &plan->operands[work.counts.inputs + work.counts.outputs];
    work.wants_value = work.counts.terms > 0 && value->data != NULL;
    if (work.wants_value)
        plan_values(&work.values, plan, value);

    int64_t width = plan->shape[0];
    int64_t rows = plan->size / width;
    if (width <= BLOCK)
        return sg_impl_parallel_for(ctx, rows, GRADIENT_GRAIN / BLOCK * (BLOCK / width),
                                    run_short_rows, &work);
    if (sg_impl_too_few_to_share(ctx, rows))
        return run_rows_in_turn((row_crew){.ctx = ctx}, &work, 0, rows);
    return sg_impl_parallel_for(ctx, rows, 1, run_long_rows, &work);
}
