/* The elementwise operations that back ends have kernels for. */
#ifndef SG_IMPL_LIB_JOBS_OPERATIONS_H
#define SG_IMPL_LIB_JOBS_OPERATIONS_H

#include "lib/jobs/draws.h"

#include <specgrad/impl/activations/table.h>
#include <specgrad/impl/calls.h>
#include <specgrad/impl/request.h>

#include <assert.h>

/* Rows are X(name, inputs, outputs, precision), where precision is what f32 computes in. Each
 * has a function apply_name in apply_activations.h, apply_calls.h or apply_hessians.h. */

/* What follows a graded call's own inputs, and its slopes; see chain.h. Any may be absent. */
enum { CHAIN_UPSTREAM, CHAIN_KEPT_LOG, CHAIN_INPUTS };
enum { CHAIN_RESIDUAL, CHAIN_OUTPUTS };

typedef struct {
    bool has_upstream;
    bool has_kept_logs;
    bool has_residual;
} chain_settings;

/* The numbers that a checked call works out from its parameters alone. */
enum { MAX_CONSTANTS = 6 };

/* clang-format off */

/* The catalogue's elementwise calls, as X = OPERATION, which the user defines. */
#define CALL_OPERATIONS \
    SG_IMPL_SINGLE_CALLS(OPERATION_OF_CALL) \
    SG_IMPL_TWIN_CALLS(OPERATIONS_OF_TWINS) \
    SG_IMPL_GRADED_CALLS(OPERATION_OF_GRADED)
#define OPERATION_OF_CALL(name, topic, options, precision, methods, inputs, outputs) \
    OPERATION(name, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs), precision)
#define OPERATION_OF_GRADED(name, topic, options, precision, methods, inputs, outputs) \
    OPERATION(name, SG_IMPL_LENGTH(inputs) + CHAIN_INPUTS, \
              SG_IMPL_LENGTH(outputs) + CHAIN_OUTPUTS, precision)
#define OPERATIONS_OF_TWINS(name, topic, options, precision, methods, inputs, outputs) \
    OPERATION(name##_a, SG_IMPL_LENGTH(inputs), 1, precision) \
    OPERATION(name##_b, SG_IMPL_LENGTH(inputs), 1, precision) \
    OPERATION(name, SG_IMPL_LENGTH(inputs), 2, precision)

/* Likewise. Their kernels are compiled apart. */
#define HESSIAN_OPERATIONS SG_IMPL_HESSIAN_CALLS(OPERATION_OF_CALL)

#define PRELU_OPERATIONS(X) \
    X(prelu_forward, 2, 1, f32) \
    X(prelu_backward, 3, 1, f32) \
    X(prelu_backward_both, 3, 2, f32)

/* What goes before or after a draw or its gradient, from apply_draw_steps.h. */
#define DRAW_STEP_OPERATIONS(X) \
    X(gamma_at_rate, 3, 3, f32) \
    X(gamma_chain, 6, 2, f32) \
    X(beta_chain, 6, 2, f32) \
    X(dirichlet_chain, 5, 3, f32)

/* The passes of the activation table's rows, likewise. */
#define ACTIVATION_OPERATIONS SG_IMPL_ACTIVATIONS(OPERATIONS_OF_ACTIVATION)
#define OPERATIONS_OF_ACTIVATION(KIND, name, precision, source, ...) \
    OPERATION(name##_forward, 1, 1, precision) \
    OPERATION(name##_backward, 2, 1, precision) \
    OPERATION(name##_backward2, 2, 1, precision) \
    SG_IMPL_IF_##source(OPERATION(name##_backward_from_output, 2, 1, precision))

#define OPERATION(name, ...) OP_##name,
typedef enum {
    OP_NONE,
    CALL_OPERATIONS
    OP_END_OF_FIRST_ORDER,
    HESSIAN_OPERATIONS
    OP_END_OF_DISTRIBUTIONS,
    DRAW_STEP_OPERATIONS(OPERATION)
    PRELU_OPERATIONS(OPERATION)
    ACTIVATION_OPERATIONS
    OP_COUNT
} elementwise_op;
#undef OPERATION
/* clang-format on */

SG_IMPL_FN bool is_of_distribution(elementwise_op op)
{
    return op < OP_END_OF_DISTRIBUTIONS;
}

SG_IMPL_FN bool is_of_hessian(elementwise_op op)
{
    return op > OP_END_OF_FIRST_ORDER && is_of_distribution(op);
}

/* What a call of the catalogue computes in. A row of precision f64 has no other. */
typedef enum { IN_WIDE, IN_F64, IN_F32, ARITHMETICS } arithmetic;

/* What a sum adds up, from one factor or two. term_of in apply_activations.h forms it. */
typedef enum { TERM_ALONE, TERM_PRELU_SLOPE } sum_term;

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
    bool mends; /* only the rows whose value is NaN are wanted */
    chain_settings chain;
    sg_impl_request request;
    draw_settings draws;
} kernel_settings;

/* In a body for instantiate.h: keeps what follows a call's precision, in the passes that have it.
 */
#define IF_COMPUTED_IN(precision, ...) IF_COMPUTED_IN_##precision(__VA_ARGS__)
#define IF_COMPUTED_IN_wide(...) __VA_ARGS__
#define IF_COMPUTED_IN_checked(...) BY_FORMAT(KEEP_ALL, BY_RESULT(DROP_ALL, KEEP_ALL))(__VA_ARGS__)
#define IF_COMPUTED_IN_f64(...) BY_RESULT(DROP_ALL, KEEP_ALL)(__VA_ARGS__)
#define DROP_ALL(...)
#define KEEP_ALL(...) __VA_ARGS__

/* In a body for instantiate.h: every operation has this one signature, so that a back end needs
 * only one kind of kernel. */
#define APPLY(name)                                                                                \
    SG_IMPL_FN void FN(apply_##name)(const real *in, real *out,                                    \
                                     SG_IMPL_UNUSED const kernel_settings *settings)

#endif
