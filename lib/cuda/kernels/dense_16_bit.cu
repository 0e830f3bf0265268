#define DENSE(name) name##_16_bit
#define DENSE_SIZE sizeof(uint16_t)
#define DENSE_IN(name, precision) name##_##precision
#include "lib/cuda/kernels/dense.h"
