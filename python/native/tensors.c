/* The library's calls on PyTorch's tensors. _native.pyi describes their arguments. */
#include "tensor_views.h"

/* The arguments that every kind of call begins with. */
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

/* Options ----------------------------------------------------------------------------------- */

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
    case TAKES_PLAIN_TAIL:
        is_read = take_int(PySequence_GetItem(given, 0), &tail);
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

/* Requests ---------------------------------------------------------------------------------- */

typedef bool view_reader(PyObject *tensor, sg_tensor *view, int *device);

static bool read_operand(PyObject *tensor, view_reader *read, request *r, const sg_tensor **place)
{
    *place = NULL;
    if (tensor == Py_None)
        return true;
    int device = ON_CPU;
    if (!read(tensor, &r->views[r->view_count], &device))
        return false;
    if (r->view_count > 0 && device != r->device) {
        PyErr_SetString(PyExc_ValueError, "the tensors are not all on one device");
        return false;
    }
    r->device = device;
    *place = &r->views[r->view_count++];
    return true;
}

static bool read_operands(PyObject *tensors, view_reader *read, int first, int count, request *r)
{
    bool is_read = true;
    for (int i = 0; is_read && i < count; i++) {
        PyObject *tensor = PySequence_GetItem(tensors, i);
        is_read = tensor != NULL && read_operand(tensor, read, r, &r->tensors[first + i]);
        Py_XDECREF(tensor);
    }
    return is_read;
}

/* The entry and its inputs. */
static bool begin_request(PyObject *const *arguments, view_reader *read, request *r)
{
    r->device = ON_CPU;
    r->view_count = 0;
    PyObject *number = PyObject_GetItem(pytorch.entries, arguments[NAME]);
    bool is_known = number != NULL && parse_entry(number, (void *)&r->call);
    Py_XDECREF(number);
    if (!is_known)
        return false;
    if (PySequence_Size(arguments[INPUTS]) != r->call->inputs ||
        PySequence_Size(arguments[OUTPUTS]) != r->call->outputs) {
        PyErr_Format(PyExc_TypeError, "%s takes %d inputs and %d outputs", r->call->name,
                     r->call->inputs, r->call->outputs);
        return false;
    }
    return read_operands(arguments[INPUTS], read, 0, r->call->inputs, r);
}

static bool read_request(PyObject *const *arguments, request *r)
{
    return begin_request(arguments, read_view, r) &&
           read_operands(arguments[OUTPUTS], read_view, r->call->inputs, r->call->outputs, r) &&
           read_options(arguments[OPTIONS], r);
}

/* PyTorch's threads, or its current stream of the device. */
static bool find_placement(int device, placement *place)
{
    *place = (placement){.device = device, .accumulates_in_f32 = accumulates_in_f32()};
    if (device == ON_CPU)
        return take_int(PyObject_CallNoArgs(pytorch.thread_count), &place->threads);
    return take_address(PyObject_CallFunction(pytorch.current_stream, "i", device), &place->stream);
}

static bool run_request(const request *r)
{
    placement place;
    if (!find_placement(r->device, &place))
        return false;

    /* However small its work, a launch waits while the device's queue is full. */
    bool is_brief = r->device == ON_CPU;
    for (int i = 0; is_brief && i < r->view_count; i++)
        is_brief = element_count(&r->views[i]) <= TINY;
    PyThreadState *thread = is_brief ? NULL : PyEval_SaveThread();
    sg_status status = run_entry(r->call, &place, &r->options, r->tensors);
    if (thread != NULL)
        PyEval_RestoreThread(thread);
    if (status != SG_OK)
        raise_failure(status);
    return status == SG_OK;
}

/* Calls into given outputs ------------------------------------------------------------------ */

static PyObject *call_on_tensors(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    request r;
    if (!is_ready(count, SHARED_ARGUMENTS) || !read_request(arguments, &r))
        return NULL;
    for (int i = 0; i < r.view_count; i++)
        if (!suits_library(&r.views[i]))
            return call_with(pytorch.adapt, arguments, count);
    return run_request(&r) ? Py_NewRef(Py_None) : NULL;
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
    return run_request(&r) ? Py_NewRef(Py_None) : NULL;
}

/* Calls that make their outputs ------------------------------------------------------------- */

static bool broadcasts_to(const sg_tensor *view, const sg_tensor *whole)
{
    int lacking = whole->ndim - view->ndim;
    for (int axis = 0; lacking >= 0 && axis < view->ndim; axis++)
        if (view->shape[axis] != 1 && view->shape[axis] != whole->shape[lacking + axis])
            return false;
    return lacking >= 0;
}

/* The first input whose dtype all have, and whose shape all broadcast to; or -1. */
static int find_model(const request *r)
{
    for (int i = 0; i < r->view_count; i++)
        if (!suits_library(&r->views[i]) || r->views[i].dtype != r->views[0].dtype)
            return -1;
    for (int model = 0; model < r->call->inputs; model++) {
        bool is_whole = r->tensors[model] != NULL;
        for (int i = 0; is_whole && i < r->view_count; i++)
            is_whole = broadcasts_to(&r->views[i], r->tensors[model]);
        if (is_whole)
            return model;
    }
    return -1;
}

/* Makes the `index`th output if it is wanted, and gives None if not. */
static PyObject *new_output(PyObject *const *arguments, int model, int index, request *r)
{
    const sg_tensor **place = &r->tensors[r->call->inputs + index];
    int is_wanted = 0;
    *place = NULL;
    if (!take_int(PySequence_GetItem(arguments[OUTPUTS], index), &is_wanted))
        return NULL;
    if (!is_wanted)
        return Py_NewRef(Py_None);

    sg_tensor *view = &r->views[r->view_count++];
    *place = view;
    PyObject *input = PySequence_GetItem(arguments[INPUTS], model);
    PyObject *output = input != NULL ? new_tensor_like(input, view) : NULL;
    Py_XDECREF(input);
    return output;
}

static PyObject *call_at_once(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    request r;
    bool is_plain =
        is_ready(count, SHARED_ARGUMENTS) && begin_request(arguments, read_plain_view, &r);
    int model = is_plain ? find_model(&r) : -1;
    if (model < 0 || !read_options(arguments[OPTIONS], &r))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);

    PyObject *outputs = PyList_New(r.call->outputs);
    for (int i = 0; outputs != NULL && i < r.call->outputs; i++) {
        PyObject *output = new_output(arguments, model, i, &r);
        if (output == NULL || PyList_SetItem(outputs, i, output) < 0)
            Py_CLEAR(outputs);
    }
    if (outputs != NULL && !run_request(&r))
        Py_CLEAR(outputs);
    return outputs;
}

int add_tensors(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"call_on_tensors", (PyCFunction)(void (*)(void))call_on_tensors, METH_FASTCALL, NULL},
        {"call_on_rows", (PyCFunction)(void (*)(void))call_on_rows, METH_FASTCALL, NULL},
        {"call_at_once", (PyCFunction)(void (*)(void))call_at_once, METH_FASTCALL, NULL},
        {0},
    };
    return PyModule_AddFunctions(module, functions);
}
