# SG_MPFR
# Finds MPFR 4, which only the accuracy tests and the sweep use. Sets $sg_mpfr to yes or no.
AC_DEFUN([SG_MPFR], [
  AC_ARG_WITH([mpfr],
    [AS_HELP_STRING([--with-mpfr@<:@=PREFIX@:>@],
      [require MPFR, for the accuracy tests and the sweep @<:@default: use it if found@:>@])],
    [], [with_mpfr=check])
  AC_ARG_VAR([MPFR_CFLAGS], [compiler flags for MPFR])
  AC_ARG_VAR([MPFR_LIBS], [linker flags for MPFR @<:@-lmpfr -lgmp@:>@])

  AS_CASE([$with_mpfr], [yes | no | check], [], [
    : "${MPFR_CFLAGS:=-I$with_mpfr/include}"
    : "${MPFR_LIBS:=-L$with_mpfr/lib -lmpfr -lgmp}"])
  : "${MPFR_LIBS:=-lmpfr -lgmp}"

  sg_mpfr=no
  AS_IF([test "$with_mpfr" != no], [
    AC_MSG_CHECKING([for MPFR 4 or later])
    sg_saved_CFLAGS=$CFLAGS sg_saved_LIBS=$LIBS
    CFLAGS="$MPFR_CFLAGS $CFLAGS" LIBS="$MPFR_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
      #include <mpfr.h>
      #if MPFR_VERSION_MAJOR < 4
      #error
      #endif
    ]], [[mpfr_free_cache();]])], [sg_mpfr=yes])
    CFLAGS=$sg_saved_CFLAGS LIBS=$sg_saved_LIBS
    AC_MSG_RESULT([$sg_mpfr])
    AS_IF([test $sg_mpfr = no && test "$with_mpfr" != check],
      [AC_MSG_ERROR([--with-mpfr was given, but MPFR 4 was not found (Debian: libmpfr-dev)])])
  ])
  AM_CONDITIONAL([HAVE_MPFR], [test $sg_mpfr = yes])
])
