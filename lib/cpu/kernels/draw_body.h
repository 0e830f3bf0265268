/* A body for instantiate.h: the samplers' kernels. */

#include "lib/cpu/kernels/maps.h"

#include <specgrad/impl/distributions.h>

#include "lib/jobs/packing.h"

/* Runs the statement that follows for each vector, `ways` at a time so that they are interleaved.
 */
/* clang-format off */
#define FOR_VECTORS(i, count, ways)                                                                \
    for (int group = 0; group < (count); group += (ways) * LANES)                                  \
        SG_IMPL_UNROLL                                                                             \
        for (int way = 0, i = group; way < (ways); way++, (i) += LANES) /* NOLINT: i is a name */
/* clang-format on */

/* An attempt is one long chain, so AVX-512, which has the registers, gains a tenth from four
 * vectors at a time. A retry has too few draws to fill them. */
#define MOST_WAYS (X86_BITS == 512 ? 4 : WAYS)

#define GET(buffer, i) FN(load)(buffer, i, sizeof(number))
#define PUT(buffer, i, x) FN(store)(buffer, i, sizeof(number), x)

/* A number for each element of a block. The extra cache line keeps neighbours out of each other's
 * cache sets. */
typedef struct {
    _Alignas(CACHE_LINE) number at[BLOCK + CACHE_LINE / sizeof(number)];
} FN(column);

/* The elements of a block that still need an attempt, packed together. */
typedef struct {
    FN(column) shape;
    BY_FORMAT(uint32_t, uint64_t) place[BLOCK];
    int count;
    uint64_t seed;
    uint64_t first; /* the generator's index at place 0 */
    uint32_t substream;
} FN(pending_draws);

typedef void FN(attempter)(const FN(pending_draws) *pending, uint32_t attempt,
                           number *restrict variates);

/* The random numbers of one attempt for each pending draw, and for the padding after them. In one
 * loop with the rest, the chain of dependent steps would be too long for the processor to overlap
 * it with the next. */
SG_IMPL_FN void FN(draw_logs)(int ways, const FN(pending_draws) *pending, uint32_t attempt,
                              number *restrict angle, number *restrict radial,
                              number *restrict verdict)
{
    int count = pending->count;
    uint64_t seed = pending->seed, first = pending->first;
    uint32_t substream = pending->substream;
    FOR_VECTORS (i, count, ways) {
        word place;
        memcpy(&place, pending->place + i, sizeof place);
        FN(uniforms) u = FN(draw_uniforms)(seed, FN(index_after)(first, place), substream, attempt);
        PUT(angle, i, u.angle);
        PUT(radial, i, u.radial);
        PUT(verdict, i, u.verdict);
    }
    FOR_VECTORS (i, count, ways) {
        PUT(radial, i, FN(log_of_uniform)(GET(radial, i)));
        PUT(verdict, i, FN(log_of_uniform)(GET(verdict, i)));
    }
}

/* To spare the stack, a proposal replaces its angle, and a variate its verdict's number. */
#define ATTEMPTER(method)                                                                          \
    SG_IMPL_FN void FN(attempt_##method##_by)(int ways, const FN(pending_draws) *pending,          \
                                              uint32_t attempt, number *restrict variates)         \
    {                                                                                              \
        const number *shape = pending->shape.at;                                                   \
        int count = pending->count;                                                                \
        FN(column) angle, radial;                                                                  \
        FN(draw_logs)(ways, pending, attempt, angle.at, radial.at, variates);                      \
        FOR_VECTORS (i, count, ways)                                                               \
            PUT(&angle, i, FN(method##_proposal)(GET(shape, i), GET(&angle, i), GET(&radial, i))); \
        FOR_VECTORS (i, count, ways)                                                               \
            PUT(variates, i,                                                                       \
                FN(method##_verdict)(GET(shape, i), GET(&angle, i), GET(variates, i)));            \
    }                                                                                              \
    static SG_IMPL_UNUSED void FN(attempt_##method)(const FN(pending_draws) *pending,              \
                                                    uint32_t attempt, number *restrict variates)   \
    {                                                                                              \
        if (MOST_WAYS > WAYS && pending->count > BLOCK / 4)                                        \
            FN(attempt_##method##_by)(MOST_WAYS, pending, attempt, variates);                      \
        else                                                                                       \
            FN(attempt_##method##_by)(WAYS, pending, attempt, variates);                           \
    }
SG_IMPL_DRAW_METHODS(ATTEMPTER)

/* Moves the draws whose attempt failed to the front. Stale ones after them serve as padding. */
static void FN(keep_rejected)(FN(pending_draws) *pending, const number *variates)
{
    int kept = 0;
    for (int start = 0; start < pending->count; start += 64) {
        int length = pending->count - start < 64 ? pending->count - start : 64;
        uint64_t rejected = 0;
        for (int i = 0; i < length; i += LANES) {
            mask again =
                FN(needs_attempt)(GET(&pending->shape, start + i), GET(variates, start + i));
            rejected |= (uint64_t)FN(lane_bits)(again) << i;
        }
        for (rejected &= UINT64_MAX >> (64 - length); rejected != 0; rejected &= rejected - 1) {
            int i = start + __builtin_ctzll(rejected);
            pending->place[kept] = pending->place[i];
            pending->shape.at[kept++] = pending->shape.at[i];
        }
    }
    pending->count = kept;
}

/* A method's variates for a block. Repeating whole vectors would spend most lanes on draws that are
 * already accepted. `size` is that of a shape. */
static void FN(draw_variates)(FN(attempter) *attempt_each, int count, const void *shapes,
                              size_t size, uint64_t seed, uint64_t first, uint32_t substream,
                              number *variates)
{
    FN(pending_draws) pending;
    pending.count = count;
    pending.seed = seed;
    pending.first = first;
    pending.substream = substream;
    FOR_VECTORS (i, count, MOST_WAYS) {
        word place = FN(lane_numbers)() + (uint32_t)i;
        memcpy(pending.place + i, &place, sizeof place);
        PUT(&pending.shape, i, i < count ? FN(load)(shapes, i, size) : K(0));
    }
    attempt_each(&pending, 0, variates);
    FN(keep_rejected)(&pending, variates);

    for (uint32_t attempt = 1; attempt < SG_IMPL_DRAW_ATTEMPTS && pending.count > 0; attempt++) {
        FN(column) retried;
        attempt_each(&pending, attempt, retried.at);
        for (int i = 0; i < pending.count; i++)
            variates[pending.place[i]] = retried.at[i];
        FN(keep_rejected)(&pending, retried.at);
    }
}

#define STORE_OUTPUT(formula, index, output)                                                       \
    to[index] == NULL                                                                              \
        ? (void)0                                                                                  \
        : FN(store_output)(to, index, i, &fixed, FN(formula##_##output)(given, drawn))

SG_IMPL_FN void FN(store_output)(void *const *out, int which, int i, const draw_settings *settings,
                                 real x)
{
    x = which == 0 ? FN(clamp_draw)(x, settings->clamps) : x;
    FN(store)(out[which], i, STORED_SIZE, x);
}

#define KERNEL_OF_DRAW(name, method, inputs, outputs)                                              \
    static void FN(kernel_##name)(int count, const void *const *in, void *const *out,              \
                                  const draw_settings *settings, uint64_t first)                   \
    {                                                                                              \
        enum {                                                                                     \
            INPUTS = SG_IMPL_LENGTH(inputs),                                                       \
            VARIATES = SG_IMPL_VARIATE_COUNT(method, inputs)                                       \
        };                                                                                         \
        const draw_settings fixed = *settings;                                                     \
        const void *from[] = {SG_IMPL_MEMBERS(in, inputs)};                                        \
        void *to[] = {SG_IMPL_MEMBERS(out, outputs)};                                              \
        FN(column) variates[VARIATES];                                                             \
        for (int j = 0; j < VARIATES; j++)                                                         \
            FN(draw_variates)(FN(attempt_##method), count, in[j], STORED_SIZE, fixed.seed, first,  \
                              SG_IMPL_SUBSTREAM(j), variates[j].at);                               \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real given[INPUTS], drawn[VARIATES];                                                   \
            FN(load_each)(given, from, INPUTS, i, STORED_SIZE);                                    \
            SG_IMPL_UNROLL                                                                         \
            for (int j = 0; j < VARIATES; j++)                                                     \
                drawn[j] = GET(&variates[j], i);                                                   \
            SG_IMPL_MAP(STORE_OUTPUT, name, outputs);                                              \
        }                                                                                          \
    }
#define DRAW_KERNEL(name, support, options, precision, method, inputs, outputs)                    \
    SG_IMPL_IF_DRAWN_IN(precision, KERNEL_OF_DRAW(name, method, inputs, outputs))
SG_IMPL_DRAW_CALLS(DRAW_KERNEL)

#define ROW_DRAW_PREPARER(name, support, options, precision, method, inputs, outputs)              \
    void BY_FORMAT(OF_ISA(prepare_##name##_f32),                                                   \
                   BY_RESULT(OF_ISA(prepare_##name##_wide), OF_ISA(prepare_##name##_f64)))(        \
        int count, int64_t first, void *const *held, const kernel_settings *settings)              \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs), HELD = sizeof(FN(name##_held)) / sizeof(real) };   \
        const draw_settings *draws = &settings->draws;                                             \
        void *columns[HELD];                                                                       \
        memcpy(columns, held, sizeof columns);                                                     \
        FN(column) variates;                                                                       \
        FN(draw_variates)(FN(attempt_##method), count, columns[0], sizeof(double), draws->seed,    \
                          draw_index(draws, first), SG_IMPL_SUBSTREAM(0), variates.at);            \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real values[HELD];                                                                     \
            FN(load_each)(values, (const void *const *)columns, INPUTS, i, sizeof(double));        \
            PACK(values, name##_held,                                                              \
                 FN(name##_hold)(SG_IMPL_MEMBERS(values, inputs), GET(&variates, i)));             \
            FN(store_each)(values + INPUTS, columns + INPUTS, HELD - INPUTS, i, sizeof(double));   \
        }                                                                                          \
    }
SG_IMPL_ROW_DRAW_CALLS(ROW_DRAW_PREPARER)
