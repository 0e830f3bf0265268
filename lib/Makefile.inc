lib_LTLIBRARIES += libspecgrad.la
libspecgrad_la_SOURCES = \
	lib/api/activations.c \
	lib/api/calls.c \
	lib/api/catalogue.c \
	lib/api/context.c \
	lib/api/descriptor.c \
	lib/api/draw_calls.c \
	lib/api/draws.c \
	lib/api/graded.c \
	lib/api/gru.c \
	lib/api/two_inputs.c \
	lib/cpu/batch.c \
	lib/cpu/blocks.c \
	lib/cpu/checked.c \
	lib/cpu/dispatch.c \
	lib/cpu/draws.c \
	lib/cpu/elementwise.c \
	lib/cpu/grouping.c \
	lib/cpu/long_rows.c \
	lib/cpu/operands.c \
	lib/cpu/process.c \
	lib/cpu/rows.c \
	lib/cpu/sum.c \
	lib/cpu/threads.c \
	lib/cpu/workspace.c \
	lib/plan/error.c \
	lib/plan/overlap.c \
	lib/plan/plan.c \
	lib/plan/tensor.c
lib_headers = $(srcdir)/lib/*/*.h $(srcdir)/lib/*/kernels/*.h
EXTRA_DIST += $(lib_headers)
libspecgrad_la_CPPFLAGS = $(AM_CPPFLAGS)
libspecgrad_la_CFLAGS = $(LIBRARY_CFLAGS) $(OPENMP_CFLAGS)
libspecgrad_la_LDFLAGS = -version-info $(LIBRARY_VERSION_INFO) -no-undefined $(OPENMP_LDFLAGS)
libspecgrad_la_LIBADD =

# A bare 0.5 promotes a scalar float but not a vector, and the paths would differ.
LIBRARY_CFLAGS = $(AM_CFLAGS) $(STACK_CFLAGS) -Werror=double-promotion -fno-math-errno

# The kernels, once for each instruction set.

kernel_sources = \
	lib/cpu/kernels/distributions.c \
	lib/cpu/kernels/draws.c \
	lib/cpu/kernels/hessians.c \
	lib/cpu/kernels/rows.c \
	lib/cpu/kernels/table.c

KERNEL_CFLAGS = $(LIBRARY_CFLAGS)
if ENABLE_SHARED
# Tells libtool to compile once; the static library takes the same object.
KERNEL_CFLAGS += -shared
endif
if CC_IS_GCC
# Takes tests of parameters out of the loops, as Clang does unasked.
KERNEL_CFLAGS += -funswitch-loops --param max-unswitch-insns=800
# Interleaves the vectors that a kernel takes at a time.
KERNEL_CFLAGS += -fschedule-insns -fsched-pressure --param sched-pressure-algorithm=2
endif

noinst_LTLIBRARIES += lib/cpu/libscalar.la
libspecgrad_la_LIBADD += lib/cpu/libscalar.la
lib_cpu_libscalar_la_SOURCES = $(kernel_sources)
lib_cpu_libscalar_la_CFLAGS = $(KERNEL_CFLAGS) -DSG_IMPL_ISA_SCALAR

if HAVE_AVX2
noinst_LTLIBRARIES += lib/cpu/libavx2.la
libspecgrad_la_LIBADD += lib/cpu/libavx2.la
libspecgrad_la_CPPFLAGS += -DSG_IMPL_HAVE_AVX2
endif
lib_cpu_libavx2_la_SOURCES = $(kernel_sources)
lib_cpu_libavx2_la_CFLAGS = $(KERNEL_CFLAGS) -DSG_IMPL_ISA_AVX2 $(AVX2_CFLAGS)

lib_cpu_libavx512_la_SOURCES = $(kernel_sources)
lib_cpu_libavx512_la_CFLAGS = $(KERNEL_CFLAGS) -DSG_IMPL_ISA_AVX512
if EMULATE_AVX512
noinst_LTLIBRARIES += lib/cpu/libavx512.la
libspecgrad_la_LIBADD += lib/cpu/libavx512.la
libspecgrad_la_CPPFLAGS += -DSG_IMPL_HAVE_EMULATED_AVX512
lib_cpu_libavx512_la_CFLAGS += -DSG_IMPL_GENERIC_VECTORS -Wno-psabi
else
if HAVE_AVX512
noinst_LTLIBRARIES += lib/cpu/libavx512.la
libspecgrad_la_LIBADD += lib/cpu/libavx512.la
libspecgrad_la_CPPFLAGS += -DSG_IMPL_HAVE_AVX512
lib_cpu_libavx512_la_CFLAGS += $(AVX512_CFLAGS)
endif
endif

if HAVE_NEON
noinst_LTLIBRARIES += lib/cpu/libneon.la
libspecgrad_la_LIBADD += lib/cpu/libneon.la
libspecgrad_la_CPPFLAGS += -DSG_IMPL_HAVE_NEON
endif
lib_cpu_libneon_la_SOURCES = $(kernel_sources)
lib_cpu_libneon_la_CFLAGS = $(KERNEL_CFLAGS) -DSG_IMPL_ISA_NEON
