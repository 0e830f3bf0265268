/* Apart from kernels.c, so that the two compile side by side. */
#include "lib/cuda/kernels/hessians.cu"
