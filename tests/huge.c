/* Counts and offsets past 2^31. It needs 4 GiB, so only `make check-huge` runs it. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>
#include <string.h>

/* A prime, so that an index that wraps at a power of two lands on another value. */
enum { PERIOD = 100003, REPEATS = (INT64_C(1) << 31) / PERIOD + 2 };

static bool repeats(const sg_tensor *huge, const sg_tensor *period)
{
    size_t size = PERIOD * (size_t)dtype_size(period->dtype);
    for (int64_t i = 0; i < REPEATS; i++) {
        if (memcmp((char *)huge->data + (size_t)i * size, period->data, size) != 0) {
            tap_diag("a wrong element among the %d from %" PRId64, PERIOD, i * PERIOD);
            return false;
        }
    }
    return true;
}

static void test_counts(const sg_tensor *huge)
{
    operation op = operation_named(CALL_FORWARD, "softplus");
    random_state rng = random_for(&op);
    sg_tensor x = tensor_new_vector(SG_F16, PERIOD), y = tensor_new_vector(SG_F16, PERIOD);
    for (int64_t index = 0; index < PERIOD; index++)
        tensor_set(&x, &x, index, random_uniform(&rng, -4, 4));

    sg_tensor rows = sg_tensor_dense(huge->data, SG_F16, 2, (int64_t[]){REPEATS, PERIOD});
    operation_run(&op, NULL, (sg_tensor[]){x, rows});
    tap_ok(call_matches_reference(&op, NULL, (sg_tensor[]){x, y}) && repeats(huge, &y),
           "a row broadcasts to more than 2^31 elements");

    sg_context *one_thread = context_with_threads(1);
    operation_run(&op, one_thread, (sg_tensor[]){*huge, *huge});
    tap_ok(call_matches_reference(&op, NULL, (sg_tensor[]){y, y}) && repeats(huge, &y),
           "one thread runs along an axis of more than 2^31 elements");
    sg_context_destroy(one_thread);
    free(x.data);
    free(y.data);
}

static void test_offsets(const sg_tensor *huge, operation op)
{
    const int64_t far = (INT64_C(1) << 31) + 1, near = 100;
    random_state rng = random_for(&op);
    sg_tensor across[MAX_TENSORS], along_backwards[MAX_TENSORS];
    for (int i = 0; i < op.operands; i++) {
        uint16_t *start = (uint16_t *)huge->data + i * near;
        across[i] = (sg_tensor){start, SG_F16, 2, {2, near}, {far, 1}};
        along_backwards[i] = (sg_tensor){start + far, SG_F16, 2, {near, 2}, {1, -far}};
        operand_fit_shape(&op, i, &across[i], &across[i]);
        operand_fit_shape(&op, i, &along_backwards[i], &along_backwards[i]);
    }
    inputs_fill(&op, across, &rng);
    bool matches = call_matches_reference(&op, NULL, across);
    inputs_fill(&op, along_backwards, &rng);
    tap_ok(matches && call_matches_reference(&op, NULL, along_backwards),
           "%s takes strides of more than 2^31 elements", op.name);
}

int main(void)
{
    sg_tensor huge = tensor_new_vector(SG_F16, (int64_t)REPEATS * PERIOD);
    test_counts(&huge);
    operation *ops = default_operations("softplus");
    for (const operation *op = ops; op->form; op++)
        test_offsets(&huge, *op);
    free(ops);
    free(huge.data);
    return tap_finish();
}
