/* A thread's share of a tiling. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_TEAM_H
#define SG_IMPL_LIB_CUDA_KERNELS_TEAM_H

#include "lib/cuda/kernels/device.h"

typedef struct {
    int64_t tile; /* counts the spans of all rows */
    int64_t row;
    int64_t first;  /* the number of the span's first element */
    int64_t length; /* the same throughout a warp */
    int rank;       /* this lane's place in the team */
    bool is_spare;  /* the lane touches no memory, but joins in the warp's shuffles */
} team;

DEVICE_FN int lane_number(void)
{
    return thread_in_block() % WARP;
}

DEVICE_FN team join_team(const tiling *tiles)
{
    int teams_per_warp = WARP / tiles->team_size;
    int team_in_warp = lane_number() / tiles->team_size;

    team own;
    own.tile = thread_number() / WARP * teams_per_warp + team_in_warp;
    own.row = own.tile / tiles->spans;
    int64_t column = own.tile % tiles->spans * tiles->span;
    own.first = own.row * tiles->width + column;
    own.length = tiles->width - column < tiles->span ? tiles->width - column : tiles->span;
    own.rank = lane_number() % tiles->team_size;
    own.is_spare = team_in_warp == teams_per_warp || own.row >= tiles->rows;
    return own;
}

#endif
