/* Overlap is decided exactly: on random views of one small arena, the library agrees with a count
 * of who touches each byte. */
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>

enum { ARENA_SIZE = 8192, CASES = 12000, GRADED_CASES = 2000 };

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
    int model = op->operands - 1 - operand_is_row_value(op, op->operands - 1);
    operands[model] = draw_view(&shape, false, reach, rng);
    for (int i = 0; i < op->operands; i++) {
        if (i != model)
            operands[i] = random_one_in(rng, 3) ? draw_relative(operands[model], rng)
                                                : draw_view(&shape, i < op->inputs, reach, rng);
        operand_fit_shape(op, i, &shape, &operands[i]);
    }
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
static bool touches(bool *taken, const sg_tensor *view, bool is_output)
{
    for (int64_t index = 0; index < tensor_count(view); index++) {
        bool *bytes = taken + ((unsigned char *)tensor_element(view, view, index) - arena);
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
    for (int i = op->operands - 1; i >= 0; i--) {
        bool is_in_place = false;
        for (int j = op->inputs; i < op->inputs && j < op->operands; j++)
            is_in_place |= !operand_is_row_value(op, j) && same_view(&operands[i], &operands[j]);
        if (!is_in_place && touches(taken, &operands[i], i >= op->inputs))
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

static void test_random_views(operation op)
{
    random_state rng = random_for(&op);
    int cases = operation_is_costly(&op) ? GRADED_CASES : CASES, refused = 0;
    bool agrees = true;
    for (int i = 0; agrees && i < cases; i++) {
        sg_tensor operands[MAX_TENSORS] = {0};
        /* With more outputs than this, nearly every case would overlap. */
        operation varied = op;
        while (varied.operands > op.inputs + 2)
            varied = operation_draw_options(&op, &rng);
        draw_operands(&varied, &rng, operands);
        bool overlaps = overlaps_by_brute_force(&varied, operands);
        refused += overlaps;
        agrees = verdict_is_right(&varied, operands, overlaps ? SG_OVERLAP : SG_OK);
    }
    bool saw_both = refused > cases / 10 && cases - refused > cases / 10;
    tap_ok(agrees && saw_both, "%s refuses the views that overlap, and only those", op.name);
    tap_diag("%d of %d overlap", refused, cases);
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
    operation *ops = default_operations("log_sigmoid");
    for (const operation *op = ops; op->form; op++)
        test_random_views(*op);
    free(ops);
    test_large_views();
    free(arena);
    return tap_finish();
}
