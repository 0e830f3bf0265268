/* PyTorch's tensors as the library's views. They are read through their Python attributes, which
 * needs neither libtorch nor its headers. */
#ifndef SG_IMPL_PYTHON_TENSOR_VIEWS_H
#define SG_IMPL_PYTHON_TENSOR_VIEWS_H

#include "native.h"

/* Up to this many elements, work takes less time than a thread might wait to get the GIL back. */
enum { TINY = 512 };

/* What use_pytorch was given. */
typedef struct {
    PyObject *dtypes, *tensor_type, *parameter_type;
    PyObject *empty_like, *thread_count, *current_stream, *adapt, *entries;
} pytorch_parts;

extern pytorch_parts pytorch;

/* Every function that returns a bool gives false with an exception set if it fails. */

/* Checks that use_pytorch was called, and that there are enough arguments. */
bool is_ready(Py_ssize_t count, Py_ssize_t least);

/* These take over a new reference, which is NULL after an exception. */
bool take_word(PyObject *number, uint64_t *word);
bool take_int(PyObject *number, int *value);
bool take_address(PyObject *number, void **address);

/* A view's `ndim` may be above MAX_DIMS, and its data misaligned: see suits_library. */
bool read_view(PyObject *tensor, sg_tensor *view, int *device);

/* The same, but it also gives false, without an exception, for anything but a plain tensor of one
 * of the library's dtypes. */
bool read_plain_view(PyObject *tensor, sg_tensor *view, int *device);

/* A new tensor of the model's shape, dtype and device. `view` becomes its. */
PyObject *new_tensor_like(PyObject *model, sg_tensor *view);

static inline int64_t item_size(const sg_tensor *view)
{
    static const int64_t sizes[] = {[SG_F16] = 2, [SG_BF16] = 2, [SG_F32] = 4, [SG_F64] = 8};
    return sizes[view->dtype];
}

static inline bool suits_library(const sg_tensor *view)
{
    return view->ndim <= MAX_DIMS && ((intptr_t)view->data & (item_size(view) - 1)) == 0;
}

static inline uint64_t element_count(const sg_tensor *view)
{
    uint64_t count = 1;
    for (int axis = 0; axis < view->ndim && axis < MAX_DIMS; axis++)
        count *= (uint64_t)view->shape[axis];
    return count;
}

#endif
