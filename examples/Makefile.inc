check_PROGRAMS += examples/beta_mean
examples_beta_mean_LDADD = libspecgrad.la

demo: examples/beta_mean$(EXEEXT)
	@$(EMULATOR) examples/beta_mean$(EXEEXT)

.PHONY: demo
