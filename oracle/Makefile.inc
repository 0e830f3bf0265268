# These need no MPFR, so some accuracy tests run without it.
noinst_LTLIBRARIES += oracle/libbounds.la
oracle_libbounds_la_SOURCES = \
	oracle/bounds.c oracle/bounds.h \
	oracle/windows.c oracle/windows.h \
	oracle/windows/beta.c \
	oracle/windows/counts.c \
	oracle/windows/dirichlet.c \
	oracle/windows/gamma.c \
	oracle/windows/special.c \
	oracle/windows/student_t.c \
	oracle/windows/tail_hessians.c \
	oracle/windows/truncated_normal.c \
	oracle/windows/von_mises.c
BOUNDS_LIBS = oracle/libbounds.la $(HARNESS_LIBS)

.PHONY: sweep sweep-climb sweep-exhaustive update-bounds

if HAVE_MPFR

# The exhaustive filter vectorises only if its comparisons may be evaluated unconditionally.
ORACLE_CFLAGS = $(AM_CFLAGS) $(MPFR_CFLAGS) $(OPENMP_CFLAGS) -fno-trapping-math
ORACLE_LIBS = oracle/liboracle.la $(BOUNDS_LIBS) $(MPFR_LIBS)

noinst_LTLIBRARIES += oracle/liboracle.la
oracle_liboracle_la_SOURCES = \
	oracle/climb.c oracle/climb.h \
	oracle/exhaustive.c oracle/exhaustive.h \
	oracle/measure.c oracle/measure.h \
	oracle/moves.c oracle/moves.h \
	oracle/standard_inputs.c oracle/standard_inputs.h \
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
	oracle/reference/answer.h \
	oracle/reference/big.c oracle/reference/big.h \
	oracle/reference/composites.c oracle/reference/composites.h \
	oracle/reference/distributions.c oracle/reference/distributions.h \
	oracle/reference/distributions/beta.c \
	oracle/reference/distributions/closed_hessians.c \
	oracle/reference/distributions/common.c oracle/reference/distributions/common.h \
	oracle/reference/distributions/count_terms.h \
	oracle/reference/distributions/counts.c \
	oracle/reference/distributions/dirichlet.c \
	oracle/reference/distributions/gamma.c \
	oracle/reference/distributions/multinomial.c \
	oracle/reference/distributions/normal_interval.c oracle/reference/distributions/normal_interval.h \
	oracle/reference/distributions/outer_tail.c oracle/reference/distributions/outer_tail.h \
	oracle/reference/distributions/quantile.c oracle/reference/distributions/quantile.h \
	oracle/reference/distributions/special.c \
	oracle/reference/distributions/student_t.c \
	oracle/reference/distributions/tail_hessians.c \
	oracle/reference/distributions/tail_moments.c oracle/reference/distributions/tail_moments.h \
	oracle/reference/distributions/terms.c oracle/reference/distributions/terms.h \
	oracle/reference/distributions/truncated_normal.c \
	oracle/reference/distributions/von_mises.c \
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
oracle_specgrad_pages_SOURCES = \
	oracle/pages/activations.c \
	oracle/pages/distributions.c \
	oracle/pages/main.c \
	oracle/pages/tables.h
oracle_specgrad_pages_CFLAGS = $(ORACLE_CFLAGS)
oracle_specgrad_pages_LDADD = $(ORACLE_LIBS)

update-bounds: oracle/specgrad-pages$(EXEEXT)
	@for page in $(srcdir)/doc/*.md; do \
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
