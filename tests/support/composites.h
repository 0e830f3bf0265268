/* Random calls of PReLU, the gated product and the GRU cell, for any context.
 *
 * All of a call's operands lie in one block of memory. To try it on a device, copy the block there,
 * use composite_call_at, copy the block back, and compare with a clone that ran on the CPU. A seed
 * gives the same call on every platform. */
#ifndef SPECGRAD_TESTS_COMPOSITES_H
#define SPECGRAD_TESTS_COMPOSITES_H

#include "tests/support/tensors.h"
#include "tests/support/views.h"

/* Each backward follows its forward. */
typedef enum {
    PRELU_FORWARD,
    PRELU_BACKWARD,
    GATED_FORWARD,
    GATED_BACKWARD,
    GRU_FORWARD,
    GRU_BACKWARD,
    COMPOSITE_FORMS
} composite_form;

/* Operands are in the order of specgrad.h. So a backward's inputs are its forward's and then the
 * upstream gradient, and its output k is the gradient of its input k. */
enum { PRELU_X, PRELU_SLOPE };
enum { GATED_A, GATED_B };
enum { GRU_INPUT_GATES, GRU_HIDDEN_GATES, GRU_INPUT_BIAS, GRU_HIDDEN_BIAS, GRU_H };
enum { MAX_COMPOSITE_OPERANDS = 11 };

/* Features besides those of views.h. */
enum {
    OMISSIONS = FIRST_OTHER_FEATURE, /* optional operands may be NULL */
    SPECIAL_VALUES = OMISSIONS << 1, /* zeros, extremes, infinities and NaNs */
    WIDENED = SPECIAL_VALUES << 1,   /* the descriptor may accumulate in f64 */
    ALIGNED = WIDENED << 1,          /* every operand's memory starts at a multiple of 16 bytes */
    EVERY_FEATURE =
        STRIDED | BROADCAST | MIXED_DTYPES | IN_PLACE | OMISSIONS | SPECIAL_VALUES | WIDENED
};

typedef struct {
    composite_form form;
    const char *activation; /* NULL for PReLU, and for the GRU's default */
    sg_dtype dtype;
    int ndim; /* of x, a or h; 2 for the GRU */
    int64_t shape[MAX_AXES];
    unsigned slope_axes; /* bit k is set if PReLU's slope varies along axis k */
    unsigned features;
} composite_recipe;

typedef struct {
    composite_form form;
    const char *name;
    int inputs, operands;
    const char *const *operand_names;
    bool has_act; /* otherwise the call gets NULL, and `act` is tanh */
    sg_activation act;
    sg_tensor whole; /* has only the shape of x, a or h, as broadcast */
    sg_tensor tensors[MAX_COMPOSITE_OPERANDS];
    bool omitted[MAX_COMPOSITE_OPERANDS];
    unsigned char *memory; /* GUARD_BYTE, except at the inputs' elements */
    size_t size;
} composite_call;

const char *composite_name(composite_form form);
bool composite_is_optional(composite_form form, int operand);

/* With any dtype, activation and shape. */
composite_recipe composite_draw_recipe(composite_form form, unsigned features,
                                       int64_t most_elements, random_state *rng);

/* A valid call, with its inputs filled in. */
composite_call composite_new(const composite_recipe *recipe, random_state *rng);
composite_call composite_clone(const composite_call *call);
void composite_free(composite_call *call);

/* A call that must give the same results in the simplest way: dense, unshared inputs of the type
 * that it computes in, with nothing broadcast but the slope, and no output omitted. */
composite_call composite_plain_twin(const composite_call *call);

bool composite_computes_in_f64(const composite_call *call);

/* Makes the call on `memory`, which is the call's own or a copy that the context can reach. */
sg_status composite_call_at(const composite_call *call, const sg_context *ctx, void *memory);

/* On its own memory. Ends the program if the call is refused. */
void composite_run(const composite_call *call, const sg_context *ctx);

/* Compares the outputs that `call` has, bit for bit, and prints the first difference. */
bool composite_outputs_match(const composite_call *call, const composite_call *right);

void composite_describe(const composite_call *call);

#endif
