/* The like of kernels.h for the catalogue's calls. */
#ifndef SG_IMPL_LIB_CUDA_CALL_KERNELS_H
#define SG_IMPL_LIB_CUDA_CALL_KERNELS_H

#include "lib/cuda/kernels.h"
#include "lib/jobs/row_operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A block takes a tile of elements, whose inputs it holds in shared memory; see kernels/tile.h. */

/* Four blocks, of 64 registers a thread, never lost to fewer on an H200. */
enum { RESIDENT_TILES = 4 };

enum { MAX_TILE = 8 * BLOCK_THREADS, MAX_STAGED_BYTES = 40960 };

/* The longest tile of a call whose inputs are held at `size` bytes each. */
#define TILE_CAPACITY(inputs, size)                                                                \
    (FITS_STAGED(inputs, size, MAX_TILE)       ? MAX_TILE                                          \
     : FITS_STAGED(inputs, size, MAX_TILE / 2) ? MAX_TILE / 2                                      \
                                               : MAX_TILE / 4)
#define FITS_STAGED(inputs, size, length) ((inputs) * (int)(size) * (length) <= MAX_STAGED_BYTES)

/* A draw's tile holds a variate for each input. */
#define DRAW_TILE_CAPACITY(inputs) (MAX_TILE / (inputs) / BLOCK_THREADS * BLOCK_THREADS)

typedef struct {
    int tile_length;
    int period;       /* elements of a tile that are this far apart have the same parameters */
    uint32_t present; /* a bit for each operand */
    /* The same for each that has the dtype of the kernel's columns, and is dense or is one
     * element for all. */
    uint32_t direct;
    kernel_settings settings;
    layout tensors;
} call_arguments;

typedef struct {
    kernel handle;
    int capacity;
    int first_parameter, parameters; /* the inputs that a checked call's constants come from */
    bool skips_an_output; /* twins share a kernel, whose second output is the second one's first */
} call_kernel;

call_kernel sg_impl_cuda_call_kernel(elementwise_op op, arithmetic in);
call_kernel sg_impl_cuda_hessian_kernel(elementwise_op op, arithmetic in);
call_kernel sg_impl_cuda_draw_kernel(sg_impl_call_id id, arithmetic in);

/* Operations on rows. A block takes several whole rows, or one span of a long row. It cuts them
 * into pieces that are subtrees of their sums, and a team of lanes folds each piece into a slot of
 * shared memory. */

enum { ROW_SLOTS = BLOCK_THREADS };

typedef enum {
    ROW_WHOLE,      /* every step; or else, with scratch memory between the launches: */
    ROW_SUMMARIES,  /* of spans */
    ROW_COMPONENTS, /* and the sums of each span's terms */
    ROW_VALUES      /* a block for each row */
} row_stage;

typedef struct {
    row_stage stage;
    int64_t rows, width;
    int64_t span, spans;
    int rows_per_block;
    int piece_bits;        /* the log of its length */
    int depth;             /* the slots that the sum of a piece needs */
    int team_bits;         /* the log of a team's size */
    uint32_t per_width;    /* 2^31 / width, rounded up; or 0 if a block has one row */
    bool has_dense_inputs; /* and direct ones, as far as they are present */
    bool wants_value;
    void *of_spans; /* for each, its summary and the sums of its terms */
    call_arguments call;
} row_arguments;

typedef struct {
    kernel handle;
    row_counts counts;
    int capacity;        /* the components that a block takes, if rows are short */
    int partials_a_lane; /* 2 or 4 of the 32 in sum_order.h */
    bool holds_doubles;
} row_kernel;

/* A graded call has a kernel for each. */
typedef enum { ROW_ANY_RESULTS, ROW_ESTIMATES, ROW_F32_SLOPES } row_goal;

row_kernel sg_impl_cuda_row_kernel(sg_impl_call_id id, row_goal goal, arithmetic in);

#ifdef __cplusplus
}
#endif

#endif
