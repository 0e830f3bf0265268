/* The library lists the activations of the manual, with their parameters, and refuses what the
 * manual calls invalid. The tables are written out so as not to follow a mistake in the library's.
 */
#include "tests/support/header_functions.h"
#include "tests/support/refusal.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <math.h>
#include <string.h>

typedef enum { X_ONLY, X_OR_Y } source;

typedef struct {
    const char *name;
    source backward_from;
    struct {
        const char *name;
        double fallback;
    } params[4];
} listing;

/* clang-format off */
#define NONE {{0}}
static const listing listings[] = {
    {"identity", X_OR_Y, NONE},
    {"relu", X_OR_Y, NONE},
    {"relu6", X_OR_Y, {{"cap", 6}}},
    {"leaky_relu", X_OR_Y, {{"slope", 0.01}}},
    {"threshold", X_ONLY, {{"threshold", 1}, {"fill", 0}}},
    {"elu", X_OR_Y, {{"alpha", 1}}},
    {"selu", X_OR_Y, NONE},
    {"celu", X_OR_Y, {{"alpha", 1}}},
    {"gelu", X_ONLY, NONE}, {"gelu_tanh", X_ONLY, NONE},
    {"silu", X_ONLY, NONE}, {"swish", X_ONLY, {{"beta", 1}}},
    {"mish", X_ONLY, NONE},
    {"sigmoid", X_OR_Y, NONE}, {"log_sigmoid", X_OR_Y, NONE},
    {"logit", X_ONLY, NONE},
    {"softplus", X_OR_Y, {{"beta", 1}, {"threshold", 20}}},
    {"soft_relu", X_ONLY, {{"threshold", 40}}},
    {"inverse_softplus", X_ONLY, {{"beta", 1}}},
    {"log1mexp", X_ONLY, NONE},
    {"softsign", X_ONLY, NONE},
    {"tanh", X_OR_Y, NONE},
    {"stanh", X_ONLY, {{"a", 0.67}, {"b", 1.7159}}},
    {"tanhshrink", X_ONLY, NONE},
    {"hardtanh", X_OR_Y, {{"low", -1}, {"high", 1}}},
    {"hardsigmoid", X_OR_Y, {{"offset", 3}, {"width", 6}}},
    {"hardswish", X_ONLY, {{"offset", 3}, {"width", 6}, {"scale", 6}}},
    {"hardshrink", X_ONLY, {{"lambda", 0.5}}},
    {"softshrink", X_ONLY, {{"lambda", 0.5}}},
    {"abs", X_ONLY, NONE}, {"square", X_ONLY, NONE}, {"pow", X_ONLY, {{"exponent", 1}}},
    {"sqrt", X_OR_Y, NONE}, {"rsqrt", X_OR_Y, NONE}, {"reciprocal", X_OR_Y, NONE},
    {"exp", X_OR_Y, NONE}, {"expm1", X_OR_Y, NONE},
    {"log", X_ONLY, NONE}, {"log1p", X_ONLY, NONE}, {"log2", X_ONLY, NONE}, {"log10", X_ONLY, NONE},
    {"sin", X_ONLY, NONE}, {"cos", X_ONLY, NONE}, {"tan", X_ONLY, NONE},
    {"asin", X_ONLY, NONE}, {"acos", X_ONLY, NONE}, {"atan", X_ONLY, NONE},
    {"sinh", X_ONLY, NONE}, {"cosh", X_ONLY, NONE},
    {"asinh", X_ONLY, NONE}, {"acosh", X_ONLY, NONE}, {"atanh", X_ONLY, NONE},
    {"ceil", X_OR_Y, NONE}, {"floor", X_OR_Y, NONE}, {"round", X_OR_Y, NONE}, {"rint", X_OR_Y, NONE},
};

/* In f32, which turns 1e-60 into 0 and 1e60 into infinity. A NaN is invalid everywhere. */
#define NOT_FINITE 3, {INFINITY, -INFINITY, 1e60}
#define ZERO_OR_NOT_FINITE 6, {0, -0.0, 1e-60, INFINITY, -INFINITY, 1e60}
#define NOT_POSITIVE_AND_FINITE 5, {0, 1e-60, -1, INFINITY, 1e60}
#define NEGATIVE 3, {-1, -1e-45, -INFINITY}
static const struct {
    const char *activation;
    int index, count;
    double values[6];
} invalid[] = {
    {"relu6", 0, NEGATIVE},
    {"leaky_relu", 0, NOT_FINITE},
    {"elu", 0, NOT_FINITE},
    {"celu", 0, ZERO_OR_NOT_FINITE},
    {"swish", 0, ZERO_OR_NOT_FINITE},
    {"softplus", 0, ZERO_OR_NOT_FINITE},
    {"soft_relu", 0, NEGATIVE},
    {"inverse_softplus", 0, ZERO_OR_NOT_FINITE},
    {"stanh", 0, NOT_FINITE}, {"stanh", 1, NOT_FINITE},
    {"hardtanh", 0, 2, {1.001, INFINITY}}, {"hardtanh", 1, 2, {-1.001, -INFINITY}},
    {"hardsigmoid", 0, NOT_FINITE}, {"hardsigmoid", 1, NOT_POSITIVE_AND_FINITE},
    {"hardswish", 0, NOT_FINITE}, {"hardswish", 1, NOT_POSITIVE_AND_FINITE},
    {"hardswish", 2, ZERO_OR_NOT_FINITE},
    {"softshrink", 0, NEGATIVE},
    {"pow", 0, NOT_FINITE},
};
/* clang-format on */

static bool same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_refused(const operation *op, sg_status right, const char *culprit)
{
    float values[] = {0.5F, 0.5F, 0.5F};
    sg_tensor operands[LENGTH(values)];
    for (int i = 0; i < LENGTH(values); i++)
        operands[i] = sg_tensor_vector(&values[i], SG_F32, 1);
    forget_last_refusal();
    return is_refusal(operation_call(op, NULL, operands), right, culprit) &&
           values[op->inputs] == 0.5F;
}

static bool header_gives_nan(const operation *op, bool wide)
{
    const double *param = op->act.param;
    const double places[] = {-0.5, 0.5};
    for (int i = 0; i < LENGTH(places); i++) {
        double arguments[] = {places[i], param[0], param[1], param[2], param[3]};
        double result = header_result(op, wide, arguments);
        if (!isnan(result)) {
            tap_diag("the header gives %g for %s at %g", result, op->name, places[i]);
            return false;
        }
    }
    return true;
}

static bool is_invalid(sg_activation act, int index, double value)
{
    act.param[index] = value;
    bool exact_in_f32 = same_value(element_round(SG_F32, value), value);
    bool holds = true;
    for (call_form form = CALL_FORWARD; holds && form < CALL_END; form++) {
        operation op = operation_make(form, &act);
        holds = !header_has(&op) ||
                (is_refused(&op, SG_BAD_ARGUMENT, sg_activation_param_name(act.kind, index)) &&
                 header_gives_nan(&op, false) && (!exact_in_f32 || header_gives_nan(&op, true)));
    }
    return holds;
}

static void test_parameter(const listing *row, const sg_activation *act, int index)
{
    bool holds = is_invalid(*act, index, NAN);
    for (int i = 0; i < LENGTH(invalid); i++)
        if (same_name(invalid[i].activation, row->name) && invalid[i].index == index)
            for (int k = 0; k < invalid[i].count; k++)
                holds &= is_invalid(*act, index, invalid[i].values[k]);
    tap_ok(holds, "an invalid %s of %s is refused by name, and gives NaN in the header",
           row->params[index].name, row->name);
}

static void test_listing(const listing *row)
{
    sg_activation act;
    if (!tap_ok(sg_activation_by_name(row->name, &act) == SG_OK &&
                    same_name(sg_activation_name(act.kind), row->name),
                "the library has %s", row->name))
        return;

    bool agrees = true;
    for (int i = 0; i < LENGTH(row->params); i++)
        agrees &= same_name(sg_activation_param_name(act.kind, i), row->params[i].name) &&
                  act.param[i] == row->params[i].fallback;
    tap_ok(agrees, "%s lists its parameters and their defaults", row->name);
    for (int i = 0; i < LENGTH(row->params) && row->params[i].name; i++)
        test_parameter(row, &act, i);

    operation from_output = operation_make(CALL_BACKWARD_FROM_OUTPUT, &act);
    if (row->backward_from == X_OR_Y)
        tap_ok(operation_is_accepted(&from_output), "%s has a backward from its output", row->name);
    else
        tap_ok(is_refused(&from_output, SG_UNSUPPORTED, row->name),
               "%s refuses a backward from its output", row->name);
}

/* Both pieces then give positive outputs. */
static void test_negative_leak(const char *name)
{
    operation op = operation_named(CALL_BACKWARD_FROM_OUTPUT, name);
    op.act.param[0] = -0.5;
    const char *param = sg_activation_param_name(op.act.kind, 0);
    tap_ok(is_refused(&op, SG_UNSUPPORTED, param) && header_gives_nan(&op, false) &&
               header_gives_nan(&op, true),
           "%s with a negative %s has no backward from its output", name, param);
}

int main(void)
{
    for (int i = 0; i < LENGTH(listings); i++)
        test_listing(&listings[i]);
    tap_ok(activation_count() == LENGTH(listings), "the library has no other activation");
    tap_ok(!sg_activation_param_name(SG_ACT_SOFTPLUS, -1) &&
               !sg_activation_param_name(SG_ACT_SOFTPLUS, 4) && !sg_activation_param_name(0, 0) &&
               !sg_activation_name(0),
           "what does not exist has no name");
    test_negative_leak("leaky_relu");
    test_negative_leak("elu");
    return tap_finish();
}
