/* The public calls of the catalogue. Each checks and plans by its kind. */
#include "lib/api/draws.h"
#include "lib/api/graded.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

/* In these, `arguments` lists the inputs and then the outputs, as specgrad.h does. */

static sg_status run_twin(const sg_context *ctx, const elementwise_op *ops, argument *arguments,
                          int inputs)
{
    argument *outputs = arguments + inputs;
    TRY(sg_impl_check_either(outputs));
    if (outputs[1].tensor == NULL)
        return sg_impl_run_plain(ctx, ops[0], arguments, inputs, 1);
    if (outputs[0].tensor != NULL)
        return sg_impl_run_plain(ctx, ops[2], arguments, inputs, 2);
    outputs[0] = outputs[1];
    return sg_impl_run_plain(ctx, ops[1], arguments, inputs, 1);
}

static sg_status run_row_single(const sg_context *ctx, sg_impl_call_id id,
                                const argument *arguments, int inputs)
{
    call_job job;
    job.id = id;
    job.estimates = false;
    job.settings = (kernel_settings){0};
    TRY(sg_impl_plan(&job.plan, PLAN_ROWS, arguments, inputs, 1));
    return sg_impl_run_rows(ctx, &job);
}

/* clang-format off */
#define INPUT(unused, index, input) const sg_tensor *SG_IMPL_NAME_OF(input)
#define OUTPUT(unused, index, name) const sg_tensor *name
#define REQUIRED_INPUT(unused, index, input) NAMED_INPUT input
#define NAMED_INPUT(name, domain) {#name, name, false}
#define OUTPUT_ARGUMENT(is_optional, index, name) {#name, name, is_optional}

/* Defines sg_name, which returns `run`. */
#define CALL(name, options, inputs, outputs, run) \
    sg_status sg_##name(const sg_context *ctx SG_IMPL_DECLARE_##options, \
                        SG_IMPL_MAP(INPUT, ~, inputs), SG_IMPL_MAP(OUTPUT, ~, outputs)) \
    { \
        enum { INPUTS = SG_IMPL_LENGTH(inputs), OUTPUTS = SG_IMPL_LENGTH(outputs) }; \
        argument arguments[] = {SG_IMPL_MAP(REQUIRED_INPUT, ~, inputs), \
                                SG_IMPL_MAP(OUTPUT_ARGUMENT, OUTPUTS > 1, outputs)}; \
        return run; \
    }
#define SG_IMPL_DECLARE_GENERATOR , const sg_generator *generator

#define SINGLE(name, topic, options, precision, methods, inputs, outputs) \
    CALL(name, options, inputs, outputs, sg_impl_run_plain(ctx, OP_##name, arguments, INPUTS, 1))
#define TWIN(name, topic, options, precision, methods, inputs, outputs) \
    static const elementwise_op name##_ops[] = {OP_##name##_a, OP_##name##_b, OP_##name}; \
    CALL(name, options, inputs, outputs, run_twin(ctx, name##_ops, arguments, INPUTS))
#define GRADED(name, topic, options, precision, methods, inputs, outputs) \
    CALL(name, options, inputs, outputs, \
         sg_impl_graded(ctx, SG_IMPL_CALL_##name, SG_IMPL_PASS_##options, arguments, \
                        (chain_tensors){0}))
#define ROW_SINGLE(name, topic, options, precision, methods, inputs, outputs) \
    CALL(name, options, inputs, outputs, \
         run_row_single(ctx, SG_IMPL_CALL_##name, arguments, INPUTS))
#define DRAW(name, support, options, precision, methods, inputs, outputs) \
    CALL(name, options, inputs, outputs, \
         sg_impl_draw(ctx, SG_IMPL_CALL_##name, generator, arguments))
#define HESSIAN(name, topic, options, precision, methods, inputs, outputs) \
    CALL(name, options, inputs, outputs, \
         sg_impl_hessian(ctx, SG_IMPL_CALL_##name, SG_IMPL_PASS_##options, arguments))

SG_IMPL_SINGLE_CALLS(SINGLE)
SG_IMPL_TWIN_CALLS(TWIN)
SG_IMPL_GRADED_CALLS(GRADED)
SG_IMPL_ROW_SINGLE_CALLS(ROW_SINGLE)
SG_IMPL_ROW_GRADED_CALLS(GRADED)
SG_IMPL_DRAW_CALLS(DRAW)
SG_IMPL_ROW_DRAW_CALLS(DRAW)
SG_IMPL_HESSIAN_CALLS(HESSIAN)
SG_IMPL_ROW_HESSIAN_CALLS(HESSIAN)
/* clang-format on */
