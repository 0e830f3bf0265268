/* The simulated runtime's streams and graphs, which are both queues of commands. */
#include "tests/cuda/simulator/grid.h"
#include "tests/cuda/simulator/machine.h"
#include "tests/support/tensors.h"

#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

enum { MAX_ARGUMENT_BYTES = 4096 };

typedef struct command {
    struct command *next;
    enum { LAUNCH, COPY, FREE, REPLAY } kind;
    const simulated_kernel *launched;
    unsigned blocks, threads;
    void *memory; /* the arguments, the copy's target, what to free, or the graph */
    const void *source;
    size_t bytes;
} command;

struct queue {
    command *first, *last;
    int device;
    struct queue *capture; /* takes the commands instead, if not NULL */
};

static struct queue *queue_of(cudaStream_t stream)
{
    static struct queue default_stream;
    default_stream.device = machine.current_device;
    return stream ? stream : &default_stream;
}

static cudaError_t enqueue(cudaStream_t stream, command added)
{
    struct queue *queue = queue_of(stream)->capture ? queue_of(stream)->capture : queue_of(stream);
    command *copy = allocate(1, sizeof *copy);
    *copy = added;
    *(queue->last ? &queue->last->next : &queue->first) = copy;
    queue->last = copy;
    return cudaSuccess;
}

/* NOLINTNEXTLINE(misc-no-recursion): a stream replays a graph */
static void run(const struct queue *queue)
{
    for (const command *at = queue->first; at; at = at->next) {
        if (at->kind == LAUNCH)
            run_grid(at->launched, at->blocks, at->threads, at->memory);
        else if (at->kind == COPY)
            memcpy(at->memory, at->source, at->bytes);
        else if (at->kind == REPLAY)
            run(at->memory);
    }
}

/* Memory is freed here, so a graph's lasts for all its replays. */
static void empty(struct queue *queue)
{
    while (queue->first) {
        command *done = queue->first;
        queue->first = done->next;
        if (done->kind == LAUNCH)
            free(done->memory);
        else if (done->kind == FREE)
            cudaFree(done->memory);
        free(done);
    }
    queue->last = NULL;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, UNUSED unsigned flags)
{
    *stream = allocate(1, sizeof **stream);
    (*stream)->device = machine.current_device;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    if (queue_of(stream)->capture)
        return machine_fails(cudaErrorUnknown);
    run(queue_of(stream));
    empty(queue_of(stream));
    trim_pools();
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    cudaError_t error = cudaStreamSynchronize(stream);
    free(stream);
    return error;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    COUNT_CALL();
    const simulated_kernel *launched = function;
    if (launched == NULL)
        return machine_fails(cudaErrorInvalidDeviceFunction);
    if (grid.x == 0 || grid.y * grid.z * block.y * block.z != 1 || shared_bytes != 0 ||
        launched->argument_bytes > MAX_ARGUMENT_BYTES)
        return machine_fails(cudaErrorInvalidConfiguration);
    if (queue_of(stream)->device != machine.current_device)
        return machine_fails(cudaErrorInvalidResourceHandle);

    machine.last_kernel = launched->name;
    machine.watched_launches +=
        machine.watched != NULL && strstr(launched->name, machine.watched) != NULL;
    void *copy = allocate(1, (int64_t)launched->argument_bytes);
    memcpy(copy, arguments[0], launched->argument_bytes);
    return enqueue(stream, (command){.kind = LAUNCH,
                                     .launched = launched,
                                     .blocks = grid.x,
                                     .threads = block.x,
                                     .memory = copy});
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                            UNUSED enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return enqueue(stream, (command){.kind = COPY, .memory = to, .source = from, .bytes = bytes});
}

cudaError_t cudaMallocFromPoolAsync(void **memory, size_t bytes, cudaMemPool_t pool,
                                    UNUSED cudaStream_t stream)
{
    COUNT_CALL();
    return allocate_from_pool(memory, bytes, pool);
}

/* Frees even when it is made to fail, so that any leak is the caller's. */
cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    enqueue(stream, (command){.kind = FREE, .memory = memory});
    COUNT_CALL();
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    COUNT_CALL();
    enum cudaStreamCaptureMode previous = machine.capture_mode;
    machine.capture_mode = *mode;
    *mode = previous;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, UNUSED enum cudaStreamCaptureMode mode)
{
    machine.captures++;
    return cudaStreamCreateWithFlags(&stream->capture, 0);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    COUNT_CALL();
    *status =
        queue_of(stream)->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    *graph = stream->capture;
    stream->capture = NULL;
    machine.captures--;
    return cudaSuccess;
}

/* The graph serves as its own executable, and so must outlive it. */
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          UNUSED unsigned long long flags)
{
    *executable = graph;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    return enqueue(stream, (command){.kind = REPLAY, .memory = executable});
}

cudaError_t cudaGraphExecDestroy(UNUSED cudaGraphExec_t executable)
{
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    empty(graph);
    free(graph);
    return cudaSuccess;
}
