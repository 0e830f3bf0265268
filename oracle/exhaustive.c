/* MPFR would take hours on 2^32 inputs. So the library's f64 path, whose error is a millionth of an
 * f32 ULP at most, picks out the worst input of each block, and MPFR measures that one. It checks
 * the f64 path there too, so a fault that both paths share over a range of inputs still shows. */
#include "oracle/exhaustive.h"

#include "harness/evaluate.h"
#include "harness/fail.h"
#include "harness/labels.h"
#include "oracle/bounds.h"
#include "oracle/reference/activations.h"
#include "oracle/windows.h"

#include <stdlib.h>
#include <string.h>

/* The filter takes longer than the library unless it too uses the widest vectors. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* Sanitizers keep these loops scalar, which costs only time. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

enum {
    F32_BLOCK = 16384, /* fits the L2 cache, and leaves MPFR a small share of the time */
    SIXTEEN_BIT_BLOCK = 256,
    BLOCKS_PER_BATCH = 1024
};

/* In ULPs of the narrow format. */
static const double filter_tolerance = 1e-3;

/* Every format that is swept embeds in f32. */
typedef struct {
    float x[F32_BLOCK], result[F32_BLOCK], ulps[F32_BLOCK];
    double precise[F32_BLOCK];
    float floor[F32_BLOCK]; /* of a special function; an activation has a window instead */
} workspace;

typedef struct {
    const subject *narrow;
    subject wide;
    root_window window;
    size_t block;
} plan;

static inline double larger(double left, double right)
{
    return left > right ? left : right;
}

static inline double smaller(double left, double right)
{
    return left < right ? left : right;
}

/* 2^-floor(log2(size)), for a normal size. */
static inline double inverse_binade(double size)
{
    const uint64_t exponent_field = UINT64_C(0x7ff) << 52;
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    bits = (UINT64_C(2) * 1023 << 52) - (bits & exponent_field);
    memcpy(&size, &bits, sizeof size);
    return size;
}

/* ulp_error without branches, with the f64 path as the reference. Returns the largest error, and
 * the sum through `total`. */
WIDEST_VECTORS static float filter(workspace *w, const plan *p, double *total)
{
    const float_format *f = p->narrow->format;
    const double smallest = format_smallest_normal(f);
    const double largest = format_largest(f);
    const double overflow = ldexp(1, f->max_exponent + 1);
    const double ulps_per_binade = ldexp(1, f->digits - 1);
    const root_window window = p->window;
    const size_t block = p->block;
    double sum = 0;
    int32_t worst_bits = 0; /* non-negative floats are ordered as their bits are */
#pragma omp simd reduction(+ : sum) reduction(max : worst_bits)
    for (size_t i = 0; i < block; i++) {
        double x = (double)w->x[i];
        double result = (double)w->result[i];
        double precise = w->precise[i];
        double special_floor = (double)w->floor[i];
        double floor = ((x >= window.low) & (x <= window.high)) ? window.floor : special_floor;
        double size = smaller(larger(larger(fabs(precise), floor), smallest), largest);
        double beyond = copysign(larger(result > 0 ? precise : -precise, overflow), result);
        double stands_for = fabs(result) > largest ? beyond : result;
        double ulps = fabs(stands_for - precise) * inverse_binade(size) * ulps_per_binade;
        ulps = smaller(ulps, INFINITY);
        ulps = ((result == precise) | (isnan(result) & isnan(precise))) ? 0 : ulps;
        sum += ulps;

        float rounded = (float)ulps;
        int32_t bits = 0;
        memcpy(&bits, &rounded, sizeof bits);
        w->ulps[i] = rounded;
        worst_bits = bits > worst_bits ? bits : worst_bits;
    }
    *total = sum;
    float worst = 0;
    memcpy(&worst, &worst_bits, sizeof worst);
    return worst;
}

WIDEST_VECTORS static void count_up(float *x, uint32_t first)
{
#pragma omp simd
    for (uint32_t i = 0; i < F32_BLOCK; i++) {
        uint32_t bits = first + i;
        memcpy(&x[i], &bits, sizeof bits);
    }
}

static void call_on_block(const subject *s, size_t block, const void *x, sg_dtype x_dtype,
                          void *out)
{
    sg_tensor x_view = sg_tensor_vector(x, x_dtype, (int64_t)block);
    sg_tensor out_view = sg_tensor_vector(out, s->format->dtype, (int64_t)block);
    call_library(s, &x_view, &out_view);
}

/* The windows of reference/distributions/special.c, from the f64 path. */
static void set_reflection_floors(workspace *w, const plan *p)
{
    double *mirrored = w->precise;
    for (size_t i = 0; i < p->block; i++) {
        mirrored[i] = 1 - (double)w->x[i];
    }
    call_on_block(&p->wide, p->block, mirrored, SG_F64, mirrored);
    double share = window_share(p->narrow);
    for (size_t i = 0; i < p->block; i++) {
        w->floor[i] = w->x[i] < 0 ? (float)(share * fmax(1, fabs(mirrored[i]))) : 0;
    }
}

static void evaluate_block(workspace *w, const plan *p, uint32_t first)
{
    const float_format *f = p->narrow->format;
    if (f->dtype == SG_F32) {
        count_up(w->x, first);
        call_on_block(p->narrow, F32_BLOCK, w->x, SG_F32, w->result);
    } else {
        uint16_t x[SIXTEEN_BIT_BLOCK];
        uint16_t result[SIXTEEN_BIT_BLOCK];
        for (size_t i = 0; i < SIXTEEN_BIT_BLOCK; i++) {
            x[i] = (uint16_t)(first + i);
        }
        call_on_block(p->narrow, SIXTEEN_BIT_BLOCK, x, f->dtype, result);
        for (size_t i = 0; i < SIXTEEN_BIT_BLOCK; i++) {
            w->x[i] = (float)format_decode(f, x[i]);
            w->result[i] = (float)format_decode(f, result[i]);
        }
    }
    if (!is_activation(p->narrow) && has_window(p->narrow, 0)) {
        set_reflection_floors(w, p);
    }
    call_on_block(&p->wide, p->block, w->x, SG_F32, w->precise);
}

/* If MPFR finds less error than the filter did, the f64 path is at fault, and its false alarm may
 * be hiding the block's true worst. */
static sample confirm(const workspace *w, const plan *p, size_t i)
{
    sample narrow = {.arg = {(double)w->x[i]}, .result = (double)w->result[i]};
    judge(p->narrow, &narrow);
    if ((double)w->ulps[i] > narrow.error * (1 + filter_tolerance) + filter_tolerance) {
        harness_fail("cannot filter %s: at %s the f64 path gives %.17g, not %.17g",
                     subject_label(p->narrow).text, input_label(p->narrow, &narrow).text,
                     w->precise[i], narrow.reference);
    }
    return narrow;
}

static sample worst_in_block(workspace *w, const plan *p, uint64_t index, double *total_ulps)
{
    evaluate_block(w, p, (uint32_t)(index * p->block));
    float worst = filter(w, p, total_ulps);
    size_t i = 0;
    while (w->ulps[i] < worst) {
        i++;
    }
    return confirm(w, p, i);
}

tally sweep_exhaustive(const subject *s, const observer *watcher)
{
    const float_format *f = s->format;
    plan p = {.narrow = s,
              .wide = *s,
              .window = {INFINITY, -INFINITY, 0},
              .block = f->dtype == SG_F32 ? F32_BLOCK : SIXTEEN_BIT_BLOCK};
    p.wide.format = format_of(SG_F64);
    p.wide.in_f32 = false;
    if (is_activation(s)) {
        p.wide.act = rounded_activation(s);
        p.window = map_of(s).windows[s->pass];
    }
    uint64_t inputs = UINT64_C(1) << (8 * f->size);
    uint64_t blocks = inputs / p.block;
    size_t batch_size = blocks < BLOCKS_PER_BATCH ? (size_t)blocks : BLOCKS_PER_BATCH;

    sample batch[BLOCKS_PER_BATCH];
    double block_ulps[BLOCKS_PER_BATCH];
    tally worst_of_blocks = {0};
    double total_ulps = 0;
    for (uint64_t first = 0; first < blocks; first += batch_size) {
#pragma omp parallel if (f->dtype == SG_F32)
        {
            workspace *w = harness_allocate(1, sizeof *w);
#pragma omp for schedule(dynamic)
            for (size_t k = 0; k < batch_size; k++) {
                batch[k] = worst_in_block(w, &p, first + k, &block_ulps[k]);
            }
            free(w);
        }
        for (size_t k = 0; k < batch_size; k++) {
            total_ulps += block_ulps[k];
        }
        tally_add(&worst_of_blocks, batch, batch_size);
        if (watcher != NULL) {
            double done = (double)(first + batch_size) / (double)blocks;
            watcher->notify(watcher->context, s, batch, batch_size, done);
        }
    }
    return (tally){inputs, total_ulps, worst_of_blocks.worst};
}
