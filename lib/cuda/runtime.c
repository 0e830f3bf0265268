#include "lib/cuda/runtime.h"

#include "lib/plan/error.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>

/* Errors come from return values alone, so one that the caller has left unread is neither taken
 * for ours nor cleared. Ours are cleared, lest the caller take them for its own. */
static sg_status checked(cudaError_t error, const char *action)
{
    if (error == cudaSuccess)
        return SG_OK;
    (void)cudaGetLastError();
    return REFUSE(error == cudaErrorMemoryAllocation ? SG_NO_MEMORY : SG_DEVICE_ERROR,
                  "ctx: CUDA could not %s: %s (%s)", action, cudaGetErrorString(error),
                  cudaGetErrorName(error));
}

/* The first failure is the one to report. */
static sg_status cleaned_up(sg_status status, cudaError_t error, const char *action)
{
    if (status == SG_OK)
        return checked(error, action);
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return status;
}

static sg_status read_attribute(int device, enum cudaDeviceAttr attribute, int *value)
{
    return checked(cudaDeviceGetAttribute(value, attribute, device), "query the device");
}

/* Devices ----------------------------------------------------------------------------------- */

sg_status sg_impl_cuda_enter(int device, int *callers_device)
{
    TRY(checked(cudaGetDevice(callers_device), "tell the current device"));
    return device == *callers_device ? SG_OK : checked(cudaSetDevice(device), "select the device");
}

sg_status sg_impl_cuda_leave(int device, int callers_device, sg_status status)
{
    if (device == callers_device)
        return status;
    return cleaned_up(status, cudaSetDevice(callers_device), "restore the current device");
}

static sg_status check_presence(int device)
{
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess)
        return device < count
                   ? SG_OK
                   : REFUSE(SG_NO_DEVICE, "device: is %d, but the last CUDA device is %d", device,
                            count - 1);
    (void)cudaGetLastError();
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary)
        return REFUSE(SG_NO_DEVICE, "device: there is no NVIDIA driver, or none for CUDA %d.%d",
                      CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    return REFUSE(SG_NO_DEVICE, "device: %s (%s)", cudaGetErrorString(error),
                  cudaGetErrorName(error));
}

/* All kernels are built for the same targets, so one answers for the rest. */
static sg_status check_code(int device)
{
    struct cudaFuncAttributes unused;
    cudaError_t error = cudaFuncGetAttributes(&unused, sg_impl_cuda_sum_kernel(SUM_NO_TERMS));
    if (error != cudaErrorNoKernelImageForDevice && error != cudaErrorInvalidDeviceFunction &&
        error != cudaErrorUnsupportedPtxVersion && error != cudaErrorJitCompilerNotFound &&
        error != cudaErrorJitCompilationDisabled)
        return checked(error, "load the kernels");
    (void)cudaGetLastError();

    int major = 0;
    int minor = 0;
    TRY(read_attribute(device, cudaDevAttrComputeCapabilityMajor, &major));
    TRY(read_attribute(device, cudaDevAttrComputeCapabilityMinor, &minor));
    return REFUSE(SG_NO_DEVICE,
                  "device: this build has no code for device %d (%s); "
                  "configure it --with-cuda-arch=%d%d",
                  device, cudaGetErrorName(error), major, minor);
}

sg_status sg_impl_cuda_check_device(int device)
{
    int callers_device = 0;
    TRY(check_presence(device));
    TRY(sg_impl_cuda_enter(device, &callers_device));
    return sg_impl_cuda_leave(device, callers_device, check_code(device));
}

/* Memory ------------------------------------------------------------------------------------ */

/* Some systems let the device read any page. And during a capture the address may be that of a
 * graph's own allocation, which has no memory behind it until the graph runs. */
static sg_status check_unregistered(const sg_context *ctx, const operand *held)
{
    int reads_any_page = 0;
    TRY(read_attribute(ctx->device, cudaDevAttrPageableMemoryAccess, &reads_any_page));
    if (reads_any_page)
        return SG_OK;

    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TRY(checked(cudaStreamIsCapturing(ctx->stream, &capture), "query the stream"));
    if (capture != cudaStreamCaptureStatusNone)
        return SG_OK;
    return REFUSE(SG_BAD_ARGUMENT, "%s: is in pageable host memory, which device %d cannot reach",
                  held->name, ctx->device);
}

static sg_status check_operand(const sg_context *ctx, const operand *held)
{
    struct cudaPointerAttributes memory;
    TRY(checked(cudaPointerGetAttributes(&memory, held->data), "look up an address"));
    switch (memory.type) {
    case cudaMemoryTypeManaged:
        return SG_OK;
    case cudaMemoryTypeDevice:
        if (memory.device == ctx->device || memory.devicePointer != NULL)
            return SG_OK;
        return REFUSE(SG_BAD_ARGUMENT, "%s: is on device %d, to which device %d has no peer access",
                      held->name, memory.device, ctx->device);
    case cudaMemoryTypeHost:
        if (memory.devicePointer == NULL || memory.devicePointer == held->data)
            return SG_OK;
        return REFUSE(SG_BAD_ARGUMENT,
                      "%s: is pinned memory that device %d knows by another address; "
                      "pass the one from cudaHostGetDevicePointer",
                      held->name, ctx->device);
    default:
        return check_unregistered(ctx, held);
    }
}

sg_status sg_impl_cuda_check_memory(const sg_context *ctx, const iteration_plan *plan)
{
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        if (plan->operands[i].data != NULL)
            TRY(check_operand(ctx, &plan->operands[i]));
    return SG_OK;
}

/* Work on the stream ------------------------------------------------------------------------ */

sg_status sg_impl_cuda_count_multiprocessors(const sg_context *ctx, int *count)
{
    return read_attribute(ctx->device, cudaDevAttrMultiProcessorCount, count);
}

sg_status sg_impl_cuda_launch(const sg_context *ctx, kernel launched, int64_t threads,
                              void *arguments)
{
    int64_t blocks = divide_up(threads, BLOCK_THREADS);
    if (blocks > INT32_MAX)
        return REFUSE(SG_UNSUPPORTED, "ctx: the tensors are too large for one CUDA grid");
    dim3 grid = {(unsigned)blocks, 1, 1};
    dim3 block = {BLOCK_THREADS, 1, 1};
    return checked(cudaLaunchKernel(launched, grid, block, &arguments, 0, ctx->stream),
                   "launch a kernel");
}

/* Scratch memory ---------------------------------------------------------------------------- */

/* The default pool gives its memory back at each synchronisation, and its settings are the
 * program's. So each device gets a pool of the library's own, which lasts as long as the process.
 */
enum { MAX_POOLED_DEVICES = 256 };
static _Atomic(cudaMemPool_t) pools[MAX_POOLED_DEVICES];

static sg_status checked_unless_lacking(cudaError_t error, const char *action)
{
    if (error != cudaErrorMemoryAllocation && error != cudaErrorNotSupported)
        return checked(error, action);
    (void)cudaGetLastError();
    return SG_OK;
}

static cudaError_t create_pool(int device)
{
    int has_pools = 0;
    cudaError_t error = cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device);
    if (error != cudaSuccess || !has_pools)
        return error;

    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = device},
    };
    cudaMemPool_t created = NULL;
    error = cudaMemPoolCreate(&created, &properties);
    if (error != cudaSuccess)
        return error;

    uint64_t kept_bytes = UINT64_MAX;
    cudaMemPool_t absent = NULL;
    error = cudaMemPoolSetAttribute(created, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
    if (error != cudaSuccess || !atomic_compare_exchange_strong(&pools[device], &absent, created))
        (void)cudaMemPoolDestroy(created);
    return error;
}

/* A capture in global mode, on any thread, forbids creating a pool, and is ruined by the attempt.
 * Relaxing it is safe, since the pool is no part of the graph. */
static sg_status create_pool_beside_captures(int device)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    TRY(checked(cudaThreadExchangeStreamCaptureMode(&mode), "relax the capture mode"));
    sg_status status = checked_unless_lacking(create_pool(device), "create a memory pool");
    return cleaned_up(status, cudaThreadExchangeStreamCaptureMode(&mode),
                      "restore the capture mode");
}

sg_status sg_impl_cuda_allocate(const sg_context *ctx, size_t bytes, void **scratch)
{
    *scratch = NULL;
    if (ctx->device >= MAX_POOLED_DEVICES)
        return SG_OK;
    if (pools[ctx->device] == NULL)
        TRY(create_pool_beside_captures(ctx->device));
    cudaMemPool_t pool = pools[ctx->device];
    if (pool == NULL)
        return SG_OK;

    void *taken = NULL;
    cudaError_t error = cudaMallocFromPoolAsync(&taken, bytes, pool, ctx->stream);
    *scratch = error == cudaSuccess ? taken : NULL;
    return checked_unless_lacking(error, "allocate scratch memory");
}

sg_status sg_impl_cuda_release(const sg_context *ctx, void *scratch, sg_status status)
{
    return cleaned_up(status, cudaFreeAsync(scratch, ctx->stream), "free scratch memory");
}
