# A program named *.paths runs once on each CPU path.
TEST_EXTENSIONS += .paths
PATHS_LOG_DRIVER = $(TAP_DRIVER)
PATHS_LOG_COMPILER = $(SHELL) $(srcdir)/tests/support/on_every_cpu_path.sh

# Tests start more threads than there are cores, and one that spins would starve the others.
AM_TESTS_ENVIRONMENT = export \
	srcdir='$(srcdir)' AWK='$(AWK)' CC='$(CC)' CFLAGS='$(CFLAGS)' CXX='$(CXX)' \
	LDFLAGS='$(LDFLAGS)' NM='$(NM)' NVCC='$(NVCC)' NVCCFLAGS='$(NVCCFLAGS)' \
	CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' CUDA_LIBS='$(CUDA_LIBS)' \
	OBJDUMP='$(OBJDUMP)' EMULATOR='$(EMULATOR)' \
	CPU_PATHS='$(CPU_PATHS)' EMULATED_CPU_PATH='$(EMULATED_CPU_PATH)' OMP_WAIT_POLICY=passive;

check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = \
	tests/support/composites.c tests/support/composites.h \
	tests/support/draws.c tests/support/draws.h \
	tests/support/inputs.c tests/support/inputs.h \
	tests/support/operations.c tests/support/operations.h \
	tests/support/refusal.c tests/support/refusal.h \
	tests/support/tap.h \
	tests/support/tensors.c tests/support/tensors.h \
	tests/support/views.c tests/support/views.h
tests_support_libsupport_la_LIBADD = harness/libharness.la
SUPPORT_LIBS = tests/support/libsupport.la libspecgrad.la

check_LTLIBRARIES += tests/support/libreference.la
tests_support_libreference_la_SOURCES = \
	tests/support/header_functions.c tests/support/header_functions.h \
	tests/support/header_wrappers.h \
	tests/support/reference.c tests/support/reference.h
# -static tells libtool to compile once, as for a program.
tests_support_libreference_la_CFLAGS = $(AM_CFLAGS) -static

check_LTLIBRARIES += tests/header/libcompare.la
tests_header_libcompare_la_SOURCES = tests/header/compare.c
tests_header_libcompare_la_LIBADD = $(SUPPORT_LIBS)

# For every program that names no libraries of its own.
LDADD = tests/support/libreference.la $(SUPPORT_LIBS)

interface_programs = \
	tests/bad_values.paths \
	tests/catalogue \
	tests/composite_formulas.paths \
	tests/composite_layouts.paths \
	tests/composite_refusals \
	tests/concurrency \
	tests/conventions.paths \
	tests/conversions.paths \
	tests/declarations \
	tests/descriptor.paths \
	tests/digests.paths \
	tests/host_process \
	tests/layouts.paths \
	tests/no_memory \
	tests/outputs.paths \
	tests/overlap \
	tests/refusals \
	tests/repeats.paths \
	tests/rows.paths \
	tests/same_bits.paths \
	tests/stack.paths \
	tests/streaming.paths \
	tests/threads
interface_scripts = tests/demo.sh tests/dispatch.sh tests/formula_headers.sh tests/header.sh \
	tests/includes.sh tests/symbols.sh

tests_declarations_CPPFLAGS = $(AM_CPPFLAGS) -DPUBLIC_HEADER='"$(srcdir)/include/specgrad/specgrad.h"'
tests_digests_paths_CPPFLAGS = $(AM_CPPFLAGS) -DDIGESTS_FILE='"$(srcdir)/tests/digests.txt"'
tests_stack_paths_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)

# It loads the library and OpenMP itself, at the moments that it tests.
tests_host_process_LDADD =
tests_host_process_DEPENDENCIES = libspecgrad.la
tests_host_process_CPPFLAGS = $(AM_CPPFLAGS) -DSTACK_CFLAGS='"$(STACK_CFLAGS)"'
if ENABLE_SHARED
tests_host_process_CPPFLAGS += -DSHARED_LIBRARY='".libs/libspecgrad.so"'
endif

check_PROGRAMS += $(interface_programs) tests/huge tests/support/print_cpu_path
TESTS += $(interface_scripts) $(interface_programs)
CLEANFILES += tests/huge.log tests/huge.trs huge-suite.log
EXTRA_DIST += \
	$(interface_scripts) \
	tests/cmake/CMakeLists.txt \
	tests/digests.txt \
	tests/header/beside_cuda_headers.cu \
	tests/header/kernel.cu \
	tests/header/user_macros.c \
	tests/huge.sh \
	tests/installed.sh \
	tests/support/on_every_cpu_path.sh \
	tests/support/tap.sh

check-huge:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/huge.sh TEST_SUITE_LOG=huge-suite.log

installcheck-local:
	$(AM_V_at)$(AM_TESTS_ENVIRONMENT) libdir='$(libdir)' includedir='$(includedir)' \
	  VERSION='$(VERSION)' $(SHELL) $(srcdir)/tests/installed.sh

update-digests: tests/digests.paths$(EXEEXT)
	$(EMULATOR) tests/digests.paths$(EXEEXT) --print >tests/digests.tmp
	mv tests/digests.tmp $(srcdir)/tests/digests.txt

.PHONY: check-huge update-digests
