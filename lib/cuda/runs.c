#include "lib/cuda/runs.h"

#include "lib/plan/tensor.h"

static bool moves_in_packets(const iteration_plan *plan, const operand *held, int axis, int packed)
{
    if (held->strides[axis] == 0)
        return true;
    for (int other = 0; other < plan->ndim; other++)
        if (other != axis && held->strides[other] % packed != 0)
            return false;
    return held->strides[axis] == 1 && (uintptr_t)held->data % PACKET_BYTES == 0;
}

bool sg_impl_cuda_find_runs(const iteration_plan *plan, int axis, run_layout *runs)
{
    const operand *operands = plan->operands;
    int count = plan->inputs + plan->outputs;
    const operand *first = operands;
    while (first->data == NULL)
        first++;
    sg_dtype dtype = first->dtype;
    int packed = PACKET_BYTES / dtype_size(dtype);
    if (plan->ndim > RUN_AXES || axis >= plan->ndim || plan->shape[axis] % packed != 0)
        return false;
    for (const operand *held = operands; held < operands + count; held++)
        if (held->data != NULL &&
            (held->dtype != dtype || !moves_in_packets(plan, held, axis, packed)))
            return false;

    layout whole = sg_impl_cuda_layout(plan);
    *runs = (run_layout){.size = (uint32_t)plan->size, .dtype = dtype};
    memcpy(runs->dividers, whole.dividers, sizeof runs->dividers);
    for (int i = 0; i < count; i++) {
        run_view *made = &runs->views[i];
        made->data = operands[i].data;
        made->repeats = made->data != NULL && operands[i].strides[axis] == 0;
        for (int k = 0; k < RUN_AXES; k++)
            made->steps[k] = (uint32_t)whole.views[i].steps[k];
        runs->has_repeats |= made->repeats;
    }
    return whole.fits_32_bits;
}
