/* The file behind an output. A regular file is written under a temporary name and then takes the
 * place of the old one, so it appears whole or not at all. Anything else is written through. */
#pragma once

#include "base/work.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct {
    char path[PATH_MAX]; /* with its links followed */
    struct stat old;     /* all zeros unless a regular file is there */
    bool by_copy;        /* a new file could not stand in for the old one, which is filled again */
} Destination;

/* Whether the path is a device or stands for a descriptor, so that nothing belongs beside it. */
bool destination_is_stream(const char *path);
/* Like open(). `temporary` has PATH_MAX bytes, and names the file to remove until it is committed.
 */
int destination_open(Destination *destination, const char *path, char *temporary, Work *work);
/* Whether the old file has changed since it was opened, or some program is still writing it. */
bool destination_is_changing(const Destination *destination);
/* Puts the closed temporary file in its place, and empties its name. */
USE_RESULT bool destination_commit(const Destination *destination, char *temporary, Error *error);
