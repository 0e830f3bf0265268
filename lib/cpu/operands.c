#include "lib/cpu/operands.h"

#include "lib/cpu/blocks.h"
#include "lib/cpu/threads.h"
#include "lib/tensor.h"

typedef struct {
    const block_walk *walk;
    sg_dtype dtype;
    int granule;
    bool needs_buffers;
} walk_state;

static void *in_place_of_buffer(const walk_state *state, const block *place, const operand *held,
                                int64_t padded)
{
    bool fits = held->data != NULL && held->dtype == state->dtype && padded == place->count;
    return fits ? sg_impl_dense_block(place, held) : NULL;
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

    sg_impl_read_block(place, source, state->dtype, buffer);
    int size = dtype_size(state->dtype);
    if (padded > place->count)
        memset((char *)buffer + place->count * size, 0, (padded - place->count) * size);
    return buffer;
}

static void run_block(const walk_state *state, const block *place)
{
    const block_walk *walk = state->walk;
    const iteration_plan *plan = walk->plan;
    const operand *targets = plan->operands + plan->inputs;
    int64_t padded = (place->count + state->granule - 1) & -state->granule;

    block_buffer sources[MAX_INPUTS];
    block_buffer results[MAX_OUTPUTS];
    const void *in[MAX_INPUTS];
    void *out[MAX_OUTPUTS];
    for (int i = 0; i < plan->inputs + walk->reads_prior; i++)
        in[i] = fetch(state, place, &plan->operands[i], padded, &sources[i]);
    for (int i = 0; i < plan->outputs; i++) {
        void *direct = in_place_of_buffer(state, place, &targets[i], padded);
        out[i] = direct != NULL ? direct : &results[i];
    }

    walk->task(walk->job, padded, in, out);

    for (int i = 0; i < plan->outputs; i++)
        if (out[i] == &results[i] && targets[i].data != NULL)
            sg_impl_write_block(place, &targets[i], state->dtype, &results[i]);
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
    return state->needs_buffers ? block_length(whole_vectors) : whole_vectors;
}

static void run_range(const void *opaque, int64_t begin, int64_t end)
{
    const walk_state *state = opaque;
    block place;
    for (; begin < end; begin += place.count) {
        sg_impl_locate_block(&place, state->walk->plan, begin, end - begin);
        place.count = choose_length(state, &place);
        run_block(state, &place);
    }
}

void sg_impl_walk_blocks(const sg_context *ctx, const block_walk *walk)
{
    const iteration_plan *plan = walk->plan;
    walk_state state = {walk, walk->in_f64 ? SG_F64 : SG_F32, sg_impl_kernels()->granule,
                        walk->has_scratch};
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        state.needs_buffers |=
            plan->operands[i].dtype != state.dtype || plan->operands[i].strides[0] != 1;
    sg_impl_parallel_for(ctx, plan->size, walk->grain, run_range, &state);
}
