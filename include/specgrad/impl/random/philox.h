/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
 * 2011). */
#if SG_IMPL_FORMAT_BITS == 64 && !defined(SG_IMPL_RANDOM_PHILOX_H)
#define SG_IMPL_RANDOM_PHILOX_H

/* Four numbers of 32 bits, each in the low half of a word. */
typedef struct {
    word part[4];
} FN(random_bits);

/* The key is the seed, and the counter is (index, substream, attempt), low halves first. */
SG_IMPL_FN FN(random_bits)
    FN(philox)(uint64_t seed, word index, uint32_t substream, uint32_t attempt)
{
    /* Products ignore the high halves, so these are cleared only at the end. */
    word c0 = index;
    word c1 = index >> 32;
    word c2 = FN(lane_splat_word)(substream);
    word c3 = FN(lane_splat_word)(attempt);
    uint32_t k0 = (uint32_t)seed;
    uint32_t k1 = (uint32_t)(seed >> 32);
    SG_IMPL_UNROLL
    for (int i = 0; i < 10; i++) {
        word p0 = FN(lane_widening_product)(c0, 0xd2511f53U);
        word p2 = FN(lane_widening_product)(c2, 0xcd9e8d57U);
        c0 = (p2 >> 32) ^ (c1 ^ FN(lane_splat_word)(k0));
        c1 = p2;
        c2 = (p0 >> 32) ^ (c3 ^ FN(lane_splat_word)(k1));
        c3 = p0;
        k0 += 0x9e3779b9U;
        k1 += 0xbb67ae85U;
    }
    word low = FN(lane_splat_word)(0xffffffffU);
    FN(random_bits) bits = {{c0 & low, c1 & low, c2 & low, c3 & low}};
    return bits;
}
#endif
