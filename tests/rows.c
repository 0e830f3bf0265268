/* The calls on rows sum whole rows, of any length, in an order that depends on the shape alone. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/scalar.h>

#include <float.h>
#include <inttypes.h>

enum { X, ALPHA, GRAD_X, GRAD_ALPHA, ROWS = 3 };

/* Around the sizes of vectors, of the partial sums, of a block and the rows that share one, and of
 * any bounded scratch memory. */
static const int64_t lengths[] = {1,   2,   3,   7,   16,  31,   32,   33,   100,
                                  171, 256, 257, 512, 513, 1024, 2049, 9001, 66001};

/* Past this length, one row has to do for the dearer calls. */
enum { LONG_ROW = 2000 };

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
    sg_tensor operands[MAX_TENSORS];
    operands_new(op, dtype, ROWS, length, operands);
    fill_on_grid(operands, length, rng);
    operation_run(op, NULL, operands);
    bool follows = true;
    for (int64_t row = 0; follows && row < ROWS; row++)
        follows = row_follows_definition(operands, row * length, length);
    operands_free(op, operands);
    return follows;
}

/* Pulling g back from log x is pulling g / x back from x. The tolerance allows for the
 * rounding of the log. */
static bool log_backward_follows_plain(int64_t length, random_state *rng)
{
    operation plain = operation_make(SG_IMPL_CALL_dirichlet_backward, NULL);
    operation from_log = operation_make(SG_IMPL_CALL_dirichlet_log_backward, NULL);
    sg_tensor right[MAX_TENSORS], operands[MAX_TENSORS];
    operands_new(&plain, SG_F64, ROWS, length, right);
    operands_new(&from_log, SG_F64, ROWS, length, operands);
    fill_on_grid(right, length, rng);
    const double *x = right[X].data, *alpha = right[ALPHA].data, *g = right[GRAD_X].data;
    for (int64_t index = 0; index < ROWS * length; index++) {
        tensor_set(&operands[X], right, index, log(x[index]));
        tensor_set(&operands[ALPHA], right, index, alpha[index]);
        tensor_set(&operands[GRAD_X], right, index, g[index] * x[index]);
    }
    operation_run(&plain, NULL, right);
    operation_run(&from_log, NULL, operands);

    bool follows = true;
    const double *results = operands[GRAD_ALPHA].data, *rights = right[GRAD_ALPHA].data;
    for (int64_t index = 0; follows && index < ROWS * length; index++) {
        double size = fabs(rights[index]) + x[index] / alpha[index];
        follows = fabs(results[index] - rights[index]) <= 1e-11 * size;
        if (!follows)
            tap_diag("element %" PRId64 " is %a, and should be %a", index, results[index],
                     rights[index]);
    }
    operands_free(&plain, right);
    operands_free(&from_log, operands);
    return follows;
}

/* The textbook forms of the value and of the derivative in the first concentration, on one row. */
typedef struct {
    double value, slope;
} textbook_result;

static textbook_result by_textbook(call_form form, const double *first, const double *last,
                                   int64_t length)
{
    const double *p = form == SG_IMPL_CALL_dirichlet_log_prob ? last : first;
    double n = 0, q_total = 0, log_b = 0, log_b_of_q = 0;
    for (int64_t i = 0; i < length; i++) {
        n += p[i];
        log_b += lgamma(p[i]);
        q_total += form == SG_IMPL_CALL_dirichlet_kl ? last[i] : 1;
        log_b_of_q += form == SG_IMPL_CALL_dirichlet_kl ? lgamma(last[i]) : 0;
    }
    double value = lgamma(n) - log_b, psi_n = sg_digamma_f64(n);
    if (form == SG_IMPL_CALL_dirichlet_log_prob) {
        for (int64_t i = 0; i < length; i++)
            value += (p[i] - 1) * log(first[i]);
        return (textbook_result){value, log(first[0]) + psi_n - sg_digamma_f64(p[0])};
    }

    bool is_kl = form == SG_IMPL_CALL_dirichlet_kl;
    for (int64_t i = 0; i < length; i++)
        value += (p[i] - (is_kl ? last[i] : 1)) * (sg_digamma_f64(p[i]) - psi_n);
    double slope =
        (p[0] - (is_kl ? last[0] : 1)) * sg_trigamma_f64(p[0]) - (n - q_total) * sg_trigamma_f64(n);
    return is_kl ? (textbook_result){value + log_b_of_q - lgamma(q_total), slope}
                 : (textbook_result){-value, -slope};
}

/* The tolerance is the textbook's own, and far below what one component adds. */
static bool function_follows_textbook(call_form form, int64_t length, random_state *rng)
{
    operation op = operation_make(form, NULL);
    int64_t rows = length < LONG_ROW ? ROWS : 1;
    sg_tensor operands[MAX_TENSORS];
    operands_new(&op, SG_F64, rows, length, operands);
    inputs_fill_tame(&op, operands, rng);
    operation_run(&op, NULL, operands);

    const double *first = operands[0].data, *last = operands[op.inputs - 1].data;
    const double *slopes = operands[op.inputs + (form == SG_IMPL_CALL_dirichlet_log_prob)].data;
    const double *values = operands[op.operands - 1].data;
    bool follows = true;
    for (int64_t row = 0, start = 0; follows && row < rows; row++, start += length) {
        textbook_result right = by_textbook(form, first + start, last + start, length);
        follows = fabs(values[row] - right.value) <= 1e-10 * (double)length &&
                  fabs(slopes[start] - right.slope) <= 1e-10;
        if (!follows)
            tap_diag("%s of row %" PRId64 " is %a with slope %a, and should be %a with slope %a",
                     op.name, row, values[row], slopes[start], right.value, right.slope);
    }
    operands_free(&op, operands);
    return follows;
}

/* Column-major and in place on several threads, against one dense row at a time. Short rows fill
 * more than two blocks. */
static bool ignores_layout(call_form form, int64_t length, random_state *rng)
{
    operation op = operation_make(form, NULL);
    op = operation_with_options(&op, SG_CDF, (sg_variate)random_integer(rng, SG_X, SG_LOG_X));
    int64_t rows = length > LONG_ROW && operation_is_costly(&op) ? 1 : 2 + 1100 / length;
    sg_tensor operands[MAX_TENSORS], in_place[MAX_TENSORS];
    operands_new(&op, SG_F64, rows, length, operands);
    for (int i = 0; i < op.operands; i++) {
        operands[i].strides[0] = 1;
        operands[i].strides[1] = rows;
        in_place[i] = operands[i];
    }
    inputs_fill(&op, operands, rng);
    in_place[op.inputs] = operands[random_integer(rng, 0, op.inputs - 1)];
    sg_context *ctx = context_with_threads(3);
    bool matches = call_matches_reference(&op, ctx, in_place);
    sg_context_destroy(ctx);
    operands_free(&op, operands);
    return matches;
}

/* The other tests leave it to the last input to say how long the rows are. */
static bool takes_length_from_first_input(call_form form, random_state *rng)
{
    operation op = operation_make(form, NULL);
    sg_tensor operands[MAX_TENSORS];
    operands_new(&op, SG_F64, ROWS, 5, operands);
    operands[1].ndim = 0;
    inputs_fill_tame(&op, operands, rng);
    bool matches = call_matches_reference(&op, NULL, operands);
    operands_free(&op, operands);
    return matches;
}

static void test_length(int64_t length, random_state *rng)
{
    operation op = operation_make(SG_IMPL_CALL_dirichlet_backward, NULL);
    bool follow = follows_definition(&op, SG_F32, length, rng) &&
                  follows_definition(&op, SG_F64, length, rng) &&
                  log_backward_follows_plain(length, rng);
    const call_form textbook[] = {SG_IMPL_CALL_dirichlet_log_prob, SG_IMPL_CALL_dirichlet_entropy,
                                  SG_IMPL_CALL_dirichlet_kl};
    for (int i = 0; i < LENGTH(textbook); i++)
        follow = follow && function_follows_textbook(textbook[i], length, rng);
    tap_ok(follow, "rows of %" PRId64 " follow the definitions", length);

    bool ignore = true;
    for (call_form form = 0; (form = next_call(form, is_row_function));)
        ignore = ignore && ignores_layout(form, length, rng);
    tap_ok(ignore, "rows of %" PRId64 " give the same bits strided, in place and threaded", length);
}

int main(void)
{
    random_state rng = random_named("rows");
    for (int i = 0; i < LENGTH(lengths); i++)
        test_length(lengths[i], &rng);
    tap_ok(takes_length_from_first_input(SG_IMPL_CALL_dirichlet_log_prob, &rng) &&
               takes_length_from_first_input(SG_IMPL_CALL_dirichlet_kl, &rng),
           "one concentration may serve for every component");
    return tap_finish();
}
