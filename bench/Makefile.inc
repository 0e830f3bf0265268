# `make check` builds these too, so that they keep compiling.
check_PROGRAMS += bench/memory bench/speed
bench_memory_SOURCES = bench/memory.c bench/workloads.c bench/workloads.h
bench_memory_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
bench_memory_LDADD = $(SUPPORT_LIBS)
bench_speed_SOURCES = bench/speed.c bench/workloads.c bench/workloads.h
bench_speed_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
bench_speed_LDADD = $(SUPPORT_LIBS)

EXTRA_DIST += \
	bench/activation_contests.py \
	bench/binding.py \
	bench/composite_contests.py \
	bench/contests.py \
	bench/distribution_contests.py \
	bench/regimes.tsv \
	bench/versus_pytorch.py

bench_stage = $(abs_builddir)/bench/stage

# One after another, even under -j. ONLY="NAME..." chooses operations.
bench:
	@$(MAKE) $(AM_MAKEFLAGS) -s bench-speed
	@echo; test -n '$(ONLY)' || { $(MAKE) $(AM_MAKEFLAGS) -s bench-memory && echo; }
	@if test -n '$(PYTHON)' && $(PYTHON) -c 'import torch' 2>/dev/null; then \
	  $(MAKE) $(AM_MAKEFLAGS) -s bench-pytorch; \
	else \
	  echo "To measure PyTorch too, name a Python that has it: make bench PYTHON=..."; \
	fi

bench-speed: bench/speed$(EXEEXT)
	@bench/speed$(EXEEXT) $(srcdir)/bench/regimes.tsv $(ONLY)

bench-memory: bench/memory$(EXEEXT)
	@bench/memory$(EXEEXT)

bench-pytorch: libspecgrad.la
if ENABLE_SHARED
	@$(MAKE) $(AM_MAKEFLAGS) -s install-libLTLIBRARIES DESTDIR='$(bench_stage)' \
	  lib_LTLIBRARIES=libspecgrad.la LIBTOOLFLAGS=-Wnone >/dev/null
	@$(PYTHON) -B $(srcdir)/bench/versus_pytorch.py '$(bench_stage)$(libdir)' \
	  $(srcdir)/bench/regimes.tsv $(ONLY)
else
	@echo "Measuring beside PyTorch needs the shared library"
endif

if HAVE_CUDA
check_PROGRAMS += bench/cuda_speed
endif
bench_cuda_speed_SOURCES = bench/cuda_speed.c bench/workloads.c bench/workloads.h
bench_cuda_speed_CPPFLAGS = $(GPU_CPPFLAGS)
bench_cuda_speed_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
bench_cuda_speed_LDADD = $(GPU_LIBS)

# Rehearses the benchmark; its figures mean nothing.
if CAN_SIMULATE_CUDA
check_PROGRAMS += bench/cuda_speed_simulated
endif
bench_cuda_speed_simulated_SOURCES = $(bench_cuda_speed_SOURCES)
bench_cuda_speed_simulated_CPPFLAGS = $(SIMULATED_CPPFLAGS)
bench_cuda_speed_simulated_CFLAGS = $(bench_cuda_speed_CFLAGS)
bench_cuda_speed_simulated_LDADD = $(SIMULATED_LIBS)

EXTRA_DIST += bench/cuda_instructions.cu bench/cuda_instructions.sh bench/cuda_versus_pytorch.py
CLEANFILES += bench/cuda_instructions.cubin

bench-cuda: bench/cuda_speed$(EXEEXT)
	@SPECGRAD_REQUIRE_GPU=1 bench/cuda_speed$(EXEEXT) $(srcdir)/bench/regimes.tsv $(ONLY)
	@echo; if test -f .libs/libspecgrad-cuda.so && test -n '$(PYTHON)' && \
	    $(PYTHON) -c 'import torch; assert torch.cuda.is_available()' 2>/dev/null; then \
	  $(PYTHON) -B $(srcdir)/bench/cuda_versus_pytorch.py '$(abs_builddir)/.libs' \
	    $(srcdir)/bench/regimes.tsv $(ONLY); \
	else \
	  echo "Measuring PyTorch too needs the shared library, and PYTHON=... with PyTorch for CUDA"; \
	fi

cuda-instructions:
	@$(MKDIR_P) bench
	@$(NVCC) $(KERNEL_NVCCFLAGS) -arch=sm_90 -cubin $(srcdir)/bench/cuda_instructions.cu \
	  -o bench/cuda_instructions.cubin
	@AWK='$(AWK)' $(SHELL) $(srcdir)/bench/cuda_instructions.sh bench/cuda_instructions.cubin

clean-local:
	rm -rf '$(bench_stage)'

.PHONY: bench bench-cuda bench-memory bench-pytorch bench-speed cuda-instructions
