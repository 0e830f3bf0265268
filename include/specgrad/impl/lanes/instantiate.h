/* Includes the file that SG_IMPL_BODY names once for each precision:
 *
 *   f32   f32 arithmetic
 *   wide  f64 arithmetic, carried only as far as an f32 result needs
 *   f64   f64 arithmetic
 *
 * The body is written in the short names below, and whatever they meant to the includer is put
 * back afterwards. A `real` is one or more lanes of `number`, a `word` is the same lanes as
 * unsigned integers, and comparing reals gives a `mask`. They take C's operators, except that
 * products of reals are spelled mul() or fma(), so that no compiler fuses them its own way.
 * one_lane.h defines the operations for scalars and says what each must do.
 *
 * A body includes a vocabulary first, and then the formulas it wants, in any order. The guard of a
 * formula's header says in which precisions it exists: SG_IMPL_FORMAT_BITS is 64 in wide and f64,
 * and SG_IMPL_RESULT_BITS only in f64. next_pass.h lists the guards that serve several passes. */
#include "../base.h"

/* Masks are combined with & and | in every vocabulary. */
#if defined(__clang__) && __clang_major__ >= 14
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif

/* NVRTC cannot save a macro, and so must not lose one. */
#ifdef __CUDACC_RTC__
#if defined(FN) || defined(K) || defined(TABLE) || defined(BY_FORMAT) || defined(BY_RESULT) ||     \
    defined(number) || defined(real) || defined(word) || defined(mask) || defined(mul) ||          \
    defined(fma) || defined(abs) || defined(min) || defined(max) || defined(select) ||             \
    defined(any) || defined(invert) || defined(to_word) || defined(from_word)
#error "under NVRTC, include <specgrad/scalar.h> before defining a macro that the #if above names"
#endif
#else
#pragma push_macro("FN")
#pragma push_macro("K")
#pragma push_macro("TABLE")
#pragma push_macro("BY_FORMAT")
#pragma push_macro("BY_RESULT")
#pragma push_macro("number")
#pragma push_macro("real")
#pragma push_macro("word")
#pragma push_macro("mask")
#pragma push_macro("mul")
#pragma push_macro("fma")
#pragma push_macro("abs")
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("select")
#pragma push_macro("any")
#pragma push_macro("invert")
#pragma push_macro("to_word")
#pragma push_macro("from_word")
#endif
#include "forget_names.h"

#define K(constant) FN(lane_splat)((number)(constant))
#define number FN(number)
#define real FN(real)
#define word FN(word)
#define mask FN(mask)
#define mul FN(lane_mul)
#define fma FN(lane_fma)
#define abs FN(lane_abs)
#define min FN(lane_min)
#define max FN(lane_max)
#define select FN(lane_select)
#define any FN(lane_any)
#define invert FN(lane_invert)
#define to_word FN(lane_to_word)
#define from_word FN(lane_from_word)

/* FN names a function, and TABLE a list of coefficients, of the precision at hand. BY_FORMAT
 * chooses by the arithmetic, and BY_RESULT by the accuracy wanted. */

#define SG_IMPL_FORMAT_BITS 32
#define SG_IMPL_RESULT_BITS 32
#define FN(name) sg_impl_##name##_f32
#define TABLE(name) SG_IMPL_##name##_F32
#define BY_FORMAT(f32, f64) f32
#define BY_RESULT(f32, f64) f32
#include SG_IMPL_BODY

#include "next_pass.h"
#undef SG_IMPL_FORMAT_BITS
#undef FN
#undef TABLE
#undef BY_FORMAT
#define SG_IMPL_FORMAT_BITS 64
#define FN(name) sg_impl_##name##_wide
#define TABLE(name) SG_IMPL_##name##_WIDE
#define BY_FORMAT(f32, f64) f64
#include SG_IMPL_BODY

#include "next_pass.h"
#undef SG_IMPL_RESULT_BITS
#undef FN
#undef TABLE
#undef BY_RESULT
#define SG_IMPL_RESULT_BITS 64
#define FN(name) sg_impl_##name##_f64
#define TABLE(name) SG_IMPL_##name##_F64
#define BY_RESULT(f32, f64) f64
#include SG_IMPL_BODY

#undef SG_IMPL_FORMAT_BITS
#undef SG_IMPL_RESULT_BITS
#undef SG_IMPL_BODY
#define SG_IMPL_INSTANTIATED

#include "forget_names.h"
#ifndef __CUDACC_RTC__
#pragma pop_macro("FN")
#pragma pop_macro("K")
#pragma pop_macro("TABLE")
#pragma pop_macro("BY_FORMAT")
#pragma pop_macro("BY_RESULT")
#pragma pop_macro("number")
#pragma pop_macro("real")
#pragma pop_macro("word")
#pragma pop_macro("mask")
#pragma pop_macro("mul")
#pragma pop_macro("fma")
#pragma pop_macro("abs")
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("select")
#pragma pop_macro("any")
#pragma pop_macro("invert")
#pragma pop_macro("to_word")
#pragma pop_macro("from_word")
#endif

#if defined(__clang__) && __clang_major__ >= 14
#pragma clang diagnostic pop
#endif
