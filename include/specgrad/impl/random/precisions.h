/* A draw of precision f64 has no form in f32 arithmetic. For f32 results it takes its variates from
 * the wide pass, and its outputs from the f64 pass, which follows. */
#ifndef SG_IMPL_RANDOM_PRECISIONS_H
#define SG_IMPL_RANDOM_PRECISIONS_H
#include "../calls.h"

/* Keeps what follows a draw's precision, in the passes that have the draw. */
#define SG_IMPL_IF_DRAWN_IN(precision, ...) SG_IMPL_IF_DRAWN_IN_##precision(__VA_ARGS__)
#define SG_IMPL_IF_DRAWN_IN_wide(...) __VA_ARGS__
#define SG_IMPL_IF_DRAWN_IN_f64(...) BY_FORMAT(SG_IMPL_DROP, SG_IMPL_OPEN)(__VA_ARGS__)
#define SG_IMPL_DROP(...)

/* clang-format off */
#define SG_IMPL_BORROW_1(name, output) \
    SG_IMPL_FN real sg_impl_##name##_##output##_f64(const real *in, const real *variates); \
    SG_IMPL_FN real sg_impl_##name##_##output##_wide(const real *in, const real *variates) \
    { \
        return sg_impl_##name##_##output##_f64(in, variates); \
    }
#define SG_IMPL_BORROW_2(name, first, second) \
    SG_IMPL_BORROW_1(name, first) SG_IMPL_BORROW_1(name, second)
#define SG_IMPL_BORROW_wide(name, outputs)
#define SG_IMPL_BORROW_f64(name, outputs) \
    SG_IMPL_APPLY(SG_IMPL_PASTE(SG_IMPL_BORROW_, SG_IMPL_LENGTH(outputs)), name, SG_IMPL_OPEN outputs)
#define SG_IMPL_BORROW(name, support, options, precision, method, inputs, outputs) \
    SG_IMPL_BORROW_##precision(name, outputs)
/* clang-format on */
#endif

#if SG_IMPL_FORMAT_BITS > SG_IMPL_RESULT_BITS && !defined(SG_IMPL_RANDOM_BORROWED)
#define SG_IMPL_RANDOM_BORROWED
SG_IMPL_DRAW_CALLS(SG_IMPL_BORROW)
#endif
