/* Runs an elementwise job. Kernels see only dense arrays of the type that the call computes in,
 * in whole vectors: an operand that is anything else passes through a buffer. */
#include "lib/cpu/blocks.h"
#include "lib/cpu/cpu.h"
#include "lib/cpu/threads.h"
#include "lib/tensor.h"

typedef struct {
    const elementwise_job *job;
    const kernel_table *kernels;
    sg_dtype dtype;
    bool needs_buffers;
} elementwise_work;

static void *in_place_of_buffer(const elementwise_work *work, const block *place,
                                const operand *held, int64_t padded)
{
    bool fits = held->dtype == work->dtype && padded == place->count;
    return fits ? sg_impl_dense_block(place, held) : NULL;
}

static const void *fetch(const elementwise_work *work, const block *place, const operand *source,
                         int64_t padded, block_buffer *buffer)
{
    const void *direct = in_place_of_buffer(work, place, source, padded);
    if (direct != NULL)
        return direct;
    sg_impl_read_block(place, source, work->dtype, buffer);
    int size = dtype_size(work->dtype);
    if (padded > place->count)
        memset((char *)buffer + place->count * size, 0, (padded - place->count) * size);
    return buffer;
}

static void blend(const elementwise_work *work, const block *place, int64_t padded,
                  block_buffer *results)
{
    const elementwise_job *job = work->job;
    block_buffer prior;
    const void *in[] = {results, results};
    if (job->settings.f64.prior_scale != 0)
        in[1] = fetch(work, place, &job->plan.operands[job->plan.inputs], padded, &prior);
    work->kernels->blend[job->in_f64](padded, in, (void *[]){results}, &job->settings);
}

static void run_block(const elementwise_work *work, const block *place)
{
    const elementwise_job *job = work->job;
    const iteration_plan *plan = &job->plan;
    const operand *targets = plan->operands + plan->inputs;
    int64_t padded = (place->count + work->kernels->granule - 1) & -work->kernels->granule;

    block_buffer sources[MAX_INPUTS];
    block_buffer results[MAX_OUTPUTS];
    const void *in[MAX_INPUTS];
    void *out[MAX_OUTPUTS];
    for (int i = 0; i < plan->inputs; i++)
        in[i] = fetch(work, place, &plan->operands[i], padded, &sources[i]);
    for (int i = 0; i < plan->outputs; i++) {
        void *direct = in_place_of_buffer(work, place, &targets[i], padded);
        out[i] = direct != NULL && !job->settings.blends ? direct : &results[i];
    }

    work->kernels->elementwise[job->op][job->in_f64](padded, in, out, &job->settings);

    if (job->settings.blends)
        blend(work, place, padded, &results[0]);
    for (int i = 0; i < plan->outputs; i++)
        if (out[i] == &results[i])
            sg_impl_write_block(place, &targets[i], work->dtype, &results[i]);
}

/* Blocks stop at the end of a long first axis, where operands are most likely to be dense, and
 * need no limit if all of them are. */
static int64_t choose_length(const elementwise_work *work, const block *place)
{
    int64_t extent = place->plan->shape[0];
    int64_t length = place->count;
    if (extent < BLOCK / 2)
        return block_length(length);

    if (length > extent - place->index[0])
        length = extent - place->index[0];
    int64_t whole_vectors = length & -work->kernels->granule;
    return work->needs_buffers || whole_vectors == 0 ? block_length(length) : whole_vectors;
}

static void run_range(const void *opaque, int64_t begin, int64_t end)
{
    const elementwise_work *work = opaque;
    block place;
    for (; begin < end; begin += place.count) {
        sg_impl_locate_block(&place, &work->job->plan, begin, end - begin);
        place.count = choose_length(work, &place);
        run_block(work, &place);
    }
}

sg_status sg_impl_cpu_elementwise(const sg_context *ctx, const elementwise_job *job)
{
    const iteration_plan *plan = &job->plan;
    elementwise_work work = {job, sg_impl_kernels(), job->in_f64 ? SG_F64 : SG_F32,
                             job->settings.blends};
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        work.needs_buffers |=
            plan->operands[i].dtype != work.dtype || plan->operands[i].strides[0] != 1;

    int64_t grain = is_gradient(job->op) ? GRADIENT_GRAIN : ACTIVATION_GRAIN;
    sg_impl_parallel_for(ctx, plan->size, grain, run_range, &work);
    return SG_OK;
}
