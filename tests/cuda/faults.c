/* What the back end asks of the runtime, and how it takes each way that the runtime can fail. Only
 * the simulator can show these. */
#include "tests/cuda/mirror.h"
#include "tests/cuda/simulator/machine.h"
#include "tests/support/tap.h"

#include <string.h>

static bool refused(sg_status status, sg_status right, const char *cause)
{
    bool as_expected = status == right && strstr(sg_last_error(), cause) != NULL;
    if (!as_expected)
        tap_diag("%s: %s", sg_status_string(status), sg_last_error());
    return as_expected && cudaGetLastError() == cudaSuccess;
}

static bool has_no_device(int device, const char *cause)
{
    sg_context *ctx = NULL;
    return refused(sg_cuda_context_create(device, NULL, &ctx), SG_NO_DEVICE, cause) && !ctx &&
           machine.current_device == 0;
}

static void test_creation(void)
{
    machine.start_error = cudaErrorInsufficientDriver;
    tap_ok(has_no_device(0, "no NVIDIA driver"), "a missing driver is named");
    machine.start_error = cudaErrorNoDevice;
    tap_ok(has_no_device(0, "cudaErrorNoDevice"), "a machine without a device is named");
    machine.start_error = cudaSuccess;
    tap_ok(has_no_device(2, "is 2, but the last CUDA device is 1"), "a bad device number is named");
    machine.load_error = cudaErrorNoKernelImageForDevice;
    tap_ok(has_no_device(1, "--with-cuda-arch=75"), "a build without code for the device is named");
    machine.load_error = cudaSuccess;
}

/* Makes a context for device 0, and one call. */
static sg_status attempt(const mirrored_call *call)
{
    sg_context *ctx = NULL;
    sg_status status = sg_cuda_context_create(0, NULL, &ctx);
    if (status == SG_OK)
        status = operation_call(&call->op, ctx, call->on_device);
    sg_context_destroy(ctx);
    return status;
}

/* Fails each runtime call in turn, with another device current. Only a failure to restore that
 * device may leave it changed. */
static bool reports_every_failure(const mirrored_call *call)
{
    int allocations = machine.allocations;
    bool holds = true, ran_through = false;
    for (int failing = 1; holds && !ran_through; failing++) {
        machine.current_device = 1;
        machine.calls = 0;
        machine.failing_call = failing;
        sg_status status = attempt(call);
        machine.failing_call = 0;
        MUST(cudaStreamSynchronize(NULL));

        ran_through = machine.calls < failing;
        bool is_reported = ran_through
                               ? status == SG_OK
                               : status != SG_OK && strstr(sg_last_error(), "simulated error");
        bool is_restored =
            machine.current_device == 1 || (!ran_through && strstr(sg_last_error(), "restore"));
        holds = is_reported && is_restored && machine.allocations == allocations &&
                machine.pools <= 1 && cudaGetLastError() == cudaSuccess;
        if (!holds)
            tap_diag("call %d failed, and gave %s: %s", failing, sg_status_string(status),
                     sg_last_error());
    }
    machine.current_device = 0;
    return holds;
}

static void test_failures(random_state *rng)
{
    const operation ops[] = {operation_named(CALL_FORWARD, "softplus"),
                             operation_make(SG_IMPL_CALL_dirichlet_backward, NULL),
                             operation_make(SG_IMPL_CALL_dirichlet_kl, NULL)};
    for (int i = 0; i < LENGTH(ops); i++) {
        mirrored_call call = mirror_dense(&ops[i], SG_F32, 1, 600, rng);
        mirror_upload(&call, NULL);
        tap_ok(reports_every_failure(&call),
               "%s reports any failed call, restores the device and leaks nothing", ops[i].name);

        machine.last_error = cudaErrorUnknown;
        tap_ok(attempt(&call) == SG_OK && cudaGetLastError() == cudaErrorUnknown,
               "%s neither reports nor clears the caller's stale error", ops[i].name);
        MUST(cudaStreamSynchronize(NULL));
        mirror_free(&call);
    }
}

static sg_status attempt_with_output(const mirrored_call *call, void *output)
{
    mirrored_call changed = *call;
    changed.on_device[1].data = output;
    sg_status status = attempt(&changed);
    MUST(cudaStreamSynchronize(NULL));
    return status;
}

static void test_reach(random_state *rng)
{
    operation op = operation_named(CALL_FORWARD, "softplus");
    mirrored_call call = mirror_dense(&op, SG_F32, 1, 1, rng);
    void *on_other_device = NULL, *pinned = NULL;
    float pageable = 0;
    MUST(cudaSetDevice(1));
    MUST(cudaMalloc(&on_other_device, sizeof(float)));
    MUST(cudaMallocHost(&pinned, sizeof(float)));

    tap_ok(refused(attempt_with_output(&call, on_other_device), SG_BAD_ARGUMENT,
                   "y: is on device 1") &&
               machine.current_device == 1,
           "another device's memory is refused by name, and the current device restored");
    MUST(cudaSetDevice(0));
    machine.has_peer_access = true;
    tap_ok(attempt_with_output(&call, on_other_device) == SG_OK, "a peer's memory is accepted");
    machine.maps_pinned_memory_elsewhere = true;
    tap_ok(refused(attempt_with_output(&call, pinned), SG_BAD_ARGUMENT, "y: is pinned"),
           "pinned memory under the wrong address is refused by name");
    machine.reads_any_page = true;
    tap_ok(attempt_with_output(&call, &pageable) == SG_OK,
           "pageable memory is accepted where the device reads it");

    MUST(cudaFree(on_other_device));
    MUST(cudaFreeHost(pinned));
    mirror_free(&call);
}

static void test_choice_of_kernel(random_state *rng)
{
    operation op = operation_named(CALL_BACKWARD, "softplus");
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        sg_tensor view = sg_tensor_dense(NULL, dtype, 2, (int64_t[]){5, 7});
        mirrored_call call =
            mirror_views(&op, (sg_tensor[]){view, view, view}, (int[]){1, 1, 1}, rng);
        tap_ok(attempt(&call) == SG_OK && strstr(machine.last_kernel, "dense_softplus_backward_"),
               "dense %s takes a dense kernel, even misaligned", dtype_name(dtype));
        MUST(cudaStreamSynchronize(NULL));
        mirror_free(&call);
    }
}

int main(void)
{
    random_state rng = random_seeded(1);
    test_creation();
    test_failures(&rng);
    test_choice_of_kernel(&rng);
    test_reach(&rng);
    return tap_finish();
}
