/* Operands that exist on both the host and the device, so that one call can run on each. */
#ifndef SPECGRAD_TESTS_CUDA_MIRROR_H
#define SPECGRAD_TESTS_CUDA_MIRROR_H

#include "tests/support/inputs.h"
#include "tests/support/tensors.h"

#include <specgrad/cuda.h>

#include <cuda_runtime_api.h>

#ifndef CUDA_IS_SIMULATED
#define CUDA_IS_SIMULATED 0
#endif

/* Ends the program if a runtime call fails. */
#define MUST(call) must_succeed(call, #call)
void must_succeed(cudaError_t error, const char *call);

/* For device 0. If the machine has no GPU, the program ends as skipped, or as failed if
 * SPECGRAD_REQUIRE_GPU is set. */
sg_context *cuda_context_or_skip(cudaStream_t stream);

/* Starts to count the launches of kernels whose names hold `part`. Only the simulator counts. */
void watch_kernels(const char *part);
int watched_launches(void);

/* Copies in any direction, and waits. */
void copy_now(void *to, const void *from, int64_t bytes);

typedef struct {
    char *host;
    char *device;
    int64_t bytes;
} mirrored_memory;

typedef struct {
    operation op;
    sg_tensor on_host[MAX_TENSORS];
    sg_tensor on_device[MAX_TENSORS];
    mirrored_memory memory[MAX_TENSORS];
} mirrored_call;

/* Gives memory to views whose dtypes, shapes and strides are set, and fills it. Each view starts
 * `offsets[i]` elements past an aligned address, or at one if `offsets` is NULL. */
mirrored_call mirror_views(const operation *op, const sg_tensor *views, const int *offsets,
                           random_state *rng);

mirrored_call mirror_dense(const operation *op, sg_dtype dtype, int64_t rows, int64_t columns,
                           random_state *rng);

/* Makes the first output the same view as an input of its dtype and shape. */
void mirror_in_place(mirrored_call *call, int input);

/* Queues the copying of every operand to the device. */
void mirror_upload(const mirrored_call *call, cudaStream_t stream);

/* Whether all the device's memory holds what the host's does. Prints the first difference. */
bool mirror_agrees(const mirrored_call *call);

void mirror_free(mirrored_call *call);

/* Uploads, calls on both sides, compares and frees. `ctx` is on the default stream. */
bool mirror_gives_cpu_bits(mirrored_call *call, const sg_context *ctx);

#endif
