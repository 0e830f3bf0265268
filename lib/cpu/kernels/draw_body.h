/* A body for instantiate.h: the samplers' kernels. */

#include "lib/cpu/kernels/maps.h"

#include <specgrad/impl/distributions.h>

#if SG_IMPL_FORMAT_BITS == 64

#include "lib/jobs/packing.h"

/* Runs the statement that follows for each vector, WAYS at a time so that they are interleaved. */
/* clang-format off */
#define FOR_VECTORS(i, count)                                                                      \
    for (int group = 0; group < (count); group += WAYS * LANES)                                    \
        SG_IMPL_UNROLL                                                                             \
        for (int way = 0, i = group; way < WAYS; way++, (i) += LANES) /* NOLINT: i is a name */
/* clang-format on */

#define GET(buffer, i) FN(load)(buffer, i, sizeof(double))
#define PUT(buffer, i, x) FN(store)(buffer, i, sizeof(double), x)

typedef void FN(attempter)(const pending_draws *pending, uint64_t seed, uint32_t substream,
                           uint32_t attempt, double *restrict variates);

/* The random numbers of one attempt for each pending draw, and for the padding after them. In one
 * loop with the rest, the chain of dependent steps would be too long for the processor to overlap
 * it with the next. */
SG_IMPL_FN void FN(draw_logs)(const pending_draws *pending, uint64_t seed, uint32_t substream,
                              uint32_t attempt, block_buffer *angle, block_buffer *radial,
                              double *restrict verdict)
{
    int count = pending->count;
    FOR_VECTORS (i, count) {
        word index;
        memcpy(&index, pending->index + i, sizeof index);
        FN(uniforms) u = FN(draw_uniforms)(seed, index, substream, attempt);
        PUT(angle, i, u.angle);
        PUT(radial, i, u.radial);
        PUT(verdict, i, u.verdict);
    }
    FOR_VECTORS (i, count) {
        PUT(radial, i, FN(logarithm_normal)(GET(radial, i)));
        PUT(verdict, i, FN(logarithm_normal)(GET(verdict, i)));
    }
}

/* To spare the stack, a proposal replaces its angle, and a variate its verdict's number. */
#define ATTEMPTER(method)                                                                          \
    static void FN(attempt_##method)(const pending_draws *pending, uint64_t seed,                  \
                                     uint32_t substream, uint32_t attempt,                         \
                                     double *restrict variates)                                    \
    {                                                                                              \
        const block_buffer *shape = &pending->shape;                                               \
        int count = pending->count;                                                                \
        block_buffer angle, radial;                                                                \
        FN(draw_logs)(pending, seed, substream, attempt, &angle, &radial, variates);               \
        FOR_VECTORS (i, count)                                                                     \
            PUT(&angle, i, FN(method##_proposal)(GET(shape, i), GET(&angle, i), GET(&radial, i))); \
        FOR_VECTORS (i, count)                                                                     \
            PUT(variates, i,                                                                       \
                FN(method##_verdict)(GET(shape, i), GET(&angle, i), GET(variates, i)));            \
    }
SG_IMPL_REJECTION_METHODS(ATTEMPTER)

/* Moves the draws whose attempt failed to the front. Stale ones after them serve as padding. */
static void FN(keep_rejected)(pending_draws *pending, const double *variates, bool is_first)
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
            pending->place[kept] = is_first ? i : pending->place[i];
            pending->index[kept] = pending->index[i];
            pending->shape.f64[kept++] = pending->shape.f64[i];
        }
    }
    pending->count = kept;
}

/* A method's variates for a block. Repeating whole vectors would spend most lanes on draws that are
 * already accepted. `size` is that of a shape. */
static void FN(draw_variates)(FN(attempter) *attempt_each, int count, const void *shapes,
                              size_t size, uint64_t seed, uint64_t first, uint32_t substream,
                              double *variates)
{
    pending_draws pending;
    pending.count = count;
    FOR_VECTORS (i, count) {
        word index = FN(count_from)(first + (uint64_t)i);
        memcpy(pending.index + i, &index, sizeof index);
        PUT(&pending.shape, i, i < count ? FN(load)(shapes, i, size) : K(0));
    }
    attempt_each(&pending, seed, substream, 0, variates);
    FN(keep_rejected)(&pending, variates, true);

    for (uint32_t attempt = 1; attempt < SG_IMPL_DRAW_ATTEMPTS && pending.count > 0; attempt++) {
        block_buffer retried;
        attempt_each(&pending, seed, substream, attempt, retried.f64);
        for (int i = 0; i < pending.count; i++)
            variates[pending.place[i]] = retried.f64[i];
        FN(keep_rejected)(&pending, retried.f64, false);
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

#define DRAW_KERNEL(name, support, options, precision, method, inputs, outputs)                    \
    static void FN(kernel_##name)(int count, const void *const *in, void *const *out,              \
                                  const draw_settings *settings, uint64_t first)                   \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs) };                                                  \
        const draw_settings fixed = *settings;                                                     \
        const void *from[] = {SG_IMPL_MEMBERS(in, inputs)};                                        \
        void *to[] = {SG_IMPL_MEMBERS(out, outputs)};                                              \
        block_buffer variates[INPUTS];                                                             \
        for (int j = 0; j < INPUTS; j++)                                                           \
            FN(draw_variates)(FN(attempt_##method), count, in[j], STORED_SIZE, fixed.seed, first,  \
                              SG_IMPL_SUBSTREAM(j), variates[j].f64);                              \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real given[INPUTS], drawn[INPUTS];                                                     \
            FN(load_each)(given, from, INPUTS, i, STORED_SIZE);                                    \
            SG_IMPL_UNROLL                                                                         \
            for (int j = 0; j < INPUTS; j++)                                                       \
                drawn[j] = GET(&variates[j], i);                                                   \
            SG_IMPL_MAP(STORE_OUTPUT, name, outputs);                                              \
        }                                                                                          \
    }
SG_IMPL_DRAW_CALLS(DRAW_KERNEL)

#define ROW_DRAW_PREPARER(name, support, options, precision, method, inputs, outputs)              \
    void BY_RESULT(OF_ISA(prepare_##name##_wide), OF_ISA(prepare_##name##_f64))(                   \
        int count, int64_t first, void *const *held, const kernel_settings *settings)              \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs), HELD = sizeof(FN(name##_held)) / sizeof(real) };   \
        const draw_settings *draws = &settings->draws;                                             \
        void *columns[HELD];                                                                       \
        memcpy(columns, held, sizeof columns);                                                     \
        block_buffer variates;                                                                     \
        FN(draw_variates)(FN(attempt_##method), count, columns[0], sizeof(double), draws->seed,    \
                          draw_index(draws, first), SG_IMPL_SUBSTREAM(0), variates.f64);           \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real values[HELD];                                                                     \
            FN(load_each)(values, (const void *const *)columns, INPUTS, i, sizeof(double));        \
            PACK(values, name##_held,                                                              \
                 FN(name##_hold)(SG_IMPL_MEMBERS(values, inputs), GET(&variates, i)));             \
            FN(store_each)(values + INPUTS, columns + INPUTS, HELD - INPUTS, i, sizeof(double));   \
        }                                                                                          \
    }
SG_IMPL_ROW_DRAW_CALLS(ROW_DRAW_PREPARER)

#endif
