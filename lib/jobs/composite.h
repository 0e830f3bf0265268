/* The operations built around any activation. activations/slots.h describes their steps. */
#ifndef SG_IMPL_LIB_JOBS_COMPOSITE_H
#define SG_IMPL_LIB_JOBS_COMPOSITE_H

#include "lib/plan/plan.h"

#include <specgrad/impl/activations/slots.h>
#include <specgrad/impl/base.h>

#include <assert.h>

/* Rows are X(name, inputs, carried, outputs); activations/composites.h has each one's steps. */
/* clang-format off */
#define COMPOSITES(X) \
    X(gated_forward, 2, 1, 1) \
    X(gated_backward, 3, 2, 2) \
    X(gru_forward, SG_IMPL_GRU_H + 1, SG_IMPL_GRU_RENEWED + 1, 1) \
    X(gru_backward, SG_IMPL_GRU_DH_NEXT + 1, SG_IMPL_GRU_R_LEVERAGE + 1, SG_IMPL_GRU_DH + 1)

#define COMPOSITE_ENUMERATOR(name, ...) COMPOSITE_##name,
typedef enum { COMPOSITES(COMPOSITE_ENUMERATOR) COMPOSITE_COUNT } composite;
/* clang-format on */

SG_IMPL_FN bool goes_backward(composite kind)
{
    return kind == COMPOSITE_gated_backward || kind == COMPOSITE_gru_backward;
}

static_assert((int)SG_IMPL_SLOT_CARRIED <= (int)MAX_INPUTS, "a plan has room");

#endif
