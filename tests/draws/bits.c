/* A draw depends on the seed, its index and its shapes, and on nothing else. */
#include "tests/support/draws.h"
#include "tests/support/header_wrappers.h"
#include "tests/support/operations.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>

/* The lines for philox4x32 with 10 rounds in Random123's tests/kat_vectors. */
static void test_known_answers(void)
{
    static const struct {
        uint32_t counter[4], key[2], answer[4];
    } cases[] = {
        {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff},
         {0xffffffff, 0xffffffff},
         {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         {0xa4093822, 0x299f31d0},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        const uint32_t *counter = cases[i].counter, *key = cases[i].key;
        uint64_t seed = key[0] | (uint64_t)key[1] << 32;
        uint64_t index = counter[0] | (uint64_t)counter[1] << 32;
        sg_impl_random_bits_f32 narrow =
            sg_impl_philox_f32(seed, sg_impl_indices_from_f32(index), counter[2], counter[3]);
        sg_impl_random_bits_f64 wide =
            sg_impl_philox_f64(seed, sg_impl_indices_from_f64(index), counter[2], counter[3]);
        bool right = true;
        for (int j = 0; j < 4; j++)
            right =
                right && narrow.part[j] == cases[i].answer[j] && wide.part[j] == cases[i].answer[j];
        tap_ok(right, "Philox4x32-10 gives its published answer for the key %08" PRIx32, key[0]);
    }
}

static bool computes_in_f64(const draw_call *call)
{
    bool found = false;
    for (int i = 0; i < DRAW_OPERANDS; i++)
        found = found || call->tensors[i].dtype == SG_F64;
    return found;
}

#define WRAPPER static
SG_IMPL_DRAW_CALLS(WRAP_DRAW)

/* x and its log. Unless the log is wanted, the header gets NULL for it. */
static void draw_by_header(const draw_call *call, int64_t element, bool with_log, double drawn[2])
{
#define IN_F32_wide(name) wrap_##name##_in_f32
#define IN_F32_f64(name) wrap_##name##_f32
#define FORMS(name, support, options, precision, ...)                                              \
    [SG_IMPL_CALL_##name] = {wrap_##name##_f32, IN_F32_##precision(name), wrap_##name##_f64},
    static header_wrapper *const wrappers[][3] = {SG_IMPL_DRAW_CALLS(FORMS)};
    double arguments[MAX_ARGUMENTS] = {0};
    for (int k = 0; k < sg_impl_describe(call->kind)->input_count; k++)
        arguments[k] = tensor_get(&call->tensors[k], draws_output(call), element);
    header_input given = {arguments, (const double[]){-0.0, -0.0}, with_log ? 3 : 1,
                          .seed = call->generator.seed,
                          .index = call->generator.offset + (uint64_t)element};
    wrappers[call->kind][computes_in_f64(call) ? 2 : draws_context != NULL](&given, drawn);
}

/* The same call on dense tensors of the type that it computes in. */
static draw_call plain_version(const draw_call *call)
{
    const sg_tensor *out = draws_output(call);
    int64_t count = tensor_count(out), width = out->ndim ? out->shape[out->ndim - 1] : 1;
    draw_call plain =
        draws_new(call->kind, computes_in_f64(call) ? SG_F64 : SG_F32, count / width, width);
    plain.generator = call->generator;
    for (int operand = 0; operand < DRAWN_X; operand++) {
        const sg_tensor *shape = &plain.tensors[operand];
        for (int64_t i = 0; shape->dtype && i < count; i++)
            tensor_set(shape, shape, i, tensor_get(&call->tensors[operand], out, i));
    }
    return plain;
}

/* Rounds and clamps the outputs of `plain` as the dtypes of `call` would. */
static void store_as(const draw_call *call, const draw_call *plain)
{
    for (int operand = DRAWN_X; operand <= DRAWN_LOG; operand++) {
        const sg_tensor *out = &plain->tensors[operand];
        sg_dtype dtype = call->tensors[operand].dtype;
        for (int64_t i = 0; dtype && i < tensor_count(out); i++) {
            double value = tensor_get(out, out, i);
            if (operand == DRAWN_X)
                value = draws_clamp(call->kind, dtype, value);
            tensor_set(out, out, i, element_round(dtype, value));
        }
    }
}

static bool equals_header(const draw_call *call)
{
    draw_call right = plain_version(call);
    for (int64_t i = 0; i < tensor_count(&right.tensors[DRAWN_X]); i++) {
        double drawn[2];
        draw_by_header(call, i, true, drawn);
        for (int k = DRAWN_X; k <= sampler_last_output(call->kind); k++)
            tensor_set(&right.tensors[k], &right.tensors[k], i, drawn[k - DRAWN_X]);
    }
    store_as(call, &right);
    bool agrees = draws_agree(call, &right, 0);
    draws_free(&right);
    return agrees;
}

static bool equals_plain_version(const draw_call *call)
{
    draw_call right = plain_version(call);
    draws_run(&right, draws_context);
    store_as(call, &right);
    bool agrees = draws_agree(call, &right, 0);
    draws_free(&right);
    return agrees;
}

static void test_layouts(sampler kind, random_state *rng)
{
    bool has_header = !sampler_is_on_rows(kind), agrees = true;
    for (int trial = 0; agrees && trial < 200; trial++) {
        draw_call call = draws_new_random(kind, trial % 4 ? 200 : 3000, rng);
        draws_run(&call, draws_context);
        agrees = has_header ? equals_header(&call) : equals_plain_version(&call);
        draws_free(&call);
    }
    tap_ok(agrees, "%s on any layout and dtypes gives the bits of %s%s", sampler_name(kind),
           has_header ? "the header" : "a dense call",
           draws_context ? ", accumulating in f32" : "");
}

/* Rows [first, first + count) of a dense call. It shares the shapes, and has its own outputs. */
static bool shard_equals_slice(const draw_call *whole, int64_t first, int64_t count, bool by_extra)
{
    const sg_tensor *out = &whole->tensors[DRAWN_X];
    int64_t width = out->shape[1];
    draw_call shard = draws_new(whole->kind, out->dtype, count, width);
    for (int i = 0; i < DRAWN_X && whole->tensors[i].dtype; i++)
        shard.tensors[i].data = tensor_element(&whole->tensors[i], out, first * width);
    uint64_t skipped = (uint64_t)(first * width);
    shard.generator = whole->generator;
    if (by_extra)
        shard.generator.extra_offset = &skipped;
    else
        shard.generator.offset += skipped;
    draws_run(&shard, draws_context);
    bool agrees = draws_agree(&shard, whole, first * width);
    draws_free(&shard);
    return agrees;
}

static void test_shards(sampler kind, sg_dtype dtype, random_state *rng)
{
    enum { ROWS = 40, WIDTH = 37, MIDWAY = 701 };
    const uint64_t offsets[] = {0, (UINT64_C(1) << 32) - MIDWAY, 0 - (uint64_t)MIDWAY};
    bool agrees = true;
    for (int i = 0; i < LENGTH(offsets); i++) {
        draw_call whole = draws_new(kind, dtype, ROWS, WIDTH);
        whole.generator = (sg_generator){.seed = random_bits(rng), .offset = offsets[i]};
        draws_fill_shapes(&whole, rng);
        draws_run(&whole, draws_context);
        agrees = agrees && (sampler_is_on_rows(kind) || equals_header(&whole));
        for (int64_t first = 1, count = 1; first + count <= ROWS; first += count++)
            agrees = agrees && shard_equals_slice(&whole, first, count, count % 2);
        draws_free(&whole);
    }
    tap_ok(agrees, "%s in %s: a shard at its offset equals the slice, across 2^32 and 2^64",
           sampler_name(kind), draws_format_name(dtype));
}

static sg_context *on_threads(int threads)
{
    sg_context *base = context_with_threads(threads);
    if (draws_context == NULL)
        return base;
    sg_context *in_f32 = new_context_in_f32(base);
    sg_context_destroy(base);
    return in_f32;
}

static void test_threads_and_in_place(sampler kind, int64_t rows, int64_t width, random_state *rng)
{
    draw_call alone = draws_new(kind, SG_F32, rows, width);
    draws_fill_shapes(&alone, rng);
    sg_context *one = on_threads(1), *many = on_threads(5);
    draws_run(&alone, one);

    bool agrees = true;
    for (int target = DRAWN_X; target <= sampler_last_output(kind) + 1; target++) {
        draw_call shared = plain_version(&alone);
        if (target <= sampler_last_output(kind))
            shared.tensors[target] = shared.tensors[SHAPE_A];
        draws_run(&shared, many);
        agrees = agrees && draws_agree(&shared, &alone, 0);
        draws_free(&shared);
    }
    tap_ok(agrees,
           "%s of %" PRId64 " by %" PRId64 " in %s is the same on five threads, and in place",
           sampler_name(kind), rows, width, draws_format_name(SG_F32));
    sg_context_destroy(one);
    sg_context_destroy(many);
    draws_free(&alone);
}

static void test_header_without_log(sampler kind, sg_dtype dtype)
{
    draw_call call = draws_new(kind, dtype, 1, 1);
    draws_set_shapes(&call, 2, 4);
    double alone[2], both[2];
    draw_by_header(&call, 0, false, alone);
    draw_by_header(&call, 0, true, both);
    tap_ok(alone[0] == both[0], "the header's %s in %s takes NULL for the log", sampler_name(kind),
           draws_format_name(dtype));
    draws_free(&call);
}

static void test_samplers(void)
{
    random_state rng = random_seeded(5);
    sg_dtype widest = draws_context == NULL ? SG_F64 : SG_F32;
    for (sampler kind = 0; (kind = next_call(kind, is_draw));) {
        test_layouts(kind, &rng);
        for (sg_dtype dtype = SG_F32; dtype <= widest; dtype++) {
            test_shards(kind, dtype, &rng);
            if (!sampler_is_on_rows(kind) && sampler_last_output(kind) == DRAWN_LOG)
                test_header_without_log(kind, dtype);
        }
        test_threads_and_in_place(kind, 1500, 7, &rng);
        if (sampler_is_on_rows(kind)) {
            test_threads_and_in_place(kind, 40, 700, &rng);
            test_threads_and_in_place(kind, 2, 20011, &rng);
            test_threads_and_in_place(kind, 1, (1 << 18) + 3, &rng);
        }
    }
}

int main(void)
{
    test_known_answers();
    test_samplers();
    draws_with_f32_accumulation(test_samplers);
    return tap_finish();
}
