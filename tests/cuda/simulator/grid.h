/* Runs a kernel's threads on the host. */
#ifndef SPECGRAD_TESTS_CUDA_GRID_H
#define SPECGRAD_TESTS_CUDA_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*body)(const void *arguments);
    size_t argument_bytes;
} simulated_kernel;

/* Of a grid of more than 2^19 blocks, only the first two and the last two run. That is enough to
 * test indices past 2^31. */
void run_grid(const simulated_kernel *launched, unsigned blocks, unsigned threads_per_block,
              const void *arguments);

/* For the running thread, as in lib/cuda/kernels/device.h. */
int64_t block_number(void);
int thread_in_block(void);
void shuffle(double *values, int count, int source);
void shuffle_f32(float *values, int count, int source);
void block_barrier(void);
bool block_barrier_any(bool holds);
void start_copy(void *to, const void *from, int size);
void finish_copies(void);

/* Ends the program where a GPU would fault or hang. */
_Noreturn void device_fault(const char *cause);

#endif
