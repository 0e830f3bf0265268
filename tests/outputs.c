/* An output's bits do not depend on which other outputs are asked for. */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

static bool subset_matches(const operation *all, const sg_tensor *right, unsigned wanted)
{
    operation op = operation_with_outputs(all, wanted);
    sg_tensor chosen[MAX_TENSORS];
    for (int i = 0; i < op.operands; i++)
        chosen[i] = right[i < op.inputs ? i : op.inputs + operand_output_number(&op, i)];
    return repeat_matches(&op, NULL, chosen);
}

/* A Hessian has up to a thousand subsets, so it tries each output alone and each left out. */
static bool is_tried(const operation *op, unsigned wanted)
{
    return !is_hessian(op->call) || __builtin_popcount(wanted) == 1 ||
           __builtin_popcount(op->wanted ^ wanted) == 1;
}

static bool subsets_match(const operation *op, sg_dtype dtype, int64_t rows, int64_t columns,
                          random_state *rng)
{
    sg_tensor operands[MAX_TENSORS];
    operands_new(op, dtype, rows, columns, operands);
    inputs_fill(op, operands, rng);
    operation_run(op, NULL, operands);
    bool match = true;
    for (unsigned wanted = 1; match && wanted < op->wanted; wanted++)
        if (is_tried(op, wanted))
            match = subset_matches(op, operands, wanted);
    operands_free(op, operands);
    return match;
}

int main(void)
{
    for (const operation *op = all_operations(); op->form; op++) {
        if (!operation_has_optional_outputs(op))
            continue;
        random_state rng = random_for(op);
        bool match = true;
        for (sg_dtype dtype = SG_F32; dtype <= SG_F64; dtype++)
            match = match &&
                    subsets_match(op, dtype, operation_share(op, op->tail ? 120 : 300), 5, &rng) &&
                    (!operation_is_on_rows(op) || subsets_match(op, dtype, 1, 520, &rng));
        tap_ok(match, "%s gives the same bits for any subset of its outputs", op->name);
    }
    return tap_finish();
}
