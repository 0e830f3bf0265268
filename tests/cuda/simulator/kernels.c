/* The kernels, compiled as C for the simulated grid. */
#include "lib/cuda/kernels/dense_16_bit.cu"
#include "lib/cuda/kernels/dense_f32.cu"
#include "lib/cuda/kernels/dense_f64.cu"
#include "lib/cuda/kernels/general.cu"
#include "lib/cuda/kernels/plain.cu"
#include "lib/cuda/kernels/sum.cu"
