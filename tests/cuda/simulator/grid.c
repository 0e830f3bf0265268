/* Blocks run one after another, the last first, since a GPU promises no order. So do a block's
 * warps, each as far as the next barrier; their order turns round at each, so that a barrier which
 * is missing shows whichever way the data flow. Threads share a stack for as long as they run to
 * their end, and one that waits keeps its own. */
#define _DEFAULT_SOURCE

#include "tests/cuda/simulator/grid.h"

#include "tests/support/tap.h"

#include <string.h>
#include <ucontext.h>

enum { LANES = 32, MAX_THREADS = 256, STACK_BYTES = 1 << 16 };
enum { MAX_SHUFFLED = 128, MAX_COPIES = 64, SAMPLED_FROM = 1 << 19 };

typedef enum { NOT_STARTED, RUNNING_OR_DONE, AT_SHUFFLE, AT_BARRIER } thread_state;

static struct {
    const simulated_kernel *launched;
    const void *arguments;
    int64_t number;
    int thread;
    bool vote, last_vote;
    thread_state states[MAX_THREADS];
    ucontext_t scheduler;
} block;

typedef struct {
    void *to;
    const void *from;
    size_t size;
} pending_copy;

static struct {
    _Alignas(16) char stack[STACK_BYTES];
    ucontext_t context;
    pending_copy copies[MAX_COPIES];
    void *values;
    size_t bytes;
    int source;
    int copy_count;
} threads[MAX_THREADS];

void device_fault(const char *cause)
{
    tap_bail_out("%s, block %lld, thread %d: %s", block.launched->name, (long long)block.number,
                 block.thread, cause);
}

int64_t block_number(void)
{
    return block.number;
}

int thread_in_block(void)
{
    return block.thread;
}

static void switch_context(ucontext_t *from, const ucontext_t *to)
{
    if (swapcontext(from, to) != 0)
        tap_bail_out("swapcontext failed");
}

static void wait_at(thread_state place)
{
    block.states[block.thread] = place;
    switch_context(&threads[block.thread].context, &block.scheduler);
}

static void shuffle_bytes(void *values, size_t bytes, int source)
{
    if (bytes > MAX_SHUFFLED)
        device_fault("shuffles more than the simulator holds");
    threads[block.thread].values = values;
    threads[block.thread].bytes = bytes;
    threads[block.thread].source = source & (LANES - 1);
    wait_at(AT_SHUFFLE);
}

void shuffle(double *values, int count, int source)
{
    shuffle_bytes(values, (size_t)count * sizeof *values, source);
}

void shuffle_f32(float *values, int count, int source)
{
    shuffle_bytes(values, (size_t)count * sizeof *values, source);
}

bool block_barrier_any(bool holds)
{
    block.vote |= holds;
    wait_at(AT_BARRIER);
    return block.last_vote;
}

void block_barrier(void)
{
    (void)block_barrier_any(false);
}

/* A copy arrives as late as it may. */
void start_copy(void *to, const void *from, int size)
{
    int *count = &threads[block.thread].copy_count;
    if (*count == MAX_COPIES)
        device_fault("starts more copies than the simulator holds");
    if (((uintptr_t)to | (uintptr_t)from) % (uintptr_t)size != 0)
        device_fault("misaligned copy");
    threads[block.thread].copies[(*count)++] = (pending_copy){to, from, (size_t)size};
}

void finish_copies(void)
{
    const pending_copy *copies = threads[block.thread].copies;
    for (int i = 0; i < threads[block.thread].copy_count; i++)
        memcpy(copies[i].to, copies[i].from, copies[i].size);
    threads[block.thread].copy_count = 0;
}

static void run_lanes(void)
{
    for (;; block.thread++) {
        block.states[block.thread] = RUNNING_OR_DONE;
        block.launched->body(block.arguments);
        if ((block.thread + 1) % LANES == 0 || block.states[block.thread + 1] != NOT_STARTED)
            return;
    }
}

static void start(int thread)
{
    ucontext_t *context = &threads[thread].context;
    if (getcontext(context) != 0)
        tap_bail_out("getcontext failed");
    context->uc_stack.ss_sp = threads[thread].stack;
    context->uc_stack.ss_size = STACK_BYTES;
    context->uc_link = &block.scheduler;
    makecontext(context, run_lanes, 0);
}

static void run_each_lane(int first)
{
    for (int thread = first; thread < first + LANES; thread++) {
        if (block.states[thread] == RUNNING_OR_DONE)
            continue;
        if (block.states[thread] == NOT_STARTED)
            start(thread);
        block.thread = thread;
        block.states[thread] = RUNNING_OR_DONE;
        switch_context(&block.scheduler, &threads[thread].context);
        thread = block.thread;
    }
}

static bool all_wait_at(thread_state place, int first, int count)
{
    int waiting = 0;
    for (int thread = first; thread < first + count; thread++)
        waiting += block.states[thread] == place;
    if (waiting != 0 && waiting != count)
        device_fault("some threads wait at a shuffle or a barrier that others never reach");
    return waiting != 0;
}

static void exchange(int first)
{
    char offered[LANES][MAX_SHUFFLED];
    size_t bytes = threads[first].bytes;
    for (int lane = 0; lane < LANES; lane++)
        memcpy(offered[lane], threads[first + lane].values, bytes);
    for (int lane = 0; lane < LANES; lane++)
        memcpy(threads[first + lane].values, offered[threads[first + lane].source], bytes);
}

static void run_warp(int first)
{
    for (run_each_lane(first); all_wait_at(AT_SHUFFLE, first, LANES); run_each_lane(first))
        exchange(first);
}

static void run_block(int count)
{
    for (int thread = 0; thread < count; thread++)
        block.states[thread] = NOT_STARTED;
    bool descends = block.number % 2 == 0;
    do {
        block.last_vote = block.vote;
        block.vote = false;
        for (int first = 0; first < count; first += LANES)
            run_warp(descends ? count - LANES - first : first);
        descends = !descends;
    } while (all_wait_at(AT_BARRIER, 0, count));
}

void run_grid(const simulated_kernel *launched, unsigned blocks, unsigned threads_per_block,
              const void *arguments)
{
    block.launched = launched;
    block.arguments = arguments;
    if (threads_per_block > MAX_THREADS || threads_per_block % LANES != 0)
        device_fault("the simulator takes blocks of up to 8 whole warps");
    for (block.number = (int64_t)blocks - 1; block.number >= 0; block.number--) {
        if (blocks > SAMPLED_FROM && block.number == blocks - 3)
            block.number = 1;
        run_block((int)threads_per_block);
    }
}
