/* Where draws are clamped. */
#ifndef SG_IMPL_RANDOM_SUPPORT_H
#define SG_IMPL_RANDOM_SUPPORT_H
#include "../base.h"
#include "../call_description.h"

/* Numbers that are exact in a format. */
typedef struct {
    double least_positive;
    double below_one;
    double below_pi;
    double largest;
} sg_impl_limits;

/* A backward pass divides by x. The floors leave it room for further factors up to 2^23, but for
 * that of f16, which is its least normal number. */
#define SG_IMPL_DRAW_FLOOR_F32 0x1p-100
#define SG_IMPL_DRAW_FLOOR_WIDE SG_IMPL_DRAW_FLOOR_F32
#define SG_IMPL_DRAW_FLOOR_F64 0x1p-1000
/* clang-format off */
#define SG_IMPL_LIMITS_F16 {0x1p-14, 1 - 0x1p-11, 0x1.92p1, 0x1.ffcp15}
#define SG_IMPL_LIMITS_BF16 {SG_IMPL_DRAW_FLOOR_F32, 1 - 0x1p-8, 0x1.92p1, 0x1.fep127}
#define SG_IMPL_LIMITS_F32 {SG_IMPL_DRAW_FLOOR_F32, 1 - 0x1p-24, 0x1.921fb4p1, (double)FLT_MAX}
#define SG_IMPL_LIMITS_F64 {SG_IMPL_DRAW_FLOOR_F64, 1 - 0x1p-53, 0x1.921fb54442d18p1, DBL_MAX}
/* clang-format on */

typedef struct {
    double least;
    double greatest;
    float least_f32; /* the same, so that a kernel in f32 arithmetic need not convert them */
    float greatest_f32;
} sg_impl_clamps;

SG_IMPL_FN sg_impl_clamps sg_impl_clamps_of(sg_impl_domain support, sg_impl_limits limits)
{
    sg_impl_clamps clamps = {-limits.largest, limits.largest, 0, 0};
    bool is_share = support == SG_IMPL_DOMAIN_UNIT_DRAW || support == SG_IMPL_DOMAIN_SIMPLEX_DRAW;
    if (is_share || support == SG_IMPL_DOMAIN_POSITIVE_DRAW)
        clamps.least = limits.least_positive;
    if (is_share)
        clamps.greatest = limits.below_one;
    if (support == SG_IMPL_DOMAIN_CIRCLE_DRAW) {
        clamps.least = -limits.below_pi;
        clamps.greatest = limits.below_pi;
    }
    if (limits.largest <= (double)FLT_MAX) {
        clamps.least_f32 = (float)clamps.least;
        clamps.greatest_f32 = (float)clamps.greatest;
    }
    return clamps;
}

#endif
