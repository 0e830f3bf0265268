#include "oracle/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void oracle_fail(const char *format, ...)
{
    /* A second failing thread waits here, since exit may be called only once. */
#pragma omp critical(oracle_fail)
    {
        va_list arguments;
        va_start(arguments, format);
        fflush(stdout);
        fputs("error: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        va_end(arguments);
        exit(ORACLE_EXIT_TROUBLE);
    }
    abort();
}

void *oracle_allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL) {
        oracle_fail("no memory for %zu items of %zu bytes", count, size);
    }
    return memory;
}
