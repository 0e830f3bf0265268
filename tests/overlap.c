/* Overlap is decided exactly: on random views of one small arena, the library agrees with a count
 * of who touches each byte. */
#include "tests/support/operations.h"
#include "tests/support/random.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>

enum { ARENA_SIZE = 8192, CASES = 12000 };

static unsigned char *arena;

/* Views start near the middle of the arena, and their strides keep them inside it. */
static sg_tensor draw_view(const sg_tensor *shape, bool is_input, int64_t reach, random_state *rng)
{
    sg_tensor view = *shape;
    if (random_one_in(rng, 4))
        view.dtype = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
    view.data =
        arena + ARENA_SIZE / 2 + random_integer(rng, -reach, reach) * dtype_size(view.dtype);
    for (int axis = 0; axis < view.ndim; axis++) {
        view.strides[axis] = random_integer(rng, -reach, reach);
        if (is_input && random_one_in(rng, 5))
            view.shape[axis] = 1;
    }
    return view;
}

/* Another operand's view, unchanged or nearly so. */
static sg_tensor draw_relative(sg_tensor view, random_state *rng)
{
    if (random_one_in(rng, 2))
        view.data = (char *)view.data + random_integer(rng, -2, 2) * dtype_size(view.dtype);
    if (view.ndim && random_one_in(rng, 4))
        view.strides[random_integer(rng, 0, view.ndim - 1)] += 1;
    if (dtype_size(view.dtype) > 2 && random_one_in(rng, 8))
        view.dtype = SG_BF16;
    return view;
}

static void draw_operands(const operation *op, random_state *rng, sg_tensor *operands)
{
    sg_tensor shape = {.ndim = (int)random_integer(rng, 1, 4)};
    shape.dtype = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
    for (int axis = 0; axis < shape.ndim; axis++)
        shape.shape[axis] = random_integer(rng, 1, 6 - shape.ndim);
    int64_t reach = random_integer(rng, 2, 40);
    const int last = op->operands - 1;
    for (int i = last; i >= 0; i--)
        operands[i] = i < last && random_one_in(rng, 3)
                          ? draw_relative(operands[last], rng)
                          : draw_view(&shape, i < op->inputs, reach, rng);
}

/* The same bytes for each element, which f16 and bf16 views can be too. */
static bool same_view(const sg_tensor *input, const sg_tensor *out)
{
    for (int64_t index = 0; index < tensor_count(out); index++)
        if (tensor_element(input, out, index) != tensor_element(out, out, index))
            return false;
    return dtype_size(input->dtype) == dtype_size(out->dtype);
}

/* Whether the view touches a byte that is taken. An output then takes its own. */
static bool touches(bool *taken, const sg_tensor *view, const sg_tensor *like, bool is_output)
{
    for (int64_t index = 0; index < tensor_count(like); index++) {
        bool *bytes = taken + ((unsigned char *)tensor_element(view, like, index) - arena);
        for (int64_t byte = 0; byte < dtype_size(view->dtype); byte++) {
            if (bytes[byte])
                return true;
            bytes[byte] = is_output;
        }
    }
    return false;
}

static bool overlaps_by_brute_force(const operation *op, const sg_tensor *operands)
{
    bool taken[ARENA_SIZE] = {false};
    const sg_tensor *first_out = &operands[op->inputs], *last_out = &operands[op->operands - 1];
    for (int i = op->operands - 1; i >= 0; i--) {
        bool is_output = i >= op->inputs;
        if (!is_output && (same_view(&operands[i], first_out) || same_view(&operands[i], last_out)))
            continue;
        if (touches(taken, &operands[i], first_out, is_output))
            return true;
    }
    return false;
}

static bool verdict_is_right(const operation *op, const sg_tensor *operands, sg_status right)
{
    static unsigned char before[ARENA_SIZE];
    memcpy(arena, memset(before, 0x3c, ARENA_SIZE), ARENA_SIZE);
    sg_status status = operation_call(op, NULL, operands);
    bool wrote = memcmp(arena, before, ARENA_SIZE) != 0;
    if (status == right && (status == SG_OK || !wrote))
        return true;
    tap_diag("%s %s and returned \"%s\"; the right status is \"%s\"", op->name,
             wrote ? "wrote" : "did not write", sg_status_string(status), sg_status_string(right));
    operands_describe(op, operands);
    return false;
}

static void test_random_views(call_form form)
{
    operation op = operation_named(form, "log_sigmoid");
    random_state rng = random_seeded(form);
    int refused = 0;
    bool agrees = true;
    for (int i = 0; agrees && i < CASES; i++) {
        sg_tensor operands[MAX_OPERANDS] = {0};
        draw_operands(&op, &rng, operands);
        bool overlaps = overlaps_by_brute_force(&op, operands);
        refused += overlaps;
        agrees = verdict_is_right(&op, operands, overlaps ? SG_OVERLAP : SG_OK);
    }
    bool saw_both = refused > CASES / 10 && CASES - refused > CASES / 10;
    tap_ok(agrees && saw_both, "%s refuses the views that overlap, and only those", op.name);
    tap_diag("%d of %d overlap", refused, CASES);
}

/* Views too large for brute force, whose answer is plain. */
static void test_large_views(void)
{
    const int64_t side = 600;
    operation op = operation_named(CALL_FORWARD, "log_sigmoid");
    sg_tensor matrix = tensor_new(SG_F32, 2, (int64_t[]){side, side});
    float *data = matrix.data;

    sg_tensor even = {data, SG_F32, 2, {side, side / 2}, {side, 2}}, odd = even;
    odd.data = data + 1;
    tap_ok(verdict_is_right(&op, (sg_tensor[]){even, odd}, SG_OK),
           "the even columns of a matrix may go to its odd columns");

    sg_tensor left = {data, SG_F32, 2, {side, side / 2}, {side, 1}}, right = left;
    right.data = data + side / 2;
    tap_ok(verdict_is_right(&op, (sg_tensor[]){left, right}, SG_OK),
           "the left half of a matrix may go to its right half");
    right.data = data + side / 2 - 1;
    tap_ok(verdict_is_right(&op, (sg_tensor[]){left, right}, SG_OVERLAP),
           "halves that share a column are refused");

    sg_tensor transposed = {data, SG_F32, 2, {side, side}, {1, side}};
    tap_ok(verdict_is_right(&op, (sg_tensor[]){matrix, transposed}, SG_OVERLAP),
           "a matrix may not go to its own transpose");
    free(data);
}

int main(void)
{
    arena = allocate(ARENA_SIZE, 1);
    for (call_form form = CALL_GAMMA_GRAD; form < CALL_END; form++)
        test_random_views(form);
    test_large_views();
    free(arena);
    return tap_finish();
}
