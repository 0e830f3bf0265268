/* Part of a body for instantiate.h: the variates of a tile, by rejection.
 *
 * Few attempts fail, but most warps hold one that does. So the block packs those before it tries
 * again. */

#include <specgrad/impl/distributions.h>

typedef real FN(attempter)(real shape, uint64_t seed, FN(random_index) index, uint32_t substream,
                           uint32_t attempt);

/* Gives a variate for each staged shape, in the same place of `variates`. The whole block must call
 * it, and it ends with a barrier. */
DEVICE_FN void FN(draw_variates)(FN(attempter) *attempt_at, int inputs, int capacity, tile own,
                                 const FN(stored) *shapes, const draw_settings *settings,
                                 real *variates)
{
    BLOCK_SHARED backlog rejected;
    clear_backlog(&rejected);
    uint64_t first = draw_index(settings, own.first);
    KEEP_ROLLED
    for (int input = 0; input < inputs; input++) {
        FOR_OWN (i, own.count) {
            int slot = input * capacity + i;
            real shape = (real)shapes[slot];
            real variate = attempt_at(shape, settings->seed, FN(indices_from)(first + (unsigned)i),
                                      SG_IMPL_SUBSTREAM(input), 0);
            variates[slot] = variate;
            if (FN(is_nan)(variate))
                postpone(&rejected, slot);
        }
    }
    block_barrier();

    FOR_OWN (k, rejected.count) {
        unsigned slot = rejected.items[k];
        real shape = (real)shapes[slot], variate = K(NAN);
        KEEP_ROLLED
        for (uint32_t attempt = 1;
             attempt < SG_IMPL_DRAW_ATTEMPTS && FN(needs_attempt)(shape, variate); attempt++)
            variate = attempt_at(shape, settings->seed, FN(indices_from)(first + slot % capacity),
                                 SG_IMPL_SUBSTREAM(slot / capacity), attempt);
        variates[slot] = variate;
    }
    block_barrier();
}
