#include "lib/cuda/layout.h"

#include <stdlib.h>

static bool fits_32_bits(const iteration_plan *plan)
{
    for (int i = 0; i < plan->inputs + plan->outputs; i++) {
        uint64_t reach = 0;
        for (int axis = 0; axis < plan->ndim; axis++)
            reach += (uint64_t)llabs(plan->operands[i].strides[axis] * (plan->shape[axis] - 1));
        if (reach > INT32_MAX)
            return false;
    }
    return plan->size <= INT32_MAX;
}

static divider divider_by(uint64_t divisor)
{
    uint32_t shift = 0;
    while ((UINT64_C(1) << shift) < divisor)
        shift++;
    uint64_t excess = (UINT64_C(1) << shift) - divisor;
    return (divider){(uint32_t)((excess << 32) / divisor + 1), shift};
}

static view view_of(const iteration_plan *plan, const operand *held)
{
    view made = {.data = held->data, .dtype = held->dtype};
    uint64_t spanned = 0;
    for (int axis = 0; axis < plan->ndim; axis++) {
        made.steps[axis] = (uint64_t)held->strides[axis] - spanned;
        spanned = (uint64_t)held->strides[axis] * (uint64_t)plan->shape[axis];
    }
    return made;
}

layout sg_impl_cuda_layout(const iteration_plan *plan)
{
    layout made = {.size = plan->size, .ndim = plan->ndim, .fits_32_bits = fits_32_bits(plan)};
    for (int axis = 0; axis < plan->ndim; axis++) {
        made.shape[axis] = plan->shape[axis];
        if (made.fits_32_bits)
            made.dividers[axis] = divider_by((uint64_t)plan->shape[axis]);
    }
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        made.views[i] = view_of(plan, &plan->operands[i]);
    return made;
}
