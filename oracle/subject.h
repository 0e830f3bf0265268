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
bool has_tails(const subject *s);
bool has_one_real_argument(const subject *s);
bool is_f32_in_f64(const subject *s);

/* For an OP_CALL. */
const call_description *call_of(const subject *s);

int argument_count(const subject *s);

/* What the library rounds an activation's parameters to. */
const float_format *parameter_format(const subject *s);

/* The descriptor with its parameters rounded as the library will round them. */
sg_activation rounded_activation(const subject *s);

#endif
