# pip builds the package, from the release tarball too; see doc/python.md.
EXTRA_DIST += pyproject.toml python

# Leaves out what running Python, or an editable install, puts among the sources.
dist-hook:
	cd '$(distdir)/python' && chmod -R u+w . && \
	  rm -rf __pycache__ */__pycache__ */*/__pycache__ specgrad/libspecgrad* \
	    specgrad/_native.abi3.so specgrad/include
