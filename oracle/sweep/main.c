/* specgrad-sweep: the library's error against MPFR. doc/sweep.md is the manual. */
#include "oracle/exhaustive.h"
#include "oracle/fail.h"
#include "oracle/labels.h"
#include "oracle/sweep/csv.h"
#include "oracle/sweep/jobs.h"
#include "oracle/sweep/progress.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    progress progress;
    bool writes_csv;
} reporter;

static void report_batch(void *context, const subject *s, const sample *batch, size_t count,
                         double done)
{
    reporter *r = context;
    if (r->writes_csv) {
        csv_write(s, batch, count);
    }
    progress_update(&r->progress, s, done);
}

static tally run(const options *o, const job *j)
{
    reporter r = {progress_start(), o->csv_path != NULL};
    observer watcher = {report_batch, &r};
    tally t = o->exhaustive ? sweep_exhaustive(&j->subject, &watcher)
                            : sweep_sampled(&j->subject, &j->regimes, j->count, o->seed, &watcher);
    progress_finish(&r.progress);
    return t;
}

static void print_row(const job *j, const tally *t)
{
    const subject *s = &j->subject;
    printf("| %s%s | %s | ", function_label(s).text, parameter_label(s).text,
           precision_label(s).text);
    if (j->bound == DBL_MAX) {
        printf("sign");
    } else {
        printf("%g", j->bound);
    }
    printf(" | %.4g | %.3g | ", t->worst.error, t->total_error / (double)t->count);
    subject worst = subject_of_sample(s, &t->worst);
    if (worst.tail != s->tail || worst.output != s->output) {
        printf("%s at ", function_label(&worst).text);
    }
    printf("%s |\n", input_label(s, &t->worst).text);
    if (fflush(stdout) != 0) {
        oracle_fail("cannot write the table");
    }
}

int main(int argc, char **argv)
{
    options o = parse_options(argc, argv);
    job_list jobs = plan_jobs(&o);
    if (o.csv_path != NULL) {
        csv_open(o.csv_path);
    }

    puts("| Function | dtype | Bound | Worst | Mean | Worst input |\n|---|---|--:|--:|--:|---|");
    fflush(stdout);
    int status = EXIT_SUCCESS;
    for (const job *j = jobs.at; j < jobs.at + jobs.count; j++) {
        tally t = run(&o, j);
        print_row(j, &t);
        if (t.worst.error > j->bound) {
            subject worst = subject_of_sample(&j->subject, &t.worst);
            fprintf(stderr, "%s is past its bound: at %s it gives %.17g, not %.17g\n",
                    subject_label(&worst).text, input_label(&worst, &t.worst).text, t.worst.result,
                    t.worst.reference);
            status = EXIT_FAILURE;
        }
    }

    if (o.csv_path != NULL) {
        csv_commit();
    }
    free(jobs.at);
    return status;
}
