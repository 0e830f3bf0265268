/* No expression here draws twice: C leaves the order of two calls to the compiler. */
#include "tests/support/composites.h"

#include "tests/support/inputs.h"
#include "tests/support/tap.h"

#include <inttypes.h>
#include <string.h>

typedef enum { WHOLE, SLOPE, GATES, BIAS } shape_role;

#define GRU_NAMES "input_gates", "hidden_gates", "input_bias", "hidden_bias", "h"
#define GRU_ROLES GATES, GATES, BIAS, BIAS, WHOLE

/* clang-format off */
static const struct {
    const char *name;
    int inputs, operands;
    const char *operand_names[MAX_COMPOSITE_OPERANDS];
    shape_role roles[MAX_COMPOSITE_OPERANDS];
    bool optional[MAX_COMPOSITE_OPERANDS];
} forms[COMPOSITE_FORMS] = {
    [PRELU_FORWARD] = {"prelu_forward", 2, 3, {"x", "slope", "y"}, {WHOLE, SLOPE, WHOLE}, {0}},
    [PRELU_BACKWARD] = {"prelu_backward", 3, 5, {"x", "slope", "dy", "dx", "dslope"},
                        {WHOLE, SLOPE, WHOLE, WHOLE, SLOPE}, {0, 0, 0, 1, 1}},
    [GATED_FORWARD] = {"gated_forward", 2, 3, {"a", "b", "y"}, {WHOLE, WHOLE, WHOLE}, {0}},
    [GATED_BACKWARD] = {"gated_backward", 3, 5, {"a", "b", "dy", "da", "db"},
                        {WHOLE, WHOLE, WHOLE, WHOLE, WHOLE}, {0, 0, 0, 1, 1}},
    [GRU_FORWARD] = {"gru_cell_forward", 5, 6, {GRU_NAMES, "h_next"},
                     {GRU_ROLES, WHOLE}, {0, 0, 1, 1, 0, 0}},
    [GRU_BACKWARD] = {"gru_cell_backward", 6, 11,
                      {GRU_NAMES, "dh_next",
                       "dinput_gates", "dhidden_gates", "dinput_bias", "dhidden_bias", "dh"},
                      {GRU_ROLES, WHOLE, GRU_ROLES}, {0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 1}},
};
/* clang-format on */

const char *composite_name(composite_form form)
{
    return forms[form].name;
}

bool composite_is_optional(composite_form form, int operand)
{
    return forms[form].optional[operand];
}

/* Building ---------------------------------------------------------------------------------- */

static bool sometimes(unsigned features, unsigned feature, random_state *rng)
{
    return features & feature && random_one_in(rng, 2);
}

composite_recipe composite_draw_recipe(composite_form form, unsigned features,
                                       int64_t most_elements, random_state *rng)
{
    composite_recipe recipe = {.form = form, .features = features};
    if (form >= GATED_FORWARD && (form < GRU_FORWARD || !random_one_in(rng, 4)))
        recipe.activation =
            sg_activation_name((sg_activation_kind)random_integer(rng, 1, activation_count()));
    recipe.dtype = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
    recipe.ndim = form >= GRU_FORWARD ? 2 : (int)random_integer(rng, features & EMPTY ? 1 : 0, 5);
    sg_tensor drawn = view_draw_shape(recipe.ndim, most_elements, rng);
    memcpy(recipe.shape, drawn.shape, sizeof recipe.shape);
    if (features & EMPTY)
        recipe.shape[random_integer(rng, 0, recipe.ndim - 1)] = 0;
    recipe.slope_axes = (unsigned)random_integer(rng, 0, (1 << recipe.ndim) - 1);
    return recipe;
}

static sg_tensor shape_for(shape_role role, const composite_recipe *recipe)
{
    sg_tensor view = {.dtype = recipe->dtype};
    for (int axis = role == BIAS; axis < recipe->ndim; axis++) {
        bool shared = role == SLOPE && !(recipe->slope_axes >> axis & 1);
        /* Leading axes of a slope are left out, and later ones are 1. */
        if (!shared || view.ndim > 0)
            view.shape[view.ndim++] = shared ? 1 : recipe->shape[axis];
    }
    if (role == GATES || role == BIAS)
        view.shape[view.ndim - 1] *= 3;
    return view;
}

/* The GRU does not broadcast. PReLU's dy does not, so that the shape survives without dx. */
static bool may_broadcast(composite_form form, int operand)
{
    return form < GRU_FORWARD && operand < forms[form].inputs &&
           (form >= GATED_FORWARD || operand == PRELU_X);
}

static void give_memory(composite_call *call, unsigned features, random_state *rng)
{
    size_t offsets[MAX_COMPOSITE_OPERANDS] = {0};
    call->size = 0;
    for (int i = 0; i < call->operands; i++) {
        sg_tensor *view = &call->tensors[i];
        bool strided = sometimes(features, STRIDED, rng);
        view_span span = view_draw_strides(view, strided, strided && i < call->inputs, rng);
        size_t element = (size_t)dtype_size(view->dtype);
        size_t unit = features & ALIGNED ? 16 : element;
        call->size += (unit - call->size % unit) % unit;
        offsets[i] = call->size + (size_t)(GUARD_ELEMENTS + span.first) * element;
        call->size += (size_t)(GUARD_ELEMENTS + span.length + GUARD_ELEMENTS) * element;
    }
    call->memory = memset(allocate((int64_t)call->size, 1), GUARD_BYTE, call->size);
    for (int i = 0; i < call->operands; i++)
        call->tensors[i].data = call->memory + offsets[i];
}

static bool may_share(const composite_call *call, int input, int output)
{
    const shape_role *roles = forms[call->form].roles;
    bool is_sum = tensor_count(&call->tensors[output]) != tensor_count(&call->whole);
    return roles[input] == roles[output] && !(roles[output] == SLOPE && is_sum);
}

static void omit_operands(composite_call *call, random_state *rng)
{
    for (int i = 0; i < call->operands; i++)
        call->omitted[i] = forms[call->form].optional[i] && random_one_in(rng, 3);
    if (call->omitted[call->inputs])
        call->omitted[call->inputs + 1] = false;
}

composite_call composite_new(const composite_recipe *recipe, random_state *rng)
{
    composite_form form = recipe->form;
    unsigned features = recipe->features;
    composite_call call = {
        .form = form,
        .name = forms[form].name,
        .inputs = forms[form].inputs,
        .operands = forms[form].operands,
        .operand_names = forms[form].operand_names,
        .has_act = recipe->activation != NULL,
        .act = operation_named(CALL_FORWARD, recipe->activation ? recipe->activation : "tanh").act,
        .whole = shape_for(WHOLE, recipe),
    };
    if (call.has_act && features & WIDENED && random_one_in(rng, 4))
        call.act.accumulate = SG_F64;
    if (features & OMISSIONS)
        omit_operands(&call, rng);
    for (int i = 0; i < call.operands; i++) {
        call.tensors[i] = shape_for(forms[form].roles[i], recipe);
        if (features & MIXED_DTYPES && random_one_in(rng, 4))
            call.tensors[i].dtype = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
        if (may_broadcast(form, i) && sometimes(features, BROADCAST, rng))
            view_shrink(&call.tensors[i], rng);
    }
    give_memory(&call, features, rng);

    for (int output = call.inputs; features & IN_PLACE && output < call.operands; output++) {
        int input = (int)random_integer(rng, 0, call.inputs - 1);
        if (may_share(&call, input, output))
            call.tensors[input] = call.tensors[output];
    }
    for (const sg_tensor *input = call.tensors; input < call.tensors + call.inputs; input++)
        for (int64_t index = 0; index < tensor_count(input); index++)
            tensor_set(input, input, index, inputs_draw_moderate(rng, features & SPECIAL_VALUES));
    return call;
}

/* Without a copy of the memory. */
static composite_call moved_to(const composite_call *call, void *memory)
{
    composite_call moved = *call;
    moved.memory = memory;
    for (int i = 0; i < call->operands; i++)
        if (call->tensors[i].data)
            moved.tensors[i].data =
                moved.memory + ((unsigned char *)call->tensors[i].data - call->memory);
    return moved;
}

composite_call composite_clone(const composite_call *call)
{
    return moved_to(call, memcpy(allocate((int64_t)call->size, 1), call->memory, call->size));
}

void composite_free(composite_call *call)
{
    free(call->memory);
}

bool composite_computes_in_f64(const composite_call *call)
{
    bool wide = call->has_act && call->act.accumulate == SG_F64;
    for (int i = 0; i < call->operands; i++)
        wide |= !call->omitted[i] && call->tensors[i].dtype == SG_F64;
    return wide;
}

composite_call composite_plain_twin(const composite_call *call)
{
    composite_call twin = *call;
    for (int i = 0; i < call->operands; i++) {
        if (i < call->inputs && forms[call->form].roles[i] == WHOLE)
            twin.tensors[i] = call->whole;
        if (i < call->inputs || call->omitted[i])
            twin.tensors[i].dtype = composite_computes_in_f64(call) ? SG_F64 : SG_F32;
        twin.omitted[i] &= i < call->inputs;
    }
    give_memory(&twin, 0, NULL);
    for (int i = 0; i < call->inputs; i++) {
        const sg_tensor *input = &twin.tensors[i];
        for (int64_t index = 0; index < tensor_count(input); index++)
            tensor_set(input, input, index, tensor_get(&call->tensors[i], input, index));
    }
    return twin;
}

/* Running ----------------------------------------------------------------------------------- */

sg_status composite_call_at(const composite_call *call, const sg_context *ctx, void *memory)
{
    composite_call moved = moved_to(call, memory);
    const sg_activation *act = call->has_act ? &call->act : NULL;
    const sg_tensor *t[MAX_COMPOSITE_OPERANDS] = {NULL};
    for (int i = 0; i < call->operands; i++)
        t[i] = call->omitted[i] ? NULL : &moved.tensors[i];
    switch (call->form) {
    case PRELU_FORWARD:
        return sg_prelu_forward(ctx, t[0], t[1], t[2]);
    case PRELU_BACKWARD:
        return sg_prelu_backward(ctx, t[0], t[1], t[2], t[3], t[4]);
    case GATED_FORWARD:
        return sg_gated_forward(ctx, act, t[0], t[1], t[2]);
    case GATED_BACKWARD:
        return sg_gated_backward(ctx, act, t[0], t[1], t[2], t[3], t[4]);
    case GRU_FORWARD:
        return sg_gru_cell_forward(ctx, act, t[0], t[1], t[2], t[3], t[4], t[5]);
    default:
        return sg_gru_cell_backward(ctx, act, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8],
                                    t[9], t[10]);
    }
}

void composite_run(const composite_call *call, const sg_context *ctx)
{
    if (composite_call_at(call, ctx, call->memory) != SG_OK) {
        composite_describe(call);
        tap_bail_out("%s refused a valid call: %s", call->name, sg_last_error());
    }
}

bool composite_outputs_match(const composite_call *call, const composite_call *right)
{
    for (int i = call->inputs; i < call->operands; i++) {
        const sg_tensor *out = &call->tensors[i];
        int64_t count = call->omitted[i] ? 0 : tensor_count(out);
        for (int64_t index = 0; index < count; index++) {
            double result = tensor_get(out, out, index);
            double expected = tensor_get(&right->tensors[i], out, index);
            if (!same_value(result, expected)) {
                tap_diag("element %" PRId64 " of %s is %a, and should be %a", index,
                         call->operand_names[i], result, expected);
                composite_describe(call);
                return false;
            }
        }
    }
    return true;
}

void composite_describe(const composite_call *call)
{
    tap_diag("  in %s with %s, computing in %s", call->name,
             call->has_act ? sg_activation_name(call->act.kind) : "no descriptor",
             composite_computes_in_f64(call) ? "f64" : "f32");
    for (int i = 0; i < call->operands; i++)
        if (!call->omitted[i])
            tensor_describe(call->operand_names[i], &call->tensors[i]);
}
