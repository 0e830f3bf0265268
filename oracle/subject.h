/* What is measured: one function of the library, in one dtype, with its parameters. */
#ifndef ORACLE_SUBJECT_H
#define ORACLE_SUBJECT_H

#include "oracle/format.h"

#include <stdbool.h>

typedef enum {
    /* The passes of an activation come first, so that they can index its formulas. */
    OP_VALUE,
    OP_SLOPE,
    OP_CURVATURE,
    OP_SLOPE_FROM_OUTPUT,
    OP_GAMMA_GRAD,
    OP_BETA_GRAD_A,
    OP_BETA_GRAD_B,
    OP_DIRICHLET_GRAD,
    OP_DIRICHLET_BACKWARD
} operation;

enum {
    PASS_COUNT = OP_GAMMA_GRAD,
    OPERATION_COUNT = OP_DIRICHLET_BACKWARD + 1,
    MAX_ARGUMENTS = 3,
    MAX_PARAMETERS = 4
};

typedef struct {
    operation op;
    const float_format *format;
    sg_activation act; /* zero unless `op` is a pass */
} subject;

/* One call. The last two members are filled in by measuring it. */
typedef struct {
    double arg[MAX_ARGUMENTS];
    double result, reference, ulps;
} sample;

/* A string that can be returned by value. */
typedef struct {
    char text[192];
} label;

subject gradient_subject(operation op, sg_dtype dtype);

/* With the default parameters. */
subject activation_subject(sg_activation_kind kind, operation pass, sg_dtype dtype);

/* Steps through every function that the library has, gradients first, in f32. Start with *cursor
 * at 0; false at the end. */
bool next_function(int *cursor, subject *s);

/* Gives f32 and the default parameters; false if the library has no such function. */
bool function_named(const char *name, subject *s);

/* Steps `s` through the dtypes, with f32 accumulated in f64 where that is a choice. */
bool next_precision(int *cursor, subject *s);

bool is_activation(const subject *s);
bool is_f32_in_f64(const subject *s);

/* False for a backward from an output that does not determine the slope. */
bool is_supported(const subject *s);

int argument_count(const subject *s);
const char *argument_name(const subject *s, int index);

/* The descriptor with its parameters rounded as the library will round them. */
sg_activation rounded_activation(const subject *s);

label function_label(const subject *s);               /* softplus_grad */
label precision_label(const subject *s);              /* f32 in f64 */
label parameter_label(const subject *s);              /* (beta = 2); empty for the defaults */
label subject_label(const subject *s);                /* all three */
label input_label(const subject *s, const sample *p); /* x = 0.5, a = 3 */

/* Calls the library on views; the arguments of dirichlet_backward are x, alpha and grad_x. A
 * derivative is taken at dy = 1. A refusal is fatal. */
void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out);

/* Fills in each sample's result, by one call of an elementwise function. */
void evaluate(const subject *s, sample *samples, size_t count);

/* The same for `rows` dense rows of dirichlet_backward. */
void evaluate_rows(const float_format *f, size_t rows, size_t length, const double *x,
                   const double *alpha, const double *grad_x, double *grad_alpha);

#endif
