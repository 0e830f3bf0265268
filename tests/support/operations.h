/* Every way to call the library behind one signature, so that a test is written once for all.
 * A call's operands are an array of tensors: the inputs, then the outputs. */
#ifndef SPECGRAD_TESTS_OPERATIONS_H
#define SPECGRAD_TESTS_OPERATIONS_H

#include <specgrad/specgrad.h>

#include <stdbool.h>

enum { MAX_INPUTS = 3, MAX_OUTPUTS = 2, MAX_OPERANDS = MAX_INPUTS + MAX_OUTPUTS };

typedef enum {
    CALL_GAMMA_GRAD = 1,
    CALL_BETA_GRAD,
    CALL_BETA_GRAD_A,
    CALL_BETA_GRAD_B,
    CALL_DIRICHLET_GRAD,
    CALL_DIRICHLET_BACKWARD,
    CALL_FORWARD,
    CALL_BACKWARD,
    CALL_BACKWARD_FROM_OUTPUT,
    CALL_BACKWARD2,
    CALL_END
} call_form;

typedef struct {
    call_form form;
    char name[80]; /* one word, such as "beta_grad" or "softplus(1,20).backward" */
    int inputs, operands;
    const char *const *operand_names; /* as in specgrad.h */
    sg_activation act;
} operation;

/* `act` is ignored by the forms that take none. */
operation operation_make(call_form form, const sg_activation *act);

/* With the default descriptor of a named activation. */
operation operation_named(call_form form, const char *activation);

/* Kinds run from 1 to this. */
int activation_count(void);

/* The gradients, then each pass that each activation has, at its default parameters and at a few
 * others. The list ends with a form of 0. Its first use is not thread-safe. */
const operation *all_operations(void);

bool operation_is_activation(const operation *op);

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

/* Dense operands of zeros, all of one dtype and shape. */
void operands_new(const operation *op, sg_dtype dtype, int64_t rows, int64_t columns,
                  sg_tensor *operands);
void operands_free(const operation *op, sg_tensor *operands);
void operands_describe(const operation *op, const sg_tensor *operands);

/* Ends the program on failure. */
sg_context *context_with_threads(int threads);

#endif
