/* The public calls for the GRU cell. The whole tensors are checked, and then the gates are cut
 * into r, z and n, so that the cell is elementwise over h's shape. */
#include "lib/api/descriptor.h"
#include "lib/jobs/backend.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

#include <inttypes.h>

typedef enum { STATE, GATE_ROWS, BIAS, BIAS_GRADIENT } role;

/* The backward call's arguments; the forward's are the first five and h_next. */
enum { DINPUT_GATES = 6, DINPUT_BIAS = 9, MAX_CELL_ARGUMENTS = 11 };

typedef struct {
    const argument *arguments;
    const role *roles;
    int inputs;
    int count;
} cell_call;

static int64_t last_extent(const sg_tensor *tensor)
{
    return tensor->shape[tensor->ndim - 1];
}

/* The view of one gate. */
static sg_tensor third_of(const sg_tensor *gates, int gate)
{
    sg_tensor third = *gates;
    int last = gates->ndim - 1;
    third.shape[last] /= SG_IMPL_GATES;
    if (!is_empty(gates))
        third.data = (char *)gates->data +
                     gate * third.shape[last] * gates->strides[last] * dtype_size(gates->dtype);
    return third;
}

static sg_status check_width(argument checked, role kind, int64_t hidden_size)
{
    const sg_tensor *tensor = checked.tensor;
    if (tensor->ndim == 0 || (kind >= BIAS && tensor->ndim != 1))
        return REFUSE(SG_BAD_SHAPE, "%s: has %d dimensions, but needs %s", checked.name,
                      tensor->ndim, kind >= BIAS ? "one" : "at least one");
    int parts = kind == STATE ? 1 : SG_IMPL_GATES;
    if (last_extent(tensor) % parts != 0 || last_extent(tensor) / parts != hidden_size)
        return REFUSE(SG_BAD_SHAPE,
                      "%s: its last extent is %" PRId64 ", not %s with h's H = %" PRId64,
                      checked.name, last_extent(tensor), kind == STATE ? "H" : "3H", hidden_size);
    return SG_OK;
}

static sg_status check_widths(const cell_call *call, const sg_tensor *h)
{
    if (h->ndim == 0)
        return REFUSE(SG_BAD_SHAPE, "h: has 0 dimensions, but needs at least one");
    for (int i = 0; i < call->count; i++)
        if (call->arguments[i].tensor != NULL)
            TRY(check_width(call->arguments[i], call->roles[i], last_extent(h)));
    return SG_OK;
}

/* The operands of the elementwise cell: all of h's shape, once broadcast. */
typedef struct {
    argument list[MAX_OPERANDS];
    sg_tensor thirds[MAX_OPERANDS];
    int count;
} cell_operands;

static void add_operands(cell_operands *operands, argument whole, role kind)
{
    if (kind == STATE)
        operands->list[operands->count++] = whole;
    if (kind != GATE_ROWS && kind != BIAS)
        return;
    for (int gate = 0; gate < SG_IMPL_GATES; gate++) {
        int at = operands->count++;
        operands->list[at] = whole;
        if (whole.tensor != NULL) {
            operands->thirds[at] = third_of(whole.tensor, gate);
            operands->list[at].tensor = &operands->thirds[at];
        }
    }
}

static sg_status plan_cell(iteration_plan *plan, const cell_call *call, const sg_tensor *h)
{
    footprint spans[MAX_CELL_ARGUMENTS];
    TRY(sg_impl_check_tensors(call->arguments, call->count, spans));
    TRY(check_widths(call, h));

    cell_operands operands = {.count = 0};
    for (int i = 0; i < call->inputs; i++)
        add_operands(&operands, call->arguments[i], call->roles[i]);
    int inputs = operands.count;
    for (int i = call->inputs; i < call->count; i++)
        add_operands(&operands, call->arguments[i], call->roles[i]);

    for (int i = 0; i < operands.count; i++)
        TRY(sg_impl_check_broadcast(operands.list[i], operands.list[inputs], i < inputs));
    TRY(sg_impl_check_overlaps(call->arguments, spans, call->inputs, call->count));
    sg_impl_lay_out(plan, PLAN_ELEMENTS, operands.list, inputs, operands.count - inputs);
    return SG_OK;
}

static sg_status prepare_cell(composite_job *job, const sg_activation *act, const cell_call *call,
                              const sg_tensor *h)
{
    sg_activation fallback;
    if (act == NULL) {
        TRY(sg_activation_by_kind(SG_ACT_TANH, &fallback));
        act = &fallback;
    }
    TRY(plan_cell(&job->plan, call, h));
    return sg_impl_embed_activation(job, act, has_f64(call->arguments, call->count));
}

sg_status sg_gru_cell_forward(const sg_context *ctx, const sg_activation *act,
                              const sg_tensor *input_gates, const sg_tensor *hidden_gates,
                              const sg_tensor *input_bias, const sg_tensor *hidden_bias,
                              const sg_tensor *h, const sg_tensor *h_next)
{
    static const role roles[] = {GATE_ROWS, GATE_ROWS, BIAS, BIAS, STATE, STATE};
    const argument arguments[] = {REQUIRED(input_gates), REQUIRED(hidden_gates),
                                  OPTIONAL(input_bias),  OPTIONAL(hidden_bias),
                                  REQUIRED(h),           REQUIRED(h_next)};
    const cell_call call = {arguments, roles, 5, SG_IMPL_COUNT(arguments)};
    composite_job job = {.kind = COMPOSITE_gru_forward};
    TRY(prepare_cell(&job, act, &call, h));
    return sg_impl_run_composite(ctx, &job);
}

static sg_status sum_over_batch(const sg_context *ctx, argument dgates, argument dbias)
{
    if (dbias.tensor == NULL)
        return SG_OK;
    sum_job job = {.term = TERM_ALONE};
    sg_impl_lay_out_sum(&job.plan, dgates.tensor, &dgates, 1, dbias);
    return sg_impl_run_sum(ctx, &job);
}

sg_status sg_gru_cell_backward(const sg_context *ctx, const sg_activation *act,
                               const sg_tensor *input_gates, const sg_tensor *hidden_gates,
                               const sg_tensor *input_bias, const sg_tensor *hidden_bias,
                               const sg_tensor *h, const sg_tensor *dh_next,
                               const sg_tensor *dinput_gates, const sg_tensor *dhidden_gates,
                               const sg_tensor *dinput_bias, const sg_tensor *dhidden_bias,
                               const sg_tensor *dh)
{
    static const role roles[] = {GATE_ROWS, GATE_ROWS, BIAS,  BIAS,          STATE,        STATE,
                                 GATE_ROWS, GATE_ROWS, STATE, BIAS_GRADIENT, BIAS_GRADIENT};
    const argument arguments[] = {REQUIRED(input_gates),
                                  REQUIRED(hidden_gates),
                                  OPTIONAL(input_bias),
                                  OPTIONAL(hidden_bias),
                                  REQUIRED(h),
                                  REQUIRED(dh_next),
                                  REQUIRED(dinput_gates),
                                  REQUIRED(dhidden_gates),
                                  OPTIONAL(dh),
                                  OPTIONAL(dinput_bias),
                                  OPTIONAL(dhidden_bias)};
    const cell_call call = {arguments, roles, DINPUT_GATES, SG_IMPL_COUNT(arguments)};
    composite_job job = {.kind = COMPOSITE_gru_backward};
    TRY(prepare_cell(&job, act, &call, h));
    TRY(sg_impl_check_reach(ctx, arguments, call.count));
    TRY(sg_impl_run_composite(ctx, &job));
    TRY(sum_over_batch(ctx, arguments[DINPUT_GATES], arguments[DINPUT_BIAS]));
    return sum_over_batch(ctx, arguments[DINPUT_GATES + 1], arguments[DINPUT_BIAS + 1]);
}
