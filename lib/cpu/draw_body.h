/* A body for instantiate.h: the samplers' kernels. */

#include "lib/cpu/maps.h"

#include <specgrad/impl/beta/draw.h>
#include <specgrad/impl/dirichlet/draw.h>
#include <specgrad/impl/gamma/draw.h>

#if SG_IMPL_FORMAT_BITS == 64

/* Runs the statement that follows for each vector, WAYS at a time so that they are interleaved. */
/* clang-format off */
#define FOR_VECTORS(i, count)                                                                      \
    for (int group = 0; group < (count); group += WAYS * LANES)                                    \
        SG_IMPL_UNROLL                                                                             \
        for (int way = 0, i = group; way < WAYS; way++, (i) += LANES) /* NOLINT: i is a name */
/* clang-format on */

#define GET(buffer, i) FN(load)(buffer, i, sizeof(double))
#define PUT(buffer, i, x) FN(store)(buffer, i, sizeof(double), x)

/* One attempt for each pending draw, and for the padding after them. In one loop, the chain of
 * dependent steps would be too long for the processor to overlap it with the next. */
static void FN(attempt_each)(const pending_draws *pending, uint64_t seed, uint32_t substream,
                             uint32_t attempt, double *restrict deviations)
{
    block_buffer angle, radial;
    /* Each of these replaces the last value that is read in its place, to spare the stack. */
    double *t = angle.f64;
    double *verdict = deviations;
    int count = pending->count;
    FOR_VECTORS (i, count) {
        word index;
        memcpy(&index, pending->index + i, sizeof index);
        FN(uniforms) u = FN(draw_uniforms)(seed, index, substream, attempt);
        PUT(&angle, i, u.angle);
        PUT(&radial, i, u.radial);
        PUT(verdict, i, u.verdict);
    }
    FOR_VECTORS (i, count) {
        PUT(&radial, i, FN(logarithm_normal)(GET(&radial, i)));
        PUT(verdict, i, FN(logarithm_normal)(GET(verdict, i)));
    }
    FOR_VECTORS (i, count)
        PUT(t, i, FN(gamma_proposal)(GET(&pending->shape, i), GET(&angle, i), GET(&radial, i)));
    FOR_VECTORS (i, count)
        PUT(deviations, i, FN(gamma_verdict)(GET(&pending->shape, i), GET(t, i), GET(verdict, i)));
}

/* Moves the draws whose attempt failed to the front. Stale ones after them serve as padding. */
static void FN(keep_rejected)(pending_draws *pending, const double *deviations, bool is_first)
{
    int kept = 0;
    for (int start = 0; start < pending->count; start += 64) {
        int length = pending->count - start < 64 ? pending->count - start : 64;
        uint64_t rejected = 0;
        for (int i = 0; i < length; i += LANES) {
            mask again =
                FN(needs_attempt)(GET(&pending->shape, start + i), GET(deviations, start + i));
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

/* gamma_deviation for a block. Repeating whole vectors would spend most lanes on draws that are
 * already accepted. `size` is that of a shape. */
static void FN(draw_deviations)(int count, const void *shapes, size_t size, uint64_t seed,
                                uint64_t first, uint32_t substream, double *deviations)
{
    pending_draws pending;
    pending.count = count;
    FOR_VECTORS (i, count) {
        word index = FN(count_from)(first + (uint64_t)i);
        memcpy(pending.index + i, &index, sizeof index);
        PUT(&pending.shape, i, i < count ? FN(load)(shapes, i, size) : K(0));
    }
    FN(attempt_each)(&pending, seed, substream, 0, deviations);
    FN(keep_rejected)(&pending, deviations, true);

    for (uint32_t attempt = 1; attempt < SG_IMPL_DRAW_ATTEMPTS && pending.count > 0; attempt++) {
        block_buffer retried;
        FN(attempt_each)(&pending, seed, substream, attempt, retried.f64);
        for (int i = 0; i < pending.count; i++)
            deviations[pending.place[i]] = retried.f64[i];
        FN(keep_rejected)(&pending, retried.f64, false);
    }
}

static void FN(kernel_gamma_draw)(int count, const void *const *in, void *const *out,
                                  const draw_settings *settings, uint64_t first)
{
    const draw_settings fixed = *settings;
    const void *shapes = in[0];
    void *x = out[DRAW_X];
    void *log_x = out[DRAW_LOG];
    block_buffer deviations;
    FN(draw_deviations)
    (count, shapes, STORED_SIZE, fixed.seed, first, SG_IMPL_FIRST_SUBSTREAM, deviations.f64);

    for (int i = 0; i < count; i += LANES) {
        real a = FN(load)(shapes, i, STORED_SIZE);
        real deviation = GET(&deviations, i);
        if (x != NULL) {
            real draw = FN(clamp_draw)(FN(gamma_draw)(a, deviation), fixed.least, fixed.greatest);
            FN(store)(x, i, STORED_SIZE, draw);
        }
        if (log_x != NULL)
            FN(store)(log_x, i, STORED_SIZE, FN(gamma_log_draw)(a, deviation));
    }
}

static void FN(kernel_beta_draw)(int count, const void *const *in, void *const *out,
                                 const draw_settings *settings, uint64_t first)
{
    const draw_settings fixed = *settings;
    const void *shapes[] = {in[0], in[1]};
    void *x = out[DRAW_X];
    void *logit_x = out[DRAW_LOG];
    block_buffer of_a, of_b;
    FN(draw_deviations)
    (count, shapes[0], STORED_SIZE, fixed.seed, first, SG_IMPL_FIRST_SUBSTREAM, of_a.f64);
    FN(draw_deviations)
    (count, shapes[1], STORED_SIZE, fixed.seed, first, SG_IMPL_SECOND_SUBSTREAM, of_b.f64);

    for (int i = 0; i < count; i += LANES) {
        real a = FN(load)(shapes[0], i, STORED_SIZE);
        real b = FN(load)(shapes[1], i, STORED_SIZE);
        real lead = GET(&of_a, i) - GET(&of_b, i);
        if (x != NULL) {
            real draw = FN(clamp_draw)(FN(beta_draw)(a, b, lead), fixed.least, fixed.greatest);
            FN(store)(x, i, STORED_SIZE, draw);
        }
        if (logit_x != NULL)
            FN(store)(logit_x, i, STORED_SIZE, FN(beta_logit_draw)(a, b, lead));
    }
}

#define PREPARE_DRAWS BY_RESULT(OF_ISA(prepare_draws_wide), OF_ISA(prepare_draws_f64))

void PREPARE_DRAWS(int count, int64_t first, void *const *held, const kernel_settings *settings)
{
    const draw_settings *draws = &settings->draws;
    const void *alpha = held[DRAW_ALPHA];
    void *fraction = held[DRAW_FRACTION];
    void *exponent = held[DRAW_EXPONENT];
    block_buffer deviations;
    FN(draw_deviations)(count, alpha, sizeof(double), draws->seed, draw_index(draws, first),
                        SG_IMPL_FIRST_SUBSTREAM, deviations.f64);
    for (int i = 0; i < count; i += LANES) {
        FN(scaled) draw = FN(gamma_scaled_draw)(GET(alpha, i), GET(&deviations, i));
        PUT(fraction, i, draw.fraction);
        PUT(exponent, i, draw.exponent);
    }
}

#endif
