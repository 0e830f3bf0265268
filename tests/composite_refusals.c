/* A bad call of PReLU, the gated product or the GRU cell returns the documented status, names the
 * argument at fault, and writes nothing. */
#include "tests/support/composites.h"
#include "tests/support/refusal.h"
#include "tests/support/tap.h"

#include <string.h>

/* PReLU's slope varies along the last axis alone, so that dslope is a sum, or along both. */
enum { SUMMED_SLOPE = 2, FULL_SLOPE = 3 };

static composite_call valid_call(composite_form form, unsigned slope_axes)
{
    random_state rng = random_seeded(1);
    const char *activation = form >= GATED_FORWARD ? "celu" : NULL;
    composite_recipe recipe = {form, activation, SG_F32, 2, {3, 4}, .slope_axes = slope_axes};
    return composite_new(&recipe, &rng);
}

/* Frees the call. */
static bool is_refused(composite_call *call, sg_status right, const char *culprit)
{
    composite_call before = composite_clone(call);
    forget_last_refusal();
    bool refused = is_refusal(composite_call_at(call, NULL, call->memory), right, culprit);
    bool untouched = memcmp(call->memory, before.memory, call->size) == 0;
    if (!refused || !untouched)
        tap_diag("  from %s, which %s", call->name,
                 untouched ? "wrote nothing" : "wrote to memory");
    composite_free(&before);
    composite_free(call);
    return refused && untouched;
}

/* Tensors ----------------------------------------------------------------------------------- */

typedef enum {
    MISSING,
    NO_DATA,
    NO_DTYPE,
    MISALIGNED,
    TOO_MANY_AXES,
    NEGATIVE_EXTENT,
    HUGE_STRIDE,
    SHORT_ROWS,
    FEW_ROWS,
    FOLDED,
    SHIFTED_ONTO_OUTPUT,
    FAULT_COUNT
} tensor_fault;

static const struct {
    const char *name;
    sg_status status;
} tensor_faults[FAULT_COUNT] = {
    [MISSING] = {"a required tensor that is NULL", SG_BAD_ARGUMENT},
    [NO_DATA] = {"NULL data", SG_BAD_ARGUMENT},
    [NO_DTYPE] = {"dtype 0", SG_BAD_ARGUMENT},
    [MISALIGNED] = {"misaligned data", SG_BAD_ARGUMENT},
    [TOO_MANY_AXES] = {"an ndim of 9", SG_BAD_SHAPE},
    [NEGATIVE_EXTENT] = {"a negative extent", SG_BAD_SHAPE},
    [HUGE_STRIDE] = {"an offset that overflows", SG_BAD_SHAPE},
    [SHORT_ROWS] = {"rows that are one element short", SG_BAD_SHAPE},
    [FEW_ROWS] = {"too few rows", SG_BAD_SHAPE},
    [FOLDED] = {"an output that overlaps itself", SG_OVERLAP},
    [SHIFTED_ONTO_OUTPUT] = {"a partial overlap with an output", SG_OVERLAP},
};

/* Returns false if the fault does not apply to the operand. */
static bool spoil(composite_call *call, int operand, tensor_fault fault)
{
    sg_tensor *tensor = &call->tensors[operand];
    int last = tensor->ndim - 1;
    switch (fault) {
    case MISSING:
        call->omitted[operand] = true;
        return !composite_is_optional(call->form, operand);
    case NO_DATA:
        tensor->data = NULL;
        return true;
    case NO_DTYPE:
        tensor->dtype = 0;
        return true;
    case MISALIGNED:
        tensor->data = (char *)tensor->data + 2;
        return true;
    case TOO_MANY_AXES:
        tensor->ndim = 9;
        return true;
    case NEGATIVE_EXTENT:
        tensor->shape[last] *= -1;
        return true;
    case HUGE_STRIDE:
        tensor->strides[last] = INT64_MAX / 2;
        return true;
    case SHORT_ROWS:
        tensor->shape[last]--;
        return true;
    case FEW_ROWS:
        tensor->shape[0]--;
        return tensor->ndim == 2;
    case FOLDED:
        tensor->strides[last] = 0;
        return operand >= call->inputs;
    default:
        tensor->data = (float *)call->tensors[call->operands - 1].data + 1;
        return operand != call->operands - 1;
    }
}

static void test_tensor_fault(composite_form form, tensor_fault fault)
{
    bool refused = true;
    for (unsigned slope_axes = SUMMED_SLOPE; slope_axes <= FULL_SLOPE; slope_axes++) {
        for (int operand = 0; operand < MAX_COMPOSITE_OPERANDS; operand++) {
            composite_call call = valid_call(form, slope_axes);
            if (operand < call.operands && spoil(&call, operand, fault))
                refused &=
                    is_refused(&call, tensor_faults[fault].status, call.operand_names[operand]);
            else
                composite_free(&call);
        }
    }
    tap_ok(refused, "%s refuses %s", composite_name(form), tensor_faults[fault].name);
}

static void test_two_outputs(composite_form form)
{
    composite_call call = valid_call(form, FULL_SLOPE);
    int first = call.inputs, second = first + 1;
    call.tensors[first] = call.tensors[second];
    tap_ok(is_refused(&call, SG_OVERLAP, call.operand_names[second]),
           "%s refuses one view for two outputs", composite_name(form));

    call = valid_call(form, FULL_SLOPE);
    call.omitted[first] = call.omitted[second] = true;
    tap_ok(is_refused(&call, SG_BAD_ARGUMENT, call.operand_names[first]),
           "%s refuses to go without its first two outputs", composite_name(form));
}

static void test_prelu_sums(void)
{
    composite_call call = valid_call(PRELU_BACKWARD, SUMMED_SLOPE);
    int dslope = call.inputs + PRELU_SLOPE;
    call.tensors[dslope] = call.tensors[PRELU_SLOPE];
    tap_ok(is_refused(&call, SG_OVERLAP, "dslope"), "a summed dslope may not be an input");

    call = valid_call(PRELU_BACKWARD, SUMMED_SLOPE);
    call.tensors[dslope].shape[0] = 1;
    tap_ok(is_refused(&call, SG_BAD_SHAPE, "dslope"), "dslope may not be smaller than the slope");

    call = valid_call(PRELU_BACKWARD, SUMMED_SLOPE);
    call.omitted[call.inputs + PRELU_X] = true;
    call.tensors[call.inputs - 1].shape[0]--;
    tap_ok(is_refused(&call, SG_BAD_SHAPE, "dy"), "without dx, PReLU's inputs must still agree");
}

static void test_cell_shapes(composite_form form)
{
    composite_call call = valid_call(form, 0);
    call.tensors[GRU_HIDDEN_BIAS] = call.tensors[GRU_HIDDEN_GATES];
    tap_ok(is_refused(&call, SG_BAD_SHAPE, "hidden_bias"), "%s refuses a bias with two axes",
           composite_name(form));

    call = valid_call(form, 0);
    call.tensors[GRU_INPUT_GATES] = call.tensors[GRU_H];
    tap_ok(is_refused(&call, SG_BAD_SHAPE, "input_gates"), "%s refuses gates as narrow as h",
           composite_name(form));

    call = valid_call(form, 0);
    call.tensors[GRU_H].ndim = 0;
    tap_ok(is_refused(&call, SG_BAD_SHAPE, "h"), "%s refuses an h without axes",
           composite_name(form));
}

/* Descriptors ------------------------------------------------------------------------------- */

#define CELU .kind = SG_ACT_CELU, .accumulate = SG_F32

static const struct {
    const char *name, *culprit;
    sg_activation act;
} descriptor_faults[] = {
    {"a zeroed descriptor", "kind", {0}},
    {"an invalid parameter", "alpha", {CELU, .param = {0}, .result_scale = 1}},
    {"a parameter that rounds to 0", "alpha", {CELU, .param = {1e-60}, .result_scale = 1}},
    {"a scaled result", "result_scale", {CELU, .param = {1}, .result_scale = 2}},
    {"a blend", "prior_scale", {CELU, .param = {1}, .result_scale = 1, .prior_scale = 1}},
    {"a reserved word", "reserved", {CELU, .param = {1}, .result_scale = 1, .reserved = {1}}},
};

static void test_descriptors(composite_form form)
{
    for (int i = 0; i < LENGTH(descriptor_faults); i++) {
        composite_call call = valid_call(form, 0);
        call.act = descriptor_faults[i].act;
        tap_ok(is_refused(&call, SG_BAD_ARGUMENT, descriptor_faults[i].culprit), "%s refuses %s",
               composite_name(form), descriptor_faults[i].name);
    }
    if (form < GRU_FORWARD) {
        composite_call call = valid_call(form, 0);
        call.has_act = false;
        tap_ok(is_refused(&call, SG_BAD_ARGUMENT, "act"), "%s refuses a NULL descriptor",
               composite_name(form));
    }
}

int main(void)
{
    for (composite_form form = PRELU_FORWARD; form < COMPOSITE_FORMS; form++) {
        for (tensor_fault fault = MISSING; fault < FAULT_COUNT; fault++)
            test_tensor_fault(form, fault);
        if (form >= GATED_FORWARD)
            test_descriptors(form);
    }
    test_two_outputs(PRELU_BACKWARD);
    test_two_outputs(GATED_BACKWARD);
    test_two_outputs(GRU_BACKWARD);
    test_prelu_sums();
    test_cell_shapes(GRU_FORWARD);
    test_cell_shapes(GRU_BACKWARD);
    return tap_finish();
}
