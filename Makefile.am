ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)
# A fused multiply-add that the source does not spell out would change the bits between targets.
AM_CFLAGS = -std=c11 -ffp-contract=off -fvisibility=hidden $(WARNING_CFLAGS)

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = specgrad.pc
cmakedir = $(libdir)/cmake/specgrad
cmake_DATA = cmake/specgrad-config.cmake cmake/specgrad-config-version.cmake

# Every TAP program runs under $(EMULATOR), which is empty unless cross-compiling.
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
TEST_EXTENSIONS = .sh
LOG_DRIVER = $(TAP_DRIVER)
LOG_COMPILER = $(EMULATOR)
SH_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_COMPILER = $(SHELL)

# Each folder's fragment adds to these.
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
noinst_HEADERS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = bootstrap build-aux/install-packages LICENSE .clang-format .clang-tidy

include include/Makefile.inc
include lib/Makefile.inc
include lib/cuda/Makefile.inc
include harness/Makefile.inc
include oracle/Makefile.inc
include oracle/coefficients/Makefile.inc
include tests/Makefile.inc
include tests/accuracy/Makefile.inc
include tests/cuda/Makefile.inc
include tests/draws/Makefile.inc
include tests/released/Makefile.inc
include bench/Makefile.inc
include examples/Makefile.inc
include doc/Makefile.inc
include python/Makefile.inc
