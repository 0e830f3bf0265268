/* Whether tensors share memory. They must be well formed and not empty. */
#ifndef SG_IMPL_LIB_OVERLAP_H
#define SG_IMPL_LIB_OVERLAP_H

#include "lib/tensor.h"

/* The question is NP-hard, so the search for an answer has a budget. Only strides that are
 * contrived to interleave can exhaust it. */
typedef enum { DISJOINT, OVERLAPPING, UNDECIDED } overlap;

overlap sg_impl_self_overlap(const sg_tensor *tensor);
overlap sg_impl_overlap(const sg_tensor *a, footprint a_span, const sg_tensor *b, footprint b_span);

#endif
