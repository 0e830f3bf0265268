#define DENSE(name) name##_f64
#define DENSE_SIZE sizeof(double)
#define DENSE_IN(name, precision) name##_f64
#include "lib/cuda/kernels/dense.h"
