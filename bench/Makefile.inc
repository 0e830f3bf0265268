# `make check` builds these too, so that they keep compiling.
check_PROGRAMS += bench/call_cost bench/memory bench/speed
bench_call_cost_SOURCES = bench/call_cost.c bench/workloads.c bench/workloads.h
bench_call_cost_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
if HAVE_AVX2
# Without FMA the header's formulas are slow, which would hide the cost of the call.
bench_call_cost_CFLAGS += $(AVX2_CFLAGS)
endif
bench_call_cost_LDADD = $(SUPPORT_LIBS)
bench_memory_SOURCES = bench/memory.c bench/workloads.c bench/workloads.h
bench_memory_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
bench_memory_LDADD = $(SUPPORT_LIBS)
bench_speed_SOURCES = bench/speed.c bench/workloads.c bench/workloads.h
bench_speed_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
bench_speed_LDADD = $(SUPPORT_LIBS)

EXTRA_DIST += bench/inputs.py bench/manual bench/peers bench/regimes.tsv bench/side_by_side.py \
	bench/beside_jax.py bench/beside_scipy.py bench/further_families.py bench/steps.py \
	bench/write_manual.py

bench_stage = $(abs_builddir)/bench/stage

# One after another, even under -j. ONLY="NAME..." chooses operations.
bench:
	@$(MAKE) $(AM_MAKEFLAGS) -s bench-speed
	@echo; test -n '$(ONLY)' || { $(MAKE) $(AM_MAKEFLAGS) -s bench-memory && echo; }
	@if test -n '$(PYTHON)' && $(PYTHON) -c 'import numpy, torch' 2>/dev/null; then \
	  $(MAKE) $(AM_MAKEFLAGS) -s bench-peers QUICK=1; \
	else \
	  echo "To measure PyTorch too, name a PYTHON=... that has it and NumPy 2"; \
	fi

bench-speed: bench/speed$(EXEEXT)
	@bench/speed$(EXEEXT) $(srcdir)/bench/regimes.tsv $(ONLY)

bench-memory: bench/memory$(EXEEXT)
	@bench/memory$(EXEEXT)

bench-call: bench/call_cost$(EXEEXT)
	@bench/call_cost$(EXEEXT)

# The Python package, around this build's libraries.
bench-stage: libspecgrad.la
if ENABLE_SHARED
	@rm -rf '$(bench_stage)' && $(MKDIR_P) '$(bench_stage)'
	@cp -R $(srcdir)/python/specgrad '$(bench_stage)' && chmod -R u+w '$(bench_stage)'
	@cd '$(bench_stage)/specgrad' && rm -rf libspecgrad* include
	@CC='$(CC)' $(PYTHON_WITH_JAX) -B $(srcdir)/python/build_native.py .libs '$(bench_stage)/specgrad'
else
	@echo "Measuring beside other libraries needs the shared library" >&2; exit 1
endif

# JAX may need a Python of its own. QUICK=1 runs a part.
PYTHON_WITH_JAX = $(PYTHON)
ONEDNN = libdnnl.so.3
staged_python = PYTHONPATH='$(bench_stage)' $(PYTHON) -B
peer_options = --jax '$(PYTHON_WITH_JAX)' --onednn '$(ONEDNN)' \
	$$(test -z '$(QUICK)' || echo --quick)

bench-peers: bench-stage bench/call_cost$(EXEEXT)
	@$(staged_python) $(srcdir)/bench/side_by_side.py $(peer_options) $(ONLY)
	@echo; bench/call_cost$(EXEEXT)

bench-families: bench-stage
	@$(staged_python) $(srcdir)/bench/further_families.py

bench-jax: bench-stage
	@PYTHONPATH='$(bench_stage)' $(PYTHON_WITH_JAX) -B $(srcdir)/bench/beside_jax.py

bench-scipy: bench-stage
	@$(staged_python) $(srcdir)/bench/beside_scipy.py

bench-steps: bench-stage
	@$(staged_python) $(srcdir)/bench/steps.py

# Rewrites the measured parts of doc/. EXHAUSTIVE names a file of sweep-exhaustive's output.
if HAVE_MPFR
manual: bench-stage bench/call_cost$(EXEEXT) bench/memory$(EXEEXT) oracle/specgrad-sweep$(EXEEXT)
	@$(staged_python) $(srcdir)/bench/write_manual.py $(peer_options) --build '$(abs_builddir)' \
	  --doc $(srcdir)/doc --compiler "$$($(CC) --version | sed 1q), $(CFLAGS)" \
	  $$(test -z '$(EXHAUSTIVE)' || echo --exhaustive '$(EXHAUSTIVE)') \
	  $$(test -z '$(PAGE)' || echo --only '$(PAGE)')
else
manual:
	@echo "make $@ needs MPFR (Debian: libmpfr-dev); install it and run configure again" >&2
	@exit 1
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

EXTRA_DIST += bench/cuda_instructions.cu bench/cuda_instructions.sh bench/gpu \
	bench/gpu_side_by_side.py
CLEANFILES += bench/cuda_instructions.cubin

bench-cuda: bench/cuda_speed$(EXEEXT)
	@SPECGRAD_REQUIRE_GPU=1 bench/cuda_speed$(EXEEXT) $(srcdir)/bench/regimes.tsv $(ONLY)
	@echo; if test -f .libs/libspecgrad-cuda.so && test -n '$(PYTHON)' && \
	    $(PYTHON) -c 'import numpy, torch; assert torch.cuda.is_available()' 2>/dev/null; then \
	  $(MAKE) $(AM_MAKEFLAGS) -s bench-stage && \
	  $(staged_python) $(srcdir)/bench/gpu_side_by_side.py \
	    $$(test -z '$(QUICK)' || echo --quick) $(ONLY); \
	else \
	  echo "Timing the other calls, and PyTorch, needs the shared library, and a PYTHON=... with NumPy 2 and PyTorch for CUDA"; \
	fi

cuda-instructions:
	@$(MKDIR_P) bench
	@$(NVCC) $(KERNEL_NVCCFLAGS) -arch=sm_90 -cubin $(srcdir)/bench/cuda_instructions.cu \
	  -o bench/cuda_instructions.cubin
	@AWK='$(AWK)' $(SHELL) $(srcdir)/bench/cuda_instructions.sh bench/cuda_instructions.cubin

# Needs only a C++17 compiler. ONLY="NAME..." chooses the calls that begin so.
EXTRA_DIST += bench/warp
CLEANFILES += bench/warp_costs$(EXEEXT)

warp-costs:
	@$(MKDIR_P) bench
	@$(CXX) -std=c++17 -ffp-contract=off $(AM_CPPFLAGS) $(srcdir)/bench/warp/costs.cc \
	  -o bench/warp_costs$(EXEEXT)
	@bench/warp_costs$(EXEEXT) $(srcdir)/bench/regimes.tsv $(ONLY)

.PHONY: bench-families bench-jax bench-scipy bench-steps warp-costs

clean-local:
	rm -rf '$(bench_stage)'

.PHONY: bench bench-call bench-cuda bench-memory bench-peers bench-speed bench-stage \
	cuda-instructions manual
