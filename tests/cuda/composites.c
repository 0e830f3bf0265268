/* PReLU, the gated product and the GRU cell give the CPU's bits on the device. */
#include "tests/support/composites.h"
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

#include <stddef.h>
#include <string.h>

enum {
    RANDOM_CALLS = CUDA_IS_SIMULATED ? 120 : 600,
    MOST_ELEMENTS = CUDA_IS_SIMULATED ? 600 : 50000
};

static void run_on_device(const composite_call *call, const sg_context *ctx)
{
    void *memory = NULL;
    MUST(cudaMalloc(&memory, call->size));
    copy_now(memory, call->memory, (int64_t)call->size);
    if (composite_call_at(call, ctx, memory) != SG_OK)
        tap_bail_out("%s: %s", call->name, sg_last_error());
    copy_now(call->memory, memory, (int64_t)call->size);
    MUST(cudaFree(memory));
}

/* Wipes the outputs, whose NaNs may differ, so that all the other bytes can be compared. */
static void wipe_outputs(const composite_call *call)
{
    for (int i = call->inputs; i < call->operands; i++) {
        const sg_tensor *output = &call->tensors[i];
        for (int64_t index = 0; !call->omitted[i] && index < tensor_count(output); index++)
            tensor_set(output, output, index, 0);
    }
}

/* Frees the call. */
static bool call_gives_cpu_bits(composite_call on_cpu, const sg_context *ctx)
{
    composite_call on_device = composite_clone(&on_cpu);
    composite_run(&on_cpu, NULL);
    run_on_device(&on_device, ctx);
    bool agrees = composite_outputs_match(&on_device, &on_cpu);

    wipe_outputs(&on_cpu);
    wipe_outputs(&on_device);
    if (memcmp(on_cpu.memory, on_device.memory, on_cpu.size) != 0) {
        tap_diag("the device wrote outside the outputs");
        composite_describe(&on_device);
        agrees = false;
    }
    composite_free(&on_cpu);
    composite_free(&on_device);
    return agrees;
}

static bool gives_cpu_bits(const composite_recipe *recipe, const sg_context *ctx, random_state *rng)
{
    return call_gives_cpu_bits(composite_new(recipe, rng), ctx);
}

static void check_random_calls(composite_form form, const sg_context *ctx, random_state *rng)
{
    bool agrees = true;
    for (int i = 0; agrees && i < RANDOM_CALLS; i++) {
        composite_recipe recipe = composite_draw_recipe(form, EVERY_FEATURE, MOST_ELEMENTS, rng);
        agrees = gives_cpu_bits(&recipe, ctx, rng);
    }
    tap_ok(agrees, "%s gives the CPU's bits on random views", composite_name(form));
}

/* Keeps the first `kept` of each row. */
static void slice_rows(composite_call *call, int64_t kept)
{
    call->whole.shape[call->whole.ndim - 1] = kept;
    for (sg_tensor *view = call->tensors; view < call->tensors + call->operands; view++)
        if (view->ndim > 0 && view->shape[view->ndim - 1] > kept)
            view->shape[view->ndim - 1] = kept;
}

/* Every activation in every dtype, on rows that are whole packets. */
static void check_runs(composite_form form, const sg_context *ctx, random_state *rng)
{
    bool agrees = true;
    int on_runs = 0, calls = 4 * activation_count();
    for (int i = 0; agrees && i < calls; i++) {
        unsigned features = ALIGNED | BROADCAST | IN_PLACE | OMISSIONS | SPECIAL_VALUES;
        composite_recipe recipe = composite_draw_recipe(form, features, 1, rng);
        recipe.dtype = (sg_dtype)(SG_F16 + i % 4);
        if (form >= GATED_FORWARD)
            recipe.activation = sg_activation_name((sg_activation_kind)(1 + i / 4));
        recipe.ndim = form >= GRU_FORWARD ? 2 : 3;
        recipe.slope_axes = (unsigned)random_integer(rng, 0, 7);
        for (int axis = 0; axis < recipe.ndim; axis++)
            recipe.shape[axis] = random_integer(rng, 1, 4);
        recipe.shape[recipe.ndim - 1] *= 16;

        composite_call call = composite_new(&recipe, rng);
        if (form < GRU_FORWARD && random_one_in(rng, 2))
            slice_rows(&call, recipe.shape[recipe.ndim - 1] - 8);
        watch_kernels("runs");
        agrees = call_gives_cpu_bits(call, ctx);
        on_runs += watched_launches() > 0;
    }
    tap_ok(agrees && (!CUDA_IS_SIMULATED || on_runs > calls / 2),
           "%s gives the CPU's bits in packets", composite_name(form));
}

/* In f64, where another order of the terms would show. */
static void check_sums(const sg_context *ctx, random_state *rng)
{
    static const struct {
        const char *what;
        composite_recipe recipe;
    } cases[] = {
        {"one long sum", {PRELU_BACKWARD, NULL, SG_F64, 2, {7, 1201}, 0, 0}},
        {"long sums over two axes", {PRELU_BACKWARD, NULL, SG_F64, 3, {3, 5, 411}, 2, 0}},
        {"long sums down columns", {GRU_BACKWARD, NULL, SG_F64, 2, {1100, 2}, 0, 0}},
        {"packets along sums", {PRELU_BACKWARD, NULL, SG_F64, 3, {3, 5, 410}, 2, ALIGNED}},
        {"packets across sums", {PRELU_BACKWARD, NULL, SG_F64, 2, {1100, 22}, 2, ALIGNED}},
        {"16-bit packets along sums", {PRELU_BACKWARD, NULL, SG_BF16, 3, {3, 30, 408}, 2, ALIGNED}},
        {"16-bit packets across sums", {GRU_BACKWARD, NULL, SG_F16, 2, {600, 24}, 0, ALIGNED}},
        {"a sum of over 1024 chunks", {PRELU_BACKWARD, NULL, SG_F64, 1, {540000}, 0, ALIGNED}},
        {"sums of no terms", {GRU_BACKWARD, NULL, SG_F64, 2, {0, 5}, 0, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        tap_ok(gives_cpu_bits(&cases[i].recipe, ctx, rng), "the device gives the CPU's bits for %s",
               cases[i].what);
}

static void check_selu_matters(composite_form form, const sg_context *ctx, random_state *rng)
{
    composite_recipe recipe = {form, "selu", SG_F32, 2, {4, 16}, 0, 0};
    composite_call with_selu = composite_new(&recipe, rng);
    composite_call with_tanh = composite_clone(&with_selu);
    with_tanh.has_act = false;
    run_on_device(&with_selu, ctx);
    run_on_device(&with_tanh, ctx);
    tap_ok(memcmp(with_selu.memory, with_tanh.memory, with_selu.size) != 0,
           "SELU changes the result of %s on the device", composite_name(form));
    composite_free(&with_selu);
    composite_free(&with_tanh);
}

/* The bias gradients are summed after the cell has run, which must not happen if they are out of
 * the device's reach. Whether a real GPU reaches pageable memory depends on the system. */
static void check_late_operand_is_refused_first(const sg_context *ctx)
{
    enum { H = 2, CELL = 4 * 3 * H };
    float before[CELL] = {0}, after[CELL], on_host[3 * H];
    for (int i = 0; i < CELL; i++)
        before[i] = (float)i;
    void *memory = NULL;
    MUST(cudaMalloc(&memory, sizeof before));
    copy_now(memory, before, sizeof before);

    sg_tensor rows[4];
    for (ptrdiff_t i = 0; i < 4; i++)
        rows[i] = sg_tensor_vector((float *)memory + i * 3 * H, SG_F32, i == 0 ? H : 3 * H);
    sg_tensor dbias = sg_tensor_vector(on_host, SG_F32, (int64_t)3 * H);
    sg_status status = sg_gru_cell_backward(ctx, NULL, &rows[1], &rows[1], NULL, NULL, &rows[0],
                                            &rows[0], &rows[2], &rows[3], NULL, &dbias, NULL);
    copy_now(after, memory, sizeof after);
    bool untouched = true;
    for (int i = 0; i < CELL; i++)
        untouched &= after[i] == before[i];
    tap_ok(status == SG_BAD_ARGUMENT && strstr(sg_last_error(), "dhidden_bias") != NULL &&
               untouched,
           "a bias gradient out of reach is refused before the cell writes");
    MUST(cudaFree(memory));
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    random_state rng = random_seeded(1);
    for (composite_form form = 0; form < COMPOSITE_FORMS; form++) {
        check_random_calls(form, ctx, &rng);
        check_runs(form, ctx, &rng);
    }
    check_sums(ctx, &rng);
    check_selu_matters(GRU_FORWARD, ctx, &rng);
    check_selu_matters(GRU_BACKWARD, ctx, &rng);
    if (CUDA_IS_SIMULATED)
        check_late_operand_is_refused_first(ctx);
    sg_context_destroy(ctx);
    return tap_finish();
}
