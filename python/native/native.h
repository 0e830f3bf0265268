/* What the parts of specgrad._native share. Include it first, as Python.h asks.
 *
 * One binary serves every Python from 3.10, whichever headers built it. So use neither formats with
 * '#' nor Py_RETURN_NONE: newer headers turn them into code that older Pythons get wrong. */
#ifndef SG_IMPL_PYTHON_NATIVE_H
#define SG_IMPL_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include "entries.h"

/* Sets the exception for a failed run_entry, and returns NULL. */
PyObject *raise_failure(sg_status status);

/* function(*arguments), since the limited API of 3.10 has no vectorcall. */
PyObject *call_with(PyObject *function, PyObject *const *arguments, Py_ssize_t count);

/* Converters for PyArg_ParseTuple's "O&". They return 0 with an exception set if they fail. */

/* From its number, to a `const entry *`. */
int parse_entry(PyObject *number, void *result);
/* From (kind, parameters...), to an sg_activation. Parameters left out keep their defaults. */
int parse_activation(PyObject *kind_and_parameters, void *result);

/* Each part adds its functions to the module, or returns -1. */
int add_descriptions(PyObject *module);
int add_numpy(PyObject *module);
int add_tensor_views(PyObject *module);
int add_tensors(PyObject *module);
int add_xla(PyObject *module);

#endif
