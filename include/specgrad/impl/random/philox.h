/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
 * 2011). */
#ifndef SG_IMPL_RANDOM_PHILOX_H
#define SG_IMPL_RANDOM_PHILOX_H

/* Four numbers of 32 bits, a word for each. */
typedef struct {
    word part[4];
} FN(random_bits);

/* An element's index of 64 bits, as the low 32 bits of two words. */
typedef struct {
    word low;
    word high;
} FN(random_index);

/* first + ahead, modulo 2^64, for an `ahead` below 2^31. */
SG_IMPL_FN FN(random_index) FN(index_after)(uint64_t first, word ahead)
{
    word start = FN(lane_splat_word)((uint32_t)first);
    word low = start + ahead;
    word carry = (start & ~low) >> 31;
    FN(random_index) index = {low, FN(lane_splat_word)((uint32_t)(first >> 32)) + carry};
    return index;
}

/* first, first + 1, and so on across the lanes. */
SG_IMPL_FN FN(random_index) FN(indices_from)(uint64_t first)
{
    return FN(index_after)(first, FN(lane_numbers)());
}

/* The key is the seed, and the counter is (index, substream, attempt), low halves first. */
SG_IMPL_FN FN(random_bits)
    FN(philox)(uint64_t seed, FN(random_index) index, uint32_t substream, uint32_t attempt)
{
    /* Products ignore what a word holds above 32 bits, so that is cleared only at the end. */
    word c0 = index.low;
    word c1 = index.high;
    word c2 = FN(lane_splat_word)(substream);
    word c3 = FN(lane_splat_word)(attempt);
    uint32_t k0 = (uint32_t)seed;
    uint32_t k1 = (uint32_t)(seed >> 32);
    SG_IMPL_UNROLL
    for (int i = 0; i < 10; i++) {
        word low0, high0 = FN(lane_widening_product)(c0, 0xd2511f53U, &low0);
        word low2, high2 = FN(lane_widening_product)(c2, 0xcd9e8d57U, &low2);
        c0 = high2 ^ (c1 ^ FN(lane_splat_word)(k0));
        c1 = low2;
        c2 = high0 ^ (c3 ^ FN(lane_splat_word)(k1));
        c3 = low0;
        k0 += 0x9e3779b9U;
        k1 += 0xbb67ae85U;
    }
    word low = FN(lane_splat_word)(0xffffffffU);
    FN(random_bits) bits = {{c0 & low, c1 & low, c2 & low, c3 & low}};
    return bits;
}
#endif
