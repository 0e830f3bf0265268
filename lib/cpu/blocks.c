#include "lib/cpu/blocks.h"

#include "lib/plan/tensor.h"

void sg_impl_locate_block(block *place, const iteration_plan *plan, int64_t start, int64_t count)
{
    place->plan = plan;
    place->count = count;
    int last = plan->ndim - 1;
    for (int axis = 0; axis < last; axis++) {
        place->index[axis] = start % plan->shape[axis];
        start /= plan->shape[axis];
    }
    place->index[last] = start;
}

static int64_t offset_of(const block *place, const operand *held)
{
    int64_t offset = 0;
    for (int axis = 0; axis < place->plan->ndim; axis++)
        offset += place->index[axis] * held->strides[axis];
    return offset;
}

char *sg_impl_block_address(const block *place, const operand *held)
{
    return held->data + offset_of(place, held) * dtype_size(held->dtype);
}

bool sg_impl_is_dense(const block *place, const operand *held)
{
    /* The block may run on into further axes, as long as they continue the first in memory. */
    const iteration_plan *plan = place->plan;
    int64_t spanned = 1;
    int64_t before = 0;
    for (int axis = 0; axis < plan->ndim && before + place->count > spanned; axis++) {
        if (held->strides[axis] != spanned)
            return false;
        before += place->index[axis] * spanned;
        spanned *= plan->shape[axis];
    }
    return true;
}

typedef enum { GATHER, SCATTER } direction;

/* These are inlined so that `way` and `size` are constants. */

SG_IMPL_FN void move_run(direction way, int64_t size, char *strided, int64_t stride, char *dense,
                         int64_t count)
{
    enum { WORTH_A_CALL = 16 };
    if (stride == 1 && count >= WORTH_A_CALL) {
        memcpy(way == GATHER ? dense : strided, way == GATHER ? strided : dense, count * size);
        return;
    }

    int64_t i = 0;
    if (way == GATHER && stride == 0 && count >= WORTH_A_CALL) {
        char copies[WORTH_A_CALL * sizeof(double)];
        for (int j = 0; j < WORTH_A_CALL; j++)
            memcpy(copies + j * size, strided, size);
        for (; i + WORTH_A_CALL <= count; i += WORTH_A_CALL)
            memcpy(dense + i * size, copies, WORTH_A_CALL * size);
    }
    for (; i < count; i++) {
        char *element = strided + i * stride * size;
        memcpy(way == GATHER ? dense + i * size : element,
               way == GATHER ? element : dense + i * size, size);
    }
}

SG_IMPL_FN void move_sized(direction way, int64_t size, const block *place, const operand *held,
                           char *dense)
{
    const iteration_plan *plan = place->plan;
    block at = *place;
    int64_t offset = offset_of(place, held);
    for (;;) {
        int64_t run = plan->shape[0] - at.index[0];
        run = run < at.count ? run : at.count;
        move_run(way, size, held->data + offset * size, held->strides[0], dense, run);
        at.count -= run;
        if (at.count == 0)
            return;
        dense += run * size;

        int axis = 0;
        do {
            offset -= at.index[axis] * held->strides[axis];
            at.index[axis++] = 0;
        } while (at.index[axis] + 1 == plan->shape[axis]);
        at.index[axis]++;
        offset += held->strides[axis];
    }
}

SG_IMPL_FN void move(direction way, const block *place, const operand *held, void *dense)
{
    if (held->dtype == SG_F64)
        move_sized(way, sizeof(double), place, held, dense);
    else if (held->dtype == SG_F32)
        move_sized(way, sizeof(float), place, held, dense);
    else
        move_sized(way, sizeof(uint16_t), place, held, dense);
}

void sg_impl_read_block(const block *place, const operand *source, sg_dtype dtype, void *buffer)
{
    block_buffer staging;
    void *packed = sg_impl_block_address(place, source);
    if (!sg_impl_is_dense(place, source)) {
        packed = source->dtype == dtype ? buffer : &staging;
        move(GATHER, place, source, packed);
    }
    if (source->dtype != dtype)
        sg_impl_kernels()->convert[source->dtype][dtype]((int)place->count, packed, buffer);
    else if (packed != buffer)
        memcpy(buffer, packed, place->count * dtype_size(dtype));
}

void sg_impl_write_block(const block *place, const operand *target, sg_dtype dtype,
                         const void *buffer)
{
    if (target->dtype == dtype) {
        move(SCATTER, place, target, (void *)buffer);
        return;
    }
    block_buffer staging;
    bool dense = sg_impl_is_dense(place, target);
    void *packed = dense ? (void *)sg_impl_block_address(place, target) : &staging;
    sg_impl_kernels()->convert[dtype][target->dtype]((int)place->count, buffer, packed);
    if (!dense)
        move(SCATTER, place, target, packed);
}

void sg_impl_repeat(void *buffer, size_t size, int period, int count)
{
    size_t all = (size_t)count * size;
    for (size_t done = (size_t)period * size; done < all; done *= 2)
        memcpy((char *)buffer + done, buffer, all - done < done ? all - done : done);
}
