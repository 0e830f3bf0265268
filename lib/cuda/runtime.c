#include "lib/cuda/runtime.h"

#include "lib/error.h"

#include <cuda_runtime_api.h>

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

sg_status sg_impl_cuda_allocate(const sg_context *ctx, size_t bytes, void **scratch)
{
    return checked(cudaMallocAsync(scratch, bytes, ctx->stream), "allocate scratch memory");
}

sg_status sg_impl_cuda_release(const sg_context *ctx, void *scratch, sg_status status)
{
    return cleaned_up(status, cudaFreeAsync(scratch, ctx->stream), "free scratch memory");
}
