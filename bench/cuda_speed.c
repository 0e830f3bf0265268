/* usage: cuda_speed REGIMES.tsv [NAME...]
 * Times the CUDA back end on device 0, beside a device copy of as many bytes. */
#define _POSIX_C_SOURCE 200809L

#include "bench/workloads.h"
#include "tests/cuda/mirror.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TILE_ROWS = 128, COLUMNS = 100, MAX_REGIMES = 64 };

/* The simulator only rehearses this program. */
enum { BATCH = CUDA_IS_SIMULATED ? 1 : 20, ROUNDS = CUDA_IS_SIMULATED ? 1 : 5 };
enum { MEDIUM = CUDA_IS_SIMULATED ? 12900 : 128 * 10000, SMALL = TILE_ROWS * COLUMNS };
enum { LARGE = CUDA_IS_SIMULATED ? 13000 : 16 * 128 * 257 * 257 };

enum { TIMED_OPERANDS = 5 }; /* beta_grad has the most */

typedef struct {
    const sg_context *ctx;
    char *memory[TIMED_OPERANDS];
} workbench;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds per call in the best of several batches, launches included. Without an operation it
 * times the copying of the first operand to the second. */
static double seconds_per_call(const workbench *bench, const operation *op, sg_tensor shaped)
{
    sg_tensor operands[MAX_TENSORS];
    for (int i = 0; i < TIMED_OPERANDS; i++) {
        operands[i] = shaped;
        operands[i].data = bench->memory[i];
    }
    size_t bytes = (size_t)(tensor_count(&shaped) * dtype_size(shaped.dtype));

    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        MUST(cudaStreamSynchronize(NULL));
        double start = seconds_now();
        for (int call = 0; call < BATCH; call++) {
            if (op)
                operation_run(op, bench->ctx, operands);
            else
                MUST(cudaMemcpyAsync(bench->memory[1], bench->memory[0], bytes, cudaMemcpyDefault,
                                     NULL));
        }
        MUST(cudaStreamSynchronize(NULL));
        best = fmin(best, (seconds_now() - start) / BATCH);
    }
    return best;
}

/* Repeats a tile of f64 inputs over `count` elements of each input on the device. */
static void load_inputs(const workbench *bench, const operation *op, const sg_tensor *tiles,
                        sg_dtype dtype, int64_t count)
{
    sg_tensor narrow = tensor_new(dtype, tiles->ndim, tiles->shape);
    int64_t total = count * dtype_size(dtype);
    for (int i = 0; i < op->inputs; i++) {
        for (int64_t index = 0; index < SMALL; index++)
            tensor_set(&narrow, &narrow, index, tensor_get(&tiles[i], &narrow, index));
        char *memory = bench->memory[i];
        copy_now(memory, narrow.data, SMALL * dtype_size(dtype));
        for (int64_t done = SMALL * dtype_size(dtype); done < total; done *= 2)
            copy_now(memory + done, memory, done < total - done ? done : total - done);
    }
    free(narrow.data);
}

static void time_activation(const workbench *bench, const operation *op)
{
    sg_tensor tiles[MAX_TENSORS];
    operands_new(op, SG_F64, TILE_ROWS, COLUMNS, tiles);
    draw_activation_inputs(op, tiles);
    printf("%-44s", op->name);
    for (sg_dtype dtype = SG_F16; dtype <= SG_F32; dtype++) {
        sg_tensor large = sg_tensor_vector(NULL, dtype, LARGE);
        load_inputs(bench, op, tiles, dtype, LARGE);
        double call = seconds_per_call(bench, op, large);
        double copy = seconds_per_call(bench, NULL, large) * op->operands / 2;
        printf(" %6.0f%%", 100 * copy / call);
    }
    load_inputs(bench, op, tiles, SG_F32, MEDIUM);
    printf(" %11.2f", 1e6 * seconds_per_call(bench, op, sg_tensor_vector(NULL, SG_F32, SMALL)));
    printf(" %13.2f\n", 1e6 * seconds_per_call(bench, op, sg_tensor_vector(NULL, SG_F32, MEDIUM)));
    operands_free(op, tiles);
}

static void time_gradient(const workbench *bench, const operation *op, const regime *shapes)
{
    sg_tensor tiles[MAX_TENSORS];
    operands_new(op, SG_F64, TILE_ROWS, COLUMNS, tiles);
    draw_call_inputs(op, shapes, tiles);
    printf("%-20s%-24s", op->name, shapes->name);
    for (sg_dtype dtype = SG_F32; dtype <= SG_F64; dtype++) {
        load_inputs(bench, op, tiles, dtype, MEDIUM);
        sg_tensor rows = sg_tensor_dense(NULL, dtype, 2, (int64_t[]){MEDIUM / COLUMNS, COLUMNS});
        printf(" %7.3f", 1e9 * seconds_per_call(bench, op, rows) / MEDIUM);
    }
    putchar('\n');
    operands_free(op, tiles);
}

/* Of an activation's parameters, only the defaults are timed. */
static bool is_chosen(const operation *op, char **names, int count)
{
    const char *name = op->name;
    if (operation_is_activation(op)) {
        name = sg_activation_name(op->act.kind);
        if (strcmp(op->name, operation_named(op->form, name).name) != 0)
            return false;
    }
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return count == 0;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: cuda_speed REGIMES.tsv [NAME...]\n", stderr);
        return EXIT_FAILURE;
    }
    regime regimes[MAX_REGIMES];
    int regime_count = regimes_read(argv[1], regimes, MAX_REGIMES);
    sg_context *ctx = cuda_context_or_skip(NULL);
    workbench bench = {.ctx = ctx};
    for (int i = 0; i < TIMED_OPERANDS; i++) {
        void *memory = NULL;
        MUST(cudaMalloc(&memory, LARGE * sizeof(float) + MEDIUM * sizeof(double)));
        bench.memory[i] = memory;
    }

    printf("Share of a copy's bandwidth on %d elements, and microseconds per f32 call\n", LARGE);
    printf("%-44s %7s %7s %7s %11s %13s\n", "", "f16", "bf16", "f32", "(128, 100)", "(128, 10000)");
    for (const operation *op = all_operations(); op->form; op++)
        if (operation_is_activation(op) && is_chosen(op, argv + 2, argc - 2))
            time_activation(&bench, op);

    printf("\nns per element, of %d\n%-44s %7s %7s\n", MEDIUM, "", "f32", "f64");
    for (const operation *op = all_operations(); !operation_is_activation(op); op++)
        for (int i = 0; i < regime_count; i++)
            if (op->call->topic == SG_IMPL_TOPIC_GRADIENT &&
                regimes[i].is_gamma == (op->form == SG_IMPL_CALL_gamma_grad) &&
                is_chosen(op, argv + 2, argc - 2))
                time_gradient(&bench, op, &regimes[i]);

    for (int i = 0; i < TIMED_OPERANDS; i++)
        MUST(cudaFree(bench.memory[i]));
    sg_context_destroy(ctx);
    return EXIT_SUCCESS;
}
