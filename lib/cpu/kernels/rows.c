/* The row operations' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/grouping.h"
#include "lib/cpu/kernels.h"
#include "lib/cpu/kernels/draws.h"
#include "lib/cpu/kernels/isa.h"
#include "lib/cpu/kernels/transpose.h"

#define SG_IMPL_BODY "lib/cpu/kernels/row_body.h"
#include <specgrad/impl/lanes/instantiate.h>

_Static_assert(sizeof(sg_impl_real_f32) <= MAX_LANES * sizeof(float),
               "a vector that overhangs a column stays in its padding");

/* clang-format off */
#define KERNEL(step, pass) sg_impl_kernel_##step##_##pass
#define SUMMARY_STEPS(name, pass) \
    .counts = {ROW_COUNTS(name, pass)}, .summarise = KERNEL(name##_summarise, pass), \
    .merge = KERNEL(merge_##name, pass)

#define DRAW_STEPS(name, pass) \
    {SUMMARY_STEPS(name, pass), .source = FROM_GENERATOR, \
     .prepare = OF_ISA(prepare_##name##_##pass), .component = KERNEL(name##_component, pass)}
#define SINGLE_STEPS(name, pass) \
    {SUMMARY_STEPS(name, pass), .source = FROM_INPUTS, .prepare = KERNEL(prepare_##name, pass), \
     .component = KERNEL(name##_component, pass)}
#define VALUE_STEPS(name, pass) \
    SUMMARY_STEPS(name, pass), .source = FROM_LAST_PARAMETER, \
    .prepare = KERNEL(prepare_##name, pass), .value = KERNEL(name##_value, pass)
#define GRADED_STEPS(name, pass) \
    {VALUE_STEPS(name, pass), .conclude = KERNEL(name##_conclude, pass), \
     .component = KERNEL(name##_component, pass), .add_terms = KERNEL(merge_terms, pass)}
#define CAREFUL_STEPS(name, pass) \
    {SUMMARY_STEPS(name, pass), .source = FROM_INPUTS, .prepare = KERNEL(prepare_##name, pass), \
     .component = KERNEL(name##_component, pass), .add_terms = KERNEL(merge_terms, pass), \
     .value = KERNEL(name##_value, pass)}

#define ENTRY(steps, name, wide) \
    [SG_IMPL_CALL_##name] = \
        {[IN_WIDE] = steps(name, wide), [IN_F64] = steps(name, f64), [IN_F32] = steps(name, f32)},
#define DRAW_ENTRY(name, ...) ENTRY(DRAW_STEPS, name, wide)
#define SINGLE_ENTRY(name, ...) ENTRY(SINGLE_STEPS, name, wide)
#define F64_ENTRY(steps, name) \
    [SG_IMPL_CALL_##name] = \
        {[IN_WIDE] = steps(name, f64), [IN_F64] = steps(name, f64), [IN_F32] = steps(name, f64)},
#define GRADED_ENTRY_checked(name) ENTRY(GRADED_STEPS, name, f64)
#define GRADED_ENTRY_f64(name) F64_ENTRY(CAREFUL_STEPS, name)
#define GRADED_ENTRY(name, topic, options, precision, ...) GRADED_ENTRY_##precision(name)
#define HESSIAN_ENTRY(name, ...) F64_ENTRY(SINGLE_STEPS, name)
#define ESTIMATE_STEPS_DENSITY GRADED_STEPS
#define ESTIMATE_STEPS_ENTROPY ESTIMATE_STEPS_KL
#define ESTIMATE_STEPS_KL(name, pass) {VALUE_STEPS(name, pass)}
#define ESTIMATE_ENTRY(name, topic, options, precision, ...) ESTIMATE_ENTRY_##precision(name, topic)
#define ESTIMATE_ENTRY_f64(name, topic)
#define ESTIMATE_ENTRY_checked(name, topic) \
    [SG_IMPL_CALL_##name] = {[IN_WIDE] = ESTIMATE_STEPS_##topic(name##_estimate, f64), \
                             [IN_F32] = ESTIMATE_STEPS_##topic(name##_estimate, f32)},
/* clang-format on */

const row_table OF_ISA(row_kernels) = {
    .steps = {SG_IMPL_ROW_DRAW_CALLS(DRAW_ENTRY) SG_IMPL_ROW_SINGLE_CALLS(SINGLE_ENTRY)
                  SG_IMPL_ROW_GRADED_CALLS(GRADED_ENTRY) SG_IMPL_ROW_HESSIAN_CALLS(HESSIAN_ENTRY)},
    .estimates = {SG_IMPL_ROW_GRADED_CALLS(ESTIMATE_ENTRY)},
    .transpose = transpose,
};
