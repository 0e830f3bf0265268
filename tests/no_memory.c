/* Without memory, a CPU call gives the same bits or is refused before it writes. */
#define _POSIX_C_SOURCE 200809L

#include "tests/support/composites.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"

#include <pthread.h>
#include <string.h>

static _Thread_local size_t most_bytes = SIZE_MAX;

/* Takes the place of libc's, from which the library gets its workspaces. */
__attribute__((visibility("default"))) void *aligned_alloc(size_t alignment, size_t size)
{
    void *memory = NULL;
    return size <= most_bytes && posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

/* doc/interface.md states this size. */
enum { ONE_WORKSPACE = 269 << 10 };

static sg_context *two_threads;

static bool is_refused(sg_status status)
{
    return status == SG_NO_MEMORY && strstr(sg_last_error(), "out of memory") != NULL;
}

static bool composite_is_refused_untouched(composite_recipe recipe)
{
    random_state rng = random_seeded(1);
    composite_call call = composite_new(&recipe, &rng), before = composite_clone(&call);
    bool holds = is_refused(composite_call_at(&call, two_threads, call.memory)) &&
                 memcmp(call.memory, before.memory, call.size) == 0;
    composite_free(&call);
    composite_free(&before);
    return holds;
}

static bool operation_is_refused_untouched(call_form form, int64_t rows, int64_t columns)
{
    operation op = operation_named(form, "softplus");
    random_state rng = random_for(&op);
    sg_tensor operands[MAX_TENSORS];
    operands_new(&op, SG_F32, rows, columns, operands);
    inputs_fill(&op, operands, &rng);
    bool holds = is_refused(operation_call(&op, two_threads, operands));
    for (const sg_tensor *out = operands + op.inputs; out < operands + op.operands; out++)
        for (int64_t i = 0; i < tensor_count(out); i++)
            holds &= tensor_get(out, out, i) == 0;
    operands_free(&op, operands);
    return holds;
}

static void *test_with_no_memory(void *unused)
{
    most_bytes = 0;
    tap_ok(operation_is_refused_untouched(CALL_FORWARD, 1, 100) &&
               operation_is_refused_untouched(SG_IMPL_CALL_gamma_grad, 1, 5000) &&
               operation_is_refused_untouched(SG_IMPL_CALL_dirichlet_kl, 1, 5000) &&
               operation_is_refused_untouched(SG_IMPL_CALL_dirichlet_kl, 50, 5),
           "a thread that can get no workspace is refused, with nothing written");
    tap_ok(composite_is_refused_untouched(
               (composite_recipe){GRU_BACKWARD, NULL, SG_F32, 2, {1, 1}, 0, 0}) &&
               composite_is_refused_untouched(
                   (composite_recipe){PRELU_BACKWARD, NULL, SG_F32, 2, {9, 9}, 0, 0}),
           "so is a call of several steps, though its first needs none");
    return unused;
}

/* One long sum, which threads would share, and then an elementwise step. */
static bool agrees_within(size_t bytes)
{
    random_state rng = random_seeded(1);
    composite_recipe recipe = {PRELU_BACKWARD, NULL, SG_F64, 1, {300000}, 0, 0};
    composite_call call = composite_new(&recipe, &rng), right = composite_clone(&call);
    sg_context *one_thread = context_with_threads(1);
    most_bytes = bytes;
    composite_run(&call, two_threads);
    most_bytes = SIZE_MAX;
    composite_run(&right, one_thread);
    bool agrees = composite_outputs_match(&call, &right);
    sg_context_destroy(one_thread);
    composite_free(&call);
    composite_free(&right);
    return agrees;
}

static void *test_with_little_memory(void *unused)
{
    tap_ok(agrees_within(ONE_WORKSPACE),
           "with memory for one workspace, a team's call gives the same bits");
    tap_ok(agrees_within(0), "a thread that has its workspace needs no more memory");
    return unused;
}

/* A new thread has no workspace yet. */
static void on_new_thread(void *(*test)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, test, NULL) != 0)
        tap_bail_out("cannot start a thread");
    pthread_join(thread, NULL);
}

int main(void)
{
    two_threads = context_with_threads(2);
    on_new_thread(test_with_no_memory);
    on_new_thread(test_with_little_memory);
    sg_context_destroy(two_threads);
    return tap_finish();
}
