/* The bindings' draws and backward passes have the CPU's bits on a device. */
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

#include <specgrad/impl/draw_calls.h>

#include <math.h>
#include <stdlib.h>

enum { ROWS = 9, COLUMNS = 37, COUNT = ROWS * COLUMNS };

/* A step's tensors, in one allocation. Those before LOGS have the sample's dtype. */
enum {
    A,
    B,
    GRAD_X,
    X,
    COPY_OF_X,
    LOGS,
    GRAD_LOGS,
    STANDARD_LOGS,
    GRAD_A,
    GRAD_B,
    SCRATCH,
    TENSORS
};
enum { ROOM = COUNT * sizeof(double), BYTES = TENSORS * ROOM };

typedef sg_status step(const sg_context *ctx, const sg_tensor *t);

static const sg_generator generator = {.seed = 7};

static sg_status gamma_step(const sg_context *ctx, const sg_tensor *t)
{
    sg_status status = sg_impl_gamma_sample_at_rate(
        ctx, &generator, t + A, t + B, t + STANDARD_LOGS, t + LOGS, t + X, t + COPY_OF_X);
    return status != SG_OK ? status
                           : sg_impl_gamma_pull_back(ctx, t + A, t + B, t + STANDARD_LOGS, t + LOGS,
                                                     t + COPY_OF_X, t + GRAD_LOGS, t + GRAD_X,
                                                     t + GRAD_A, t + GRAD_B);
}

static sg_status log_gamma_step(const sg_context *ctx, const sg_tensor *t)
{
    sg_status status = sg_impl_gamma_sample_at_rate(ctx, &generator, t + A, t + B,
                                                    t + STANDARD_LOGS, t + LOGS, NULL, NULL);
    return status != SG_OK ? status
                           : sg_impl_gamma_pull_back(ctx, t + A, t + B, t + STANDARD_LOGS, NULL,
                                                     NULL, t + GRAD_LOGS, NULL, t + GRAD_A, NULL);
}

static sg_status beta_step(const sg_context *ctx, const sg_tensor *t)
{
    sg_status status = sg_beta_sample(ctx, &generator, t + A, t + B, t + X, t + LOGS);
    return status != SG_OK ? status
                           : sg_impl_beta_pull_back(ctx, t + A, t + B, t + LOGS, t + X, NULL,
                                                    t + GRAD_X, t + GRAD_A, t + GRAD_B);
}

static sg_status dirichlet_step(const sg_context *ctx, const sg_tensor *t)
{
    sg_status status = sg_dirichlet_sample(ctx, &generator, t + A, t + X, t + LOGS);
    return status != SG_OK
               ? status
               : sg_impl_dirichlet_pull_back(ctx, t + A, t + LOGS, t + X, t + GRAD_LOGS, t + GRAD_X,
                                             t + GRAD_A, t + GRAD_B, t + SCRATCH);
}

/* The second parameter is shared by the rows. */
static void lay_out(char *memory, sg_dtype dtype, sg_tensor *t)
{
    for (int i = 0; i < TENSORS; i++)
        t[i] =
            sg_tensor_dense(memory + (size_t)i * ROOM, i < LOGS || dtype == SG_F64 ? dtype : SG_F32,
                            2, (int64_t[]){i == B ? 1 : ROWS, COLUMNS});
}

/* The first row is unused, and has a bad shape. */
static void fill(const sg_tensor *t, random_state *rng)
{
    for (int i = 0; i < COUNT; i++) {
        tensor_set(t + A, t + A, i, i == 0 ? -1 : random_log_uniform(rng, 1e-3, 100));
        tensor_set(t + B, t + A, i, random_log_uniform(rng, 1e-3, 100));
        tensor_set(t + GRAD_X, t + A, i, i < COLUMNS ? 0 : random_uniform(rng, -1, 1));
        tensor_set(t + GRAD_LOGS, t + A, i, i < COLUMNS ? 0 : random_uniform(rng, -1, 1));
    }
}

static void test_step(const char *name, step *run, sg_dtype dtype, const sg_context *ctx)
{
    char *host = allocate(BYTES, 1), *fetched = allocate(BYTES, 1), *device = NULL;
    MUST(cudaMalloc((void **)&device, BYTES));
    sg_tensor right[TENSORS], on_device[TENSORS], got[TENSORS];
    lay_out(host, dtype, right);
    lay_out(device, dtype, on_device);
    lay_out(fetched, dtype, got);
    random_state rng = random_seeded(1);
    fill(right, &rng);
    copy_now(device, host, BYTES);
    if (run(NULL, right) != SG_OK || run(ctx, on_device) != SG_OK)
        tap_bail_out("%s", sg_last_error());
    copy_now(fetched, device, BYTES);

    bool same = true;
    for (int i = 0; same && i < TENSORS * COUNT; i++) {
        int k = i / COUNT;
        double value = tensor_get(got + k, got + A, i % COUNT);
        double wanted = tensor_get(right + k, right + A, i % COUNT);
        same = same_value(value, wanted) && (k != GRAD_A || isfinite(value));
        if (!same)
            tap_diag("element %d of tensor %d is %a, and on the CPU %a", i % COUNT, k, value,
                     wanted);
    }
    tap_ok(same, "a %s draw in %s and its backward give the CPU's bits, and finite gradients", name,
           dtype_name(dtype));
    MUST(cudaFree(device));
    free(fetched);
    free(host);
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        test_step("Gamma", gamma_step, dtype, ctx);
        test_step("log Gamma", log_gamma_step, dtype, ctx);
        test_step("Beta", beta_step, dtype, ctx);
        test_step("Dirichlet", dirichlet_step, dtype, ctx);
    }
    sg_context_destroy(ctx);
    return tap_finish();
}
