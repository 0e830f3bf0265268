#include "tests/cuda/mirror.h"

#include "tests/support/tap.h"

#include <inttypes.h>
#include <string.h>

/* Follows each output, to catch a stray store. Nothing follows an input, so that a sanitizer
 * catches a stray load. */
enum { GUARD_BYTES = 16 };

void must_succeed(cudaError_t error, const char *call)
{
    if (error != cudaSuccess)
        tap_bail_out("%s: %s", call, cudaGetErrorString(error));
}

sg_context *cuda_context_or_skip(cudaStream_t stream)
{
    sg_context *ctx = NULL;
    sg_status status = sg_cuda_context_create(0, stream, &ctx);
    if (status == SG_OK)
        return ctx;
    if (status != SG_NO_DEVICE || CUDA_IS_SIMULATED || getenv("SPECGRAD_REQUIRE_GPU"))
        tap_bail_out("%s", sg_last_error());
    printf("1..0 # SKIP %s\n", sg_last_error());
    exit(EXIT_SUCCESS);
}

#if CUDA_IS_SIMULATED
#include "tests/cuda/simulator/machine.h"
#else
static struct {
    const char *watched;
    int watched_launches;
} machine;
#endif

void watch_kernels(const char *part)
{
    machine.watched = part;
    machine.watched_launches = 0;
}

int watched_launches(void)
{
    return machine.watched_launches;
}

void copy_now(void *to, const void *from, int64_t bytes)
{
    MUST(cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, NULL));
    MUST(cudaStreamSynchronize(NULL));
}

static void place_view(mirrored_call *call, int i, sg_tensor view, int offset)
{
    int64_t before = offset, after = 1;
    for (int axis = 0; axis < view.ndim; axis++) {
        int64_t reach = view.strides[axis] * (view.shape[axis] - 1);
        *(reach < 0 ? &before : &after) += llabs(reach);
    }
    int64_t size = dtype_size(view.dtype);
    mirrored_memory *memory = &call->memory[i];
    memory->bytes = (before + after) * size + (i < call->op.inputs ? 0 : GUARD_BYTES);
    memory->host = memset(allocate(memory->bytes, 1), 0x5a, (size_t)memory->bytes);
    void *device = NULL;
    MUST(cudaMalloc(&device, (size_t)memory->bytes));
    memory->device = device;

    call->on_host[i] = call->on_device[i] = view;
    call->on_host[i].data = memory->host + before * size;
    call->on_device[i].data = memory->device + before * size;
}

mirrored_call mirror_views(const operation *op, const sg_tensor *views, const int *offsets,
                           random_state *rng)
{
    mirrored_call call = {.op = *op};
    for (int i = 0; i < op->operands; i++)
        place_view(&call, i, views[i], offsets ? offsets[i] : 0);
    inputs_fill(op, call.on_host, rng);

    const sg_tensor *out = &call.on_host[op->inputs];
    for (int64_t index = 0; op->act.prior_scale != 0 && index < tensor_count(out); index++)
        tensor_set(out, out, index, random_uniform(rng, -2, 2));
    return call;
}

mirrored_call mirror_dense(const operation *op, sg_dtype dtype, int64_t rows, int64_t columns,
                           random_state *rng)
{
    sg_tensor views[MAX_TENSORS];
    for (int i = 0; i < MAX_TENSORS; i++)
        views[i] = sg_tensor_dense(NULL, dtype, 2,
                                   (int64_t[]){rows, operand_is_row_value(op, i) ? 1 : columns});
    return mirror_views(op, views, NULL, rng);
}

void mirror_in_place(mirrored_call *call, int input)
{
    call->on_host[call->op.inputs] = call->on_host[input];
    call->on_device[call->op.inputs] = call->on_device[input];
}

void mirror_upload(const mirrored_call *call, cudaStream_t stream)
{
    for (int i = 0; i < call->op.operands; i++) {
        const mirrored_memory *memory = &call->memory[i];
        MUST(cudaMemcpyAsync(memory->device, memory->host, (size_t)memory->bytes, cudaMemcpyDefault,
                             stream));
    }
}

static void describe_difference(const mirrored_call *call, int i, int64_t at, double got,
                                double right)
{
    const mirrored_memory *memory = &call->memory[i];
    tap_diag("%s: byte %" PRId64 " of %s's memory holds %a on the device and %a on the CPU",
             call->op.name, at, call->op.operand_names[i], got, right);
    operands_describe(&call->op, call->on_device);

    const sg_tensor *out = operands_whole(&call->op, call->on_host);
    for (int64_t index = 0; index < tensor_count(out); index++)
        if (tensor_element(&call->on_host[i], out, index) == memory->host + at)
            for (int j = 0; j < call->op.inputs; j++)
                tap_diag("  %s = %a", call->op.operand_names[j],
                         tensor_get(&call->on_host[j], out, index));
}

static bool memory_agrees(const mirrored_call *call, int i)
{
    const mirrored_memory *memory = &call->memory[i];
    sg_dtype dtype = call->on_host[i].dtype;
    char *fetched = allocate(memory->bytes, 1);
    copy_now(fetched, memory->device, memory->bytes);
    bool agrees = true;
    for (int64_t at = 0; agrees && at < memory->bytes; at += dtype_size(dtype)) {
        double got = element_load(fetched + at, dtype);
        double right = element_load(memory->host + at, dtype);
        agrees = same_value(got, right);
        if (!agrees)
            describe_difference(call, i, at, got, right);
    }
    free(fetched);
    return agrees;
}

bool mirror_agrees(const mirrored_call *call)
{
    for (int i = 0; i < call->op.operands; i++)
        if (!memory_agrees(call, i))
            return false;
    return true;
}

void mirror_free(mirrored_call *call)
{
    for (int i = 0; i < call->op.operands; i++) {
        free(call->memory[i].host);
        MUST(cudaFree(call->memory[i].device));
    }
}

bool mirror_gives_cpu_bits(mirrored_call *call, const sg_context *ctx)
{
    mirror_upload(call, NULL);
    operation_run(&call->op, ctx, call->on_device);
    MUST(cudaStreamSynchronize(NULL));
    operation_run(&call->op, NULL, call->on_host);
    bool agrees = mirror_agrees(call);
    mirror_free(call);
    return agrees;
}
