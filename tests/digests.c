/* Every platform gives the bits that digests.txt records. `digests --print` writes that file. */
#include "tests/support/composites.h"
#include "tests/support/draws.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>
#include <string.h>

enum { ROWS = 4, COLUMNS = 1100, GRADED_ROWS = 20, GRADED_COLUMNS = 45 };
enum { TAIL_HESSIAN_COLUMNS = 17 }; /* they are very slow on an emulated CPU without FMA */
enum { NAME_WIDTH = 47, LINE_SIZE = 160 };

/* The shapes give long sums and short ones, of terms that lie together and apart. */
static const struct {
    const char *name;
    composite_recipe recipe;
} composites[] = {
    {"prelu.forward", {PRELU_FORWARD, .ndim = 3, .shape = {5, 7, 60}, .slope_axes = 2}},
    {"prelu(shared).backward", {PRELU_BACKWARD, .ndim = 2, .shape = {9, 1100}}},
    {"prelu(by_row).backward", {PRELU_BACKWARD, .ndim = 2, .shape = {40, 70}, .slope_axes = 1}},
    {"prelu(by_column).backward", {PRELU_BACKWARD, .ndim = 2, .shape = {600, 40}, .slope_axes = 2}},
    {"prelu(by_element).backward", {PRELU_BACKWARD, .ndim = 1, .shape = {900}, .slope_axes = 1}},
    {"gated(silu).forward", {GATED_FORWARD, "silu", .ndim = 1, .shape = {2000}}},
    {"gated(gelu).backward", {GATED_BACKWARD, "gelu", .ndim = 1, .shape = {2000}}},
    {"gru_cell.forward", {GRU_FORWARD, .ndim = 2, .shape = {9, 70}}},
    {"gru_cell.backward", {GRU_BACKWARD, .ndim = 2, .shape = {9, 70}}},
    {"gru_cell(selu).forward", {GRU_FORWARD, "selu", .ndim = 2, .shape = {70, 9}}},
    {"gru_cell(selu).backward", {GRU_BACKWARD, "selu", .ndim = 2, .shape = {70, 9}}},
};

static uint64_t digest_of(const sg_tensor *tensors, int count)
{
    uint64_t digest = 0;
    for (const sg_tensor *tensor = tensors; tensor < tensors + count; tensor++) {
        for (int64_t index = 0; index < tensor_count(tensor); index++) {
            double value = tensor_get(tensor, tensor, index);
            uint64_t bits = UINT64_MAX; /* for every NaN */
            if (!isnan(value))
                memcpy(&bits, &value, sizeof bits);
            digest = random_mix(digest + bits + 1);
        }
    }
    return digest;
}

static uint64_t digest_of_operation(const operation *op, sg_dtype dtype, random_state *rng)
{
    sg_tensor operands[MAX_TENSORS];
    if (is_tail_hessian(op->call))
        operands_new(op, dtype, 1, TAIL_HESSIAN_COLUMNS, operands);
    else if (operation_is_costly(op))
        operands_new(op, dtype, GRADED_ROWS, GRADED_COLUMNS, operands);
    else
        operands_new(op, dtype, operation_is_activation(op) ? 1 : ROWS, COLUMNS, operands);
    inputs_fill(op, operands, rng);
    operation_run(op, NULL, operands);
    uint64_t digest = digest_of(operands + op->inputs, op->operands - op->inputs);
    operands_free(op, operands);
    return digest;
}

static uint64_t digest_of_composite(composite_recipe recipe, sg_dtype dtype, random_state *rng)
{
    recipe.dtype = dtype;
    composite_call call = composite_new(&recipe, rng);
    composite_run(&call, NULL);
    uint64_t digest = digest_of(call.tensors + call.inputs, call.operands - call.inputs);
    composite_free(&call);
    return digest;
}

static uint64_t digest_of_draws(sampler kind, bool in_f32, sg_dtype dtype, random_state *rng)
{
    draw_call call = draws_new(kind, dtype, ROWS, COLUMNS);
    call.generator.seed = random_bits(rng);
    call.generator.offset = random_bits(rng);
    draws_fill_shapes(&call, rng);
    sg_context *ctx = in_f32 ? new_context_in_f32(NULL) : NULL;
    draws_run(&call, ctx);
    sg_context_destroy(ctx);
    uint64_t digest = digest_of(call.tensors + DRAWN_X, sg_impl_describe(kind)->output_count);
    draws_free(&call);
    return digest;
}

/* The name of the nth call, then a digest for each dtype. Returns false after the last call. */
static bool compute_line(int nth, char line[LINE_SIZE])
{
    sampler kind = next_call(0, is_draw);
    for (; kind && nth > 1; nth -= 2)
        kind = next_call(kind, is_draw);
    char of_draws[NAME_WIDTH + 1] = "";
    if (kind)
        snprintf(of_draws, sizeof of_draws, "%s%s", sampler_name(kind), nth ? ".in_f32" : "");
    int composite = kind ? -1 : nth;
    bool is_operation = composite >= LENGTH(composites);
    const operation *op = is_operation ? &all_operations()[composite - LENGTH(composites)] : NULL;
    if (op && !op->form)
        return false;
    const char *name = op ? op->name : composite >= 0 ? composites[composite].name : of_draws;
    random_state rng = random_named(name);
    int used = snprintf(line, LINE_SIZE, "%-*s", NAME_WIDTH, name);
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        uint64_t digest = op ? digest_of_operation(op, dtype, &rng)
                          : composite >= 0
                              ? digest_of_composite(composites[composite].recipe, dtype, &rng)
                              : digest_of_draws(kind, nth, dtype, &rng);
        used += snprintf(line + used, (size_t)(LINE_SIZE - used), " %012" PRIx64, digest >> 16);
    }
    return true;
}

static void print_file(void)
{
    puts("# Digests of each operation's outputs in f16, bf16, f32 and f64.");
    puts("# After changing a formula on purpose, run `make update-digests`.");
    char line[LINE_SIZE];
    for (int nth = 0; compute_line(nth, line); nth++)
        puts(line);
}

/* Returns false, with an empty line, at the end of the file. */
static bool read_record(FILE *file, char line[LINE_SIZE])
{
    while (fgets(line, LINE_SIZE, file)) {
        line[strcspn(line, "\n")] = '\0';
        if (line[0] != '#')
            return true;
    }
    line[0] = '\0';
    return false;
}

static void test_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        tap_bail_out("cannot read %s", path);
    char computed[LINE_SIZE], recorded[LINE_SIZE];
    for (int nth = 0; compute_line(nth, computed); nth++) {
        read_record(file, recorded);
        if (!tap_ok(strcmp(computed, recorded) == 0, "%.*s gives the recorded bits",
                    (int)strcspn(computed, " "), computed)) {
            tap_diag("computed: %s", computed);
            tap_diag("recorded: %s", recorded);
            tap_diag("if the change is meant, run `make update-digests`");
        }
    }
    if (!tap_ok(!read_record(file, recorded), "no recorded operation has gone"))
        tap_diag("left over: %s", recorded);
    fclose(file);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--print") == 0) {
        print_file();
        return EXIT_SUCCESS;
    }
    test_file(DIGESTS_FILE);
    return tap_finish();
}
