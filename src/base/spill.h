/* A heap in a file with no name, for when the data outgrow the memory that we may take.
 *
 * Once spilling has begun, memory.h takes its larger blocks from here. They are used like any
 * others, and the kernel writes them out and reads them back as it must. The linker sends every
 * call of free() to this module, so no other code knows of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Lets the process spill into the directory, which is empty or ends in a slash, to stay within so
 * many bytes of memory. It lasts until the process ends, which must not fork. */
void spill_allow(const char *directory, uint64_t most_memory);
/* One more mapped file whose pages are to be given back when memory runs short; or none. */
void spill_watch(char *start, size_t size);

/* Gives back the files' pages if memory is short. A thread does this all the time, but the others
 * can map pages faster. So they call it between two pieces of work, and then wait for that thread.
 */
void spill_trim(void);

/* NULL if the block is to come from the ordinary heap. */
void *spill_get(size_t size, bool zeroed);
/* Whether the address is in the file. */
bool spill_holds(const void *address);
/* The same, or in the one that is watched. A bus error there means that the disk is full. */
bool spill_is_on_disk(const void *address);
/* How many bytes of a block can be used. */
size_t spill_size(const void *block);
