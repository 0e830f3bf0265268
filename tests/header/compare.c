/* Compares a build of support/header_functions.c with the library. header.sh links the two. */
#include "tests/support/header_functions.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

static bool result_matches(const operation *op, const sg_tensor *out, const double *arguments,
                           double result, double residue, double right)
{
    if (same_value(operation_is_flat_at(op, result) ? 0 : result, right) &&
        (residue == 0 || !isfinite(right)))
        return true;
    tap_diag("%s in %s of (%a, %a, %a, %a, %a) is %a, and should be %a; less that, it is %a",
             op->name, dtype_name(out->dtype), arguments[0], arguments[1], arguments[2],
             arguments[3], arguments[4], result, right, residue);
    return false;
}

static bool element_matches(const operation *op, const sg_tensor *operands, int64_t index)
{
    const sg_tensor *out = &operands[op->inputs];
    double arguments[MAX_ARGUMENTS];
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        bool is_tensor = i == 0 || (i < op->inputs && !operation_is_activation(op));
        arguments[i] = is_tensor ? tensor_get(&operands[i], out, index) : op->act.param[i - 1];
    }
    /* A last product fused with the subtraction would leave its rounding error instead of 0. */
    double negated[MAX_TENSORS] = {0};
    for (int i = op->inputs; i < op->operands; i++)
        negated[i] = -tensor_get(&operands[i], out, index);
    double results[MAX_TENSORS], residues[MAX_TENSORS];
    header_results(op, out->dtype == SG_F64, arguments, NULL, results);
    header_results(op, out->dtype == SG_F64, arguments, negated, residues);
    for (int i = op->inputs; i < op->operands; i++)
        if (!result_matches(op, out, arguments, results[i], residues[i], -negated[i]))
            return false;
    return true;
}

static void test_operation(const operation *op, sg_dtype dtype)
{
    random_state rng = random_for(op);
    int64_t count =
        operation_share(op, op->takes_variate || op->tail ? 400 : 1500) / emulation_discount();
    sg_tensor operands[MAX_TENSORS];
    operands_new(op, dtype, 1, count, operands);
    inputs_fill(op, operands, &rng);
    if (operation_is_activation(op) && op->form != CALL_FORWARD) {
        const sg_tensor *dy = &operands[1];
        tensor_set(dy, dy, 0, 1);
        tensor_tile(dy, 1);
    }
    operation_run(op, NULL, operands);

    bool matches = true;
    for (int64_t index = 0; matches && index < count; index++)
        matches = element_matches(op, operands, index);
    tap_ok(matches, "%s in %s gives the library's bits for %d outputs", op->name, dtype_name(dtype),
           op->operands - op->inputs);
    operands_free(op, operands);
}

int main(void)
{
    for (const operation *op = all_operations(); op->form; op++) {
        for (sg_dtype dtype = SG_F32; dtype <= SG_F64 && !operation_is_on_rows(op); dtype++) {
            test_operation(op, dtype);
            if (operation_is_graded(op)) {
                operation value_alone = operation_with_outputs(op, 1);
                test_operation(&value_alone, dtype);
            }
        }
    }
    return tap_finish();
}
