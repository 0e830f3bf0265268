/* Warps run one after another, the last first, since a GPU promises no order. A warp's lanes share
 * a stack for as long as they run to their end; a lane that waits at a shuffle keeps its own. */
#define _DEFAULT_SOURCE

#include "tests/cuda/simulator/grid.h"

#include "tests/support/tap.h"

#include <string.h>
#include <ucontext.h>

enum { LANES = 32, STACK_BYTES = 1 << 16, MAX_SHUFFLED = 16, SAMPLED_FROM = 1 << 19 };

static struct {
    const simulated_kernel *launched;
    const void *arguments;
    int64_t block;
    int first_thread;
    int lane;
    int started;
    int waiting;
    ucontext_t scheduler;
} warp;

static struct {
    ucontext_t context;
    double *values;
    int count;
    int source;
    _Alignas(16) char stack[STACK_BYTES];
} lanes[LANES];

void device_fault(const char *cause)
{
    tap_bail_out("%s, block %lld, thread %d: %s", warp.launched->name, (long long)warp.block,
                 thread_in_block(), cause);
}

int64_t block_number(void)
{
    return warp.block;
}

int thread_in_block(void)
{
    return warp.first_thread + warp.lane;
}

static void switch_context(ucontext_t *from, const ucontext_t *to)
{
    if (swapcontext(from, to) != 0)
        tap_bail_out("swapcontext failed");
}

void shuffle(double *values, int count, int source)
{
    if (count > MAX_SHUFFLED)
        device_fault("shuffles more than the simulator holds");
    lanes[warp.lane].values = values;
    lanes[warp.lane].count = count;
    lanes[warp.lane].source = source & (LANES - 1);
    warp.waiting++;
    switch_context(&lanes[warp.lane].context, &warp.scheduler);
}

static void run_lanes(void)
{
    while (warp.started < LANES) {
        warp.lane = warp.started++;
        warp.launched->body(warp.arguments);
    }
}

static void start_next_lane(void)
{
    ucontext_t *context = &lanes[warp.started].context;
    if (getcontext(context) != 0)
        tap_bail_out("getcontext failed");
    context->uc_stack.ss_sp = lanes[warp.started].stack;
    context->uc_stack.ss_size = STACK_BYTES;
    context->uc_link = &warp.scheduler;
    makecontext(context, run_lanes, 0);
    switch_context(&warp.scheduler, context);
}

static void exchange(void)
{
    double offered[LANES][MAX_SHUFFLED];
    size_t bytes = (size_t)lanes[0].count * sizeof(double);
    for (int lane = 0; lane < LANES; lane++)
        memcpy(offered[lane], lanes[lane].values, bytes);
    for (int lane = 0; lane < LANES; lane++)
        memcpy(lanes[lane].values, offered[lanes[lane].source], bytes);
}

static void run_warp(void)
{
    for (warp.started = 0; warp.started < LANES;)
        start_next_lane();
    while (warp.waiting == LANES) {
        exchange();
        warp.waiting = 0;
        for (warp.lane = 0; warp.lane < LANES; warp.lane++)
            switch_context(&warp.scheduler, &lanes[warp.lane].context);
    }
    if (warp.waiting != 0)
        device_fault("some lanes wait at a shuffle that others never reach");
}

void run_grid(const simulated_kernel *launched, unsigned blocks, unsigned threads_per_block,
              const void *arguments)
{
    warp.launched = launched;
    warp.arguments = arguments;
    for (warp.block = (int64_t)blocks - 1; warp.block >= 0; warp.block--) {
        if (blocks > SAMPLED_FROM && warp.block == blocks - 3)
            warp.block = 1;
        for (int first = (int)threads_per_block - LANES; first >= 0; first -= LANES) {
            warp.first_thread = first;
            run_warp();
        }
    }
}
