#ifndef HARNESS_FAIL_H
#define HARNESS_FAIL_H

#include <stddef.h>

/* The exit status when nothing could be concluded, as opposed to a result past its bound. */
enum { HARNESS_EXIT_TROUBLE = 2 };

/* Prints one line to stderr and exits: the harness never returns a value that it doubts. */
_Noreturn void harness_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* calloc that cannot return NULL. */
void *harness_allocate(size_t count, size_t size);

#endif
