check_PROGRAMS += $(accuracy_programs)
TESTS += $(accuracy_programs)
noinst_HEADERS += tests/accuracy/checks.h tests/accuracy/known_values.h
EXTRA_DIST += tests/accuracy/manual_bounds.sh tests/accuracy/reported.tsv tests/accuracy/sweep_program.sh

accuracy_programs = \
	tests/accuracy/counts \
	tests/accuracy/distribution_identities \
	tests/accuracy/distribution_limits \
	tests/accuracy/formats \
	tests/accuracy/identities \
	tests/accuracy/never_nan \
	tests/accuracy/quantiles \
	tests/accuracy/special_values \
	tests/accuracy/standard_inputs \
	tests/accuracy/step_cap \
	tests/accuracy/student_t \
	tests/accuracy/tail_hessians \
	tests/accuracy/truncated_normal

tests_accuracy_counts_LDADD = $(BOUNDS_LIBS)
tests_accuracy_distribution_identities_LDADD = $(BOUNDS_LIBS)
tests_accuracy_distribution_limits_LDADD = $(BOUNDS_LIBS)
tests_accuracy_formats_LDADD = $(BOUNDS_LIBS)
tests_accuracy_identities_LDADD = $(BOUNDS_LIBS)
tests_accuracy_never_nan_LDADD = $(BOUNDS_LIBS)
tests_accuracy_quantiles_LDADD = $(BOUNDS_LIBS)
tests_accuracy_special_values_LDADD = $(BOUNDS_LIBS)
tests_accuracy_standard_inputs_LDADD = $(BOUNDS_LIBS)
tests_accuracy_student_t_LDADD = $(BOUNDS_LIBS)
tests_accuracy_tail_hessians_LDADD = $(BOUNDS_LIBS)
tests_accuracy_truncated_normal_LDADD = $(BOUNDS_LIBS)

if HAVE_MPFR

TESTS += tests/accuracy/manual_bounds.sh tests/accuracy/sweep_program.sh
accuracy_programs += \
	tests/accuracy/activation_references \
	tests/accuracy/activations \
	tests/accuracy/cancellation \
	tests/accuracy/climb \
	tests/accuracy/composites \
	tests/accuracy/dirichlet_rows \
	tests/accuracy/distribution_references \
	tests/accuracy/distributions \
	tests/accuracy/gradients \
	tests/accuracy/hard_cases \
	tests/accuracy/method_switches \
	tests/accuracy/oracle_self_test \
	tests/accuracy/reported \
	tests/accuracy/von_mises

tests_accuracy_activation_references_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_activation_references_LDADD = $(ORACLE_LIBS)
tests_accuracy_activations_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_activations_LDADD = $(ORACLE_LIBS)
tests_accuracy_cancellation_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_cancellation_LDADD = $(ORACLE_LIBS)
tests_accuracy_climb_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_climb_LDADD = $(ORACLE_LIBS)
tests_accuracy_composites_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_composites_LDADD = tests/support/libsupport.la $(ORACLE_LIBS)
tests_accuracy_dirichlet_rows_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_dirichlet_rows_LDADD = $(ORACLE_LIBS)
tests_accuracy_distribution_references_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_distribution_references_LDADD = $(ORACLE_LIBS)
tests_accuracy_distributions_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_distributions_LDADD = $(ORACLE_LIBS)
tests_accuracy_gradients_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_gradients_LDADD = $(ORACLE_LIBS)
tests_accuracy_hard_cases_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_hard_cases_LDADD = $(ORACLE_LIBS)
tests_accuracy_method_switches_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_method_switches_LDADD = $(ORACLE_LIBS)
tests_accuracy_oracle_self_test_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_oracle_self_test_LDADD = $(ORACLE_LIBS)
tests_accuracy_reported_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_reported_LDADD = $(ORACLE_LIBS)
tests_accuracy_von_mises_CFLAGS = $(ORACLE_CFLAGS)
tests_accuracy_von_mises_LDADD = $(ORACLE_LIBS)

else

accuracy_programs += tests/accuracy/without_mpfr

endif
