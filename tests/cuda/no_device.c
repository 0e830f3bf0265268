/* The real runtime's refusals, on a machine with no GPU or with its GPUs hidden. */
#define _POSIX_C_SOURCE 200809L

#include "tests/support/tap.h"

#include <specgrad/cuda.h>

#include <string.h>

static bool refused(sg_status status, sg_status right, const char *cause)
{
    tap_diag("%s: %s", sg_status_string(status), sg_last_error());
    return status == right && strstr(sg_last_error(), cause) != NULL;
}

int main(void)
{
    if (setenv("CUDA_VISIBLE_DEVICES", "", 1) != 0)
        tap_bail_out("cannot hide the devices");
    sg_context *ctx = NULL;
    tap_ok(refused(sg_cuda_context_create(0, NULL, NULL), SG_BAD_ARGUMENT, "ctx: is NULL"),
           "a NULL ctx is refused");
    tap_ok(refused(sg_cuda_context_create(-1, NULL, &ctx), SG_BAD_ARGUMENT, "device: is negative"),
           "a negative device is refused");
    for (int attempt = 1; attempt <= 2; attempt++)
        tap_ok(refused(sg_cuda_context_create(0, NULL, &ctx), SG_NO_DEVICE, "device: ") && !ctx,
               "attempt %d finds no device, and makes no context", attempt);
    return tap_finish();
}
