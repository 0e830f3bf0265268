/* On x86, the simplest activations store outputs of 2^24 elements past the caches, with kernels of
 * their own. Those must give the bits of a short call. */
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>

enum { PERIOD = 1009, ROWS = (1 << 24) / PERIOD + 2 };

static bool repeats(const float *values, const float *period)
{
    for (const float *row = values; row < values + (int64_t)ROWS * PERIOD; row += PERIOD) {
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared */
        bool identical = memcmp(row, period, sizeof(float[PERIOD])) == 0;
        for (int i = 0; i < PERIOD && !identical; i++)
            if (!same_value((double)row[i], (double)period[i]))
                return false;
    }
    return true;
}

static void test_operation(const operation *op, const sg_tensor *arrays, int threads)
{
    random_state rng = random_for(op);
    sg_tensor few[MAX_TENSORS], many[MAX_TENSORS];
    operands_new(op, SG_F32, 1, PERIOD, few);
    inputs_fill(op, few, &rng);
    operation_run(op, NULL, few);
    for (int i = 0; i < op->operands; i++) {
        many[i] = arrays[i];
        memcpy(many[i].data, few[i < op->inputs ? i : 0].data, sizeof(float[PERIOD]));
        tensor_tile(&many[i], PERIOD);
    }

    sg_context *ctx = context_with_threads(threads);
    operation_run(op, ctx, many);
    sg_context_destroy(ctx);
    tap_ok(repeats(many[op->inputs].data, few[op->inputs].data),
           "%s gives a short call's bits on a long array, with a limit of %d on threads", op->name,
           threads);
    operands_free(op, few);
}

int main(void)
{
    if (strncmp(sg_cpu_isa(), "avx", 3) != 0) {
        tap_skip("this path has none", "streaming kernels give a short call's bits");
        return tap_finish();
    }
    const char *const names[] = {"relu", "relu6", "leaky_relu", "hardtanh"};
    sg_tensor arrays[3];
    for (int i = 0; i < LENGTH(arrays); i++)
        arrays[i] = tensor_new_vector(SG_F32, (int64_t)ROWS * PERIOD);
    int turn = 0;
    for (int i = 0; i < LENGTH(names); i++) {
        for (call_form form = CALL_FORWARD; form <= CALL_BACKWARD_FROM_OUTPUT; form++) {
            operation op = operation_named(form, names[i]);
            test_operation(&op, arrays, 1 + turn++ % 2);
        }
    }
    for (int i = 0; i < LENGTH(arrays); i++)
        free(arrays[i].data);
    return tap_finish();
}
