# SG_INSTRUCTION_SETS
# Finds the instruction sets that the compiler can target. The library picks among them at run
# time, so the building machine need not have them. CPU_PATHS lists them, narrowest first.
AC_DEFUN([SG_INSTRUCTION_SETS], [
  AC_ARG_ENABLE([emulated-avx512],
    [AS_HELP_STRING([--enable-emulated-avx512],
      [build the 512-bit kernels from generic vectors, to test them without the hardware])],
    [], [enable_emulated_avx512=no])

  AC_SUBST([AVX2_CFLAGS], ["-mavx2 -mfma -mf16c"])
  AC_SUBST([AVX512_CFLAGS], ["$AVX2_CFLAGS -mavx512f -mavx512dq -mavx512bw -mavx512vl"])

  dnl sg_cv_avx2=no or sg_cv_avx512=no on the command line leaves those kernels out.
  AS_IF([test -z "$sg_cv_avx2"], [
    SG_IF_DEFINED([whether $CC targets AVX2], [$AVX2_CFLAGS],
      [defined __x86_64__ && defined __AVX2__ && defined __FMA__ && defined __F16C__],
      [sg_cv_avx2=yes], [sg_cv_avx2=no])])
  AS_IF([test -z "$sg_cv_avx512"], [
    SG_IF_DEFINED([whether $CC targets AVX-512], [$AVX512_CFLAGS],
      [defined __x86_64__ && defined __AVX512DQ__ && defined __AVX512BW__ && defined __AVX512VL__],
      [sg_cv_avx512=yes], [sg_cv_avx512=no])])
  SG_IF_DEFINED([whether $CC targets NEON], [],
    [defined __aarch64__ && defined __ARM_NEON],
    [sg_neon=yes], [sg_neon=no])

  AC_SUBST([CPU_PATHS], [scalar])
  AS_IF([test $sg_cv_avx2 = yes], [CPU_PATHS="$CPU_PATHS avx2"])
  AS_IF([test $sg_neon = yes], [CPU_PATHS="$CPU_PATHS neon"])
  AS_IF([test $sg_cv_avx512 = yes || test "$enable_emulated_avx512" = yes],
    [CPU_PATHS="$CPU_PATHS avx512"])
  AC_SUBST([EMULATED_CPU_PATH], [""])
  AS_IF([test "$enable_emulated_avx512" = yes], [EMULATED_CPU_PATH=avx512])

  AM_CONDITIONAL([HAVE_AVX2], [test $sg_cv_avx2 = yes])
  AM_CONDITIONAL([HAVE_AVX512], [test $sg_cv_avx512 = yes])
  AM_CONDITIONAL([HAVE_NEON], [test $sg_neon = yes])
  AM_CONDITIONAL([EMULATE_AVX512], [test "$enable_emulated_avx512" = yes])
])
