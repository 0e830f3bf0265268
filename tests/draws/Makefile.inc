draw_programs = \
	tests/draws/bits.paths \
	tests/draws/edges \
	tests/draws/refusals \
	tests/draws/statistics \
	tests/draws/student_t \
	tests/draws/truncated_normal \
	tests/draws/von_mises
check_PROGRAMS += $(draw_programs)
TESTS += $(draw_programs)
noinst_HEADERS += tests/draws/statistics.h

tests_draws_bits_paths_LDADD = $(SUPPORT_LIBS)
tests_draws_edges_LDADD = $(SUPPORT_LIBS)
tests_draws_refusals_LDADD = $(SUPPORT_LIBS)
tests_draws_student_t_LDADD = $(SUPPORT_LIBS)
tests_draws_statistics_LDADD = $(SUPPORT_LIBS)
tests_draws_von_mises_LDADD = $(SUPPORT_LIBS)
tests_draws_truncated_normal_LDADD = $(SUPPORT_LIBS) $(BOUNDS_LIBS)
