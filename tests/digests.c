/* Every platform gives the bits that digests.txt records. `digests --print` writes that file. */
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>
#include <string.h>

enum { ROWS = 4, COLUMNS = 1100, LINE_SIZE = 160 };

static uint64_t digest_of_outputs(const operation *op, const sg_tensor *operands)
{
    uint64_t digest = 0;
    for (int i = op->inputs; i < op->operands; i++) {
        for (int64_t index = 0; index < tensor_count(&operands[i]); index++) {
            double value = tensor_get(&operands[i], &operands[i], index);
            uint64_t bits = UINT64_MAX; /* for every NaN */
            if (!isnan(value))
                memcpy(&bits, &value, sizeof bits);
            digest = random_mix(digest + bits + 1);
        }
    }
    return digest;
}

/* The operation's name, then a digest for each dtype. */
static void compute_line(const operation *op, char line[LINE_SIZE])
{
    random_state rng = random_for(op);
    int used = snprintf(line, LINE_SIZE, "%-47s", op->name);
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        sg_tensor operands[MAX_OPERANDS];
        operands_new(op, dtype, ROWS, COLUMNS, operands);
        inputs_fill(op, operands, &rng);
        operation_run(op, NULL, operands);
        used += snprintf(line + used, (size_t)(LINE_SIZE - used), " %012" PRIx64,
                         digest_of_outputs(op, operands) >> 16);
        operands_free(op, operands);
    }
}

static void print_file(void)
{
    puts("# Digests of each operation's outputs in f16, bf16, f32 and f64.");
    puts("# After changing a formula on purpose, run `make update-digests`.");
    for (const operation *op = all_operations(); op->form; op++) {
        char line[LINE_SIZE];
        compute_line(op, line);
        puts(line);
    }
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
    for (const operation *op = all_operations(); op->form; op++) {
        compute_line(op, computed);
        read_record(file, recorded);
        if (!tap_ok(strcmp(computed, recorded) == 0, "%s gives the recorded bits", op->name)) {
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
