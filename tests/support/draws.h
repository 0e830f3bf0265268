/* Calls to the three samplers behind one signature. */
#ifndef SPECGRAD_TESTS_DRAWS_H
#define SPECGRAD_TESTS_DRAWS_H

#include "harness/random.h"

#include <specgrad/specgrad.h>

typedef enum { GAMMA_SAMPLER, BETA_SAMPLER, DIRICHLET_SAMPLER, SAMPLERS } sampler;

/* Only Beta has a second shape. */
enum { SHAPE_A, SHAPE_B, DRAWN_X, DRAWN_LOG, DRAW_OPERANDS };

/* An operand whose dtype is 0 is absent. */
typedef struct {
    sampler kind;
    sg_generator generator;
    sg_tensor tensors[DRAW_OPERANDS];
    char *memory[DRAW_OPERANDS]; /* owned; NULL for an output that is in place */
    int64_t bytes[DRAW_OPERANDS];
} draw_call;

const char *sampler_name(sampler kind);

/* The clamps on x that the manual states. */
double draws_floor(sg_dtype dtype);
double draws_ceiling(sampler kind, sg_dtype dtype);

/* Dense operands of zeros, all of one dtype and shape. */
draw_call draws_new(sampler kind, sg_dtype dtype, int64_t rows, int64_t columns);

/* Random dimensions, strides, broadcasting, dtypes, absent outputs, generator and shapes. */
draw_call draws_new_random(sampler kind, int64_t most_elements, random_state *rng);

/* Mostly moderate shapes, and some from the whole range of their dtype. The same on every platform.
 */
void draws_fill_shapes(const draw_call *call, random_state *rng);

/* Gives every element of a dense shape operand one value. */
void draws_set_shape(const draw_call *call, int operand, double value);

/* The first output that is present. */
const sg_tensor *draws_output(const draw_call *call);

sg_status draws_call(const draw_call *call, const sg_context *ctx);

/* Ends the program if the call is refused. */
void draws_run(const draw_call *call, const sg_context *ctx);

/* Whether the outputs of `part` have the bits of those of `whole`, from row-major index `first` on.
 * Prints the first difference. */
bool draws_agree(const draw_call *part, const draw_call *whole, int64_t first);

void draws_describe(const draw_call *call);
void draws_free(draw_call *call);

#endif
