#include "base/depot.h"

#include "base/spill.h"

#include <sys/mman.h>
#include <unistd.h>

void depot_open(Depot *depot, int file, uint64_t most_memory)
{
    enum { HEAP_PART = 16 };
    *depot = (Depot){PTHREAD_MUTEX_INITIALIZER, growing_file_map(file),
                     most_memory / HEAP_PART / DEPOT_SLAB};
    spill_watch(depot->file.start, depot->file.room);
}

static void *take(Depot *depot)
{
    if (depot->unused.count)
        return depot->unused.at[--depot->unused.count];
    if (depot->heap_slabs) {
        depot->heap_slabs--;
        return NULL;
    }
    size_t head = depot->file.used ? 0 : HUGE_PAGE;
    char *taken = growing_file_take(&depot->file, head + DEPOT_SLAB);
    return taken ? taken + head : NULL;
}

void *depot_get(Depot *depot)
{
    spill_trim();
    pthread_mutex_lock(&depot->lock);
    void *slab = take(depot);
    pthread_mutex_unlock(&depot->lock);
    return slab;
}

void depot_put_back(Depot *depot, void *slab)
{
    pthread_mutex_lock(&depot->lock);
    *PUSH(depot->unused) = slab;
    pthread_mutex_unlock(&depot->lock);
}

bool depot_seal(Depot *depot)
{
    const GrowingFile *file = &depot->file;
    return !file->used ||
           (mprotect(file->start + HUGE_PAGE, file->room - HUGE_PAGE, PROT_READ) == 0 &&
            ftruncate(file->file, (off_t)file->used) == 0 && lseek(file->file, 0, SEEK_END) >= 0);
}

void depot_close(Depot *depot)
{
    spill_watch(NULL, 0);
    if (depot->file.start)
        munmap(depot->file.start, depot->file.room);
    free((void *)depot->unused.at);
}
