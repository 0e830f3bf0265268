/* The composites on runs, in f32 arithmetic. A thread takes a packet of each operand. */
#include "lib/cuda/kernels/embed.h"

/* The activation takes this many elements at a time, out of line, so that a kernel holds one copy
 * of the formulas for all dtypes. */
enum { EMBEDDED = PACKET_BYTES / sizeof(float) };

typedef struct {
    float x[EMBEDDED];
    float dy[EMBEDDED];
} embedded;

OUT_OF_LINE_DEVICE_FN embedded embed_forward(elementwise_op op, embedded batch,
                                             const kernel_settings *settings)
{
    embed_f32(op, false, EMBEDDED, batch.x, batch.dy, settings);
    return batch;
}

OUT_OF_LINE_DEVICE_FN embedded embed_backward(elementwise_op op, embedded batch,
                                              const kernel_settings *settings)
{
    embed_f32(op, true, EMBEDDED, batch.x, batch.dy, settings);
    return batch;
}

DEVICE_FN void activate_slots(bool backward, float (*slots)[SG_IMPL_SLOTS],
                              const run_arguments *args)
{
    embedded batch;
    SG_IMPL_UNROLL
    for (int k = 0; k < EMBEDDED; k++) {
        const float *carried = slots[k] + SG_IMPL_SLOT_CARRIED;
        batch.x[k] = carried[SG_IMPL_CARRIED_ARGUMENT];
        batch.dy[k] = backward ? carried[SG_IMPL_CARRIED_UPSTREAM] : 0;
    }
    batch = backward ? embed_backward(args->activation, batch, &args->settings)
                     : embed_forward(args->activation, batch, &args->settings);
    SG_IMPL_UNROLL
    for (int k = 0; k < EMBEDDED; k++) {
        slots[k][SG_IMPL_SLOT_VALUE] = batch.x[k];
        slots[k][SG_IMPL_SLOT_PULLED] = batch.dy[k];
    }
}

DEVICE_FN void map_composite_run(sg_dtype dtype, sg_impl_applier_f32 *before,
                                 sg_impl_applier_f32 *after, bool backward, int inputs, int outputs,
                                 const run_arguments *args)
{
    float slots[MAX_PACKED][SG_IMPL_SLOTS];
    run_place place;
    if (!sg_impl_read_packets_f32(dtype, &args->runs, inputs, &place, slots))
        return;
    SG_IMPL_UNROLL
    for (int k = 0; k < packed_count(dtype); k++)
        before(slots[k], slots[k] + SG_IMPL_SLOT_CARRIED, &args->settings);
    SG_IMPL_UNROLL
    for (int k = 0; k < packed_count(dtype); k += EMBEDDED)
        activate_slots(backward, slots + k, args);
    sg_impl_write_packets_f32(dtype, after, slots, args->runs.views + inputs, outputs, place,
                              &args->settings);
}

/* A few inputs need many threads to keep memory busy, and many inputs need registers. */
#define RESIDENT_BLOCKS(inputs) ((inputs) <= 3 ? 4 : 2)

#define RUN_KERNEL(name, inputs, carried, outputs)                                                 \
    RESIDENT_KERNEL(sg_impl_runs_##name, run_arguments, RESIDENT_BLOCKS(inputs))                   \
    {                                                                                              \
        WITH_NARROW_DTYPE(args->runs.dtype, map_composite_run, sg_impl_apply_##name##_before_f32,  \
                          sg_impl_apply_##name##_after_f32, goes_backward(COMPOSITE_##name),       \
                          inputs, outputs, args);                                                  \
    }
COMPOSITES(RUN_KERNEL)

#define RUN_CASE(name, ...)                                                                        \
    case COMPOSITE_##name:                                                                         \
        return (kernel)&sg_impl_runs_##name;

kernel sg_impl_cuda_composite_run_kernel(composite kind)
{
    switch (kind) {
        COMPOSITES(RUN_CASE)
    default:
        return NULL;
    }
}
