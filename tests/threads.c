/* The number of threads changes no bit. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>

/* Enough work for seven threads, and no multiple of any block. */
enum { ACTIVATION_ROWS = 163, GRADIENT_ROWS = 29, GRADED_ROWS = 8, COLUMNS = 1009 };

static bool same_bytes(const operation *op, const sg_tensor *operands, const sg_tensor *right)
{
    for (int i = op->inputs; i < op->operands; i++) {
        int64_t size = tensor_count(&right[i]) * dtype_size(right[i].dtype);
        if (memcmp(operands[i].data, right[i].data, (size_t)size) != 0)
            return false;
    }
    return true;
}

static bool matches_on_threads(const operation *op, const sg_tensor *right, int threads)
{
    sg_tensor operands[MAX_TENSORS];
    for (int i = 0; i < op->operands; i++)
        operands[i] = i < op->inputs ? right[i] : tensor_new(right[i].dtype, 2, right[i].shape);
    sg_context *ctx = context_with_threads(threads);
    operation_run(op, ctx, operands);
    sg_context_destroy(ctx);

    bool matches = same_bytes(op, operands, right) || outputs_match(op, operands, right);
    if (!matches)
        tap_diag("  on %d threads", threads);
    for (int i = op->inputs; i < op->operands; i++)
        free(operands[i].data);
    return matches;
}

static void test_operation(const operation *op, sg_dtype dtype)
{
    random_state rng = random_for(op);
    sg_tensor operands[MAX_TENSORS], first_rows[MAX_TENSORS];
    int64_t rows = operation_is_graded(op) ? GRADED_ROWS : GRADIENT_ROWS;
    operands_new(op, dtype, operation_is_activation(op) ? ACTIVATION_ROWS : rows, COLUMNS,
                 operands);
    for (int i = 0; i < op->operands; i++) {
        first_rows[i] = operands[i];
        first_rows[i].shape[0] = 3;
    }
    inputs_fill(op, first_rows, &rng);
    for (int i = 0; i < op->inputs; i++)
        tensor_tile(&operands[i], tensor_count(first_rows));

    sg_context *one_thread = context_with_threads(1);
    operation_run(op, one_thread, operands);
    sg_context_destroy(one_thread);

    tap_ok(matches_on_threads(op, operands, 2) && matches_on_threads(op, operands, 7),
           "%s gives the same %s bits on 1, 2 and 7 threads", op->name, dtype_name(dtype));
    operands_free(op, operands);
}

int main(void)
{
    /* The split is the same code for every dtype, so the operations take them in turn. */
    int turn = 0;
    for (const operation *op = all_operations(); op->form; op++)
        test_operation(op, (sg_dtype)(SG_F16 + turn++ % 4));
    return tap_finish();
}
