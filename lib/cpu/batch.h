/* The steps of row_operations.h on a batch: a few whole rows, or one chunk of a long row. */
#ifndef SG_IMPL_LIB_CPU_BATCH_H
#define SG_IMPL_LIB_CPU_BATCH_H

#include "lib/cpu/blocks.h"
#include "lib/cpu/workspace.h"
#include "lib/jobs/backend.h"

typedef struct {
    const call_job *job;
    row_counts counts;
    const row_steps *steps;
    bool wants_value;
    bool is_shared[MAX_ROW_HELD]; /* a column is the same in every row */
    iteration_plan values;        /* the job's plan without its first axis */
} row_work;

/* Component j of row r lies at j * rows + r in each column, so that a step of the rows' sums is one
 * pass over consecutive lanes, however short the rows. */
typedef struct {
    int rows;
    int width;
    int count;
    int padded;
    block place;
    void *held[MAX_ROW_HELD + MAX_ROW_PARTS + MAX_ROW_TOTALS]; /* then the summaries and totals */
    void *summaries[MAX_ROW_PARTS + MAX_ROW_TERMS];            /* then the terms */
    void *results[MAX_ROW_OUTPUTS + MAX_ROW_TERMS + SPARE_ROW_COLUMNS];
    void **terms;
    void **spare;
} batch;

void sg_impl_start_batch(batch *rows, row_counts counts, workspace *space);

/* Reads `count` components from the plan's `start` on. `columns` has a bit for each input, and then
 * one for all that is prepared. A column is left as it is if the last batch had the same. */
void sg_impl_read_batch(const row_work *work, batch *rows, int64_t start, int count, int width,
                        unsigned columns);

/* Leaves each row's summary in the place of its first component. */
void sg_impl_summarise_batch(const row_work *work, batch *rows);

/* From those places, gives `count` components the summaries and totals of `period` rows in turn. */
void sg_impl_spread_summaries(const row_work *work, batch *rows, int period, int count);

/* Writes the outputs, and leaves the sums of each row's terms in its first place. */
void sg_impl_finish_batch(const row_work *work, batch *rows);

/* Whether the job has anything to do in `count` rows from `first` on. */
bool sg_impl_wants_rows(const row_work *work, int64_t first, int count);

/* `sums` are the columns of the summaries and then of the terms' sums. */
void sg_impl_write_values(const row_work *work, void *const *sums, int64_t first, int count);

/* For rows longer than a block. */
sg_status sg_impl_run_long_rows(const sg_context *ctx, const row_work *work);

#endif
