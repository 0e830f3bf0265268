/* What the activations promise beyond their bounds: NaNs, flat pieces and the signs of zeros. */
#include "tests/support/operations.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <math.h>
#include <string.h>

enum { LANES = 67 }; /* whole vectors and a tail */

/* Whether every lane of every dtype gives `right`, to the sign of a zero. */
static bool gives(const operation *op, double x, double dy, double right)
{
    bool holds = true;
    for (sg_dtype dtype = SG_F16; holds && dtype <= SG_F64; dtype++) {
        sg_tensor operands[MAX_TENSORS];
        operands_new(op, dtype, 1, LANES, operands);
        for (int i = 0; i < op->inputs; i++) {
            tensor_set(&operands[i], operands, 0, i == 0 ? x : dy);
            tensor_tile(&operands[i], 1);
        }
        operation_run(op, NULL, operands);
        for (int64_t index = 0; holds && index < LANES; index++) {
            double result = tensor_get(&operands[op->inputs], operands, index);
            holds = same_value(result, right);
            if (!holds)
                tap_diag("%s in %s at %g with dy = %g gives %g, not %g", op->name,
                         dtype_name(dtype), x, dy, result, right);
        }
        operands_free(op, operands);
    }
    return holds;
}

static bool every_pass_gives(const sg_activation *act, double x, double right)
{
    bool holds = true;
    for (call_form form = CALL_FORWARD; form < CALL_END; form++) {
        operation op = operation_make(form, act);
        if (form != CALL_BACKWARD_FROM_OUTPUT || operation_is_accepted(&op))
            holds &= gives(&op, x, 2, right) && gives(&op, x, 0, right);
    }
    return holds;
}

static void test_nan_policy(const char *name)
{
    sg_activation act = operation_named(CALL_FORWARD, name).act;
    tap_ok(every_pass_gives(&act, NAN, NAN) && every_pass_gives(&act, -NAN, NAN),
           "%s passes a NaN on", name);

    act.nan_policy = SG_NAN_SUPPRESS;
    if (strcmp(name, "relu") != 0 && strcmp(name, "relu6") != 0) {
        tap_ok(every_pass_gives(&act, NAN, NAN), "%s ignores SG_NAN_SUPPRESS", name);
        return;
    }
    operation forward = operation_make(CALL_FORWARD, &act);
    operation backward = operation_make(CALL_BACKWARD, &act);
    tap_ok(every_pass_gives(&act, NAN, 0) && every_pass_gives(&act, -NAN, 0),
           "%s gives 0 for a NaN under SG_NAN_SUPPRESS", name);
    tap_ok(gives(&forward, 3, 1, 3) && gives(&backward, 3, 2, 2) && gives(&backward, 3, NAN, NAN),
           "SG_NAN_SUPPRESS changes nothing else in %s, not even a NaN dy", name);
}

/* Places in flat pieces, their bounds among them, and the output at the first. */
static const struct {
    const char *name;
    bool zero_parameter;
    double x[3], y;
} flat_pieces[] = {
    {"relu", false, {-1, 0, -INFINITY}, 0},        {"relu6", false, {6, 0, INFINITY}, 6},
    {"leaky_relu", true, {-1, 0, -INFINITY}, 0},   {"elu", true, {-1, 0, -INFINITY}, 0},
    {"threshold", false, {1, -2, -INFINITY}, 0},   {"hardtanh", false, {-1, 1, INFINITY}, -1},
    {"hardsigmoid", false, {3, -3, INFINITY}, 1},  {"hardswish", false, {-3, -4, -INFINITY}, 0},
    {"hardshrink", false, {0, 0.5, -0.5}, 0},      {"softshrink", false, {0, 0.5, -0.5}, 0},
    {"soft_relu", false, {40, -40, INFINITY}, 40}, {"ceil", false, {0.25, 1, INFINITY}, 1},
    {"floor", false, {0.25, 1, INFINITY}, 0},      {"round", false, {0.5, 1, INFINITY}, 1},
    {"rint", false, {0.5, 1, INFINITY}, 0},
};

static bool ignores_dy(const operation *op, double x)
{
    return gives(op, x, -2, 0) && gives(op, x, INFINITY, 0) && gives(op, x, NAN, 0);
}

static void test_flat_pieces(void)
{
    for (int i = 0; i < LENGTH(flat_pieces); i++) {
        sg_activation act = operation_named(CALL_FORWARD, flat_pieces[i].name).act;
        if (flat_pieces[i].zero_parameter)
            act.param[0] = 0;
        operation first = operation_make(CALL_BACKWARD, &act);
        operation second = operation_make(CALL_BACKWARD2, &act);
        operation from_output = operation_make(CALL_BACKWARD_FROM_OUTPUT, &act);
        bool holds =
            !operation_is_accepted(&from_output) || ignores_dy(&from_output, flat_pieces[i].y);
        for (int k = 0; k < LENGTH(flat_pieces[i].x); k++)
            holds &=
                ignores_dy(&first, flat_pieces[i].x[k]) && ignores_dy(&second, flat_pieces[i].x[k]);
        tap_ok(holds, "%s gives 0 in a flat piece, whatever dy is", first.name);
    }

    operation saturated = operation_named(CALL_BACKWARD, "sigmoid");
    operation leaking = operation_named(CALL_BACKWARD, "elu");
    tap_ok(gives(&saturated, -1000, NAN, NAN) && gives(&leaking, -1000, NAN, NAN),
           "a slope that only underflows to 0 passes a NaN dy on");
}

static void test_signed_zeros(void)
{
    /* The odd functions, and those for which IEEE 754 asks the same. */
    static const char *const names[] = {
        "identity", "pow",  "tanh", "stanh", "tanhshrink", "softsign", "hardtanh",
        "sin",      "tan",  "asin", "atan",  "sinh",       "asinh",    "atanh",
        "round",    "rint", "ceil", "floor", "expm1",      "log1p",    "sqrt"};
    for (int i = 0; i < LENGTH(names); i++) {
        sg_activation act;
        bool holds = sg_activation_by_name(names[i], &act) == SG_OK;
        if (holds) {
            operation op = operation_make(CALL_FORWARD, &act);
            holds = gives(&op, 0.0, 1, 0.0) && gives(&op, -0.0, 1, -0.0);
        }
        tap_ok(holds, "%s keeps the sign of a zero", names[i]);
    }

    static const char *const staircases[] = {"ceil", "round", "rint"};
    for (int i = 0; i < LENGTH(staircases); i++) {
        operation op = operation_named(CALL_FORWARD, staircases[i]);
        tap_ok(gives(&op, -0.25, 1, -0.0), "%s rounds -1/4 to -0", staircases[i]);
    }
}

int main(void)
{
    for (sg_activation_kind kind = 1; sg_activation_name(kind); kind++)
        test_nan_policy(sg_activation_name(kind));
    test_flat_pieces();
    test_signed_zeros();
    return tap_finish();
}
