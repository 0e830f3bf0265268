/* PReLU, the gated product and the GRU cell compute what specgrad.h says, as far as that can be
 * told without MPFR: from the scalar header, and from differences of their own forward passes. */
#include "tests/support/composites.h"
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"

#include <inttypes.h>

enum { COUNT = 400, BATCH = 3, HIDDEN = 5 };

static double input_at(const composite_call *call, int operand, int64_t index)
{
    return tensor_get(&call->tensors[operand], &call->whole, index);
}

/* The scalar header ------------------------------------------------------------------------- */

/* PReLU is leaky_relu with each element's own slope, which the header takes only if finite. */
static double prelu_pass(operation *leaky, bool wide, double x, double slope, double dy)
{
    leaky->act.param[0] = slope;
    if (isfinite(slope) || isnan(x))
        return header_pass(leaky, wide, x, dy);
    double factor = leaky->form == CALL_FORWARD ? x : dy;
    return x > 0 ? factor : slope * factor;
}

static void expect_element(const composite_call *call, operation *passes, int64_t index,
                           double *out)
{
    bool wide = composite_computes_in_f64(call);
    double first = input_at(call, 0, index), second = input_at(call, 1, index);
    double dy = input_at(call, call->inputs - 1, index);
    switch (call->form) {
    case PRELU_FORWARD:
        out[0] = prelu_pass(&passes[0], wide, first, second, 1);
        break;
    case PRELU_BACKWARD:
        out[0] = prelu_pass(&passes[1], wide, first, second, dy);
        out[1] = first > 0 ? 0 : multiply(wide, first, dy);
        break;
    case GATED_FORWARD:
        out[0] = multiply(wide, header_pass(&passes[0], wide, first, 1), second);
        break;
    default:
        out[0] = header_pass(&passes[1], wide, first, multiply(wide, dy, second));
        out[1] = multiply(wide, dy, header_pass(&passes[0], wide, first, 1));
    }
}

static bool gives_header_bits(composite_form form, const char *activation, sg_dtype dtype)
{
    random_state rng = random_named(activation);
    composite_recipe recipe = {form,
                               form >= GATED_FORWARD ? activation : NULL,
                               dtype,
                               .ndim = 1,
                               .shape = {form >= GATED_FORWARD ? COUNT : 50 * COUNT},
                               .slope_axes = 1,
                               .features = SPECIAL_VALUES};
    operation passes[] = {operation_named(CALL_FORWARD, activation),
                          operation_named(CALL_BACKWARD, activation)};
    composite_call call = composite_new(&recipe, &rng), right = composite_clone(&call);
    composite_run(&call, NULL);
    for (int64_t index = 0; index < tensor_count(&call.whole); index++) {
        double out[2] = {0};
        expect_element(&right, passes, index, out);
        for (int i = right.inputs; i < right.operands; i++)
            tensor_set(&right.tensors[i], &right.whole, index, out[i - right.inputs]);
    }
    bool matches = composite_outputs_match(&call, &right);
    composite_free(&call);
    composite_free(&right);
    return matches;
}

static bool both_give_header_bits(composite_form forward, const char *activation)
{
    bool matches = true;
    for (sg_dtype dtype = SG_F16; matches && dtype <= SG_F64; dtype++)
        matches = gives_header_bits(forward, activation, dtype) &&
                  gives_header_bits(forward + 1, activation, dtype);
    return matches;
}

/* Finite differences ------------------------------------------------------------------------ */

/* The sum of the forward's output times the upstream gradient, on a backward call's inputs. */
static double loss_of(const composite_call *backward)
{
    composite_call forward = *backward;
    const sg_tensor *upstream = &backward->tensors[backward->inputs - 1];
    forward.form--;
    forward.operands = forward.inputs--;
    /* The gradient of x, a or h has the output's shape, and lends its memory to a copy. */
    int lender = backward->form == GRU_BACKWARD ? GRU_H : 0;
    forward.tensors[forward.inputs] = backward->tensors[backward->inputs + lender];
    forward = composite_clone(&forward);
    composite_run(&forward, NULL);

    double loss = 0;
    for (int64_t index = 0; index < tensor_count(upstream); index++)
        loss += input_at(&forward, forward.inputs, index) * tensor_get(upstream, upstream, index);
    composite_free(&forward);
    return loss;
}

static bool gradient_matches(const composite_call *call, int variable, int64_t index)
{
    /* Truncation goes as step^2, and rounding as 1e-16 / step times a loss of up to 1e3. */
    const double step = 1e-6, tolerance = 1e-6;
    const sg_tensor *input = &call->tensors[variable];
    double value = tensor_get(input, input, index);
    tensor_set(input, input, index, value + step);
    double above = loss_of(call);
    tensor_set(input, input, index, value - step);
    double difference = (above - loss_of(call)) / (2 * step);
    tensor_set(input, input, index, value);

    double gradient = tensor_get(&call->tensors[call->inputs + variable], input, index);
    if (fabs(gradient - difference) <= tolerance * (1 + fabs(gradient)))
        return true;
    tap_diag("element %" PRId64 " of %s is %.17g, but differences give %.17g", index,
             call->operand_names[call->inputs + variable], gradient, difference);
    return false;
}

static void test_differences(composite_form form, const char *activation)
{
    random_state rng = random_named(composite_name(form));
    bool matches = true;
    for (unsigned axes = 0; matches && axes < 4; axes++) {
        composite_recipe recipe = {form, activation,      SG_F64,
                                   2,    {BATCH, HIDDEN}, .slope_axes = axes};
        composite_call call = composite_new(&recipe, &rng);
        composite_run(&call, NULL);
        for (int variable = 0; variable < call.inputs - 1; variable++)
            for (int64_t index = 0; index < tensor_count(&call.tensors[variable]); index++)
                matches = matches && gradient_matches(&call, variable, index);
        composite_free(&call);
    }
    tap_ok(matches, "%s with %s matches differences of its forward", composite_name(form),
           activation ? activation : "no descriptor");
}

/* The descriptor ---------------------------------------------------------------------------- */

static composite_call run_cell(composite_form form, const char *activation, sg_dtype dtype)
{
    random_state rng = random_seeded(1);
    composite_recipe recipe = {form, activation, dtype, .ndim = 2, .shape = {BATCH, COUNT}};
    composite_call call = composite_new(&recipe, &rng);
    composite_run(&call, NULL);
    return call;
}

static void test_candidate_activation(composite_form form, sg_dtype dtype)
{
    composite_call by_default = run_cell(form, NULL, dtype);
    composite_call with_tanh = run_cell(form, "tanh", dtype);
    composite_call with_selu = run_cell(form, "selu", dtype);
    tap_ok(composite_outputs_match(&by_default, &with_tanh), "%s in %s takes tanh by default",
           by_default.name, dtype_name(dtype));

    const sg_tensor *out = &with_tanh.tensors[with_tanh.inputs];
    int64_t changed = 0;
    for (int64_t index = 0; index < tensor_count(out); index++)
        changed += tensor_get(out, out, index) !=
                   tensor_get(&with_selu.tensors[with_selu.inputs], out, index);
    tap_ok(2 * changed > tensor_count(out), "selu changes most of what %s gives in %s",
           by_default.name, dtype_name(dtype));
    composite_free(&by_default);
    composite_free(&with_tanh);
    composite_free(&with_selu);
}

static void test_whole_descriptor_applies(void)
{
    sg_activation act = operation_named(CALL_FORWARD, "relu6").act;
    act.param[0] = 2;
    act.nan_policy = SG_NAN_SUPPRESS;
    float a[] = {NAN, 5}, b[] = {3, 3}, y[] = {NAN, NAN};
    sg_tensor views[] = {sg_tensor_vector(a, SG_F32, 2), sg_tensor_vector(b, SG_F32, 2),
                         sg_tensor_vector(y, SG_F32, 2)};
    tap_ok(sg_gated_forward(NULL, &act, &views[0], &views[1], &views[2]) == SG_OK && y[0] == 0 &&
               y[1] == 6,
           "a gated product follows the descriptor's parameters and NaN policy");

    /* r = z = 1/2 and h = 0, so h_next is half of f(a). */
    float input[] = {0, 0, 0, 0, NAN, 5}, zeros[6] = {0};
    sg_tensor gates[] = {sg_tensor_vector(input, SG_F32, 6), sg_tensor_vector(zeros, SG_F32, 6)};
    sg_tensor h = sg_tensor_vector(zeros, SG_F32, 2);
    tap_ok(sg_gru_cell_forward(NULL, &act, &gates[0], &gates[1], NULL, NULL, &h, &views[2]) ==
                   SG_OK &&
               y[0] == 0 && y[1] == 1,
           "a GRU cell follows the descriptor's parameters and NaN policy");
}

static void test_empty_batch(composite_form form, int first_sum, int sums)
{
    random_state rng = random_seeded(1);
    composite_recipe recipe = {form, NULL, SG_F32, 2, {0, COUNT}, .slope_axes = 2};
    composite_call call = composite_new(&recipe, &rng);
    composite_run(&call, NULL);
    bool zero = true;
    for (int i = call.inputs + first_sum; i < call.inputs + first_sum + sums; i++)
        for (int64_t index = 0; index < tensor_count(&call.tensors[i]); index++)
            zero &= same_value(tensor_get(&call.tensors[i], &call.tensors[i], index), 0);
    tap_ok(zero, "the sums of %s over an empty batch are 0", call.name);
    composite_free(&call);
}

int main(void)
{
    tap_ok(both_give_header_bits(PRELU_FORWARD, "leaky_relu"),
           "PReLU gives the bits of leaky_relu with each element's slope");
    for (sg_activation_kind kind = 1; sg_activation_name(kind); kind++)
        tap_ok(both_give_header_bits(GATED_FORWARD, sg_activation_name(kind)),
               "a product gated by %s gives the header's bits", sg_activation_name(kind));

    static const char *const activations[] = {"selu", "relu", "sigmoid", "silu", "gelu"};
    test_differences(PRELU_BACKWARD, NULL);
    test_differences(GRU_BACKWARD, NULL);
    for (int i = 0; i < LENGTH(activations); i++) {
        test_differences(GATED_BACKWARD, activations[i]);
        test_differences(GRU_BACKWARD, activations[i]);
    }

    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        test_candidate_activation(GRU_FORWARD, dtype);
        test_candidate_activation(GRU_BACKWARD, dtype);
    }
    test_whole_descriptor_applies();
    test_empty_batch(PRELU_BACKWARD, PRELU_SLOPE, 1);
    test_empty_batch(GRU_BACKWARD, GRU_INPUT_BIAS, 2);
    return tap_finish();
}
