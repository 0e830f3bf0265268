#include "tests/support/views.h"

#include "tests/support/tensors.h"

static void shuffle(int64_t *values, int count, random_state *rng)
{
    for (int i = count - 1; i > 0; i--) {
        int64_t j = random_integer(rng, 0, i), value = values[i];
        values[i] = values[j];
        values[j] = value;
    }
}

/* The largest r with r^degree <= value, and at least 1. */
static int64_t integer_root(int64_t value, int degree)
{
    if (degree == 1)
        return value;
    for (int64_t root = 1;; root++) {
        int64_t next_power = 1;
        for (int i = 0; i < degree; i++)
            next_power *= root + 1;
        if (next_power > value)
            return root;
    }
}

sg_tensor view_draw_shape(int ndim, int64_t most_elements, random_state *rng)
{
    sg_tensor shape = {.ndim = ndim};
    int64_t room = most_elements;
    for (int axis = 0; axis < ndim; axis++) {
        int64_t generous = 2 * integer_root(room, ndim - axis) + 1;
        int64_t largest = generous < room ? generous : room;
        shape.shape[axis] = random_one_in(rng, 8) ? 1 : random_integer(rng, 1, largest);
        room /= shape.shape[axis];
    }
    shuffle(shape.shape, ndim, rng);
    return shape;
}

void view_shrink(sg_tensor *view, random_state *rng)
{
    int dropped = random_one_in(rng, 3) ? (int)random_integer(rng, 0, view->ndim) : 0;
    view->ndim -= dropped;
    for (int axis = 0; axis < view->ndim; axis++)
        view->shape[axis] = random_one_in(rng, 4) ? 1 : view->shape[axis + dropped];
}

view_span view_draw_strides(sg_tensor *view, bool strided, bool may_repeat, random_state *rng)
{
    int64_t order[MAX_AXES];
    for (int i = 0; i < view->ndim; i++)
        order[i] = view->ndim - 1 - i;
    if (strided && random_one_in(rng, 2))
        shuffle(order, view->ndim, rng);

    int64_t span = 1, first = 0;
    for (int i = 0; i < view->ndim; i++) {
        int64_t axis = order[i], steps = view->shape[axis] ? view->shape[axis] - 1 : 0;
        int64_t stride = span + (strided && random_one_in(rng, 3) ? random_integer(rng, 1, 3) : 0);
        if (may_repeat && random_one_in(rng, 6))
            stride = random_integer(rng, 0, 1);
        span += steps * stride;
        if (strided && random_one_in(rng, 3)) {
            first += steps * stride;
            stride = -stride;
        }
        /* The stride of an axis of one element means nothing. */
        view->strides[axis] = strided && !steps ? random_integer(rng, -1000, 1000) : stride;
    }
    return (view_span){span, first};
}
