coefficient_scripts = \
	oracle/coefficients/activations.sollya \
	oracle/coefficients/beta.sollya \
	oracle/coefficients/digamma.sollya \
	oracle/coefficients/elementary.sollya \
	oracle/coefficients/functions.sollya \
	oracle/coefficients/gamma.sollya \
	oracle/coefficients/gamma_small.sollya \
	oracle/coefficients/mills.sollya \
	oracle/coefficients/quadrature.sollya \
	oracle/coefficients/special.sollya \
	oracle/coefficients/student_t.sollya \
	oracle/coefficients/von_mises.sollya

coefficient_procedures = \
	oracle/coefficients/common.sollya \
	oracle/coefficients/polygamma.sollya \
	oracle/coefficients/surface.sollya

EXTRA_DIST += $(coefficient_procedures) $(coefficient_scripts)

fresh_coefficients = $(coefficient_scripts:.sollya=.h)
committed_coefficients = $(srcdir)/include/specgrad/impl/coefficients
CLEANFILES += $(fresh_coefficients)

# Sollya's exit status says nothing, so the header's last line must show that it finished.
.sollya.h:
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)(cd $(srcdir)/oracle/coefficients && $(SOLLYA) $(<F)) \
	  | $(CLANG_FORMAT) --assume-filename=$(abs_srcdir)/$(@F) >$@.tmp
	@tail -n 1 $@.tmp | grep -q '[0-9]$$' && mv $@.tmp $@

$(fresh_coefficients): $(coefficient_procedures)

check-coefficients: $(fresh_coefficients)
	for header in $(fresh_coefficients); do \
	  diff -u $(committed_coefficients)/$${header##*/} $$header || exit 1; \
	done

update-coefficients: $(fresh_coefficients)
	cp $(fresh_coefficients) $(committed_coefficients)

.PHONY: check-coefficients update-coefficients
