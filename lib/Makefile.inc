lib_LTLIBRARIES += libspecgrad.la
libspecgrad_la_SOURCES = \
	lib/activations.c \
	lib/apply.h lib/apply_distributions.h \
	lib/backend.h \
	lib/catalogue.c \
	lib/composite.h lib/composite_steps.h \
	lib/context.c \
	lib/descriptor.c lib/descriptor.h \
	lib/draws.c lib/draws.h \
	lib/dirichlet.c \
	lib/error.c lib/error.h \
	lib/functions.c \
	lib/gradients.c \
	lib/gru.c \
	lib/operations.h \
	lib/overlap.c \
	lib/plan.c lib/plan.h \
	lib/row_draw_steps.h \
	lib/row_gradient_steps.h lib/row_operations.h lib/row_steps.h \
	lib/request.c lib/request.h \
	lib/sum_order.h \
	lib/tensor.c lib/tensor.h \
	lib/two_inputs.c \
	lib/cpu/blocks.c lib/cpu/blocks.h \
	lib/cpu/cpu.h \
	lib/cpu/dispatch.c \
	lib/cpu/draws.c \
	lib/cpu/elementwise.c \
	lib/cpu/grouping.c lib/cpu/grouping.h \
	lib/cpu/kernels.h \
	lib/cpu/operands.c lib/cpu/operands.h \
	lib/cpu/process.c lib/cpu/process.h \
	lib/cpu/rows.c \
	lib/cpu/sum.c \
	lib/cpu/threads.c lib/cpu/threads.h \
	lib/cpu/workspace.c lib/cpu/workspace.h
libspecgrad_la_CPPFLAGS = $(AM_CPPFLAGS)
libspecgrad_la_CFLAGS = $(LIBRARY_CFLAGS) $(OPENMP_CFLAGS)
libspecgrad_la_LDFLAGS = -version-info $(LIBRARY_VERSION_INFO) -no-undefined
libspecgrad_la_LIBADD =

# A bare 0.5 promotes a scalar float but not a vector, and the paths would differ.
LIBRARY_CFLAGS = $(AM_CFLAGS) $(STACK_CFLAGS) -Werror=double-promotion -fno-math-errno

# The kernels, once for each instruction set.

kernel_sources = \
	lib/cpu/activation_body.h \
	lib/cpu/converters.h \
	lib/cpu/distribution_body.h \
	lib/cpu/distribution_kernels.c \
	lib/cpu/draw_body.h \
	lib/cpu/draw_kernels.c lib/cpu/draw_kernels.h \
	lib/cpu/gamma_maps.h \
	lib/cpu/gradient_kernels.h \
	lib/cpu/grouped_maps.h \
	lib/cpu/half_kernels.h \
	lib/cpu/isa.h \
	lib/cpu/kernels.c \
	lib/cpu/maps.h \
	lib/cpu/row_body.h \
	lib/cpu/row_kernels.c \
	lib/cpu/scalar_lanes.h \
	lib/cpu/streaming_kernels.h \
	lib/cpu/sum_kernels.h \
	lib/cpu/vector_lanes.h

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
