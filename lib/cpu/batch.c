#include "lib/cpu/batch.h"

#include "lib/jobs/sum_order.h"

#include <math.h>

_Static_assert((int)SUM_CHUNK == (int)BLOCK, "a chunk is read as one block");
_Static_assert(sizeof(((batch *)0)->held) + sizeof(((batch *)0)->results) <=
                   WORKSPACE_BUFFERS * sizeof(void *),
               "a buffer for each column");
_Static_assert((int)MAX_ROW_HELD <= (int)SPARE_ROW_COLUMNS, "spare columns can stage what is held");

void sg_impl_start_batch(batch *rows, row_counts counts, workspace *space)
{
    block_buffer *next = space->buffers;
    rows->count = 0;
    for (int j = 0; j < counts.held + counts.parts + counts.totals; j++)
        rows->held[j] = next++;
    for (int j = 0; j < counts.outputs + counts.terms + SPARE_ROW_COLUMNS; j++)
        rows->results[j] = next++;
    rows->terms = rows->results + counts.outputs;
    rows->spare = rows->terms + counts.terms;
    memcpy(rows->summaries, rows->held + counts.held, (size_t)counts.parts * sizeof(void *));
    memcpy(rows->summaries + counts.parts, rows->terms, (size_t)counts.terms * sizeof(void *));
}

static void pad(const batch *rows, double *column)
{
    memset(column + rows->count, 0, (size_t)(rows->padded - rows->count) * sizeof(double));
}

/* Where a column is filled in the plan's order. */
static double *staged(const batch *rows, int column)
{
    return rows->rows > 1 ? rows->spare[column] : rows->held[column];
}

static void unstage(const batch *rows, int column)
{
    if (rows->rows > 1)
        sg_impl_kernels()->rows->transpose(rows->spare[column], rows->rows, rows->width,
                                           rows->held[column]);
    pad(rows, rows->held[column]);
}

void sg_impl_read_batch(const row_work *work, batch *rows, int64_t start, int count, int width,
                        unsigned columns)
{
    const iteration_plan *plan = &work->job->plan;
    bool is_as_long = rows->count == count, has_same_rows = is_as_long && width == plan->shape[0];
    rows->rows = count / width;
    rows->width = width;
    rows->count = count;
    rows->padded = (count + MAX_GRANULE - 1) & -MAX_GRANULE;
    sg_impl_locate_block(&rows->place, plan, start, count);

    for (int j = 0; j < work->counts.inputs; j++) {
        bool is_held =
            work->is_shared[j] && (plan->operands[j].strides[0] == 0 ? is_as_long : has_same_rows);
        if (plan->operands[j].data == NULL || !(columns >> j & 1U) || is_held)
            continue;
        sg_impl_read_block(&rows->place, &plan->operands[j], SG_F64, staged(rows, j));
        unstage(rows, j);
    }
    if (!(columns >> work->counts.inputs & 1U) ||
        (has_same_rows && work->is_shared[work->counts.inputs]))
        return;
    if (work->steps->source != FROM_GENERATOR) {
        work->steps->prepare(rows->padded, start, rows->held, &work->job->settings);
        return;
    }

    /* A generator counts the components in the plan's order. */
    void *in_order[MAX_ROW_HELD];
    for (int j = 0; j < work->counts.held; j++)
        pad(rows, in_order[j] = staged(rows, j));
    work->steps->prepare(count, start, in_order, &work->job->settings);
    for (int j = work->counts.inputs; j < work->counts.held; j++)
        unstage(rows, j);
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

void sg_impl_summarise_batch(const row_work *work, batch *rows)
{
    work->steps->summarise(rows->padded, (const void *const *)rows->held, rows->summaries,
                           &work->job->settings);
    fold(rows, work->steps->merge, rows->summaries);
}

void sg_impl_spread_summaries(const row_work *work, batch *rows, int period, int count)
{
    row_counts counts = work->counts;
    void *const *summaries = rows->held + counts.held;
    for (int j = 0; j < counts.parts && counts.outputs > 0; j++)
        sg_impl_repeat(summaries[j], sizeof(double), period, count);
    if (counts.totals > 0)
        work->steps->conclude(period, (const void *const *)summaries, summaries + counts.parts,
                              &work->job->settings);
    for (int j = counts.parts; j < counts.parts + counts.totals; j++)
        sg_impl_repeat(summaries[j], sizeof(double), period, count);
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

void sg_impl_finish_batch(const row_work *work, batch *rows)
{
    work->steps->component(rows->padded, (const void *const *)rows->held, rows->results,
                           &work->job->settings);
    for (int j = 0; j < work->counts.outputs; j++) {
        const operand *target = &work->job->plan.operands[work->counts.inputs + j];
        if (target->data == NULL)
            continue;
        if (rows->rows > 1)
            sg_impl_kernels()->rows->transpose(rows->results[j], rows->width, rows->rows,
                                               rows->spare[0]);
        write_rounded(&rows->place, target, rows->rows > 1 ? rows->spare[0] : rows->results[j]);
    }
    for (int j = 0; j < work->counts.terms && work->wants_value; j++)
        fold(rows, work->steps->add_terms, &rows->terms[j]);
}

static void read_values(const row_work *work, int64_t first, int count, double *values)
{
    block place;
    sg_impl_locate_block(&place, &work->values, first, count);
    sg_impl_read_block(&place, &work->values.operands[0], SG_F64, values);
}

bool sg_impl_wants_rows(const row_work *work, int64_t first, int count)
{
    if (!work->job->settings.mends)
        return true;
    block_buffer values;
    read_values(work, first, count, values.f64);
    for (int i = 0; i < count; i++)
        if (isnan(values.f64[i]))
            return true;
    return false;
}

void sg_impl_write_values(const row_work *work, void *const *sums, int64_t first, int count)
{
    block_buffer values;
    work->steps->value(count, (const void *const *)sums, (void *[]){&values}, &work->job->settings);
    if (work->job->settings.mends) {
        block_buffer estimates;
        read_values(work, first, count, estimates.f64);
        for (int i = 0; i < count; i++)
            values.f64[i] = isnan(estimates.f64[i]) ? values.f64[i] : estimates.f64[i];
    }
    block place;
    sg_impl_locate_block(&place, &work->values, first, count);
    write_rounded(&place, &work->values.operands[0], values.f64);
}
