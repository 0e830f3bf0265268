/* What the host code, which is C, knows of the kernels: their arguments and their handles. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_H
#define SG_IMPL_LIB_CUDA_KERNELS_H

#include "lib/cuda/layout.h"
#include "lib/cuda/tiling.h"
#include "lib/jobs/composite.h"
#include "lib/jobs/operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As cudaLaunchKernel takes it. Every kernel has one parameter, a struct from below. */
typedef const void *kernel;

enum { BLOCK_THREADS = 256 };

/* Activations on dense arrays of one dtype, all at the same distance from a multiple of 16 bytes.
 * A thread takes one aligned packet of each. */

enum { PACKET_BYTES = 16, ACTIVATION_INPUTS = 2 };

typedef struct {
    const char *in[ACTIVATION_INPUTS];
    char *out;
    int64_t bytes;
    int phase; /* the bytes of the first packet that come before the arrays */
    sg_dtype dtype;
    kernel_settings settings;
} dense_arguments;

kernel sg_impl_cuda_dense_kernel_16_bit(elementwise_op op);
kernel sg_impl_cuda_dense_kernel_f32(elementwise_op op);
kernel sg_impl_cuda_dense_kernel_f64(elementwise_op op);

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
kernel sg_impl_cuda_plain_kernel(elementwise_op op, bool in_f64); /* NULL for an activation */

/* Composites, on any layout. A thread takes one element. */

typedef struct {
    elementwise_op forward;
    elementwise_op backward;
    kernel_settings settings;
    layout tensors;
} composite_arguments;

kernel sg_impl_cuda_composite_kernel(composite kind, bool in_f64);

/* Sums. */

typedef struct {
    sum_term term;
    tiling tiles;
    double *of_spans;
    layout terms;
    layout sums;
} sum_arguments;

typedef enum {
    SUM_WHOLE_ROWS, /* a team for each sum */
    SUM_SPANS,      /* a team for each span, and then */
    SUM_CUT_ROWS,   /* a warp for each sum */
    SUM_NO_TERMS    /* a thread for each sum */
} sum_stage;

kernel sg_impl_cuda_sum_kernel(sum_stage stage);

#ifdef __cplusplus
}
#endif

#endif
