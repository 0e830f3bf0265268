/* Packets of a run_layout. The dtype is an argument so that callers can make it a constant. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_RUNS_H
#define SG_IMPL_LIB_CUDA_KERNELS_RUNS_H

#include "lib/cuda/kernels/elements.h"
#include "lib/cuda/kernels/packets.h"

/* Calls `function` with a constant for a dtype narrower than f64, and then the arguments. */
#define WITH_NARROW_DTYPE(dtype, function, ...)                                                    \
    ((dtype) == SG_F32    ? function(SG_F32, __VA_ARGS__)                                          \
     : (dtype) == SG_BF16 ? function(SG_BF16, __VA_ARGS__)                                         \
                          : function(SG_F16, __VA_ARGS__))

SG_IMPL_FN int element_bytes(sg_dtype dtype)
{
    if (dtype == SG_F64)
        return sizeof(double);
    return dtype == SG_F32 ? sizeof(float) : sizeof(uint16_t);
}

SG_IMPL_FN int packed_count(sg_dtype dtype)
{
    return PACKET_BYTES / element_bytes(dtype);
}

typedef struct {
    uint32_t quotients[RUN_AXES];
} run_place;

DEVICE_FN run_place place_in_runs(const run_layout *runs, uint32_t element)
{
    run_place place = {{element}};
    SG_IMPL_UNROLL
    for (int axis = 1; axis < RUN_AXES; axis++)
        place.quotients[axis] = divided(place.quotients[axis - 1], runs->dividers[axis - 1]);
    return place;
}

DEVICE_FN int64_t bytes_into(const run_view *held, run_place place, int size)
{
    uint32_t offset = 0;
    SG_IMPL_UNROLL
    for (int axis = 0; axis < RUN_AXES; axis++)
        offset += place.quotients[axis] * held->steps[axis];
    return (int64_t)(int32_t)offset * size;
}

/* The addresses of the packet `start` bytes into each operand of a dense kernel. */
DEVICE_FN void find_dense_packets(const dense_arguments *args, int operands, int size,
                                  int64_t start, char **addresses)
{
    const run_view *views = args->runs.views;
    SG_IMPL_UNROLL
    for (int i = 0; i < operands; i++)
        addresses[i] = views[i].data + start;
    if (!args->is_sliced)
        return;
    run_place place = place_in_runs(&args->runs, (uint32_t)((uint64_t)start / size));
    SG_IMPL_UNROLL
    for (int i = 0; i < operands; i++)
        addresses[i] = views[i].data + bytes_into(&views[i], place, size);
}

/* A packet that begins with the element at `address`. */
DEVICE_FN packet load_one(const char *address, int size)
{
    packet loaded = {{0}};
    loaded.words[0] = size == 2 ? *(const uint16_t *)address : *(const uint32_t *)address;
    if (size == 8)
        loaded.words[1] = ((const uint32_t *)address)[1];
    return loaded;
}

DEVICE_FN packet repeat_first(packet begun, int size)
{
    if (size == 2)
        begun.words[0] *= 0x10001U;
    SG_IMPL_UNROLL
    for (int i = 1; i < PACKET_WORDS; i++)
        begun.words[i] = begun.words[size == 8 ? i % 2 : 0];
    return begun;
}

/* Starts the loads of a packet of each input, of which an absent one reads as zeros. A thread
 * waits for a load only when it uses the value, so finish_loads is apart. */
DEVICE_FN void start_loads(sg_dtype dtype, const run_layout *runs, int inputs, run_place place,
                           packet *loaded)
{
    int size = element_bytes(dtype);
    const run_view *views = runs->views;
    const packet zeros = {{0}};
    if (!runs->has_repeats) {
        SG_IMPL_UNROLL
        for (int i = 0; i < inputs; i++)
            loaded[i] = views[i].data == NULL
                            ? zeros
                            : load_packet(views[i].data + bytes_into(&views[i], place, size));
        return;
    }
    SG_IMPL_UNROLL
    for (int i = 0; i < inputs; i++) {
        int64_t offset = bytes_into(&views[i], place, size);
        loaded[i] = zeros;
        if (views[i].repeats)
            loaded[i] = load_one(views[i].data + offset, size);
        else if (views[i].data != NULL)
            loaded[i] = load_packet(views[i].data + offset);
    }
}

DEVICE_FN void finish_loads(sg_dtype dtype, const run_layout *runs, int inputs, packet *loaded)
{
    if (!runs->has_repeats)
        return;
    SG_IMPL_UNROLL
    for (int i = 0; i < inputs; i++)
        if (runs->views[i].repeats)
            loaded[i] = repeat_first(loaded[i], element_bytes(dtype));
}

/* `values` are as for pack. An absent output is not stored. */
DEVICE_FN void store_in_run(sg_dtype dtype, const run_view *held, run_place place,
                            const void *values)
{
    int size = element_bytes(dtype);
    if (held->data != NULL)
        store_packet(held->data + bytes_into(held, place, size), pack(values, size, dtype));
}

#endif
