#include "tests/support/operations.h"

#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/impl/activations/table.h>

#include <string.h>

enum { OPTIONAL_OUTPUTS = 1, TAKES_TAIL = 2, TAKES_VARIATE = 4, FROM_LOG = 8, ROW_VALUE = 16 };

/* clang-format off */
static const struct {
    const char *name;
    int inputs, outputs;
    unsigned traits;
    domain domains[MAX_INPUTS];
    const char *operand_names[MAX_OPERANDS];
} forms[CALL_END] = {
    [CALL_GAMMA_GRAD] = {"gamma_grad", 2, 1, 0, {GAMMA_DRAW, SHAPE}, {"x", "a", "dx_da"}},
    [CALL_BETA_GRAD] = {"beta_grad", 3, 2, OPTIONAL_OUTPUTS, {BETA_DRAW, SHAPE, SHAPE},
        {"x", "a", "b", "dx_da", "dx_db"}},
    [CALL_BETA_GRAD_A] = {"beta_grad_a", 3, 1, 0, {BETA_DRAW, SHAPE, SHAPE},
        {"x", "a", "b", "dx_da"}},
    [CALL_BETA_GRAD_B] = {"beta_grad_b", 3, 1, 0, {BETA_DRAW, SHAPE, SHAPE},
        {"x", "a", "b", "dx_db"}},
    [CALL_DIRICHLET_GRAD] = {"dirichlet_grad", 3, 1, 0, {BETA_DRAW, SHAPE, SHAPE},
        {"x", "alpha", "total", "out"}},
    [CALL_GAMMA_LOG_GRAD] = {"gamma_log_grad", 2, 1, FROM_LOG, {GAMMA_DRAW, SHAPE},
        {"log_x", "a", "dlog_x_da"}},
    [CALL_BETA_LOGIT_GRAD] = {"beta_logit_grad", 3, 2, OPTIONAL_OUTPUTS | FROM_LOG,
        {BETA_DRAW, SHAPE, SHAPE}, {"logit_x", "a", "b", "dlogit_x_da", "dlogit_x_db"}},
    [CALL_LGAMMA] = {"lgamma", 1, 1, 0, {ANY_REAL}, {"x", "value"}},
    [CALL_DIGAMMA] = {"digamma", 1, 1, 0, {ANY_REAL}, {"x", "value"}},
    [CALL_TRIGAMMA] = {"trigamma", 1, 1, 0, {ANY_REAL}, {"x", "value"}},
    [CALL_TETRAGAMMA] = {"tetragamma", 1, 1, 0, {ANY_REAL}, {"x", "value"}},
    [CALL_LBETA] = {"lbeta", 2, 3, OPTIONAL_OUTPUTS, {SHAPE, SHAPE},
        {"a", "b", "value", "d_da", "d_db"}},
    [CALL_DIGAMMA_DIFFERENCE] = {"digamma_difference", 2, 3, OPTIONAL_OUTPUTS,
        {SHAPE, SHAPE_OR_ZERO}, {"a", "b", "value", "d_da", "d_db"}},
    [CALL_GAMMA_CDF] = {"gamma_cdf", 2, 3, OPTIONAL_OUTPUTS | TAKES_TAIL | TAKES_VARIATE,
        {GAMMA_DRAW, SHAPE}, {"x", "a", "value", "d_dx", "d_da"}},
    [CALL_BETA_CDF] = {"beta_cdf", 3, 4, OPTIONAL_OUTPUTS | TAKES_TAIL | TAKES_VARIATE,
        {BETA_DRAW, SHAPE, SHAPE}, {"x", "a", "b", "value", "d_dx", "d_da", "d_db"}},
    [CALL_GAMMA_LOG_PROB] = {"gamma_log_prob", 3, 4, OPTIONAL_OUTPUTS | TAKES_VARIATE,
        {GAMMA_DRAW, SHAPE, SHAPE}, {"x", "a", "rate", "value", "d_dx", "d_da", "d_drate"}},
    [CALL_BETA_LOG_PROB] = {"beta_log_prob", 3, 4, OPTIONAL_OUTPUTS | TAKES_VARIATE,
        {BETA_DRAW, SHAPE, SHAPE}, {"x", "a", "b", "value", "d_dx", "d_da", "d_db"}},
    [CALL_GAMMA_ENTROPY] = {"gamma_entropy", 2, 3, OPTIONAL_OUTPUTS, {SHAPE, SHAPE},
        {"a", "rate", "value", "d_da", "d_drate"}},
    [CALL_BETA_ENTROPY] = {"beta_entropy", 2, 3, OPTIONAL_OUTPUTS, {SHAPE, SHAPE},
        {"a", "b", "value", "d_da", "d_db"}},
    [CALL_GAMMA_KL] = {"gamma_kl", 4, 5, OPTIONAL_OUTPUTS, {SHAPE, SHAPE, SHAPE, SHAPE},
        {"p_a", "p_rate", "q_a", "q_rate", "value", "d_dp_a", "d_dp_rate", "d_dq_a", "d_dq_rate"}},
    [CALL_BETA_KL] = {"beta_kl", 4, 5, OPTIONAL_OUTPUTS, {SHAPE, SHAPE, SHAPE, SHAPE},
        {"p_a", "p_b", "q_a", "q_b", "value", "d_dp_a", "d_dp_b", "d_dq_a", "d_dq_b"}},
    [CALL_DIRICHLET_BACKWARD] = {"dirichlet_backward", 3, 1, 0, {DIRICHLET_DRAW, SHAPE, ANY_REAL},
        {"x", "alpha", "grad_x", "grad_alpha"}},
    [CALL_DIRICHLET_LOG_BACKWARD] = {"dirichlet_log_backward", 3, 1, FROM_LOG,
        {DIRICHLET_DRAW, SHAPE, ANY_REAL}, {"log_x", "alpha", "grad_log_x", "grad_alpha"}},
    [CALL_DIRICHLET_LOG_PROB] = {"dirichlet_log_prob", 2, 3,
        OPTIONAL_OUTPUTS | ROW_VALUE | TAKES_VARIATE, {DIRICHLET_DRAW, SHAPE},
        {"x", "alpha", "d_dx", "d_dalpha", "value"}},
    [CALL_DIRICHLET_ENTROPY] = {"dirichlet_entropy", 1, 2, OPTIONAL_OUTPUTS | ROW_VALUE, {SHAPE},
        {"alpha", "d_dalpha", "value"}},
    [CALL_DIRICHLET_KL] = {"dirichlet_kl", 2, 3, OPTIONAL_OUTPUTS | ROW_VALUE, {SHAPE, SHAPE},
        {"p_alpha", "q_alpha", "d_dp_alpha", "d_dq_alpha", "value"}},
    [CALL_FORWARD] = {"forward", 1, 1, 0, {ANY_REAL}, {"x", "y"}},
    [CALL_BACKWARD] = {"backward", 2, 1, 0, {ANY_REAL}, {"x", "dy", "dx"}},
    [CALL_BACKWARD_FROM_OUTPUT] = {"backward_from_output", 2, 1, 0, {ANY_REAL}, {"y", "dy", "dx"}},
    [CALL_BACKWARD2] = {"backward2", 2, 1, 0, {ANY_REAL}, {"x", "dy", "out"}},
};
/* clang-format on */

/* The other parameters are the defaults times these: both signs, and inexact in f32. */
static const double parameter_factors[] = {1, 1.7, -0.3};
enum { PARAMETER_SETS = LENGTH(parameter_factors) };

bool operation_is_activation(const operation *op)
{
    return op->form >= CALL_FORWARD;
}

bool operation_is_on_rows(const operation *op)
{
    return op->form >= CALL_DIRICHLET_BACKWARD && op->form <= CALL_DIRICHLET_KL;
}

bool operation_is_graded(const operation *op)
{
    return forms[op->form].outputs == op->inputs + 1;
}

bool operation_has_optional_outputs(const operation *op)
{
    return forms[op->form].traits & OPTIONAL_OUTPUTS;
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
    return forms[op->form].traits & ROW_VALUE && operand >= op->inputs && operand < op->operands &&
           operand_output_number(op, operand) == forms[op->form].outputs - 1;
}

const sg_tensor *operands_whole(const operation *op, const sg_tensor *operands)
{
    return &operands[operand_is_row_value(op, op->inputs) ? op->inputs - 1 : op->inputs];
}

void operand_fit_shape(const operation *op, int operand, const sg_tensor *whole, sg_tensor *view)
{
    if (operand_is_row_value(op, operand)) {
        view->shape[view->ndim - 1] = 1;
    } else if (forms[op->form].traits & ROW_VALUE && operand == op->inputs - 1) {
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
    snprintf(at, (size_t)(end - at), "%s.%s", count ? ")" : "", forms[op->form].name);
}

operation operation_with_options(const operation *op, sg_tail tail, sg_variate variate)
{
    static const char *const tails[] = {"", "cdf,", "sf,", "log_cdf,", "log_sf,"};
    static const char *const variates[] = {"", "x", "x_from_log", "log_x"};
    operation varied = *op;
    if (op->takes_variate) {
        varied.tail = forms[op->form].traits & TAKES_TAIL ? tail : 0;
        varied.variate = variate;
        snprintf(varied.name, sizeof varied.name, "%s(%s%s)", forms[op->form].name,
                 tails[varied.tail], variates[variate]);
    }
    return varied;
}

operation operation_with_outputs(const operation *op, unsigned wanted)
{
    operation varied = *op;
    varied.wanted = wanted;
    varied.operands = 0;
    for (int i = 0; i < op->inputs + forms[op->form].outputs; i++)
        if (i < op->inputs || wanted >> (i - op->inputs) & 1)
            varied.operand_names[varied.operands++] = forms[op->form].operand_names[i];
    return varied;
}

operation operation_make(call_form form, const sg_activation *act)
{
    operation op = {.form = form,
                    .inputs = forms[form].inputs,
                    .domains = forms[form].domains,
                    .variate = forms[form].traits & FROM_LOG ? SG_LOG_X : SG_X,
                    .takes_variate = forms[form].traits & TAKES_VARIATE};
    op = operation_with_outputs(&op, (1U << forms[form].outputs) - 1);
    if (form >= CALL_FORWARD) {
        op.act = *act;
        name_activation(&op);
        return op;
    }
    snprintf(op.name, sizeof op.name, "%s", forms[form].name);
    return operation_with_options(&op, SG_CDF, SG_X);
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
    float values[MAX_OPERANDS] = {0};
    sg_tensor operands[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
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

static operation *append_options(operation *next, call_form form)
{
    operation op = operation_make(form, NULL);
    for (sg_tail tail = SG_CDF; tail <= (op.tail ? SG_LOG_SF : SG_CDF); tail++)
        for (sg_variate variate = SG_X; variate <= (op.takes_variate ? SG_LOG_X : SG_X); variate++)
            *next++ = operation_with_options(&op, tail, variate);
    return next;
}

int activation_count(void)
{
    int count = 0;
    while (sg_activation_name((sg_activation_kind)(count + 1)))
        count++;
    return count;
}

const operation *all_operations(void)
{
    static operation *list;
    if (list)
        return list;

    int64_t kinds = activation_count();
    int64_t options = (int64_t)SG_LOG_SF * SG_LOG_X, passes = CALL_END - CALL_FORWARD;
    list = allocate(CALL_FORWARD * options + passes * kinds * PARAMETER_SETS, sizeof *list);

    operation *next = list;
    for (call_form form = CALL_GAMMA_GRAD; form < CALL_FORWARD; form++)
        next = append_options(next, form);
    for (sg_activation_kind kind = 1; kind <= kinds; kind++) {
        int sets = sg_activation_param_name(kind, 0) ? PARAMETER_SETS : 1;
        for (int set = 0; set < sets; set++)
            next = append_passes(next, kind, parameter_factors[set]);
    }
    return list;
}

/* `t` has all the form's operands. */
static sg_status call(const operation *op, const sg_context *ctx, const sg_tensor *const *t)
{
    switch (op->form) {
    case CALL_GAMMA_GRAD:
        return sg_gamma_grad(ctx, t[0], t[1], t[2]);
    case CALL_BETA_GRAD:
        return sg_beta_grad(ctx, t[0], t[1], t[2], t[3], t[4]);
    case CALL_BETA_GRAD_A:
        return sg_beta_grad(ctx, t[0], t[1], t[2], t[3], NULL);
    case CALL_BETA_GRAD_B:
        return sg_beta_grad(ctx, t[0], t[1], t[2], NULL, t[3]);
    case CALL_DIRICHLET_GRAD:
        return sg_dirichlet_grad(ctx, t[0], t[1], t[2], t[3]);
    case CALL_GAMMA_LOG_GRAD:
        return sg_gamma_log_grad(ctx, t[0], t[1], t[2]);
    case CALL_BETA_LOGIT_GRAD:
        return sg_beta_logit_grad(ctx, t[0], t[1], t[2], t[3], t[4]);
    case CALL_LGAMMA:
        return sg_lgamma(ctx, t[0], t[1]);
    case CALL_DIGAMMA:
        return sg_digamma(ctx, t[0], t[1]);
    case CALL_TRIGAMMA:
        return sg_trigamma(ctx, t[0], t[1]);
    case CALL_TETRAGAMMA:
        return sg_tetragamma(ctx, t[0], t[1]);
    case CALL_LBETA:
        return sg_lbeta(ctx, t[0], t[1], t[2], t[3], t[4]);
    case CALL_DIGAMMA_DIFFERENCE:
        return sg_digamma_difference(ctx, t[0], t[1], t[2], t[3], t[4]);
    case CALL_GAMMA_CDF:
        return sg_gamma_cdf(ctx, op->tail, op->variate, t[0], t[1], t[2], t[3], t[4]);
    case CALL_BETA_CDF:
        return sg_beta_cdf(ctx, op->tail, op->variate, t[0], t[1], t[2], t[3], t[4], t[5], t[6]);
    case CALL_GAMMA_LOG_PROB:
        return sg_gamma_log_prob(ctx, op->variate, t[0], t[1], t[2], t[3], t[4], t[5], t[6]);
    case CALL_BETA_LOG_PROB:
        return sg_beta_log_prob(ctx, op->variate, t[0], t[1], t[2], t[3], t[4], t[5], t[6]);
    case CALL_GAMMA_ENTROPY:
        return sg_gamma_entropy(ctx, t[0], t[1], t[2], t[3], t[4]);
    case CALL_BETA_ENTROPY:
        return sg_beta_entropy(ctx, t[0], t[1], t[2], t[3], t[4]);
    case CALL_GAMMA_KL:
        return sg_gamma_kl(ctx, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8]);
    case CALL_BETA_KL:
        return sg_beta_kl(ctx, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8]);
    case CALL_DIRICHLET_BACKWARD:
        return sg_dirichlet_backward(ctx, t[0], t[1], t[2], t[3]);
    case CALL_DIRICHLET_LOG_BACKWARD:
        return sg_dirichlet_log_backward(ctx, t[0], t[1], t[2], t[3]);
    case CALL_DIRICHLET_LOG_PROB:
        return sg_dirichlet_log_prob(ctx, op->variate, t[0], t[1], t[4], t[2], t[3]);
    case CALL_DIRICHLET_ENTROPY:
        return sg_dirichlet_entropy(ctx, t[0], t[2], t[1]);
    case CALL_DIRICHLET_KL:
        return sg_dirichlet_kl(ctx, t[0], t[1], t[4], t[2], t[3]);
    case CALL_FORWARD:
        return sg_activation_forward(ctx, &op->act, t[0], t[1]);
    case CALL_BACKWARD:
        return sg_activation_backward(ctx, &op->act, t[0], NULL, t[1], t[2]);
    case CALL_BACKWARD_FROM_OUTPUT:
        return sg_activation_backward(ctx, &op->act, NULL, t[0], t[1], t[2]);
    default:
        return sg_activation_backward2(ctx, &op->act, t[0], t[1], t[2]);
    }
}

sg_status operation_call_indirect(const operation *op, const sg_context *ctx,
                                  const sg_tensor *const *operands)
{
    const sg_tensor *all[MAX_OPERANDS] = {NULL};
    sg_tensor row_values;
    for (int i = 0; i < op->operands; i++) {
        const sg_tensor *tensor = operands[i];
        if (tensor && operand_is_row_value(op, i)) {
            row_values = *tensor;
            row_values.ndim--;
            tensor = &row_values;
        }
        all[i < op->inputs ? i : op->inputs + operand_output_number(op, i)] = tensor;
    }
    return call(op, ctx, all);
}

sg_status operation_call(const operation *op, const sg_context *ctx, const sg_tensor *operands)
{
    const sg_tensor *pointers[MAX_OPERANDS] = {NULL};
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
