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
	  LIBTOOLFLAGS=-Wnone >/dev/null
	@$(PYTHON) -B $(srcdir)/bench/versus_pytorch.py '$(bench_stage)$(libdir)' \
	  $(srcdir)/bench/regimes.tsv $(ONLY)
else
	@echo "Measuring beside PyTorch needs the shared library"
endif

clean-local:
	rm -rf '$(bench_stage)'

.PHONY: bench bench-memory bench-pytorch bench-speed
