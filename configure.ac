AC_PREREQ([2.69])
AC_INIT([libspecgrad], [0.1.0])
AC_CONFIG_SRCDIR([include/specgrad/specgrad.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# libtool's current:revision:age. The soname is libspecgrad.so.(current - age).
AC_SUBST([LIBRARY_VERSION_INFO], [0:0:0])

# Compiler

# Without -g by default: debugging information for the inlined kernels slows the build and
# multiplies the library's size.
: "${CFLAGS=-O2}"
AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
: "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
# One position-independent object serves both the shared and the static library.
LT_INIT([pic-only])
AM_CONDITIONAL([ENABLE_SHARED], [test "$enable_shared" = yes])

SG_REQUIRE_IEEE_ARITHMETIC
SG_IF_DEFINED([whether $CC is GCC], [], [defined __GNUC__ && !defined __clang__],
  [sg_gcc=yes], [sg_gcc=no])
AM_CONDITIONAL([CC_IS_GCC], [test $sg_gcc = yes])
SG_INSTRUCTION_SETS
SG_STACK_CLASH_PROTECTION

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef"
AS_IF([test "$enable_werror" = yes],
  [WARNING_CFLAGS="$WARNING_CFLAGS -Werror" WARNING_NVCCFLAGS="-Werror all-warnings"])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([WARNING_NVCCFLAGS])

# Libraries

AC_SEARCH_LIBS([fma], [m], [], [AC_MSG_ERROR([the C library has no fma])])
AS_CASE([$LIBS], [*-lm*], [], [LIBS="-lm $LIBS"])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are required])])
AC_SEARCH_LIBS([dlopen], [dl])
AC_OPENMP
AS_IF([test -n "$OPENMP_CFLAGS"], [sg_openmp=yes], [
  sg_openmp="no: every call runs on one thread"
  WARNING_CFLAGS="$WARNING_CFLAGS -Wno-unknown-pragmas"])

# For a wheel, where auditwheel gives the library a private, renamed libgomp. Two runtimes' idle
# threads would spin on each other's cores. The loader puts an auxiliary library ahead of the
# private one, and does without it if there is none.
AC_ARG_ENABLE([shared-openmp],
  [AS_HELP_STRING([--enable-shared-openmp],
    [with GCC on Linux, prefer libgomp.so.1 to a renamed copy that is bundled later])])
AS_CASE([$enable_shared_openmp,$sg_gcc,$sg_openmp,$host_os],
  [yes,yes,yes,linux*], [OPENMP_LDFLAGS=-Wl,--auxiliary=libgomp.so.1])
AC_SUBST([OPENMP_LDFLAGS])

SG_MPFR
SG_CUDA

# Tools that the library builds without

AC_ARG_VAR([CXX], [C++ compiler, to test the headers with])
AC_CHECK_PROGS([CXX], [${ac_tool_prefix}c++ ${ac_tool_prefix}g++ ${ac_tool_prefix}clang++])
AC_ARG_VAR([PYTHON], [Python; if it has PyTorch, "make bench" measures that too])
AC_CHECK_PROGS([PYTHON], [python3 python])
AC_ARG_VAR([EMULATOR], [command that runs the test programs of a cross build])
AC_ARG_VAR([SOLLYA], [Sollya, to generate the coefficients])
AC_CHECK_PROGS([SOLLYA], [sollya], [sollya])
AC_ARG_VAR([CLANG_FORMAT], [clang-format])
AC_CHECK_PROGS([CLANG_FORMAT], [clang-format-14 clang-format], [clang-format])

AC_CONFIG_FILES([Makefile specgrad.pc specgrad-cuda.pc
  cmake/specgrad-config.cmake cmake/specgrad-config-version.cmake])
AC_OUTPUT

AS_IF([test $sg_mpfr = no], [sg_mpfr="no: the accuracy tests and the sweep are left out"])
cat <<SUMMARY

$PACKAGE_STRING
  prefix      $prefix
  compiler    $CC $CFLAGS
  libraries   shared: $enable_shared, static: $enable_static
  CPU paths   $CPU_PATHS${EMULATED_CPU_PATH:+ (emulated)}
  OpenMP      $sg_openmp
  MPFR        $sg_mpfr
  CUDA        $sg_cuda

SUMMARY
