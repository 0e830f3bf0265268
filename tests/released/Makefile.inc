TESTS += tests/released.sh
EXTRA_DIST += tests/released.sh tests/released/declarations.txt tests/released/program.c \
	tests/released/to_c.awk
