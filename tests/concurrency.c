/* The library serves several threads at once from its first use on, and a child after fork. */
#define _POSIX_C_SOURCE 200809L

#include "tests/support/inputs.h"
#include "tests/support/reference.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CALLERS = 6,
    ROUNDS = 200,
    THREADED_COUNT = 40000, /* enough for a gradient to be split among threads */
    DEADLOCK_SECONDS = 600  /* far beyond any slow machine; it only ends a hang */
};

typedef struct {
    pthread_t thread;
    const sg_context *ctx;
    int number;
    bool began_without_error, got_right_results, kept_own_error;
} caller;

static atomic_int arrivals;

/* Lets the callers through when all have arrived for the nth time. macOS has no barriers. */
static void meet(int nth)
{
    arrivals++;
    while (arrivals < nth * CALLERS)
        sched_yield();
}

static bool call_is_right(operation op, const sg_context *ctx, int64_t count, random_state *rng)
{
    op = operation_draw_options(&op, rng);
    sg_tensor operands[MAX_TENSORS];
    operands_new(&op, (sg_dtype)random_integer(rng, SG_F16, SG_F64), count / 20, 20, operands);
    inputs_fill(&op, operands, rng);
    bool right = call_matches_reference(&op, ctx, operands);
    operands_free(&op, operands);
    return right;
}

static void *run_caller(void *argument)
{
    caller *self = argument;
    random_state rng = random_seeded((uint64_t)self->number);
    self->began_without_error = sg_last_error()[0] == '\0';

    char own_name[32];
    sg_activation act;
    snprintf(own_name, sizeof own_name, "caller_%d", self->number);
    (void)sg_activation_by_name(own_name, &act);
    meet(1);

    bool right =
        call_is_right(operation_make(SG_IMPL_CALL_gamma_grad, NULL), self->ctx, 100, &rng) &&
        call_is_right(operation_make(SG_IMPL_CALL_dirichlet_backward, NULL), self->ctx,
                      THREADED_COUNT, &rng);
    operation *ops = default_operations("softplus");
    int last = 0;
    while (ops[last + 1].form)
        last++;
    for (int round = 0; right && round < ROUNDS; round++)
        right = call_is_right(ops[random_integer(&rng, 0, last)], self->ctx, 200, &rng);
    free(ops);
    self->got_right_results = right;

    meet(2);
    self->kept_own_error = strstr(sg_last_error(), own_name) != NULL;
    return NULL;
}

static void test_concurrent_callers(const sg_context *shared)
{
    (void)sg_cpu_context_create(1, NULL);
    caller callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = (caller){.number = i, .ctx = i % 2 ? shared : NULL};
        if (pthread_create(&callers[i].thread, NULL, run_caller, &callers[i]) != 0)
            tap_bail_out("cannot start a thread");
    }
    int clean = 0, right = 0, own = 0;
    for (int i = 0; i < CALLERS; i++) {
        pthread_join(callers[i].thread, NULL);
        clean += callers[i].began_without_error;
        right += callers[i].got_right_results;
        own += callers[i].kept_own_error;
    }
    tap_ok(right == CALLERS, "concurrent callers get the right bits, sharing a context or not");
    tap_ok(clean == CALLERS, "a new thread has no last error");
    tap_ok(own == CALLERS, "a thread's last error outlasts others' refusals and its own successes");
}

/* The parent's call starts OpenMP's threads, which the child lacks and must not wait for. */
static void test_fork(const sg_context *ctx)
{
    random_state rng = random_seeded(1);
    bool before =
        call_is_right(operation_make(SG_IMPL_CALL_gamma_grad, NULL), ctx, THREADED_COUNT, &rng);
    pid_t child = fork();
    if (child < 0)
        tap_bail_out("cannot fork");
    if (child == 0) {
        alarm(DEADLOCK_SECONDS);
        bool right = call_is_right(operation_make(SG_IMPL_CALL_gamma_grad, NULL), ctx,
                                   THREADED_COUNT, &rng) &&
                     call_is_right(operation_make(SG_IMPL_CALL_dirichlet_backward, NULL), NULL,
                                   THREADED_COUNT, &rng);
        _exit(right ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (!tap_ok(status == 0, "a child gets the right bits after its parent has used threads"))
        tap_diag("wait status %#x", (unsigned)status);
    tap_ok(before && call_is_right(operation_make(SG_IMPL_CALL_gamma_grad, NULL), ctx,
                                   THREADED_COUNT, &rng),
           "the parent gets the right bits before and after the fork");
}

int main(void)
{
    sg_context *ctx = context_with_threads(2);
    test_concurrent_callers(ctx);
    test_fork(ctx);
    sg_context_destroy(ctx);
    return tap_finish();
}
