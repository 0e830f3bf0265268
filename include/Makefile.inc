publicincludedir = $(includedir)/specgrad
publicinclude_HEADERS = include/specgrad/options.h include/specgrad/scalar.h include/specgrad/specgrad.h

# Every header under impl/ is installed. Automake's nobase_ would keep the leading include/ too.
impl_headers = $(srcdir)/include/specgrad/impl/*.h $(srcdir)/include/specgrad/impl/*/*.h
EXTRA_DIST += include/specgrad/impl

install-data-local:
	$(AM_V_at)for header in $(impl_headers); do \
	  target="$(DESTDIR)$(publicincludedir)/$${header##*/include/specgrad/}"; \
	  $(MKDIR_P) "$${target%/*}" && $(INSTALL_HEADER) "$$header" "$$target" || exit; \
	done

uninstall-local:
	rm -rf "$(DESTDIR)$(publicincludedir)/impl"
