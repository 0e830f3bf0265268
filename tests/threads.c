/* The number of threads changes no bit. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <fenv.h>

/* Enough work for seven threads, and no multiple of any block. */
enum { ACTIVATION_ROWS = 163, GRADIENT_ROWS = 29, GRADED_ROWS = 8, COLUMNS = 1009 };

static bool matches_on_threads(const operation *op, const sg_tensor *right, int threads)
{
    sg_context *ctx = context_with_threads(threads);
    bool matches = repeat_matches(op, ctx, right);
    sg_context_destroy(ctx);
    if (!matches)
        tap_diag("  on %d threads", threads);
    return matches;
}

static void test_operation(const operation *op, sg_dtype dtype)
{
    random_state rng = random_for(op);
    sg_tensor operands[MAX_TENSORS];
    int64_t rows = operation_is_costly(op) ? GRADED_ROWS : GRADIENT_ROWS;
    operands_new(op, dtype, operation_is_activation(op) ? ACTIVATION_ROWS : rows, COLUMNS,
                 operands);
    inputs_fill_repeating(op, operands, &rng);

    sg_context *one_thread = context_with_threads(1);
    operation_run(op, one_thread, operands);
    sg_context_destroy(one_thread);

    tap_ok(matches_on_threads(op, operands, 2) && matches_on_threads(op, operands, 7),
           "%s gives the same %s bits on 1, 2 and 7 threads", op->name, dtype_name(dtype));
    operands_free(op, operands);
}

/* Rounding is the part of the floating-point mode that C can set; flushing travels with it. */
static void test_threads_take_the_callers_mode(const operation *op)
{
    random_state rng = random_for(op);
    sg_tensor operands[MAX_TENSORS];
    operands_new(op, SG_F32, ACTIVATION_ROWS, COLUMNS, operands);
    inputs_fill_repeating(op, operands, &rng);

    sg_context *two_threads = context_with_threads(2);
    fesetround(FE_UPWARD);
    operation_run(op, two_threads, operands);
    fesetround(FE_TONEAREST);
    operation_run(op, two_threads, operands);
    sg_context_destroy(two_threads);

    tap_ok(matches_on_threads(op, operands, 1),
           "%s gives the same bits on threads that were started in another mode", op->name);
    operands_free(op, operands);
}

int main(void)
{
    test_threads_take_the_callers_mode(all_operations());

    /* The split is the same code for every dtype, so the operations take them in turn. */
    int turn = 0;
    for (const operation *op = all_operations(); op->form; op++)
        if (!operation_is_thinned(op) && turn++ % emulation_discount() == 0)
            test_operation(op, (sg_dtype)(SG_F16 + (turn - 1) % 4));
    return tap_finish();
}
