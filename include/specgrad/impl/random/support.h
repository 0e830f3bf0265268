/* Where draws are clamped. */
#ifndef SG_IMPL_RANDOM_SUPPORT_H
#define SG_IMPL_RANDOM_SUPPORT_H

/* A backward pass divides by x. These leave it room for further factors up to 2^23. */
#define SG_IMPL_DRAW_FLOOR_F32 0x1p-100
#define SG_IMPL_DRAW_FLOOR_F64 0x1p-1000

#define SG_IMPL_BELOW_ONE_F32 (1 - 0x1p-24)
#define SG_IMPL_BELOW_ONE_F64 (1 - 0x1p-53)

#endif
