# What the oracle, the tests and the benchmarks share: calls of the library, and inputs for them.
noinst_LTLIBRARIES += harness/libharness.la
harness_libharness_la_SOURCES = \
	harness/calls.c harness/calls.h \
	harness/evaluate.c harness/evaluate.h \
	harness/fail.c harness/fail.h \
	harness/families.c harness/families.h \
	harness/families/counts.c \
	harness/families/student_t.c \
	harness/families/truncated_normal.c \
	harness/families/von_mises.c \
	harness/format.c harness/format.h \
	harness/functions.c harness/functions.h \
	harness/inputs.c harness/inputs.h \
	harness/labels.c harness/labels.h \
	harness/ranges.c harness/ranges.h \
	harness/regimes.c harness/regimes.h harness/shorthand.h \
	harness/subject.c harness/subject.h \
	harness/random.h
harness_libharness_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
HARNESS_LIBS = harness/libharness.la libspecgrad.la $(OPENMP_CFLAGS)
