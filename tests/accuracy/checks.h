/* What the accuracy tests share. */
#ifndef SPECGRAD_TESTS_ACCURACY_CHECKS_H
#define SPECGRAD_TESTS_ACCURACY_CHECKS_H

#include "harness/functions.h"
#include "harness/labels.h"
#include "oracle/bounds.h"
#include "tests/support/tap.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline const char *unit_of(const subject *s)
{
    return has_relative_bound(s) ? "" : " ULP";
}

static inline void show_sample(const subject *s, const sample *p)
{
    subject selected = subject_of_sample(s, p);
    tap_diag("%s at %s gives %.17g; the right value is %.17g (%.4g%s)",
             subject_label(&selected).text, input_label(s, p).text, p->result, p->reference,
             p->error, unit_of(s));
}

/* The name may select a tail or an output. */
static inline subject subject_named(const char *name, sg_dtype dtype)
{
    subject s;
    if (!function_named(name, &s)) {
        tap_bail_out("there is no function %s", name);
    }
    s.format = format_of(dtype);
    return s;
}

/* One test. `where` completes its name. */
static inline void check_bound(const subject *s, const sample *worst, const char *where)
{
    double bound = bound_of(s);
    char promise[64] = "keeps its sign and is never NaN";
    if (!s->beyond) {
        snprintf(promise, sizeof promise, "is within %g%s", bound, unit_of(s));
    }
    if (!tap_ok(worst->error <= bound, "%s %s %s", subject_label(s).text, promise, where)) {
        show_sample(s, worst);
    }
}

#endif
