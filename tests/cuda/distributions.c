/* However a block shares out the elements of a distribution's call, and in each arithmetic, the
 * bits are the CPU's. */
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

#include <specgrad/impl/chained.h>

/* Enough elements for the longest tiles, on one multiprocessor or on 132, and then a short one. */
enum { FULL_TILES = CUDA_IS_SIMULATED ? 8300 : 1100000 };

typedef struct {
    const char *name;
    sg_dtype dtype;
    const sg_context *on_device, *on_cpu;
} arithmetic;

static bool gives_cpu_bits(mirrored_call *call, const arithmetic *in)
{
    mirror_upload(call, NULL);
    operation_run(&call->op, in->on_device, call->on_device);
    MUST(cudaStreamSynchronize(NULL));
    operation_run(&call->op, in->on_cpu, call->on_host);
    bool agrees = mirror_agrees(call);
    mirror_free(call);
    return agrees;
}

static bool is_elementwise(const sg_impl_call *c)
{
    return is_function(c) && !is_along_rows(c);
}

/* The inputs from `first_shared` on are the same in every row. */
static mirrored_call mirror_shared(const operation *op, sg_dtype dtype, int64_t rows,
                                   int64_t columns, int first_shared, random_state *rng)
{
    sg_tensor views[MAX_TENSORS];
    for (int i = 0; i < op->operands; i++) {
        int64_t shape[] = {i >= first_shared && i < op->inputs ? 1 : rows, columns};
        views[i] = sg_tensor_dense(NULL, dtype, 2, shape);
    }
    return mirror_views(op, views, NULL, rng);
}

/* The inputs reach every method, so tiles are sorted, and some estimates fail. */
static bool full_tiles_match(const operation *op, const arithmetic *in, random_state *rng)
{
    mirrored_call call = mirror_dense(op, in->dtype, 1, FULL_TILES, rng);
    mirror_in_place(&call, op->inputs - 1);
    return gives_cpu_bits(&call, in);
}

/* Where every input is shared, one method serves all and nothing is sorted. */
static bool shared_parameters_match(const operation *op, const arithmetic *in, random_state *rng)
{
    static const int64_t periods[] = {1, 7, 300};
    bool match = true;
    for (int i = 0; match && i < LENGTH(periods); i++) {
        int first_shared = (int)random_integer(rng, 0, op->inputs / 2);
        mirrored_call call = mirror_shared(op, in->dtype, FULL_TILES / 4 / periods[i], periods[i],
                                           first_shared, rng);
        inputs_fill_tame(op, call.on_host, rng);
        match = gives_cpu_bits(&call, in);
    }
    return match;
}

static bool mixed_dtypes_match(const operation *op, const arithmetic *in, random_state *rng)
{
    sg_tensor views[MAX_TENSORS];
    for (int i = 0; i < op->operands; i++) {
        sg_dtype dtype = (sg_dtype)random_integer(rng, SG_F16, in->dtype);
        views[i] =
            (sg_tensor){NULL, dtype, 2, {30, operand_is_row_value(op, i) ? 1 : 37}, {41, -1}};
    }
    mirrored_call call = mirror_views(op, views, NULL, rng);
    return gives_cpu_bits(&call, in);
}

/* Teams of each size, several pieces to a row, and rows that are cut. */
static bool rows_match(const operation *op, const arithmetic *in, random_state *rng)
{
    static const int64_t shapes[][2] = {{1100, 1}, {700, 3}, {90, 7},   {50, 13}, {120, 20},
                                        {9, 50},   {7, 129}, {5, 1100}, {2, 8300}};
    bool match = true;
    for (int i = 0; match && i < LENGTH(shapes); i++) {
        mirrored_call call = mirror_dense(op, in->dtype, shapes[i][0], shapes[i][1], rng);
        if (shapes[i][1] > 1000)
            inputs_fill_tame(op, call.on_host, rng);
        match = gives_cpu_bits(&call, in);
    }
    return match;
}

/* The estimate of a divergence fails where the two rows are alike. */
static bool long_rows_are_mended(const arithmetic *in, random_state *rng)
{
    enum { ROWS = 3, WIDTH = 4200 };
    operation op = operation_make(SG_IMPL_CALL_dirichlet_kl, NULL);
    mirrored_call call = mirror_dense(&op, in->dtype, ROWS, WIDTH, rng);
    inputs_fill_tame(&op, call.on_host, rng);
    const sg_tensor *p = &call.on_host[0], *q = &call.on_host[1];
    for (int64_t index = WIDTH + 1; index < INT64_C(2) * WIDTH; index++)
        tensor_set(q, q, index, tensor_get(p, p, index));
    return gives_cpu_bits(&call, in);
}

static void run_chained(const operation *op, const sg_context *ctx, const sg_tensor *operands,
                        const sg_tensor *chain)
{
    const sg_tensor *tensors[MAX_TENSORS + 3] = {0};
    /* A row's value is the last operand, and is left out. */
    int skipped = operation_is_on_rows(op);
    for (int i = 0; i < op->operands - skipped; i++)
        tensors[i < op->inputs ? i : i + 2 + skipped] = &operands[i];
    tensors[op->inputs] = &chain[0];
    if (op->call->topic == SG_IMPL_TOPIC_DENSITY && takes_variate(op->call)) {
        tensors[op->inputs + 1] = &chain[1];
        tensors[op->operands + 2] = &chain[2];
    }
    if (sg_impl_chained(ctx, op->form, SG_CDF, SG_X, tensors) != SG_OK)
        tap_bail_out("%s", sg_last_error());
}

/* A call of two inputs and an output lends its memory to the upstream gradient, the kept log and
 * the residual. Half of the draws are at the floor, where their logs count. */
static bool chain_matches(const operation *op, const arithmetic *in, random_state *rng)
{
    enum { ROWS = 40, COLUMNS = 33 };
    operation lender = operation_make(SG_IMPL_CALL_gamma_grad, NULL);
    sg_tensor whole = sg_tensor_dense(NULL, SG_F32, 2, (int64_t[]){ROWS, COLUMNS});
    sg_tensor of_rows = sg_tensor_dense(NULL, SG_F32, 2, (int64_t[]){ROWS, 1});
    sg_tensor views[] = {operation_is_on_rows(op) ? of_rows : whole, whole, whole};
    mirrored_call chain = mirror_views(&lender, views, NULL, rng);
    mirrored_call call = mirror_dense(op, SG_F32, ROWS, COLUMNS, rng);
    inputs_fill_tame(op, call.on_host, rng);
    for (int64_t index = 0; index < tensor_count(&whole); index += 2) {
        tensor_set(&call.on_host[0], &whole, index, 0x1p-100);
        tensor_set(&chain.on_host[1], &whole, index, random_uniform(rng, -300, -70));
    }

    mirror_upload(&call, NULL);
    mirror_upload(&chain, NULL);
    run_chained(op, in->on_device, call.on_device, chain.on_device);
    MUST(cudaStreamSynchronize(NULL));
    run_chained(op, in->on_cpu, call.on_host, chain.on_host);
    bool agrees = mirror_agrees(&call) && mirror_agrees(&chain);
    mirror_free(&call);
    mirror_free(&chain);
    return agrees;
}

static void test_call(call_form form, const arithmetic *in)
{
    operation op = operation_make(form, NULL);
    random_state rng = random_for(&op);
    if (is_elementwise(op.call)) {
        tap_ok(full_tiles_match(&op, in, &rng), "%s %s: full tiles, in place", op.name, in->name);
        tap_ok(shared_parameters_match(&op, in, &rng), "%s %s: parameters that many elements share",
               op.name, in->name);
    } else {
        tap_ok(rows_match(&op, in, &rng), "%s %s: rows of many lengths", op.name, in->name);
    }
    operation varied = operation_draw_options(&op, &rng);
    tap_ok(mixed_dtypes_match(&varied, in, &rng), "%s %s: strides and mixed dtypes", op.name,
           in->name);
    if (operation_is_graded(&op) && in->dtype == SG_F32)
        tap_ok(chain_matches(&op, in, &rng), "%s %s: with the chain rule", op.name, in->name);
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    sg_context *device_in_f32 = new_context_in_f32(ctx), *cpu_in_f32 = new_context_in_f32(NULL);
    const arithmetic each[] = {{"for f32", SG_F32, ctx, NULL},
                               {"in f32", SG_F32, device_in_f32, cpu_in_f32},
                               {"for f64", SG_F64, ctx, NULL}};

    random_state rng = random_seeded(1);
    for (const arithmetic *in = each; in < each + LENGTH(each); in++) {
        for (call_form form = 0; (form = next_call(form, is_function));)
            if (in->on_cpu == NULL || can_accumulate_in_f32(sg_impl_describe(form)))
                test_call(form, in);
        tap_ok(long_rows_are_mended(in, &rng), "%s, a long row's estimate may fail", in->name);
    }
    sg_context_destroy(cpu_in_f32);
    sg_context_destroy(device_in_f32);
    sg_context_destroy(ctx);
    return tap_finish();
}
