/* A tile is the run of elements that one block takes. Its inputs are first copied to columns in
 * shared memory. So every load is in flight before the first is used, any thread can take any
 * element, and one copy of a formula serves all layouts and dtypes.
 *
 * A column holds floats if its `size` is 4, and doubles if it is 8. Sizes are constants. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_TILE_H
#define SG_IMPL_LIB_CUDA_KERNELS_TILE_H

#include "lib/cuda/call_kernels.h"
#include "lib/cuda/kernels/elements.h"

typedef struct {
    int64_t first;
    int count;
} tile;

#define TILE_KERNEL(name) RESIDENT_KERNEL(name, call_arguments, RESIDENT_TILES)

/* Runs the statement that follows for this thread's share of `count` things. */
#define FOR_OWN(i, count)                                                                          \
    KEEP_ROLLED                                                                                    \
    for (int i = thread_in_block(); (i) < (count); (i) += BLOCK_THREADS) /* NOLINT: i is a name */

/* The tile from `first`, of up to `length` elements before `end`. */
DEVICE_FN tile tile_from(int64_t first, int length, int64_t end)
{
    tile made = {first, end - first < length ? (int)(end - first) : length};
    return made;
}

DEVICE_FN tile own_tile(const call_arguments *args)
{
    return tile_from(block_number() * args->tile_length, args->tile_length, args->tensors.size);
}

DEVICE_FN bool is_present(const call_arguments *args, int which)
{
    return (args->present >> which & 1U) != 0;
}

DEVICE_FN bool is_direct(const call_arguments *args, int which)
{
    return (args->direct >> which & 1U) != 0;
}

/* A full tile of a dense operand takes one instruction for each copy. */
DEVICE_FN void stage_directly(const view *held, int size, int capacity, tile own, char *column)
{
    ptrdiff_t step = (ptrdiff_t)held->steps[0] * size;
    const char *from = held->data + (own.first + thread_in_block()) * step;
    if (step == size && own.count == capacity) {
        char *to = column + (ptrdiff_t)thread_in_block() * size;
        SG_IMPL_UNROLL
        for (int ahead = 0; ahead < capacity * size; ahead += BLOCK_THREADS * size)
            start_copy(to + ahead, from + ahead, size);
        return;
    }
    FOR_OWN (i, own.count) {
        start_copy(column + (ptrdiff_t)i * size, from, size);
        from += BLOCK_THREADS * step;
    }
}

DEVICE_FN void stage_from_any_view(const layout *tensors, int which, int size, tile own,
                                   void *column)
{
    const view *held = &tensors->views[which];
    FOR_OWN (i, own.count) {
        if (held->dtype == (size == sizeof(float) ? SG_F32 : SG_F64))
            start_copy((char *)column + (ptrdiff_t)i * size,
                       held->data + offset_of(tensors, held, own.first + i) * size, size);
        else if (size == sizeof(float))
            ((float *)column)[i] = read_f32(tensors, which, own.first + i);
        else
            ((double *)column)[i] = read_f64(tensors, which, own.first + i);
    }
}

/* Fills a column of `capacity` for each input that is present. A thread may then read its own
 * share, and the others' after a barrier. */
DEVICE_FN void stage_inputs(const call_arguments *args, int inputs, int size, int capacity,
                            tile own, void *columns)
{
    const view *views = args->tensors.views;
    ptrdiff_t bytes = (ptrdiff_t)capacity * size;
    SG_IMPL_UNROLL
    for (int which = 0; which < inputs; which++)
        if (is_direct(args, which))
            stage_directly(&views[which], size, capacity, own, (char *)columns + which * bytes);
    if ((args->present & ~args->direct & ((1U << inputs) - 1)) != 0) {
        KEEP_ROLLED
        for (int which = 0; which < inputs; which++)
            if (is_present(args, which) && !is_direct(args, which))
                stage_from_any_view(&args->tensors, which, size, own,
                                    (char *)columns + which * bytes);
    }
    finish_copies();
}

/* These skip an absent output. */

DEVICE_FN void store_f32(const call_arguments *args, int which, int64_t index, float value)
{
    if (is_direct(args, which))
        ((float *)args->tensors.views[which].data)[index] = value;
    else if (is_present(args, which))
        write_f32(&args->tensors, which, index, value);
}

DEVICE_FN void store_f64(const call_arguments *args, int which, int64_t index, double value)
{
    if (is_direct(args, which))
        ((double *)args->tensors.views[which].data)[index] = value;
    else if (is_present(args, which))
        write_f64(&args->tensors, which, index, value);
}

#endif
