# The harness drives the library and needs no MPFR, so some accuracy tests run without it.
noinst_LTLIBRARIES += oracle/libharness.la
oracle_libharness_la_SOURCES = \
	oracle/bounds.c oracle/bounds.h \
	oracle/call_inputs.c oracle/call_inputs.h \
	oracle/call_regimes.c \
	oracle/calls.c oracle/calls.h \
	oracle/evaluate.c oracle/evaluate.h \
	oracle/fail.c oracle/fail.h \
	oracle/format.c oracle/format.h \
	oracle/inputs.c oracle/inputs.h \
	oracle/labels.c oracle/labels.h \
	oracle/subject.c oracle/subject.h \
	oracle/windows.c oracle/windows.h
oracle_libharness_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
HARNESS_LIBS = oracle/libharness.la libspecgrad.la $(OPENMP_CFLAGS)

EXTRA_DIST += doc/accuracy-distributions.md doc/sweep.md
.PHONY: sweep sweep-climb sweep-exhaustive update-bounds

if HAVE_MPFR

# The exhaustive filter vectorises only if its comparisons may be evaluated unconditionally.
ORACLE_CFLAGS = $(AM_CFLAGS) $(MPFR_CFLAGS) $(OPENMP_CFLAGS) -fno-trapping-math
ORACLE_LIBS = oracle/liboracle.la $(HARNESS_LIBS) $(MPFR_LIBS)

noinst_LTLIBRARIES += oracle/liboracle.la
oracle_liboracle_la_SOURCES = \
	oracle/call_measure.c oracle/call_measure.h \
	oracle/climb.c oracle/climb.h \
	oracle/exhaustive.c oracle/exhaustive.h \
	oracle/measure.c oracle/measure.h \
	oracle/moves.c oracle/moves.h \
	oracle/probe.c oracle/probe.h \
	oracle/regimes.c oracle/regimes.h \
	oracle/reference/activations.c oracle/reference/activations.h \
	oracle/reference/activations/common.c oracle/reference/activations/common.h \
	oracle/reference/activations/exponential.c \
	oracle/reference/activations/hyperbolic.c \
	oracle/reference/activations/linear.c \
	oracle/reference/activations/logarithm.c \
	oracle/reference/activations/power.c \
	oracle/reference/activations/rounding.c \
	oracle/reference/activations/self_gated.c \
	oracle/reference/activations/sigmoid.c \
	oracle/reference/activations/softplus.c \
	oracle/reference/activations/trigonometric.c \
	oracle/reference/big.c oracle/reference/big.h \
	oracle/reference/composites.c oracle/reference/composites.h \
	oracle/reference/distributions.c oracle/reference/distributions.h \
	oracle/reference/distributions/common.c oracle/reference/distributions/common.h \
	oracle/reference/distributions/densities.c \
	oracle/reference/distributions/divergences.c \
	oracle/reference/distributions/log_gradients.c \
	oracle/reference/distributions/outer_tail.c oracle/reference/distributions/outer_tail.h \
	oracle/reference/distributions/special.c \
	oracle/reference/distributions/tails.c \
	oracle/reference/gradients.c oracle/reference/gradients.h \
	oracle/reference/logit_gradient.c oracle/reference/logit_gradient.h \
	oracle/reference/quadrature.c oracle/reference/quadrature.h
oracle_liboracle_la_CFLAGS = $(ORACLE_CFLAGS)

noinst_PROGRAMS += oracle/specgrad-sweep
oracle_specgrad_sweep_SOURCES = \
	oracle/sweep/csv.c oracle/sweep/csv.h \
	oracle/sweep/jobs.c oracle/sweep/jobs.h \
	oracle/sweep/main.c \
	oracle/sweep/options.c oracle/sweep/options.h \
	oracle/sweep/progress.c oracle/sweep/progress.h \
	oracle/sweep/test_case.c oracle/sweep/test_case.h
oracle_specgrad_sweep_CFLAGS = $(ORACLE_CFLAGS)
oracle_specgrad_sweep_LDADD = $(ORACLE_LIBS)

noinst_PROGRAMS += oracle/specgrad-pages
oracle_specgrad_pages_SOURCES = oracle/pages/main.c oracle/pages/tables.c oracle/pages/tables.h
oracle_specgrad_pages_CFLAGS = $(ORACLE_CFLAGS)
oracle_specgrad_pages_LDADD = $(ORACLE_LIBS)

update-bounds: oracle/specgrad-pages$(EXEEXT)
	@for page in $(srcdir)/doc/accuracy.md $(srcdir)/doc/accuracy-distributions.md; do \
	  $(EMULATOR) oracle/specgrad-pages$(EXEEXT) <$$page >$$page.new && mv $$page.new $$page || \
	    { rm -f $$page.new; exit 1; }; \
	done

sweep: oracle/specgrad-sweep$(EXEEXT)
	@$(EMULATOR) oracle/specgrad-sweep$(EXEEXT) all $(SWEEP_FLAGS)

sweep-climb: oracle/specgrad-sweep$(EXEEXT)
	@$(EMULATOR) oracle/specgrad-sweep$(EXEEXT) all --climb $(SWEEP_FLAGS)

sweep-exhaustive: oracle/specgrad-sweep$(EXEEXT)
	@$(EMULATOR) oracle/specgrad-sweep$(EXEEXT) all --exhaustive $(SWEEP_FLAGS)

else

sweep sweep-climb sweep-exhaustive update-bounds:
	@echo "make $@ needs MPFR (Debian: libmpfr-dev); install it and run configure again" >&2
	@exit 1

endif
