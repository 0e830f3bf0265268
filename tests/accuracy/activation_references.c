/* The activations' references against each other, and the exhaustive sweep against MPFR alone. */
#include "harness/evaluate.h"
#include "harness/labels.h"
#include "oracle/exhaustive.h"
#include "oracle/reference/activations.h"
#include "tests/accuracy/checks.h"

#include <string.h>

/* Away from every kink, and some in every domain. */
static const double points[] = {-4.3, -0.37, 0.21, 0.83, 1.7, 9.1};

static big pass_at(subject s, activation_pass pass, big x)
{
    s.pass = pass;
    return big_activation(&s, x);
}

static bool agree(const subject *s, const char *what, double x, big value, big right)
{
    double error = fabs(mpfr_get_d(big_div(big_sub(value, right), right), MPFR_RNDN));
    if (mpfr_equal_p(value, right) || (mpfr_nan_p(value) && mpfr_nan_p(right)) || error < 1e-40) {
        return true;
    }
    tap_diag("the %s of %s at %g is %.17g, and should be %.17g", what, subject_label(s).text, x,
             mpfr_get_d(value, MPFR_RNDN), mpfr_get_d(right, MPFR_RNDN));
    return false;
}

static bool is_derivative(const subject *s, activation_pass pass, double point)
{
    const double step = 0x1p-100;
    big_begin(4L * REFERENCE_BITS);
    big x = big_of(point);
    big rise = big_sub(pass_at(*s, pass - 1, big_plus(step, x)),
                       pass_at(*s, pass - 1, big_plus(-step, x)));
    return agree(s, pass == PASS_SLOPE ? "slope" : "curvature", point, pass_at(*s, pass, x),
                 big_times(0.5 / step, rise));
}

static bool output_gives_slope(const subject *s, double point)
{
    subject from_output = *s;
    from_output.pass = PASS_SLOPE_FROM_OUTPUT;
    big_begin(4L * REFERENCE_BITS);
    big x = big_of(point);
    return !is_supported(&from_output) ||
           agree(s, "slope from the output", point,
                 big_activation(&from_output, pass_at(*s, PASS_VALUE, x)),
                 pass_at(*s, PASS_SLOPE, x));
}

static bool is_consistent(const subject *s)
{
    bool held = true;
    for (size_t k = 0; k < COUNT_OF(points); k++) {
        held &= is_derivative(s, PASS_SLOPE, points[k]) &&
                is_derivative(s, PASS_CURVATURE, points[k]) && output_gives_slope(s, points[k]);
    }
    return held;
}

/* A default of 1 would hide a missing factor, so the first trial is taken too. */
static void check_derivatives(sg_activation_kind kind)
{
    const activation_reference *entry = find_activation_reference(kind);
    subject s = activation_subject(kind, PASS_VALUE, SG_F64);
    bool held = entry != NULL && is_consistent(&s);
    if (held && entry->trial_count > 0) {
        memcpy(s.act.param, entry->trials[0], sizeof s.act.param);
        held = is_consistent(&s);
    }
    tap_ok(held, "the reference derivatives of %s match its differences", sg_activation_name(kind));
}

static void check_hard_input(sg_dtype dtype, double hardest)
{
    double x[MAX_HARD_INPUTS];
    size_t count = trigonometric_family[0].hard_inputs(format_of(dtype), x);
    size_t k = 0;
    while (k < count && x[k] != hardest) {
        k++;
    }
    tap_ok(k < count, "the search finds %a, the %s nearest to a multiple of pi / 2", hardest,
           format_of(dtype)->name);
}

static void check_filter(sg_activation_kind kind, activation_pass pass)
{
    enum { COUNT = 65536 };
    static sample samples[COUNT];
    subject s = activation_subject(kind, pass, SG_F16);
    for (size_t i = 0; i < COUNT; i++) {
        samples[i].arg[0] = format_decode(s.format, i);
    }
    tally direct = measure(&s, samples, COUNT);
    tally filtered = sweep_exhaustive(&s, NULL);
    if (!tap_ok(fabs(filtered.worst.error - direct.worst.error) < 1e-6 &&
                    fabs(filtered.total_error - direct.total_error) < 1e-6,
                "the filtered sweep of %s finds the worst and mean error that MPFR alone finds",
                function_label(&s).text)) {
        tap_diag("worst %.9g against %.9g; total %.9g against %.9g", filtered.worst.error,
                 direct.worst.error, filtered.total_error, direct.total_error);
    }
}

int main(void)
{
    for (sg_activation_kind kind = 1; sg_activation_name(kind) != NULL; kind++) {
        check_derivatives(kind);
    }
    check_hard_input(SG_F32, 16367173 * 0x1p72);
    check_hard_input(SG_F64, 6381956970095103 * 0x1p797);
    check_filter(SG_ACT_SOFTPLUS, PASS_VALUE);
    check_filter(SG_ACT_INVERSE_SOFTPLUS, PASS_VALUE); /* it has a root window and a domain */
    return tap_finish();
}
