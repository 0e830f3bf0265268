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
    float memory[MAX_TENSORS][2 * ROWS * COLUMNS];
    sg_tensor tensors[MAX_TENSORS];
    const sg_tensor *operands[MAX_TENSORS];
} call;

static operation *operations;

static void call_init(call *c, operation op)
{
    c->op = op;
    memset(c->memory, FILL, sizeof c->memory);
    for (int i = 0; i < MAX_TENSORS; i++) {
        c->tensors[i] = sg_tensor_dense(c->memory[i], SG_F32, 2, (int64_t[]){ROWS, COLUMNS});
        c->operands[i] = &c->tensors[i];
        if (operand_is_row_value(&c->op, i))
            c->tensors[i].shape[1] = 1;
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
    if (operand_is_row_value(&c->op, operand)) {
        for (int i = 0; i < operand; i++)
            c->tensors[i] = sg_tensor_dense(c->memory[i], SG_F32, 3, (int64_t[]){ROWS, COLUMNS, 2});
        c->tensors[operand].ndim++;
    }
    return fault->operands != (operand < c->op.inputs ? OUTPUTS : INPUTS);
}

static bool drop_tensor(call *c, int operand, const tensor_fault *fault)
{
    (void)fault;
    c->operands[operand] = NULL;
    return !operation_has_optional_outputs(&c->op) || operand < c->op.inputs;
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
    c->tensors[operand].data = c->memory[c->op.inputs] + 1;
    return operand != c->op.inputs;
}

static void test_tensor_fault(const tensor_fault *fault, spoiler *spoil)
{
    bool refused = true;
    for (const operation *op = operations; op->form; op++) {
        for (int operand = 0; operand < op->operands; operand++) {
            call c;
            call_init(&c, *op);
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
    const int64_t ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    call_init(&c, operation_named(CALL_FORWARD, "softplus"));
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

/* Outputs, options and rows ---------------------------------------------------------------- */

/* Spoils a call, and returns the name of the culprit, or NULL if the fault does not apply. */
typedef const char *call_spoiler(call *c);

static const char *drop_all_outputs(call *c)
{
    for (int i = c->op.inputs; i < c->op.operands; i++)
        c->operands[i] = NULL;
    return operation_is_graded(&c->op) ? "value" : c->op.operand_names[c->op.inputs];
}

static const char *share_outputs(call *c)
{
    int first = c->op.inputs;
    if (c->op.operands == first + 1 || operand_is_row_value(&c->op, first + 1))
        return NULL;
    c->tensors[first + 1] = c->tensors[first];
    return c->op.operand_names[first + 1];
}

static const char *set_tail(call *c, int tail)
{
    bool takes_tail = c->op.tail != 0;
    c->op.tail = (sg_tail)tail;
    return takes_tail ? "tail" : NULL;
}

static const char *zero_tail(call *c)
{
    return set_tail(c, 0);
}

static const char *pass_last_tail(call *c)
{
    return set_tail(c, SG_LOG_SF + 1);
}

static const char *zero_variate(call *c)
{
    c->op.variate = 0;
    return c->op.takes_variate ? "variate" : NULL;
}

static const char *pass_last_variate(call *c)
{
    c->op.variate = SG_LOG_X + 1;
    return c->op.takes_variate ? "variate" : NULL;
}

static sg_tensor *row_value_of(call *c)
{
    int last = c->op.operands - 1;
    return operand_is_row_value(&c->op, last) ? &c->tensors[last] : NULL;
}

static const char *drop_all_axes(call *c)
{
    for (int i = 0; i < c->op.operands; i++)
        c->tensors[i].ndim = operand_is_row_value(&c->op, i);
    if (!operation_is_on_rows(&c->op))
        return NULL;
    return c->op.operand_names[row_value_of(c) ? 0 : c->op.inputs];
}

static const char *empty_the_rows(call *c)
{
    for (int i = 0; i < c->op.operands - 1; i++)
        c->tensors[i].shape[1] = 0;
    return row_value_of(c) ? "value" : NULL;
}

/* Else the value would depend on whether a gradient is asked for. */
static const char *stretch_the_rows(call *c)
{
    for (int i = 0; i < c->op.inputs; i++)
        c->tensors[i].shape[1] = 1;
    return row_value_of(c) ? c->op.operand_names[c->op.inputs] : NULL;
}

static const char *set_axes_of_value(call *c, int ndim)
{
    if (!row_value_of(c))
        return NULL;
    const int64_t shape[MAX_AXES] = {ROWS, 1, 1, 1, 1, 1, 1, 1};
    *row_value_of(c) = sg_tensor_dense(row_value_of(c)->data, SG_F32, ndim, shape);
    row_value_of(c)->ndim++;
    return "value";
}

static const char *keep_axis_of_rows(call *c)
{
    return set_axes_of_value(c, 2);
}

static const char *fill_axes_of_value(call *c)
{
    return set_axes_of_value(c, MAX_AXES);
}

/* One row serves for all, and is as long as the values are many. */
static const char *put_value_in_place(call *c)
{
    for (int i = 0; i < c->op.operands; i++)
        c->tensors[i].shape[1] = operand_is_row_value(&c->op, i) ? 1 : ROWS;
    if (!row_value_of(c))
        return NULL;
    c->tensors[0] = *row_value_of(c);
    c->tensors[0].ndim = 1;
    return "value";
}

static const struct {
    const char *name;
    sg_status status;
    call_spoiler *spoil;
} call_faults[] = {
    {"NULL for all outputs", SG_BAD_ARGUMENT, drop_all_outputs},
    {"one view for two outputs", SG_OVERLAP, share_outputs},
    {"tail 0", SG_BAD_ARGUMENT, zero_tail},
    {"an unknown tail", SG_BAD_ARGUMENT, pass_last_tail},
    {"variate 0", SG_BAD_ARGUMENT, zero_variate},
    {"an unknown variate", SG_BAD_ARGUMENT, pass_last_variate},
    {"rows without an axis", SG_BAD_SHAPE, drop_all_axes},
    {"a value for rows of length 0", SG_BAD_SHAPE, empty_the_rows},
    {"a gradient with longer rows than any input", SG_BAD_SHAPE, stretch_the_rows},
    {"a value that keeps the rows' axis", SG_BAD_SHAPE, keep_axis_of_rows},
    {"a value of 8 axes", SG_BAD_SHAPE, fill_axes_of_value},
    {"a value in the place of an input", SG_OVERLAP, put_value_in_place},
};

static void test_calls(void)
{
    for (int i = 0; i < LENGTH(call_faults); i++) {
        int tried = 0, refused = 0;
        for (const operation *op = operations; op->form; op++) {
            call c;
            call_init(&c, *op);
            const char *culprit = call_faults[i].spoil(&c);
            tried += culprit != NULL;
            refused += culprit != NULL && is_refused(&c, call_faults[i].status, culprit);
        }
        tap_ok(tried > 0 && refused == tried, "every call that could be given %s refuses it",
               call_faults[i].name);
    }

    sg_tensor no_rows = sg_tensor_dense(NULL, SG_F32, 2, (int64_t[]){0, 0});
    sg_tensor no_values = sg_tensor_vector(NULL, SG_F32, 0);
    sg_tensor empty_rows = sg_tensor_dense(NULL, SG_F32, 2, (int64_t[]){ROWS, 0});
    tap_ok(sg_dirichlet_entropy(NULL, &no_rows, &no_values, &no_rows) == SG_OK &&
               sg_dirichlet_entropy(NULL, &empty_rows, NULL, &empty_rows) == SG_OK,
           "rows of length 0 are accepted where no value is asked of them");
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
        call_init(&c, operation_named(form, "softplus"));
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
    operations = default_operations("softplus");
    test_tensors();
    test_calls();
    test_descriptors();
    test_look_ups();
    test_contexts();
    test_status_strings();
    free(operations);
    return tap_finish();
}
