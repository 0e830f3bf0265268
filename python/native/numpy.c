/* The library on NumPy's arrays: as ufuncs, on scalars, and on whole arrays. */
#include "native.h"

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

#include <assert.h>
#include <fenv.h>

/* NOLINTNEXTLINE(misc-redundant-expression): they differ on 32-bit x86 */
static_assert(_Alignof(double) == sizeof(double), "an aligned array's strides are whole elements");

/* The library's dtypes are 0 for what it does not take. */
static sg_dtype dtype_of(int type)
{
    static const sg_dtype dtypes[] = {
        [NPY_HALF] = SG_F16, [NPY_FLOAT] = SG_F32, [NPY_DOUBLE] = SG_F64};
    return (size_t)type < sizeof dtypes / sizeof *dtypes ? dtypes[type] : 0;
}

static npy_intp size_of(int type)
{
    static const npy_intp sizes[] = {[NPY_HALF] = 2, [NPY_FLOAT] = 4, [NPY_DOUBLE] = 8};
    return sizes[type];
}

static sg_status run_on_cpu(const entry *call, const call_options *options,
                            const sg_tensor *const *tensors)
{
    const placement place = {.device = ON_CPU, .accumulates_in_f32 = accumulates_in_f32()};
    return run_entry(call, &place, options, tensors);
}

/* Ufuncs ------------------------------------------------------------------------------------ */

enum { NAME_ROOM = 96 };

/* A ufunc has one loop, for one entry with fixed options. Its operands are an activation's
 * parameters, which must be f64 scalars, and then some of the entry's tensors. */
typedef struct {
    const entry *call;
    call_options options;
    sg_activation activation;
    int parameters;
    int tensors;
    unsigned char places[MAX_TENSORS]; /* of each, among the entry's; the others are NULL */
    char types[MAX_TENSORS];
    /* NumPy keeps pointers to these. */
    char name[NAME_ROOM];
    void *self;
} loop;

static sg_status run_loop(const loop *self, const char *types, char *const *operands,
                          npy_intp length, const npy_intp *steps)
{
    call_options options = self->options;
    sg_activation activation = self->activation;
    options.activation = &activation;
    /* NOLINTBEGIN(clang-analyzer-core.*): these two counts add up to the ufunc's nargs */
    for (int i = 0; i < self->parameters; i++)
        activation.param[i] = *(const double *)operands[i];

    sg_tensor views[MAX_TENSORS];
    const sg_tensor *tensors[MAX_TENSORS] = {NULL};
    for (int i = 0; i < self->tensors; i++) {
        int operand = self->parameters + i;
        views[i].data = operands[operand];
        views[i].dtype = dtype_of(types[operand]);
        views[i].ndim = steps != NULL;
        views[i].shape[0] = length;
        views[i].strides[0] = steps != NULL ? steps[operand] / size_of(types[operand]) : 0;
        tensors[self->places[i]] = &views[i];
    }
    /* NOLINTEND(clang-analyzer-core.*) */
    return run_on_cpu(self->call, &options, tensors);
}

/* Lanes work out branches that they then discard, so the flags that they raise mean nothing, and
 * NumPy would turn them into warnings. */
static void inner_loop(char **operands, const npy_intp *lengths, const npy_intp *steps, void *data)
{
    const loop *self = data;
    const int warned_of = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW;
    if (lengths[0] == 0)
        return;
    int before = fetestexcept(warned_of);
    sg_status status = run_loop(self, self->types, operands, lengths[0], steps);
    int raised = fetestexcept(warned_of) & ~before;
    if (raised != 0)
        feclearexcept(raised);
    if (status != SG_OK) {
        PyGILState_STATE state = PyGILState_Ensure();
        raise_failure(status);
        PyGILState_Release(state);
    }
}

static PyObject *new_ufunc(PyObject *module, PyObject *arguments)
{
    (void)module;
    static PyUFuncGenericFunction functions[] = {inner_loop};
    loop made = {0};
    const char *name = NULL;
    PyObject *place_bytes = NULL, *type_bytes = NULL;
    int tail = 0, variate = 0, kind = 0, outputs = 0;
    if (!PyArg_ParseTuple(arguments, "sO&iiiSS", &name, parse_entry, &made.call, &tail, &variate,
                          &kind, &place_bytes, &type_bytes))
        return NULL;
    const unsigned char *places = (unsigned char *)PyBytes_AsString(place_bytes);
    const char *types = PyBytes_AsString(type_bytes);
    Py_ssize_t tensors = PyBytes_Size(place_bytes), operands = PyBytes_Size(type_bytes);
    made.options = (call_options){.tail = (sg_tail)tail, .variate = (sg_variate)variate};
    if (kind != 0 && sg_activation_by_kind((sg_activation_kind)kind, &made.activation) == SG_OK)
        while (sg_activation_param_name(made.activation.kind, made.parameters) != NULL)
            made.parameters++;

    bool fits = operands == made.parameters + tensors && operands <= MAX_TENSORS;
    for (int i = 0; fits && i < operands; i++) {
        made.types[i] = types[i];
        fits = i < made.parameters ? types[i] == NPY_DOUBLE : dtype_of(types[i]) != 0;
    }
    for (; fits && made.tensors < tensors; made.tensors++) {
        int place = made.places[made.tensors] = places[made.tensors];
        outputs += place >= made.call->inputs;
        fits = place < made.call->inputs + made.call->outputs;
    }
    if (!fits)
        return PyErr_Format(PyExc_ValueError, "%s: the operands do not suit the entry", name);
    (void)snprintf(made.name, sizeof made.name, "%s", name);

    /* Never freed: Python makes each ufunc once, and keeps it. */
    loop *kept = PyMem_Malloc(sizeof *kept);
    if (kept == NULL)
        return PyErr_NoMemory();
    *kept = made;
    kept->self = kept;
    return PyUFunc_FromFuncAndData(functions, &kept->self, kept->types, 1, (int)operands - outputs,
                                   outputs, PyUFunc_None, kept->name, NULL, 0);
}

/* Shortcuts --------------------------------------------------------------------------------- */

typedef union {
    double f64;
    float f32;
} cell;

/* The type that numbers promote to, in which Python's own do not count; or NPY_NOTYPE if any is
 * something else. */
static int promoted_type(PyObject *const *values, int count)
{
    bool has_f32 = false, has_f64 = false;
    for (int i = 0; i < count; i++) {
        const PyTypeObject *type = Py_TYPE(values[i]);
        if (type == &PyDoubleArrType_Type)
            has_f64 = true;
        else if (type == &PyFloatArrType_Type)
            has_f32 = true;
        else if (type != &PyFloat_Type && type != &PyLong_Type)
            return NPY_NOTYPE;
    }
    return has_f32 && !has_f64 ? NPY_FLOAT : NPY_DOUBLE;
}

static PyObject *boxed(cell *results, int count, int type)
{
    PyArray_Descr *descriptor = PyArray_DescrFromType(type);
    PyObject *all = count == 1 ? PyArray_Scalar(results, descriptor, NULL) : PyTuple_New(count);
    for (int i = 0; count > 1 && all != NULL && i < count; i++) {
        PyObject *result = PyArray_Scalar(results + i, descriptor, NULL);
        if (result == NULL || PyTuple_SetItem(all, i, result) < 0)
            Py_CLEAR(all);
    }
    Py_DECREF(descriptor);
    return all;
}

static PyObject *call_on_scalars(const PyUFuncObject *ufunc, PyObject *const *inputs, int type)
{
    const loop *self = ufunc->data[0];
    cell cells[MAX_TENSORS];
    char *operands[MAX_TENSORS], types[MAX_TENSORS];
    for (int i = 0; i < ufunc->nargs; i++) {
        double value = i < ufunc->nin ? PyFloat_AsDouble(inputs[i]) : 0;
        if (value == -1 && PyErr_Occurred())
            return NULL;
        if (type == NPY_FLOAT && i >= self->parameters)
            cells[i].f32 = (float)value;
        else
            cells[i].f64 = value;
        operands[i] = (char *)&cells[i];
        types[i] = (char)type;
    }
    sg_status status = run_loop(self, types, operands, 1, NULL);
    return status == SG_OK ? boxed(cells + ufunc->nin, ufunc->nout, type) : raise_failure(status);
}

static bool are_plain_f64(PyObject *const *values, int count, int parameters)
{
    for (int i = 0; i < count; i++)
        if (!PyFloat_CheckExact(values[i]) &&
            !(i >= parameters && PyArray_CheckExact(values[i]) &&
              PyArray_TYPE((PyArrayObject *)values[i]) == NPY_DOUBLE))
            return false;
    return true;
}

/* `bound` is (the ufunc in f64, general). The arguments are out, where, dtype and the inputs. */
static PyObject *call_shortcut(PyObject *bound, PyObject *const *arguments, Py_ssize_t count)
{
    enum { OUT, WHERE, DTYPE, INPUTS };
    PyUFuncObject *ufunc = (PyUFuncObject *)PyTuple_GetItem(bound, 0);
    const loop *self = ufunc->data[0];
    PyObject *const *inputs = arguments + INPUTS;
    if (count == INPUTS + ufunc->nin && arguments[OUT] == Py_None && arguments[WHERE] == Py_True &&
        arguments[DTYPE] == Py_None) {
        int type = promoted_type(inputs + self->parameters, ufunc->nin - self->parameters);
        if (type != NPY_NOTYPE)
            return call_on_scalars(ufunc, inputs, type);
        if (are_plain_f64(inputs, ufunc->nin, self->parameters))
            return call_with((PyObject *)ufunc, inputs, ufunc->nin);
    }
    return call_with(PyTuple_GetItem(bound, 1), arguments, count);
}

static PyObject *new_shortcut(PyObject *module, PyObject *arguments)
{
    (void)module;
    static PyMethodDef method = {"shortcut", (PyCFunction)(void (*)(void))call_shortcut,
                                 METH_FASTCALL, NULL};
    PyUFuncObject *ufunc = NULL;
    PyObject *general = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyUFunc_Type, &ufunc, &general))
        return NULL;
    if (ufunc->functions == NULL || ufunc->functions[0] != inner_loop)
        return PyErr_Format(PyExc_TypeError, "%R is not specgrad's", ufunc);
    return PyCFunction_NewEx(&method, arguments, NULL);
}

/* Whole arrays ------------------------------------------------------------------------------ */

static bool view_array(PyObject *object, sg_tensor *view)
{
    PyArrayObject *array = (PyArrayObject *)object;
    if (!PyArray_Check(object) || dtype_of(PyArray_TYPE(array)) == 0 ||
        !PyArray_ISBEHAVED_RO(array) || PyArray_NDIM(array) > MAX_DIMS)
        return false;
    view->data = PyArray_DATA(array);
    view->dtype = dtype_of(PyArray_TYPE(array));
    view->ndim = PyArray_NDIM(array);
    for (int i = 0; i < view->ndim; i++) {
        view->shape[i] = PyArray_DIM(array, i);
        view->strides[i] = PyArray_STRIDE(array, i) / size_of(PyArray_TYPE(array));
    }
    return true;
}

static PyObject *call_on_arrays(PyObject *module, PyObject *arguments)
{
    (void)module;
    const entry *call = NULL;
    PyObject *arrays = NULL;
    int variate = 0;
    unsigned long long seed = 0, offset = 0;
    if (!PyArg_ParseTuple(arguments, "O&O!iKK", parse_entry, &call, &PyTuple_Type, &arrays,
                          &variate, &seed, &offset))
        return NULL;

    sg_tensor views[MAX_TENSORS];
    const sg_tensor *tensors[MAX_TENSORS];
    for (int i = 0; i < call->inputs + call->outputs; i++) {
        PyObject *array = PyTuple_GetItem(arrays, i);
        if (array == NULL)
            return NULL;
        tensors[i] = array != Py_None ? &views[i] : NULL;
        if (array != Py_None && !view_array(array, &views[i]))
            return PyErr_Format(PyExc_TypeError, "%s cannot read operand %d", call->name, i);
    }
    const sg_generator generator = {.seed = seed, .offset = offset};
    const call_options options = {SG_CDF, (sg_variate)variate, &generator, NULL};
    PyThreadState *thread = PyEval_SaveThread();
    sg_status status = run_on_cpu(call, &options, tensors);
    PyEval_RestoreThread(thread);
    return status == SG_OK ? Py_NewRef(Py_None) : raise_failure(status);
}

int add_numpy(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"ufunc", new_ufunc, METH_VARARGS, NULL},
        {"shortcut", new_shortcut, METH_VARARGS, NULL},
        {"call_on_arrays", call_on_arrays, METH_VARARGS, NULL},
        {0},
    };
    if (PyArray_ImportNumPyAPI() < 0 || PyUFunc_ImportUFuncAPI() < 0)
        return -1;
    return PyModule_AddFunctions(module, functions);
}
