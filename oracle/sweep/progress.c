#define _POSIX_C_SOURCE 200809L

#include "oracle/sweep/progress.h"

#include "harness/labels.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { TERMINAL_SECONDS = 1, LOG_SECONDS = 10 };

static const char erase_line[] = "\r\033[K";

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

progress progress_start(void)
{
    double now = seconds();
    return (progress){now, now};
}

void progress_update(progress *p, const subject *s, double done)
{
    double now = seconds();
    bool on_terminal = isatty(STDERR_FILENO);
    if (now - p->last_shown < (on_terminal ? TERMINAL_SECONDS : LOG_SECONDS)) {
        return;
    }
    p->last_shown = now;
    fprintf(stderr, "%s%s: %.0f%%, about %.0f s left%s", on_terminal ? erase_line : "",
            subject_label(s).text, 100 * done, (now - p->started) * (1 - done) / done,
            on_terminal ? "" : "\n");
}

void progress_finish(const progress *p)
{
    if (p->last_shown > p->started && isatty(STDERR_FILENO)) {
        fputs(erase_line, stderr);
    }
}
