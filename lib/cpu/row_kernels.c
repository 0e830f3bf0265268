/* The row operations' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/draw_kernels.h"
#include "lib/cpu/grouping.h"
#include "lib/cpu/isa.h"
#include "lib/cpu/kernels.h"

#define SG_IMPL_BODY "lib/cpu/row_body.h"
#include <specgrad/impl/lanes/instantiate.h>

_Static_assert(sizeof(sg_impl_real_f64) <= MAX_ROW_LANES * sizeof(double),
               "a vector that overhangs a column stays in its padding");

#define PLAIN_PREPARER(name, precision) sg_impl_kernel_prepare_##name##_##precision
#define DRAW_PREPARER(name, precision) OF_ISA(prepare_draws_##precision)

#define STEPS(preparer, name, precision)                                                           \
    {                                                                                              \
        preparer(name, precision), sg_impl_kernel_##name##_summarise_##precision,                  \
            sg_impl_kernel_merge_##name##_##precision,                                             \
            sg_impl_kernel_##name##_component_##precision,                                         \
            sg_impl_kernel_##name##_value_##precision                                              \
    }
#define ENTRY(name, inputs, held, parts, outputs, terms, precision)                                \
    [ROW_##name] = {STEPS(PLAIN_PREPARER, name, precision), STEPS(PLAIN_PREPARER, name, f64)},
#define DRAW_ENTRY(name, inputs, held, parts, outputs, terms, precision)                           \
    [ROW_##name] = {STEPS(DRAW_PREPARER, name, precision), STEPS(DRAW_PREPARER, name, f64)},

const row_table OF_ISA(row_kernels) = {
    .steps = {ROW_DRAWS(DRAW_ENTRY) ROW_GRADIENTS(ENTRY) ROW_FUNCTIONS(ENTRY)},
    .add_terms = sg_impl_kernel_merge_terms_f64,
};
