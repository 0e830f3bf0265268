/* The catalogue's elementwise calls. */
#include "lib/cuda/kernels/calls.h"

#define SG_IMPL_BODY "lib/cuda/kernels/call_body.h"
#include <specgrad/impl/lanes/instantiate.h>

/* By a row's methods: its method_finder and its shortcut. */
#define METHODS_UNSORTED(name, formulas) NULL, NULL
#define METHODS_SORTED(name, formulas) sg_impl_method_of_##name##_##formulas, NULL
#define METHODS_QUICK(name, formulas)                                                              \
    sg_impl_method_of_##name##_##formulas, sg_impl_shortcut_to_##name##_##formulas

#define MAP_TILE(pass, formulas, name, methods, inputs, output)                                    \
    sg_impl_map_tile_##pass(sg_impl_apply_##name##_##formulas, METHODS_##methods(name, formulas),  \
                            inputs, output, 1, columns, args)

#define SINGLE_KERNEL(pass, formulas, name, methods, inputs)                                       \
    TILE_KERNEL(sg_impl_calls_##name##_##pass)                                                     \
    {                                                                                              \
        STAGE(pass, inputs);                                                                       \
        MAP_TILE(pass, formulas, name, methods, inputs, inputs);                                   \
    }

/* Twins sort differently. */
#define TWIN_KERNEL(pass, formulas, name, methods, inputs)                                         \
    TILE_KERNEL(sg_impl_calls_##name##_##pass)                                                     \
    {                                                                                              \
        STAGE(pass, inputs);                                                                       \
        if (is_present(args, inputs))                                                              \
            MAP_TILE(pass, formulas, name##_a, methods, inputs, inputs);                           \
        if (is_present(args, (inputs) + 1))                                                        \
            MAP_TILE(pass, formulas, name##_b, methods, inputs, (inputs) + 1);                     \
    }

/* A graded call's inputs are followed by the chain's. Only a density's draw may have kept a log. */
#define STAGED_INPUTS(topic, inputs)                                                               \
    (SG_IMPL_LENGTH(inputs) + CHAIN_KEPT_LOG + (SG_IMPL_TOPIC_##topic == SG_IMPL_TOPIC_DENSITY))
#define GRADED_OPERANDS(topic, inputs)                                                             \
    STAGED_INPUTS(topic, inputs), SG_IMPL_LENGTH(inputs) + CHAIN_INPUTS,                           \
        1 + SG_IMPL_LENGTH(inputs) + CHAIN_OUTPUTS, columns, args

#define CAREFUL_KERNEL(pass, formulas, name, topic, inputs)                                        \
    TILE_KERNEL(sg_impl_calls_##name##_##pass)                                                     \
    {                                                                                              \
        STAGE(pass, STAGED_INPUTS(topic, inputs));                                                 \
        sg_impl_map_tile_##pass(sg_impl_apply_##name##_##formulas, NULL, NULL,                     \
                                GRADED_OPERANDS(topic, inputs));                                   \
    }
#define CHECKED_KERNEL(pass, formulas, name, topic, inputs)                                        \
    TILE_KERNEL(sg_impl_calls_##name##_##pass)                                                     \
    {                                                                                              \
        STAGE(pass, STAGED_INPUTS(topic, inputs));                                                 \
        sg_impl_estimate_tile_##pass(sg_impl_apply_##name##_constants_##formulas,                  \
                                     sg_impl_apply_##name##_estimate_##formulas,                   \
                                     sg_impl_apply_##name##_##formulas,                            \
                                     GRADED_OPERANDS(topic, inputs));                              \
    }
#define GRADED_KERNELS_f64(...) KERNELS_OF_f64(CAREFUL_KERNEL, __VA_ARGS__)
#define GRADED_KERNELS_checked(...)                                                                \
    CHECKED_KERNEL(f32, f32, __VA_ARGS__)                                                          \
    CHECKED_KERNEL(wide, f64, __VA_ARGS__) CAREFUL_KERNEL(f64, f64, __VA_ARGS__)

#define SINGLE_KERNELS(name, topic, options, precision, methods, inputs, outputs)                  \
    KERNELS_OF_##precision(SINGLE_KERNEL, name, methods, SG_IMPL_LENGTH(inputs))
#define TWIN_KERNELS(name, topic, options, precision, methods, inputs, outputs)                    \
    KERNELS_OF_##precision(TWIN_KERNEL, name, methods, SG_IMPL_LENGTH(inputs))
#define GRADED_KERNELS(name, topic, options, precision, methods, inputs, outputs)                  \
    GRADED_KERNELS_##precision(name, topic, inputs)

SG_IMPL_SINGLE_CALLS(SINGLE_KERNELS)
SG_IMPL_TWIN_CALLS(TWIN_KERNELS)
SG_IMPL_GRADED_CALLS(GRADED_KERNELS)

#define SINGLE_CASE(name, topic, options, precision, methods, inputs, outputs)                     \
    CASE(name, name, precision, SG_IMPL_LENGTH(inputs), 0, 0, false)
#define TWIN_CASES(name, topic, options, precision, methods, inputs, outputs)                      \
    case OP_##name##_a:                                                                            \
        CASE(name, name, precision, SG_IMPL_LENGTH(inputs), 0, 0, false)                           \
        CASE(name##_b, name, precision, SG_IMPL_LENGTH(inputs), 0, 0, true)
#define FIRST_PARAMETER_f64(name) 0
#define FIRST_PARAMETER_checked(name) sg_impl_##name##_first_parameter_f64
#define GRADED_CASE(name, topic, options, precision, methods, inputs, outputs)                     \
    CASE(name, name, precision, STAGED_INPUTS(topic, inputs), FIRST_PARAMETER_##precision(name),   \
         SG_IMPL_LENGTH(inputs), false)

call_kernel sg_impl_cuda_call_kernel(elementwise_op op, arithmetic in)
{
    switch (op) {
        SG_IMPL_SINGLE_CALLS(SINGLE_CASE)
        SG_IMPL_TWIN_CALLS(TWIN_CASES)
        SG_IMPL_GRADED_CALLS(GRADED_CASE)
    default:
        return described(NULL, in, 1, 0, 0, false);
    }
}
