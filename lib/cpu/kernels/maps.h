/* The start of a body for instantiate.h: lanes, and the loop that runs a formula over dense
 * arrays. */

#ifdef VECTOR_BYTES
#include "lib/cpu/kernels/vector_lanes.h"
#else
#include "lib/cpu/kernels/scalar_lanes.h"
#endif

#include <specgrad/impl/math/all.h>

/* The size of an element in the arrays of this precision. */
#define STORED_SIZE BY_RESULT(sizeof(float), sizeof(double))

SG_IMPL_FN real FN(load)(const void *array, int64_t index, size_t size)
{
    if (size == sizeof(float)) {
        FN(floats) narrow;
        memcpy(&narrow, (const float *)array + index, sizeof narrow);
        return FN(lane_from_floats)(narrow);
    }
    FN(doubles) wide;
    memcpy(&wide, (const double *)array + index, sizeof wide);
    return FROM_DOUBLES(wide);
}

SG_IMPL_FN void FN(store)(void *array, int64_t index, size_t size, real x)
{
    if (size == sizeof(float)) {
        FN(floats) narrow = FN(lane_to_floats)(x);
        memcpy((float *)array + index, &narrow, sizeof narrow);
    } else {
        FN(doubles) wide = TO_DOUBLES(x);
        memcpy((double *)array + index, &wide, sizeof wide);
    }
}

SG_IMPL_FN void FN(load_each)(real *values, const void *const *arrays, int count, int64_t index,
                              size_t size)
{
    SG_IMPL_UNROLL
    for (int j = 0; j < count; j++)
        values[j] = FN(load)(arrays[j], index, size);
}

SG_IMPL_FN void FN(store_each)(const real *values, void *const *arrays, int count, int64_t index,
                               size_t size)
{
    SG_IMPL_UNROLL
    for (int j = 0; j < count; j++)
        FN(store)(arrays[j], index, size, values[j]);
}

/* A long formula fills the processor's window, so that its next loads would start late. Asking for
 * a line past an array's end does no harm. */
SG_IMPL_FN void FN(prefetch_each)(const void *const *arrays, int count, int64_t index, size_t size)
{
    enum { BYTES_AHEAD = 2048 };
    SG_IMPL_UNROLL
    for (int j = 0; j < count; j++) {
        uintptr_t address = (uintptr_t)arrays[j] + (size_t)index * size + BYTES_AHEAD;
        __builtin_prefetch((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
    }
}

/* Defines a kernel from apply_name that takes `ways` vectors at a time, and a granule at a time
 * when fewer are left. A formula is mostly one long chain of dependent steps, and the compiler
 * interleaves several to fill the pipelines. Steps longer than a granule also prefetch.
 *
 * The kernel works on copies of its pointers and settings, which its stores could otherwise
 * alias. Kernels that the table does not name are never compiled. */
#define MAP(function, name, inputs, outputs, size, ways)                                           \
    enum { FN(function##_ways) = (ways) };                                                         \
    SG_IMPL_FN void FN(function##_step)(int vectors, int64_t i, const void *const *from,           \
                                        void *const *to, const kernel_settings *settings)          \
    {                                                                                              \
        real results[FN(function##_ways)][outputs];                                                \
        SG_IMPL_UNROLL                                                                             \
        for (int way = 0; way < vectors; way++) {                                                  \
            if (vectors > WAYS && way * sizeof(real) % CACHE_LINE == 0) {                          \
                FN(prefetch_each)(from, inputs, i + (int64_t)way * LANES, size);                   \
                FN(prefetch_each)((const void *const *)to, outputs, i + (int64_t)way * LANES,      \
                                  size);                                                           \
            }                                                                                      \
            real arguments[inputs];                                                                \
            FN(load_each)(arguments, from, inputs, i + (int64_t)way * LANES, size);                \
            FN(apply_##name)(arguments, results[way], settings);                                   \
        }                                                                                          \
        SG_IMPL_UNROLL                                                                             \
        for (int way = 0; way < vectors; way++)                                                    \
            FN(store_each)(results[way], to, outputs, i + (int64_t)way * LANES, size);             \
    }                                                                                              \
    static inline SG_IMPL_UNUSED void FN(function)(                                                \
        int64_t count, const void *const *in, void *const *out, const kernel_settings *settings)   \
    {                                                                                              \
        enum { MOST = FN(function##_ways), LEAST = MOST < WAYS ? MOST : WAYS };                    \
        const kernel_settings fixed = *settings;                                                   \
        const void *from[inputs];                                                                  \
        void *to[outputs];                                                                         \
        memcpy(from, in, sizeof from);                                                             \
        memcpy(to, out, sizeof to);                                                                \
        int64_t i = 0;                                                                             \
        for (; MOST > WAYS && i + (int64_t)MOST * LANES <= count; i += (int64_t)MOST * LANES)      \
            FN(function##_step)(MOST, i, from, to, &fixed);                                        \
        for (; i < count; i += (int64_t)LEAST * LANES)                                             \
            FN(function##_step)(LEAST, i, from, to, &fixed);                                       \
    }

/* An f64 formula reads and writes either format. */
#define IN_BOTH_FORMATS(name, inputs, outputs)                                                     \
    MAP(kernel_##name, name, inputs, outputs, sizeof(double), 1)                                   \
    MAP(kernel_##name##_on_floats, name, inputs, outputs, sizeof(float), 1)
