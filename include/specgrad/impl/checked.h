/* The calls whose precision is `checked`. An f32 result comes from a textbook formula wherever that
 * vouches for it, and otherwise from the careful formula that f64 results come from. */
#ifndef SG_IMPL_CHECKED_H
#define SG_IMPL_CHECKED_H
#include "calls.h"
#include "distributions.h"
#include "math/unsettled.h"
#include "request.h"

/* By a row's topic: the first of the inputs that NAME_constants_of reads, which are the density's
 * parameters, or those of a divergence's second distribution. */
#define SG_IMPL_FIRST_PARAMETER_DENSITY(inputs) 1
#define SG_IMPL_FIRST_PARAMETER_ENTROPY(inputs) 0
#define SG_IMPL_FIRST_PARAMETER_KL(inputs) (SG_IMPL_LENGTH(inputs) / 2)

/* A density's textbook formulas are also told which lanes hold a log. */
#define SG_IMPL_IF_DENSITY(topic, ...) SG_IMPL_IF_DENSITY_##topic(__VA_ARGS__)
#define SG_IMPL_IF_DENSITY_DENSITY(...) __VA_ARGS__
#define SG_IMPL_IF_DENSITY_ENTROPY(...)
#define SG_IMPL_IF_DENSITY_KL(...)
#define SG_IMPL_IF_DENSITY_MOMENT(...)
#define SG_IMPL_IF_DENSITY_QUANTILE(...)
#define SG_IMPL_IF_DENSITY_SPECIAL(...)
#define SG_IMPL_IF_DENSITY_TAIL(...)

SG_IMPL_FN mask FN(holds_logs)(sg_impl_request request)
{
    return K(request.variate == SG_X ? 0.0F : 1.0F) > K(0);
}

/* Defines NAME_checked, which takes what NAME does. */
#define SG_IMPL_CHECKED_f64(name, topic, inputs)
#define SG_IMPL_CHECKED_checked(name, topic, inputs)                                               \
    SG_IMPL_FN FN(graded)                                                                          \
        FN(name##_checked)(SG_IMPL_PARAMETERS(real, inputs), sg_impl_request request)              \
    {                                                                                              \
        const real in[] = {SG_IMPL_NAMES(inputs)};                                                 \
        FN(graded) f = FN(name##_textbook)(                                                        \
            SG_IMPL_NAMES(inputs) SG_IMPL_IF_DENSITY(topic, , FN(holds_logs)(request)),            \
            FN(name##_constants_of)(in + SG_IMPL_FIRST_PARAMETER_##topic(inputs), request),        \
            request);                                                                              \
        if (!any(FN(is_unsettled)(&f.value, 1, request.wanted) |                                   \
                 FN(is_unsettled)(f.slope, SG_IMPL_COUNT(in), request.wanted >> 1)))               \
            return f;                                                                              \
        FN(graded) careful = FN(name)(SG_IMPL_NAMES(inputs), request);                             \
        FN(settle)(&f.value, &careful.value, 1);                                                   \
        FN(settle)(f.slope, careful.slope, SG_IMPL_COUNT(in));                                     \
        return f;                                                                                  \
    }
#define SG_IMPL_CHECKED(name, topic, options, precision, methods, inputs, outputs)                 \
    SG_IMPL_CHECKED_##precision(name, topic, inputs)

#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS
SG_IMPL_GRADED_CALLS(SG_IMPL_CHECKED)
#endif
#endif
