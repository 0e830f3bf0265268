/* Each option of an activation's descriptor does what specgrad.h says, for every activation. */
#include "tests/support/header_functions.h"
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>

enum { COUNT = 300 };

static const struct {
    const char *promise;
    sg_dtype accumulate;
    double result_scale, prior_scale;
} options[] = {
    {"computes in f64 on request", SG_F64, 1, 0},
    {"scales its result, and ignores the old output", SG_F32, -0.7, 0},
    {"adds to the old output", SG_F32, 1, 1},
    {"blends with the old output", SG_F32, 0.3, -1.1},
    {"blends in f64 on request", SG_F64, 0.3, -1.1},
};

static bool pass_matches(const operation *op, sg_dtype dtype)
{
    random_state rng = random_for(op);
    sg_tensor operands[MAX_TENSORS];
    operands_new(op, dtype, 1, COUNT, operands);
    inputs_fill(op, operands, &rng);
    const sg_tensor *out = &operands[op->inputs];
    for (int64_t index = 0; index < COUNT; index++)
        tensor_set(out, out, index, op->act.prior_scale != 0 ? random_uniform(&rng, -2, 2) : NAN);
    bool matches = call_matches_reference(op, NULL, operands);
    operands_free(op, operands);
    return matches;
}

static void test_options(const char *name)
{
    for (int i = 0; i < LENGTH(options); i++) {
        bool matches = true;
        for (call_form form = CALL_FORWARD; form < CALL_END; form++) {
            operation op = operation_named(form, name);
            op.act.accumulate = options[i].accumulate;
            op.act.result_scale = options[i].result_scale;
            op.act.prior_scale = options[i].prior_scale;
            for (sg_dtype dtype = SG_F16; header_has(&op) && dtype <= SG_F64; dtype++)
                matches = matches && pass_matches(&op, dtype);
        }
        tap_ok(matches, "%s %s", name, options[i].promise);
    }
}

/* Backward given both x and y must do what `alone` does with its one saved tensor. */
static bool both_act_as(const operation *alone, const sg_tensor *given_one, const sg_tensor *y)
{
    sg_tensor given_both[] = {given_one[0], given_one[1], tensor_new_vector(SG_F32, COUNT)};
    /* Both start from zeros, which a refusal leaves. */
    memset(given_one[2].data, 0, COUNT * sizeof(float));
    sg_status status =
        sg_activation_backward(NULL, &alone->act, &given_one[0], y, &given_one[1], &given_both[2]);
    sg_status right = header_has(alone) ? SG_OK : SG_UNSUPPORTED;
    sg_status alone_status = operation_call(alone, NULL, given_one);
    bool holds = status == right && alone_status == right;
    if (!holds)
        tap_diag("%s returned \"%s\", and \"%s\" given both; wanted \"%s\"", alone->name,
                 sg_status_string(alone_status), sg_status_string(status), sg_status_string(right));
    holds = holds && outputs_match(alone, given_both, given_one);
    free(given_both[2].data);
    return holds;
}

static void test_saved_tensors(const char *name)
{
    operation from_x = operation_named(CALL_BACKWARD, name);
    operation from_y = operation_named(CALL_BACKWARD_FROM_OUTPUT, name);
    random_state rng = random_for(&from_x);
    sg_tensor operands[] = {tensor_new_vector(SG_F32, COUNT), tensor_new_vector(SG_F32, COUNT),
                            tensor_new_vector(SG_F32, COUNT)};
    inputs_fill(&from_x, operands, &rng);

    sg_tensor unrelated_y = tensor_new_vector(SG_F32, COUNT), same_view = operands[0];
    tap_ok(both_act_as(&from_x, operands, &unrelated_y), "%s takes its slope from x, given both",
           name);
    tap_ok(both_act_as(&from_y, operands, &same_view), "%s %s, after a forward in place", name,
           header_has(&from_y) ? "takes its slope from y" : "refuses a backward");
    free(unrelated_y.data);
    operands_free(&from_x, operands);
}

static void test_look_up(sg_activation_kind kind, const char *name)
{
    sg_activation by_name, by_kind;
    memset(&by_name, 0xff, sizeof by_name);
    memset(&by_kind, 0xff, sizeof by_kind);
    bool holds = sg_activation_by_name(name, &by_name) == SG_OK &&
                 sg_activation_by_kind(kind, &by_kind) == SG_OK;
    for (int i = 0; i < LENGTH(by_name.param); i++)
        holds = holds && by_name.param[i] == by_kind.param[i] && !by_name.reserved[i];
    tap_ok(holds && by_name.kind == kind && by_kind.kind == kind &&
               by_name.nan_policy == SG_NAN_PROPAGATE && by_name.accumulate == SG_F32 &&
               by_name.result_scale == 1 && by_name.prior_scale == 0,
           "%s has the same plain defaults by name and by kind", name);
}

static void test_parameter_precision(void)
{
    operation tiny_beta = operation_named(CALL_FORWARD, "softplus");
    tiny_beta.act.param[0] = 1e-60;
    tap_ok(pass_matches(&tiny_beta, SG_F64), "a beta too small for f32 serves in f64");
}

int main(void)
{
    for (sg_activation_kind kind = 1; sg_activation_name(kind); kind++) {
        test_look_up(kind, sg_activation_name(kind));
        test_options(sg_activation_name(kind));
        test_saved_tensors(sg_activation_name(kind));
    }
    test_parameter_precision();
    return tap_finish();
}
