/* The library's tables as Python data, which _catalogue.py gives names to. */
#include "native.h"

#include <specgrad/impl/call_description.h>

/* A list of describe(subject, 0), describe(subject, 1) and so on, up to the first None. */
static PyObject *list_of(PyObject *(*describe)(const void *, int), const void *subject)
{
    PyObject *list = PyList_New(0);
    for (int i = 0; list != NULL; i++) {
        PyObject *item = describe(subject, i);
        bool is_past_end = item == Py_None;
        if (item == NULL || (!is_past_end && PyList_Append(list, item) < 0))
            Py_CLEAR(list);
        Py_XDECREF(item);
        if (is_past_end)
            break;
    }
    return list;
}

static PyObject *describe_entry(const void *unused, int index)
{
    (void)unused;
    const entry *call = entry_at(index);
    if (call == NULL)
        return Py_NewRef(Py_None);
    return Py_BuildValue("sii", call->name, call->inputs, call->outputs);
}

static PyObject *describe_input(const void *subject, int index)
{
    const sg_impl_call *call = subject;
    if (index == call->input_count)
        return Py_NewRef(Py_None);
    return Py_BuildValue("si", call->inputs[index].name, call->inputs[index].domain);
}

static PyObject *describe_output(const void *subject, int index)
{
    const sg_impl_call *call = subject;
    return Py_BuildValue("z", index < call->output_count ? call->outputs[index] : NULL);
}

static PyObject *describe_call(const void *unused, int index)
{
    (void)unused;
    const sg_impl_call *call = sg_impl_describe(1 + index);
    if (call == NULL)
        return Py_NewRef(Py_None);
    return Py_BuildValue("siiiiNN", call->name, call->kind, call->topic, call->options,
                         call->support, list_of(describe_input, call),
                         list_of(describe_output, call));
}

static PyObject *describe_parameter(const void *subject, int index)
{
    const sg_activation *act = subject;
    const char *name = sg_activation_param_name(act->kind, index);
    return name != NULL ? Py_BuildValue("sd", name, act->param[index]) : Py_NewRef(Py_None);
}

static PyObject *describe_activation(const void *unused, int index)
{
    (void)unused;
    sg_activation act;
    if (sg_activation_by_kind((sg_activation_kind)(1 + index), &act) != SG_OK)
        return Py_NewRef(Py_None);
    return Py_BuildValue("siN", sg_activation_name(act.kind), act.kind,
                         list_of(describe_parameter, &act));
}

static int add_list(PyObject *module, const char *name, PyObject *(*describe)(const void *, int))
{
    PyObject *list = list_of(describe, NULL);
    int status = PyModule_AddObjectRef(module, name, list);
    Py_XDECREF(list);
    return status;
}

/* clang-format off */
#define PUBLIC(name) {#name, SG_##name}
#define PRIVATE(name) {#name, SG_IMPL_##name}

/* The enumerators that Python needs, without their prefix. */
static const struct { const char *name; int value; } constants[] = {
    {"MAX_DIMS", MAX_DIMS},
    PUBLIC(F16), PUBLIC(BF16), PUBLIC(F32), PUBLIC(F64),
    PUBLIC(CDF), PUBLIC(SF), PUBLIC(LOG_CDF), PUBLIC(LOG_SF),
    PUBLIC(X), PUBLIC(X_FROM_LOG), PUBLIC(LOG_X),
    PRIVATE(KIND_SINGLE), PRIVATE(KIND_TWIN), PRIVATE(KIND_GRADED), PRIVATE(KIND_DRAW),
    PRIVATE(KIND_ROW_SINGLE), PRIVATE(KIND_ROW_GRADED), PRIVATE(KIND_ROW_DRAW),
    PRIVATE(KIND_HESSIAN), PRIVATE(KIND_ROW_HESSIAN),
    PRIVATE(TOPIC_GRADIENT), PRIVATE(TOPIC_LOG_GRADIENT), PRIVATE(TOPIC_TAIL), PRIVATE(TOPIC_DRAW),
    PRIVATE(TOPIC_DENSITY), PRIVATE(TOPIC_ENTROPY), PRIVATE(TOPIC_KL),
    PRIVATE(OPTIONS_NONE), PRIVATE(OPTIONS_VARIATE), PRIVATE(OPTIONS_TAIL),
    PRIVATE(OPTIONS_PLAIN_TAIL), PRIVATE(OPTIONS_GENERATOR),
    PRIVATE(DOMAIN_POSITIVE_DRAW),
    PRIVATE(DOMAIN_UNIT_DRAW), PRIVATE(DOMAIN_SIMPLEX_DRAW),
    PRIVATE(DOMAIN_RATE), PRIVATE(DOMAIN_TOTAL), PRIVATE(DOMAIN_UPSTREAM),
};
/* clang-format on */

int add_descriptions(PyObject *module)
{
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return -1;
    if (add_list(module, "entries", describe_entry) < 0 ||
        add_list(module, "calls", describe_call) < 0 ||
        add_list(module, "activations", describe_activation) < 0)
        return -1;
    return PyModule_AddStringConstant(module, "version", sg_version());
}
