#include "lib/plan/plan.h"

#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

#include <inttypes.h>
#include <stdlib.h>

static void start_plan(iteration_plan *plan, const argument *arguments, int inputs, int outputs)
{
    plan->size = 1;
    plan->ndim = 0;
    plan->inputs = inputs;
    plan->outputs = outputs;
    plan->has_f64 = has_f64(arguments, inputs + outputs);
    for (int i = 0; i < inputs + outputs; i++) {
        const sg_tensor *tensor = arguments[i].tensor;
        plan->operands[i].name = arguments[i].name;
        plan->operands[i].data = tensor != NULL ? tensor->data : NULL;
        plan->operands[i].dtype = tensor != NULL ? tensor->dtype : SG_F32;
    }
}

static int64_t stride_of(argument held, int axis)
{
    return held.tensor != NULL ? broadcast_stride(held.tensor, axis) : 0;
}

static bool continues_last_axis(const iteration_plan *plan, const argument *arguments, int axis)
{
    int last = plan->ndim - 1;
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        if (stride_of(arguments[i], axis) != plan->operands[i].strides[last] * plan->shape[last])
            return false;
    return true;
}

/* Makes one of the caller's axes the plan's slowest, merging it if the plan has more than `fixed`
 * axes and every operand allows. Axes are counted from the caller's last. */
static void add_axis(iteration_plan *plan, int fixed, const argument *arguments, int axis,
                     int64_t extent)
{
    plan->size *= extent;
    if (plan->ndim > fixed && continues_last_axis(plan, arguments, axis)) {
        plan->shape[plan->ndim - 1] *= extent;
        return;
    }
    for (int i = 0; i < plan->inputs + plan->outputs; i++)
        plan->operands[i].strides[plan->ndim] = stride_of(arguments[i], axis);
    plan->shape[plan->ndim++] = extent;
}

static void finish_plan(iteration_plan *plan, const argument *arguments)
{
    if (plan->ndim == 0)
        add_axis(plan, 0, arguments, MAX_DIMS, 1);
}

static bool has_rows(plan_kind kind)
{
    return kind == PLAN_ROWS || kind == PLAN_NUMBERED_ROWS;
}

/* Lists the output's axes longer than 1, by rising stride if the kind allows. Writes then go
 * through memory in order, whatever the layout. */
static int order_axes(const sg_tensor *output, plan_kind kind, int first, int *order)
{
    bool sorts = kind != PLAN_NUMBERED_ELEMENTS && kind != PLAN_NUMBERED_ROWS;
    int count = 0;
    for (int axis = first; axis < output->ndim; axis++) {
        if (broadcast_extent(output, axis) == 1)
            continue;
        int64_t step = llabs(broadcast_stride(output, axis));
        int place = count++;
        for (; sorts && place > 0 && llabs(broadcast_stride(output, order[place - 1])) > step;
             place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
    return count;
}

static argument first_present(const argument *arguments)
{
    while (arguments->tensor == NULL)
        arguments++;
    return *arguments;
}

void sg_impl_lay_out(iteration_plan *plan, plan_kind kind, const argument *arguments, int inputs,
                     int outputs)
{
    const sg_tensor *output = first_present(arguments + inputs).tensor;
    start_plan(plan, arguments, inputs, outputs);
    if (is_empty(output)) {
        plan->size = 0;
        return;
    }

    int fixed = has_rows(kind) ? 1 : 0;
    if (has_rows(kind))
        add_axis(plan, fixed, arguments, 0, broadcast_extent(output, 0));
    int order[MAX_DIMS];
    int count = order_axes(output, kind, fixed, order);
    for (int i = 0; i < count; i++)
        add_axis(plan, fixed, arguments, order[i], broadcast_extent(output, order[i]));
    finish_plan(plan, arguments);
}

/* Whether a tensor is well formed, dense, not empty and of the shape of `like`, which has passed
 * this test or is the tensor itself. If so, gives its size and the address past its end. */
static bool is_dense_like(const sg_tensor *tensor, const sg_tensor *like, int64_t *size,
                          uintptr_t *end)
{
    const int64_t far_from_overflow = INT64_C(1) << 48;
    if (tensor->ndim != like->ndim || tensor->ndim < 0 || tensor->ndim > MAX_DIMS ||
        tensor->dtype < SG_F16 || tensor->dtype > SG_F64)
        return false;
    int64_t count = 1;
    for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
        int64_t extent = tensor->shape[axis];
        if (extent < 1 || extent != like->shape[axis] || tensor->strides[axis] != count ||
            __builtin_mul_overflow(count, extent, &count))
            return false;
    }
    *size = count;
    uintptr_t begin = (uintptr_t)tensor->data;
    int element = dtype_size(tensor->dtype);
    return count < far_from_overflow && begin != 0 && (begin & (uintptr_t)(element - 1)) == 0 &&
           !__builtin_add_overflow(begin, count * element, end);
}

/* Most calls are on dense tensors of one shape, and short ones would spend most of their time in
 * the general checks. This accepts only what those would, and leaves every refusal to them. */
static bool plan_if_dense(iteration_plan *plan, const argument *arguments, int inputs, int outputs)
{
    int64_t size = 0;
    uintptr_t ends[MAX_OPERANDS];
    plan->has_f64 = false;
    for (int i = 0; i < inputs + outputs; i++) {
        const sg_tensor *tensor = arguments[i].tensor;
        operand *held = &plan->operands[i];
        held->name = arguments[i].name;
        if (tensor == NULL) {
            if (!arguments[i].optional || i == 0)
                return false;
            held->data = NULL;
            held->dtype = SG_F32;
            held->strides[0] = 0;
            ends[i] = 0;
            continue;
        }
        if (!is_dense_like(tensor, arguments[0].tensor, &size, &ends[i]))
            return false;
        uintptr_t begin = (uintptr_t)tensor->data;
        for (int j = 0; i >= inputs && j < i; j++) {
            uintptr_t other = (uintptr_t)plan->operands[j].data;
            bool in_place = j < inputs && other == begin && ends[j] == ends[i];
            if (other < ends[i] && begin < ends[j] && !in_place)
                return false;
        }
        held->data = tensor->data;
        held->dtype = tensor->dtype;
        held->strides[0] = 1;
        plan->has_f64 |= tensor->dtype == SG_F64;
    }
    plan->size = plan->shape[0] = size;
    plan->ndim = 1;
    plan->inputs = inputs;
    plan->outputs = outputs;
    return true;
}

sg_status sg_impl_plan(iteration_plan *plan, plan_kind kind, const argument *arguments, int inputs,
                       int outputs)
{
    if (!has_rows(kind) && plan_if_dense(plan, arguments, inputs, outputs))
        return SG_OK;

    int count = inputs + outputs;
    footprint spans[MAX_OPERANDS];
    TRY(sg_impl_check_tensors(arguments, count, spans));

    argument output = first_present(arguments + inputs);
    if (has_rows(kind) && output.tensor->ndim == 0)
        return REFUSE(SG_BAD_SHAPE, "%s: has no dimensions, but needs one for its rows",
                      output.name);
    for (int i = 0; i < count; i++)
        if (arguments[i].tensor != output.tensor)
            TRY(sg_impl_check_broadcast(arguments[i], output, i < inputs));

    TRY(sg_impl_check_overlaps(arguments, spans, inputs, count));
    sg_impl_lay_out(plan, kind, arguments, inputs, outputs);
    return SG_OK;
}

/* The input that says how long the rows are. */
static argument giving_length(const argument *inputs, int count)
{
    argument chosen = inputs[0];
    for (int i = 1; i < count; i++)
        if (broadcast_extent(chosen.tensor, 0) == 1 && inputs[i].tensor != NULL &&
            inputs[i].tensor->ndim > 0)
            chosen = inputs[i];
    return chosen;
}

/* A tensor of the values with one more axis, along which it repeats. */
static sg_tensor along_rows(sg_tensor values, int64_t length)
{
    values.shape[values.ndim] = length;
    values.strides[values.ndim++] = 0;
    return values;
}

/* Refuses inputs and outputs that do not fit the values, which `whole` has along the rows. */
static sg_status check_rows_of_values(const argument *arguments, int inputs, int outputs,
                                      argument whole, argument longest)
{
    for (int i = 0; i < inputs + outputs; i++) {
        const sg_tensor *tensor = arguments[i].tensor;
        if (tensor == NULL)
            continue;
        int64_t length = broadcast_extent(tensor, 0);
        if (length != broadcast_extent(longest.tensor, 0) && (length != 1 || i >= inputs))
            return REFUSE(SG_BAD_SHAPE, "%s: has rows of %" PRId64 ", but %s has rows of %" PRId64,
                          arguments[i].name, length, longest.name,
                          broadcast_extent(longest.tensor, 0));
        if (tensor->ndim > whole.tensor->ndim || (i >= inputs && tensor->ndim < whole.tensor->ndim))
            return REFUSE(SG_BAD_SHAPE, "%s: has %d dimensions, but %s makes it %d",
                          arguments[i].name, tensor->ndim, whole.name, whole.tensor->ndim);
        TRY(sg_impl_check_broadcast(arguments[i], whole, i < inputs));
    }
    int64_t count = 0;
    return sg_impl_count_elements(whole, &count);
}

sg_status sg_impl_plan_rows_and_values(iteration_plan *plan, const argument *arguments, int inputs,
                                       int outputs)
{
    int count = inputs + outputs + 1;
    footprint spans[MAX_OPERANDS];
    TRY(sg_impl_check_tensors(arguments, count, spans));
    argument longest = giving_length(arguments, inputs);
    if (longest.tensor->ndim == 0)
        return REFUSE(SG_BAD_SHAPE, "%s: has no dimensions, but needs one for its rows",
                      longest.name);

    argument value = arguments[count - 1];
    int64_t length = broadcast_extent(longest.tensor, 0);
    argument laid_out[MAX_OPERANDS];
    memcpy(laid_out, arguments, (size_t)count * sizeof *arguments);
    sg_tensor repeated;
    if (value.tensor != NULL) {
        if (value.tensor->ndim == MAX_DIMS)
            return REFUSE(SG_BAD_SHAPE, "%s: has %d dimensions, which leaves none for the rows",
                          value.name, MAX_DIMS);
        repeated = along_rows(*value.tensor, length);
        laid_out[count - 1].tensor = &repeated;
    }
    argument whole = value.tensor != NULL ? laid_out[count - 1] : first_present(arguments + inputs);
    TRY(check_rows_of_values(arguments, inputs, outputs, whole, longest));
    if (length == 0 && spans[count - 1].count > 0)
        return REFUSE(SG_BAD_SHAPE, "%s: has rows of length 0, which have no %s", longest.name,
                      value.name);

    TRY(sg_impl_check_overlaps(arguments, spans, inputs, count));
    if (value.tensor != NULL)
        TRY(sg_impl_check_not_in_place(value, arguments, inputs));
    sg_impl_lay_out(plan, PLAN_ROWS, laid_out, inputs, outputs + 1);
    return SG_OK;
}

void sg_impl_lay_out_sum(sum_plan *plan, const sg_tensor *whole, const argument *factors, int count,
                         argument sums)
{
    start_plan(&plan->terms, factors, count, 0);
    start_plan(&plan->sums, &sums, 0, 1);
    if (is_empty(sums.tensor)) {
        plan->sums.size = 0;
        return;
    }

    bool has_terms = !is_empty(whole);
    for (int axis = 0; axis < whole->ndim && has_terms; axis++)
        if (broadcast_extent(sums.tensor, axis) != broadcast_extent(whole, axis))
            add_axis(&plan->terms, 0, factors, axis, broadcast_extent(whole, axis));
    plan->summed_axes = plan->terms.ndim;
    plan->length = has_terms ? plan->terms.size : 0;

    for (int axis = 0; axis < sums.tensor->ndim; axis++) {
        int64_t extent = broadcast_extent(sums.tensor, axis);
        if (extent > 1)
            add_axis(&plan->sums, 0, &sums, axis, extent);
        if (extent > 1 && has_terms)
            add_axis(&plan->terms, plan->summed_axes, factors, axis, extent);
    }
    finish_plan(&plan->terms, factors);
    finish_plan(&plan->sums, &sums);
    plan->terms.size = plan->length * plan->sums.size;
}
