/* What the host code, which is C, knows of the kernels: their arguments and their handles. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_H
#define SG_IMPL_LIB_CUDA_KERNELS_H

#include "lib/cuda/runs.h"
#include "lib/cuda/tiling.h"
#include "lib/jobs/composite.h"
#include "lib/jobs/operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As cudaLaunchKernel takes it. Every kernel has one parameter, a struct from below. */
typedef const void *kernel;

enum { BLOCK_THREADS = 256 };

/* Activations on arrays of one dtype: dense ones, all at the same distance from a multiple of 16
 * bytes, or sliced ones whose runs do not repeat. A thread takes one aligned packet of each. */

enum { ACTIVATION_INPUTS = 2 };

typedef struct {
    int64_t first_byte; /* negative if the first packet begins before the arrays */
    int64_t bytes;
    bool is_sliced; /* else the runs give only the dtype and the addresses */
    kernel_settings settings;
    run_layout runs;
} dense_arguments;

kernel sg_impl_cuda_dense_kernel_16_bit(elementwise_op op);
kernel sg_impl_cuda_dense_kernel_f32(elementwise_op op);
kernel sg_impl_cuda_dense_kernel_f64(elementwise_op op);

/* The same in 16 bits, by a table that a thread for each entry fills. A thread then takes a batch
 * of packets, all of them whole. */

enum { TABLE_ENTRIES = 1 << 16, LOOKUP_BATCH = 2 };

typedef struct {
    elementwise_op op;
    int inputs;
    int traits;
    char *table;
    dense_arguments dense;
} lookup_arguments;

kernel sg_impl_cuda_table_kernel(void);
kernel sg_impl_cuda_lookup_kernel(int inputs);

/* Plain operations and composites on runs. A thread takes one packet of each operand. */

typedef struct {
    elementwise_op activation; /* the forward pass of a composite's */
    kernel_settings settings;
    run_layout runs;
} run_arguments;

kernel sg_impl_cuda_composite_run_kernel(composite kind); /* computes in f32 */

/* Any layout and any dtypes. A thread takes a batch of an activation's elements, so that enough
 * loads are in flight, or one of a plain operation's. */

enum { ACTIVATION_BATCH = 4 };

typedef struct {
    elementwise_op op;
    int inputs;
    kernel_settings settings;
    layout tensors;
} general_arguments;

kernel sg_impl_cuda_activation_kernel(bool in_f64);

typedef struct {
    kernel on_runs;
    kernel in_f32; /* this and the next on any layout */
    kernel in_f64;
} plain_kernels;

plain_kernels sg_impl_cuda_plain_kernels(elementwise_op op); /* all NULL for an activation */

/* Composites, on any layout. A thread takes one element. */

typedef struct {
    elementwise_op activation; /* its forward pass */
    kernel_settings settings;
    layout tensors;
} composite_arguments;

kernel sg_impl_cuda_composite_kernel(composite kind, bool in_f64);

/* Sums. */

enum { TREE_LEAVES = 1024 };

typedef struct {
    sum_term term;
    tiling tiles;
    double *of_spans;
    int64_t subtrees_apart; /* in of_spans, for SUM_CUT_ROWS */
    int64_t warps_per_row;
    layout terms;
    layout sums;
} sum_arguments;

typedef enum {
    SUM_WHOLE_ROWS, /* a team for each sum */
    SUM_SPANS,      /* a team for each span, and then */
    SUM_CUT_ROWS,   /* a warp for every TREE_LEAVES subtrees, until one is left */
    SUM_NO_TERMS    /* a thread for each sum */
} sum_stage;

kernel sg_impl_cuda_sum_kernel(sum_stage stage);

/* The chunks of sums whose terms are runs. A block takes this many for each element of a packet. */

enum { PACKETS_ACROSS = BLOCK_THREADS / SUM_PARTIALS };

typedef struct {
    uint32_t count; /* of sums */
    uint32_t length;
    uint32_t chunks;   /* in each sum */
    bool lies_across;  /* a packet has one term of several sums, and not several of one */
    double *of_chunks; /* unused if each sum is one chunk */
    run_layout runs;
    layout sums;
} run_sum_arguments;

kernel sg_impl_cuda_run_sum_kernel(sum_term term, bool with_pass);

#ifdef __cplusplus
}
#endif

#endif
