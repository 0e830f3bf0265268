/* The row operations' part of the kernel table. Compiled once for each instruction set. */
#include "lib/cpu/grouping.h"
#include "lib/cpu/kernels.h"
#include "lib/cpu/kernels/draws.h"
#include "lib/cpu/kernels/isa.h"

#define SG_IMPL_BODY "lib/cpu/kernels/row_body.h"
#include <specgrad/impl/lanes/instantiate.h>

_Static_assert(sizeof(sg_impl_real_f64) <= MAX_ROW_LANES * sizeof(double),
               "a vector that overhangs a column stays in its padding");

#define PLAIN_PREPARER(name, precision) false, sg_impl_kernel_prepare_##name##_##precision
#define DRAW_PREPARER(name, precision) true, OF_ISA(prepare_##name##_##precision)

/* clang-format off */
#define STEPS(preparer, name, precision) \
    {{ROW_COUNTS(name)}, preparer(name, precision), sg_impl_kernel_##name##_summarise_##precision, \
     sg_impl_kernel_merge_##name##_##precision, sg_impl_kernel_##name##_component_##precision, \
     sg_impl_kernel_##name##_value_##precision}
/* clang-format on */
#define ENTRY(preparer, name, precision)                                                           \
    [SG_IMPL_CALL_##name] = {STEPS(preparer, name, precision), STEPS(preparer, name, f64)},
#define PLAIN_ENTRY(name, topic, options, precision, ...) ENTRY(PLAIN_PREPARER, name, precision)
#define DRAW_ENTRY(name, support, options, precision, ...) ENTRY(DRAW_PREPARER, name, precision)

const row_table OF_ISA(row_kernels) = {
    .steps = {SG_IMPL_ROW_DRAW_CALLS(DRAW_ENTRY) SG_IMPL_ROW_SINGLE_CALLS(PLAIN_ENTRY)
                  SG_IMPL_ROW_GRADED_CALLS(PLAIN_ENTRY)},
    .add_terms = sg_impl_kernel_merge_terms_f64,
};
