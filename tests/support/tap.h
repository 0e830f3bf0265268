/* Test Anything Protocol output for one single-file test program. Call from one thread.
 *
 *     if (!tap_ok(got == want, "%s is odd", name))
 *         tap_diag("x = %a gave %a, not %a", x, got, want);
 *     return tap_finish();
 */
#ifndef SPECGRAD_TESTS_TAP_H
#define SPECGRAD_TESTS_TAP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define TAP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

static struct {
    int run, failed;
} tap_tally;

/* Flushes, so that a crash loses no line and a fork repeats none. */
static inline void tap_end_line(void)
{
    putchar('\n');
    fflush(stdout);
}

/* Reports one test, whose name says what must hold. Returns `passed`. */
TAP_PRINTF(2, 3) static inline bool tap_ok(bool passed, const char *name, ...)
{
    tap_tally.failed += !passed;
    printf("%s %d - ", passed ? "ok" : "not ok", ++tap_tally.run);
    va_list args;
    va_start(args, name);
    vprintf(name, args);
    va_end(args);
    tap_end_line();
    return passed;
}

/* Reports one test that cannot run here. */
TAP_PRINTF(2, 3) static inline void tap_skip(const char *reason, const char *name, ...)
{
    printf("ok %d - ", ++tap_tally.run);
    va_list args;
    va_start(args, name);
    vprintf(name, args);
    va_end(args);
    printf(" # SKIP %s", reason);
    tap_end_line();
}

/* One line for the reader of the log. */
TAP_PRINTF(1, 2) static inline void tap_diag(const char *format, ...)
{
    fputs("# ", stdout);
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    tap_end_line();
}

/* Ends the program when it cannot go on, as when memory runs out. */
TAP_PRINTF(1, 2) _Noreturn static inline void tap_bail_out(const char *reason, ...)
{
    fputs("Bail out! ", stdout);
    va_list args;
    va_start(args, reason);
    vprintf(reason, args);
    va_end(args);
    tap_end_line();
    exit(EXIT_FAILURE);
}

/* Prints the plan last, so that the driver sees an early exit. Returns main's status. */
static inline int tap_finish(void)
{
    printf("1..%d", tap_tally.run);
    tap_end_line();
    return tap_tally.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
