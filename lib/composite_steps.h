/* Part of a body for instantiate.h: the steps before and after the activation, in the operations
 * that take any. Both work on the slots that composite.h describes. */

#define STEP(name)                                                                                 \
    SG_IMPL_FN void FN(apply_##name)(const real *slot, real *out,                                  \
                                     SG_IMPL_UNUSED const kernel_settings *settings)

STEP(gated_forward_before)
{
    out[CARRIED_ARGUMENT] = slot[GATED_A];
}

STEP(gated_forward_after)
{
    out[0] = mul(slot[SLOT_VALUE], slot[GATED_B]);
}

STEP(gated_backward_before)
{
    out[CARRIED_ARGUMENT] = slot[GATED_A];
    out[CARRIED_UPSTREAM] = mul(slot[GATED_DY], slot[GATED_B]);
}

STEP(gated_backward_after)
{
    out[0] = slot[SLOT_PULLED];
    out[1] = mul(slot[GATED_DY], slot[SLOT_VALUE]);
}

/* A sigmoid and its complement. Neither comes from the other, which would cancel when the gate
 * saturates. */
typedef struct {
    real open;
    real shut;
} FN(gate);

SG_IMPL_FN real FN(gru_input)(const real *slot, int gate)
{
    return slot[GRU_INPUT + gate] + slot[GRU_INPUT_BIAS + gate];
}

SG_IMPL_FN real FN(gru_hidden)(const real *slot, int gate)
{
    return slot[GRU_HIDDEN + gate] + slot[GRU_HIDDEN_BIAS + gate];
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
    return fma(r.open, FN(gru_hidden)(slot, GATE_N), FN(gru_input)(slot, GATE_N));
}

STEP(gru_forward_before)
{
    FN(gate) z = FN(gru_gate)(slot, GATE_Z);
    out[CARRIED_ARGUMENT] = FN(gru_candidate_argument)(slot, FN(gru_gate)(slot, GATE_R));
    out[GRU_KEPT] = mul(z.open, slot[GRU_H]);
    out[GRU_RENEWED] = z.shut;
}

/* (1 - z) n + z h */
STEP(gru_forward_after)
{
    const real *carried = slot + SLOT_CARRIED;
    out[0] = fma(carried[GRU_RENEWED], slot[SLOT_VALUE], carried[GRU_KEPT]);
}

STEP(gru_backward_before)
{
    FN(gate) r = FN(gru_gate)(slot, GATE_R);
    FN(gate) z = FN(gru_gate)(slot, GATE_Z);
    out[CARRIED_ARGUMENT] = FN(gru_candidate_argument)(slot, r);
    out[CARRIED_UPSTREAM] = mul(slot[GRU_DH_NEXT], z.shut);
    out[GRU_R] = r.open;
    out[GRU_Z] = z.open;
    out[GRU_R_LEVERAGE] = mul(mul(r.open, r.shut), FN(gru_hidden)(slot, GATE_N));
}

STEP(gru_backward_after)
{
    const real *carried = slot + SLOT_CARRIED;
    real dr = mul(slot[SLOT_PULLED], carried[GRU_R_LEVERAGE]);
    real dz = mul(mul(carried[CARRIED_UPSTREAM], carried[GRU_Z]), slot[GRU_H] - slot[SLOT_VALUE]);
    out[GRU_DINPUT + GATE_R] = out[GRU_DHIDDEN + GATE_R] = dr;
    out[GRU_DINPUT + GATE_Z] = out[GRU_DHIDDEN + GATE_Z] = dz;
    out[GRU_DINPUT + GATE_N] = slot[SLOT_PULLED];
    out[GRU_DHIDDEN + GATE_N] = mul(slot[SLOT_PULLED], carried[GRU_R]);
    out[GRU_DH] = mul(slot[GRU_DH_NEXT], carried[GRU_Z]);
}
