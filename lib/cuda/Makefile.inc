cuda_host_sources = \
	lib/cuda/context.c \
	lib/cuda/kernels.h \
	lib/cuda/launch.h \
	lib/cuda/launch_elementwise.c \
	lib/cuda/launch_rows.c \
	lib/cuda/launch_sum.c \
	lib/cuda/layout.c lib/cuda/layout.h \
	lib/cuda/runtime.c lib/cuda/runtime.h \
	lib/cuda/tiling.h

# The slowest first, so that a parallel make ends evenly.
cuda_kernel_sources = \
	lib/cuda/kernels/dense_16_bit.cu \
	lib/cuda/kernels/dense_f32.cu \
	lib/cuda/kernels/dense_f64.cu \
	lib/cuda/kernels/general.cu \
	lib/cuda/kernels/plain.cu \
	lib/cuda/kernels/draws.cu \
	lib/cuda/kernels/rows.cu \
	lib/cuda/kernels/sum.cu

cuda_kernel_headers = \
	lib/cuda/kernels/activate.h \
	lib/cuda/kernels/device.h \
	lib/cuda/kernels/elements.h \
	lib/cuda/kernels/map_body.h \
	lib/cuda/kernels/maps.h \
	lib/cuda/kernels/packets.h \
	lib/cuda/kernels/row_body.h \
	lib/cuda/kernels/team.h \
	lib/cuda/kernels/team_sum.h

if HAVE_CUDA
publicinclude_HEADERS += include/specgrad/cuda.h
pkgconfig_DATA += specgrad-cuda.pc
lib_LTLIBRARIES += libspecgrad-cuda.la
endif
libspecgrad_cuda_la_SOURCES = $(cuda_kernel_sources) $(cuda_kernel_headers) $(cuda_host_sources)
libspecgrad_cuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
libspecgrad_cuda_la_LIBADD = libspecgrad.la $(CUDA_LIBS)
# The runtime is linked in and stays private, so it cannot clash with the caller's own.
libspecgrad_cuda_la_LDFLAGS = -version-info $(LIBRARY_VERSION_INFO) -no-undefined \
	-Wl,--exclude-libs,libcudart_static.a

EXTRA_DIST += build-aux/nvcc-compile
CLEANFILES += lib/cuda/kernels/*.ptx lib/cuda/kernels/*.ptxas

KERNEL_NVCCFLAGS = $(AM_CPPFLAGS) -std=c++17 -O2 -fmad=false $(WARNING_NVCCFLAGS) $(NVCCFLAGS)

if ENABLE_SHARED
# Tells libtool to compile once; the static library takes the same object.
compile_once = -shared
endif

SUFFIXES = .cu
.cu.lo:
	$(AM_V_GEN)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile \
	  $(SHELL) $(srcdir)/build-aux/nvcc-compile $(NVCC) $(KERNEL_NVCCFLAGS) $(CUDA_ARCH_FLAGS) \
	  $(compile_once) -c $< -o $@

# Automake tracks no dependencies for a language that it does not know.
cuda_kernel_objects = $(cuda_kernel_sources:.cu=.lo)
$(cuda_kernel_objects): $(cuda_kernel_headers) $(impl_headers) include/specgrad/specgrad.h \
	lib/apply.h lib/apply_distributions.h lib/composite.h \
	lib/composite_steps.h lib/operations.h lib/plan.h \
	lib/row_gradient_steps.h lib/row_operations.h lib/row_steps.h \
	lib/sum_order.h lib/cuda/kernels.h lib/cuda/layout.h lib/cuda/tiling.h
$(cuda_kernel_objects): lib/draws.h lib/row_draw_steps.h
