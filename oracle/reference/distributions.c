#include "oracle/reference/distributions.h"

#include "harness/fail.h"
#include "oracle/reference/distributions/common.h"

#include <math.h>

#define ENTRY(name, ...) [SG_IMPL_CALL_##name] = answer_##name,
static reference *const references[SG_IMPL_CALL_END] = {EACH_REFERENCE(ENTRY)};

/* The textbook formulas cancel. The worst is a KL between shapes one ULP apart, which is 2^-106
 * times smallest / largest, and is left over from terms of size largest log(largest). */
static mpfr_prec_t precision_for(const sg_impl_call *c, const question *q)
{
    if (c->topic == SG_IMPL_TOPIC_GRADIENT) {
        return LEAST_PRECISION; /* they choose their own */
    }
    int highest = 0;
    int lowest = 0;
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        bool is_shape = is_shape_domain(c->inputs[k].domain) ||
                        c->inputs[k].domain == SG_IMPL_DOMAIN_COUNT_DRAW;
        for (size_t i = 0; is_shape && i < q->length; i++) {
            int exponent = q->arg[k][i] != 0 ? ilogb(q->arg[k][i]) : 0;
            highest = exponent > highest ? exponent : highest;
            lowest = exponent < lowest ? exponent : lowest;
        }
    }
    return LEAST_PRECISION + 2 * highest - lowest;
}

void answer_call(int id, const question *q)
{
    mpfr_prec_t precision = precision_for(sg_impl_describe(id), q);
    if (precision > BIG_MAX_BITS) {
        harness_fail("the shapes span too much for a reference of %d bits", BIG_MAX_BITS);
    }
    big_begin(precision);
    references[id](q);
}
