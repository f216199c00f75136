/* A file that is used as memory. All that there may ever be of it is mapped at once, so that
 * nothing in it moves. What is never written takes no room on the disk. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int file;
    char *start;             /* NULL if it cannot be mapped */
    size_t room, used, size; /* of the mapping, of what has been taken, and of the file */
} GrowingFile;

GrowingFile growing_file_map(int file);
/* NULL, with errno set, if it cannot grow. */
void *growing_file_take(GrowingFile *growing, size_t size);
