/* Apart from kernels.c, since a file can instantiate the formulas only once. */
#include "lib/cuda/kernels/rows.cu"
