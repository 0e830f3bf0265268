/* Calls to the catalogue's draws behind one signature. */
#ifndef SPECGRAD_TESTS_DRAWS_H
#define SPECGRAD_TESTS_DRAWS_H

#include "harness/calls.h"
#include "harness/random.h"

#include <specgrad/impl/random/support.h>

/* The id of a draw in the catalogue. */
typedef int sampler;

/* The parameters come first. A draw may have no log. */
enum { SHAPE_A, SHAPE_B, DRAWN_X = MAX_ARGUMENTS, DRAWN_LOG, DRAW_OPERANDS };

/* An operand whose dtype is 0 is absent. */
typedef struct {
    sampler kind;
    sg_generator generator;
    sg_tensor tensors[DRAW_OPERANDS];
    char *memory[DRAW_OPERANDS]; /* owned; NULL for an output that is in place */
    int64_t bytes[DRAW_OPERANDS];
} draw_call;

const char *sampler_name(sampler kind);
bool sampler_is_on_rows(sampler kind);

/* The last output operand that the draw has. */
int sampler_last_output(sampler kind);

/* The clamps on x that the manual states. */
sg_impl_clamps clamps_on(sg_impl_domain support, sg_dtype dtype);
double draws_clamp(sampler kind, sg_dtype dtype, double x);

/* Dense operands of zeros, all of one dtype and shape. */
draw_call draws_new(sampler kind, sg_dtype dtype, int64_t rows, int64_t columns);

/* Random dimensions, strides, broadcasting, dtypes, absent outputs, generator and shapes. */
draw_call draws_new_random(sampler kind, int64_t most_elements, random_state *rng);

/* Mostly moderate shapes, and some from the whole range of their dtype. The same on every platform.
 */
void draws_fill_shapes(const draw_call *call, random_state *rng);

/* Gives every element of the first parameter one value, and those of the others another, which a
 * low end negates. They must be dense. */
void draws_set_shapes(const draw_call *call, double first, double others);

/* The first output that is present. */
const sg_tensor *draws_output(const draw_call *call);

/* Passes `generator` in place of the call's own. */
sg_status draws_call_with(const draw_call *call, const sg_context *ctx,
                          const sg_generator *generator);
sg_status draws_call(const draw_call *call, const sg_context *ctx);

/* Ends the program if the call is refused. */
void draws_run(const draw_call *call, const sg_context *ctx);

/* Whether the outputs of `part` have the bits of those of `whole`, from row-major index `first` on.
 * Prints the first difference. */
bool draws_agree(const draw_call *part, const draw_call *whole, int64_t first);

/* The context that a test is drawing in: the default, or else one with f32 accumulation. */
extern const sg_context *draws_context;

/* Runs `tests` with draws_context set to the latter. */
void draws_with_f32_accumulation(void (*tests)(void));

/* For the name of a test: the dtype, and the accumulation if it is not the default. */
const char *draws_format_name(sg_dtype dtype);

void draws_describe(const draw_call *call);
void draws_free(draw_call *call);

#endif
