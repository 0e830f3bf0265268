/* Long sums keep their scratch memory between calls, and give the same bits without any. The
 * library's pools last for good, so each test finds them as the one before left them. */
#include "tests/cuda/mirror.h"
#include "tests/cuda/simulator/machine.h"
#include "tests/support/composites.h"
#include "tests/support/draws.h"
#include "tests/support/tap.h"

#include <string.h>

/* Enough chunks for a row to be cut, the last one short, so that another order of the sum would
 * show in f64. */
enum { ROWS = 2, COLUMNS = 4700 };

static bool row_call_agrees(call_form form, const sg_context *ctx, random_state *rng)
{
    operation op = operation_make(form, NULL);
    mirrored_call call = mirror_dense(&op, SG_F64, ROWS, COLUMNS, rng);
    inputs_fill_tame(&op, call.on_host, rng);
    return mirror_gives_cpu_bits(&call, ctx);
}

/* The simulated device can be told to read the host's memory, which spares the copies. */
static bool draw_agrees(const sg_context *ctx)
{
    draw_call calls[2];
    for (int i = 0; i < LENGTH(calls); i++) {
        calls[i] = draws_new(SG_IMPL_CALL_dirichlet_sample, SG_F64, ROWS, COLUMNS);
        draws_set_shapes(&calls[i], 0.7, 0.7);
        draws_run(&calls[i], i == 0 ? ctx : NULL);
    }
    MUST(cudaStreamSynchronize(NULL));
    bool agrees = draws_agree(&calls[0], &calls[1], 0);
    draws_free(&calls[0]);
    draws_free(&calls[1]);
    return agrees;
}

static bool sum_agrees(composite_form form, const sg_context *ctx, random_state *rng)
{
    composite_recipe recipe = {form, NULL, SG_F64, 2, {COLUMNS, ROWS}, 2, ALIGNED};
    composite_call on_cpu = composite_new(&recipe, rng);
    composite_call on_device = composite_clone(&on_cpu);
    composite_run(&on_cpu, NULL);
    composite_run(&on_device, ctx);
    MUST(cudaStreamSynchronize(NULL));
    bool agrees = composite_outputs_match(&on_device, &on_cpu);
    composite_free(&on_cpu);
    composite_free(&on_device);
    return agrees;
}

static bool every_long_sum_agrees(const sg_context *ctx, random_state *rng)
{
    bool agree = draw_agrees(ctx) && sum_agrees(PRELU_BACKWARD, ctx, rng) &&
                 sum_agrees(GRU_BACKWARD, ctx, rng);
    for (call_form form = 0; (form = next_call(form, is_row_function));)
        agree = agree && row_call_agrees(form, ctx, rng);
    return agree && cudaGetLastError() == cudaSuccess && machine.allocations == 0;
}

/* A block then has fewer slots than the row has chunks. */
static bool very_long_row_agrees(const sg_context *ctx, random_state *rng)
{
    operation op = operation_make(SG_IMPL_CALL_dirichlet_entropy, NULL);
    mirrored_call call = mirror_dense(&op, SG_F64, 1, 267 * 512 - 9, rng);
    inputs_fill_tame(&op, call.on_host, rng);
    return mirror_gives_cpu_bits(&call, ctx);
}

static bool cuts_sums(const sg_context *ctx, random_state *rng)
{
    return sum_agrees(GRU_BACKWARD, ctx, rng) && strstr(machine.last_kernel, "cut_rows") != NULL;
}

static bool agrees_from_graph(random_state *rng)
{
    cudaStream_t stream = NULL;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    sg_context *ctx = cuda_context_or_skip(stream);
    operation op = operation_make(SG_IMPL_CALL_dirichlet_entropy, NULL);
    mirrored_call call = mirror_dense(&op, SG_F64, ROWS, COLUMNS, rng);
    inputs_fill_tame(&op, call.on_host, rng);

    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    operation_run(&op, ctx, call.on_device);
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    mirror_upload(&call, stream);
    MUST(cudaGraphLaunch(executable, stream));
    MUST(cudaStreamDestroy(stream));
    operation_run(&op, NULL, call.on_host);
    bool agrees = mirror_agrees(&call) && machine.capture_mode == cudaStreamCaptureModeGlobal;

    MUST(cudaGraphExecDestroy(executable));
    MUST(cudaGraphDestroy(graph));
    mirror_free(&call);
    sg_context_destroy(ctx);
    return agrees;
}

/* How often two allocations, with a synchronisation between, go to the driver. */
static int growths_of_plain_pool(void)
{
    int before = machine.pool_growths;
    cudaMemPool_t pool = NULL;
    MUST(cudaMemPoolCreate(&pool, &(struct cudaMemPoolProps){0}));
    for (int i = 0; i < 2; i++) {
        void *memory = NULL;
        MUST(cudaMallocFromPoolAsync(&memory, 1, pool, NULL));
        MUST(cudaFreeAsync(memory, NULL));
        MUST(cudaStreamSynchronize(NULL));
    }
    MUST(cudaMemPoolDestroy(pool));
    return machine.pool_growths - before;
}

static void test_first_device(random_state *rng)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    machine.has_no_pools = true;
    tap_ok(every_long_sum_agrees(ctx, rng) && !cuts_sums(ctx, rng),
           "a device without pools gives the CPU's bits");
    tap_ok(very_long_row_agrees(ctx, rng), "one block can take a row of any length");
    tap_ok(agrees_from_graph(rng), "a device without pools can capture a long row");
    machine.has_no_pools = false;

    tap_ok(agrees_from_graph(rng) && machine.pools == 1 && machine.pool_growths == 1,
           "the first use of scratch memory may be during a capture");
    tap_ok(every_long_sum_agrees(ctx, rng) && cuts_sums(ctx, rng) && machine.pool_growths == 1,
           "scratch memory is kept across synchronisations, streams and contexts");
    machine.pools_cannot_grow = true;
    tap_ok(cuts_sums(ctx, rng), "what is kept still serves once the device is full");
    machine.pools_cannot_grow = false;
    sg_context_destroy(ctx);
}

static void test_second_device(random_state *rng)
{
    sg_context *ctx = NULL;
    MUST(cudaSetDevice(1));
    if (sg_cuda_context_create(1, NULL, &ctx) != SG_OK)
        tap_bail_out("%s", sg_last_error());
    machine.pools_cannot_grow = true;
    tap_ok(every_long_sum_agrees(ctx, rng) && !cuts_sums(ctx, rng),
           "a device that is full from the start gives the CPU's bits");
    machine.pools_cannot_grow = false;
    tap_ok(cuts_sums(ctx, rng) && machine.pools == 2,
           "a device takes scratch memory, from its own pool, once there is some");
    sg_context_destroy(ctx);
    MUST(cudaSetDevice(0));
}

int main(void)
{
    random_state rng = random_seeded(1);
    machine.reads_any_page = true;
    test_first_device(&rng);
    test_second_device(&rng);
    tap_ok(growths_of_plain_pool() == 2, "control: a pool with CUDA's defaults keeps nothing");
    return tap_finish();
}
