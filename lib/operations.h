/* The elementwise operations that back ends have kernels for. */
#ifndef SG_IMPL_LIB_OPERATIONS_H
#define SG_IMPL_LIB_OPERATIONS_H

#include "lib/draws.h"

#include <specgrad/impl/activations/table.h>
#include <specgrad/impl/function_table.h>

/* Rows are X(name, inputs, outputs, precision), where precision is what f32 computes in. Each
 * has a function apply_name in apply.h or apply_distributions.h, as have the rows of
 * SG_IMPL_FUNCTIONS. */

/* clang-format off */
#define GRADIENT_OPERATIONS(X) \
    X(gamma_grad, 2, 1, wide) \
    X(beta_grad_a, 3, 1, wide) \
    X(beta_grad_b, 3, 1, wide) \
    X(beta_grad_both, 3, 2, wide) \
    X(dirichlet_grad, 3, 1, wide) \
    X(gamma_log_grad, 2, 1, wide) \
    X(beta_logit_grad_a, 3, 1, wide) \
    X(beta_logit_grad_b, 3, 1, wide) \
    X(beta_logit_grad_both, 3, 2, wide)

#define SPECIAL_OPERATIONS(X) \
    X(lgamma, 1, 1, wide) \
    X(digamma, 1, 1, wide) \
    X(trigamma, 1, 1, f64) \
    X(tetragamma, 1, 1, f64)

#define PRELU_OPERATIONS(X) \
    X(prelu_forward, 2, 1, f32) \
    X(prelu_backward, 3, 1, f32) \
    X(prelu_backward_both, 3, 2, f32)

/* The passes of the activation table's rows, as X = OPERATION, which the user defines. */
#define ACTIVATION_OPERATIONS SG_IMPL_ACTIVATIONS(OPERATIONS_OF_ACTIVATION)
#define OPERATIONS_OF_ACTIVATION(KIND, name, precision, source, ...) \
    OPERATION(name##_forward, 1, 1, precision) \
    OPERATION(name##_backward, 2, 1, precision) \
    OPERATION(name##_backward2, 2, 1, precision) \
    SG_IMPL_IF_##source(OPERATION(name##_backward_from_output, 2, 1, precision))

#define OPERATION(name, ...) OP_##name,
typedef enum {
    OP_NONE,
    GRADIENT_OPERATIONS(OPERATION)
    SPECIAL_OPERATIONS(OPERATION)
    SG_IMPL_FUNCTIONS(OPERATION)
    OP_END_OF_DISTRIBUTIONS,
    PRELU_OPERATIONS(OPERATION)
    ACTIVATION_OPERATIONS
    OP_COUNT
} operation;
#undef OPERATION
/* clang-format on */

SG_IMPL_FN bool is_of_distribution(operation op)
{
    return op < OP_END_OF_DISTRIBUTIONS;
}

/* Numbers of a descriptor, in one format. */
#define SETTINGS_IN(type)                                                                          \
    struct {                                                                                       \
        type param[4];                                                                             \
        type result_scale;                                                                         \
        type prior_scale;                                                                          \
    }

/* What a kernel needs besides its operands. Both formats hold the values already rounded to the
 * type that the call computes in. */
typedef struct {
    SETTINGS_IN(float) f32;
    SETTINGS_IN(double) f64;
    bool blends; /* the scales are not 1 and 0 */
    bool suppresses_nan;
    sg_impl_request request;
    draw_settings draws; /* of a Dirichlet */
} kernel_settings;

/* In a body for instantiate.h: every operation has this one signature, so that a back end needs
 * only one kind of kernel. */
#define APPLY(name)                                                                                \
    SG_IMPL_FN void FN(apply_##name)(const real *in, real *out,                                    \
                                     SG_IMPL_UNUSED const kernel_settings *settings)

#endif
