/* A bad call returns the documented status, names the argument at fault, and writes nothing. */
#include "tests/support/operations.h"
#include "tests/support/refusal.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <math.h>
#include <string.h>

enum { ROWS = 3, COLUMNS = 4, FILL = 0x3e };

/* A valid call, until something spoils it. */
typedef struct {
    operation op;
    float memory[MAX_OPERANDS][2 * ROWS * COLUMNS];
    sg_tensor tensors[MAX_OPERANDS];
    const sg_tensor *operands[MAX_OPERANDS];
} call;

static void call_init(call *c, call_form form)
{
    c->op = operation_named(form, "softplus");
    memset(c->memory, FILL, sizeof c->memory);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        c->tensors[i] = sg_tensor_dense(c->memory[i], SG_F32, 2, (int64_t[]){ROWS, COLUMNS});
        c->operands[i] = &c->tensors[i];
    }
    operation_run(&c->op, NULL, c->tensors);
    memset(c->memory, FILL, sizeof c->memory);
}

static bool is_refused(const call *c, sg_status right, const char *culprit)
{
    forget_last_refusal();
    bool refused = is_refusal(operation_call_indirect(&c->op, NULL, c->operands), right, culprit);
    bool untouched = true;
    for (size_t i = 0; i < sizeof c->memory; i++)
        untouched &= ((const unsigned char *)c->memory)[i] == FILL;
    if (!refused || !untouched)
        tap_diag("  from %s, which %s", c->op.name,
                 untouched ? "wrote nothing" : "wrote to memory");
    return refused && untouched;
}

/* Tensors ----------------------------------------------------------------------------------- */

typedef enum { ANY_OPERAND, INPUTS, OUTPUTS } operand_set;

typedef struct {
    const char *name;
    sg_status status;
    operand_set operands;
    sg_tensor tensor; /* takes the operand's place, with the operand's memory */
    int byte_offset;
} tensor_fault;

#define BIG (INT64_C(1) << 62)

static const tensor_fault tensor_faults[] = {
    {"dtype 0", SG_BAD_ARGUMENT, ANY_OPERAND, {NULL, 0, 2, {3, 4}, {4, 1}}, 0},
    {"an unknown dtype", SG_BAD_ARGUMENT, ANY_OPERAND, {NULL, 99, 2, {3, 4}, {4, 1}}, 0},
    {"misaligned f16 data", SG_BAD_ARGUMENT, ANY_OPERAND, {NULL, SG_F16, 2, {3, 4}, {4, 1}}, 1},
    {"misaligned f32 data", SG_BAD_ARGUMENT, ANY_OPERAND, {NULL, SG_F32, 2, {3, 4}, {4, 1}}, 2},
    {"a negative ndim", SG_BAD_SHAPE, ANY_OPERAND, {NULL, SG_F32, -1, {3, 4}, {4, 1}}, 0},
    {"an ndim of 9", SG_BAD_SHAPE, ANY_OPERAND, {NULL, SG_F32, 9, {3, 4}, {4, 1}}, 0},
    {"a negative extent", SG_BAD_SHAPE, ANY_OPERAND, {NULL, SG_F32, 2, {3, -4}, {4, 1}}, 0},
    {"a negative extent beside 0",
     SG_BAD_SHAPE,
     ANY_OPERAND,
     {NULL, SG_F32, 2, {0, -4}, {4, 1}},
     0},
    {"a size that overflows",
     SG_BAD_SHAPE,
     ANY_OPERAND,
     {NULL, SG_F32, 3, {BIG, 3, 4}, {0, 4, 1}},
     0},
    {"an offset that overflows", SG_BAD_SHAPE, ANY_OPERAND, {NULL, SG_F32, 2, {3, 4}, {BIG, 1}}, 0},
    {"a byte offset that overflows",
     SG_BAD_SHAPE,
     ANY_OPERAND,
     {NULL, SG_F32, 2, {3, 4}, {BIG / 2, 1}},
     0},
    {"a stride of INT64_MIN",
     SG_BAD_SHAPE,
     ANY_OPERAND,
     {NULL, SG_F32, 2, {3, 4}, {4, INT64_MIN}},
     0},
    {"an extent that differs", SG_BAD_SHAPE, ANY_OPERAND, {NULL, SG_F32, 2, {3, 2}, {4, 1}}, 0},
    {"an extent of 0 against 3", SG_BAD_SHAPE, ANY_OPERAND, {NULL, SG_F32, 2, {0, 4}, {4, 1}}, 0},
    {"an input with more axes than the output",
     SG_BAD_SHAPE,
     INPUTS,
     {NULL, SG_F32, 3, {2, 3, 4}, {12, 4, 1}},
     0},
    {"an input aligned on the first axis", SG_BAD_SHAPE, INPUTS, {NULL, SG_F32, 1, {3}, {1}}, 0},
    {"an output that would broadcast", SG_BAD_SHAPE, OUTPUTS, {NULL, SG_F32, 2, {1, 4}, {4, 1}}, 0},
    {"an output with a zero stride", SG_OVERLAP, OUTPUTS, {NULL, SG_F32, 2, {3, 4}, {0, 1}}, 0},
    {"an output whose rows overlap", SG_OVERLAP, OUTPUTS, {NULL, SG_F32, 2, {3, 4}, {3, 1}}, 0},
};

/* Spoils one operand of a call, or returns false if the fault does not apply to it. */
typedef bool spoiler(call *c, int operand, const tensor_fault *fault);

static bool replace_tensor(call *c, int operand, const tensor_fault *fault)
{
    c->tensors[operand] = fault->tensor;
    c->tensors[operand].data = (char *)c->memory[operand] + fault->byte_offset;
    return fault->operands != (operand < c->op.inputs ? OUTPUTS : INPUTS);
}

static bool drop_tensor(call *c, int operand, const tensor_fault *fault)
{
    (void)fault;
    c->operands[operand] = NULL;
    return c->op.form != CALL_BETA_GRAD || operand < c->op.inputs;
}

static bool drop_data(call *c, int operand, const tensor_fault *fault)
{
    (void)fault;
    c->tensors[operand].data = NULL;
    return true;
}

static bool shift_onto_output(call *c, int operand, const tensor_fault *fault)
{
    (void)fault;
    c->tensors[operand].data = c->memory[c->op.operands - 1] + 1;
    return operand != c->op.operands - 1;
}

static void test_tensor_fault(const tensor_fault *fault, spoiler *spoil)
{
    bool refused = true;
    for (call_form form = CALL_GAMMA_GRAD; form < CALL_END; form++) {
        call c;
        call_init(&c, form);
        for (int operand = 0; operand < c.op.operands; operand++) {
            call_init(&c, form);
            if (spoil(&c, operand, fault))
                refused &= is_refused(&c, fault->status, c.op.operand_names[operand]);
        }
    }
    tap_ok(refused, "every call refuses %s", fault->name);
}

static void test_tensors(void)
{
    for (int i = 0; i < LENGTH(tensor_faults); i++)
        test_tensor_fault(&tensor_faults[i], replace_tensor);
    test_tensor_fault(&(tensor_fault){.name = "a NULL tensor", .status = SG_BAD_ARGUMENT},
                      drop_tensor);
    test_tensor_fault(&(tensor_fault){.name = "NULL data", .status = SG_BAD_ARGUMENT}, drop_data);
    test_tensor_fault(&(tensor_fault){.name = "a partial overlap", .status = SG_OVERLAP},
                      shift_onto_output);

    call c;
    call_init(&c, CALL_BETA_GRAD);
    c.tensors[3] = c.tensors[4];
    tap_ok(is_refused(&c, SG_OVERLAP, "dx_db"), "beta_grad refuses one view for both outputs");

    call_init(&c, CALL_DIRICHLET_BACKWARD);
    for (int i = 0; i < c.op.operands; i++)
        c.tensors[i].ndim = 0;
    tap_ok(is_refused(&c, SG_BAD_SHAPE, "grad_alpha"), "dirichlet_backward refuses 0-d tensors");

    const int64_t ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    call_init(&c, CALL_FORWARD);
    c.tensors[0] = sg_tensor_dense(c.memory[0], SG_F32, 9, ones);
    tap_ok(is_refused(&c, SG_BAD_SHAPE, "x"), "a dense view of 9 axes is refused");
    c.tensors[0] = sg_tensor_dense(c.memory[0], SG_F32, 2, NULL);
    tap_ok(is_refused(&c, SG_BAD_SHAPE, "x"), "a dense view of a NULL shape is refused");
    c.tensors[1] = sg_tensor_dense(c.memory[1], SG_F32, 4, (int64_t[]){BIG, BIG, ROWS, COLUMNS});
    c.tensors[0] = sg_tensor_vector(c.memory[0], SG_F32, 1);
    tap_ok(is_refused(&c, SG_BAD_SHAPE, "y"), "a dense view whose size overflows is refused");

    sg_tensor empty = sg_tensor_vector(NULL, SG_F32, 0);
    tap_ok(sg_gamma_grad(NULL, &empty, &empty, &empty) == SG_OK, "an empty tensor needs no data");
}

/* Descriptors ------------------------------------------------------------------------------- */

#define SOFTPLUS .kind = SG_ACT_SOFTPLUS
#define IN_F32 .accumulate = SG_F32

static const struct {
    const char *name, *culprit;
    sg_activation act;
} descriptor_faults[] = {
    {"a zeroed descriptor", "kind", {0}},
    {"an unknown kind", "kind", {.kind = 9999, IN_F32}},
    {"an unknown NaN policy", "nan_policy", {SOFTPLUS, IN_F32, .param = {1}, .nan_policy = 2}},
    {"accumulate 0", "accumulate", {SOFTPLUS, .param = {1}}},
    {"accumulation in f16", "accumulate", {SOFTPLUS, .param = {1}, .accumulate = SG_F16}},
    {"a first reserved word", "reserved", {SOFTPLUS, IN_F32, .param = {1}, .reserved = {1}}},
    {"a last reserved word", "reserved", {SOFTPLUS, IN_F32, .param = {1}, .reserved = {[3] = 1}}},
    {"a NaN result_scale", "result_scale", {SOFTPLUS, IN_F32, .param = {1}, .result_scale = NAN}},
    {"a NaN prior_scale", "prior_scale", {SOFTPLUS, IN_F32, .param = {1}, .prior_scale = NAN}},
    {"a beta of 0", "beta", {SOFTPLUS, IN_F32, .param = {0}}},
    {"a beta that rounds to 0", "beta", {SOFTPLUS, IN_F32, .param = {1e-60}}},
    {"a beta that rounds to infinity", "beta", {SOFTPLUS, IN_F32, .param = {1e60}}},
};

static bool every_pass_refuses(const sg_activation *act, const char *culprit)
{
    bool refused = true;
    for (call_form form = CALL_FORWARD; form < CALL_END; form++) {
        call c;
        call_init(&c, form);
        c.op.act = *act;
        refused &= is_refused(&c, SG_BAD_ARGUMENT, culprit);
    }
    return refused;
}

static void test_descriptors(void)
{
    for (int i = 0; i < LENGTH(descriptor_faults); i++)
        tap_ok(every_pass_refuses(&descriptor_faults[i].act, descriptor_faults[i].culprit),
               "every pass refuses %s", descriptor_faults[i].name);

    float value = 1;
    sg_tensor t = sg_tensor_vector(&value, SG_F32, 1);
    tap_ok(
        is_refusal(sg_activation_forward(NULL, NULL, &t, &t), SG_BAD_ARGUMENT, "act") &&
            is_refusal(sg_activation_backward(NULL, NULL, &t, NULL, &t, &t), SG_BAD_ARGUMENT,
                       "act") &&
            is_refusal(sg_activation_backward2(NULL, NULL, &t, &t, &t), SG_BAD_ARGUMENT, "act") &&
            value == 1,
        "every pass refuses a NULL descriptor");
}

/* The other functions ----------------------------------------------------------------------- */

static void test_look_ups(void)
{
    sg_activation act = {0};
    tap_ok(is_refusal(sg_activation_by_name("softplux", &act), SG_BAD_ARGUMENT, "softplux") &&
               !act.kind,
           "an unknown name is refused and quoted");
    char long_name[5000] = {0};
    memset(long_name, 'z', sizeof long_name - 1);
    tap_ok(is_refusal(sg_activation_by_name(long_name, &act), SG_BAD_ARGUMENT, "name"),
           "a very long name is refused");
    tap_ok(is_refusal(sg_activation_by_name("softplus", NULL), SG_BAD_ARGUMENT, "act"),
           "a look-up refuses a NULL descriptor");
    tap_ok(is_refusal(sg_activation_by_name(NULL, &act), SG_BAD_ARGUMENT, "name"),
           "a NULL name is refused");
    tap_ok(is_refusal(sg_activation_by_kind(0, &act), SG_BAD_ARGUMENT, "kind") && !act.kind,
           "a look-up refuses kind 0");
}

static void test_contexts(void)
{
    sg_context *ctx = NULL;
    tap_ok(is_refusal(sg_cpu_context_create(-1, &ctx), SG_BAD_ARGUMENT, "threads") && !ctx,
           "a negative thread count is refused");
    tap_ok(is_refusal(sg_cpu_context_create(1, NULL), SG_BAD_ARGUMENT, "ctx"),
           "a context needs somewhere to go");
    sg_context_destroy(ctx);
}

static void test_status_strings(void)
{
    const sg_status unknown = 99;
    bool distinct = sg_status_string(unknown) != NULL;
    for (sg_status status = SG_OK; distinct && status <= SG_DEVICE_ERROR; status++)
        for (sg_status other = status + 1; other <= unknown; other++)
            distinct &= strcmp(sg_status_string(status), sg_status_string(other)) != 0;
    tap_ok(distinct, "each status has words of its own");
}

int main(void)
{
    test_tensors();
    test_descriptors();
    test_look_ups();
    test_contexts();
    test_status_strings();
    return tap_finish();
}
