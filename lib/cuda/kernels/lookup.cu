/* Activations of 16-bit arrays by a table of every input's result, which the formula fills. The
 * inputs of a real array crowd into a few binades, so the part in use stays in the L1 cache. */
#include "lib/cuda/kernels/activate.h"

/* A forward table holds rounded values. A backward one holds derivatives in f32, which are the
 * pass's results at dy = 1. */
KERNEL(sg_impl_fill_table, lookup_arguments)
{
    int64_t bits = thread_number();
    sg_dtype dtype = args->dense.runs.dtype;
    float result = activate_f32(args->op, decode_f32(dtype, bits), 1, &args->dense.settings);
    view table = {args->table, args->inputs == 1 ? dtype : SG_F32, {0}};
    put_f32(&table, bits, result);
}

DEVICE_FN packet look_up_values(const uint16_t *table, packet x)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < PACKET_WORDS; i++)
        x.words[i] = table[x.words[i] & 0xffff] | (uint32_t)table[x.words[i] >> 16] << 16;
    return x;
}

DEVICE_FN packet look_up_slopes(const lookup_arguments *args, packet x, packet dy)
{
    const float *table = (const float *)args->table;
    float out[MAX_PACKED];
    unpack(dy, sizeof(uint16_t), args->dense.runs.dtype, out);
    SG_IMPL_UNROLL
    for (int i = 0; i < MAX_PACKED; i++)
        out[i] = sg_impl_chain_f32(out[i], table[(uint16_t)(x.words[i / 2] >> i % 2 * 16)],
                                   args->traits, &args->dense.settings);
    return pack(out, sizeof(uint16_t), args->dense.runs.dtype);
}

/* A batch of packets, a block apart so that a warp's are neighbours. */
DEVICE_FN void look_up_batch(int inputs, const lookup_arguments *args)
{
    enum { APART = BLOCK_THREADS * PACKET_BYTES };
    int64_t first =
        block_number() * LOOKUP_BATCH * APART + (int64_t)thread_in_block() * PACKET_BYTES;
    char *addresses[LOOKUP_BATCH][ACTIVATION_INPUTS + 1];
    packet in[LOOKUP_BATCH][ACTIVATION_INPUTS];
    SG_IMPL_UNROLL
    for (int k = 0; k < LOOKUP_BATCH; k++) {
        find_dense_packets(&args->dense, inputs + 1, sizeof(uint16_t), first + (int64_t)k * APART,
                           addresses[k]);
        SG_IMPL_UNROLL
        for (int i = 0; i < inputs; i++)
            in[k][i] = load_packet(addresses[k][i]);
    }
    SG_IMPL_UNROLL
    for (int k = 0; k < LOOKUP_BATCH; k++)
        in[k][0] = inputs == 1 ? look_up_values((const uint16_t *)args->table, in[k][0])
                               : look_up_slopes(args, in[k][0], in[k][1]);
    SG_IMPL_UNROLL
    for (int k = 0; k < LOOKUP_BATCH; k++)
        store_packet(addresses[k][inputs], in[k][0]);
}

KERNEL(sg_impl_look_up_values, lookup_arguments)
{
    look_up_batch(1, args);
}

KERNEL(sg_impl_look_up_slopes, lookup_arguments)
{
    look_up_batch(2, args);
}

kernel sg_impl_cuda_table_kernel(void)
{
    return (kernel)&sg_impl_fill_table;
}

kernel sg_impl_cuda_lookup_kernel(int inputs)
{
    return inputs == 1 ? (kernel)&sg_impl_look_up_values : (kernel)&sg_impl_look_up_slopes;
}
