/* Sums in the order of sum_order.h. One sum at a time is quick where its terms lie together, and
 * a tile of sums at a time where neighbouring sums do. Both give the same bits. */
#include "lib/cpu/blocks.h"
#include "lib/cpu/cpu.h"
#include "lib/cpu/threads.h"
#include "lib/jobs/sum_order.h"
#include "lib/plan/error.h"

#include <stdlib.h>

enum { TILE = BLOCK, LEAST_TILE = 32, MAX_SPANS = 16 };

/* A function that takes `spare` may use that buffer of the workspace and all after it. Each level
 * of a sum keeps one: the total, the tree over 2^54 chunks, the halvings within a chunk. */
enum { MAX_LEVELS = 1 + 54 + 5, MAX_FACTORS = 2 };
_Static_assert(MAX_LEVELS + MAX_FACTORS <= WORKSPACE_BUFFERS, "the longest sum has room");

typedef struct {
    const sum_plan *plan;
    sum_term term;
    int width;             /* sums in a tile: 1 or TILE */
    iteration_plan across; /* the terms again, with the sums' axes fastest */
} sum_work;

typedef struct {
    const sum_work *work;
    int64_t first; /* sum */
    int width;
    int64_t span;
    double (*totals)[TILE]; /* of each span; in the end the first is the whole */
} tile;

/* The one or two factors of consecutive terms, as dense floats or doubles. */
typedef struct {
    const char *first;
    const char *second; /* may be NULL */
} factors;

SG_IMPL_FN const char *read_factor(const block *place, int which, block_buffer *buffer)
{
    const operand *source = &place->plan->operands[which];
    sg_dtype dtype = place->plan->has_f64 ? SG_F64 : SG_F32;
    if (source->dtype == dtype && sg_impl_is_dense(place, source))
        return sg_impl_block_address(place, source);
    sg_impl_read_block(place, source, dtype, buffer);
    return (const char *)buffer;
}

SG_IMPL_FN factors read_factors(const iteration_plan *plan, int64_t start, int count,
                                block_buffer *spare)
{
    block place;
    sg_impl_locate_block(&place, plan, start, count);
    return (factors){read_factor(&place, 0, spare),
                     plan->inputs == 2 ? read_factor(&place, 1, spare + 1) : NULL};
}

static void add_terms(double *totals, const sum_work *work, const factors *read, int start,
                      int count)
{
    bool in_f64 = work->plan->terms.has_f64;
    size_t offset = start * (in_f64 ? sizeof(double) : sizeof(float));
    sg_impl_kernels()->add_terms[in_f64](work->term, count, read->first + offset,
                                         read->second != NULL ? read->second + offset : NULL,
                                         totals);
}

static void add(double *totals, const double *more, int count)
{
    sg_impl_kernels()->add_terms[true](TERM_ALONE, count, more, NULL, totals);
}

/* Inlined, its partial sums would lie on the stack at every level of the tree. */
__attribute__((noinline)) static void sum_chunk_along(const tile *t, int64_t start, int count,
                                                      double *total, block_buffer *spare)
{
    const sum_plan *plan = t->work->plan;
    factors read = read_factors(&plan->terms, t->first * plan->length + start, count, spare);

    double partials[SUM_PARTIALS] = {0};
    for (int i = 0; i < count; i += SUM_PARTIALS)
        add_terms(partials, t->work, &read, i, count - i < SUM_PARTIALS ? count - i : SUM_PARTIALS);
    for (int half = SUM_PARTIALS / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            partials[i] += partials[i + half];
    *total = partials[0];
}

/* The sum of the partial sums whose numbers are `partial` modulo `step`. Adding halves, as
 * sum_order.h says, pairs them just so; depth first, only a few tiles are alive at once.
 * NOLINTNEXTLINE(misc-no-recursion): six levels deep */
static void sum_chunk_across(const tile *t, int64_t start, int count, int partial, int step,
                             double *totals, block_buffer *spare)
{
    if (step < SUM_PARTIALS) {
        sum_chunk_across(t, start, count, partial, 2 * step, totals, spare);
        if (partial + step < count) {
            double *upper = spare->f64;
            sum_chunk_across(t, start, count, partial + step, 2 * step, upper, spare + 1);
            add(totals, upper, t->width);
        }
        return;
    }

    const sum_plan *plan = t->work->plan;
    memset(totals, 0, t->width * sizeof *totals);
    for (int i = partial; i < count; i += SUM_PARTIALS) {
        factors read = read_factors(&t->work->across, (start + i) * plan->sums.size + t->first,
                                    t->width, spare);
        add_terms(totals, t->work, &read, 0, t->width);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count */
static void sum_subtree(const tile *t, int64_t start, int64_t count, double *totals,
                        block_buffer *spare)
{
    if (count > SUM_CHUNK) {
        int64_t left = sum_span(count, 2);
        double *right = spare->f64;
        sum_subtree(t, start, left, totals, spare);
        sum_subtree(t, start + left, count - left, right, spare + 1);
        add(totals, right, t->width);
    } else if (t->work->width == 1) {
        sum_chunk_along(t, start, (int)count, totals, spare);
    } else {
        sum_chunk_across(t, start, (int)count, 0, 1, totals, spare);
    }
}

static void sum_spans(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const tile *t = opaque;
    for (int64_t at = begin; at < end; at += t->span)
        sum_subtree(t, at, end - at < t->span ? end - at : t->span, t->totals[at / t->span],
                    space->buffers);
}

static tile tile_at(const sum_work *work, int64_t first)
{
    int64_t left = work->plan->sums.size - first;
    return (tile){
        .work = work, .first = first, .width = left < work->width ? (int)left : work->width};
}

static void write_sums(const tile *t, const double *totals)
{
    const iteration_plan *sums = &t->work->plan->sums;
    block place;
    sg_impl_locate_block(&place, sums, t->first, t->width);
    sg_impl_write_block(&place, &sums->operands[0], SG_F64, totals);
}

static void run_tiles(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const sum_work *work = opaque;
    for (int64_t first = begin; first < end; first += work->width) {
        tile t = tile_at(work, first);
        double *totals = space->buffers[0].f64;
        if (work->plan->length > 0)
            sum_subtree(&t, 0, work->plan->length, totals, space->buffers + 1);
        else
            memset(totals, 0, TILE * sizeof *totals);
        write_sums(&t, totals);
    }
}

static sg_status share_tile(const sg_context *ctx, const sum_work *work, int64_t first,
                            double (*totals)[TILE])
{
    int64_t length = work->plan->length;
    tile t = tile_at(work, first);
    t.span = sum_span(length, MAX_SPANS);
    t.totals = totals;
    TRY(sg_impl_parallel_for(ctx, length, t.span, sum_spans, &t));

    int64_t spans = (length + t.span - 1) / t.span;
    for (int64_t step = 1; step < spans; step *= 2)
        for (int64_t i = 0; i + step < spans; i += 2 * step)
            add(totals[i], totals[i + step], t.width);
    write_sums(&t, totals[0]);
    return SG_OK;
}

static void choose_direction(sum_work *work)
{
    const sum_plan *plan = work->plan;
    const iteration_plan *terms = &plan->terms;
    work->width = 1;
    if (plan->sums.size < LEAST_TILE || plan->length == 0)
        return;
    int64_t next_term = llabs(terms->operands[0].strides[0]);
    int64_t next_sum = llabs(terms->operands[0].strides[plan->summed_axes]);
    if (plan->length >= LEAST_TILE && (next_term == 1 || next_sum != 1))
        return;

    work->width = TILE;
    work->across = *terms;
    for (int axis = 0; axis < terms->ndim; axis++) {
        int from = (axis + plan->summed_axes) % terms->ndim;
        work->across.shape[axis] = terms->shape[from];
        for (int i = 0; i < terms->inputs; i++)
            work->across.operands[i].strides[axis] = terms->operands[i].strides[from];
    }
}

sg_status sg_impl_cpu_sum(const sg_context *ctx, const sum_job *job)
{
    const sum_plan *plan = &job->plan;
    sum_work work = {.plan = plan, .term = job->term};
    choose_direction(&work);
    int64_t count = plan->sums.size;
    int64_t tiles = (count + work.width - 1) / work.width;
    int64_t cost = (plan->length + 1) * work.width;

    /* Without the memory, tiles are only shared out whole. */
    bool splits =
        cost > (int64_t)MAX_SPANS * ACTIVATION_GRAIN && sg_impl_too_few_to_share(ctx, tiles);
    double(*totals)[TILE] = splits ? aligned_alloc(CACHE_LINE, MAX_SPANS * sizeof *totals) : NULL;
    if (totals == NULL)
        return sg_impl_parallel_for(ctx, count, work.width * (1 + ACTIVATION_GRAIN / cost),
                                    run_tiles, &work);

    sg_status status = SG_OK;
    for (int64_t first = 0; first < count && status == SG_OK; first += work.width)
        status = share_tile(ctx, &work, first, totals);
    free(totals);
    return status;
}
