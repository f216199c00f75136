#include "base/growing_file.h"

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

void *growing_file_take(GrowingFile *growing, size_t size)
{
    if (size > growing->room - growing->used)
        return NULL;
    size_t end = growing->used + size;
    if (end > growing->size) {
        if (ftruncate(growing->file, (off_t)(end + FILE_STEP)) != 0)
            return NULL;
        growing->size = end + FILE_STEP;
    }
    growing->used = end;
    return growing->start + end - size;
}
