/* The instruction set that kernels are being compiled for: its name and its vectors' width. With
 * SG_IMPL_GENERIC_VECTORS, the same width is built from whatever the machine has, for tests. */
#ifndef SG_IMPL_LIB_CPU_KERNELS_ISA_H
#define SG_IMPL_LIB_CPU_KERNELS_ISA_H

#if defined(SG_IMPL_ISA_AVX512)
#define OF_ISA(name) sg_impl_avx512_##name
#define ISA_NAME "avx512"
#define VECTOR_BYTES 64
#ifndef SG_IMPL_GENERIC_VECTORS
#include <immintrin.h>
#define X86_BITS 512
#define X86(name) _mm512_##name
#define SG_IMPL_LANES_SCALE
#endif

#elif defined(SG_IMPL_ISA_AVX2)
#include <immintrin.h>
#define OF_ISA(name) sg_impl_avx2_##name
#define ISA_NAME "avx2"
#define VECTOR_BYTES 32
#define X86_BITS 256
#define X86(name) _mm256_##name

#elif defined(SG_IMPL_ISA_NEON)
#include <arm_neon.h>
#define OF_ISA(name) sg_impl_neon_##name
#define ISA_NAME "neon"
#define VECTOR_BYTES 16

#else
#define OF_ISA(name) sg_impl_scalar_##name
#define ISA_NAME "scalar"
#endif

/* How many vectors a granule has, and so how many most activations' kernels take at a time. */
#ifdef VECTOR_BYTES
#define WAYS 2
#else
#define WAYS 1
#endif

/* A table's entry for a kernel that computes f32 in `precision`. */
/* clang-format off */
#define KERNELS(name, precision) {sg_impl_kernel_##name##_##precision, sg_impl_kernel_##name##_f64}
/* clang-format on */

#ifndef X86_BITS
#define X86_BITS 0
#endif

#endif
