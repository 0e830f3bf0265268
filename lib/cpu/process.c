#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr */

#include "lib/cpu/process.h"

#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef __linux__

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* The program or shared object that holds an address. */
typedef struct {
    uintptr_t address;
    const char *path; /* empty for the program */
    int loaded_before;
} object;

static int check_object(struct dl_phdr_info *info, size_t size, void *opaque)
{
    (void)size;
    object *sought = opaque;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        uintptr_t offset = sought->address - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr;
        if (info->dlpi_phdr[i].p_type == PT_LOAD && offset < info->dlpi_phdr[i].p_memsz) {
            sought->path = info->dlpi_name;
            return 1;
        }
    }
    sought->loaded_before++;
    return 0;
}

static object object_at(uintptr_t address)
{
    object sought = {address, "", 0};
    dl_iterate_phdr(check_object, &sought);
    return sought;
}

/* This keeps OpenMP too, and lets one key serve the workspaces for good. The linker's -z nodelete
 * would not reach a plugin that holds the static library. */
__attribute__((constructor)) static void stay_loaded(void)
{
    object own = object_at((uintptr_t)stay_loaded);
    if (own.path[0] != '\0')
        dlopen(own.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

#endif

#ifdef _OPENMP
#ifdef __linux__

/* The kernel's flags are the ninth field of /proc/self/stat; see proc(5). The second is a name in
 * parentheses, which may hold any character. */
static bool may_be_forked(void)
{
    enum { FLAGS_FIELD = 9, FORKED_WITHOUT_EXEC = 0x40 };
    char line[256] = "";
    int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    const char *field = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    close(file);
    for (int number = 2; number < FLAGS_FIELD && field != NULL; number++)
        field = strchr(field + 1, ' ');
    return field == NULL || (strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC) != 0;
}

/* OpenMP is fresh if it came with the library, whatever the process did before. */
static bool lost_threads_before_loading(void)
{
    return object_at((uintptr_t)omp_get_max_threads).loaded_before <
               object_at((uintptr_t)stay_loaded).loaded_before &&
           may_be_forked();
}

#else

static bool lost_threads_before_loading(void)
{
    return false;
}

#endif

/* The process that may use threads, or 0. The number catches _Fork and clone, which run no
 * handlers; the handler catches a descendant that is given the same number. */
static pid_t threaded_process;

static void note_fork(void)
{
    threaded_process = 0;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    if (!lost_threads_before_loading() && pthread_atfork(NULL, NULL, note_fork) == 0)
        threaded_process = getpid();
}

bool sg_impl_may_have_lost_threads(void)
{
    return getpid() != threaded_process;
}

#endif
