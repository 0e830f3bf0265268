/* usage: speed REGIMES [NAME...]
 *
 * Nanoseconds per element, and the share of copy bandwidth: the time that memcpy takes to read and
 * write as many bytes on as many threads, over the time that the call takes. Each time is
 * the fastest of several, since other work on the machine only ever adds to it. */
#include "bench/workloads.h"
#include "tests/support/tensors.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum {
    COLUMNS = 100, /* also the length of a Dirichlet row */
    GRADIENT_ROWS = 2560,
    ACTIVATION_ROWS = 12800,
    DRAWN_ROWS = 640, /* these repeat; they are too many for a branch predictor to learn */
    ROUNDS = 7,
    MOST_REGIMES = 32,
    MOST_THREAD_COUNTS = 3
};

static bool is_measured(const sg_impl_call *c)
{
    return c->topic == SG_IMPL_TOPIC_GRADIENT ||
           (c->topic == SG_IMPL_TOPIC_QUANTILE && c->kind == SG_IMPL_KIND_GRADED);
}

/* 1, 2 and all, as far as the machine has them. */
static int thread_counts[MOST_THREAD_COUNTS] = {1};
static int thread_count_total = 1;

static void choose_thread_counts(void)
{
#ifdef _OPENMP
    if (omp_get_max_threads() > 2)
        thread_counts[thread_count_total++] = 2;
    if (omp_get_max_threads() > 1)
        thread_counts[thread_count_total++] = omp_get_max_threads();
#endif
}

static double time_call(const operation *op, const sg_tensor *operands, int threads)
{
    sg_context *ctx = context_with_threads(threads);
    double fastest = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds_now();
        operation_run(op, ctx, operands);
        fastest = fmin(fastest, nanoseconds_now() - start);
    }
    sg_context_destroy(ctx);
    return fastest;
}

/* Copies the first half of a buffer to the second. */
static double time_copy(int64_t bytes, int threads)
{
    char *buffer = memset(allocate(bytes, 1), 1, (size_t)bytes);
    /* The compiler may not drop a copy that it cannot see. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    int64_t part = bytes / 2 / threads;
    double fastest = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds_now();
#pragma omp parallel for num_threads(threads)
        for (int i = 0; i < threads; i++)
            copy(buffer + bytes / 2 + i * part, buffer + i * part, (size_t)part);
        fastest = fmin(fastest, nanoseconds_now() - start);
    }
    free(buffer);
    return fastest;
}

static void print_heading(void)
{
    printf("libspecgrad %s, %s path; gradients and quantiles on %d x %d elements, activations on "
           "%d x %d\n\n",
           sg_version(), sg_cpu_isa(), GRADIENT_ROWS, COLUMNS, ACTIVATION_ROWS, COLUMNS);
    printf("%-47s", "");
    for (int i = 0; i < thread_count_total; i++)
        printf(" | threads: %-*d", i ? 17 : 8, thread_counts[i]);
    printf("\n%-42s%-5s", "operation", "dtype");
    for (int i = 0; i < thread_count_total; i++)
        printf(" | %9s %7s%s", "ns/elem", "of copy", i ? " speed-up" : "");
    putchar('\n');
}

static void print_row(const operation *op, const char *label, const sg_tensor *operands)
{
    int64_t count = tensor_count(operands);
    printf("%-42s%-5s", label, dtype_name(operands->dtype));
    double one_thread = 0;
    for (int i = 0; i < thread_count_total; i++) {
        double call = time_call(op, operands, thread_counts[i]);
        double copy =
            time_copy(op->operands * count * dtype_size(operands->dtype), thread_counts[i]);
        printf(" | %9.2f %6.1f%%", call / (double)count, 100 * copy / call);
        if (i == 0)
            one_thread = call;
        else
            printf(" %7.2fx", one_thread / call);
    }
    putchar('\n');
    fflush(stdout);
}

/* One row for each dtype. `shapes` is NULL for an activation. */
static void measure(const operation *op, const regime *shapes)
{
    sg_tensor drawn[MAX_TENSORS];
    operands_new(op, SG_F64, DRAWN_ROWS, COLUMNS, drawn);
    if (shapes)
        draw_call_inputs(op, shapes, drawn);
    else
        draw_activation_inputs(op, drawn);

    char label[sizeof op->name + sizeof shapes->name];
    snprintf(label, sizeof label, "%s %s", shapes ? op->call->name : op->name,
             shapes ? shapes->name : "");
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        /* Shapes past f16's range would be infinite, and cost nothing. */
        if (dtype == SG_F16 && shapes && shapes->a[1] + shapes->b[1] > 65504)
            continue;
        sg_tensor operands[MAX_TENSORS];
        operands_new(op, dtype, shapes ? GRADIENT_ROWS : ACTIVATION_ROWS, COLUMNS, operands);
        for (int i = 0; i < op->inputs; i++) {
            for (int64_t index = 0; index < tensor_count(drawn); index++)
                tensor_set(&operands[i], &operands[i], index, tensor_get(&drawn[i], drawn, index));
            tensor_tile(&operands[i], tensor_count(drawn));
        }
        print_row(op, label, operands);
        operands_free(op, operands);
    }
    operands_free(op, drawn);
}

/* An empty list chooses everything. */
static bool is_chosen(const char *name, char *const *names)
{
    for (char *const *chosen = names; *chosen; chosen++)
        if (strcmp(*chosen, name) == 0)
            return true;
    return !*names;
}

static void measure_calls(const char *regimes_path, char *const *names)
{
    regime regimes[MOST_REGIMES];
    int regime_count = regimes_read(regimes_path, regimes, MOST_REGIMES);
    for (call_form form = 0; (form = next_call(form, is_measured));) {
        operation op = operation_make(form, NULL);
        if (is_of_family(op.call) && is_chosen(op.call->name, names))
            measure(&op, &(regime){.name = "everyday"});
        for (int j = 0;
             !is_of_family(op.call) && is_chosen(op.call->name, names) && j < regime_count; j++)
            if (regimes[j].is_gamma == (strstr(op.name, "gamma") == op.name))
                measure(&op, &regimes[j]);
    }
}

static void measure_activations(char *const *names)
{
    for (sg_activation_kind kind = 1; sg_activation_name(kind); kind++) {
        const char *name = sg_activation_name(kind);
        for (call_form form = CALL_FORWARD; is_chosen(name, names) && form < CALL_END; form++) {
            operation op = operation_named(form, name);
            if (operation_is_accepted(&op))
                measure(&op, NULL);
        }
    }
}

static bool is_known(const char *name)
{
    /* `make bench ONLY=...` gives one list to both programs, and these are the other's. */
    static const char *const beside_pytorch_only[] = {"prelu",
                                                      "gated",
                                                      "gru_cell",
                                                      "gamma_sample",
                                                      "beta_sample",
                                                      "dirichlet_sample",
                                                      "dirichlet_sample_of_4",
                                                      "lgamma",
                                                      "digamma",
                                                      "beta_cdf"};
    for (int i = 0; i < LENGTH(beside_pytorch_only); i++)
        if (strcmp(name, beside_pytorch_only[i]) == 0)
            return true;
    for (call_form form = 0; (form = next_call(form, is_measured));)
        if (strcmp(name, sg_impl_describe(form)->name) == 0)
            return true;
    sg_activation act;
    return sg_activation_by_name(name, &act) == SG_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: speed REGIMES [NAME...]\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 2; i < argc; i++) {
        if (!is_known(argv[i])) {
            fprintf(stderr,
                    "speed: %s is neither an activation nor a measured call, such as beta_grad\n",
                    argv[i]);
            return EXIT_FAILURE;
        }
    }
    choose_thread_counts();
    print_heading();
    measure_calls(argv[1], argv + 2);
    measure_activations(argv + 2);
    return EXIT_SUCCESS;
}
