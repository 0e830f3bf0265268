#include "lib/cpu/operands.h"

#include "lib/cpu/blocks.h"
#include "lib/cpu/threads.h"
#include "lib/plan/tensor.h"

typedef struct {
    const block_walk *walk;
    int granule;
    bool needs_buffers;
} walk_state;

static void *in_place_of_buffer(const walk_state *state, const block *place, const operand *held,
                                int64_t padded)
{
    bool fits = held->data != NULL && held->dtype == state->walk->dtype && padded == place->count;
    return fits && sg_impl_is_dense(place, held) ? sg_impl_block_address(place, held) : NULL;
}

static const void *fetch(const walk_state *state, const block *place, const operand *source,
                         int64_t padded, block_buffer *buffer)
{
    static const block_buffer zeros;
    if (source->data == NULL)
        return &zeros;
    const void *direct = in_place_of_buffer(state, place, source, padded);
    if (direct != NULL)
        return direct;

    sg_impl_read_block(place, source, state->walk->dtype, buffer);
    int size = dtype_size(state->walk->dtype);
    if (padded > place->count)
        memset((char *)buffer + place->count * size, 0, (padded - place->count) * size);
    return buffer;
}

static void run_task(const block_walk *walk, int64_t first, int64_t count, const void *const *in,
                     void *const *out)
{
    if (walk->task != NULL)
        walk->task(walk->job, count, in, out);
    else
        walk->numbered_task(walk->job, first, count, in, out);
}

static void run_block(const walk_state *state, const block *place, int64_t first, workspace *space)
{
    const block_walk *walk = state->walk;
    const iteration_plan *plan = walk->plan;
    const operand *targets = plan->operands + plan->inputs;
    int64_t padded = (place->count + state->granule - 1) & -state->granule;

    _Static_assert((int)MAX_OPERANDS <= (int)WORKSPACE_BUFFERS, "a buffer for each operand");
    block_buffer *results = space->buffers;
    block_buffer *sources = results + plan->outputs;
    const void *in[MAX_INPUTS];
    void *out[MAX_OUTPUTS];
    for (int i = 0; i < plan->inputs + walk->reads_prior; i++)
        in[i] = fetch(state, place, &plan->operands[i], padded, &sources[i]);
    for (int i = 0; i < plan->outputs; i++) {
        void *direct = in_place_of_buffer(state, place, &targets[i], padded);
        out[i] = direct != NULL ? direct : &results[i];
    }

    run_task(walk, first, padded, in, out);

    for (int i = 0; i < plan->outputs; i++)
        if (out[i] == &results[i] && targets[i].data != NULL)
            sg_impl_write_block(place, &targets[i], state->walk->dtype, &results[i]);
}

/* Vectors that straddle cache lines slow a kernel that is bound by memory. This many elements bring
 * the output to the start of a line, and usually the inputs too. */
static int64_t elements_before_line(const block *place)
{
    const operand *output = &place->plan->operands[place->plan->inputs];
    if (output->strides[0] != 1)
        return 0;
    uintptr_t address = (uintptr_t)sg_impl_block_address(place, output);
    return (int64_t)(-address % CACHE_LINE) / dtype_size(output->dtype);
}

/* Blocks stop at the end of a long first axis, where operands are most likely to be dense, and
 * need no limit if all of them are. */
static int64_t choose_length(const walk_state *state, const block *place)
{
    int64_t extent = place->plan->shape[0];
    int64_t length = place->count;
    if (extent < BLOCK / 2)
        return block_length(length);

    if (length > extent - place->index[0])
        length = extent - place->index[0];
    int64_t whole_vectors = length & -state->granule;
    if (whole_vectors == 0)
        return length;

    enum { WORTH_ALIGNING = 8 * BLOCK };
    int64_t head = length >= WORTH_ALIGNING ? elements_before_line(place) : 0;
    if (head > 0)
        return head;
    return state->needs_buffers ? block_length(whole_vectors) : whole_vectors;
}

static void run_range(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const walk_state *state = opaque;
    block place;
    for (; begin < end; begin += place.count) {
        sg_impl_locate_block(&place, state->walk->plan, begin, end - begin);
        place.count = choose_length(state, &place);
        run_block(state, &place, begin, space);
    }
}

/* The whole of a dense plan that is shorter than a granule. Finding a block's place and a workspace
 * would take longer than its work. */
static void run_few(const block_walk *walk, int granule)
{
    const iteration_plan *plan = walk->plan;
    size_t size = (size_t)dtype_size(walk->dtype);
    _Alignas(CACHE_LINE) double sources[MAX_INPUTS][MAX_GRANULE];
    _Alignas(CACHE_LINE) double results[MAX_OUTPUTS][MAX_GRANULE];
    const void *in[MAX_INPUTS];
    void *out[MAX_OUTPUTS];
    for (int i = 0; i < plan->inputs + walk->reads_prior; i++) {
        memset(&sources[i], 0, (size_t)granule * size);
        if (plan->operands[i].data != NULL)
            memcpy(&sources[i], plan->operands[i].data, (size_t)plan->size * size);
        in[i] = &sources[i];
    }
    for (int i = 0; i < plan->outputs; i++)
        out[i] = &results[i];
    run_task(walk, 0, walk->takes_any_count ? plan->size : granule, in, out);
    for (int i = 0; i < plan->outputs; i++)
        if (plan->operands[plan->inputs + i].data != NULL)
            memcpy(plan->operands[plan->inputs + i].data, out[i], (size_t)plan->size * size);
}

sg_status sg_impl_walk_blocks(const sg_context *ctx, const block_walk *walk)
{
    const iteration_plan *plan = walk->plan;
    bool is_plain = true, is_complete = true;
    for (const operand *held = plan->operands; held < plan->operands + plan->inputs + plan->outputs;
         held++) {
        is_plain &= held->data == NULL || (held->dtype == walk->dtype && held->strides[0] == 1);
        is_complete &= held->data != NULL;
    }
    walk_state state = {walk, sg_impl_kernels()->granule,
                        walk->has_scratch || !is_plain || !is_complete};
    if (is_plain && plan->ndim == 1 && plan->size < state.granule && state.granule <= MAX_GRANULE) {
        run_few(walk, state.granule);
        return SG_OK;
    }
    if (walk->is_even)
        return sg_impl_parallel_evenly(ctx, plan->size, walk->grain, run_range, &state);
    return sg_impl_parallel_for(ctx, plan->size, walk->grain, run_range, &state);
}
