/* A CPU path gives the scalar header's bits, wherever an element lies and whatever lies beside it.
 */
#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

enum {
    ACTIVATION_COUNT = 2000,
    GRADIENT_COUNT = 12000, /* they have more branches to reach */
    GRADED_COUNT = 6000,    /* these cost more */
    OPTION_COUNT = 2000,    /* and these share their branches among the options */
    LONGEST_SLICE = 70      /* past four vectors of sixteen lanes */
};

/* Repeats the call on short slices: every length of tail, at arbitrary alignments. The dearer
 * calls take a few lengths each. */
static bool slices_match(const operation *op, const sg_tensor *whole, random_state *rng)
{
    sg_dtype dtype = whole->dtype;
    bool matches = true;
    int step = operation_is_costly(op) ? 23 : 1;
    for (int64_t length = random_integer(rng, 1, step); matches && length <= LONGEST_SLICE;
         length += step) {
        int64_t start = random_integer(rng, 0, tensor_count(whole) - length);
        sg_tensor slice[MAX_TENSORS];
        for (int i = 0; i < op->operands; i++)
            slice[i] = sg_tensor_vector(tensor_element(&whole[i], whole, start), dtype, length);
        matches = repeat_matches(op, NULL, slice);
    }
    return matches;
}

static void test_operation(const operation *op)
{
    random_state rng = random_for(op);
    int64_t count = operation_is_activation(op) ? ACTIVATION_COUNT : GRADIENT_COUNT;
    if (operation_is_costly(op))
        count = op->takes_variate || op->tail ? OPTION_COUNT : GRADED_COUNT;
    count /= emulation_discount();
    bool matches = true;
    for (sg_dtype dtype = SG_F16; matches && dtype <= SG_F64; dtype++) {
        sg_tensor operands[MAX_TENSORS];
        /* The 16-bit formats share the f32 kernels. */
        int64_t share = operation_share(op, dtype >= SG_F32 ? count : count / 4);
        operands_new(op, dtype, 1, share > LONGEST_SLICE ? share : LONGEST_SLICE, operands);
        inputs_fill(op, operands, &rng);
        matches = call_matches_reference(op, NULL, operands) && slices_match(op, operands, &rng);
        operands_free(op, operands);
    }
    tap_ok(matches, "%s gives the header's bits in every dtype and at any position", op->name);
}

int main(void)
{
    for (const operation *op = all_operations(); op->form; op++)
        if (!operation_is_on_rows(op))
            test_operation(op);
    return tap_finish();
}
