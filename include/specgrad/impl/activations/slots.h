/* Operations built around any activation f. They run in three steps, so that the kernels number
 * activations plus composites, not their product:
 *
 *   before      from the inputs, the carried values: f's argument, and what else will be needed
 *   activation  the value f(argument) and, going backward, the pulled gradient upstream
 *               f'(argument)
 *   after       the outputs, from all of these
 *
 * The steps see everything as one array of slots. */
#ifndef SG_IMPL_ACTIVATIONS_SLOTS_H
#define SG_IMPL_ACTIVATIONS_SLOTS_H

enum { SG_IMPL_CARRIED_ARGUMENT, SG_IMPL_CARRIED_UPSTREAM, SG_IMPL_MAX_CARRIED = 5 };

/* The inputs come first. */
enum {
    SG_IMPL_SLOT_CARRIED = 14,
    SG_IMPL_SLOT_VALUE = SG_IMPL_SLOT_CARRIED + SG_IMPL_MAX_CARRIED,
    SG_IMPL_SLOT_PULLED,
    SG_IMPL_SLOTS
};

enum { SG_IMPL_GATED_A, SG_IMPL_GATED_B, SG_IMPL_GATED_DY };

/* The GRU's gate tensors are each cut into three operands. */
enum { SG_IMPL_GATE_R, SG_IMPL_GATE_Z, SG_IMPL_GATE_N, SG_IMPL_GATES };

enum {
    SG_IMPL_GRU_INPUT = 0,
    SG_IMPL_GRU_HIDDEN = SG_IMPL_GATES,
    SG_IMPL_GRU_INPUT_BIAS = 2 * SG_IMPL_GATES,
    SG_IMPL_GRU_HIDDEN_BIAS = 3 * SG_IMPL_GATES,
    SG_IMPL_GRU_H = 4 * SG_IMPL_GATES,
    SG_IMPL_GRU_DH_NEXT
};

/* Carried forward: z h and 1 - z. Carried backward: r, z, and the slope of f's argument in r's. */
enum { SG_IMPL_GRU_KEPT = SG_IMPL_CARRIED_ARGUMENT + 1, SG_IMPL_GRU_RENEWED };
enum { SG_IMPL_GRU_R = SG_IMPL_CARRIED_UPSTREAM + 1, SG_IMPL_GRU_Z, SG_IMPL_GRU_R_LEVERAGE };

enum {
    SG_IMPL_GRU_DINPUT = 0,
    SG_IMPL_GRU_DHIDDEN = SG_IMPL_GATES,
    SG_IMPL_GRU_DH = 2 * SG_IMPL_GATES
};

#endif
