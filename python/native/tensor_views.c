#include "tensor_views.h"

#include "tensor_exchange.h"

pytorch_parts pytorch;
static layout_getter *get_layout;

/* clang-format off */
#define ATTRIBUTES(X) \
    X(data_ptr) X(dtype) X(get_device) X(is_cpu) X(is_cuda) X(is_neg) X(is_nested) X(shape) \
    X(storage_offset) X(stride)
#define DECLARE(name) PyObject *name;
#define INTERN(name) names.name = PyUnicode_InternFromString(#name);

static struct { ATTRIBUTES(DECLARE) } names;
/* clang-format on */

#define GET(tensor, name) PyObject_GetAttr(tensor, names.name)
#define CALL(tensor, name) PyObject_CallMethodObjArgs(tensor, names.name, NULL)

/* Reading Python's values ------------------------------------------------------------------- */

bool take_word(PyObject *number, uint64_t *word)
{
    if (number == NULL)
        return false;
    *word = PyLong_AsUnsignedLongLongMask(number);
    Py_DECREF(number);
    return *word != UINT64_MAX || !PyErr_Occurred();
}

bool take_int(PyObject *number, int *value)
{
    uint64_t word = 0;
    bool is_read = take_word(number, &word);
    *value = (int)word;
    return is_read;
}

bool take_address(PyObject *number, void **address)
{
    if (number == NULL)
        return false;
    *address = PyLong_AsVoidPtr(number);
    Py_DECREF(number);
    return *address != NULL || !PyErr_Occurred();
}

/* `count` is the tuple's length, even where that is more than there is room for. */
static bool take_axes(PyObject *tuple, int64_t values[MAX_DIMS], int *count)
{
    if (tuple == NULL)
        return false;
    *count = (int)PyTuple_Size(tuple);
    for (int i = 0; i < *count && i < MAX_DIMS; i++)
        values[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
    Py_DECREF(tuple);
    return !PyErr_Occurred();
}

static bool take_dtype(PyObject *dtype, sg_dtype *result)
{
    if (dtype == NULL)
        return false;
    PyObject *number = PyDict_GetItem(pytorch.dtypes, dtype);
    if (number == NULL)
        PyErr_Format(PyExc_TypeError, "specgrad computes in f16, bf16, f32 and f64, not %S", dtype);
    else
        *result = (sg_dtype)PyLong_AsLong(number);
    Py_DECREF(dtype);
    return number != NULL;
}

/* Whether it is that very constant. */
static bool take_if(PyObject *value, const PyObject *expected)
{
    bool is_expected = value == expected;
    Py_XDECREF(value);
    return is_expected;
}

/* Views ------------------------------------------------------------------------------------- */

static bool has_plain_type(PyObject *tensor)
{
    PyObject *type = (PyObject *)Py_TYPE(tensor);
    return type == pytorch.tensor_type || type == pytorch.parameter_type;
}

static bool read_quickly(PyObject *tensor, sg_tensor *view, int *device)
{
    return get_layout != NULL && has_plain_type(tensor) &&
           read_exchanged_view(get_layout, tensor, view, device);
}

/* PyTorch's number for the CPU is ON_CPU too. */
static bool read_attributes(PyObject *tensor, sg_tensor *view, int *device)
{
    return take_int(CALL(tensor, get_device), device) &&
           take_dtype(GET(tensor, dtype), &view->dtype) &&
           take_axes(GET(tensor, shape), view->shape, &view->ndim) &&
           take_axes(CALL(tensor, stride), view->strides, &view->ndim) &&
           take_address(CALL(tensor, data_ptr), &view->data);
}

bool read_view(PyObject *tensor, sg_tensor *view, int *device)
{
    return read_quickly(tensor, view, device) || read_attributes(tensor, view, device);
}

/* Plain tensors ----------------------------------------------------------------------------- */

/* A plain tensor is no subclass, and has its values in memory on the CPU or a CUDA device. Its
 * dispatch keys would tell as much, but take far longer to read. */

static void forgive(PyObject *exception)
{
    if (PyErr_Occurred() && PyErr_ExceptionMatches(exception))
        PyErr_Clear();
}

/* A zero or functional tensor has no memory, so that its address is only its offset. */
static bool holds_its_values(PyObject *tensor, const void *address)
{
    uint64_t offset = 0;
    return take_if(CALL(tensor, is_neg), Py_False) &&
           take_word(CALL(tensor, storage_offset), &offset) &&
           (uintptr_t)address > offset * sizeof(double);
}

static bool has_plain_attributes(PyObject *tensor)
{
    void *address = NULL;
    if (has_plain_type(tensor) &&
        (take_if(GET(tensor, is_cpu), Py_True) || take_if(GET(tensor, is_cuda), Py_True)) &&
        take_if(GET(tensor, is_nested), Py_False) &&
        take_address(CALL(tensor, data_ptr), &address) && holds_its_values(tensor, address))
        return true;
    /* Sparse and batched tensors refuse to give an address. */
    forgive(PyExc_RuntimeError);
    return false;
}

bool read_plain_view(PyObject *tensor, sg_tensor *view, int *device)
{
    if (read_quickly(tensor, view, device))
        return holds_its_values(tensor, view->data);
    if (has_plain_attributes(tensor) && read_attributes(tensor, view, device))
        return true;
    forgive(PyExc_TypeError);
    return false;
}

static bool is_plain(PyObject *tensor)
{
    sg_tensor view;
    int device = ON_CPU;
    return read_quickly(tensor, &view, &device) ? holds_its_values(tensor, view.data)
                                                : has_plain_attributes(tensor);
}

static PyObject *are_plain_tensors(PyObject *module, PyObject *tensors)
{
    (void)module;
    Py_ssize_t count = is_ready(1, 1) ? PySequence_Size(tensors) : 0;
    bool all_are = true;
    for (Py_ssize_t i = 0; all_are && i < count; i++) {
        PyObject *tensor = PySequence_GetItem(tensors, i);
        all_are = tensor == Py_None || (tensor != NULL && is_plain(tensor));
        Py_XDECREF(tensor);
    }
    return PyErr_Occurred() ? NULL : PyBool_FromLong(all_are);
}

static bool is_row_major(const sg_tensor *view)
{
    int64_t pitch = 1;
    for (int axis = view->ndim - 1; axis >= 0; pitch *= view->shape[axis--])
        if (view->strides[axis] != pitch && view->shape[axis] != 1)
            return false;
    return true;
}

PyObject *new_tensor_like(PyObject *model, sg_tensor *view)
{
    PyObject *tensor = PyObject_CallFunctionObjArgs(pytorch.empty_like, model, NULL);
    int device = ON_CPU;
    if (tensor != NULL && !read_view(tensor, view, &device))
        Py_CLEAR(tensor);
    return tensor;
}

static PyObject *is_tiny_and_between(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    sg_tensor view;
    int device = ON_CPU;
    if (!is_ready(count, 3) || !read_plain_view(arguments[0], &view, &device))
        return PyErr_Occurred() ? NULL : PyBool_FromLong(false);

    double low = PyFloat_AsDouble(arguments[1]), high = PyFloat_AsDouble(arguments[2]);
    uint64_t elements = element_count(&view);
    bool is_between = device == ON_CPU && elements <= TINY && item_size(&view) > 2 &&
                      suits_library(&view) && is_row_major(&view);
    for (uint64_t i = 0; is_between && i < elements; i++) {
        double x = view.dtype == SG_F32 ? (double)((const float *)view.data)[i]
                                        : ((const double *)view.data)[i];
        is_between = low < x && x < high;
    }
    return PyErr_Occurred() ? NULL : PyBool_FromLong(is_between);
}

/* The module -------------------------------------------------------------------------------- */

static PyObject *use_pytorch(PyObject *module, PyObject *arguments)
{
    (void)module;
    pytorch_parts given;
    if (!PyArg_ParseTuple(arguments, "O!(OO)OOOOO", &PyDict_Type, &given.dtypes, &given.tensor_type,
                          &given.parameter_type, &given.empty_like, &given.thread_count,
                          &given.current_stream, &given.adapt, &given.entries))
        return NULL;
    /* Never released, so that what is borrowed from it stays. */
    Py_INCREF(arguments);
    pytorch = given;
    get_layout = find_layout_getter(pytorch.tensor_type);
    return Py_NewRef(Py_None);
}

bool is_ready(Py_ssize_t count, Py_ssize_t least)
{
    if (pytorch.entries == NULL)
        PyErr_SetString(PyExc_RuntimeError, "use_pytorch has not been called");
    else if (count < least)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", least, count);
    return pytorch.entries != NULL && count >= least;
}

int add_tensor_views(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"use_pytorch", use_pytorch, METH_VARARGS, NULL},
        {"are_plain_tensors", are_plain_tensors, METH_O, NULL},
        {"is_tiny_and_between", (PyCFunction)(void (*)(void))is_tiny_and_between, METH_FASTCALL,
         NULL},
        {0},
    };
    ATTRIBUTES(INTERN)
    return PyErr_Occurred() ? -1 : PyModule_AddFunctions(module, functions);
}
