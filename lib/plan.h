/* The iteration plan: a call's tensors, checked and brought to one shape. Every back end runs
 * from it, so they all accept and refuse the same calls. */
#ifndef SG_IMPL_LIB_PLAN_H
#define SG_IMPL_LIB_PLAN_H

#include <specgrad/specgrad.h>

#include <stdbool.h>

enum { MAX_DIMS = 8, MAX_INPUTS = 3, MAX_OUTPUTS = 2, MAX_OPERANDS = MAX_INPUTS + MAX_OUTPUTS };

/* A tensor with the name that the public interface gives it. */
typedef struct {
    const char *name;
    const sg_tensor *tensor;
} argument;

typedef struct {
    const char *name;
    char *data;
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
    PLAN_ROWS      /* the caller's last axis becomes axis 0, and merges with no other */
} plan_kind;

/* `arguments` lists the inputs, then the outputs. */
sg_status sg_impl_plan(iteration_plan *plan, plan_kind kind, const argument *arguments, int inputs,
                       int outputs);

#endif
