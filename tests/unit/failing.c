#include "tests/unit/failing.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_long *countdown;
static atomic_bool *raised;

void failing_raises(atomic_bool *flag)
{
    raised = flag;
}

long failing_after(long allocations)
{
    if (!countdown)
        countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (countdown == MAP_FAILED)
        abort();
    return atomic_exchange(countdown, allocations);
}

long failing_left(void)
{
    return *countdown;
}

static bool succeeds(void)
{
    if (!countdown || --*countdown)
        return true;
    if (raised)
        *raised = true;
    return raised;
}

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
int __real_posix_memalign(void **into, size_t alignment, size_t size);
int __wrap_posix_memalign(void **into, size_t alignment, size_t size);

void *__wrap_malloc(size_t size)
{
    return succeeds() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return succeeds() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size)
{
    return succeeds() ? __real_realloc(old, size) : NULL;
}

int __wrap_posix_memalign(void **into, size_t alignment, size_t size)
{
    return succeeds() ? __real_posix_memalign(into, alignment, size) : -1;
}
