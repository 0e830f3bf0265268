/* The activations on any layout and with any dtypes, chosen at run time. */
#include "lib/cuda/kernels/activate.h"

KERNEL(sg_impl_general_activation_f32, general_arguments)
{
    sg_impl_map_batch_f32(activate_f32, args);
}

KERNEL(sg_impl_general_activation_f64, general_arguments)
{
    sg_impl_map_batch_f64(activate_f64, args);
}

kernel sg_impl_cuda_activation_kernel(bool in_f64)
{
    return in_f64 ? (kernel)&sg_impl_general_activation_f64
                  : (kernel)&sg_impl_general_activation_f32;
}
