/* The kernels, compiled as C for the simulated grid. */
#include <specgrad/impl/base.h>

/* Out of line, the loops' counts are not constants, and GCC would make 64 copies of each body. */
#undef SG_IMPL_UNROLL
#define SG_IMPL_UNROLL

#include "lib/cuda/kernels/composite_runs.cu"
#include "lib/cuda/kernels/composites.cu"
#include "lib/cuda/kernels/dense_16_bit.cu"
#include "lib/cuda/kernels/dense_f32.cu"
#include "lib/cuda/kernels/dense_f64.cu"
#include "lib/cuda/kernels/general.cu"
#include "lib/cuda/kernels/lookup.cu"
#include "lib/cuda/kernels/plain.cu"
#include "lib/cuda/kernels/sum.cu"
#include "lib/cuda/kernels/sum_runs.cu"
