#include "harness/format.h"

#include <math.h>
#include <string.h>

static const float_format formats[] = {
    [SG_F16] = {"f16", SG_F16, 2, 11, 15},
    [SG_BF16] = {"bf16", SG_BF16, 2, 8, 127},
    [SG_F32] = {"f32", SG_F32, 4, 24, 127},
    [SG_F64] = {"f64", SG_F64, 8, 53, 1023},
};

const float_format *format_of(sg_dtype dtype)
{
    return &formats[dtype];
}

const float_format *format_named(const char *name)
{
    for (int dtype = SG_F16; dtype <= SG_F64; dtype++) {
        if (strcmp(formats[dtype].name, name) == 0) {
            return &formats[dtype];
        }
    }
    return NULL;
}

double format_largest(const float_format *f)
{
    return ldexp(2 - ldexp(1, 1 - f->digits), f->max_exponent);
}

double format_smallest_normal(const float_format *f)
{
    return ldexp(1, 1 - f->max_exponent);
}

double format_smallest(const float_format *f)
{
    return format_ulp(f, 0);
}

static int binade(const float_format *f, double value)
{
    return ilogb(fmin(fmax(fabs(value), format_smallest_normal(f)), format_largest(f)));
}

double format_ulp(const float_format *f, double value)
{
    return ldexp(1, binade(f, value) + 1 - f->digits);
}

double format_round(const float_format *f, double value)
{
    double ulp = format_ulp(f, value);
    double rounded = rint(value / ulp) * ulp;
    return fabs(rounded) > format_largest(f) ? copysign(INFINITY, value) : rounded;
}

static uint64_t sign_bit(const float_format *f)
{
    return UINT64_C(1) << (8 * f->size - 1);
}

static uint64_t hidden_bit(const float_format *f)
{
    return UINT64_C(1) << (f->digits - 1);
}

static uint64_t infinity_bits(const float_format *f)
{
    return sign_bit(f) - hidden_bit(f);
}

/* The hidden bit of a normal number carries into the exponent field, and so completes its bias. */
static uint64_t encode(const float_format *f, double value)
{
    uint64_t sign = signbit(value) ? sign_bit(f) : 0;
    double size = fabs(format_round(f, value));
    if (!isfinite(size)) {
        return sign | infinity_bits(f) | (isnan(size) ? hidden_bit(f) / 2 : 0);
    }
    uint64_t field = (uint64_t)binade(f, size) + (uint64_t)f->max_exponent - 1;
    return sign | (field * hidden_bit(f) + (uint64_t)(size / format_ulp(f, size)));
}

double format_decode(const float_format *f, uint64_t bits)
{
    uint64_t magnitude = bits & (sign_bit(f) - 1);
    double size = magnitude == infinity_bits(f) ? INFINITY : NAN;
    if (magnitude < infinity_bits(f)) {
        uint64_t field = magnitude < hidden_bit(f) ? 0 : (magnitude >> (f->digits - 1)) - 1;
        size = ldexp((double)(magnitude - field * hidden_bit(f)),
                     (int)field + 2 - f->max_exponent - f->digits);
    }
    return bits & sign_bit(f) ? -size : size;
}

double format_step(const float_format *f, double value, int64_t steps)
{
    int64_t place = (int64_t)encode(f, fabs(value));
    place = (value < 0 ? -place : place) + steps;
    uint64_t magnitude = (uint64_t)(place < 0 ? -place : place);
    double size = magnitude < infinity_bits(f) ? format_decode(f, magnitude) : INFINITY;
    return place < 0 ? -size : size;
}

double format_load(const float_format *f, const void *array, size_t index)
{
    switch (f->dtype) {
    case SG_F64:
        return ((const double *)array)[index];
    case SG_F32:
        return (double)((const float *)array)[index];
    default:
        return format_decode(f, ((const uint16_t *)array)[index]);
    }
}

void format_store(const float_format *f, void *array, size_t index, double value)
{
    switch (f->dtype) {
    case SG_F64:
        ((double *)array)[index] = value;
        break;
    case SG_F32:
        ((float *)array)[index] = (float)value;
        break;
    default:
        ((uint16_t *)array)[index] = (uint16_t)encode(f, value);
    }
}
