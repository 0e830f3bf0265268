/* Apart from kernels.c, since a file can have only one kind of summand. */
#include "lib/cuda/kernels/sum.cu"
