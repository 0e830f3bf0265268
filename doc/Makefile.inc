EXTRA_DIST += doc

# The site, in html/. PYTHON needs the package and its tools: pip install '.[docs]'
html-local:
	CC='$(CC)' $(PYTHON) -B -m sphinx --quiet --fresh-env --fail-on-warning --conf-dir $(srcdir)/doc/site \
	  --doctree-dir html/.doctrees $(srcdir) html

mostlyclean-local:
	rm -rf html
