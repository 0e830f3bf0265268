#include "lib/plan/tensor.h"

#include "lib/plan/error.h"

#include <inttypes.h>

/* No tensor is larger than this in elements or bytes, so sums of a few offsets cannot overflow. */
static const int64_t SIZE_LIMIT = INT64_C(1) << 60;

sg_tensor sg_tensor_dense(const void *data, sg_dtype dtype, int ndim, const int64_t *shape)
{
    sg_tensor view = {.data = (void *)data, .dtype = dtype, .ndim = ndim};
    if (ndim > 0 && shape == NULL)
        view.ndim = -1;
    if (view.ndim < 0 || view.ndim > MAX_DIMS)
        return view;

    int64_t stride = 1;
    for (int axis = ndim - 1; axis >= 0; axis--) {
        view.shape[axis] = shape[axis];
        view.strides[axis] = stride;
        if (__builtin_mul_overflow(stride, shape[axis], &stride))
            stride = 0; /* the size overflows too, and is refused */
    }
    return view;
}

sg_tensor sg_tensor_vector(const void *data, sg_dtype dtype, int64_t length)
{
    return sg_tensor_dense(data, dtype, 1, &length);
}

sg_status sg_impl_count_elements(argument checked, int64_t *count)
{
    const sg_tensor *tensor = checked.tensor;
    if (tensor->ndim < 0 || tensor->ndim > MAX_DIMS)
        return REFUSE(SG_BAD_SHAPE, "%s: ndim is %d, outside 0 to %d", checked.name, tensor->ndim,
                      MAX_DIMS);

    bool empty = false;
    bool overflows = false;
    *count = 1;
    for (int axis = 0; axis < tensor->ndim; axis++) {
        int64_t extent = tensor->shape[axis];
        if (extent < 0)
            return REFUSE(SG_BAD_SHAPE, "%s: shape[%d] is negative (%" PRId64 ")", checked.name,
                          axis, extent);
        empty |= extent == 0;
        overflows |= __builtin_mul_overflow(*count, extent, count);
    }
    if (!empty && (overflows || *count > SIZE_LIMIT))
        return REFUSE(SG_BAD_SHAPE, "%s: the number of elements overflows", checked.name);
    return SG_OK;
}

static sg_status measure_span(argument checked, footprint *span)
{
    const sg_tensor *tensor = checked.tensor;
    int64_t size = dtype_size(tensor->dtype);
    span->end = size;
    for (int axis = 0; axis < tensor->ndim; axis++) {
        int64_t reach = 0;
        bool overflows =
            __builtin_mul_overflow(tensor->strides[axis], tensor->shape[axis] - 1, &reach) ||
            __builtin_mul_overflow(reach, size, &reach);
        int64_t room = SIZE_LIMIT - (span->end - span->begin);
        if (overflows || reach > room || reach < -room)
            return REFUSE(SG_BAD_SHAPE, "%s: offsets overflow with strides[%d] = %" PRId64,
                          checked.name, axis, tensor->strides[axis]);
        if (reach < 0)
            span->begin += reach;
        else
            span->end += reach;
    }

    uintptr_t address = (uintptr_t)tensor->data;
    if ((uint64_t)-span->begin > address || (uint64_t)span->end > UINTPTR_MAX - address)
        return REFUSE(SG_BAD_SHAPE, "%s: offsets overflow the address space", checked.name);
    return SG_OK;
}

static sg_status check_tensor(argument checked, footprint *span)
{
    const sg_tensor *tensor = checked.tensor;
    *span = (footprint){0};
    if (tensor == NULL)
        return checked.optional ? SG_OK : REFUSE(SG_BAD_ARGUMENT, "%s: is NULL", checked.name);
    if (tensor->dtype < SG_F16 || tensor->dtype > SG_F64)
        return REFUSE(SG_BAD_ARGUMENT, "%s: unknown dtype %d", checked.name, (int)tensor->dtype);

    TRY(sg_impl_count_elements(checked, &span->count));
    if (span->count == 0)
        return SG_OK;

    int size = dtype_size(tensor->dtype);
    if (tensor->data == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "%s: data is NULL", checked.name);
    if (((uintptr_t)tensor->data & (uintptr_t)(size - 1)) != 0)
        return REFUSE(SG_BAD_ARGUMENT, "%s: data is misaligned for elements of %d bytes",
                      checked.name, size);
    return measure_span(checked, span);
}

sg_status sg_impl_check_tensors(const argument *arguments, int count, footprint *spans)
{
    for (int i = 0; i < count; i++)
        TRY(check_tensor(arguments[i], &spans[i]));
    return SG_OK;
}

sg_status sg_impl_check_broadcast(argument checked, argument output, bool may_stretch)
{
    const sg_tensor *tensor = checked.tensor;
    if (tensor == NULL)
        return SG_OK;
    int missing = output.tensor->ndim - tensor->ndim;
    if (missing < 0 || (missing > 0 && !may_stretch))
        return REFUSE(SG_BAD_SHAPE, "%s: has %d dimensions, but %s has %d", checked.name,
                      tensor->ndim, output.name, output.tensor->ndim);

    for (int axis = 0; axis < tensor->ndim; axis++) {
        int64_t extent = tensor->shape[axis];
        int64_t wanted = output.tensor->shape[axis + missing];
        if (extent != wanted && !(extent == 1 && may_stretch))
            return REFUSE(SG_BAD_SHAPE,
                          "%s: shape[%d] is %" PRId64 ", which does not %s %s's %" PRId64,
                          checked.name, axis, extent, may_stretch ? "broadcast to" : "match",
                          output.name, wanted);
    }
    return SG_OK;
}

bool sg_impl_same_view(const sg_tensor *a, const sg_tensor *b)
{
    if (a->data != b->data || dtype_size(a->dtype) != dtype_size(b->dtype))
        return false;
    for (int from_last = 0; from_last < a->ndim || from_last < b->ndim; from_last++)
        if (broadcast_extent(a, from_last) != broadcast_extent(b, from_last) ||
            broadcast_stride(a, from_last) != broadcast_stride(b, from_last))
            return false;
    return true;
}

sg_status sg_impl_check_either(const argument *outputs)
{
    if (outputs[0].tensor == NULL && outputs[1].tensor == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "%s and %s: both are NULL", outputs[0].name,
                      outputs[1].name);
    return SG_OK;
}
