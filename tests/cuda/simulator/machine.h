/* The simulated machine, for tests that make it lack something or fail. */
#ifndef SPECGRAD_TESTS_CUDA_MACHINE_H
#define SPECGRAD_TESTS_CUDA_MACHINE_H

#include <cuda_runtime_api.h>

#include <stdbool.h>

/* It has two devices, of compute capability 7.5. */
typedef struct {
    /* Set by tests. */
    cudaError_t start_error; /* from cudaGetDeviceCount */
    cudaError_t load_error;  /* from cudaFuncGetAttributes */
    int failing_call;        /* the value of `calls` at which one fails, or 0 */
    const char *watched;     /* a part of some kernels' names, or NULL */
    bool reads_any_page;
    bool has_peer_access;
    bool maps_pinned_memory_elsewhere;
    bool has_no_pools;
    bool pools_cannot_grow; /* as when another allocator holds all the memory */

    /* Read by tests. */
    int calls;
    int current_device;
    int allocations;
    int pools;
    int pool_growths; /* how often a pool has taken memory from the driver */
    int captures;     /* in progress */
    enum cudaStreamCaptureMode capture_mode;
    const char *last_kernel;
    int watched_launches;
    cudaError_t last_error;
} simulated_machine;

extern simulated_machine machine;

/* Notes an error for cudaGetLastError, and returns it. */
cudaError_t machine_fails(cudaError_t error);

/* cudaFree gives it back to the pool. */
cudaError_t allocate_from_pool(void **memory, size_t bytes, cudaMemPool_t pool);

/* What a synchronisation does: pools that are idle give back what exceeds their threshold. */
void trim_pools(void);

/* Heads each runtime function that the library calls. */
#define COUNT_CALL()                                                                               \
    do {                                                                                           \
        if (++machine.calls == machine.failing_call)                                               \
            return machine_fails(cudaErrorUnknown);                                                \
    } while (0)

#endif
