#include "lib/cpu/workspace.h"

#include "lib/plan/error.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    int count;
    workspace each[];
} holding;

static pthread_key_t key;
static bool has_key;

static void create_key(void)
{
    has_key = pthread_key_create(&key, free) == 0;
}

workspace *sg_impl_workspaces(int count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!has_key)
        return NULL;
    holding *held = pthread_getspecific(key);
    if (held != NULL && held->count >= count)
        return held->each;

    if ((size_t)count >= SIZE_MAX / sizeof(workspace))
        return NULL;
    holding *larger =
        aligned_alloc(_Alignof(holding), sizeof(holding) + (size_t)count * sizeof(workspace));
    if (larger == NULL || pthread_setspecific(key, larger) != 0) {
        free(larger);
        return NULL;
    }
    free(held);
    larger->count = count;
    return larger->each;
}

sg_status sg_impl_own_workspace(workspace **space)
{
    *space = sg_impl_workspaces(1);
    return *space != NULL ? SG_OK
                          : REFUSE(SG_NO_MEMORY, "ctx: out of memory for this thread's workspace");
}
