/* What is measured: one function of the library, in one dtype, with its parameters. */
#ifndef HARNESS_SUBJECT_H
#define HARNESS_SUBJECT_H

#include "harness/calls.h"
#include "harness/format.h"

#include <stdbool.h>

enum { PASS_COUNT = PASS_SLOPE_FROM_OUTPUT + 1, MAX_PARAMETERS = 4, EVERY_OUTPUT = -1 };

/* Also the tail of a call that has none. */
#define EVERY_TAIL ((sg_tail)0)

typedef struct {
    const float_format *format;
    /* Either these two are zero, or all the rest. */
    sg_activation act;
    activation_pass pass;
    int call; /* its id in the catalogue */
    sg_variate variate;
    sg_tail tail;
    int output;
    bool in_f32; /* called with f32 accumulation */
    bool beyond; /* measured at shapes that its bound does not cover */
} subject;

/* One result. Measuring it fills in the members after `result`. */
typedef struct {
    double arg[MAX_ARGUMENTS];
    double result, reference;
    double error; /* in ULPs, unless the subject has a relative bound */
    /* Which of a call's results this is. */
    sg_tail tail;
    int output;
    size_t component, row_length;
} sample;

/* With the default parameters. */
subject activation_subject(sg_activation_kind kind, activation_pass pass, sg_dtype dtype);

/* With every tail and output. */
subject call_subject(int call, sg_variate variate, sg_dtype dtype);

/* Steps through the tails that a subject selects. A call that has none takes one step. */
bool next_tail(const subject *s, int *cursor, sg_tail *tail);

/* Steps `s` through the dtypes, with f32 accumulated in f64 where that is a choice. */
bool next_precision(int *cursor, subject *s);

/* The same steps, and then the narrow dtypes again with f32 accumulation, if the call has that. */
bool next_arithmetic(int *cursor, subject *s);

/* Narrows a subject to the tail and the output of one of its samples. */
subject subject_of_sample(const subject *s, const sample *p);

bool is_activation(const subject *s);
bool is_gradient(const subject *s);              /* of a plain x */
bool is_distribution_function(const subject *s); /* any other */
bool takes_logs(const subject *s);
bool is_by_rows(const subject *s);
bool has_tails(const subject *s);
bool has_one_real_argument(const subject *s);
bool is_f32_in_f64(const subject *s);
bool is_value_in_f32(const subject *s); /* with f32 accumulation, and no pathwise gradient */

/* An activation is described as an elementwise call of one real argument. */
const sg_impl_call *call_of(const subject *s);

int argument_count(const subject *s);

/* What the library rounds an activation's parameters to. */
const float_format *parameter_format(const subject *s);

/* The descriptor with its parameters rounded as the library will round them. */
sg_activation rounded_activation(const subject *s);

#endif
