# SG_CUDA
# Finds nvcc and the static CUDA runtime beside it. Sets $sg_cuda to a line for the summary.
AC_DEFUN([SG_CUDA], [
  AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda],
      [require nvcc, for libspecgrad-cuda @<:@default: build it if nvcc works@:>@])],
    [], [with_cuda=check])
  AC_ARG_WITH([cuda-arch],
    [AS_HELP_STRING([--with-cuda-arch=LIST],
      [compute capabilities in rising order, or "native"
       @<:@default: those of 75,80,90,100,120 that nvcc knows@:>@])],
    [], [with_cuda_arch=default])
  AC_ARG_VAR([NVCC], [CUDA compiler; "no" goes without])
  AC_ARG_VAR([NVCCFLAGS], [more flags for nvcc, such as -ccbin])
  AC_CHECK_PROGS([NVCC], [nvcc])
  AS_IF([test "$NVCC" = no], [NVCC=])

  AS_CASE([$with_cuda], [yes | no | check], [],
    [AC_MSG_ERROR([--with-cuda takes no value; name the compiler with NVCC=PATH])])
  AS_CASE([" $NVCCFLAGS"], [*use_fast_math* | *-ftz* | *-prec-div* | *-prec-sqrt* | *-fmad*],
    [AC_MSG_ERROR([NVCCFLAGS would change floating-point results: $NVCCFLAGS])])
  _SG_CUDA_ARCH_FLAGS

  sg_have_cuda=no
  AS_IF([test "$with_cuda" = no], [sg_cuda=no],
    [test -z "$NVCC"], [sg_cuda="no: nvcc was not found"],
    [_SG_CUDA_TRY_TOOLKIT])
  AS_IF([test $sg_have_cuda = no && test "$with_cuda" = yes],
    [AC_MSG_ERROR([--with-cuda was given, but ${sg_cuda@%:@no: }])])
  AM_CONDITIONAL([HAVE_CUDA], [test $sg_have_cuda = yes])

  # The tests' simulator runs a warp's lanes as coroutines.
  AC_CHECK_FUNC([swapcontext])
  AM_CONDITIONAL([CAN_SIMULATE_CUDA], [test $ac_cv_func_swapcontext = yes])
])

# The front end runs once for the targets before sm_80 and once for the rest, which have bf16
# instructions. Each PTX is assembled for its targets, and the newer is kept for the drivers of
# other GPUs to compile.
AC_DEFUN([_SG_CUDA_ARCH_FLAGS], [
  AS_IF([test "$with_cuda_arch" = default],
    [with_cuda_arch=75,80,90
     for sg_arch in 100 120; do
       AS_IF([test -n "$NVCC" && $NVCC --list-gpu-code 2>/dev/null | grep -qx sm_$sg_arch],
         [with_cuda_arch=$with_cuda_arch,$sg_arch])
     done])
  AS_CASE([$with_cuda_arch],
    [native], [CUDA_ARCH_FLAGS=-arch=native],
    ['' | *[[!0-9,]]*],
      [AC_MSG_ERROR([--with-cuda-arch takes a list such as 80,90, or "native"])],
    [CUDA_ARCH_FLAGS= sg_virtual=
     for sg_arch in $(echo "$with_cuda_arch" | tr , ' '); do
       AS_IF([test -z "$sg_virtual" || { test $sg_virtual -lt 80 && test $sg_arch -ge 80; }],
         [sg_virtual=$sg_arch])
       CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$sg_virtual,code=sm_$sg_arch"
     done
     CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$sg_virtual,code=compute_$sg_virtual"])
  AC_SUBST([CUDA_ARCH_FLAGS])
])

# Toolkits are laid out in many ways, so nvcc is asked for its folders.
AC_DEFUN([_SG_CUDA_TRY_TOOLKIT], [
  AC_MSG_CHECKING([whether $NVCC builds code for $with_cuda_arch that $CC can link])
  cat >conftest-kernel.cu <<'KERNEL'
struct place { float *data; };
__global__ void clear(const __grid_constant__ place at) { *at.data = 0; }
KERNEL
  $NVCC $NVCCFLAGS --dryrun -c conftest-kernel.cu 2>&1 | tr -d '"' >conftest-kernel.steps
  CUDA_CPPFLAGS=$(sed -n 's/^.. INCLUDES=//p' conftest-kernel.steps | sed 's/-I/-isystem /g; q')
  sg_folders=$(sed -n 's/^.. LIBRARIES=//p' conftest-kernel.steps | sed 's/-L[[^ ]]*stubs//; q')
  CUDA_LIBS=$(echo $sg_folders -lcudart_static -ldl -lrt -lpthread)

  sg_saved_CPPFLAGS=$CPPFLAGS sg_saved_LIBS=$LIBS
  CPPFLAGS="$CUDA_CPPFLAGS $CPPFLAGS" LIBS="conftest-kernel.o $CUDA_LIBS $LIBS"
  AS_IF([$SHELL "$srcdir/build-aux/nvcc-compile" $NVCC $NVCCFLAGS $CUDA_ARCH_FLAGS \
      -c conftest-kernel.cu -o conftest-kernel.o >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <cuda_runtime_api.h>]], [[cudaFreeAsync(0, 0);]])],
      [sg_have_cuda=yes])])
  CPPFLAGS=$sg_saved_CPPFLAGS LIBS=$sg_saved_LIBS
  rm -f conftest-kernel.*
  AC_MSG_RESULT([$sg_have_cuda])

  AS_IF([test $sg_have_cuda = yes], [sg_cuda="$NVCC, for $with_cuda_arch"],
    [sg_cuda="no: $NVCC failed a trial for $with_cuda_arch; see config.log"])
  AC_SUBST([CUDA_CPPFLAGS])
  AC_SUBST([CUDA_LIBS])
])
