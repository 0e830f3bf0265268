#include "lib/plan.h"

#include "lib/error.h"
#include "lib/overlap.h"
#include "lib/tensor.h"

#include <stdlib.h>

static sg_status refuse_overlap(overlap found, const char *output, const char *other)
{
    if (found == OVERLAPPING)
        return REFUSE(SG_OVERLAP, "%s: overlaps %s", output, other);
    if (found == UNDECIDED)
        return REFUSE(SG_OVERLAP, "%s: may overlap %s; the strides are too intricate to tell",
                      output, other);
    return SG_OK;
}

static sg_status check_overlaps(const argument *arguments, const footprint *spans, int inputs,
                                int count)
{
    for (int i = inputs; i < count; i++) {
        const sg_tensor *output = arguments[i].tensor;
        TRY(refuse_overlap(sg_impl_self_overlap(output), arguments[i].name, "itself"));
        for (int j = 0; j < i; j++) {
            const sg_tensor *other = arguments[j].tensor;
            if (j >= inputs || !sg_impl_same_view(output, other))
                TRY(refuse_overlap(sg_impl_overlap(output, spans[i], other, spans[j]),
                                   arguments[i].name, arguments[j].name));
        }
    }
    return SG_OK;
}

/* Lists the output's axes longer than 1, counted from its last, by rising stride. Writes then go
 * through memory in order, whatever the layout. */
static int order_axes(const sg_tensor *output, int first, int *order)
{
    int count = 0;
    for (int axis = first; axis < output->ndim; axis++) {
        if (broadcast_extent(output, axis) == 1)
            continue;
        int64_t step = llabs(broadcast_stride(output, axis));
        int place = count++;
        for (; place > 0 && llabs(broadcast_stride(output, order[place - 1])) > step; place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
    return count;
}

static bool continues_last_axis(const iteration_plan *plan, const argument *arguments, int axis)
{
    int last = plan->ndim - 1;
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        if (broadcast_stride(arguments[i].tensor, axis) !=
            plan->operands[i].strides[last] * plan->shape[last])
            return false;
    return true;
}

static void append_axis(iteration_plan *plan, const argument *arguments, int axis)
{
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        plan->operands[i].strides[plan->ndim] = broadcast_stride(arguments[i].tensor, axis);
    plan->shape[plan->ndim++] = broadcast_extent(arguments[plan->inputs].tensor, axis);
}

static void lay_out_axes(iteration_plan *plan, plan_kind kind, const argument *arguments)
{
    const sg_tensor *output = arguments[plan->inputs].tensor;
    int kept = kind == PLAN_ROWS ? 1 : 0;
    int order[MAX_DIMS];
    int count = order_axes(output, kept, order);

    plan->ndim = 0;
    if (kept > 0 || count == 0)
        append_axis(plan, arguments, 0);
    for (int i = 0; i < count; i++) {
        if (plan->ndim > kept && continues_last_axis(plan, arguments, order[i]))
            plan->shape[plan->ndim - 1] *= broadcast_extent(output, order[i]);
        else
            append_axis(plan, arguments, order[i]);
    }
}

sg_status sg_impl_plan(iteration_plan *plan, plan_kind kind, const argument *arguments, int inputs,
                       int outputs)
{
    int count = inputs + outputs;
    footprint spans[MAX_OPERANDS];
    plan->has_f64 = false;
    for (int i = 0; i < count; i++) {
        TRY(sg_impl_check_tensor(arguments[i], &spans[i]));
        const sg_tensor *tensor = arguments[i].tensor;
        plan->operands[i].name = arguments[i].name;
        plan->operands[i].data = tensor->data;
        plan->operands[i].dtype = tensor->dtype;
        plan->has_f64 |= tensor->dtype == SG_F64;
    }

    argument output = arguments[inputs];
    if (kind == PLAN_ROWS && output.tensor->ndim == 0)
        return REFUSE(SG_BAD_SHAPE, "%s: has no dimensions, but needs one for its rows",
                      output.name);
    for (int i = 0; i < count; i++)
        if (i != inputs)
            TRY(sg_impl_check_broadcast(arguments[i], output, i < inputs));

    plan->inputs = inputs;
    plan->outputs = outputs;
    plan->size = spans[inputs].count;
    if (plan->size == 0)
        return SG_OK;
    TRY(check_overlaps(arguments, spans, inputs, count));
    lay_out_axes(plan, kind, arguments);
    return SG_OK;
}
