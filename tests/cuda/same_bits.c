/* Every operation gives the CPU's bits on CUDA, and writes nothing else. */
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

#include <inttypes.h>
#include <string.h>

enum { DENSE_COLUMNS = CUDA_IS_SIMULATED ? 173 : 6007, RANDOM_LAYOUTS = 8, PACKET_BYTES = 16 };

static bool dense_tensors_match(const operation *op, const sg_context *ctx, random_state *rng)
{
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        mirrored_call call = mirror_dense(op, dtype, 3, operation_share(op, DENSE_COLUMNS), rng);
        if (random_one_in(rng, 3))
            mirror_in_place(&call, (int)random_integer(rng, 0, op->inputs - 1));
        if (!mirror_gives_cpu_bits(&call, ctx))
            return false;
    }
    return true;
}

/* Axes in any order and direction, with gaps. */
static sg_tensor random_view(const operation *op, int operand, const sg_tensor *whole,
                             random_state *rng)
{
    sg_tensor view = *whole;
    for (int axis = 0; axis < view.ndim && operand < op->inputs; axis++)
        if (random_one_in(rng, 4))
            view.shape[axis] = 1;
    operand_fit_shape(op, operand, whole, &view);

    int64_t stride = random_integer(rng, 1, 2);
    int fastest = (int)random_integer(rng, 0, view.ndim - 1);
    for (int i = 0; i < view.ndim; i++) {
        int axis = (fastest + i) % view.ndim;
        view.strides[axis] = random_one_in(rng, 4) ? -stride : stride;
        stride = stride * view.shape[axis] + random_integer(rng, 0, 1);
    }
    return view;
}

static sg_tensor random_shape(random_state *rng)
{
    static const int64_t longest[MAX_AXES] = {1200, 48, 12, 7, 4, 3, 3, 2};
    sg_tensor shaped = {.ndim = (int)random_integer(rng, 1, MAX_AXES)};
    for (int axis = 0; axis < shaped.ndim; axis++)
        shaped.shape[axis] = random_integer(rng, 2, longest[shaped.ndim - 1]);
    return shaped;
}

static operation with_random_options(operation op, random_state *rng)
{
    if (!operation_is_activation(&op))
        return operation_draw_options(&op, rng);
    op.act.accumulate = random_one_in(rng, 4) ? SG_F64 : SG_F32;
    op.act.nan_policy = random_one_in(rng, 2) ? SG_NAN_SUPPRESS : SG_NAN_PROPAGATE;
    op.act.result_scale = random_one_in(rng, 4) ? -0.3 : 1;
    op.act.prior_scale = random_one_in(rng, 4) ? 1.7 : 0;
    return op;
}

/* Half of the calls have no f64 operand, so that both precisions run. */
static bool random_layouts_match(const operation *op, const sg_context *ctx, random_state *rng)
{
    /* Each trial draws its own options, so the operations of one form share the work. */
    for (int trial = 0; trial < (op->tail ? 2 : RANDOM_LAYOUTS); trial++) {
        operation varied = with_random_options(*op, rng);
        sg_tensor shaped = random_shape(rng), views[MAX_TENSORS];
        for (int i = 0; i < varied.operands; i++) {
            views[i] = random_view(&varied, i, &shaped, rng);
            views[i].dtype = (sg_dtype)random_integer(rng, SG_F16, trial % 2 ? SG_F64 : SG_F32);
        }
        if (trial == 0)
            views[0] = views[op->inputs];
        mirrored_call call = mirror_views(&varied, views, NULL, rng);
        if (trial == 0)
            mirror_in_place(&call, 0);
        if (!mirror_gives_cpu_bits(&call, ctx))
            return false;
    }
    return true;
}

static bool vectors_match(const operation *op, const sg_context *ctx, sg_dtype dtype,
                          int64_t length, const int *offsets, random_state *rng)
{
    sg_tensor vector = sg_tensor_vector(NULL, dtype, length);
    mirrored_call call = mirror_views(op, (sg_tensor[]){vector, vector, vector}, offsets, rng);
    return mirror_gives_cpu_bits(&call, ctx);
}

/* Every head and tail of up to three packets, and arrays that just spill into another block. */
static bool edges_match(const operation *op, const sg_context *ctx, sg_dtype dtype,
                        random_state *rng)
{
    int packed = PACKET_BYTES / (int)dtype_size(dtype);
    bool match = true;
    for (int offset = 0; offset < packed; offset++) {
        const int alike[] = {offset, offset, offset}, unlike[] = {offset, 0, 1};
        for (int length = 1; length <= 3 * packed; length++)
            match = match && vectors_match(op, ctx, dtype, length, alike, rng);
        match = match && vectors_match(op, ctx, dtype, INT64_C(256) * packed, alike, rng) &&
                vectors_match(op, ctx, dtype, 1025, unlike, rng);
    }
    return match;
}

/* Every other run of `width`, in an array of three axes, to an output that is dense or alike. */
static mirrored_call mirror_slices(const operation *op, sg_dtype dtype, int64_t rows, int64_t width,
                                   bool dense_output, random_state *rng)
{
    sg_tensor dense = sg_tensor_dense(NULL, dtype, 3, (int64_t[]){2, rows, width});
    sg_tensor sliced = {NULL, dtype, 3, {2, rows, width}, {(2 * rows + 1) * width, 2 * width, 1}};
    sg_tensor views[] = {sliced, dense, dense};
    views[op->inputs] = dense_output ? dense : sliced;
    return mirror_views(op, views, NULL, rng);
}

static bool slices_match(const operation *op, const sg_context *ctx, sg_dtype dtype,
                         random_state *rng)
{
    watch_kernels("dense");
    mirrored_call gathered = mirror_slices(op, dtype, 37, 72, true, rng);
    mirrored_call scattered = mirror_slices(op, dtype, 37, 72, false, rng);
    mirrored_call ragged = mirror_slices(op, dtype, 37, 71, true, rng);
    bool match = mirror_gives_cpu_bits(&gathered, ctx);
    match &= mirror_gives_cpu_bits(&scattered, ctx);
    match &= mirror_gives_cpu_bits(&ragged, ctx);
    return match && (!CUDA_IS_SIMULATED || watched_launches() == 2);
}

/* The array is long enough for a table, and begins with every bit pattern. */
static bool table_matches(operation op, const sg_context *ctx, sg_dtype dtype, bool in_place,
                          random_state *rng)
{
    enum { ELEMENTS = (CUDA_IS_SIMULATED ? 3 << 16 : 1 << 25) + 1003 };
    mirrored_call call = mirror_dense(&op, dtype, 1, ELEMENTS, rng);
    for (uint32_t bits = 0; bits < 1 << 16; bits++)
        ((uint16_t *)call.on_host[0].data)[bits] = (uint16_t)bits;
    if (in_place)
        mirror_in_place(&call, op.inputs - 1);
    watch_kernels("look_up");
    return mirror_gives_cpu_bits(&call, ctx) &&
           (!CUDA_IS_SIMULATED || watched_launches() == !in_place);
}

static void test_tables(const sg_context *ctx, random_state *rng)
{
    operation forward = operation_named(CALL_FORWARD, "gelu");
    operation backward = operation_named(CALL_BACKWARD, "gelu");
    operation flat = operation_named(CALL_BACKWARD, "soft_relu");
    tap_ok(table_matches(forward, ctx, SG_F16, false, rng) &&
               table_matches(forward, ctx, SG_BF16, false, rng),
           "a table of values gives the CPU's bits");
    tap_ok(table_matches(backward, ctx, SG_BF16, false, rng) &&
               table_matches(flat, ctx, SG_F16, false, rng),
           "a table of slopes gives the CPU's bits, on flat pieces too");
    tap_ok(table_matches(backward, ctx, SG_BF16, true, rng),
           "a table does not overwrite the input of a call in place");
    mirrored_call sliced =
        mirror_slices(&forward, SG_BF16, CUDA_IS_SIMULATED ? 70 : 1 << 14, 1032, true, rng);
    tap_ok(mirror_gives_cpu_bits(&sliced, ctx), "a table serves sliced rows");
}

static bool dense_options_match(const operation *op, const sg_context *ctx, sg_dtype dtype,
                                random_state *rng)
{
    operation in_f64 = *op, scaled = *op, blended = *op;
    in_f64.act.accumulate = SG_F64;
    scaled.act.result_scale = 0.3;
    blended.act.prior_scale = 1;
    return vectors_match(&in_f64, ctx, dtype, 2051, NULL, rng) &&
           vectors_match(&scaled, ctx, dtype, 2051, NULL, rng) &&
           vectors_match(&blended, ctx, dtype, 2051, NULL, rng);
}

/* Values with these top 16 bits, on or beside a tie of f16 or bf16. In f64 some are so near that
 * rounding through f32 would land on it. */
static double near_tie(uint32_t top, random_state *rng)
{
    static const uint32_t bottoms[] = {0x0fff, 0x1000, 0x1001, 0x3000, 0x7fff, 0x8000, 0x8001};
    uint32_t bits = top << 16 | bottoms[random_integer(rng, 0, LENGTH(bottoms) - 1)];
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * (1 + 0x1p-40 * (double)random_integer(rng, -1, 1));
}

/* Far out, softplus has slope 1, and its backward pass only converts dy. */
static bool conversions_match(const sg_context *ctx, sg_dtype from, sg_dtype to, random_state *rng)
{
    enum { PATTERNS = 1 << 16 };
    operation op = operation_named(CALL_BACKWARD, "softplus");
    sg_tensor in = sg_tensor_vector(NULL, from, PATTERNS);
    sg_tensor out = sg_tensor_vector(NULL, to, PATTERNS);
    mirrored_call call = mirror_views(&op, (sg_tensor[]){in, in, out}, NULL, rng);
    for (uint32_t bits = 0; bits < PATTERNS; bits++) {
        tensor_set(&call.on_host[0], &out, bits, 100);
        if (dtype_size(from) == 2)
            ((uint16_t *)call.on_host[1].data)[bits] = (uint16_t)bits;
        else
            tensor_set(&call.on_host[1], &out, bits, near_tie(bits, rng));
    }
    return mirror_gives_cpu_bits(&call, ctx);
}

/* Only f64 shows a change in the order of a sum. */
static bool rows_match(const sg_context *ctx, call_form form, int64_t rows, int64_t width,
                       random_state *rng)
{
    operation op = operation_make(form, NULL);
    op = operation_with_options(&op, SG_CDF, (sg_variate)random_integer(rng, SG_X, SG_LOG_X));
    mirrored_call call = mirror_dense(&op, SG_F64, rows, width, rng);
    if (width % 2 == 1)
        mirror_in_place(&call, op.inputs - 1);
    return mirror_gives_cpu_bits(&call, ctx);
}

/* Which launches a long row takes depends on whether its value is wanted. */
static bool row_outputs_match(const sg_context *ctx, call_form form, random_state *rng)
{
    operation op = operation_make(form, NULL);
    bool match = true;
    for (unsigned wanted = 1; match && wanted < op.wanted; wanted++) {
        operation fewer = operation_with_outputs(&op, wanted);
        mirrored_call few = mirror_dense(&fewer, SG_F32, 40, 3, rng);
        mirrored_call many = mirror_dense(&fewer, SG_F32, 2, 600, rng);
        match = mirror_gives_cpu_bits(&few, ctx);
        match &= mirror_gives_cpu_bits(&many, ctx);
    }
    return match;
}

static void test_rows(const sg_context *ctx, random_state *rng)
{
    /* Rows that share a warp, that have one each, and that are cut. The last few take many chunks
     * in each warp, and would take the simulator too long. */
    static const int64_t shapes[][2] = {
        {300, 1},  {300, 2},   {101, 3},     {50, 11},    {37, 16},    {19, 17},
        {19, 31},  {19, 32},   {19, 33},     {9, 511},    {9, 512},    {9, 513},
        {3, 3000}, {2, 40001}, {8200, 1537}, {700, 9001}, {1, 3000001}};
    for (int i = 0; i < LENGTH(shapes); i++) {
        if (CUDA_IS_SIMULATED && shapes[i][0] * shapes[i][1] > 100000)
            continue;
        bool match = true;
        for (call_form form = 0; (form = next_call(form, is_row_function));)
            match = match && rows_match(ctx, form, shapes[i][0], shapes[i][1], rng);
        tap_ok(match, "%" PRId64 " rows of %" PRId64 " are summed in the CPU's order", shapes[i][0],
               shapes[i][1]);
    }
    for (call_form form = 0; (form = next_call(form, has_row_value));)
        tap_ok(row_outputs_match(ctx, form, rng), "%s gives the CPU's bits for any of its outputs",
               operation_make(form, NULL).name);
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    for (const operation *op = all_operations(); op->form; op++) {
        random_state rng = random_for(op);
        tap_ok(dense_tensors_match(op, ctx, &rng) && random_layouts_match(op, ctx, &rng),
               "%s gives the CPU's bits in every dtype, dense and strided", op->name);
    }

    random_state rng = random_seeded(1);
    operation forward = operation_named(CALL_FORWARD, "softplus");
    operation backward = operation_named(CALL_BACKWARD, "softplus");
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        tap_ok(edges_match(&forward, ctx, dtype, &rng) && edges_match(&backward, ctx, dtype, &rng),
               "%s arrays may start and end anywhere in a packet", dtype_name(dtype));
        tap_ok(slices_match(&forward, ctx, dtype, &rng) &&
                   slices_match(&backward, ctx, dtype, &rng),
               "sliced %s rows move in packets, if they are whole ones", dtype_name(dtype));
        tap_ok(dense_options_match(&backward, ctx, dtype, &rng),
               "dense %s arrays honour accumulate and the scales", dtype_name(dtype));
    }
    for (sg_dtype dtype = SG_F16; dtype <= SG_BF16; dtype++)
        tap_ok(conversions_match(ctx, dtype, dtype, &rng) &&
                   conversions_match(ctx, dtype, SG_F32, &rng) &&
                   conversions_match(ctx, SG_F32, dtype, &rng) &&
                   conversions_match(ctx, SG_F64, dtype, &rng),
               "%s is widened and rounded as on the CPU", dtype_name(dtype));
    test_tables(ctx, &rng);
    test_rows(ctx, &rng);
    sg_context_destroy(ctx);
    return tap_finish();
}
