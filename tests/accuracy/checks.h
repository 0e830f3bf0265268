/* What the accuracy tests share. */
#ifndef SPECGRAD_TESTS_ACCURACY_CHECKS_H
#define SPECGRAD_TESTS_ACCURACY_CHECKS_H

#include "oracle/bounds.h"
#include "tests/support/tap.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline void show_sample(const subject *s, const sample *p)
{
    tap_diag("%s at %s gives %.17g; the right value is %.17g (%.4g ULP)", subject_label(s).text,
             input_label(s, p).text, p->result, p->reference, p->ulps);
}

/* One test. `where` completes its name. */
static inline void check_bound(const subject *s, const sample *worst, const char *where)
{
    double bound = bound_of(s);
    if (!tap_ok(worst->ulps <= bound, "%s is within %g ULP %s", subject_label(s).text, bound,
                where)) {
        show_sample(s, worst);
    }
}

#endif
