/* The 16-bit formats widen exactly and narrow to nearest, ties to even, in one rounding: in the
 * header, and in a CPU path's loads and stores. */
#include "tests/support/operations.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/scalar.h>

#include <math.h>

enum { PATTERNS = 1 << 16, SIGN = 1 << 15, MOST_CASES = 4 * PATTERNS + 16 };

typedef struct {
    sg_dtype dtype;
    int fraction_bits, bias;
    unsigned infinity;
} format;

static const format formats[] = {{SG_F16, 10, 15, 0x7c00}, {SG_BF16, 7, 127, 0x7f80}};

/* By IEEE 754's definition, except that infinity's pattern gives the power of two in its place. */
static double magnitude_of(const format *f, unsigned pattern)
{
    unsigned one = 1U << f->fraction_bits;
    int exponent = (int)(pattern / one);
    unsigned significand = exponent ? one + pattern % one : pattern;
    return ldexp(significand, (exponent ? exponent : 1) - f->bias - f->fraction_bits);
}

static double value_of(const format *f, unsigned pattern)
{
    unsigned size = pattern % SIGN;
    double magnitude = size > f->infinity    ? NAN
                       : size == f->infinity ? INFINITY
                                             : magnitude_of(f, size);
    return pattern & SIGN ? -magnitude : magnitude;
}

/* Values in one dtype, and what each must become in another. */
typedef struct {
    sg_tensor from;
    sg_dtype to;
    double *right;
} conversion_cases;

static conversion_cases cases_new(sg_dtype from, sg_dtype to)
{
    conversion_cases cases = {tensor_new_vector(from, MOST_CASES), to,
                              allocate(MOST_CASES, sizeof(double))};
    cases.from.shape[0] = 0;
    return cases;
}

static void add_both_signs(conversion_cases *cases, double value, double right)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        int64_t index = cases->from.shape[0]++;
        tensor_set(&cases->from, &cases->from, index, sign * value);
        cases->right[index] = sign * right;
    }
}

static conversion_cases widening_cases(const format *f, sg_dtype wide)
{
    conversion_cases cases = cases_new(f->dtype, wide);
    cases.from.shape[0] = PATTERNS;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        ((uint16_t *)cases.from.data)[pattern] = (uint16_t)pattern;
        cases.right[pattern] = value_of(f, pattern);
    }
    return cases;
}

static double next_in(sg_dtype dtype, double value, float toward)
{
    return dtype == SG_F64 ? nextafter(value, toward) : nextafterf((float)value, toward);
}

/* Every value, every tie, and the neighbours of every tie. In f64, those neighbours are what
 * rounding through f32 gets wrong. */
static conversion_cases narrowing_cases(const format *f, sg_dtype wide)
{
    conversion_cases cases = cases_new(wide, f->dtype);
    for (unsigned pattern = 0; pattern < f->infinity; pattern++) {
        double below = value_of(f, pattern), above = value_of(f, pattern + 1);
        double tie = (below + magnitude_of(f, pattern + 1)) / 2;
        add_both_signs(&cases, below, below);
        add_both_signs(&cases, next_in(wide, tie, 0), below);
        add_both_signs(&cases, tie, pattern % 2 ? above : below);
        add_both_signs(&cases, next_in(wide, tie, INFINITY), above);
    }
    add_both_signs(&cases, next_in(wide, 0, 1), 0);
    add_both_signs(&cases, next_in(wide, INFINITY, 0), INFINITY);
    add_both_signs(&cases, INFINITY, INFINITY);
    add_both_signs(&cases, NAN, NAN);
    return cases;
}

static void convert_by_header(const sg_tensor *from, const sg_tensor *to)
{
    for (int64_t i = 0; i < tensor_count(from); i++) {
        if (from->dtype == SG_F32 && to->dtype == SG_F16)
            ((sg_f16 *)to->data)[i] = sg_f16_from_f32(((float *)from->data)[i]);
        else if (from->dtype == SG_F32 && to->dtype == SG_BF16)
            ((sg_bf16 *)to->data)[i] = sg_bf16_from_f32(((float *)from->data)[i]);
        else
            tensor_set(to, to, i, tensor_get(from, from, i));
    }
}

/* Above its threshold softplus is x itself. Only -inf is not above this one. */
static void convert_by_library(const sg_tensor *from, const sg_tensor *to)
{
    operation op = operation_named(CALL_FORWARD, "softplus");
    op.act.param[1] = -INFINITY;
    operation_run(&op, NULL, (sg_tensor[]){*from, *to});
    for (int64_t i = 0; i < tensor_count(from); i++)
        if (tensor_get(from, from, i) == -INFINITY)
            tensor_set(to, to, i, -INFINITY);
}

static void test_converter(const conversion_cases *cases, const char *name,
                           void (*convert)(const sg_tensor *, const sg_tensor *))
{
    const sg_tensor *from = &cases->from;
    int64_t count = tensor_count(from), i = 0;
    sg_tensor to = tensor_new_vector(cases->to, count);
    convert(from, &to);
    while (i < count && same_value(tensor_get(&to, &to, i), cases->right[i]))
        i++;
    if (!tap_ok(i == count, "%s converts %s to the nearest %s", name, dtype_name(from->dtype),
                dtype_name(to.dtype)))
        tap_diag("%a became %a, and should be %a", tensor_get(from, from, i),
                 tensor_get(&to, &to, i), cases->right[i]);
    free(to.data);
}

static void test_and_free(conversion_cases cases)
{
    test_converter(&cases, "the header", convert_by_header);
    test_converter(&cases, "the library", convert_by_library);
    free(cases.from.data);
    free(cases.right);
}

/* Dropping the low bits of such a NaN leaves infinity, and rounding them up can carry into the
 * sign. */
static void test_nan_payloads(void)
{
    static const union {
        uint32_t bits;
        float value;
    } nans[] = {{0x7f800001}, {0xff800001}, {0x7fffffff}, {0xffffffff}};
    bool stay_nan = true;
    for (int i = 0; i < LENGTH(nans); i++) {
        for (sg_dtype dtype = SG_F16; dtype <= SG_BF16; dtype++) {
            sg_tensor from = sg_tensor_vector(&nans[i].value, SG_F32, 1),
                      to = tensor_new_vector(dtype, 1);
            convert_by_header(&from, &to);
            double by_header = tensor_get(&to, &to, 0);
            convert_by_library(&from, &to);
            double by_library = tensor_get(&to, &to, 0);
            if (!isnan(by_header) || !isnan(by_library)) {
                tap_diag("%#x in %s: %a by the header, %a by the library", nans[i].bits,
                         dtype_name(dtype), by_header, by_library);
                stay_nan = false;
            }
            free(to.data);
        }
    }
    tap_ok(stay_nan, "a NaN narrows to a NaN, whatever its payload");
}

int main(void)
{
    for (int i = 0; i < LENGTH(formats); i++) {
        for (sg_dtype wide = SG_F32; wide <= SG_F64; wide++) {
            test_and_free(widening_cases(&formats[i], wide));
            test_and_free(narrowing_cases(&formats[i], wide));
        }
    }
    test_nan_payloads();
    return tap_finish();
}
