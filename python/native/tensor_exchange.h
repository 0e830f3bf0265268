/* A tensor's layout in one call, where PyTorch (from 2.10) has DLPack's table of C functions. To
 * read the same from its attributes takes half a dozen. */
#ifndef SG_IMPL_PYTHON_TENSOR_EXCHANGE_H
#define SG_IMPL_PYTHON_TENSOR_EXCHANGE_H

#include "native.h"

/* What is used here of that protocol's binary interface, which is fixed within a major version. */
enum { EXCHANGE_VERSION = 1, EXCHANGE_CPU = 1, EXCHANGE_CUDA = 2 };
enum { EXCHANGE_FLOAT = 2, EXCHANGE_BFLOAT = 4 };

typedef struct {
    char *data;
    int32_t device_kind, device, ndim;
    uint8_t number_kind, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t offset_in_bytes;
} exchanged_layout;

/* Gives 0, or else sets an exception. */
typedef int layout_getter(void *tensor, exchanged_layout *layout);

typedef struct {
    uint32_t major_version, minor_version;
    const void *older_table;
    void (*others[3])(void);
    layout_getter *get_layout;
} exchange_table;

/* NULL if the type has none. It sets no exception. */
static inline layout_getter *find_layout_getter(PyObject *type)
{
    PyObject *capsule = PyObject_GetAttrString(type, "__dlpack_c_exchange_api__");
    const exchange_table *table =
        capsule != NULL ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
    Py_XDECREF(capsule);
    PyErr_Clear();
    return table != NULL && table->major_version == EXCHANGE_VERSION ? table->get_layout : NULL;
}

static inline bool read_exchanged_dtype(const exchanged_layout *layout, sg_dtype *dtype)
{
    if (layout->number_kind == EXCHANGE_BFLOAT)
        *dtype = SG_BF16;
    else if (layout->number_kind == EXCHANGE_FLOAT)
        *dtype = layout->bits == 16 ? SG_F16 : layout->bits == 32 ? SG_F32 : SG_F64;
    else
        return false;
    return layout->lanes == 1 && (layout->bits == 16 || layout->bits == 32 || layout->bits == 64);
}

/* Gives false, and no exception, for any tensor that is out of the ordinary. */
static inline bool read_exchanged_view(layout_getter *get, PyObject *tensor, sg_tensor *view,
                                       int *device)
{
    exchanged_layout layout;
    if (get(tensor, &layout) != 0) {
        PyErr_Clear();
        return false;
    }
    if ((layout.device_kind != EXCHANGE_CPU && layout.device_kind != EXCHANGE_CUDA) ||
        layout.data == NULL || layout.ndim > MAX_DIMS || (layout.ndim > 0 && !layout.strides) ||
        !read_exchanged_dtype(&layout, &view->dtype))
        return false;

    *device = layout.device_kind == EXCHANGE_CPU ? ON_CPU : layout.device;
    view->data = layout.data + layout.offset_in_bytes;
    view->ndim = layout.ndim;
    for (int axis = 0; axis < layout.ndim; axis++) {
        view->shape[axis] = layout.shape[axis];
        view->strides[axis] = layout.strides[axis];
    }
    return true;
}

#endif
