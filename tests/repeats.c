/* Work on parameters that repeat is done once, and changes no bit. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>

/* Runs, repeats and period. The periods lie on both sides of a vector's length and of a block's,
 * and the runs on both sides of the length that is worth the saving. */
static const int64_t shapes[][3] = {{1, 4200, 1}, {3, 700, 1}, {2, 300, 3},
                                    {5, 3, 40},   {2, 7, 100}, {1, 5, 300},
                                    {1, 3, 512},  {2, 2, 513}, {1, 4, 1100}};

static bool has_constants(const operation *op)
{
    sg_impl_topic topic = op->call->topic;
    if (is_hessian(op->call) && !operation_is_on_rows(op))
        return false;
    return topic == SG_IMPL_TOPIC_DENSITY || topic == SG_IMPL_TOPIC_ENTROPY ||
           topic == SG_IMPL_TOPIC_KL;
}

/* Wild values send many elements, and most rows, to the careful formulas. */
static bool shape_matches(const operation *op, const int64_t *shape, bool is_wild,
                          const sg_context *ctx, random_state *rng)
{
    int first_parameter = op->call->topic == SG_IMPL_TOPIC_DENSITY ? 1 : op->inputs / 2;
    if (op->call->topic == SG_IMPL_TOPIC_ENTROPY)
        first_parameter = 0;
    sg_tensor operands[MAX_TENSORS];
    for (int i = 0; i < op->operands; i++) {
        bool repeats = i >= first_parameter && i < op->inputs;
        int64_t own[] = {shape[0], repeats ? 1 : shape[1],
                         operand_is_row_value(op, i) ? 1 : shape[2]};
        operands[i] = tensor_new(SG_F32, 3, own);
    }
    (is_wild ? inputs_fill : inputs_fill_tame)(op, operands, rng);
    bool match = call_matches_reference(op, ctx, operands);
    if (!match)
        tap_diag("on %" PRId64 " x %" PRId64 " x %" PRId64, shape[0], shape[1], shape[2]);
    operands_free(op, operands);
    return match;
}

int main(void)
{
    sg_context *contexts[] = {context_with_threads(1), context_with_threads(3)};
    for (const operation *op = all_operations(); op->form; op++) {
        if (!has_constants(op) || op->variate == SG_X_FROM_LOG)
            continue;
        random_state rng = random_for(op);
        bool match = true;
        for (int i = 0; match && i < LENGTH(shapes); i++)
            match =
                shape_matches(op, shapes[i], random_one_in(&rng, 3), contexts[i % 2 == 0], &rng);
        tap_ok(match, "%s gives the same bits where its parameters repeat", op->name);
    }
    sg_context_destroy(contexts[0]);
    sg_context_destroy(contexts[1]);
    return tap_finish();
}
