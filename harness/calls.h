/* The catalogue's calls and the activations' passes: what their rows say, and one way to make them.
 * The oracle, the tests and the benchmarks know topics, kinds and domains. */
#ifndef HARNESS_CALLS_H
#define HARNESS_CALLS_H

#include <specgrad/impl/call_description.h>
#include <specgrad/impl/calls.h>
#include <specgrad/specgrad.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_ARGUMENTS = SG_IMPL_MAX_CALL_INPUTS, MAX_CALL_OUTPUTS = SG_IMPL_MAX_CALL_OUTPUTS };

/* The gradients are bounded, and so swept, for shapes in this range. */
#define SMALLEST_BOUNDED_SHAPE 1e-100
#define LARGEST_BOUNDED_SHAPE 1e100

/* The other functions of shapes are bounded in this one. */
#define SMALLEST_USUAL_SHAPE 1e-8
#define LARGEST_USUAL_SHAPE 1e9

/* With f32 accumulation, all are bounded in this one. */
#define SMALLEST_SHAPE_IN_F32 1e-6
#define LARGEST_SHAPE_IN_F32 1e7

/* There the gradients keep their sign at any shape, and the others in this range. */
#define SMALLEST_SIGNED_SHAPE_IN_F32 1e-37
#define LARGEST_SIGNED_SHAPE_IN_F32 1e30

/* The Hessians of CDFs, quantiles and draws keep their sign in this one. */
#define SMALLEST_SIGNED_SHAPE_OF_TAIL_HESSIAN 1e-15
#define LARGEST_SIGNED_SHAPE_OF_TAIL_HESSIAN 1e15

bool is_shape_domain(sg_impl_domain domain);
bool is_parameter(sg_impl_domain domain);
bool is_end_domain(sg_impl_domain domain); /* of an interval */

/* The first input that has it, or -1. */
int input_of_domain(const sg_impl_call *c, sg_impl_domain domain);

/* For a switch that has met a domain for which it has no case. */
__attribute__((noreturn)) void fail_on_domain(const sg_impl_call *c, int input, const char *where);

typedef bool call_filter(const sg_impl_call *c);

call_filter is_draw, is_function; /* every call is one or the other */
call_filter is_along_rows, is_row_function, has_row_value;
call_filter is_hessian;      /* elementwise or along rows */
call_filter is_tail_hessian; /* of a CDF, a quantile or a draw */
call_filter takes_draw, takes_probability;
call_filter takes_tail, takes_variate;
call_filter gives_gradients; /* in plain or in log space */
call_filter is_of_family;    /* of families.h */
call_filter can_accumulate_in_f32;

/* The id of the next call that passes, in the manual's order. 0 precedes the first and follows the
 * last. */
int next_call(int id, call_filter *passes);

/* The id of the call whose second derivatives these are. */
int first_order_of(const sg_impl_call *hessian);

/* 1 if a draw or a probability comes before the parameters, else 0. */
int first_parameter(const sg_impl_call *c);

/* The CDF that a quantile inverts. */
int cdf_of(const sg_impl_call *quantile);

bool is_log_tail(sg_tail tail);
bool is_upper_tail(sg_tail tail);

/* The tails of a quantile share their inputs: a negative p is a log, and any other is not. */
bool can_be_tail(double p, sg_tail tail);

/* A call ignores those that it does not take. */
typedef struct {
    sg_tail tail;
    sg_variate variate;
    const sg_generator *generator;
} call_options;

/* Passes the views to the public function. The outputs that are not wanted are NULL. */
sg_status make_call(int id, const sg_context *ctx, call_options options, const sg_tensor *const *in,
                    const sg_tensor *const *out);

/* Like `base`, with f32 accumulation. The caller destroys it. */
sg_context *new_context_in_f32(const sg_context *base);

typedef enum { PASS_VALUE, PASS_SLOPE, PASS_CURVATURE, PASS_SLOPE_FROM_OUTPUT } activation_pass;

/* The same for an activation. `in` has x or y, and then dy. */
sg_status make_pass(activation_pass pass, const sg_context *ctx, const sg_activation *act,
                    const sg_tensor *const *in, const sg_tensor *out);

#ifdef __cplusplus
}
#endif

#endif
