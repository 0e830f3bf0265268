/* Bad calls to the samplers are refused by name, before anything is written. */
#include "tests/support/draws.h"
#include "tests/support/refusal.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/impl/draw_calls.h>

#include <string.h>

enum { ROWS = 3, COLUMNS = 4 };

static void expect(const draw_call *call, sg_status right, const char *culprit, const char *fault)
{
    for (int i = DRAWN_X; i <= sampler_last_output(call->kind); i++)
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

    tap_ok(is_refusal(draws_call_with(good, NULL, NULL), SG_BAD_ARGUMENT, "generator"),
           "%s refuses a NULL generator", sampler_name(good->kind));

    uint64_t words[2] = {0};
    draw_call call = *good;
    call.generator.extra_offset = (const uint64_t *)((const char *)words + 4);
    expect(&call, SG_BAD_ARGUMENT, "extra_offset", "a misaligned extra offset");
    for (int i = DRAWN_X; i <= sampler_last_output(call.kind); i++) {
        call.generator.extra_offset = (const uint64_t *)call.memory[i] + 2;
        expect(&call, SG_OVERLAP, "extra_offset", "an extra offset inside an output");
    }
}

static void test_tensors(const draw_call *good)
{
    const sg_impl_call *c = sg_impl_describe(good->kind);
    const char *last = c->outputs[c->output_count - 1];
    draw_call call;
    for (int k = 0; k < c->input_count; k++) {
        call = *good;
        call.tensors[k].dtype = 0;
        expect(&call, SG_BAD_ARGUMENT, c->inputs[k].name, "a NULL parameter");

        call = *good;
        call.tensors[k].shape[1] = COLUMNS - 1;
        expect(&call, SG_BAD_SHAPE, c->inputs[k].name, "a parameter that does not broadcast");
    }

    call = *good;
    call.tensors[DRAWN_X].dtype = call.tensors[DRAWN_LOG].dtype = 0;
    expect(&call, SG_BAD_ARGUMENT, last, "a call with no output");

    if (c->output_count > 1) {
        call = *good;
        call.tensors[DRAWN_LOG].shape[0] = 1;
        expect(&call, SG_BAD_SHAPE, last, "outputs of different shapes");

        call.tensors[DRAWN_LOG] = call.tensors[DRAWN_X];
        expect(&call, SG_OVERLAP, last, "one tensor as both outputs");
    }

    call = *good;
    call.tensors[DRAWN_X].strides[0] = 0;
    expect(&call, SG_OVERLAP, c->outputs[0], "an output that overlaps itself");

    if (is_along_rows(c)) {
        call = *good;
        for (int i = 0; i < DRAW_OPERANDS; i++)
            call.tensors[i].ndim = 0;
        expect(&call, SG_BAD_SHAPE, c->outputs[0], "an output with no axis");
    }

    call = *good;
    for (int i = 0; i < DRAW_OPERANDS; i++)
        call.tensors[i].shape[0] = 0;
    tap_ok(draws_call(&call, NULL) == SG_OK, "%s accepts empty tensors", sampler_name(call.kind));
}

/* Each is two jobs, and only one of them reads the faulty tensor. */
static void test_calls_for_bindings(void)
{
    float given[COLUMNS] = {1, 1, 1, 1}, results[3][COLUMNS] = {{0}};
    const sg_tensor good = sg_tensor_vector(given, SG_F32, COLUMNS);
    const sg_tensor bad = sg_tensor_vector(given, SG_F32, COLUMNS - 1);
    const sg_tensor narrow = sg_tensor_vector(results[0], SG_BF16, COLUMNS);
    const sg_generator generator = {0};
    sg_tensor out[3];
    for (int i = 0; i < LENGTH(out); i++)
        out[i] = sg_tensor_vector(results[i], SG_F32, COLUMNS);

    tap_ok(is_refusal(sg_impl_gamma_sample_at_rate(NULL, &generator, &good, &bad, out, out + 1,
                                                   out + 2, NULL),
                      SG_BAD_SHAPE, "rate") &&
               is_refusal(sg_impl_gamma_sample_at_rate(NULL, &generator, &bad, &good, out, out + 1,
                                                       out + 2, NULL),
                          SG_BAD_SHAPE, "a"),
           "a Gamma draw at a rate refuses a parameter that does not broadcast");
    tap_ok(is_refusal(sg_impl_gamma_pull_back(NULL, &good, &good, &good, &good, &good, NULL, &bad,
                                              out, out + 1),
                      SG_BAD_SHAPE, "grad_x") &&
               is_refusal(sg_impl_beta_pull_back(NULL, &good, &good, &good, &good, NULL, &bad, out,
                                                 out + 1),
                          SG_BAD_SHAPE, "grad_x") &&
               is_refusal(sg_impl_dirichlet_pull_back(NULL, &good, &good, &good, NULL, &bad, out,
                                                      out + 1, out + 2),
                          SG_BAD_SHAPE, "grad_x"),
           "a pull-back refuses a gradient that does not broadcast");
    tap_ok(
        is_refusal(sg_impl_beta_pull_back(NULL, &good, &good, &good, &good, NULL, out, out, NULL),
                   SG_OVERLAP, "grad_a") &&
            is_refusal(sg_impl_beta_pull_back(NULL, &good, &good, &good, &good, NULL, &good,
                                              &narrow, NULL),
                       SG_BAD_ARGUMENT, "grad_a"),
        "a pull-back refuses an output that is in place, or narrow");

    bool untouched = true;
    for (int i = 0; i < LENGTH(results) * COLUMNS; i++)
        untouched = untouched && results[i / COLUMNS][i % COLUMNS] == 0;
    tap_ok(untouched, "none of those refused calls has written anything");
}

int main(void)
{
    for (sampler kind = 0; (kind = next_call(kind, is_draw));) {
        draw_call good = draws_new(kind, SG_F32, ROWS, COLUMNS);
        draws_set_shapes(&good, 2, 3);
        draws_run(&good, NULL);
        test_generator(&good);
        test_tensors(&good);
        draws_free(&good);
    }
    test_calls_for_bindings();
    return tap_finish();
}
