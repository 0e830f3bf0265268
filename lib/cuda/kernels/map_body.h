/* A body for instantiate.h. Operands are widened to `result`, and results rounded to it, even
 * where the formula computes in something wider. */

#include <specgrad/impl/scalar_formulas.h>

#include "lib/jobs/apply_activations.h"
#include "lib/jobs/apply_draw_steps.h"

typedef BY_RESULT(float, double) FN(result);
typedef void FN(applier)(const real *in, real *out, const kernel_settings *settings);

DEVICE_FN FN(result) FN(activate_by)(FN(applier) *apply, FN(result) x, FN(result) dy,
                                     const kernel_settings *settings)
{
    real in[ACTIVATION_INPUTS] = {(real)x, (real)dy};
    real out;
    apply(in, &out, settings);
    return (FN(result))out;
}

#include "lib/cuda/kernels/run_body.h"

/* An absent input reads as 0, and an absent output is not stored. */

DEVICE_FN void FN(read_inputs)(const layout *tensors, int inputs, int64_t index, real *in)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < inputs; i++)
        in[i] = tensors->views[i].data == NULL
                    ? 0
                    : (real)BY_RESULT(read_f32, read_f64)(tensors, i, index);
}

DEVICE_FN void FN(write_outputs)(const layout *tensors, int inputs, int outputs, int64_t index,
                                 const real *out)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < outputs; i++)
        if (tensors->views[inputs + i].data != NULL)
            BY_RESULT(write_f32, write_f64)(tensors, inputs + i, index, (FN(result))out[i]);
}

/* One element of a plain operation. */
DEVICE_FN void FN(map_element)(FN(applier) *apply, int inputs, int outputs,
                               const general_arguments *args)
{
    const layout *tensors = &args->tensors;
    int64_t index = thread_number();
    if (index >= tensors->size)
        return;

    real in[MAX_INPUTS], out[MAX_OUTPUTS];
    FN(read_inputs)(tensors, inputs, index, in);
    apply(in, out, &args->settings);
    FN(write_outputs)(tensors, inputs, outputs, index, out);
}

typedef real FN(activator)(elementwise_op op, real x, real dy, const kernel_settings *settings);

/* A case of embed.h. */
DEVICE_FN void FN(embed_by)(FN(applier) *value, FN(applier) *pull, bool backward, int count,
                            FN(result) *x, FN(result) *dy, const kernel_settings *settings)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++) {
        if (backward)
            dy[i] = FN(activate_by)(pull, x[i], dy[i], settings);
        x[i] = FN(activate_by)(value, x[i], 0, settings);
    }
}

typedef void FN(embedder)(elementwise_op op, bool backward, int count, real *x, real *dy,
                          const kernel_settings *settings);

/* One element of a composite, in the three steps of slots.h. */
DEVICE_FN void FN(map_composite)(FN(applier) *before, FN(embedder) *embed, FN(applier) *after,
                                 bool backward, int inputs, int outputs,
                                 const composite_arguments *args)
{
    const kernel_settings *settings = &args->settings;
    int64_t index = thread_number();
    if (index >= args->tensors.size)
        return;

    real slot[SG_IMPL_SLOTS], out[MAX_OUTPUTS];
    real *carried = slot + SG_IMPL_SLOT_CARRIED;
    FN(read_inputs)(&args->tensors, inputs, index, slot);
    before(slot, carried, settings);
    slot[SG_IMPL_SLOT_VALUE] = carried[SG_IMPL_CARRIED_ARGUMENT];
    slot[SG_IMPL_SLOT_PULLED] = backward ? carried[SG_IMPL_CARRIED_UPSTREAM] : 0;
    embed(args->activation, backward, 1, &slot[SG_IMPL_SLOT_VALUE], &slot[SG_IMPL_SLOT_PULLED],
          settings);
    after(slot, out, settings);
    FN(write_outputs)(&args->tensors, inputs, outputs, index, out);
}

/* A batch of an activation's elements, a block apart so that a warp's are neighbours. */
DEVICE_FN void FN(map_batch)(FN(activator) *activate, const general_arguments *args)
{
    const layout *tensors = &args->tensors;
    const kernel_settings *settings = &args->settings;
    int64_t first = block_number() * BLOCK_THREADS * ACTIVATION_BATCH + thread_in_block();

    uint64_t x[ACTIVATION_BATCH] = {0}, dy[ACTIVATION_BATCH] = {0};
    SG_IMPL_UNROLL
    for (int i = 0; i < ACTIVATION_BATCH; i++) {
        int64_t index = first + (int64_t)i * BLOCK_THREADS;
        if (index < tensors->size)
            x[i] = fetch(tensors, 0, index);
        if (index < tensors->size && args->inputs > 1)
            dy[i] = fetch(tensors, 1, index);
    }

    SG_IMPL_UNROLL
    for (int i = 0; i < ACTIVATION_BATCH; i++) {
        int64_t index = first + (int64_t)i * BLOCK_THREADS;
        if (index >= tensors->size)
            return;
        real out =
            activate(args->op, BY_FORMAT(decode_f32, decode_f64)(tensors->views[0].dtype, x[i]),
                     BY_FORMAT(decode_f32, decode_f64)(tensors->views[1].dtype, dy[i]), settings);
        if (settings->blends) {
            real prior = 0;
            if (NUMBERS(settings).prior_scale != 0)
                prior = BY_FORMAT(read_f32, read_f64)(tensors, args->inputs, index);
            out = FN(blend)(out, prior, settings);
        }
        BY_FORMAT(write_f32, write_f64)(tensors, args->inputs, index, out);
    }
}
