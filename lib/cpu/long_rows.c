/* A row longer than a block takes two passes, one for its summary and one for its components. */
#include "lib/cpu/batch.h"
#include "lib/cpu/threads.h"
#include "lib/jobs/sum_order.h"
#include "lib/plan/error.h"

#include <stdlib.h>

/* A long row is shared among threads in at most this many spans. */
enum { MAX_SPANS = 128 };

/* Where preparing is costly, up to this many components, or 4 MiB, are kept for the next pass or
 * row. */
enum { MAX_KEPT = 1 << 18 };

/* What a pass gives for a part of a long row: its summary, or the sums of its terms. */
typedef struct {
    double parts[MAX_ROW_PARTS];
} subtotal;

/* Columns for one or two subtotals, wide enough for a kernel's lanes. */
typedef struct {
    double numbers[MAX_ROW_PARTS + MAX_ROW_TERMS][MAX_LANES + 1];
    void *columns[MAX_ROW_PARTS + MAX_ROW_TERMS];
} narrow_columns;

static void clear_columns(narrow_columns *narrow)
{
    memset(narrow->numbers, 0, sizeof narrow->numbers);
    for (int j = 0; j < SG_IMPL_COUNT(narrow->columns); j++)
        narrow->columns[j] = narrow->numbers[j];
}

typedef struct {
    double *columns; /* one for each prepared value, or NULL */
    bool is_filled;
} kept_values;

typedef struct {
    const row_work *work;
    int64_t start;
    int64_t span;
    const subtotal *summary; /* of the row; NULL in the pass that finds it */
    subtotal *of_spans;
    kept_values kept;
} row_pass;

/* The first of a graded call's two passes needs no constants, and few of its inputs. */
static unsigned columns_of(const row_pass *pass)
{
    const row_work *work = pass->work;
    int own = work->counts.inputs - CHAIN_INPUTS;
    if (pass->summary != NULL || work->steps->source != FROM_LAST_PARAMETER ||
        !has_second_pass(work->counts))
        return ~0U;
    if (work->job->estimates)
        return 1U << (own - 1);
    return ((1U << own) - 1) | (work->wants_value ? 1U << (own + CHAIN_KEPT_LOG) : 0);
}

static bool prepares(const row_pass *pass)
{
    return columns_of(pass) == ~0U;
}

static void read_chunk(const row_pass *pass, batch *chunk, int64_t start, int count)
{
    const row_work *work = pass->work;
    bool recalls = pass->kept.is_filled;
    unsigned columns = columns_of(pass) & ~(recalls ? 1U << work->counts.inputs : 0);
    sg_impl_read_batch(work, chunk, start, count, count, columns);
    if (pass->kept.columns == NULL || !prepares(pass))
        return;
    for (int j = work->counts.inputs; j < work->counts.held; j++) {
        double *kept = pass->kept.columns + (j - work->counts.inputs) * work->job->plan.shape[0] +
                       (start - pass->start);
        memcpy(recalls ? chunk->held[j] : kept, recalls ? kept : chunk->held[j],
               (size_t)count * sizeof *kept);
        memset((double *)chunk->held[j] + count, 0, (size_t)(chunk->padded - count) * sizeof *kept);
    }
}

/* This and run_chunk are not inlined, lest their arrays lie on the stack at every level. */
__attribute__((noinline)) static subtotal join_subtotals(const row_pass *pass, subtotal earlier,
                                                         subtotal later)
{
    narrow_columns both;
    clear_columns(&both);
    for (int j = 0; j < MAX_ROW_PARTS; j++) {
        both.numbers[j][0] = earlier.parts[j];
        both.numbers[j][1] = later.parts[j];
    }
    if (pass->summary == NULL)
        pass->work->steps->merge(1, 1, both.columns);
    for (int j = 0; j < pass->work->counts.terms && pass->summary != NULL; j++)
        pass->work->steps->add_terms(1, 1, &both.columns[j]);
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
        sg_impl_summarise_batch(work, chunk);
        return first_of_each(chunk->summaries, work->counts.parts);
    }
    sg_impl_finish_batch(work, chunk);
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
    sg_impl_start_batch(&chunk, pass->work->counts, space);
    for (int j = 0; j < pass->work->counts.parts && pass->summary != NULL; j++)
        *(double *)chunk.summaries[j] = pass->summary->parts[j];
    if (pass->summary != NULL)
        sg_impl_spread_summaries(pass->work, &chunk, 1, BLOCK);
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
                          kept_values *kept, subtotal *total)
{
    int64_t width = work->job->plan.shape[0];
    subtotal of_spans[MAX_SPANS];
    row_pass pass = {work, row * width, sum_span(width, MAX_SPANS), summary, of_spans, *kept};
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
    kept->is_filled |= kept->columns != NULL && prepares(&pass);
    return SG_OK;
}

static sg_status run_long_row(row_crew crew, const row_work *work, int64_t row, kept_values *kept)
{
    if (!sg_impl_wants_rows(work, row, 1))
        return SG_OK;
    subtotal summary, terms = {0};
    kept->is_filled &= work->is_shared[work->counts.inputs];
    TRY(run_pass(crew, work, row, NULL, kept, &summary));
    if (has_second_pass(work->counts))
        TRY(run_pass(crew, work, row, &summary, kept, &terms));
    if (!work->wants_value)
        return SG_OK;

    narrow_columns sums;
    clear_columns(&sums);
    for (int j = 0; j < work->counts.parts; j++)
        sums.numbers[j][0] = summary.parts[j];
    for (int j = 0; j < work->counts.terms; j++)
        sums.numbers[work->counts.parts + j][0] = terms.parts[j];
    sg_impl_write_values(work, sums.columns, row, 1);
    return SG_OK;
}

/* Without the memory, rows are only slower. */
static sg_status run_rows_in_turn(row_crew crew, const row_work *work, int64_t begin, int64_t end)
{
    int64_t width = work->job->plan.shape[0];
    size_t values = (size_t)(work->counts.held - work->counts.inputs);
    bool keeps = work->steps->source == FROM_GENERATOR || work->is_shared[work->counts.inputs];
    kept_values kept = {NULL, false};
    if (keeps && width <= MAX_KEPT)
        kept.columns = malloc((size_t)width * values * sizeof *kept.columns);
    sg_status status = SG_OK;
    for (int64_t row = begin; row < end && status == SG_OK; row++)
        status = run_long_row(crew, work, row, &kept);
    free(kept.columns);
    return status;
}

static void run_long_rows(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    /* Only sharing can fail. */
    (void)run_rows_in_turn((row_crew){.space = space}, opaque, begin, end);
}

sg_status sg_impl_run_long_rows(const sg_context *ctx, const row_work *work)
{
    int64_t rows = work->job->plan.size / work->job->plan.shape[0];
    if (sg_impl_too_few_to_share(ctx, rows))
        return run_rows_in_turn((row_crew){.ctx = ctx}, work, 0, rows);
    return sg_impl_parallel_for(ctx, rows, 1, run_long_rows, work);
}
