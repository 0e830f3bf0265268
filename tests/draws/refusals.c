/* Bad calls to the samplers are refused by name, before anything is written. */
#include "tests/support/draws.h"
#include "tests/support/refusal.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>

enum { ROWS = 3, COLUMNS = 4 };

static void expect(const draw_call *call, sg_status right, const char *culprit, const char *fault)
{
    for (int i = DRAWN_X; i <= DRAWN_LOG; i++)
        memset(call->memory[i], 0, (size_t)call->bytes[i]);
    forget_last_refusal();
    bool refused = is_refusal(draws_call(call, NULL), right, culprit);
    bool untouched = true;
    for (int i = DRAWN_X; i <= DRAWN_LOG; i++)
        for (int64_t j = 0; j < call->bytes[i]; j++)
            untouched = untouched && call->memory[i][j] == 0;
    tap_ok(refused && untouched, "%s refuses %s", sampler_name(call->kind), fault);
}

static void test_generator(const draw_call *good)
{
    for (int i = 0; i < LENGTH(good->generator.reserved); i++) {
        draw_call call = *good;
        call.generator.reserved[i] = 1;
        expect(&call, SG_BAD_ARGUMENT, "generator", "a reserved word that is not zero");
    }

    uint64_t words[2] = {0};
    draw_call call = *good;
    call.generator.extra_offset = (const uint64_t *)((const char *)words + 4);
    expect(&call, SG_BAD_ARGUMENT, "extra_offset", "a misaligned extra offset");
    for (int i = DRAWN_X; i <= DRAWN_LOG; i++) {
        call.generator.extra_offset = (const uint64_t *)call.memory[i] + 2;
        expect(&call, SG_OVERLAP, "extra_offset", "an extra offset inside an output");
    }
}

static void test_tensors(const draw_call *good)
{
    const char *shape = good->kind == DIRICHLET_SAMPLER ? "alpha" : "a";
    const char *logarithm = good->kind == BETA_SAMPLER ? "logit_x" : "log_x";

    draw_call call = *good;
    call.tensors[SHAPE_A].dtype = 0;
    expect(&call, SG_BAD_ARGUMENT, shape, "a NULL shape");

    call = *good;
    call.tensors[DRAWN_X].dtype = call.tensors[DRAWN_LOG].dtype = 0;
    expect(&call, SG_BAD_ARGUMENT, logarithm, "a call with no output");

    call = *good;
    call.tensors[SHAPE_A].shape[1] = COLUMNS - 1;
    expect(&call, SG_BAD_SHAPE, shape, "a shape that does not broadcast");

    call = *good;
    call.tensors[DRAWN_LOG].shape[0] = 1;
    expect(&call, SG_BAD_SHAPE, logarithm, "outputs of different shapes");

    call = *good;
    call.tensors[DRAWN_LOG] = call.tensors[DRAWN_X];
    expect(&call, SG_OVERLAP, logarithm, "one tensor as both outputs");

    call = *good;
    call.tensors[DRAWN_X].strides[0] = 0;
    expect(&call, SG_OVERLAP, "x", "an output that overlaps itself");

    call = *good;
    for (int i = 0; i < DRAW_OPERANDS; i++)
        call.tensors[i].shape[0] = 0;
    tap_ok(draws_call(&call, NULL) == SG_OK, "%s accepts empty tensors", sampler_name(call.kind));
}

static void test_particular_arguments(void)
{
    float shape = 1, drawn = 0;
    sg_tensor a = sg_tensor_dense(&shape, SG_F32, 0, NULL);
    sg_tensor x = sg_tensor_dense(&drawn, SG_F32, 0, NULL);
    const sg_generator generator = {0};
    tap_ok(
        is_refusal(sg_gamma_sample(NULL, NULL, &a, &x, NULL), SG_BAD_ARGUMENT, "generator") &&
            is_refusal(sg_beta_sample(NULL, NULL, &a, &a, &x, NULL), SG_BAD_ARGUMENT,
                       "generator") &&
            is_refusal(sg_dirichlet_sample(NULL, NULL, &a, &x, NULL), SG_BAD_ARGUMENT, "generator"),
        "every sampler refuses a NULL generator");
    tap_ok(is_refusal(sg_beta_sample(NULL, &generator, &a, NULL, &x, NULL), SG_BAD_ARGUMENT, "b"),
           "beta_sample refuses a NULL b");
    tap_ok(is_refusal(sg_dirichlet_sample(NULL, &generator, &a, &x, NULL), SG_BAD_SHAPE, "x"),
           "dirichlet_sample refuses an output with no axis");
}

int main(void)
{
    for (sampler kind = 0; kind < SAMPLERS; kind++) {
        draw_call good = draws_new(kind, SG_F32, ROWS, COLUMNS);
        draws_set_shape(&good, SHAPE_A, 2);
        draws_set_shape(&good, SHAPE_B, 3);
        draws_run(&good, NULL);
        test_generator(&good);
        test_tensors(&good);
        draws_free(&good);
    }
    test_particular_arguments();
    return tap_finish();
}
