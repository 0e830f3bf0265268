#include "tests/support/draws.h"

#include "tests/support/tap.h"
#include "tests/support/tensors.h"
#include "tests/support/views.h"

#include <inttypes.h>

static const char *const operand_names[] = {"a", "b", "x", "log"};

const char *sampler_name(sampler kind)
{
    static const char *const names[] = {"gamma_sample", "beta_sample", "dirichlet_sample"};
    return names[kind];
}

double draws_floor(sg_dtype dtype)
{
    return dtype == SG_F64 ? 0x1p-1000 : dtype == SG_F16 ? 0x1p-14 : 0x1p-100;
}

double draws_ceiling(sampler kind, sg_dtype dtype)
{
    static const int digits[] = {[SG_F16] = 11, [SG_BF16] = 8, [SG_F32] = 24, [SG_F64] = 53};
    static const int range[] = {[SG_F16] = 16, [SG_BF16] = 128, [SG_F32] = 128, [SG_F64] = 1024};
    return ldexp(1 - ldexp(1, -digits[dtype]), kind == GAMMA_SAMPLER ? range[dtype] : 0);
}

static void give_memory(draw_call *call, int operand, view_span span)
{
    sg_tensor *tensor = &call->tensors[operand];
    int64_t size = dtype_size(tensor->dtype);
    call->bytes[operand] = span.length * size;
    call->memory[operand] = allocate(span.length, size);
    tensor->data = call->memory[operand] + span.first * size;
}

draw_call draws_new(sampler kind, sg_dtype dtype, int64_t rows, int64_t columns)
{
    draw_call call = {.kind = kind};
    for (int i = 0; i < DRAW_OPERANDS; i++) {
        if (i == SHAPE_B && kind != BETA_SAMPLER)
            continue;
        call.tensors[i] = sg_tensor_dense(NULL, dtype, 2, (int64_t[]){rows, columns});
        give_memory(&call, i, (view_span){rows * columns, 0});
    }
    return call;
}

draw_call draws_new_random(sampler kind, int64_t most_elements, random_state *rng)
{
    draw_call call = {.kind = kind};
    call.generator.seed = random_bits(rng);
    call.generator.offset = random_bits(rng);
    int ndim = (int)random_integer(rng, kind == DIRICHLET_SAMPLER, 4);
    sg_tensor shape = view_draw_shape(ndim, most_elements, rng);
    sg_dtype usual = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
    int64_t absent = random_integer(rng, DRAWN_X, DRAWN_LOG + 2);
    bool strided = !random_one_in(rng, 4);

    for (int i = 0; i < DRAW_OPERANDS; i++) {
        if (i == absent || (i == SHAPE_B && kind != BETA_SAMPLER))
            continue;
        sg_tensor *tensor = &call.tensors[i];
        *tensor = shape;
        tensor->dtype =
            random_one_in(rng, 4) ? (sg_dtype)random_integer(rng, SG_F16, SG_F64) : usual;
        if (i < DRAWN_X && random_one_in(rng, 2))
            view_shrink(tensor, rng);
        give_memory(&call, i, view_draw_strides(tensor, strided, strided && i < DRAWN_X, rng));
    }
    draws_fill_shapes(&call, rng);
    return call;
}

void draws_fill_shapes(const draw_call *call, random_state *rng)
{
    static const int least[] = {
        [SG_F16] = -24, [SG_BF16] = -133, [SG_F32] = -149, [SG_F64] = -1074};
    static const int most[] = {[SG_F16] = 14, [SG_BF16] = 126, [SG_F32] = 126, [SG_F64] = 1023};
    for (const sg_tensor *shape = call->tensors; shape <= &call->tensors[SHAPE_B]; shape++) {
        for (int64_t i = 0; shape->dtype && i < tensor_count(shape); i++) {
            /* A huge shape in every row would hide the other components of a Dirichlet. */
            int64_t exponent = random_one_in(rng, call->kind == DIRICHLET_SAMPLER ? 500 : 10)
                                   ? random_integer(rng, least[shape->dtype], most[shape->dtype])
                                   : random_integer(rng, -8, 6);
            tensor_set(shape, shape, i, ldexp(1 + random_unit(rng), (int)exponent));
        }
    }
}

void draws_set_shape(const draw_call *call, int operand, double value)
{
    const sg_tensor *shape = &call->tensors[operand];
    if (shape->dtype) {
        tensor_set(shape, shape, 0, value);
        tensor_tile(shape, 1);
    }
}

static const sg_tensor *present(const draw_call *call, int operand)
{
    return call->tensors[operand].dtype ? &call->tensors[operand] : NULL;
}

const sg_tensor *draws_output(const draw_call *call)
{
    return present(call, DRAWN_X) ? present(call, DRAWN_X) : present(call, DRAWN_LOG);
}

sg_status draws_call(const draw_call *call, const sg_context *ctx)
{
    const sg_tensor *a = present(call, SHAPE_A), *b = present(call, SHAPE_B);
    const sg_tensor *x = present(call, DRAWN_X), *log_x = present(call, DRAWN_LOG);
    if (call->kind == GAMMA_SAMPLER)
        return sg_gamma_sample(ctx, &call->generator, a, x, log_x);
    if (call->kind == BETA_SAMPLER)
        return sg_beta_sample(ctx, &call->generator, a, b, x, log_x);
    return sg_dirichlet_sample(ctx, &call->generator, a, x, log_x);
}

void draws_run(const draw_call *call, const sg_context *ctx)
{
    if (draws_call(call, ctx) != SG_OK) {
        draws_describe(call);
        tap_bail_out("%s was refused: %s", sampler_name(call->kind), sg_last_error());
    }
}

bool draws_agree(const draw_call *part, const draw_call *whole, int64_t first)
{
    for (int operand = DRAWN_X; operand <= DRAWN_LOG; operand++) {
        const sg_tensor *got = present(part, operand), *right = &whole->tensors[operand];
        for (int64_t i = 0; got && i < tensor_count(got); i++) {
            double value = tensor_get(got, got, i), wanted = tensor_get(right, right, first + i);
            if (!same_value(value, wanted)) {
                tap_diag("%s[%" PRId64 "] is %a, and should be %a", operand_names[operand], i,
                         value, wanted);
                draws_describe(part);
                return false;
            }
        }
    }
    return true;
}

void draws_describe(const draw_call *call)
{
    tap_diag("%s with seed %" PRIu64 " and offset %" PRIu64, sampler_name(call->kind),
             call->generator.seed, call->generator.offset);
    for (int i = 0; i < DRAW_OPERANDS; i++)
        if (present(call, i))
            tensor_describe(operand_names[i], &call->tensors[i]);
}

void draws_free(draw_call *call)
{
    for (int i = 0; i < DRAW_OPERANDS; i++)
        free(call->memory[i]);
}
