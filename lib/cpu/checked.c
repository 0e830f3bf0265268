/* Checked calls with f32 results, in the steps of apply_calls.h.
 *
 * Parameters often repeat: a prior's are scalars, and a sample of n has each of them n times. So
 * blocks are visited in an order in which their parameters change seldom, and the constants are
 * kept from one block to the next. The few elements that the estimate leaves are packed for the
 * careful step. */
#include "lib/cpu/blocks.h"
#include "lib/cpu/cpu.h"
#include "lib/cpu/threads.h"
#include "lib/plan/tensor.h"

#include <math.h>

/* The plan as runs, each `repeats` periods long, in which every period has the same parameters. A
 * run is cut into strips, whose blocks all have the same parameters: a strip is either a few
 * columns of every period, or if periods are short, the whole run. */
typedef struct {
    const elementwise_job *job;
    const checked_steps *steps;
    int64_t period;
    int64_t run;
    int64_t strips_per_run;
    int64_t blocks_per_strip;
    int64_t step; /* from one block of a strip to the next */
} checked_work;

static bool parameters_repeat(const checked_work *work, int axis)
{
    const iteration_plan *plan = &work->job->plan;
    for (int i = work->steps->first_parameter; i < plan->inputs - CHAIN_INPUTS; i++)
        if (plan->operands[i].strides[axis] != 0)
            return false;
    return true;
}

/* Returns the number of blocks. */
static int64_t cut_into_strips(checked_work *work)
{
    const iteration_plan *plan = &work->job->plan;
    int axis = 0;
    for (work->period = 1; axis < plan->ndim && !parameters_repeat(work, axis); axis++)
        work->period *= plan->shape[axis];
    for (work->run = work->period; axis < plan->ndim && parameters_repeat(work, axis); axis++)
        work->run *= plan->shape[axis];
    /* Short blocks would cost more than they save. */
    if (work->run < BLOCK / 4 && work->run < plan->size)
        work->period = work->run = plan->size;

    work->step = work->period < BLOCK ? BLOCK / work->period * work->period : work->period;
    work->strips_per_run = (work->period + BLOCK - 1) / BLOCK;
    work->blocks_per_strip = (work->run + work->step - 1) / work->step;
    return plan->size / work->run * work->strips_per_run * work->blocks_per_strip;
}

static void locate(const checked_work *work, int64_t number, block *place)
{
    int64_t strip = number / work->blocks_per_strip;
    int64_t column = strip % work->strips_per_run * BLOCK;
    int64_t start = number % work->blocks_per_strip * work->step + column;
    int64_t count =
        work->step - column < work->run - start ? work->step - column : work->run - start;
    sg_impl_locate_block(place, &work->job->plan, strip / work->strips_per_run * work->run + start,
                         block_length(count));
}

enum {
    MOST_INPUTS = SG_IMPL_MAX_CALL_INPUTS + CHAIN_INPUTS,
    MOST_OUTPUTS = 1 + SG_IMPL_MAX_CALL_INPUTS + CHAIN_OUTPUTS
};

typedef struct {
    block_buffer inputs[MOST_INPUTS], constants[MAX_CONSTANTS], results[MOST_OUTPUTS];
    block_buffer packed[MOST_INPUTS], careful[MOST_OUTPUTS];
    uint16_t unsettled[BLOCK];
} checked_buffers;
_Static_assert(sizeof(checked_buffers) <= sizeof(workspace), "a workspace has room");

static int padded(int count)
{
    return (count + MAX_LANES - 1) & -MAX_LANES;
}

static const void *fetch(const block *place, const operand *source, block_buffer *buffer)
{
    static const block_buffer zeros;
    int count = (int)place->count;
    if (source->data == NULL)
        return &zeros;
    if (source->dtype == SG_F32 && padded(count) == count && sg_impl_is_dense(place, source))
        return sg_impl_block_address(place, source);
    sg_impl_read_block(place, source, SG_F32, buffer);
    memset(buffer->f32 + count, 0, (size_t)(padded(count) - count) * sizeof(float));
    return buffer;
}

/* Reads the parameters of a strip, and works out their constants, for its longest block. */
static void start_strip(const checked_work *work, int64_t strip, const void **in,
                        checked_buffers *buffers)
{
    const iteration_plan *plan = &work->job->plan;
    const checked_steps *steps = work->steps;
    block place;
    locate(work, strip * work->blocks_per_strip, &place);
    for (int i = steps->first_parameter; i < plan->inputs - CHAIN_INPUTS; i++)
        in[i] = fetch(&place, &plan->operands[i], &buffers->inputs[i]);

    int distinct = (int)(work->period < place.count ? work->period : place.count);
    void *constants[MAX_CONSTANTS];
    for (int i = 0; i < steps->constants; i++)
        in[plan->inputs + i] = constants[i] = &buffers->constants[i];
    steps->find_constants(distinct, in, constants, &work->job->settings);
    for (int i = 0; i < steps->constants && distinct < place.count; i++)
        sg_impl_repeat(constants[i], steps->number_size, distinct, padded((int)place.count));
}

static void settle(const checked_work *work, int count, const void *const *in,
                   checked_buffers *buffers)
{
    const iteration_plan *plan = &work->job->plan;
    bool is_double = work->steps->number_size == sizeof(double);
    const void *packed[MOST_INPUTS];
    for (int j = 0; j < plan->inputs; j++) {
        packed[j] = &buffers->packed[j];
        for (int i = 0; i < padded(count); i++) {
            /* Padding that repeats an element needs no other method than it does. */
            float x = ((const float *)in[j])[buffers->unsettled[i < count ? i : count - 1]];
            if (is_double)
                buffers->packed[j].f64[i] = (double)x;
            else
                buffers->packed[j].f32[i] = x;
        }
    }

    void *careful[MOST_OUTPUTS];
    for (int j = 0; j < plan->outputs; j++)
        careful[j] = &buffers->careful[j];
    work->steps->careful(count, packed, careful, &work->job->settings);

    for (int j = 0; j < plan->outputs; j++) {
        for (int i = 0; i < count && plan->operands[plan->inputs + j].data != NULL; i++) {
            float *result = &buffers->results[j].f32[buffers->unsettled[i]];
            if (isnan(*result))
                *result =
                    is_double ? (float)buffers->careful[j].f64[i] : buffers->careful[j].f32[i];
        }
    }
}

/* Results wait in buffers, since an output may be an input that the careful step needs. */
static void run_blocks(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const checked_work *work = opaque;
    const iteration_plan *plan = &work->job->plan;
    checked_buffers *buffers = (checked_buffers *)space;
    const void *in[MOST_INPUTS + MAX_CONSTANTS];
    void *results[MOST_OUTPUTS];
    for (int j = 0; j < plan->outputs; j++)
        results[j] = &buffers->results[j];

    for (int64_t number = begin; number < end; number++) {
        if (number == begin || number % work->blocks_per_strip == 0)
            start_strip(work, number / work->blocks_per_strip, in, buffers);
        block place;
        locate(work, number, &place);
        for (int i = 0; i < plan->inputs; i++)
            if (i < work->steps->first_parameter || i >= plan->inputs - CHAIN_INPUTS)
                in[i] = fetch(&place, &plan->operands[i], &buffers->inputs[i]);

        int left = work->steps->estimate((int)place.count, in, results, buffers->unsettled,
                                         &work->job->settings);
        if (left > 0)
            settle(work, left, in, buffers);
        for (int j = 0; j < plan->outputs; j++)
            if (plan->operands[plan->inputs + j].data != NULL)
                sg_impl_write_block(&place, &plan->operands[plan->inputs + j], SG_F32, results[j]);
    }
}

sg_status sg_impl_cpu_checked(const sg_context *ctx, const elementwise_job *job,
                              const checked_steps *steps)
{
    checked_work work = {.job = job, .steps = steps};
    int64_t blocks = cut_into_strips(&work);
    enum { BLOCKS_WORTH_A_THREAD = 8 };
    return sg_impl_parallel_for(ctx, blocks, BLOCKS_WORTH_A_THREAD, run_blocks, &work);
}
