/* The iteration plan: a call's tensors, checked and brought to one shape. Every back end runs
 * from it, so they all accept and refuse the same calls. */
#ifndef SG_IMPL_LIB_PLAN_PLAN_H
#define SG_IMPL_LIB_PLAN_PLAN_H

#include <specgrad/impl/call_description.h>
#include <specgrad/specgrad.h>

#include <stdbool.h>

/* The GRU cell's backward has the most inputs and the most operands, and a Hessian the most
 * outputs. */
enum { MAX_DIMS = 8, MAX_INPUTS = 14, MAX_OUTPUTS = SG_IMPL_MAX_CALL_OUTPUTS, MAX_OPERANDS = 21 };

/* A tensor with the name that the public interface gives it. */
typedef struct {
    const char *name;
    const sg_tensor *tensor;
    bool optional; /* NULL is allowed: an input reads as 0, and an output is not stored */
} argument;

/* clang-format off */
#define REQUIRED(tensor) {#tensor, tensor, false}
#define OPTIONAL(tensor) {#tensor, tensor, true}
/* clang-format on */

typedef struct {
    const char *name;
    char *data; /* NULL if the argument is absent */
    sg_dtype dtype;
    int64_t strides[MAX_DIMS]; /* in elements */
} operand;

/* Axes run from the fastest to the slowest, and there is at least one. Back ends number the
 * elements in that order. */
typedef struct {
    int64_t size;
    int ndim;
    int64_t shape[MAX_DIMS];
    int inputs;
    int outputs;
    bool has_f64;
    operand operands[MAX_OPERANDS]; /* the inputs, then the outputs */
} iteration_plan;

typedef enum {
    PLAN_ELEMENTS, /* axes are reordered and merged at will */
    PLAN_ROWS,     /* the caller's last axis becomes axis 0, and merges with no other */
    /* The same, but no axes are reordered, so an element's number is its row-major index. */
    PLAN_NUMBERED_ELEMENTS,
    PLAN_NUMBERED_ROWS
} plan_kind;

/* `arguments` lists the inputs, then the outputs, of which at least one is present. */
sg_status sg_impl_plan(iteration_plan *plan, plan_kind kind, const argument *arguments, int inputs,
                       int outputs);

/* The same, for arguments that have been checked. */
void sg_impl_lay_out(iteration_plan *plan, plan_kind kind, const argument *arguments, int inputs,
                     int outputs);

/* Plans rows for optional outputs, and after them one more that has a value for each row. That
 * operand's stride along the rows is 0. */
sg_status sg_impl_plan_rows_and_values(iteration_plan *plan, const argument *arguments, int inputs,
                                       int outputs);

/* Sum i is of the `length` terms from i * length on. Both plans keep the caller's row-major order,
 * so the order of the terms does not depend on strides. */
typedef struct {
    iteration_plan terms; /* only inputs; the summed axes come first */
    iteration_plan sums;  /* one output */
    int summed_axes;
    int64_t length; /* may be 0, and then `terms` has no elements */
} sum_plan;

/* For checked arguments that all broadcast to the shape of `whole`. */
void sg_impl_lay_out_sum(sum_plan *plan, const sg_tensor *whole, const argument *factors, int count,
                         argument sums);

#endif
