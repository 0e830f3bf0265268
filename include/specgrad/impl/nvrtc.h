/* NVRTC has the functions of C's library built in, but none of its headers. This is the rest of
 * what the formulas take from them. The types and the limits are spelled as libcu++ and CuPy spell
 * them, so that their headers may come before or after. */
#ifndef SG_IMPL_NVRTC_H
#define SG_IMPL_NVRTC_H

#if __cplusplus < 201703L
#error "libspecgrad needs -std=c++17"
#endif

typedef int int32_t;
typedef long long int64_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;

#ifndef FLT_MAX
#define FLT_MIN 1.17549435082228750796873653722224568e-38f
#define FLT_MAX 3.40282346638528859811704183484516925e+38f
#endif
#ifndef DBL_MAX
#define DBL_MIN 2.22507385850720138309023271733240406e-308
#define DBL_MAX 1.79769313486231570814527423731704357e+308
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#endif

#endif
