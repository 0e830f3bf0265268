noinst_HEADERS += tests/support/random.h tests/support/tap.h
