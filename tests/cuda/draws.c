/* Draws on a device have the CPU's bits, and a replayed graph can draw afresh. */
#include "tests/cuda/mirror.h"
#include "tests/support/tap.h"

#include "tests/support/draws.h"

#include <inttypes.h>
#include <string.h>

/* The same call, on a copy of its memory. */
static draw_call upload(const draw_call *call)
{
    draw_call copy = *call;
    for (int i = 0; i < DRAW_OPERANDS; i++) {
        if (call->memory[i] == NULL)
            continue;
        MUST(cudaMalloc((void **)&copy.memory[i], (size_t)call->bytes[i]));
        copy_now(copy.memory[i], call->memory[i], call->bytes[i]);
        copy.tensors[i].data = copy.memory[i] + ((char *)call->tensors[i].data - call->memory[i]);
    }
    return copy;
}

static void free_on_device(const draw_call *call)
{
    for (int i = 0; i < DRAW_OPERANDS; i++)
        if (call->memory[i] != NULL)
            MUST(cudaFree(call->memory[i]));
}

/* Compares whole allocations, to show stray writes too. */
static bool holds_same_bytes(const draw_call *on_device, const draw_call *on_host)
{
    bool same = true;
    for (int i = 0; same && i < DRAW_OPERANDS; i++) {
        if (on_host->memory[i] == NULL)
            continue;
        char *bytes = allocate(on_host->bytes[i], 1);
        copy_now(bytes, on_device->memory[i], on_host->bytes[i]);
        same = memcmp(bytes, on_host->memory[i], (size_t)on_host->bytes[i]) == 0;
        free(bytes);
    }
    if (!same)
        draws_describe(on_host);
    return same;
}

/* Frees the call. */
static bool matches(draw_call call, const sg_context *ctx, const sg_context *on_cpu, int in_place)
{
    draw_call on_device = upload(&call);
    if (in_place) {
        call.tensors[in_place] = call.tensors[SHAPE_A];
        on_device.tensors[in_place] = on_device.tensors[SHAPE_A];
    }
    draws_run(&on_device, ctx);
    draws_run(&call, on_cpu);
    bool same = holds_same_bytes(&on_device, &call);
    free_on_device(&on_device);
    draws_free(&call);
    return same;
}

static bool gives_cpu_bits(draw_call call, const sg_context *ctx, int in_place)
{
    return matches(call, ctx, NULL, in_place);
}

static draw_call dense_call(sampler kind, sg_dtype dtype, int64_t rows, int64_t width,
                            random_state *rng)
{
    draw_call call = draws_new(kind, dtype, rows, width);
    call.generator = (sg_generator){.seed = random_bits(rng), .offset = UINT32_MAX - 50};
    draws_fill_shapes(&call, rng);
    return call;
}

static void test_layouts(sampler kind, const sg_context *ctx, random_state *rng)
{
    bool same = true;
    for (int trial = 0; same && trial < 60; trial++)
        same = gives_cpu_bits(draws_new_random(kind, 600, rng), ctx, 0);
    tap_ok(same, "%s gives the CPU's bits on any layout and dtypes", sampler_name(kind));
}

static void test_width(sampler kind, int64_t width, const sg_context *ctx, random_state *rng)
{
    int64_t rows = 2 + 200 / width;
    tap_ok(gives_cpu_bits(dense_call(kind, SG_F32, rows, width, rng), ctx, DRAWN_X) &&
               gives_cpu_bits(dense_call(kind, SG_F64, rows, width, rng), ctx,
                              sampler_last_output(kind)),
           "%s gives the CPU's bits in place, %" PRId64 " wide", sampler_name(kind), width);
}

/* Enough for the longest tiles, on one multiprocessor or on 132. */
static void test_full_tiles(sampler kind, const sg_context *ctx, random_state *rng)
{
    enum { ROWS = CUDA_IS_SIMULATED ? 420 : 55000, WIDTH = 20 };
    tap_ok(gives_cpu_bits(dense_call(kind, SG_F32, ROWS, WIDTH, rng), ctx, DRAWN_X) &&
               gives_cpu_bits(dense_call(kind, SG_F64, ROWS, WIDTH, rng), ctx, 0),
           "%s gives the CPU's bits in full tiles", sampler_name(kind));

    sg_context *in_f32 = new_context_in_f32(ctx), *on_cpu = new_context_in_f32(NULL);
    tap_ok(matches(dense_call(kind, SG_F32, ROWS, WIDTH, rng), in_f32, on_cpu, DRAWN_X) &&
               matches(dense_call(kind, SG_BF16, 2, 4200, rng), in_f32, on_cpu, 0),
           "%s gives the CPU's bits in f32 arithmetic", sampler_name(kind));
    sg_context_destroy(in_f32);
    sg_context_destroy(on_cpu);
}

static void test_bad_shape(sampler kind, const sg_context *ctx, random_state *rng)
{
    enum { ROWS = 3, WIDTH = 40, PLACE = WIDTH + 7 };
    draw_call call = dense_call(kind, SG_F32, ROWS, WIDTH, rng);
    ((float *)call.memory[SHAPE_A])[PLACE] =
        sg_impl_describe(kind)->inputs[0].domain == SG_IMPL_DOMAIN_LOCATION ? NAN : -1;
    draw_call on_device = upload(&call);
    draws_run(&on_device, ctx);
    float x[ROWS * WIDTH];
    copy_now(x, on_device.memory[DRAWN_X], sizeof x);
    bool right = true;
    for (int i = 0; i < ROWS * WIDTH; i++)
        right =
            right && (isnan(x[i]) != 0) == (sampler_is_on_rows(kind) ? i / WIDTH == 1 : i == PLACE);
    tap_ok(right, "%s gives NaN for a bad shape, and only there", sampler_name(kind));
    free_on_device(&on_device);
    draws_free(&call);
}

static void test_replay(sampler kind, random_state *rng)
{
    enum { ROWS = 2, WIDTH = 1100, REPLAYS = 3 };
    cudaStream_t stream = NULL;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    sg_context *ctx = cuda_context_or_skip(stream);
    uint64_t *counter = NULL;
    MUST(cudaMalloc((void **)&counter, sizeof *counter));
    draw_call call = dense_call(kind, SG_F32, ROWS, WIDTH, rng), on_device = upload(&call);
    on_device.generator.extra_offset = counter;

    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    draws_run(&on_device, ctx);
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));

    bool same = true;
    for (uint64_t replay = 0; same && replay < REPLAYS; replay++) {
        uint64_t extra = replay * ROWS * WIDTH;
        copy_now(counter, &extra, sizeof extra);
        MUST(cudaGraphLaunch(executable, stream));
        MUST(cudaStreamSynchronize(stream));
        call.generator.offset = on_device.generator.offset + extra;
        draws_run(&call, NULL);
        same = holds_same_bytes(&on_device, &call);
    }
    tap_ok(same, "%s in a graph reads its extra offset at each replay", sampler_name(kind));

    MUST(cudaGraphExecDestroy(executable));
    MUST(cudaGraphDestroy(graph));
    MUST(cudaStreamDestroy(stream));
    MUST(cudaFree(counter));
    sg_context_destroy(ctx);
    free_on_device(&on_device);
    draws_free(&call);
}

static void test_offset_out_of_reach(sampler kind, const sg_context *ctx, random_state *rng)
{
    int reads_any_page = 0;
    MUST(cudaDeviceGetAttribute(&reads_any_page, cudaDevAttrPageableMemoryAccess, 0));
    if (reads_any_page) {
        tap_skip("this device reads any page", "an extra offset out of reach is refused");
        return;
    }
    const uint64_t on_host = 0;
    draw_call call = dense_call(kind, SG_F32, 2, 3, rng), on_device = upload(&call);
    on_device.generator.extra_offset = &on_host;
    tap_ok(draws_call(&on_device, ctx) == SG_BAD_ARGUMENT &&
               strstr(sg_last_error(), "extra_offset: is in pageable host memory") &&
               holds_same_bytes(&on_device, &call),
           "%s refuses an extra offset that the device cannot reach", sampler_name(kind));
    free_on_device(&on_device);
    draws_free(&call);
}

int main(void)
{
    sg_context *ctx = cuda_context_or_skip(NULL);
    random_state rng = random_seeded(3);
    for (sampler kind = 0; (kind = next_call(kind, is_draw));) {
        test_layouts(kind, ctx, &rng);
        test_width(kind, 3, ctx, &rng);
        test_full_tiles(kind, ctx, &rng);
        test_bad_shape(kind, ctx, &rng);
        test_replay(kind, &rng);
        test_offset_out_of_reach(kind, ctx, &rng);
        const int64_t widths[] = {1, 2, 17, 32, 33, 512, 513, 1536, 1792, 2100, 4200};
        for (int i = 0; sampler_is_on_rows(kind) && i < LENGTH(widths); i++)
            test_width(kind, widths[i], ctx, &rng);
    }
    sg_context_destroy(ctx);
    return tap_finish();
}
