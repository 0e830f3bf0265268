# SG_IF_COMPILES(WHAT, FLAGS, PROGRAM, IF-YES, IF-NO)
# Compiles PROGRAM with FLAGS ahead of the user's, as the Makefile orders them.
AC_DEFUN([SG_IF_COMPILES], [
  AC_MSG_CHECKING([$1])
  sg_saved_CFLAGS=$CFLAGS
  CFLAGS="$2 $CFLAGS"
  AC_COMPILE_IFELSE([$3], [sg_compiles=yes], [sg_compiles=no])
  CFLAGS=$sg_saved_CFLAGS
  AC_MSG_RESULT([$sg_compiles])
  AS_IF([test $sg_compiles = yes], [$4], [$5])
])

# SG_IF_DEFINED(WHAT, FLAGS, CONDITION, IF-YES, IF-NO)
# Tests a preprocessor CONDITION under FLAGS.
AC_DEFUN([SG_IF_DEFINED], [
  SG_IF_COMPILES([$1], [$2], [AC_LANG_PROGRAM([[
    #if !($3)
    #error
    #endif
  ]])], [$4], [$5])
])

# SG_STACK_CLASH_PROTECTION
# With it, a frame larger than a page cannot jump a stack's guard page. On AArch64, GCC must also
# be told that the guard may be as small as 2^12 bytes.
AC_DEFUN([SG_STACK_CLASH_PROTECTION], [
  STACK_CFLAGS=
  for sg_flag in -fstack-clash-protection --param=stack-clash-protection-guard-size=12; do
    SG_IF_COMPILES([whether $CC takes $sg_flag], [-Werror $STACK_CFLAGS $sg_flag],
      [AC_LANG_SOURCE([[extern int unused;]])], [STACK_CFLAGS="$STACK_CFLAGS $sg_flag"], [break])
  done
  AC_SUBST([STACK_CFLAGS])
])

# SG_REQUIRE_IEEE_ARITHMETIC
# Accuracy and same bits both rest on every operation being rounded as written.
AC_DEFUN([SG_REQUIRE_IEEE_ARITHMETIC], [
  for sg_flag in $CC $CPPFLAGS $CFLAGS $LDFLAGS; do
    AS_CASE([$sg_flag],
      [-Ofast | -ffast-math | -funsafe-math-optimizations | -fassociative-math | \
       -freciprocal-math | -ffinite-math-only | -fno-signed-zeros | -fno-honor-* | \
       -ffp-model=fast | -ffp-contract=fast* | -ffp-contract=on],
      [AC_MSG_ERROR([$sg_flag changes floating-point results; build without it])])
  done
  SG_IF_COMPILES([whether $CC rounds float and double to their own precision],
    [-std=c11 -ffp-contract=off],
    [AC_LANG_PROGRAM([[
      #include <math.h>
      #ifdef __FAST_MATH__
      #error
      #endif
      _Static_assert(sizeof(float_t) == 4 && sizeof(double_t) == 8, "excess precision");
    ]])], [],
    [AC_MSG_ERROR([a C11 compiler with IEEE arithmetic is required; on 32-bit x86, add -msse2 -mfpmath=sse to CFLAGS])])
])
