#include "base/growing_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FILE_STEP = 64 << 20 };

GrowingFile growing_file_map(int file)
{
    for (size_t room = (size_t)1 << 43; file >= 0 && room >= FILE_STEP; room /= 2) {
        void *start = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (start != MAP_FAILED)
            return (GrowingFile){file, start, room};
    }
    return (GrowingFile){file};
}

static bool resize(GrowingFile *growing, size_t size)
{
    if (ftruncate(growing->file, (off_t)size) != 0)
        return false;
    growing->size = size;
    return true;
}

void *growing_file_take(GrowingFile *growing, size_t size)
{
    if (size > growing->room - growing->used) {
        errno = ENOMEM;
        return NULL;
    }
    size_t end = growing->used + size;
    /* A limit on the size of files may leave no room for a whole step. */
    if (end > growing->size && !resize(growing, end + FILE_STEP) && !resize(growing, end))
        return NULL;
    growing->used = end;
    return growing->start + end - size;
}
