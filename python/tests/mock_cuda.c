/* Stands in for libspecgrad-cuda: it notes what it is asked for, and computes on the CPU. */
int sg_cpu_context_create(int threads, void **ctx);
int PyGILState_Check(void);

int last_device = -1, held_gil = -1;
void *last_stream;

int sg_cuda_context_create(int device, void *stream, void **ctx)
{
    last_device = device;
    last_stream = stream;
    held_gil = PyGILState_Check();
    return sg_cpu_context_create(1, ctx);
}
