/* Property test of PReLU, the gated product and the GRU cell: on random views and threads, a call
 * writes what its plain twin does on one thread, and no other byte. */
#include "tests/support/composites.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"

#include <string.h>

/* A NaN hides the rest of its sum. */
enum { FINITE_FEATURES = EVERY_FEATURE & ~SPECIAL_VALUES };

static const struct {
    const char *name;
    int64_t most_elements;
    unsigned features;
    int cases;
} families[] = {
    {"permuted, reversed and spaced axes", 1500, STRIDED, 30},
    {"broadcast inputs", 1000, BROADCAST, 20},
    {"mixed dtypes", 500, MIXED_DTYPES | WIDENED, 30},
    {"outputs in place", 1500, IN_PLACE, 30},
    {"omitted operands", 500, OMISSIONS, 30},
    {"empty tensors", 100, EVERY_FEATURE | EMPTY, 60},
    {"all of these at once, with special values", 200, EVERY_FEATURE, 150},
    {"all of these at once, on many blocks", 20000, FINITE_FEATURES, 3},
};

/* Large enough to be split among threads: one long sum, a few, and many short ones. */
static const composite_recipe large_calls[] = {
    {PRELU_FORWARD, .ndim = 2, .shape = {263, 1009}, .slope_axes = 2},
    {PRELU_BACKWARD, .ndim = 1, .shape = {2200003}},
    {PRELU_BACKWARD, .ndim = 2, .shape = {5003, 70}, .slope_axes = 2},
    {PRELU_BACKWARD, .ndim = 3, .shape = {5, 67, 1009}, .slope_axes = 2},
    {PRELU_BACKWARD, .ndim = 2, .shape = {3, 90001}, .slope_axes = 2},
    {GATED_FORWARD, "silu", .ndim = 2, .shape = {263, 1009}},
    {GATED_BACKWARD, "gelu", .ndim = 2, .shape = {263, 1009}},
    {GRU_FORWARD, "selu", .ndim = 2, .shape = {131, 509}},
    {GRU_BACKWARD, "selu", .ndim = 2, .shape = {131, 509}},
};

static bool wrote_only_outputs(const composite_call *call, composite_call *before)
{
    for (int i = call->inputs; i < call->operands; i++) {
        const sg_tensor *out = &call->tensors[i];
        int64_t count = call->omitted[i] ? 0 : tensor_count(out);
        for (int64_t index = 0; index < count; index++)
            memcpy(tensor_element(&before->tensors[i], out, index), tensor_element(out, out, index),
                   (size_t)dtype_size(out->dtype));
    }
    if (memcmp(call->memory, before->memory, call->size) == 0)
        return true;
    tap_diag("it wrote outside its outputs");
    composite_describe(call);
    return false;
}

static void run_on_threads(const composite_call *call, int threads)
{
    sg_context *ctx = context_with_threads(threads);
    composite_run(call, ctx);
    sg_context_destroy(ctx);
}

static bool case_holds(const composite_recipe *recipe, random_state *rng)
{
    composite_call call = composite_new(recipe, rng);
    composite_call twin = composite_plain_twin(&call), before = composite_clone(&call);
    run_on_threads(&twin, 1);
    run_on_threads(&call, (int)random_integer(rng, 1, 3));
    bool holds = composite_outputs_match(&call, &twin) && wrote_only_outputs(&call, &before);
    composite_free(&call);
    composite_free(&twin);
    composite_free(&before);
    return holds;
}

static void test_families(composite_form form)
{
    random_state rng = random_named(composite_name(form));
    for (int i = 0; i < LENGTH(families); i++) {
        bool holds = true;
        for (int done = 0; holds && done < families[i].cases; done++) {
            composite_recipe recipe =
                composite_draw_recipe(form, families[i].features, families[i].most_elements, &rng);
            holds = case_holds(&recipe, &rng);
        }
        tap_ok(holds, "%s: only the right elements are written, for %s", composite_name(form),
               families[i].name);
    }
}

/* In f64, where another order of a sum shows in its last bits. */
static void test_threads(int nth)
{
    composite_recipe recipe = large_calls[nth];
    recipe.dtype = SG_F64;
    random_state rng = random_seeded((uint64_t)nth);
    composite_call right = composite_new(&recipe, &rng);
    composite_call on_two = composite_clone(&right), on_seven = composite_clone(&right);
    run_on_threads(&right, 1);
    run_on_threads(&on_two, 2);
    run_on_threads(&on_seven, 7);
    bool same = memcmp(on_two.memory, right.memory, right.size) == 0 &&
                memcmp(on_seven.memory, right.memory, right.size) == 0;
    if (!tap_ok(same, "large call %d, of %s, gives the same bits on 1, 2 and 7 threads", nth,
                right.name))
        (void)(composite_outputs_match(&on_two, &right) &&
               composite_outputs_match(&on_seven, &right));
    composite_free(&right);
    composite_free(&on_two);
    composite_free(&on_seven);
}

int main(void)
{
    for (composite_form form = PRELU_FORWARD; form < COMPOSITE_FORMS; form++)
        test_families(form);
    for (int nth = 0; nth < LENGTH(large_calls); nth++)
        test_threads(nth);
    return tap_finish();
}
