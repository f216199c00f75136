/* Reading and writing a file descriptor in such a way that a stalled pipe can be given up.
 * Each function fails with ECANCELED once the work is stopped. `work` may be NULL. */
#pragma once

#include "base/text.h"
#include "base/work.h"

#include <sys/types.h>

/* Like open(), which for a named pipe would wait for the other end for ever. */
int descriptor_open(const char *path, int flags, Work *work);
/* Like read(). */
ssize_t descriptor_read(int file, void *into, size_t size, Work *work);
/* Writes all of the text, or sets errno. */
USE_RESULT bool descriptor_write(int file, Text text, Work *work);
