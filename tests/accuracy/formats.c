/* The oracle's own view of the storage formats, on which every measurement rests. */
#include "harness/inputs.h"
#include "tests/accuracy/checks.h"

#include <float.h>

static void check_known_patterns(void)
{
    static const struct {
        sg_dtype dtype;
        uint64_t bits;
        double value;
    } known[] = {
        {SG_F16, 0x3c00, 1},           {SG_F16, 0x7bff, 65504},      {SG_F16, 0x8001, -0x1p-24},
        {SG_F16, 0xfc00, -INFINITY},   {SG_BF16, 0xc049, -3.140625}, {SG_BF16, 0x0001, 0x1p-133},
        {SG_F32, 0x7f7fffff, FLT_MAX}, {SG_F64, 1, DBL_TRUE_MIN},
    };
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        const float_format *f = format_of(known[k].dtype);
        double value = format_decode(f, known[k].bits);
        if (!tap_ok(value == known[k].value, "%s %#llx is %g", f->name,
                    (unsigned long long)known[k].bits, known[k].value)) {
            tap_diag("it decodes to %g", value);
        }
    }
}

/* Each value must be stored as its own bits, lie one ULP below the next, and take the tie between
 * the two if its bits are even. */
static void check_sixteen_bits(const float_format *f)
{
    uint16_t bits = 0;
    for (; format_decode(f, bits) <= format_largest(f); bits++) {
        double value = format_decode(f, bits);
        double next = format_step(f, value, 1);
        double ulp = format_ulp(f, value);
        uint16_t stored = 0;
        format_store(f, &stored, 0, -value);
        if (stored != (bits | 0x8000) || next != format_round(f, value + ulp) ||
            format_round(f, value + ulp / 2) != (bits % 2 == 0 ? value : next)) {
            break;
        }
    }
    if (!tap_ok(isinf(format_decode(f, bits)), "every %s is stored, stepped and rounded exactly",
                f->name)) {
        tap_diag("the first that is not is %#x", bits);
    }
}

static void check_against_hardware(void)
{
    const range doubles = {RANGE_SIGNED_LOG, 1e-50, 1e40};
    random_state rng = random_seeded(1);
    double value = 0;
    bool held = true;
    for (int k = 0; k < 100000 && held; k++) {
        value = draw_from_range(&doubles, format_of(SG_F64), &rng);
        held = format_round(format_of(SG_F32), value) == (double)(float)value &&
               format_step(format_of(SG_F64), value, -1) == nextafter(value, -INFINITY);
    }
    if (!tap_ok(held, "rounding and stepping agree with the machine's")) {
        tap_diag("they differ at %a", value);
    }
}

int main(void)
{
    check_known_patterns();
    check_sixteen_bits(format_of(SG_F16));
    check_sixteen_bits(format_of(SG_BF16));
    check_against_hardware();
    return tap_finish();
}
