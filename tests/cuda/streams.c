/* Calls are ordered by the caller's stream, can be captured, and take any memory in reach. */
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

#include <string.h>

/* Long enough for a call on rows to need scratch memory. */
enum { ROWS = 3, COLUMNS = 1100 };

static cudaStream_t new_stream(void)
{
    cudaStream_t stream = NULL;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

/* Each call reads what the one before wrote, and nothing waits between them. The context need not
 * outlive the work. */
static bool keeps_order_on_two_streams(const operation *op, random_state *rng)
{
    enum { STREAMS = 2, CALLS = 3 };
    cudaStream_t streams[STREAMS];
    mirrored_call calls[STREAMS];
    for (int s = 0; s < STREAMS; s++) {
        streams[s] = new_stream();
        calls[s] = mirror_dense(op, SG_F32, ROWS, COLUMNS, rng);
        mirror_in_place(&calls[s], op->inputs - 1);
        mirror_upload(&calls[s], streams[s]);
    }
    for (int i = 0; i < STREAMS * CALLS; i++) {
        sg_context *ctx = cuda_context_or_skip(streams[i % STREAMS]);
        operation_run(op, ctx, calls[i % STREAMS].on_device);
        sg_context_destroy(ctx);
    }

    bool agree = true;
    for (int s = 0; s < STREAMS; s++) {
        MUST(cudaStreamSynchronize(streams[s]));
        for (int i = 0; i < CALLS; i++)
            operation_run(op, NULL, calls[s].on_host);
        agree = agree && mirror_agrees(&calls[s]);
        mirror_free(&calls[s]);
        MUST(cudaStreamDestroy(streams[s]));
    }
    return agree;
}

/* A capture in global mode fails if anything in it synchronises or allocates out of order. */
static cudaGraph_t capture(const mirrored_call *call, cudaStream_t stream)
{
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    sg_context *ctx = cuda_context_or_skip(stream);
    operation_run(&call->op, ctx, call->on_device);
    sg_context_destroy(ctx);
    cudaGraph_t graph = NULL;
    MUST(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static bool runs_only_when_replayed(const operation *op, random_state *rng)
{
    cudaStream_t stream = new_stream();
    mirrored_call call = mirror_dense(op, SG_F32, ROWS, COLUMNS, rng);
    mirror_upload(&call, stream);
    MUST(cudaStreamSynchronize(stream));
    cudaGraph_t graph = capture(&call, stream);
    MUST(cudaStreamSynchronize(stream));
    bool agrees = mirror_agrees(&call);

    cudaGraphExec_t executable = NULL;
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int replay = 0; agrees && replay < 2; replay++) {
        inputs_fill(op, call.on_host, rng);
        mirror_upload(&call, stream);
        MUST(cudaGraphLaunch(executable, stream));
        MUST(cudaStreamSynchronize(stream));
        operation_run(op, NULL, call.on_host);
        agrees = mirror_agrees(&call);
    }
    MUST(cudaGraphExecDestroy(executable));
    MUST(cudaGraphDestroy(graph));
    MUST(cudaStreamDestroy(stream));
    mirror_free(&call);
    return agrees;
}

static sg_status softplus_in_place(const sg_context *ctx, void *value)
{
    operation op = operation_named(CALL_FORWARD, "softplus");
    sg_tensor view = sg_tensor_vector(value, SG_F32, 1);
    return operation_call(&op, ctx, (sg_tensor[]){view, view});
}

static bool computes_in(const sg_context *ctx, float *memory)
{
    float right = *memory = 1;
    bool accepted = softplus_in_place(ctx, memory) == SG_OK;
    MUST(cudaStreamSynchronize(NULL));
    return accepted && softplus_in_place(NULL, &right) == SG_OK && *memory == right;
}

static void test_kinds_of_memory(const sg_context *ctx)
{
    void *memory = NULL;
    MUST(cudaMallocManaged(&memory, sizeof(float), cudaMemAttachGlobal));
    tap_ok(computes_in(ctx, memory), "managed memory is accepted");
    MUST(cudaFree(memory));

    MUST(cudaMallocHost(&memory, sizeof(float)));
    tap_ok(computes_in(ctx, memory), "pinned memory is accepted");
    MUST(cudaFreeHost(memory));

    int reads_any_page = 0;
    MUST(cudaDeviceGetAttribute(&reads_any_page, cudaDevAttrPageableMemoryAccess, 0));
    memory = allocate(1, sizeof(float));
    if (reads_any_page)
        tap_ok(computes_in(ctx, memory), "pageable memory is accepted, since this device reads it");
    else
        tap_ok(softplus_in_place(ctx, memory) == SG_BAD_ARGUMENT &&
                   strstr(sg_last_error(), "x: is in pageable host memory"),
               "pageable memory is refused by name");
    free(memory);
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    const operation ops[] = {operation_named(CALL_BACKWARD, "softplus"),
                             operation_make(SG_IMPL_CALL_gamma_grad, NULL),
                             operation_make(SG_IMPL_CALL_beta_cdf, NULL),
                             operation_make(SG_IMPL_CALL_dirichlet_backward, NULL),
                             operation_make(SG_IMPL_CALL_dirichlet_log_prob, NULL)};
    random_state rng = random_seeded(1);
    for (int i = 0; i < LENGTH(ops); i++) {
        tap_ok(runs_only_when_replayed(&ops[i], &rng),
               "%s and its context can be captured in a graph, and replayed", ops[i].name);
        tap_ok(keeps_order_on_two_streams(&ops[i], &rng), "%s keeps its stream's order",
               ops[i].name);
    }
    test_kinds_of_memory(ctx);
    sg_context_destroy(ctx);
    return tap_finish();
}
