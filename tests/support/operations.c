#include "tests/support/operations.h"

#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/impl/activation_table.h>

#include <string.h>

static const struct {
    const char *name;
    int inputs, outputs;
    const char *operand_names[MAX_OPERANDS];
} forms[CALL_END] = {
    [CALL_GAMMA_GRAD] = {"gamma_grad", 2, 1, {"x", "a", "dx_da"}},
    [CALL_BETA_GRAD] = {"beta_grad", 3, 2, {"x", "a", "b", "dx_da", "dx_db"}},
    [CALL_BETA_GRAD_A] = {"beta_grad_a", 3, 1, {"x", "a", "b", "dx_da"}},
    [CALL_BETA_GRAD_B] = {"beta_grad_b", 3, 1, {"x", "a", "b", "dx_db"}},
    [CALL_DIRICHLET_GRAD] = {"dirichlet_grad", 3, 1, {"x", "alpha", "total", "out"}},
    [CALL_DIRICHLET_BACKWARD] = {"dirichlet_backward",
                                 3,
                                 1,
                                 {"x", "alpha", "grad_x", "grad_alpha"}},
    [CALL_FORWARD] = {"forward", 1, 1, {"x", "y"}},
    [CALL_BACKWARD] = {"backward", 2, 1, {"x", "dy", "dx"}},
    [CALL_BACKWARD_FROM_OUTPUT] = {"backward_from_output", 2, 1, {"y", "dy", "dx"}},
    [CALL_BACKWARD2] = {"backward2", 2, 1, {"x", "dy", "out"}},
};

/* The other parameters are the defaults times these: both signs, and inexact in f32. */
static const double parameter_factors[] = {1, 1.7, -0.3};
enum { PARAMETER_SETS = LENGTH(parameter_factors) };

bool operation_is_activation(const operation *op)
{
    return op->form >= CALL_FORWARD;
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

operation operation_make(call_form form, const sg_activation *act)
{
    operation op = {.form = form,
                    .inputs = forms[form].inputs,
                    .operands = forms[form].inputs + forms[form].outputs,
                    .operand_names = forms[form].operand_names};
    if (form >= CALL_FORWARD) {
        op.act = *act;
        name_activation(&op);
    } else {
        snprintf(op.name, sizeof op.name, "%s", forms[form].name);
    }
    return op;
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
    list = allocate(CALL_END * (1 + kinds * PARAMETER_SETS), sizeof *list);

    operation *next = list;
    for (call_form form = CALL_GAMMA_GRAD; form < CALL_FORWARD; form++)
        *next++ = operation_make(form, NULL);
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
    const sg_tensor *const *t = operands;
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
    case CALL_DIRICHLET_BACKWARD:
        return sg_dirichlet_backward(ctx, t[0], t[1], t[2], t[3]);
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
        operands[i] = tensor_new(dtype, 2, (int64_t[]){rows, columns});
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
