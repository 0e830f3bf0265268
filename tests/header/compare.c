/* Compares a build of support/header_functions.c with the library. header.sh links the two. */
#include "tests/support/header_functions.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

enum { COUNT = 1500 };

static bool element_matches(const operation *op, const sg_tensor *operands, int64_t index)
{
    const sg_tensor *out = &operands[op->inputs];
    double arguments[MAX_ARGUMENTS];
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        bool is_tensor = i == 0 || (i < op->inputs && !operation_is_activation(op));
        arguments[i] = is_tensor ? tensor_get(&operands[i], out, index) : op->act.param[i - 1];
    }
    /* A last product fused with the subtraction would leave its rounding error instead of 0. */
    double right = tensor_get(out, out, index);
    const header_function *function = header_function_of(op, 0);
    double result = header_call(function, out->dtype == SG_F64, arguments, -0.0);
    double residue = header_call(function, out->dtype == SG_F64, arguments, -right);
    if (operation_is_flat_at(op, result))
        result = 0;
    if (same_value(result, right) && (residue == 0 || !isfinite(right)))
        return true;
    tap_diag("%s in %s of (%a, %a, %a) is %a, and should be %a; less that, it is %a", op->name,
             dtype_name(out->dtype), arguments[0], arguments[1], arguments[2], result, right,
             residue);
    return false;
}

static void test_operation(const operation *op, sg_dtype dtype)
{
    random_state rng = random_for(op);
    sg_tensor operands[MAX_OPERANDS];
    operands_new(op, dtype, 1, COUNT, operands);
    inputs_fill(op, operands, &rng);
    if (operation_is_activation(op) && op->form != CALL_FORWARD) {
        const sg_tensor *dy = &operands[1];
        tensor_set(dy, dy, 0, 1);
        tensor_tile(dy, 1);
    }
    operation_run(op, NULL, operands);

    bool matches = true;
    for (int64_t index = 0; matches && index < COUNT; index++)
        matches = element_matches(op, operands, index);
    tap_ok(matches, "%s in %s gives the library's bits", op->name, dtype_name(dtype));
    operands_free(op, operands);
}

int main(void)
{
    for (const operation *op = all_operations(); op->form; op++) {
        if (op->form != CALL_DIRICHLET_BACKWARD && op->form != CALL_BETA_GRAD) {
            test_operation(op, SG_F32);
            test_operation(op, SG_F64);
        }
    }
    return tap_finish();
}
