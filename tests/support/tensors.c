#include "tests/support/tensors.h"

#include "harness/format.h"
#include "tests/support/tap.h"

#include <specgrad/scalar.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

int64_t dtype_size(sg_dtype dtype)
{
    return (int64_t)format_of(dtype)->size;
}

const char *dtype_name(sg_dtype dtype)
{
    return format_of(dtype)->name;
}

double element_load(const void *element, sg_dtype dtype)
{
    switch (dtype) {
    case SG_F16:
        return sg_f16_to_f32(*(const sg_f16 *)element);
    case SG_BF16:
        return sg_bf16_to_f32(*(const sg_bf16 *)element);
    case SG_F32:
        return *(const float *)element;
    default:
        return *(const double *)element;
    }
}

void element_store(void *element, sg_dtype dtype, double value)
{
    switch (dtype) {
    case SG_F16:
        *(sg_f16 *)element = sg_f16_from_f64(value);
        break;
    case SG_BF16:
        *(sg_bf16 *)element = sg_bf16_from_f64(value);
        break;
    case SG_F32:
        *(float *)element = (float)value;
        break;
    default:
        *(double *)element = value;
    }
}

double element_round(sg_dtype dtype, double value)
{
    union {
        sg_f16 f16;
        sg_bf16 bf16;
        float f32;
        double f64;
    } element;
    element_store(&element, dtype, value);
    return element_load(&element, dtype);
}

bool same_value(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void *allocate(int64_t count, int64_t size)
{
    void *memory = calloc(count > 0 ? (size_t)count : 1, (size_t)size);
    if (!memory)
        tap_bail_out("no memory for %" PRId64 " elements of %" PRId64 " bytes", count, size);
    return memory;
}

sg_tensor tensor_new(sg_dtype dtype, int ndim, const int64_t *shape)
{
    sg_tensor tensor = sg_tensor_dense(NULL, dtype, ndim, shape);
    tensor.data = allocate(tensor_count(&tensor), dtype_size(dtype));
    return tensor;
}

sg_tensor tensor_new_vector(sg_dtype dtype, int64_t length)
{
    return tensor_new(dtype, 1, &length);
}

int64_t tensor_count(const sg_tensor *tensor)
{
    int64_t count = 1;
    for (int axis = 0; axis < tensor->ndim; axis++)
        count *= tensor->shape[axis];
    return count;
}

void *tensor_element(const sg_tensor *tensor, const sg_tensor *like, int64_t index)
{
    int64_t offset = 0;
    for (int from_end = 1; from_end <= tensor->ndim; from_end++) {
        int axis = tensor->ndim - from_end;
        int64_t extent = like->shape[like->ndim - from_end];
        if (tensor->shape[axis] != 1)
            offset += index % extent * tensor->strides[axis];
        index /= extent;
    }
    return (char *)tensor->data + offset * dtype_size(tensor->dtype);
}

double tensor_get(const sg_tensor *tensor, const sg_tensor *like, int64_t index)
{
    return element_load(tensor_element(tensor, like, index), tensor->dtype);
}

void tensor_set(const sg_tensor *tensor, const sg_tensor *like, int64_t index, double value)
{
    element_store(tensor_element(tensor, like, index), tensor->dtype, value);
}

void tensor_tile(const sg_tensor *tensor, int64_t period)
{
    char *bytes = tensor->data;
    int64_t total = tensor_count(tensor) * dtype_size(tensor->dtype);
    for (int64_t done = period * dtype_size(tensor->dtype); done < total; done *= 2)
        memcpy(bytes + done, bytes, (size_t)(done < total - done ? done : total - done));
}

void tensor_describe(const char *name, const sg_tensor *tensor)
{
    printf("#   %s: %s at %p, extent:stride", name, dtype_name(tensor->dtype), tensor->data);
    for (int axis = 0; axis < tensor->ndim; axis++)
        printf(" %" PRId64 ":%" PRId64, tensor->shape[axis], tensor->strides[axis]);
    tap_end_line();
}
