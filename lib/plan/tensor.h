/* Checks on tensors' fields and shapes. */
#ifndef SG_IMPL_LIB_PLAN_TENSOR_H
#define SG_IMPL_LIB_PLAN_TENSOR_H

#include "lib/plan/plan.h"

#include <specgrad/impl/base.h>

SG_IMPL_FN int dtype_size(sg_dtype dtype)
{
    return dtype == SG_F64 ? 8 : dtype == SG_F32 ? 4 : 2;
}

/* The bytes that a tensor spans, as offsets from its data. */
typedef struct {
    int64_t count; /* of elements; if 0, so are the offsets */
    int64_t begin;
    int64_t end;
} footprint;

/* The checks pass over absent arguments. */

/* Refuses a shape that is malformed. */
sg_status sg_impl_count_elements(argument checked, int64_t *count);

/* Refuses tensors that are malformed in themselves. */
sg_status sg_impl_check_tensors(const argument *arguments, int count, footprint *spans);

/* Refuses an output that shares memory, unless with an input that is the same view. */
sg_status sg_impl_check_overlaps(const argument *arguments, const footprint *spans, int inputs,
                                 int count);

/* Refuses a sum that is the same view as an input, which the check above allows. */
sg_status sg_impl_check_not_in_place(argument sum, const argument *inputs, int count);

/* Refuses a well-formed tensor whose shape is not the output's and, if it `may_stretch`, does not
 * broadcast to it. */
sg_status sg_impl_check_broadcast(argument checked, argument output, bool may_stretch);

/* Whether two well-formed tensors have each element in the same place. */
bool sg_impl_same_view(const sg_tensor *a, const sg_tensor *b);

static inline bool is_empty(const sg_tensor *tensor)
{
    bool empty = false;
    for (int axis = 0; axis < tensor->ndim; axis++)
        empty |= tensor->shape[axis] == 0;
    return empty;
}

static inline bool has_f64(const argument *arguments, int count)
{
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= arguments[i].tensor != NULL && arguments[i].tensor->dtype == SG_F64;
    return found;
}

/* The stride along the axis that is `from_last` before the last, as broadcasting sees it. */
static inline int64_t broadcast_stride(const sg_tensor *tensor, int from_last)
{
    int axis = tensor->ndim - 1 - from_last;
    return axis < 0 || tensor->shape[axis] == 1 ? 0 : tensor->strides[axis];
}

static inline int64_t broadcast_extent(const sg_tensor *tensor, int from_last)
{
    int axis = tensor->ndim - 1 - from_last;
    return axis < 0 ? 1 : tensor->shape[axis];
}

/* Refuses two outputs that are both absent. */
sg_status sg_impl_check_either(const argument *outputs);

#endif
