/* Two elements meet where the differences of their indices solve a bounded linear equation in
 * whole numbers. A depth-first search, from the largest stride down, is left with a candidate or
 * two at each level when the views are slices of one array. */
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

#include <stdlib.h>

/* The question is NP-hard, so the search has a budget. Only strides that are contrived to
 * interleave can exhaust it. */
typedef enum { DISJOINT, OVERLAPPING, UNDECIDED } overlap;

enum { MAX_TERMS = 2 * MAX_DIMS, SEARCH_BUDGET = 1 << 20 };

/* step * i, for an unknown i from 0 to `most` */
typedef struct {
    int64_t step;
    int64_t most;
    int64_t reach;   /* the greatest sum of this term and the later ones */
    int64_t divisor; /* of all such sums */
} term;

typedef struct {
    int count;
    int budget;
    term terms[MAX_TERMS]; /* by falling step */
} equation;

static int64_t gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void add_term(equation *e, int64_t step, int64_t most)
{
    if (step == 0 || most == 0)
        return;
    for (int i = 0; i < e->count; i++) {
        if (e->terms[i].step == step) {
            e->terms[i].most += most;
            return;
        }
    }
    int place = e->count++;
    for (; place > 0 && e->terms[place - 1].step < step; place--)
        e->terms[place] = e->terms[place - 1];
    e->terms[place] = (term){.step = step, .most = most};
}

static void add_axes(equation *e, const sg_tensor *tensor)
{
    for (int axis = 0; axis < tensor->ndim; axis++)
        if (tensor->shape[axis] > 1)
            add_term(e, llabs(tensor->strides[axis]) * dtype_size(tensor->dtype),
                     tensor->shape[axis] - 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_TERMS deep */
static overlap search(equation *e, int level, int64_t target)
{
    if (level == e->count)
        return target == 0 ? OVERLAPPING : DISJOINT;
    const term *t = &e->terms[level];
    if (target < 0 || target > t->reach || target % t->divisor != 0)
        return DISJOINT;

    int64_t later_reach = t->reach - t->step * t->most;
    int64_t i = target / t->step < t->most ? target / t->step : t->most;
    for (; i >= 0 && target - i * t->step <= later_reach; i--) {
        if (--e->budget < 0)
            return UNDECIDED;
        overlap found = search(e, level + 1, target - i * t->step);
        if (found != DISJOINT)
            return found;
    }
    return DISJOINT;
}

static overlap solve(equation *e, int64_t target)
{
    int64_t reach = 0;
    int64_t divisor = 0;
    for (int i = e->count - 1; i >= 0; i--) {
        term *t = &e->terms[i];
        t->reach = reach += t->step * t->most;
        t->divisor = divisor = gcd(t->step, divisor);
    }
    e->budget = SEARCH_BUDGET;
    return search(e, 0, target);
}

/* Whether two elements meet whose indices differ on `axis` and agree on the axes of larger step.
 * The first difference may be taken as positive, and the others may have either sign. */
static overlap meets_along(const equation *axes, int axis, int64_t smaller_reach)
{
    equation e;
    e.count = 0;
    add_term(&e, axes->terms[axis].step, axes->terms[axis].most - 1);
    for (int smaller = axis + 1; smaller < axes->count; smaller++)
        add_term(&e, axes->terms[smaller].step, 2 * axes->terms[smaller].most);
    return solve(&e, smaller_reach - axes->terms[axis].step);
}

static overlap self_overlap(const sg_tensor *tensor)
{
    equation axes;
    axes.count = 0;
    add_axes(&axes, tensor);

    /* A stride of 0 leaves no term, and two equal strides leave one. */
    int long_axes = 0;
    for (int axis = 0; axis < tensor->ndim; axis++)
        long_axes += tensor->shape[axis] > 1;
    if (axes.count < long_axes)
        return OVERLAPPING;

    int64_t reach = 0;
    for (int axis = axes.count - 1; axis >= 0; axis--) {
        const term *t = &axes.terms[axis];
        overlap found = t->step > reach ? DISJOINT : meets_along(&axes, axis, reach);
        if (found != DISJOINT)
            return found;
        reach += t->step * t->most;
    }
    return DISJOINT;
}

static overlap mutual_overlap(const sg_tensor *a, footprint a_span, const sg_tensor *b,
                              footprint b_span)
{
    uintptr_t a_begin = (uintptr_t)a->data + (uintptr_t)a_span.begin;
    uintptr_t a_end = (uintptr_t)a->data + (uintptr_t)a_span.end;
    uintptr_t b_begin = (uintptr_t)b->data + (uintptr_t)b_span.begin;
    uintptr_t b_end = (uintptr_t)b->data + (uintptr_t)b_span.end;
    if (a_end <= b_begin || b_end <= a_begin)
        return DISJOINT;

    /* Count a's elements up from its first byte and b's down from its last. The two offsets and
     * the places inside both elements then add up to the whole distance. Alignment lets those
     * places go in units of the smaller element. */
    equation e;
    e.count = 0;
    add_axes(&e, a);
    add_axes(&e, b);
    int a_size = dtype_size(a->dtype);
    int b_size = dtype_size(b->dtype);
    int unit = a_size < b_size ? a_size : b_size;
    for (int inside = unit; inside < a_size + b_size; inside += unit) {
        overlap found = solve(&e, (int64_t)(b_end - a_begin) - inside);
        if (found != DISJOINT)
            return found;
    }
    return DISJOINT;
}

static sg_status refuse_overlap(overlap found, const char *output, const char *other)
{
    if (found == OVERLAPPING)
        return REFUSE(SG_OVERLAP, "%s: overlaps %s", output, other);
    if (found == UNDECIDED)
        return REFUSE(SG_OVERLAP, "%s: may overlap %s; the strides are too intricate to tell",
                      output, other);
    return SG_OK;
}

sg_status sg_impl_check_overlaps(const argument *arguments, const footprint *spans, int inputs,
                                 int count)
{
    for (int i = inputs; i < count; i++) {
        const sg_tensor *output = arguments[i].tensor;
        if (spans[i].count == 0)
            continue;
        TRY(refuse_overlap(self_overlap(output), arguments[i].name, "itself"));
        for (int j = 0; j < i; j++) {
            const sg_tensor *other = arguments[j].tensor;
            if (spans[j].count > 0 && (j >= inputs || !sg_impl_same_view(output, other)))
                TRY(refuse_overlap(mutual_overlap(output, spans[i], other, spans[j]),
                                   arguments[i].name, arguments[j].name));
        }
    }
    return SG_OK;
}

sg_status sg_impl_check_not_in_place(argument sum, const argument *inputs, int count)
{
    for (int i = 0; i < count && !is_empty(sum.tensor); i++)
        if (inputs[i].tensor != NULL && sg_impl_same_view(sum.tensor, inputs[i].tensor))
            return REFUSE(SG_OVERLAP, "%s: overlaps %s, but is a sum and cannot be in place",
                          sum.name, inputs[i].name);
    return SG_OK;
}
