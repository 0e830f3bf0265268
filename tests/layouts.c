/* Property test of the iteration plan: on random views, a call writes what a naive loop would,
 * and no other byte. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"
#include "tests/support/views.h"

#include <string.h>

enum {
    BLENDED = FIRST_OTHER_FEATURE,
    EVERYTHING = STRIDED | BROADCAST | MIXED_DTYPES | IN_PLACE | BLENDED
};

typedef struct {
    const char *name;
    unsigned features;
    int least_ndim, most_ndim;
    int most_elements;
    int cases;
} family;

static const family families[] = {
    {"dense tensors", 0, 1, 4, 3000, 40},
    {"permuted, reversed and spaced axes", STRIDED, 1, 4, 1500, 100},
    {"broadcast inputs", BROADCAST, 1, 4, 1500, 100},
    {"mixed dtypes", MIXED_DTYPES, 1, 2, 1500, 100},
    {"outputs in place", IN_PLACE, 1, 3, 3000, 60},
    {"0-d tensors", EVERYTHING, 0, 0, 1, 100},
    {"empty tensors", EVERYTHING | EMPTY, 1, MAX_AXES, 100, 100},
    {"all of these at once, on up to 8 axes", EVERYTHING, 1, MAX_AXES, 600, 400},
    {"all of these at once, on many blocks and threads", EVERYTHING, 1, 3, 150000, 8},
};

/* The allocation behind a view, with guard elements at both ends. */
typedef struct {
    unsigned char *bytes, *before_call;
    int64_t size;
} buffer;

/* Gives a shape strides and memory. */
static buffer lay_out(sg_tensor *view, bool strided, bool may_repeat, random_state *rng)
{
    view_span span = view_draw_strides(view, strided, may_repeat, rng);
    buffer memory = {.size =
                         (GUARD_ELEMENTS + span.length + GUARD_ELEMENTS) * dtype_size(view->dtype)};
    memory.bytes = memset(allocate(memory.size, 1), GUARD_BYTE, (size_t)memory.size);
    memory.before_call = allocate(memory.size, 1);
    view->data = memory.bytes + (GUARD_ELEMENTS + span.first) * dtype_size(view->dtype);
    return memory;
}

static void draw_operands(const operation *op, const family *f, random_state *rng,
                          sg_tensor *operands, buffer *buffers)
{
    sg_tensor shape = view_draw_shape((int)random_integer(rng, f->least_ndim, f->most_ndim),
                                      f->most_elements, rng);
    /* An empty row has no value. */
    bool has_value = operand_is_row_value(op, op->operands - 1);
    if (f->features & EMPTY && has_value && shape.ndim == 1)
        shape.shape[shape.ndim++] = 3;
    if (f->features & EMPTY)
        shape.shape[random_integer(rng, 0, shape.ndim - 1 - has_value)] = 0;
    shape.dtype = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
    for (int i = 0; i < op->operands; i++) {
        operands[i] = shape;
        if (f->features & MIXED_DTYPES && random_one_in(rng, 2))
            operands[i].dtype = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
        bool broadcast = f->features & BROADCAST && i < op->inputs && random_one_in(rng, 2);
        if (broadcast)
            view_shrink(&operands[i], rng);
        operand_fit_shape(op, i, &shape, &operands[i]);
        bool strided = f->features & STRIDED && !random_one_in(rng, 4);
        buffers[i] = lay_out(&operands[i], strided, broadcast, rng);
    }
    for (int i = op->inputs; f->features & IN_PLACE && i < op->operands; i++)
        if (random_one_in(rng, 2) && !operand_is_row_value(op, i))
            operands[random_integer(rng, 0, op->inputs - 1)] = operands[i];
}

static void draw_options(sg_activation *act, random_state *rng)
{
    if (random_one_in(rng, 4))
        act->accumulate = SG_F64;
    if (random_one_in(rng, 3))
        act->result_scale = random_uniform(rng, -2, 2);
    if (random_one_in(rng, 3))
        act->prior_scale = random_uniform(rng, -2, 2);
}

/* Blanks an output's elements, so that what is left must not change. */
static void erase_output(const sg_tensor *out, const buffer *memory)
{
    size_t size = (size_t)dtype_size(out->dtype);
    for (int64_t index = 0; index < tensor_count(out); index++) {
        ptrdiff_t offset = (unsigned char *)tensor_element(out, out, index) - memory->bytes;
        memset(memory->bytes + offset, 0, size);
        memset(memory->before_call + offset, 0, size);
    }
}

static bool case_holds(operation op, const family *f, random_state *rng)
{
    sg_tensor operands[MAX_TENSORS] = {0};
    buffer buffers[MAX_TENSORS] = {0};
    if (f->features & BLENDED)
        draw_options(&op.act, rng);
    op = operation_draw_options(&op, rng);
    draw_operands(&op, f, rng, operands, buffers);
    const sg_tensor *out = &operands[op.inputs];
    for (int64_t index = 0; index < tensor_count(out); index++)
        tensor_set(out, out, index, random_uniform(rng, -4, 4));
    inputs_fill(&op, operands, rng);
    for (int i = 0; i < op.operands; i++)
        memcpy(buffers[i].before_call, buffers[i].bytes, (size_t)buffers[i].size);

    sg_context *ctx = context_with_threads((int)random_integer(rng, 1, 3));
    bool holds = call_matches_reference(&op, ctx, operands);
    sg_context_destroy(ctx);

    for (int i = 0; i < op.operands; i++) {
        if (i >= op.inputs)
            erase_output(&operands[i], &buffers[i]);
        if (memcmp(buffers[i].bytes, buffers[i].before_call, (size_t)buffers[i].size) != 0) {
            tap_diag("%s wrote outside its output, around %s", op.name, op.operand_names[i]);
            operands_describe(&op, operands);
            holds = false;
        }
        free(buffers[i].bytes);
        free(buffers[i].before_call);
    }
    return holds;
}

typedef enum { GRADIENTS, FUNCTIONS, ROW_GRADIENTS, ROW_FUNCTIONS, ACTIVATIONS, GROUPS } group;

static group group_of(const operation *op)
{
    if (operation_is_activation(op))
        return ACTIVATIONS;
    if (operation_is_on_rows(op))
        return gives_gradients(op->call) ? ROW_GRADIENTS : ROW_FUNCTIONS;
    return gives_gradients(op->call) ? GRADIENTS : FUNCTIONS;
}

/* The group's calls take the cases in turn, and each has at least one. */
static void test_family(family f, group calls, const operation *ops)
{
    static const char *const names[] = {"gradients", "functions", "gradients of rows",
                                        "functions of rows", "activations"};
    /* A gradient costs more, and is split among threads sooner. */
    if (calls != ACTIVATIONS && f.most_elements > 20000)
        f.most_elements = 20000;
    if ((calls == FUNCTIONS || calls == ROW_FUNCTIONS) && f.most_elements > 1)
        f.most_elements /= 4;
    random_state rng = random_seeded(f.features * GROUPS + calls);
    bool holds = true;
    for (int cases = 0; holds && cases < f.cases;) {
        for (const operation *op = ops; holds && op->form; op++) {
            if (group_of(op) == calls) {
                holds = case_holds(*op, &f, &rng);
                cases++;
            }
        }
    }
    tap_ok(holds, "%s: only the right elements are written, for %s", names[calls], f.name);
}

int main(void)
{
    operation *ops = default_operations("log_sigmoid");
    for (const family *f = families; f < families + LENGTH(families); f++)
        for (group calls = GRADIENTS; calls < GROUPS; calls++)
            if (f->least_ndim > 0 || (calls != ROW_GRADIENTS && calls != ROW_FUNCTIONS))
                test_family(*f, calls, ops);
    free(ops);
    return tap_finish();
}
