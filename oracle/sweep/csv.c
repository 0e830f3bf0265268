#define _POSIX_C_SOURCE 200809L

#include "oracle/sweep/csv.h"

#include "harness/fail.h"
#include "harness/labels.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Readers rely on there being this many, also for a function that has fewer. */
enum { LEAST_ARGUMENT_COLUMNS = 4 };

/* At file scope, where a signal handler can reach it. */
static struct {
    const char *path;
    char *temporary_path;
    FILE *stream;
    int argument_columns;
} csv;

static void discard(void)
{
    unlink(csv.temporary_path);
}

static void discard_and_die(int number)
{
    discard();
    signal(number, SIG_DFL);
    raise(number);
}

static void discard_on(int number)
{
    /* Under nohup, an ignored signal must stay ignored. */
    if (signal(number, discard_and_die) == SIG_IGN) {
        signal(number, SIG_IGN);
    }
}

static void check(bool succeeded)
{
    if (!succeeded) {
        harness_fail("cannot write %s: %s", csv.path, strerror(errno));
    }
}

void csv_open(const char *path, int most_arguments)
{
    /* The final rename would replace a device or a link, not write through it. */
    struct stat existing;
    if (path[0] == '\0' || (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode))) {
        harness_fail("--csv '%s': not a regular file", path);
    }
    size_t size = strlen(path) + 32;
    csv.path = path;
    csv.temporary_path = harness_allocate(size, 1);
    snprintf(csv.temporary_path, size, "%s.%ld.partial", path, (long)getpid());
    csv.stream = fopen(csv.temporary_path, "wx");
    check(csv.stream != NULL);
    atexit(discard);
    discard_on(SIGHUP);
    discard_on(SIGINT);
    discard_on(SIGPIPE);
    discard_on(SIGTERM);
    csv.argument_columns =
        most_arguments > LEAST_ARGUMENT_COLUMNS ? most_arguments : LEAST_ARGUMENT_COLUMNS;
    fputs("function,dtype,", csv.stream);
    for (int k = 1; k <= csv.argument_columns; k++) {
        fprintf(csv.stream, "argument%d,", k);
    }
    fputs("result,reference,error\n", csv.stream);
}

void csv_write(const subject *s, const sample *samples, size_t count)
{
    label parameters = parameter_label(s);
    label precision = precision_label(s);
    for (const sample *p = samples; p < samples + count; p++) {
        subject selected = subject_of_sample(s, p);
        fprintf(csv.stream, "\"%s%s\",%s,", function_label(&selected).text, parameters.text,
                precision.text);
        for (int k = 0; k < csv.argument_columns; k++) {
            if (k < argument_count(s)) {
                fprintf(csv.stream, "%.17g", p->arg[k]);
            }
            fputc(',', csv.stream);
        }
        fprintf(csv.stream, "%.17g,%.17g,%.6g\n", p->result, p->reference, p->error);
    }
    check(!ferror(csv.stream));
}

void csv_commit(void)
{
    check(fflush(csv.stream) == 0 && fsync(fileno(csv.stream)) == 0);
    check(fclose(csv.stream) == 0);
    check(rename(csv.temporary_path, csv.path) == 0);
}
