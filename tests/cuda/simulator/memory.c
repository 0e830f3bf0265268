/* The simulated runtime's memory. Each allocation has its exact size, for AddressSanitizer. */
#define _DEFAULT_SOURCE

#include "tests/cuda/simulator/machine.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* From SPARSE_BYTES up, only the pages that are touched cost anything. */
enum { ALIGNMENT = 256, SPARSE_BYTES = 1 << 30 };

typedef struct allocation {
    struct allocation *next;
    void *start;
    size_t bytes;
    enum cudaMemoryType type;
    int device;
    cudaMemPool_t pool; /* or NULL */
} allocation;

static allocation *allocations;

/* A pool only counts bytes, and grows by a step as the driver's do. */
enum { POOL_STEP = 32 << 20 };

struct pool {
    struct pool *next;
    int device;
    uint64_t used, reserved, threshold;
};

static struct pool *pools;

static void *obtain(size_t bytes)
{
    void *start = NULL;
    if (bytes < SPARSE_BYTES)
        return posix_memalign(&start, ALIGNMENT, bytes) == 0 ? memset(start, 0xff, bytes) : NULL;
    start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                 -1, 0);
    return start == MAP_FAILED ? NULL : start; /* NOLINT(performance-no-int-to-ptr) */
}

static cudaError_t allocate_as(enum cudaMemoryType type, cudaMemPool_t pool, void **memory,
                               size_t bytes)
{
    allocation *made = malloc(sizeof *made);
    *memory = made ? obtain(bytes) : NULL;
    if (*memory == NULL) {
        free(made);
        return machine_fails(cudaErrorMemoryAllocation);
    }
    *made = (allocation){allocations, *memory, bytes, type, machine.current_device, pool};
    allocations = made;
    machine.allocations++;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate_as(cudaMemoryTypeDevice, NULL, memory, bytes);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    return allocate_as(cudaMemoryTypeHost, NULL, memory, bytes);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, __attribute__((unused)) unsigned flags)
{
    return allocate_as(cudaMemoryTypeManaged, NULL, memory, bytes);
}

/* The link to the allocation that holds an address; it is NULL if none does. */
static allocation **find(const void *address)
{
    allocation **link = &allocations;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->start >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

cudaError_t cudaFree(void *memory)
{
    allocation **link = find(memory);
    allocation *freed = *link;
    if (freed == NULL || freed->start != memory)
        return machine_fails(cudaErrorUnknown);
    if (freed->bytes < SPARSE_BYTES)
        free(memory);
    else
        munmap(memory, freed->bytes);
    if (freed->pool)
        freed->pool->used -= freed->bytes;
    machine.allocations--;
    *link = freed->next;
    free(freed);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    return cudaFree(memory);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address)
{
    COUNT_CALL();
    const allocation *found = *find(address);
    if (found == NULL) {
        *attributes = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, -2, NULL};
        return cudaSuccess;
    }
    *attributes = (struct cudaPointerAttributes){found->type, found->device, (void *)address};
    if (found->type == cudaMemoryTypeHost && machine.maps_pinned_memory_elsewhere)
        attributes->devicePointer = &machine;
    if (found->type == cudaMemoryTypeDevice && found->device != machine.current_device &&
        !machine.has_peer_access)
        attributes->devicePointer = NULL;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    COUNT_CALL();
    if (machine.has_no_pools)
        return machine_fails(cudaErrorNotSupported);
    if (machine.captures > 0 && machine.capture_mode != cudaStreamCaptureModeRelaxed)
        return machine_fails(cudaErrorStreamCaptureUnsupported);
    *pool = malloc(sizeof **pool);
    if (*pool == NULL)
        return machine_fails(cudaErrorMemoryAllocation);
    **pool = (struct pool){.next = pools, .device = properties->location.id};
    pools = *pool;
    machine.pools++;
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
                                    __attribute__((unused)) enum cudaMemPoolAttr attribute,
                                    void *value)
{
    COUNT_CALL();
    pool->threshold = *(const uint64_t *)value;
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    struct pool **link = &pools;
    while (*link != pool)
        link = &(*link)->next;
    *link = pool->next;
    free(pool);
    machine.pools--;
    return cudaSuccess;
}

cudaError_t allocate_from_pool(void **memory, size_t bytes, cudaMemPool_t pool)
{
    if (pool->device != machine.current_device)
        return machine_fails(cudaErrorInvalidDevice);
    while (pool->used + bytes > pool->reserved) {
        if (machine.pools_cannot_grow)
            return machine_fails(cudaErrorMemoryAllocation);
        pool->reserved += POOL_STEP;
        machine.pool_growths++;
    }
    pool->used += bytes;
    return allocate_as(cudaMemoryTypeDevice, pool, memory, bytes);
}

void trim_pools(void)
{
    for (struct pool *pool = pools; pool; pool = pool->next)
        if (pool->used == 0 && pool->reserved > pool->threshold)
            pool->reserved = 0;
}
