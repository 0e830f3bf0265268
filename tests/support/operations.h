/* Every way to call the library behind one signature, so that a test is written once for all.
 * A call's operands are an array of tensors: the inputs, then the outputs.
 *
 * An output with one value for each row goes last. It keeps a last axis of length 1 here, so that
 * it broadcasts like an input, and the call drops that axis. */
#ifndef SPECGRAD_TESTS_OPERATIONS_H
#define SPECGRAD_TESTS_OPERATIONS_H

#include "harness/calls.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_TENSORS = MAX_ARGUMENTS + MAX_CALL_OUTPUTS };

/* The id of a call in the catalogue, or a pass of an activation. */
typedef int call_form;
enum {
    CALL_FORWARD = SG_IMPL_CALL_END,
    CALL_BACKWARD,
    CALL_BACKWARD_FROM_OUTPUT,
    CALL_BACKWARD2,
    CALL_END
};

typedef struct {
    call_form form;
    const sg_impl_call *call; /* a pass is described as a call of no topic */
    char name[80];            /* one word, such as "beta_grad" or "softplus(1,20).backward" */
    int inputs, operands;
    const char *operand_names[MAX_TENSORS]; /* as in specgrad.h */
    unsigned wanted; /* a bit for each of the form's outputs; the operands have only these */
    sg_tail tail;    /* 0 if the form takes none */
    sg_variate variate;
    bool takes_variate;
    bool in_f32; /* the call adds f32 accumulation to its context */
    sg_activation act;
} operation;

/* `act` is ignored by the forms that take none. */
operation operation_make(call_form form, const sg_activation *act);

/* The same form with other options, as far as it takes them. */
operation operation_with_options(const operation *op, sg_tail tail, sg_variate variate);

/* The same call with NULL for the outputs whose bits are clear. If that leaves only a row's value,
 * the last input must have the full shape. */
operation operation_with_outputs(const operation *op, unsigned wanted);

/* With the default descriptor of a named activation. */
operation operation_named(call_form form, const char *activation);

/* Kinds run from 1 to this. */
int activation_count(void);

/* One output of a call with twin outputs, named as its scalar function is. */
operation operation_half(call_form form, int output);

/* Every call but the draws, with its default options; the halves of the plain gradients; and each
 * pass of the named activation. The list ends with a form of 0. Free it. */
operation *default_operations(const char *activation);

/* The same calls with every option and accumulation, then each pass that each activation has, at
 * its default parameters and at a few others. The list is shared, and its first use is not
 * thread-safe. */
const operation *all_operations(void);

bool operation_is_activation(const operation *op);
bool operation_is_on_rows(const operation *op);

/* Whether the call gives a value and its partial derivatives. */
bool operation_is_graded(const operation *op);

/* These and the Hessians cost the most. */
bool operation_is_costly(const operation *op);

/* A tail's Hessian costs ten times as much again, and its options change only its first and last
 * steps. So all but the default options get a share of a test's count. */
bool operation_is_thinned(const operation *op);
int64_t operation_share(const operation *op, int64_t count);

/* An emulator is some 30 times slower, so the long tests divide their samples by this. */
int emulation_discount(void);

bool operation_has_optional_outputs(const operation *op);
bool operand_is_row_value(const operation *op, int operand);

/* Which of the form's outputs an output operand is. */
int operand_output_number(const operation *op, int operand);

/* An operand with the shape that the inputs broadcast to. */
const sg_tensor *operands_whole(const operation *op, const sg_tensor *operands);

/* Makes the shape of an operand, which broadcasts to `whole`, one that the call takes: a row's
 * value loses the rows' length, and the last input of such a call states it. */
void operand_fit_shape(const operation *op, int operand, const sg_tensor *whole, sg_tensor *view);

/* Whether a backward pass with this derivative is in a flat piece, and so gives +0 for any dy. */
bool operation_is_flat_at(const operation *op, double derivative);

/* Whether the library takes the operation's descriptor for its pass. */
bool operation_is_accepted(const operation *op);

sg_status operation_call(const operation *op, const sg_context *ctx, const sg_tensor *operands);

/* The same, for calls where an operand is NULL. */
sg_status operation_call_indirect(const operation *op, const sg_context *ctx,
                                  const sg_tensor *const *operands);

/* Ends the program if the call is refused. */
void operation_run(const operation *op, const sg_context *ctx, const sg_tensor *operands);

/* Dense operands of zeros, all of one dtype and, but for a row's value, one shape. */
void operands_new(const operation *op, sg_dtype dtype, int64_t rows, int64_t columns,
                  sg_tensor *operands);
void operands_free(const operation *op, sg_tensor *operands);
void operands_describe(const operation *op, const sg_tensor *operands);

/* Ends the program on failure. */
sg_context *context_with_threads(int threads);

#ifdef __cplusplus
}
#endif

#endif
