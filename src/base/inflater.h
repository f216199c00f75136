/* A gzip stream of any number of members, read from a file descriptor. */
#pragma once

#include "base/text.h"

#include <sys/types.h>

typedef struct Inflater Inflater;

/* `start` is what has been read from the file already. */
Inflater *inflater_new(int file, Text start);
/* Like read(). A damaged stream ends early. */
ssize_t inflater_read(Inflater *inflater, char *into, size_t size);
/* What is wrong with the stream, or NULL. */
const char *inflater_damage(const Inflater *inflater);
uint64_t inflater_consumed(const Inflater *inflater);
