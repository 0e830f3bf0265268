#include "harness/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void harness_fail(const char *format, ...)
{
    /* A second failing thread waits here, since exit may be called only once. */
#pragma omp critical(harness_fail)
    {
        va_list arguments;
        va_start(arguments, format);
        fflush(stdout);
        fputs("error: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        va_end(arguments);
        exit(HARNESS_EXIT_TROUBLE);
    }
    abort();
}

void *harness_allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL) {
        harness_fail("no memory for %zu items of %zu bytes", count, size);
    }
    return memory;
}
