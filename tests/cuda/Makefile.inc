# The same tests run on the simulator and on a GPU. The simulator stands in for CUDA's header and
# runtime, so it needs no part of CUDA.

SIMULATED_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests/cuda/simulator
SIMULATED_LIBS = tests/cuda/libsimulated.la $(SUPPORT_LIBS)
GPU_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
GPU_LIBS = tests/cuda/libmirror.la libspecgrad-cuda.la $(SUPPORT_LIBS) $(CUDA_LIBS)

tests_cuda_libsimulated_la_SOURCES = \
	$(cuda_host_sources) \
	tests/cuda/mirror.c tests/cuda/mirror.h \
	tests/cuda/simulator/call_kernels.c \
	tests/cuda/simulator/cuda_runtime_api.h \
	tests/cuda/simulator/draw_kernels.c \
	tests/cuda/simulator/grid.c tests/cuda/simulator/grid.h \
	tests/cuda/simulator/hessian_kernels.c \
	tests/cuda/simulator/kernels.c \
	tests/cuda/simulator/machine.c tests/cuda/simulator/machine.h \
	tests/cuda/simulator/memory.c \
	tests/cuda/simulator/row_kernels.c \
	tests/cuda/simulator/simulated_device.h \
	tests/cuda/simulator/streams.c
tests_cuda_libsimulated_la_CPPFLAGS = $(SIMULATED_CPPFLAGS)
# Kernels move floats as integers. -static tells libtool to compile once, as for a program.
tests_cuda_libsimulated_la_CFLAGS = $(LIBRARY_CFLAGS) -fno-strict-aliasing -static

tests_cuda_libmirror_la_SOURCES = tests/cuda/mirror.c tests/cuda/mirror.h
tests_cuda_libmirror_la_CPPFLAGS = $(GPU_CPPFLAGS)

simulated_tests = \
	tests/cuda/composites_simulated \
	tests/cuda/draw_calls_simulated \
	tests/cuda/distributions_simulated \
	tests/cuda/draws_simulated \
	tests/cuda/faults \
	tests/cuda/huge_simulated \
	tests/cuda/same_bits_simulated \
	tests/cuda/scratch \
	tests/cuda/streams_simulated \
	tests/cuda/sums
gpu_tests = tests/cuda/composites tests/cuda/huge tests/cuda/same_bits tests/cuda/streams
gpu_tests += tests/cuda/distributions tests/cuda/draw_calls tests/cuda/draws

if CAN_SIMULATE_CUDA
check_LTLIBRARIES += tests/cuda/libsimulated.la
check_PROGRAMS += $(simulated_tests)
TESTS += $(simulated_tests)
endif

if HAVE_CUDA
check_LTLIBRARIES += tests/cuda/libmirror.la
check_PROGRAMS += $(gpu_tests) tests/cuda/no_device
TESTS += $(gpu_tests) tests/cuda/no_device tests/cuda/compiled.sh
endif

tests_cuda_faults_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_faults_LDADD = $(SIMULATED_LIBS)
tests_cuda_scratch_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_scratch_LDADD = $(SIMULATED_LIBS)
tests_cuda_sums_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_sums_LDADD = $(SIMULATED_LIBS)
tests_cuda_no_device_LDADD = libspecgrad-cuda.la libspecgrad.la

tests_cuda_composites_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_composites_LDADD = $(GPU_LIBS)
tests_cuda_composites_simulated_SOURCES = tests/cuda/composites.c
tests_cuda_composites_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_composites_simulated_LDADD = $(SIMULATED_LIBS)

tests_cuda_draw_calls_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_draw_calls_LDADD = $(GPU_LIBS)
tests_cuda_draw_calls_simulated_SOURCES = tests/cuda/draw_calls.c
tests_cuda_draw_calls_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_draw_calls_simulated_LDADD = $(SIMULATED_LIBS)

tests_cuda_distributions_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_distributions_LDADD = $(GPU_LIBS)
tests_cuda_distributions_simulated_SOURCES = tests/cuda/distributions.c
tests_cuda_distributions_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_distributions_simulated_LDADD = $(SIMULATED_LIBS)

tests_cuda_draws_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_draws_LDADD = $(GPU_LIBS)
tests_cuda_draws_simulated_SOURCES = tests/cuda/draws.c
tests_cuda_draws_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_draws_simulated_LDADD = $(SIMULATED_LIBS)

tests_cuda_huge_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_huge_LDADD = $(GPU_LIBS)
tests_cuda_huge_simulated_SOURCES = tests/cuda/huge.c
tests_cuda_huge_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_huge_simulated_LDADD = $(SIMULATED_LIBS)

tests_cuda_same_bits_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_same_bits_LDADD = $(GPU_LIBS)
tests_cuda_same_bits_simulated_SOURCES = tests/cuda/same_bits.c
tests_cuda_same_bits_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_same_bits_simulated_LDADD = $(SIMULATED_LIBS)

tests_cuda_streams_CPPFLAGS = $(GPU_CPPFLAGS)
tests_cuda_streams_LDADD = $(GPU_LIBS)
tests_cuda_streams_simulated_SOURCES = tests/cuda/streams.c
tests_cuda_streams_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
tests_cuda_streams_simulated_LDADD = $(SIMULATED_LIBS)

EXTRA_DIST += build-aux/check-gpu tests/cuda/compiled.sh tests/cuda/nvrtc.c

# As in `make check`, but without building the other tests first.
check-cuda-code: libspecgrad-cuda.la
	@$(AM_TESTS_ENVIRONMENT) $(SHELL) $(srcdir)/tests/cuda/compiled.sh

.PHONY: check-cuda-code
