/* The kernels of row_operations.h. */
#include "lib/cuda/kernels/grouping.h"
#include "lib/cuda/kernels/row_share.h"

#define SG_IMPL_BODY "lib/cuda/kernels/row_body.h"
#include <specgrad/impl/lanes/instantiate.h>

/* `pass` and `formulas` are as in precisions.h. */

#define COUNT(name, what, formulas) ((int)sg_impl_##name##_##what##_##formulas)

#define DECLARE_SLOTS(name, pass, formulas)                                                        \
    BLOCK_SHARED sg_impl_real_##pass                                                               \
        slots[ROW_SLOTS * (COUNT(name, parts, formulas) + COUNT(name, total_count, formulas) +     \
                           COUNT(name, term_count, formulas))]

/* clang-format off */
#define ROW_BLOCK(name, formulas) \
    {{ROW_COUNTS(name, formulas)}, sg_impl_prepare_##name##_##formulas, \
     sg_impl_apply_##name##_summarise_##formulas, sg_impl_merge_##name##_##formulas, \
     sg_impl_apply_##name##_conclude_##formulas, sg_impl_apply_##name##_component_##formulas, \
     sg_impl_apply_##name##_value_##formulas, slots, args, share_of_block(args)}
/* clang-format on */

#define ROW_KERNEL(kernel_name, name, pass, formulas, blocks, work)                                \
    RESIDENT_KERNEL(sg_impl_rows_##kernel_name##_##pass, row_arguments, blocks)                    \
    {                                                                                              \
        DECLARE_SLOTS(name, pass, formulas);                                                       \
        const sg_impl_row_block_##pass block = ROW_BLOCK(name, formulas);                          \
        work;                                                                                      \
    }
#define SINGLE_KERNEL(name, pass, blocks)                                                          \
    ROW_KERNEL(name, name, pass, pass, blocks, sg_impl_map_components_##pass(&block))
#define VALUE_KERNEL(name, pass, formulas, blocks)                                                 \
    ROW_KERNEL(name, name, pass, formulas, blocks, sg_impl_evaluate_rows_##pass(&block))
#define SLOPE_KERNEL(name, pass, formulas, blocks)                                                 \
    ROW_KERNEL(name##_slopes, name, pass, formulas, blocks,                                        \
               sg_impl_estimate_components_##pass(                                                 \
                   &block, sg_impl_apply_##name##_textbook_component_##formulas))

#define KEPT_REALS(name, pass) (COUNT(name, helds, pass) - 1)
#define DRAW_CAPACITY(name, pass)                                                                  \
    KEPT_DRAWS((int)(sizeof(sg_impl_stored_##pass) +                                               \
                     KEPT_REALS(name, pass) * sizeof(sg_impl_real_##pass)))
#define DRAW_KERNEL(name, pass, method)                                                            \
    RESIDENT_KERNEL(sg_impl_rows_##name##_##pass, row_arguments, RESIDENT_TILES)                   \
    {                                                                                              \
        enum { CAPACITY = DRAW_CAPACITY(name, pass) };                                             \
        BLOCK_SHARED sg_impl_stored_##pass shapes[CAPACITY];                                       \
        BLOCK_SHARED sg_impl_real_##pass kept[KEPT_REALS(name, pass) * CAPACITY];                  \
        DECLARE_SLOTS(name, pass, pass);                                                           \
        const sg_impl_row_draw_##pass draw = {ROW_BLOCK(name, pass),                               \
                                              sg_impl_##method##_attempt_##pass,                   \
                                              sg_impl_hold_##name##_##pass,                        \
                                              CAPACITY,                                            \
                                              shapes,                                              \
                                              kept};                                               \
        sg_impl_run_row_draw_##pass(&draw);                                                        \
    }

/* As many resident blocks as leave each kind the registers that it needs. */
/* clang-format off */
#define DRAW_KERNELS(name, support, options, precision, method, ...) \
    DRAW_KERNEL(name, f32, method) DRAW_KERNEL(name, wide, method) DRAW_KERNEL(name, f64, method)
#define SINGLE_KERNELS(name, ...) \
    SINGLE_KERNEL(name, f32, 3) SINGLE_KERNEL(name, wide, 2) SINGLE_KERNEL(name, f64, 2)
#define GRADED_KERNELS(name, topic, options, precision, ...) GRADED_KERNELS_##precision(name)
#define GRADED_KERNELS_f64(name) VALUE_KERNEL(name, f64, f64, 1)
#define GRADED_KERNELS_checked(name) \
    VALUE_KERNEL(name, f32, f32, 1) VALUE_KERNEL(name, f64, f64, 1) \
    VALUE_KERNEL(name##_estimate, f32, f32, 4) VALUE_KERNEL(name##_estimate, wide, f64, 2) \
    SLOPE_KERNEL(name, f32, f32, 3) SLOPE_KERNEL(name, wide, f64, 2)
#define HESSIAN_KERNELS(name, ...) SINGLE_KERNEL(name, f64, 2)
/* clang-format on */

SG_IMPL_ROW_DRAW_CALLS(DRAW_KERNELS)
SG_IMPL_ROW_SINGLE_CALLS(SINGLE_KERNELS)
SG_IMPL_ROW_GRADED_CALLS(GRADED_KERNELS)
SG_IMPL_ROW_HESSIAN_CALLS(HESSIAN_KERNELS)

/* A block that keeps nothing takes enough components to give most of its threads a row. */
enum { UNKEPT = 4 * MAX_TILE };

/* clang-format off */
#define DESCRIBED(kernel_name, name, pass, formulas, capacity) \
    {(kernel)&sg_impl_rows_##kernel_name##_##pass, {ROW_COUNTS(name, formulas)}, capacity, \
     PARTIALS_A_LANE(COUNT(name, parts, formulas), sizeof(sg_impl_real_##pass)), \
     sizeof(sg_impl_stored_##pass) == sizeof(double)}
#define DRAW_IN(name, pass) DESCRIBED(name, name, pass, pass, DRAW_CAPACITY(name, pass))
#define UNKEPT_IN(name, pass) DESCRIBED(name, name, pass, pass, UNKEPT)

/* A call's kernels, by row_goal and then by arithmetic. */
#define CHOOSER(name, ...) \
    static row_kernel kernel_of_##name(row_goal goal, arithmetic in) \
    { \
        const row_kernel each[][ARITHMETICS] = {__VA_ARGS__}; \
        return each[goal][in]; \
    }
#define DRAW_CHOOSER(name, ...) \
    CHOOSER(name, {DRAW_IN(name, wide), DRAW_IN(name, f64), DRAW_IN(name, f32)})
#define SINGLE_CHOOSER(name, ...) \
    CHOOSER(name, {UNKEPT_IN(name, wide), UNKEPT_IN(name, f64), UNKEPT_IN(name, f32)})
#define GRADED_CHOOSER(name, topic, options, precision, ...) GRADED_CHOOSER_##precision(name)
#define GRADED_CHOOSER_f64(name) F64_CHOOSER(name, ~)
#define GRADED_CHOOSER_checked(name) \
    CHOOSER(name, {UNKEPT_IN(name, f64), UNKEPT_IN(name, f64), UNKEPT_IN(name, f32)}, \
            {DESCRIBED(name##_estimate, name##_estimate, wide, f64, UNKEPT), no_kernel, \
             UNKEPT_IN(name##_estimate, f32)}, \
            {DESCRIBED(name##_slopes, name, wide, f64, UNKEPT), no_kernel, \
             DESCRIBED(name##_slopes, name, f32, f32, UNKEPT)})
#define F64_CHOOSER(name, ...) \
    static row_kernel kernel_of_##name(SG_IMPL_UNUSED row_goal goal, SG_IMPL_UNUSED arithmetic in) \
    { \
        const row_kernel for_all = UNKEPT_IN(name, f64); \
        return for_all; \
    }
/* clang-format on */

static const row_kernel no_kernel = {NULL, {0, 0, 0, 0, 0, 0}, UNKEPT, 2, false};

SG_IMPL_ROW_DRAW_CALLS(DRAW_CHOOSER)
SG_IMPL_ROW_SINGLE_CALLS(SINGLE_CHOOSER)
SG_IMPL_ROW_GRADED_CALLS(GRADED_CHOOSER)
SG_IMPL_ROW_HESSIAN_CALLS(F64_CHOOSER)

#define ROW_CASE(name, ...)                                                                        \
    case SG_IMPL_CALL_##name:                                                                      \
        return kernel_of_##name(goal, in);

row_kernel sg_impl_cuda_row_kernel(sg_impl_call_id id, row_goal goal, arithmetic in)
{
    switch (id) {
        ROW_CALLS(ROW_CASE)
    default:
        return no_kernel;
    }
}
