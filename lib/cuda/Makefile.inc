cuda_host_sources = \
	lib/cuda/context.c \
	lib/cuda/launch_activation.c \
	lib/cuda/launch_calls.c \
	lib/cuda/launch_elementwise.c \
	lib/cuda/launch_rows.c \
	lib/cuda/launch_sum.c \
	lib/cuda/layout.c \
	lib/cuda/runs.c \
	lib/cuda/runtime.c

# The slowest first, so that a parallel make ends evenly.
cuda_kernel_sources = \
	lib/cuda/kernels/dense_16_bit.cu \
	lib/cuda/kernels/dense_f32.cu \
	lib/cuda/kernels/dense_f64.cu \
	lib/cuda/kernels/composite_runs.cu \
	lib/cuda/kernels/composites.cu \
	lib/cuda/kernels/general.cu \
	lib/cuda/kernels/calls.cu \
	lib/cuda/kernels/draws.cu \
	lib/cuda/kernels/hessians.cu \
	lib/cuda/kernels/rows.cu \
	lib/cuda/kernels/sum_runs.cu \
	lib/cuda/kernels/lookup.cu \
	lib/cuda/kernels/plain.cu \
	lib/cuda/kernels/sum.cu

if HAVE_CUDA
publicinclude_HEADERS += include/specgrad/cuda.h
pkgconfig_DATA += specgrad-cuda.pc
lib_LTLIBRARIES += libspecgrad-cuda.la
endif
libspecgrad_cuda_la_SOURCES = $(cuda_kernel_sources) $(cuda_host_sources)
libspecgrad_cuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
libspecgrad_cuda_la_LIBADD = libspecgrad.la $(CUDA_LIBS)
# The runtime is linked in and stays private, so it cannot clash with the caller's own.
# $ORIGIN finds libspecgrad wherever the two are moved, as into a wheel.
libspecgrad_cuda_la_LDFLAGS = -version-info $(LIBRARY_VERSION_INFO) -no-undefined \
	-Wl,--exclude-libs,libcudart_static.a -Wl,-rpath,'$$ORIGIN'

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
$(cuda_kernel_objects): $(lib_headers) $(impl_headers) include/specgrad/specgrad.h
