#define DENSE(name) name##_f32
#define DENSE_SIZE sizeof(float)
#define DENSE_IN(name, precision) name##_##precision
#include "lib/cuda/kernels/dense.h"
