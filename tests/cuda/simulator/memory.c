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
} allocation;

static allocation *allocations;

static void *obtain(size_t bytes)
{
    void *start = NULL;
    if (bytes < SPARSE_BYTES)
        return posix_memalign(&start, ALIGNMENT, bytes) == 0 ? memset(start, 0xff, bytes) : NULL;
    start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                 -1, 0);
    return start == MAP_FAILED ? NULL : start; /* NOLINT(performance-no-int-to-ptr) */
}

static cudaError_t allocate_as(enum cudaMemoryType type, void **memory, size_t bytes)
{
    allocation *made = malloc(sizeof *made);
    *memory = made && !machine.is_out_of_memory ? obtain(bytes) : NULL;
    if (*memory == NULL) {
        free(made);
        return machine_fails(cudaErrorMemoryAllocation);
    }
    *made = (allocation){allocations, *memory, bytes, type, machine.current_device};
    allocations = made;
    machine.allocations++;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate_as(cudaMemoryTypeDevice, memory, bytes);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    return allocate_as(cudaMemoryTypeHost, memory, bytes);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, __attribute__((unused)) unsigned flags)
{
    return allocate_as(cudaMemoryTypeManaged, memory, bytes);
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
