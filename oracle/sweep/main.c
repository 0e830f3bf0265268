/* specgrad-sweep: the library's error against MPFR. doc/sweep.md is the manual. */
#include "harness/fail.h"
#include "harness/labels.h"
#include "oracle/bounds.h"
#include "oracle/climb.h"
#include "oracle/exhaustive.h"
#include "oracle/sweep/csv.h"
#include "oracle/sweep/jobs.h"
#include "oracle/sweep/progress.h"
#include "oracle/sweep/test_case.h"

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

/* Only a climb gives the position its columns. */
static summit run(const options *o, const job *j)
{
    const subject *s = &j->subject;
    reporter r = {progress_start(), o->csv_path != NULL};
    observer watcher = {report_batch, &r};
    summit top = {.position.subject = *s};
    if (o->climb) {
        top = climb(s, &j->regimes, j->count, o->seed, measure_input, &watcher);
    } else if (o->exhaustive) {
        top.tally = sweep_exhaustive(s, &watcher);
    } else {
        top.tally = sweep_sampled(s, &j->regimes, j->count, o->seed, &watcher);
    }
    progress_finish(&r.progress);
    return top;
}

static void print_row(const options *o, const summit *top, double bound)
{
    const subject *s = &top->position.subject;
    const tally *t = &top->tally;
    printf("| %s%s | %s | ", function_label(s).text, parameter_label(s).text,
           precision_label(s).text);
    if (bound == DBL_MAX) {
        printf("sign");
    } else {
        printf("%g", bound);
    }
    printf(" | %.4g | %.3g | ", t->worst.error, t->total_error / (double)t->count);
    subject worst = subject_of_sample(s, &t->worst);
    if (worst.tail != s->tail || worst.output != s->output) {
        printf("%s at ", function_label(&worst).text);
    }
    printf("%s |", input_label(s, &t->worst).text);
    if (o->climb) {
        printf(" `");
        write_test_case(stdout, &top->position);
        printf("` |");
    }
    putchar('\n');
    if (fflush(stdout) != 0) {
        harness_fail("cannot write the table");
    }
}

/* False if the worst error is past the bound. */
static bool report(const options *o, const summit *top)
{
    const subject *s = &top->position.subject;
    const sample *p = &top->tally.worst;
    double bound = o->bound >= 0 ? o->bound : bound_of(s);
    print_row(o, top, bound);
    if (p->error > bound) {
        subject worst = subject_of_sample(s, p);
        fprintf(stderr, "%s is past its bound: at %s it gives %.17g, not %.17g\n",
                subject_label(&worst).text, input_label(&worst, p).text, p->result, p->reference);
    }
    return p->error <= bound;
}

static int most_arguments(const job_list *jobs)
{
    int most = 0;
    for (const job *j = jobs->at; j < jobs->at + jobs->count; j++) {
        most = argument_count(&j->subject) > most ? argument_count(&j->subject) : most;
    }
    return most;
}

int main(int argc, char **argv)
{
    options o = parse_options(argc, argv);
    job_list jobs = plan_jobs(&o);
    if (o.csv_path != NULL) {
        csv_open(o.csv_path, most_arguments(&jobs));
    }

    printf("| Function | dtype | Bound | Worst | Mean | Worst input |%s\n",
           o.climb ? " Test case |" : "");
    printf("|---|---|--:|--:|--:|---|%s\n", o.climb ? "---|" : "");
    fflush(stdout);
    int status = EXIT_SUCCESS;
    for (const job *j = jobs.at; j < jobs.at + jobs.count; j++) {
        summit top = run(&o, j);
        status = report(&o, &top) ? status : EXIT_FAILURE;
        free_columns(&top.position.in);
    }

    if (o.csv_path != NULL) {
        csv_commit();
    }
    free(jobs.at);
    return status;
}
