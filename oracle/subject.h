/* What is measured: one function of the library, in one dtype, with its parameters. */
#ifndef ORACLE_SUBJECT_H
#define ORACLE_SUBJECT_H

#include "oracle/calls.h"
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
    OP_DIRICHLET_BACKWARD,
    OP_CALL /* one of calls.h */
} operation;

enum {
    PASS_COUNT = OP_GAMMA_GRAD,
    GRADIENT_COUNT = OP_CALL - PASS_COUNT,
    MAX_PARAMETERS = 4,
    EVERY_OUTPUT = -1
};

/* Also the tail of a call that has none. */
#define EVERY_TAIL ((sg_tail)0)

typedef struct {
    operation op;
    const float_format *format;
    sg_activation act; /* zero unless `op` is a pass */
    /* The rest are zero unless `op` is OP_CALL. */
    call_id call;
    sg_variate variate;
    sg_tail tail;
    int output;
    bool beyond; /* measured at shapes that its bound does not cover */
} subject;

/* One result. Measuring it fills in the members after `result`. */
typedef struct {
    double arg[MAX_ARGUMENTS];
    double result, reference;
    double error; /* in ULPs, unless the subject has a relative bound */
    /* Which of an OP_CALL's results this is. */
    sg_tail tail;
    int output;
    size_t component, row_length;
} sample;

/* The arguments or the outputs of an OP_CALL: elements, or the components of one row. */
typedef struct {
    size_t length;
    double *at[MAX_OUTPUTS];
} column_set;

/* Zeroed. */
column_set allocate_columns(size_t length);
void free_columns(column_set *c);

/* A string that can be returned by value. */
typedef struct {
    char text[256];
} label;

subject gradient_subject(operation op, sg_dtype dtype);

/* With the default parameters. */
subject activation_subject(sg_activation_kind kind, operation pass, sg_dtype dtype);

/* With every tail and output. */
subject call_subject(call_id call, sg_variate variate, sg_dtype dtype);

/* Steps through every function that the library has, in f32: the gradients, then each variate of
 * each call, then the activations. Start with *cursor at 0; false at the end. */
bool next_function(int *cursor, subject *s);

/* Steps through the tails that a subject selects. A call that has none takes one step. */
bool next_tail(const subject *s, int *cursor, sg_tail *tail);

/* Gives f32 and the default parameters; false if the library has no such function. The name may
 * select one tail or output, as beta_log_sf.d_da does. */
bool function_named(const char *name, subject *s);

/* Steps `s` through the dtypes, with f32 accumulated in f64 where that is a choice. */
bool next_precision(int *cursor, subject *s);

/* Narrows a subject to the tail and the output of one of its samples. */
subject subject_of_sample(const subject *s, const sample *p);

bool is_activation(const subject *s);
bool is_gradient(const subject *s);
bool is_by_rows(const subject *s);
bool has_one_real_argument(const subject *s);
bool is_f32_in_f64(const subject *s);

/* False for a backward from an output that does not determine the slope. */
bool is_supported(const subject *s);

/* For an OP_CALL. */
const call_description *call_of(const subject *s);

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
 * derivative is taken at dy = 1. An OP_CALL must select one result. A refusal is fatal. */
void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out);

/* Fills in each sample's result, by one call of an elementwise function. */
void evaluate(const subject *s, sample *samples, size_t count);

/* The same for `rows` dense rows of dirichlet_backward. */
void evaluate_rows(const float_format *f, size_t rows, size_t length, const double *x,
                   const double *alpha, const double *grad_x, double *grad_alpha);

/* The selected outputs of an OP_CALL with one tail. The value of a row is in its first place. */
column_set evaluate_call(const subject *s, const column_set *in);

#endif
