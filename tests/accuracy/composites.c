/* PReLU's sums, the gated product and the GRU cell against MPFR. */
#include "oracle/reference/composites.h"
#include "tests/accuracy/checks.h"
#include "tests/support/composites.h"

#include <inttypes.h>

static const float_format *computing_format(const composite_call *call)
{
    return format_of(composite_computes_in_f64(call) ? SG_F64 : SG_F32);
}

static subject activation_of(const composite_call *call)
{
    return (subject){.pass = PASS_VALUE, .format = computing_format(call), .act = call->act};
}

/* An omitted bias reads as 0. */
static double element(const composite_call *call, int operand, const sg_tensor *like, int64_t index)
{
    return call->omitted[operand] ? 0 : tensor_get(&call->tensors[operand], like, index);
}

/* Judges an output's element as a sum of products of a sigmoid's pass, which has the ordinary
 * bounds, accumulated in the given type. */
static bool is_close(const composite_call *call, int output, int64_t index, expectation right,
                     activation_pass pass, sg_dtype accumulate)
{
    const sg_tensor *out = &call->tensors[output];
    if (call->omitted[output]) {
        return true;
    }
    subject term = activation_subject(SG_ACT_SIGMOID, pass, out->dtype);
    term.act.accumulate = accumulate;
    double result = tensor_get(out, out, index);
    double ulps = excess_ulps(term.format, result, &right);
    if (ulps <= sum_of_products_bound(&term)) {
        return true;
    }
    tap_diag("element %" PRId64 " of %s is %.17g; the right value is %.17g (%.4g ULP of %g)", index,
             call->operand_names[output], result, right.high, ulps, right.size);
    composite_describe(call);
    return false;
}

static bool result_is_close(const composite_call *call, int output, int64_t index,
                            expectation right)
{
    bool forward = call->operands == call->inputs + 1;
    return is_close(call, output, index, right, forward ? PASS_VALUE : PASS_SLOPE,
                    computing_format(call)->dtype);
}

/* Whether a dense output holds the sums of left[i] right[i] over the axes that it lacks. */
static bool sums_are_close(const composite_call *call, int output, const sg_tensor *whole,
                           const double *left, const double *right)
{
    const sg_tensor *out = &call->tensors[output];
    int64_t sums = tensor_count(out);
    int64_t length = tensor_count(whole) / sums;
    double *sorted = allocate(2 * sums * length, sizeof *sorted);
    int64_t *filled = allocate(sums, sizeof *filled);
    for (int64_t index = 0; index < tensor_count(whole); index++) {
        int64_t sum = ((char *)tensor_element(out, whole, index) - (char *)out->data) /
                      dtype_size(out->dtype);
        double *place = &sorted[2 * sum * length + filled[sum]++];
        place[0] = left[index];
        place[length] = right[index];
    }
    bool held = true;
    for (int64_t sum = 0; held && sum < sums; sum++) {
        const double *terms = &sorted[2 * sum * length];
        held =
            is_close(call, output, sum, expect_dot_product(terms, terms + length, (size_t)length),
                     PASS_VALUE, SG_F64);
    }
    free(sorted);
    free(filled);
    return held;
}

static bool dslope_is_close(const composite_call *call)
{
    int64_t count = tensor_count(&call->whole);
    double *x = allocate(2 * count, sizeof *x);
    double *dy = x + count;
    for (int64_t index = 0; index < count; index++) {
        x[index] = fmin(element(call, PRELU_X, &call->whole, index), 0);
        dy[index] = element(call, call->inputs - 1, &call->whole, index);
    }
    bool held = sums_are_close(call, call->inputs + PRELU_SLOPE, &call->whole, x, dy);
    free(x);
    return held;
}

static bool dbias_is_close(const composite_call *call, int gates, int bias)
{
    const sg_tensor *dgates = &call->tensors[call->inputs + gates];
    int64_t count = tensor_count(dgates);
    double *terms = allocate(2 * count, sizeof *terms);
    double *ones = terms + count;
    for (int64_t index = 0; index < count; index++) {
        terms[index] = tensor_get(dgates, dgates, index);
        ones[index] = 1;
    }
    bool held = sums_are_close(call, call->inputs + bias, dgates, terms, ones);
    free(terms);
    return held;
}

static bool gated_is_close(const composite_call *call, int64_t index)
{
    subject f = activation_of(call);
    gated_expectation right = expect_gated(&f, element(call, GATED_A, &call->whole, index),
                                           element(call, GATED_B, &call->whole, index),
                                           element(call, call->inputs - 1, &call->whole, index));
    if (call->form == GATED_FORWARD) {
        return result_is_close(call, call->inputs, index, right.y);
    }
    return result_is_close(call, call->inputs + GATED_A, index, right.da) &&
           result_is_close(call, call->inputs + GATED_B, index, right.db);
}

/* Where a unit's gate lies in a [B, 3H] tensor. */
static int64_t gate_index(const composite_call *call, int64_t unit, int gate)
{
    int64_t width = call->whole.shape[1];
    return (unit / width * GATE_COUNT + gate) * width + unit % width;
}

static bool unit_is_close(const composite_call *call, int64_t index)
{
    const sg_tensor *gates = &call->tensors[GRU_INPUT_GATES];
    gru_unit unit = {.h = element(call, GRU_H, &call->whole, index),
                     .dh_next = element(call, call->inputs - 1, &call->whole, index)};
    for (int gate = 0; gate < GATE_COUNT; gate++) {
        int64_t at = gate_index(call, index, gate);
        unit.input[gate] = element(call, GRU_INPUT_GATES, gates, at);
        unit.hidden[gate] = element(call, GRU_HIDDEN_GATES, gates, at);
        unit.input_bias[gate] = element(call, GRU_INPUT_BIAS, gates, at);
        unit.hidden_bias[gate] = element(call, GRU_HIDDEN_BIAS, gates, at);
    }
    subject f = activation_of(call);
    expectation right[CELL_RESULTS];
    expect_gru(&f, &unit, right);
    if (call->form == GRU_FORWARD) {
        return result_is_close(call, call->inputs, index, right[CELL_H_NEXT]);
    }
    bool held = result_is_close(call, call->inputs + GRU_H, index, right[CELL_DH]);
    for (int gate = 0; held && gate < GATE_COUNT; gate++) {
        int64_t at = gate_index(call, index, gate);
        held =
            result_is_close(call, call->inputs + GRU_INPUT_GATES, at, right[CELL_DINPUT + gate]) &&
            result_is_close(call, call->inputs + GRU_HIDDEN_GATES, at, right[CELL_DHIDDEN + gate]);
    }
    return held;
}

static bool case_holds(const composite_recipe *recipe, random_state *rng)
{
    composite_call call = composite_new(recipe, rng);
    composite_run(&call, NULL);
    bool held = call.form != PRELU_BACKWARD || dslope_is_close(&call);
    int64_t count = call.form == PRELU_BACKWARD ? 0 : tensor_count(&call.whole);
    for (int64_t index = 0; held && index < count; index++) {
        held =
            call.form >= GRU_FORWARD ? unit_is_close(&call, index) : gated_is_close(&call, index);
    }
    if (call.form == GRU_BACKWARD) {
        held = held && dbias_is_close(&call, GRU_INPUT_GATES, GRU_INPUT_BIAS) &&
               dbias_is_close(&call, GRU_HIDDEN_GATES, GRU_HIDDEN_BIAS);
    }
    composite_free(&call);
    return held;
}

/* Each dtype alone, then `varied` cases with mixed dtypes and omitted operands. */
static bool holds_in_every_dtype(composite_recipe recipe, int varied)
{
    static const sg_dtype dtypes[] = {SG_F16, SG_BF16, SG_F32, SG_F64};
    random_state rng = random_seeded(recipe.form);
    bool held = true;
    for (int turn = 0; held && turn < LENGTH(dtypes) + varied; turn++) {
        recipe.dtype = dtypes[turn % LENGTH(dtypes)];
        recipe.features = turn < LENGTH(dtypes) ? 0 : OMISSIONS;
        recipe.features |= turn < 2 * LENGTH(dtypes) ? 0 : MIXED_DTYPES | WIDENED;
        held = case_holds(&recipe, &rng);
    }
    return held;
}

static void check_slope_patterns(int64_t outer, int64_t middle, int64_t inner)
{
    bool held = true;
    for (unsigned axes = 0; held && axes < 8; axes++) {
        composite_recipe recipe = {PRELU_BACKWARD, .ndim = 3, .shape = {outer, middle, inner},
                                   .slope_axes = axes};
        held = holds_in_every_dtype(recipe, 0);
    }
    tap_ok(held,
           "dslope is within its bound for every slope that broadcasts to %" PRId64 " x %" PRId64
           " x %" PRId64,
           outer, middle, inner);
}

static void check_with(composite_form form, const char *activation, int64_t rows, int64_t columns,
                       int varied)
{
    composite_recipe recipe = {form, activation, .ndim = 2, .shape = {rows, columns}};
    tap_ok(holds_in_every_dtype(recipe, varied),
           "%s with %s is within its bound on %" PRId64 " x %" PRId64, composite_name(form),
           activation != NULL ? activation : "no descriptor", rows, columns);
}

int main(void)
{
    check_slope_patterns(2, 3, 5);
    check_slope_patterns(530, 3, 2);
    check_slope_patterns(2, 33, 37);
    check_slope_patterns(3, 2, 1030);
    composite_recipe one_slope = {PRELU_BACKWARD, .ndim = 1, .shape = {100003}};
    tap_ok(holds_in_every_dtype(one_slope, 0), "dslope is within its bound for one long sum");

    for (composite_form form = GATED_FORWARD; form < COMPOSITE_FORMS; form++) {
        for (sg_activation_kind kind = 1; sg_activation_name(kind) != NULL; kind++) {
            check_with(form, sg_activation_name(kind), 1, form < GRU_FORWARD ? 40 : 6, 0);
        }
        check_with(form, form < GRU_FORWARD ? "silu" : NULL, 3, 19, 16);
        check_with(form, "selu", 3, 19, 16);
    }
    check_with(GRU_BACKWARD, NULL, 530, 1, 0);
    return tap_finish();
}
