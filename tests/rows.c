/* sg_dirichlet_backward sums whole rows, of any length, in an order that depends on the shape
 * alone. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/scalar.h>

#include <float.h>
#include <inttypes.h>

enum { X, ALPHA, GRAD_X, GRAD_ALPHA, ROWS = 3 };

/* Around the sizes of vectors, of blocks, and of any bounded scratch memory. */
static const int64_t lengths[] = {2, 3, 7, 16, 31, 33, 100, 255, 257, 1024, 2049, 9001, 70001};

/* Values on a binary grid, so that each row of x adds up to 1 and a naive sum is exact. */
static void fill_on_grid(const sg_tensor *operands, int64_t length, random_state *rng)
{
    const sg_tensor *like = &operands[GRAD_ALPHA];
    const int64_t whole = 1 << 22;
    for (int64_t row = 0; row < ROWS; row++) {
        int64_t left = whole, last = random_integer(rng, 0, length - 1);
        /* What the others leave goes to one element: little in row 0, most of it in row 2. */
        int64_t largest_part = (whole >> row) / length;
        for (int64_t step = 1; step <= length; step++) {
            int64_t index = row * length + (last + step) % length;
            int64_t part =
                step < length ? random_integer(rng, largest_part / 2, largest_part) : left;
            left -= part;
            tensor_set(&operands[X], like, index, (double)part / (double)whole);
            tensor_set(&operands[ALPHA], like, index, (double)random_integer(rng, 1, 512) / 64);
            tensor_set(&operands[GRAD_X], like, index, (double)random_integer(rng, -99, 99) / 16);
        }
    }
}

/* grad_alpha_i = dirichlet_grad_i * sum_j x_j (g_i - g_j), to twice the bound of one gradient in
 * units of the terms' sizes, and once more for the reference's own gradient. */
static bool row_follows_definition(const sg_tensor *operands, int64_t start, int64_t length)
{
    const sg_tensor *like = &operands[GRAD_ALPHA];
    double total = 0, mean_g = 0, mean_size = 0;
    for (int64_t index = start; index < start + length; index++) {
        double term =
            tensor_get(&operands[X], like, index) * tensor_get(&operands[GRAD_X], like, index);
        total += tensor_get(&operands[ALPHA], like, index);
        mean_g += term;
        mean_size += fabs(term);
    }
    double tolerance = like->dtype == SG_F64 ? 3 * 64 * DBL_EPSILON : 2 * FLT_EPSILON;
    for (int64_t index = start; index < start + length; index += 1 + length / 2000) {
        double x = tensor_get(&operands[X], like, index);
        double alpha = tensor_get(&operands[ALPHA], like, index);
        double g = tensor_get(&operands[GRAD_X], like, index);
        double gradient = sg_dirichlet_grad_f64(x, alpha, total);
        double right = gradient * (g - mean_g), result = tensor_get(like, like, index);
        if (!(fabs(result - right) <= tolerance * gradient * (fabs(g) + mean_size))) {
            tap_diag("%s element %" PRId64
                     " (x = %a, alpha = %a of %a, g = %a) is %a, and should be %a",
                     dtype_name(like->dtype), index, x, alpha, total, g, result, right);
            return false;
        }
    }
    return true;
}

static bool follows_definition(const operation *op, sg_dtype dtype, int64_t length,
                               random_state *rng)
{
    sg_tensor operands[MAX_OPERANDS];
    operands_new(op, dtype, ROWS, length, operands);
    fill_on_grid(operands, length, rng);
    operation_run(op, NULL, operands);
    bool follows = true;
    for (int64_t row = 0; follows && row < ROWS; row++)
        follows = row_follows_definition(operands, row * length, length);
    operands_free(op, operands);
    return follows;
}

/* Column-major and in place on several threads, against dense rows on one. */
static bool ignores_layout(const operation *op, int64_t length, random_state *rng)
{
    sg_tensor operands[MAX_OPERANDS];
    operands_new(op, SG_F64, 2, length, operands);
    for (int i = 0; i < op->operands; i++) {
        operands[i].strides[0] = 1;
        operands[i].strides[1] = 2;
    }
    inputs_fill(op, operands, rng);
    sg_tensor in_place[] = {operands[X], operands[ALPHA], operands[GRAD_X],
                            operands[random_integer(rng, X, GRAD_X)]};
    sg_context *ctx = context_with_threads(3);
    bool matches = call_matches_reference(op, ctx, in_place);
    sg_context_destroy(ctx);
    operands_free(op, operands);
    return matches;
}

static bool spoils_only_its_row(const operation *op, int64_t length, int operand, double bad_value,
                                random_state *rng)
{
    sg_tensor operands[MAX_OPERANDS];
    const sg_tensor *out = &operands[GRAD_ALPHA];
    operands_new(op, SG_F32, ROWS, length, operands);
    fill_on_grid(operands, length, rng);
    int64_t bad_index = length + random_integer(rng, 0, length - 1);
    tensor_set(&operands[operand], out, bad_index, bad_value);
    operation_run(op, NULL, operands);

    bool holds = true;
    for (int64_t index = 0; holds && index < ROWS * length; index++) {
        double result = tensor_get(out, out, index);
        holds = index / length == 1 ? isnan(result) : isfinite(result);
        if (!holds)
            tap_diag("with element %" PRId64 " bad in rows of %" PRId64 ", element %" PRId64
                     " is %a",
                     bad_index, length, index, result);
    }
    operands_free(op, operands);
    return holds;
}

int main(void)
{
    operation op = operation_make(CALL_DIRICHLET_BACKWARD, NULL);
    random_state rng = random_for(&op);

    for (int i = 0; i < LENGTH(lengths); i++) {
        tap_ok(follows_definition(&op, SG_F32, lengths[i], &rng) &&
                   follows_definition(&op, SG_F64, lengths[i], &rng),
               "rows of %" PRId64 " follow the definition", lengths[i]);
        tap_ok(ignores_layout(&op, lengths[i], &rng),
               "rows of %" PRId64 " give the same bits strided, in place and threaded", lengths[i]);
    }

    static const struct {
        int operand;
        double value;
    } bad[] = {{X, NAN},   {X, -0.25},  {X, 1.5},          {ALPHA, NAN},
               {ALPHA, 0}, {ALPHA, -1}, {ALPHA, INFINITY}, {GRAD_X, NAN}};
    for (int i = 0; i < LENGTH(bad); i++)
        tap_ok(spoils_only_its_row(&op, 5, bad[i].operand, bad[i].value, &rng) &&
                   spoils_only_its_row(&op, 5003, bad[i].operand, bad[i].value, &rng),
               "%s = %g makes its whole row NaN, and no other", op.operand_names[bad[i].operand],
               bad[i].value);
    return tap_finish();
}
