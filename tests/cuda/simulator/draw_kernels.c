/* Apart from call_kernels.c, whose body defines the same names. */
#include "lib/cuda/kernels/draws.cu"
