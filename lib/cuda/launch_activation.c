/* Chooses the kernels for a pass of an activation. */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

static int phase_of(const operand *held)
{
    return (int)((uintptr_t)held->data % PACKET_BYTES);
}

static bool is_dense(const iteration_plan *plan, const operand *held)
{
    int64_t spanned = 1;
    for (int axis = 0; axis < plan->ndim; spanned *= plan->shape[axis++])
        if (held->strides[axis] != spanned)
            return false;
    return true;
}

static bool suits_dense_kernel(const elementwise_job *job, dense_arguments *arguments)
{
    const iteration_plan *plan = &job->plan;
    const operand *out = &plan->operands[plan->inputs];
    if (job->in_f64 != plan->has_f64 || job->settings.blends)
        return false;

    *arguments = (dense_arguments){.first_byte = -phase_of(out),
                                   .bytes = plan->size * dtype_size(out->dtype),
                                   .settings = job->settings,
                                   .runs.dtype = out->dtype};
    for (int i = 0; i <= plan->inputs; i++) {
        const operand *held = &plan->operands[i];
        arguments->runs.views[i].data = held->data;
        arguments->is_sliced |=
            !is_dense(plan, held) || held->dtype != out->dtype || phase_of(held) != phase_of(out);
    }
    return !arguments->is_sliced ||
           (sg_impl_cuda_find_runs(plan, 0, &arguments->runs) && !arguments->runs.has_repeats);
}

static kernel dense_kernel(elementwise_op op, sg_dtype dtype)
{
    if (dtype == SG_F64)
        return sg_impl_cuda_dense_kernel_f64(op);
    if (dtype == SG_F32)
        return sg_impl_cuda_dense_kernel_f32(op);
    return sg_impl_cuda_dense_kernel_16_bit(op);
}

#define TRAITS_OF_PASSES(KIND, name, precision, source, traits, ...)                               \
    [OP_##name##_forward] = (traits), [OP_##name##_backward] = (traits),                           \
    [OP_##name##_backward2] = (traits),                                                            \
    SG_IMPL_IF_##source([OP_##name##_backward_from_output] = (traits) | SG_IMPL_CHEAP, )

static const unsigned char traits_of[OP_COUNT] = {SG_IMPL_ACTIVATIONS(TRAITS_OF_PASSES)};

/* The table borrows the end of the output, which is written last. Unlike scratch memory, that is
 * always there, belongs to this call alone, and adds no allocation to a captured graph. */
static bool has_room_for_table(const iteration_plan *plan)
{
    const operand *out = &plan->operands[plan->inputs];
    for (const operand *in = plan->operands; in < out; in++)
        if (in->data == out->data)
            return false;
    return is_dense(plan, out) && phase_of(out) == 0;
}

/* A table's two more launches take about as long as it saves on this many elements for each
 * multiprocessor. As many 16-bit elements also hold the largest table. */
enum { LEAST_LOOKUPS = 2 * TABLE_ENTRIES };

/* Where a table pays, does all but the end of the arrays with it, and moves first_byte there. */
static sg_status look_up_most(const sg_context *ctx, const elementwise_job *job,
                              dense_arguments *dense)
{
    const iteration_plan *plan = &job->plan;
    if (plan->size < LEAST_LOOKUPS || dtype_size(dense->runs.dtype) != sizeof(uint16_t) ||
        (traits_of[job->op] & SG_IMPL_CHEAP) || !has_room_for_table(plan))
        return SG_OK;
    int multiprocessors = 0;
    TRY(sg_impl_cuda_count_multiprocessors(ctx, &multiprocessors));

    enum { BLOCK_BYTES = BLOCK_THREADS * LOOKUP_BATCH * PACKET_BYTES };
    int64_t table_bytes =
        (int64_t)TABLE_ENTRIES * dtype_size(plan->inputs == 1 ? dense->runs.dtype : SG_F32);
    int64_t blocks = (dense->bytes - table_bytes) / BLOCK_BYTES;
    if (plan->size / LEAST_LOOKUPS < multiprocessors || blocks == 0)
        return SG_OK;

    char *table = plan->operands[plan->inputs].data + blocks * BLOCK_BYTES;
    lookup_arguments arguments = {job->op, plan->inputs, traits_of[job->op], table, *dense};
    dense->first_byte = blocks * BLOCK_BYTES;
    TRY(sg_impl_cuda_launch(ctx, sg_impl_cuda_table_kernel(), TABLE_ENTRIES, &arguments));
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_lookup_kernel(plan->inputs),
                               blocks * BLOCK_THREADS, &arguments);
}

sg_status sg_impl_cuda_launch_activation(const sg_context *ctx, const elementwise_job *job)
{
    const iteration_plan *plan = &job->plan;
    dense_arguments dense;
    if (suits_dense_kernel(job, &dense)) {
        TRY(look_up_most(ctx, job, &dense));
        int64_t packets = divide_up(dense.bytes - dense.first_byte, PACKET_BYTES);
        return sg_impl_cuda_launch(ctx, dense_kernel(job->op, dense.runs.dtype), packets, &dense);
    }
    general_arguments arguments = {job->op, plan->inputs, job->settings, sg_impl_cuda_layout(plan)};
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_activation_kernel(job->in_f64),
                               divide_up(plan->size, ACTIVATION_BATCH), &arguments);
}
