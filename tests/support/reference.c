#include "tests/support/reference.h"

#include "tests/support/header_functions.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool computes_in_f64(const operation *op, const sg_tensor *operands)
{
    bool wide = operation_is_activation(op) && op->act.accumulate == SG_F64;
    for (int i = 0; i < op->operands; i++)
        wide |= operands[i].dtype == SG_F64;
    return wide;
}

double multiply(bool wide, double a, double b)
{
    return wide ? a * b : (float)a * (float)b;
}

double header_pass(const operation *op, bool wide, double x, double dy)
{
    const double *param = op->act.param;
    double arguments[] = {x, param[0], param[1], param[2], param[3]};
    double result = header_result(op, wide, arguments);
    if (op->form == CALL_FORWARD)
        return result;
    return operation_is_flat_at(op, result) ? 0 : multiply(wide, dy, result);
}

static double activation_result(const operation *op, bool wide, const double *in, double prior)
{
    const sg_activation *act = &op->act;
    double result = header_pass(op, wide, in[0], in[1]);
    result = multiply(wide, act->result_scale, result);
    if (act->prior_scale == 0)
        return result;
    return wide ? fma(act->prior_scale, prior, result)
                : fmaf((float)act->prior_scale, (float)prior, (float)result);
}

static void compute_elements(const operation *op, const sg_tensor *copies)
{
    const sg_tensor *out = &copies[op->inputs];
    bool wide = computes_in_f64(op, copies);
    for (int64_t index = 0; index < tensor_count(out); index++) {
        double in[MAX_ARGUMENTS] = {0}, results[MAX_TENSORS] = {0};
        for (int i = 0; i < op->inputs; i++)
            in[i] = tensor_get(&copies[i], out, index);
        if (operation_is_activation(op))
            results[op->inputs] = activation_result(op, wide, in, tensor_get(out, out, index));
        else
            header_results(op, wide, in, NULL, results);
        for (int i = op->inputs; i < op->operands; i++)
            tensor_set(&copies[i], out, index, results[i]);
    }
}

static void compute_rows(const operation *op, const sg_tensor *copies)
{
    const sg_tensor *like = operands_whole(op, copies);
    int64_t length = like->shape[like->ndim - 1];
    sg_context *ctx = context_with_threads(1);
    for (int64_t start = 0; start < tensor_count(like); start += length) {
        sg_tensor row[MAX_TENSORS];
        for (int i = 0; i < op->operands; i++)
            row[i] = sg_tensor_vector(tensor_element(&copies[i], like, start), copies[i].dtype,
                                      operand_is_row_value(op, i) ? 1 : length);
        operation_run(op, ctx, row);
    }
    sg_context_destroy(ctx);
}

static sg_tensor dense_copy(const sg_tensor *tensor, const sg_tensor *like)
{
    sg_tensor copy = tensor_new(tensor->dtype, like->ndim, like->shape);
    for (int64_t index = 0; index < tensor_count(like); index++)
        tensor_set(&copy, like, index, tensor_get(tensor, like, index));
    return copy;
}

static void describe_difference(const operation *op, const sg_tensor *operands,
                                const sg_tensor *right_operands, int output, int64_t index)
{
    const sg_tensor *like = &operands[output];
    tap_diag("%s: element %" PRId64 " of %s is %a, and should be %a", op->name, index,
             op->operand_names[output], tensor_get(like, like, index),
             tensor_get(&right_operands[output], like, index));
    for (int i = 0; i < op->inputs && !operand_is_row_value(op, output); i++)
        tap_diag("  %s = %a", op->operand_names[i], tensor_get(&right_operands[i], like, index));
    if (operation_is_activation(op))
        tap_diag("  accumulate = %s, result_scale = %a, prior_scale = %a",
                 dtype_name(op->act.accumulate), op->act.result_scale, op->act.prior_scale);
    operands_describe(op, operands);
}

bool outputs_match(const operation *op, const sg_tensor *operands, const sg_tensor *right_operands)
{
    for (int i = op->inputs; i < op->operands; i++) {
        const sg_tensor *out = &operands[i];
        int64_t count = tensor_count(out);
        for (int64_t index = 0; index < count; index++) {
            if (!same_value(tensor_get(out, out, index),
                            tensor_get(&right_operands[i], out, index))) {
                describe_difference(op, operands, right_operands, i, index);
                return false;
            }
        }
    }
    return true;
}

bool call_matches_reference(const operation *op, const sg_context *ctx, const sg_tensor *operands)
{
    sg_tensor copies[MAX_TENSORS] = {0};
    for (int i = 0; i < op->operands; i++)
        copies[i] =
            dense_copy(&operands[i], i < op->inputs ? operands_whole(op, operands) : &operands[i]);
    if (operation_is_on_rows(op))
        compute_rows(op, copies);
    else
        compute_elements(op, copies);

    operation_run(op, ctx, operands);
    bool matches = outputs_match(op, operands, copies);
    operands_free(op, copies);
    return matches;
}

/* A quick way to see that dense outputs match. */
static bool have_same_bytes(const operation *op, const sg_tensor *operands, const sg_tensor *right)
{
    for (int i = op->inputs; i < op->operands; i++) {
        int64_t size = tensor_count(&right[i]) * dtype_size(right[i].dtype);
        if (memcmp(operands[i].data, right[i].data, (size_t)size) != 0)
            return false;
    }
    return true;
}

bool repeat_matches(const operation *op, const sg_context *ctx, const sg_tensor *right_operands)
{
    sg_tensor operands[MAX_TENSORS] = {0};
    memcpy(operands, right_operands, (size_t)op->inputs * sizeof *operands);
    for (int i = op->inputs; i < op->operands; i++) {
        const sg_tensor *right = &right_operands[i];
        operands[i] = tensor_new(right->dtype, right->ndim, right->shape);
    }
    operation_run(op, ctx, operands);
    bool matches = have_same_bytes(op, operands, right_operands) ||
                   outputs_match(op, operands, right_operands);
    for (int i = op->inputs; i < op->operands; i++)
        free(operands[i].data);
    return matches;
}
