/* A body for instantiate.h: the catalogue's elementwise calls. */

#include <specgrad/impl/scalar_formulas.h>

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_calls.h"

typedef void FN(applier)(const real *in, real *out, const kernel_settings *settings);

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
            BY_RESULT(write_f32, write_f64)
    (tensors, inputs + i, index, (BY_RESULT(float, double))out[i]);
}

/* One element of a plain operation. */
DEVICE_FN void FN(map_element)(FN(applier) *apply, int inputs, int outputs,
                               const call_arguments *args)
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
