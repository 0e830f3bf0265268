/* Counts and offsets past 2^31 on CUDA, in 4 GiB of device memory. Only the two ends of that
 * memory hold inputs and are compared. */
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

enum { END = 99 };
static const int64_t length = (INT64_C(1) << 31) + 999;

/* Runs in place on a view that covers both ends of the f16 array at `memory`. */
static bool ends_match(const sg_context *ctx, uint16_t *memory, sg_tensor view)
{
    operation op = operation_named(CALL_FORWARD, "softplus");
    random_state rng = random_for(&op);
    uint16_t ends[2][END], fetched[2][END];
    sg_tensor on_host = sg_tensor_vector(ends, SG_F16, INT64_C(2) * END);
    for (int i = 0; i < 2 * END; i++)
        tensor_set(&on_host, &on_host, i, random_uniform(&rng, -3, 3));

    copy_now(memory, ends[0], sizeof ends[0]);
    copy_now(memory + length - END, ends[1], sizeof ends[1]);
    operation_run(&op, ctx, (sg_tensor[]){view, view});
    operation_run(&op, NULL, (sg_tensor[]){on_host, on_host});
    copy_now(fetched[0], memory, sizeof fetched[0]);
    copy_now(fetched[1], memory + length - END, sizeof fetched[1]);

    for (int i = 0; i < 2 * END; i++) {
        uint16_t got = fetched[i / END][i % END], right = ends[i / END][i % END];
        if (got != right) {
            tap_diag("element %d of the ends is %#x, and should be %#x", i, got, right);
            return false;
        }
    }
    return true;
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    void *allocated = NULL;
    if (cudaMalloc(&allocated, (size_t)length * sizeof(uint16_t)) != cudaSuccess) {
        tap_skip("the device has no 4 GiB free", "indices pass 2^31");
    } else {
        uint16_t *memory = allocated;
        sg_tensor reversed = {memory + length - 1, SG_F16, 1, {length}, {-1}};
        sg_tensor upward = {memory, SG_F16, 2, {2, END}, {length - END, 1}};
        sg_tensor downward = {memory + length - END, SG_F16, 2, {2, END}, {END - length, 1}};
        tap_ok(ends_match(ctx, memory, sg_tensor_vector(memory, SG_F16, length)),
               "a dense count may pass 2^31");
        tap_ok(ends_match(ctx, memory, reversed), "a strided count may pass 2^31");
        tap_ok(ends_match(ctx, memory, upward), "a small tensor's offsets may pass 2^31");
        tap_ok(ends_match(ctx, memory, downward), "a small tensor's offsets may pass -2^31");
        MUST(cudaFree(allocated));
    }
    sg_context_destroy(ctx);
    return tap_finish();
}
