/* The library on PyTorch's tensors. It reads them through their Python attributes, and so needs
 * neither libtorch nor its headers. */
#include "native.h"

#include <math.h>

/* Up to this many elements, a call takes less time than it might wait to get the GIL back. */
enum { TINY = 512 };

/* What use_pytorch was given. */
static struct {
    PyObject *entries, *dtypes, *thread_count, *current_stream, *adapt;
} pytorch;

static struct {
    PyObject *shape, *stride, *dtype, *data_ptr, *get_device;
} names;

/* Reading Python's values ------------------------------------------------------------------- */

/* These take over a new reference, which is NULL after an exception, and say if all is well. */

static bool take_word(PyObject *number, uint64_t *word)
{
    if (number == NULL)
        return false;
    *word = PyLong_AsUnsignedLongLongMask(number);
    Py_DECREF(number);
    return *word != UINT64_MAX || !PyErr_Occurred();
}

static bool take_int(PyObject *number, int *value)
{
    uint64_t word = 0;
    bool is_read = take_word(number, &word);
    *value = (int)word;
    return is_read;
}

static bool take_address(PyObject *number, void **address)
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

static bool take_kind(PyObject *name, sg_activation *act)
{
    if (name == NULL)
        return false;
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    if (text != NULL && sg_activation_by_name(text, act) != SG_OK)
        raise_failure(SG_BAD_ARGUMENT);
    Py_DECREF(name);
    return !PyErr_Occurred();
}

static bool take_parameters(PyObject *parameters, sg_activation *act)
{
    if (parameters == NULL)
        return false;
    int count = (int)PySequence_Size(parameters);
    if (count > 0 && sg_activation_param_name(act->kind, count - 1) == NULL)
        PyErr_Format(PyExc_TypeError, "too many parameters for %s", sg_activation_name(act->kind));
    for (int i = 0; i < count && !PyErr_Occurred(); i++) {
        PyObject *parameter = PySequence_GetItem(parameters, i);
        act->param[i] = parameter != NULL ? PyFloat_AsDouble(parameter) : 0;
        Py_XDECREF(parameter);
    }
    Py_DECREF(parameters);
    return !PyErr_Occurred();
}

/* Views ------------------------------------------------------------------------------------- */

static bool read_view(PyObject *tensor, sg_tensor *view)
{
    return take_dtype(PyObject_GetAttr(tensor, names.dtype), &view->dtype) &&
           take_axes(PyObject_GetAttr(tensor, names.shape), view->shape, &view->ndim) &&
           take_axes(PyObject_CallMethodObjArgs(tensor, names.stride, NULL), view->strides,
                     &view->ndim) &&
           take_address(PyObject_CallMethodObjArgs(tensor, names.data_ptr, NULL), &view->data);
}

static int64_t item_size(const sg_tensor *view)
{
    static const int64_t sizes[] = {[SG_F16] = 2, [SG_BF16] = 2, [SG_F32] = 4, [SG_F64] = 8};
    return sizes[view->dtype];
}

static bool suits_library(const sg_tensor *view)
{
    return view->ndim <= MAX_DIMS && ((intptr_t)view->data & (item_size(view) - 1)) == 0;
}

static uint64_t element_count(const sg_tensor *view)
{
    uint64_t count = 1;
    for (int axis = 0; axis < view->ndim; axis++)
        count *= (uint64_t)view->shape[axis];
    return count;
}

/* Calls ------------------------------------------------------------------------------------- */

/* The arguments that both kinds of call begin with. */
enum { NAME, OPTIONS, INPUTS, OUTPUTS, SHARED_ARGUMENTS };

typedef struct {
    const entry *call;
    call_options options;
    sg_generator generator;
    sg_activation activation;
    int device;
    const sg_tensor *tensors[MAX_TENSORS];
    int view_count; /* there is a view of each tensor that is not None */
    sg_tensor views[MAX_TENSORS];
} request;

/* Items after the entry's own options are ignored, so an operator can pass all of its own. */
static bool read_options(PyObject *given, request *r)
{
    int tail = SG_CDF, variate = SG_X;
    void *extra_offset = NULL;
    bool is_read = true;
    switch (r->call->options) {
    case TAKES_NONE:
        break;
    case TAKES_VARIATE:
        is_read = take_int(PySequence_GetItem(given, 0), &variate);
        break;
    case TAKES_TAIL:
        is_read = take_int(PySequence_GetItem(given, 0), &tail) &&
                  take_int(PySequence_GetItem(given, 1), &variate);
        break;
    case TAKES_GENERATOR:
        r->generator = (sg_generator){0};
        is_read = take_word(PySequence_GetItem(given, 0), &r->generator.seed) &&
                  take_word(PySequence_GetItem(given, 1), &r->generator.offset) &&
                  take_address(PySequence_GetItem(given, 2), &extra_offset);
        r->generator.extra_offset = extra_offset;
        break;
    case TAKES_ACTIVATION:
        is_read = take_kind(PySequence_GetItem(given, 0), &r->activation) &&
                  take_parameters(PySequence_GetItem(given, 1), &r->activation);
        break;
    }
    r->options = (call_options){(sg_tail)tail, (sg_variate)variate, &r->generator, &r->activation};
    return is_read;
}

static bool read_operand(PyObject *tensor, request *r, const sg_tensor **place)
{
    *place = NULL;
    if (tensor == Py_None)
        return true;
    int device = ON_CPU; /* PyTorch's number for it too */
    if (!take_int(PyObject_CallMethodObjArgs(tensor, names.get_device, NULL), &device))
        return false;
    if (r->view_count > 0 && device != r->device) {
        PyErr_SetString(PyExc_ValueError, "the tensors are not all on one device");
        return false;
    }
    r->device = device;
    *place = &r->views[r->view_count];
    return read_view(tensor, &r->views[r->view_count++]);
}

static bool read_operands(PyObject *sequence, int first, int count, request *r)
{
    bool is_read = PySequence_Size(sequence) == count;
    if (!is_read)
        PyErr_Format(PyExc_TypeError, "%s takes %d inputs and %d outputs", r->call->name,
                     r->call->inputs, r->call->outputs);
    for (int i = 0; is_read && i < count; i++) {
        PyObject *tensor = PySequence_GetItem(sequence, i);
        is_read = tensor != NULL && read_operand(tensor, r, &r->tensors[first + i]);
        Py_XDECREF(tensor);
    }
    return is_read;
}

static bool read_request(PyObject *const *arguments, request *r)
{
    r->device = ON_CPU;
    r->view_count = 0;
    PyObject *number = PyObject_GetItem(pytorch.entries, arguments[NAME]);
    bool is_known = number != NULL && parse_entry(number, (void *)&r->call);
    Py_XDECREF(number);
    return is_known && read_options(arguments[OPTIONS], r) &&
           read_operands(arguments[INPUTS], 0, r->call->inputs, r) &&
           read_operands(arguments[OUTPUTS], r->call->inputs, r->call->outputs, r);
}

/* PyTorch's threads, or its current stream of the device. */
static bool find_placement(int device, placement *place)
{
    *place = (placement){.device = device, .accumulates_in_f32 = accumulates_in_f32()};
    if (device == ON_CPU)
        return take_int(PyObject_CallNoArgs(pytorch.thread_count), &place->threads);
    return take_address(PyObject_CallFunction(pytorch.current_stream, "i", device), &place->stream);
}

static PyObject *run_request(const request *r)
{
    placement place;
    if (!find_placement(r->device, &place))
        return NULL;

    /* However small its work, a launch waits while the device's queue is full. */
    bool is_brief = r->device == ON_CPU;
    for (int i = 0; is_brief && i < r->view_count; i++)
        is_brief = r->views[i].ndim <= MAX_DIMS && element_count(&r->views[i]) <= TINY;
    PyThreadState *thread = is_brief ? NULL : PyEval_SaveThread();
    sg_status status = run_entry(r->call, &place, &r->options, r->tensors);
    if (thread != NULL)
        PyEval_RestoreThread(thread);
    return status == SG_OK ? Py_NewRef(Py_None) : raise_failure(status);
}

static bool is_ready(Py_ssize_t count, Py_ssize_t least)
{
    if (pytorch.entries == NULL)
        PyErr_SetString(PyExc_RuntimeError, "use_pytorch has not been called");
    else if (count < least)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", least, count);
    return pytorch.entries != NULL && count >= least;
}

static PyObject *call_on_tensors(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    request r;
    if (!is_ready(count, SHARED_ARGUMENTS) || !read_request(arguments, &r))
        return NULL;
    for (int i = 0; i < r.view_count; i++)
        if (!suits_library(&r.views[i]))
            return call_with(pytorch.adapt, arguments, count);
    return run_request(&r);
}

static bool narrow_to_rows(sg_tensor *view, int64_t first, int64_t count)
{
    int axis = view->ndim - 2;
    if (axis < 0 || view->ndim > MAX_DIMS || first < 0 || count < 0 ||
        count > view->shape[axis] - first) {
        PyErr_SetString(PyExc_IndexError, "the rows are not all in the tensor");
        return false;
    }
    if (first > 0)
        view->data = (char *)view->data + first * view->strides[axis] * item_size(view);
    view->shape[axis] = count;
    return true;
}

static PyObject *call_on_rows(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    enum { ROW_COUNT = SHARED_ARGUMENTS, FIRST_ROWS };
    request r;
    if (!is_ready(count, FIRST_ROWS) || !read_request(arguments, &r) ||
        !is_ready(count, FIRST_ROWS + r.view_count))
        return NULL;
    for (int i = 0; i < r.view_count; i++) {
        uint64_t first = 0, rows = 0;
        if (!take_word(Py_NewRef(arguments[FIRST_ROWS + i]), &first) ||
            !take_word(Py_NewRef(arguments[ROW_COUNT]), &rows) ||
            !narrow_to_rows(&r.views[i], (int64_t)first, (int64_t)rows))
            return NULL;
    }
    return run_request(&r);
}

/* Results ----------------------------------------------------------------------------------- */

static bool is_row_major(const sg_tensor *view)
{
    int64_t pitch = 1;
    for (int axis = view->ndim - 1; axis >= 0; pitch *= view->shape[axis--])
        if (view->strides[axis] != pitch && view->shape[axis] != 1)
            return false;
    return true;
}

static PyObject *is_tiny_and_finite(PyObject *module, PyObject *tensor)
{
    (void)module;
    sg_tensor view;
    if (!is_ready(1, 1) || !read_view(tensor, &view))
        return NULL;
    if (!suits_library(&view) || element_count(&view) > TINY || !is_row_major(&view))
        return Py_NewRef(Py_False);

    bool is_finite = view.dtype == SG_F32 || view.dtype == SG_F64;
    for (uint64_t i = 0, count = element_count(&view); is_finite && i < count; i++)
        is_finite = view.dtype == SG_F32 ? isfinite(((const float *)view.data)[i])
                                         : isfinite(((const double *)view.data)[i]);
    return PyBool_FromLong(is_finite);
}

/* The module -------------------------------------------------------------------------------- */

static PyObject *use_pytorch(PyObject *module, PyObject *arguments)
{
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O!OOOO", &PyDict_Type, &pytorch.dtypes, &pytorch.thread_count,
                          &pytorch.current_stream, &pytorch.adapt, &pytorch.entries))
        return NULL;
    /* Never released, so that what was borrowed from it stays. */
    Py_INCREF(arguments);
    return Py_NewRef(Py_None);
}

int add_tensors(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"use_pytorch", use_pytorch, METH_VARARGS, NULL},
        {"call_on_tensors", (PyCFunction)(void (*)(void))call_on_tensors, METH_FASTCALL, NULL},
        {"call_on_rows", (PyCFunction)(void (*)(void))call_on_rows, METH_FASTCALL, NULL},
        {"is_tiny_and_finite", is_tiny_and_finite, METH_O, NULL},
        {0},
    };
    names.shape = PyUnicode_InternFromString("shape");
    names.stride = PyUnicode_InternFromString("stride");
    names.dtype = PyUnicode_InternFromString("dtype");
    names.data_ptr = PyUnicode_InternFromString("data_ptr");
    names.get_device = PyUnicode_InternFromString("get_device");
    return PyErr_Occurred() ? -1 : PyModule_AddFunctions(module, functions);
}
