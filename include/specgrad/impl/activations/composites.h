/* Gated products and the GRU cell: the steps before and after the activation, as in slots.h. */
#ifndef SG_IMPL_ACTIVATIONS_COMPOSITES_H
#define SG_IMPL_ACTIVATIONS_COMPOSITES_H
#include "../math/all.h"
#include "slots.h"

SG_IMPL_FN void FN(gated_forward_before)(const real *slot, real *out)
{
    out[SG_IMPL_CARRIED_ARGUMENT] = slot[SG_IMPL_GATED_A];
}

SG_IMPL_FN void FN(gated_forward_after)(const real *slot, real *out)
{
    out[0] = mul(slot[SG_IMPL_SLOT_VALUE], slot[SG_IMPL_GATED_B]);
}

SG_IMPL_FN void FN(gated_backward_before)(const real *slot, real *out)
{
    out[SG_IMPL_CARRIED_ARGUMENT] = slot[SG_IMPL_GATED_A];
    out[SG_IMPL_CARRIED_UPSTREAM] = mul(slot[SG_IMPL_GATED_DY], slot[SG_IMPL_GATED_B]);
}

SG_IMPL_FN void FN(gated_backward_after)(const real *slot, real *out)
{
    out[0] = slot[SG_IMPL_SLOT_PULLED];
    out[1] = mul(slot[SG_IMPL_GATED_DY], slot[SG_IMPL_SLOT_VALUE]);
}

/* A sigmoid and its complement. Neither comes from the other, which would cancel when the gate
 * saturates. */
typedef struct {
    real open;
    real shut;
} FN(gate);

SG_IMPL_FN real FN(gru_input)(const real *slot, int gate)
{
    return slot[SG_IMPL_GRU_INPUT + gate] + slot[SG_IMPL_GRU_INPUT_BIAS + gate];
}

SG_IMPL_FN real FN(gru_hidden)(const real *slot, int gate)
{
    return slot[SG_IMPL_GRU_HIDDEN + gate] + slot[SG_IMPL_GRU_HIDDEN_BIAS + gate];
}

SG_IMPL_FN FN(gate) FN(gru_gate)(const real *slot, int gate)
{
    real t = FN(gru_input)(slot, gate) + FN(gru_hidden)(slot, gate);
    real e = FN(decay)(t);
    real larger = K(1) / (K(1) + e);
    real smaller = mul(e, larger);
    FN(gate) both = {select(t > K(0), larger, smaller), select(t > K(0), smaller, larger)};
    return both;
}

SG_IMPL_FN real FN(gru_candidate_argument)(const real *slot, FN(gate) r)
{
    return fma(r.open, FN(gru_hidden)(slot, SG_IMPL_GATE_N), FN(gru_input)(slot, SG_IMPL_GATE_N));
}

SG_IMPL_FN void FN(gru_forward_before)(const real *slot, real *out)
{
    FN(gate) z = FN(gru_gate)(slot, SG_IMPL_GATE_Z);
    out[SG_IMPL_CARRIED_ARGUMENT] =
        FN(gru_candidate_argument)(slot, FN(gru_gate)(slot, SG_IMPL_GATE_R));
    out[SG_IMPL_GRU_KEPT] = mul(z.open, slot[SG_IMPL_GRU_H]);
    out[SG_IMPL_GRU_RENEWED] = z.shut;
}

/* (1 - z) n + z h */
SG_IMPL_FN void FN(gru_forward_after)(const real *slot, real *out)
{
    const real *carried = slot + SG_IMPL_SLOT_CARRIED;
    out[0] = fma(carried[SG_IMPL_GRU_RENEWED], slot[SG_IMPL_SLOT_VALUE], carried[SG_IMPL_GRU_KEPT]);
}

SG_IMPL_FN void FN(gru_backward_before)(const real *slot, real *out)
{
    FN(gate) r = FN(gru_gate)(slot, SG_IMPL_GATE_R);
    FN(gate) z = FN(gru_gate)(slot, SG_IMPL_GATE_Z);
    out[SG_IMPL_CARRIED_ARGUMENT] = FN(gru_candidate_argument)(slot, r);
    out[SG_IMPL_CARRIED_UPSTREAM] = mul(slot[SG_IMPL_GRU_DH_NEXT], z.shut);
    out[SG_IMPL_GRU_R] = r.open;
    out[SG_IMPL_GRU_Z] = z.open;
    out[SG_IMPL_GRU_R_LEVERAGE] = mul(mul(r.open, r.shut), FN(gru_hidden)(slot, SG_IMPL_GATE_N));
}

SG_IMPL_FN void FN(gru_backward_after)(const real *slot, real *out)
{
    const real *carried = slot + SG_IMPL_SLOT_CARRIED;
    real dr = mul(slot[SG_IMPL_SLOT_PULLED], carried[SG_IMPL_GRU_R_LEVERAGE]);
    real dz = mul(mul(carried[SG_IMPL_CARRIED_UPSTREAM], carried[SG_IMPL_GRU_Z]),
                  slot[SG_IMPL_GRU_H] - slot[SG_IMPL_SLOT_VALUE]);
    out[SG_IMPL_GRU_DINPUT + SG_IMPL_GATE_R] = out[SG_IMPL_GRU_DHIDDEN + SG_IMPL_GATE_R] = dr;
    out[SG_IMPL_GRU_DINPUT + SG_IMPL_GATE_Z] = out[SG_IMPL_GRU_DHIDDEN + SG_IMPL_GATE_Z] = dz;
    out[SG_IMPL_GRU_DINPUT + SG_IMPL_GATE_N] = slot[SG_IMPL_SLOT_PULLED];
    out[SG_IMPL_GRU_DHIDDEN + SG_IMPL_GATE_N] =
        mul(slot[SG_IMPL_SLOT_PULLED], carried[SG_IMPL_GRU_R]);
    out[SG_IMPL_GRU_DH] = mul(slot[SG_IMPL_GRU_DH_NEXT], carried[SG_IMPL_GRU_Z]);
}
#endif
