#include "tests/support/draws.h"

#include "harness/fail.h"
#include "harness/format.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"
#include "tests/support/views.h"

#include <inttypes.h>

const char *sampler_name(sampler kind)
{
    return sg_impl_describe(kind)->name;
}

bool sampler_is_on_rows(sampler kind)
{
    return is_along_rows(sg_impl_describe(kind));
}

int sampler_last_output(sampler kind)
{
    return DRAWN_X + sg_impl_describe(kind)->output_count - 1;
}

/* NULL if the draw has no such operand. */
static const char *operand_name(sampler kind, int operand)
{
    const sg_impl_call *c = sg_impl_describe(kind);
    return operand < DRAWN_X ? c->inputs[operand].name : c->outputs[operand - DRAWN_X];
}

sg_impl_clamps clamps_on(sg_impl_domain support, sg_dtype dtype)
{
    const float_format *f = format_of(dtype);
    double floor = dtype == SG_F64 ? 0x1p-1000 : dtype == SG_F16 ? 0x1p-14 : 0x1p-100;
    /* The double that is nearest to pi is below it. */
    double below_pi = 0x1.921fb54442d18p1;
    below_pi -= fmod(below_pi, format_ulp(f, below_pi));
    switch (support) {
    case SG_IMPL_DOMAIN_POSITIVE_DRAW:
        return (sg_impl_clamps){.least = floor, .greatest = format_largest(f)};
    case SG_IMPL_DOMAIN_UNIT_DRAW:
    case SG_IMPL_DOMAIN_SIMPLEX_DRAW:
        return (sg_impl_clamps){.least = floor, .greatest = format_step(f, 1, -1)};
    case SG_IMPL_DOMAIN_LINE_DRAW:
        return (sg_impl_clamps){.least = -format_largest(f), .greatest = format_largest(f)};
    case SG_IMPL_DOMAIN_CIRCLE_DRAW:
        return (sg_impl_clamps){.least = -below_pi, .greatest = below_pi};
    default:
        harness_fail("%s has no clamps for the support %d", __FILE__, (int)support);
    }
}

double draws_clamp(sampler kind, sg_dtype dtype, double x)
{
    sg_impl_clamps clamps = clamps_on(sg_impl_describe(kind)->support, dtype);
    return fmin(clamps.greatest, fmax(clamps.least, x));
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
        if (!operand_name(kind, i))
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
    int ndim = (int)random_integer(rng, sampler_is_on_rows(kind), 4);
    sg_tensor shape = view_draw_shape(ndim, most_elements, rng);
    sg_dtype usual = (sg_dtype)random_integer(rng, SG_F16, SG_F64);
    int64_t absent =
        sampler_last_output(kind) == DRAWN_X ? -1 : random_integer(rng, DRAWN_X, DRAWN_LOG + 2);
    bool strided = !random_one_in(rng, 4);

    for (int i = 0; i < DRAW_OPERANDS; i++) {
        if (i == absent || !operand_name(kind, i))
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
    const sg_impl_call *c = sg_impl_describe(call->kind);
    for (int k = 0; k < c->input_count; k++) {
        const sg_tensor *shape = &call->tensors[k];
        const float_format *f = format_of(shape->dtype);
        sg_impl_domain domain = c->inputs[k].domain;
        if (!is_parameter(domain))
            fail_on_domain(c, k, __FILE__);
        int least = ilogb(format_smallest(f)), most = f->max_exponent - (f->dtype != SG_F64);
        if (input_of_domain(c, SG_IMPL_DOMAIN_LOW_END) >= 0 && f->dtype == SG_F64) {
            /* Further apart, the parameters are past the limits that specgrad.h gives. */
            most = 300;
            least = -most;
        }
        for (int64_t i = 0; i < tensor_count(shape); i++) {
            /* A huge shape in every row would hide the other components. */
            int64_t exponent = random_one_in(rng, is_along_rows(c) ? 500 : 10)
                                   ? random_integer(rng, least, most)
                                   : random_integer(rng, -8, 6);
            double size = ldexp(1 + random_unit(rng), (int)exponent);
            bool is_negative = domain == SG_IMPL_DOMAIN_LOW_END ||
                               (domain == SG_IMPL_DOMAIN_LOCATION && random_one_in(rng, 2));
            tensor_set(shape, shape, i, is_negative ? -size : size);
        }
    }
}

void draws_set_shapes(const draw_call *call, double first, double others)
{
    for (int k = 0; k < sg_impl_describe(call->kind)->input_count; k++) {
        const sg_tensor *shape = &call->tensors[k];
        double size = k == 0 ? first : others;
        bool is_low = sg_impl_describe(call->kind)->inputs[k].domain == SG_IMPL_DOMAIN_LOW_END;
        tensor_set(shape, shape, 0, is_low ? -size : size);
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

sg_status draws_call_with(const draw_call *call, const sg_context *ctx,
                          const sg_generator *generator)
{
    const sg_tensor *views[DRAW_OPERANDS];
    for (int i = 0; i < DRAW_OPERANDS; i++)
        views[i] = present(call, i);
    return make_call(call->kind, ctx, (call_options){.generator = generator}, views,
                     views + DRAWN_X);
}

sg_status draws_call(const draw_call *call, const sg_context *ctx)
{
    return draws_call_with(call, ctx, &call->generator);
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
                tap_diag("%s[%" PRId64 "] is %a, and should be %a",
                         operand_name(part->kind, operand), i, value, wanted);
                draws_describe(part);
                return false;
            }
        }
    }
    return true;
}

const sg_context *draws_context;

void draws_with_f32_accumulation(void (*tests)(void))
{
    sg_context *ctx = new_context_in_f32(NULL);
    draws_context = ctx;
    tests();
    draws_context = NULL;
    sg_context_destroy(ctx);
}

const char *draws_format_name(sg_dtype dtype)
{
    static const char *const in_f32[] = {[SG_F16] = "f16, accumulated in f32",
                                         [SG_BF16] = "bf16, accumulated in f32",
                                         [SG_F32] = "f32, accumulated in f32",
                                         [SG_F64] = "f64"};
    return draws_context != NULL ? in_f32[dtype] : dtype_name(dtype);
}

void draws_describe(const draw_call *call)
{
    tap_diag("%s with seed %" PRIu64 " and offset %" PRIu64, sampler_name(call->kind),
             call->generator.seed, call->generator.offset);
    for (int i = 0; i < DRAW_OPERANDS; i++)
        if (present(call, i))
            tensor_describe(operand_name(call->kind, i), &call->tensors[i]);
}

void draws_free(draw_call *call)
{
    for (int i = 0; i < DRAW_OPERANDS; i++)
        free(call->memory[i]);
}
