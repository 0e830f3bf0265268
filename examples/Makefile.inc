check_PROGRAMS += examples/beta_mean examples/sparse_dirichlet
examples_beta_mean_LDADD = libspecgrad.la
examples_sparse_dirichlet_LDADD = libspecgrad.la

demo: examples/beta_mean$(EXEEXT) examples/sparse_dirichlet$(EXEEXT)
	@$(EMULATOR) examples/beta_mean$(EXEEXT)
	@echo
	@$(EMULATOR) examples/sparse_dirichlet$(EXEEXT)

# Built as a user would, with none of the library's flags.
examples/own_kernel: examples/own_kernel.cu include/specgrad/scalar.h $(impl_headers)
	@$(MKDIR_P) examples
	$(AM_V_GEN)$(NVCC) $(NVCCFLAGS) $(WARNING_NVCCFLAGS) $(CUDA_ARCH_FLAGS) -I$(srcdir)/include \
	  $(srcdir)/examples/own_kernel.cu -o $@

if HAVE_CUDA
check_DATA = examples/own_kernel
endif
CLEANFILES += examples/own_kernel
EXTRA_DIST += examples/own_kernel.cu

.PHONY: demo
