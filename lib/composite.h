/* Operations built around any activation f. They run in three steps, so that the kernels number
 * activations plus composites, not their product:
 *
 *   before      from the inputs, the carried values: f's argument, and what else will be needed
 *   activation  the value f(argument) and, going backward, the pulled gradient upstream
 * f'(argument) after       the outputs, from all of these
 *
 * The steps see everything as one array of slots. */
#ifndef SG_IMPL_LIB_COMPOSITE_H
#define SG_IMPL_LIB_COMPOSITE_H

#include "lib/plan.h"

#include <specgrad/impl/base.h>

/* Rows are X(name, inputs, carried, outputs); composite_steps.h has each one's steps. */
/* clang-format off */
#define COMPOSITES(X) \
    X(gated_forward, 2, 1, 1) \
    X(gated_backward, 3, 2, 2) \
    X(gru_forward, GRU_H + 1, GRU_RENEWED + 1, 1) \
    X(gru_backward, GRU_DH_NEXT + 1, GRU_R_LEVERAGE + 1, GRU_DH + 1)

#define COMPOSITE_ENUMERATOR(name, ...) COMPOSITE_##name,
typedef enum { COMPOSITES(COMPOSITE_ENUMERATOR) COMPOSITE_COUNT } composite;
/* clang-format on */

SG_IMPL_FN bool goes_backward(composite kind)
{
    return kind == COMPOSITE_gated_backward || kind == COMPOSITE_gru_backward;
}

enum { CARRIED_ARGUMENT, CARRIED_UPSTREAM, MAX_CARRIED = 5 };

/* The inputs come first. */
enum { SLOT_CARRIED = MAX_INPUTS, SLOT_VALUE = SLOT_CARRIED + MAX_CARRIED, SLOT_PULLED, SLOTS };

enum { GATED_A, GATED_B, GATED_DY };

/* The GRU's gate tensors are each cut into three operands. */
enum { GATE_R, GATE_Z, GATE_N, GATES };

enum {
    GRU_INPUT = 0,
    GRU_HIDDEN = GATES,
    GRU_INPUT_BIAS = 2 * GATES,
    GRU_HIDDEN_BIAS = 3 * GATES,
    GRU_H = 4 * GATES,
    GRU_DH_NEXT
};

/* Carried forward: z h and 1 - z. Carried backward: r, z, and the slope of f's argument in r's. */
enum { GRU_KEPT = CARRIED_ARGUMENT + 1, GRU_RENEWED };
enum { GRU_R = CARRIED_UPSTREAM + 1, GRU_Z, GRU_R_LEVERAGE };

enum { GRU_DINPUT = 0, GRU_DHIDDEN = GATES, GRU_DH = 2 * GATES };

#endif
