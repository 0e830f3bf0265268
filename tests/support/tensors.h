/* Slow, plain access to tensors. Values travel as doubles, which hold every dtype exactly. */
#ifndef SPECGRAD_TESTS_TENSORS_H
#define SPECGRAD_TESTS_TENSORS_H

#include <specgrad/specgrad.h>

#include <stdbool.h>
#include <stddef.h>

#define LENGTH(array) ((int64_t)(sizeof(array) / sizeof *(array)))

enum { MAX_AXES = 8 };

int64_t dtype_size(sg_dtype dtype);
const char *dtype_name(sg_dtype dtype);

double element_load(const void *element, sg_dtype dtype);
/* Rounds once. */
void element_store(void *element, sg_dtype dtype, double value);
double element_round(sg_dtype dtype, double value);

/* Equal bits, or both NaN: a NaN's sign and payload are not promised. */
bool same_value(double a, double b);

/* Zeroed memory; ends the program if there is none. */
void *allocate(int64_t count, int64_t size);

/* Dense tensors of zeros. Free their data. */
sg_tensor tensor_new(sg_dtype dtype, int ndim, const int64_t *shape);
sg_tensor tensor_new_vector(sg_dtype dtype, int64_t length);

int64_t tensor_count(const sg_tensor *tensor);

/* Element `index`, in row-major order, of `tensor` broadcast to the shape of `like`. */
void *tensor_element(const sg_tensor *tensor, const sg_tensor *like, int64_t index);
double tensor_get(const sg_tensor *tensor, const sg_tensor *like, int64_t index);
void tensor_set(const sg_tensor *tensor, const sg_tensor *like, int64_t index, double value);

/* Repeats the first `period` elements of a dense tensor over the rest. */
void tensor_tile(const sg_tensor *tensor, int64_t period);

/* One TAP diagnostic with the address, dtype, shape and strides. */
void tensor_describe(const char *name, const sg_tensor *tensor);

#endif
