/* The functions that give a value and its partial derivatives. They always compute in f64. */
#ifndef SG_IMPL_FUNCTION_TABLE_H
#define SG_IMPL_FUNCTION_TABLE_H

#include "../options.h"

#include <stdbool.h>

/* Rows are X(name, arguments, outputs, options). The options are NONE, VARIATE, or TAIL, which
 * comes with a variate. */
/* clang-format off */
#define SG_IMPL_FUNCTIONS(X)
/* clang-format on */

/* The first `count` members of an array, as arguments. */
#define SG_IMPL_SPREAD_2(array) (array)[0], (array)[1]
#define SG_IMPL_SPREAD_3(array) SG_IMPL_SPREAD_2(array), (array)[2]
#define SG_IMPL_SPREAD_4(array) SG_IMPL_SPREAD_3(array), (array)[3]

/* What is asked of such a function. An output's bits do not depend on which others are wanted. */
typedef struct {
    unsigned wanted; /* bit 0 for the value, and bit i for the derivative in the ith argument */
    sg_tail tail;
    sg_variate variate;
    bool coarse; /* the results will be rounded to f32 */
} sg_impl_request;

#define SG_IMPL_WANTS_VALUE(request) (((request).wanted & 1U) != 0)
#define SG_IMPL_WANTS_SLOPE(request, index) (((request).wanted & (2U << (index))) != 0)
#define SG_IMPL_WANTS_SLOPES(request) ((request).wanted > 1U)

#endif
