/* Part of a body for instantiate.h, after packing.h: the elementwise Hessians, as operations. */

#include <specgrad/impl/hessians.h>

#define APPLY_SECOND_DERIVATIVES(name, inputs, outputs)                                            \
    APPLY(name)                                                                                    \
    {                                                                                              \
        FN(hessian) h = FN(name)(SG_IMPL_MEMBERS(in, inputs), settings->request);                  \
        FN(copy_reals)(out, &h, SG_IMPL_LENGTH(outputs));                                          \
    }
#define APPLY_HESSIAN(name, topic, options, precision, methods, inputs, outputs)                   \
    IF_COMPUTED_IN(precision, APPLY_SECOND_DERIVATIVES(name, inputs, outputs))

SG_IMPL_HESSIAN_CALLS(APPLY_HESSIAN)
