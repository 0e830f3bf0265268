/* specgrad._native: the one extension module under every binding. _native.pyi describes it. */
#include "native.h"

PyObject *raise_failure(sg_status status)
{
    PyObject *type = PyExc_ValueError;
    if (status == SG_NO_MEMORY)
        type = PyExc_MemoryError;
    else if (status == SG_NO_DEVICE || status == SG_DEVICE_ERROR)
        type = PyExc_RuntimeError;
    return PyErr_Format(type, "%s", last_failure());
}

PyObject *call_with(PyObject *function, PyObject *const *arguments, Py_ssize_t count)
{
    PyObject *tuple = PyTuple_New(count);
    if (tuple == NULL)
        return NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        PyTuple_SetItem(tuple, i, Py_NewRef(arguments[i]));
    PyObject *result = PyObject_CallObject(function, tuple);
    Py_DECREF(tuple);
    return result;
}

int parse_entry(PyObject *number, void *result)
{
    const entry *found = entry_at(PyLong_AsLongLong(number));
    if (found == NULL && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "entry: is unknown (%R)", number);
    *(const entry **)result = found;
    return found != NULL;
}

int parse_activation(PyObject *kind_and_parameters, void *result)
{
    sg_activation *act = result;
    PyObject *first = PyTuple_GetItem(kind_and_parameters, 0);
    long kind = first != NULL ? PyLong_AsLong(first) : -1;
    if (PyErr_Occurred())
        return 0;
    sg_status status = sg_activation_by_kind((sg_activation_kind)kind, act);
    if (status != SG_OK)
        return raise_failure(status) != NULL;

    int count = (int)PyTuple_Size(kind_and_parameters) - 1;
    if (count > 0 && sg_activation_param_name(act->kind, count - 1) == NULL)
        PyErr_Format(PyExc_TypeError, "too many parameters for %s", sg_activation_name(act->kind));
    for (int i = 0; i < count && !PyErr_Occurred(); i++)
        act->param[i] = PyFloat_AsDouble(PyTuple_GetItem(kind_and_parameters, 1 + i));
    return !PyErr_Occurred();
}

static PyObject *switch_to_f32(PyObject *module, PyObject *is_on)
{
    (void)module;
    bool was_on = accumulates_in_f32();
    set_accumulates_in_f32(is_on == Py_True);
    return PyBool_FromLong(was_on);
}

static PyObject *is_switched_to_f32(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyBool_FromLong(accumulates_in_f32());
}

static PyMethodDef functions[] = {
    {"switch_to_f32", switch_to_f32, METH_O, NULL},
    {"is_switched_to_f32", is_switched_to_f32, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "specgrad._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    static int (*const parts[])(PyObject *) = {
        add_descriptions, add_numpy, add_tensor_views, add_tensors,
#ifndef SG_IMPL_WITHOUT_XLA
        add_xla,
#endif
    };
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module != NULL && i < sizeof parts / sizeof *parts; i++)
        if (parts[i](module) < 0)
            Py_CLEAR(module);
    return module;
}
