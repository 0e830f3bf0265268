#include "tests/support/operations.h"

#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/impl/activations/table.h>

#include <string.h>

/* clang-format off */
#define PASS(label, count, input, output) \
    {.name = (label), .kind = SG_IMPL_KIND_SINGLE, .options = SG_IMPL_OPTIONS_NONE, \
     .input_count = (count), .output_count = 1, .outputs = {output}, \
     .inputs = {{input, SG_IMPL_DOMAIN_REAL}, {"dy", SG_IMPL_DOMAIN_UPSTREAM}}}
/* clang-format on */

/* From CALL_FORWARD on. */
static const struct {
    activation_pass pass;
    sg_impl_call call;
} passes[] = {
    {PASS_VALUE, PASS("forward", 1, "x", "y")},
    {PASS_SLOPE, PASS("backward", 2, "x", "dx")},
    {PASS_SLOPE_FROM_OUTPUT, PASS("backward_from_output", 2, "y", "dx")},
    {PASS_CURVATURE, PASS("backward2", 2, "x", "out")},
};

/* The other parameters are the defaults times these: both signs, and inexact in f32. */
static const double parameter_factors[] = {1, 1.7, -0.3};
enum { PARAMETER_SETS = LENGTH(parameter_factors) };

bool operation_is_activation(const operation *op)
{
    return op->form >= CALL_FORWARD;
}

bool operation_is_on_rows(const operation *op)
{
    return is_along_rows(op->call);
}

bool operation_is_graded(const operation *op)
{
    return op->call->kind == SG_IMPL_KIND_GRADED || has_row_value(op->call);
}

bool operation_is_costly(const operation *op)
{
    return operation_is_graded(op) || is_hessian(op->call);
}

bool operation_is_thinned(const operation *op)
{
    return is_tail_hessian(op->call) && (op->tail > SG_CDF || op->variate != SG_X);
}

int64_t operation_share(const operation *op, int64_t count)
{
    return operation_is_thinned(op) ? (count + 15) / 16 : count;
}

int emulation_discount(void)
{
    const char *emulator = getenv("EMULATOR");
    return emulator != NULL && emulator[0] != '\0' ? 5 : 1;
}

bool operation_has_optional_outputs(const operation *op)
{
    return op->operands > op->inputs + 1;
}

int operand_output_number(const operation *op, int operand)
{
    unsigned left = op->wanted;
    for (int i = op->inputs; i < operand; i++)
        left &= left - 1;
    return __builtin_ctz(left);
}

bool operand_is_row_value(const operation *op, int operand)
{
    return has_row_value(op->call) && operand >= op->inputs && operand < op->operands &&
           operand_output_number(op, operand) == op->call->output_count - 1;
}

const sg_tensor *operands_whole(const operation *op, const sg_tensor *operands)
{
    return &operands[operand_is_row_value(op, op->inputs) ? op->inputs - 1 : op->inputs];
}

void operand_fit_shape(const operation *op, int operand, const sg_tensor *whole, sg_tensor *view)
{
    if (operand_is_row_value(op, operand)) {
        view->shape[view->ndim - 1] = 1;
    } else if (has_row_value(op->call) && operand == op->inputs - 1) {
        view->ndim += view->ndim == 0;
        view->shape[view->ndim - 1] = whole->shape[whole->ndim - 1];
    }
}

bool operation_is_flat_at(const operation *op, double derivative)
{
#define TRAITS_OF(KIND, name, precision, source, traits, ...) [SG_ACT_##KIND] = (traits),
    static const int traits[] = {SG_IMPL_ACTIVATIONS(TRAITS_OF)};
    int own = op->form > CALL_FORWARD ? traits[op->act.kind] : 0;
    return derivative == 0 &&
           (own & SG_IMPL_FLAT || (own & SG_IMPL_LEAKS && op->act.param[0] == 0));
}

static void name_activation(operation *op)
{
    char *end = op->name + sizeof op->name;
    char *at =
        op->name + snprintf(op->name, sizeof op->name, "%s", sg_activation_name(op->act.kind));
    int count = 0;
    for (; sg_activation_param_name(op->act.kind, count); count++)
        at += snprintf(at, (size_t)(end - at), "%c%.4g", count ? ',' : '(', op->act.param[count]);
    snprintf(at, (size_t)(end - at), "%s.%s", count ? ")" : "", op->call->name);
}

operation operation_with_options(const operation *op, sg_tail tail, sg_variate variate)
{
    static const char *const tails[] = {"", "cdf,", "sf,", "log_cdf,", "log_sf,"};
    static const char *const variates[] = {"", "x", "x_from_log", "log_x"};
    operation varied = *op;
    if (op->call->options != SG_IMPL_OPTIONS_NONE) {
        varied.tail = takes_tail(op->call) ? tail : 0;
        varied.variate = op->takes_variate ? variate : SG_X;
        snprintf(varied.name, sizeof varied.name, "%s(%s%s)", op->call->name, tails[varied.tail],
                 variates[varied.variate]);
    }
    return varied;
}

/* The public call has a row's value first. */
static int place_in_call(const operation *op, int output)
{
    return (output + has_row_value(op->call)) % op->call->output_count;
}

operation operation_with_outputs(const operation *op, unsigned wanted)
{
    operation varied = *op;
    varied.wanted = wanted;
    varied.operands = op->inputs;
    for (int i = 0; i < op->call->output_count; i++)
        if (wanted >> i & 1)
            varied.operand_names[varied.operands++] = op->call->outputs[place_in_call(op, i)];
    return varied;
}

operation operation_make(call_form form, const sg_activation *act)
{
    const sg_impl_call *c =
        form < CALL_FORWARD ? sg_impl_describe(form) : &passes[form - CALL_FORWARD].call;
    operation op = {.form = form,
                    .call = c,
                    .inputs = c->input_count,
                    .variate = c->topic == SG_IMPL_TOPIC_LOG_GRADIENT ? SG_LOG_X : SG_X,
                    .takes_variate = takes_variate(c)};
    for (int i = 0; i < op.inputs; i++)
        op.operand_names[i] = c->inputs[i].name;
    op = operation_with_outputs(&op, (1U << c->output_count) - 1);
    if (form >= CALL_FORWARD) {
        if (!act)
            tap_bail_out("%s needs a descriptor", c->name);
        op.act = *act;
        name_activation(&op);
        return op;
    }
    snprintf(op.name, sizeof op.name, "%s", c->name);
    return operation_with_options(&op, SG_CDF, SG_X);
}

operation operation_half(call_form form, int output)
{
    operation op = operation_make(form, NULL);
    snprintf(op.name, sizeof op.name, "%s_%c", op.call->name, "ab"[output]);
    return operation_with_outputs(&op, 1U << output);
}

operation operation_named(call_form form, const char *activation)
{
    sg_activation act;
    if (sg_activation_by_name(activation, &act) != SG_OK)
        tap_bail_out("%s", sg_last_error());
    return operation_make(form, &act);
}

bool operation_is_accepted(const operation *op)
{
    float values[MAX_TENSORS] = {0};
    sg_tensor operands[MAX_TENSORS];
    for (int i = 0; i < MAX_TENSORS; i++)
        operands[i] = sg_tensor_vector(&values[i], SG_F32, 1);
    return operation_call(op, NULL, operands) == SG_OK;
}

static operation *append_passes(operation *next, sg_activation_kind kind, double factor)
{
    sg_activation act = operation_named(CALL_FORWARD, sg_activation_name(kind)).act;
    for (int i = 0; sg_activation_param_name(kind, i); i++)
        act.param[i] *= factor;
    for (call_form form = CALL_FORWARD; form < CALL_END; form++) {
        operation op = operation_make(form, &act);
        bool always_exists = factor == 1 && form != CALL_BACKWARD_FROM_OUTPUT;
        if (always_exists || operation_is_accepted(&op))
            *next++ = op;
    }
    return next;
}

static operation *append_options(operation *next, operation op)
{
    for (sg_tail tail = SG_CDF; tail <= (op.tail ? SG_LOG_SF : SG_CDF); tail++)
        for (sg_variate variate = SG_X; variate <= (op.takes_variate ? SG_LOG_X : SG_X); variate++)
            *next++ = operation_with_options(&op, tail, variate);
    return next;
}

static operation *append_in_f32(operation *next, const operation *first)
{
    for (const operation *op = first, *end = next; op < end; op++) {
        if (can_accumulate_in_f32(op->call)) {
            *next = *op;
            next->in_f32 = true;
            snprintf(next->name, sizeof next->name, "%.64s.in_f32", op->name);
            next++;
        }
    }
    return next;
}

int activation_count(void)
{
    int count = 0;
    while (sg_activation_name((sg_activation_kind)(count + 1)))
        count++;
    return count;
}

static bool is_elementwise_function(const sg_impl_call *c)
{
    return is_function(c) && !is_along_rows(c);
}

static operation *append_calls(operation *next, call_filter *chosen)
{
    for (call_form form = 0; (form = next_call(form, chosen));) {
        const sg_impl_call *c = sg_impl_describe(form);
        *next++ = operation_make(form, NULL);
        for (int i = 0; c->kind == SG_IMPL_KIND_TWIN && c->topic == SG_IMPL_TOPIC_GRADIENT && i < 2;
             i++)
            *next++ = operation_half(form, i);
    }
    return next;
}

/* A call and its halves. */
enum { MAX_DEFAULT_OPERATIONS = 3 * CALL_END };

operation *default_operations(const char *activation)
{
    operation *list = allocate(MAX_DEFAULT_OPERATIONS, sizeof *list);
    operation *next = append_calls(append_calls(list, is_elementwise_function), is_row_function);
    for (call_form form = CALL_FORWARD; form < CALL_END; form++)
        *next++ = operation_named(form, activation);
    return list;
}

const operation *all_operations(void)
{
    static operation *list;
    if (list)
        return list;

    int64_t kinds = activation_count();
    int64_t options = (int64_t)SG_LOG_SF * SG_LOG_X;
    list = allocate(MAX_DEFAULT_OPERATIONS * options + LENGTH(passes) * kinds * PARAMETER_SETS,
                    sizeof *list);

    operation *next = list, *defaults = default_operations("relu");
    for (const operation *op = defaults; !operation_is_activation(op); op++)
        next = append_options(next, *op);
    free(defaults);
    next = append_in_f32(next, list);
    for (sg_activation_kind kind = 1; kind <= kinds; kind++) {
        int sets = sg_activation_param_name(kind, 0) ? PARAMETER_SETS : 1;
        for (int set = 0; set < sets; set++)
            next = append_passes(next, kind, parameter_factors[set]);
    }
    return list;
}

sg_status operation_call_indirect(const operation *op, const sg_context *ctx,
                                  const sg_tensor *const *operands)
{
    if (operation_is_activation(op))
        return make_pass(passes[op->form - CALL_FORWARD].pass, ctx, &op->act, operands,
                         operands[op->inputs]);
    const sg_tensor *out[MAX_CALL_OUTPUTS] = {NULL};
    for (int i = op->inputs; i < op->operands; i++)
        out[place_in_call(op, operand_output_number(op, i))] = operands[i];
    sg_tensor row_values;
    if (has_row_value(op->call) && out[0]) {
        row_values = *out[0];
        row_values.ndim--;
        out[0] = &row_values;
    }
    sg_context *in_f32 = op->in_f32 ? new_context_in_f32(ctx) : NULL;
    sg_status status = make_call(op->form, in_f32 ? in_f32 : ctx,
                                 (call_options){op->tail, op->variate, NULL}, operands, out);
    sg_context_destroy(in_f32);
    return status;
}

sg_status operation_call(const operation *op, const sg_context *ctx, const sg_tensor *operands)
{
    const sg_tensor *pointers[MAX_TENSORS] = {NULL};
    for (int i = 0; i < op->operands; i++)
        pointers[i] = &operands[i];
    return operation_call_indirect(op, ctx, pointers);
}

void operation_run(const operation *op, const sg_context *ctx, const sg_tensor *operands)
{
    if (operation_call(op, ctx, operands) != SG_OK) {
        operands_describe(op, operands);
        tap_bail_out("%s refused a valid call: %s", op->name, sg_last_error());
    }
}

void operands_new(const operation *op, sg_dtype dtype, int64_t rows, int64_t columns,
                  sg_tensor *operands)
{
    for (int i = 0; i < op->operands; i++)
        operands[i] =
            tensor_new(dtype, 2, (int64_t[]){rows, operand_is_row_value(op, i) ? 1 : columns});
}

void operands_free(const operation *op, sg_tensor *operands)
{
    for (int i = 0; i < op->operands; i++)
        free(operands[i].data);
}

void operands_describe(const operation *op, const sg_tensor *operands)
{
    for (int i = 0; i < op->operands; i++)
        tensor_describe(op->operand_names[i], &operands[i]);
}

sg_context *context_with_threads(int threads)
{
    sg_context *ctx = NULL;
    if (sg_cpu_context_create(threads, &ctx) != SG_OK)
        tap_bail_out("%s", sg_last_error());
    return ctx;
}
