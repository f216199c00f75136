/* The start of an index file, from which a large trace's pools take their slabs while the index is
 * made. So most packed rows lie where they are to stay, and need not be copied. */
#pragma once

#include "base/growing_file.h"
#include "base/memory.h"
#include "base/text.h"

#include <pthread.h>

enum { DEPOT_SLAB = 8 * HUGE_PAGE };

typedef struct {
    pthread_mutex_t lock;
    GrowingFile file;
    size_t heap_slabs; /* so many more are left to the heap, which keeps a small index compact */
    ARRAY(void *) unused;
} Depot;

/* The file must be empty. `most_memory` is what the process may take. */
void depot_open(Depot *depot, int file, uint64_t most_memory);
/* A slab of DEPOT_SLAB bytes, or NULL if it is to come from the heap. */
void *depot_get(Depot *depot);
/* It writes nothing to the slab. */
void depot_put_back(Depot *depot, void *slab);
/* Ends the file after its slabs, and goes there for what is to be written next. Nothing may write
 * to them from now on. Returns false if that fails. */
USE_RESULT bool depot_seal(Depot *depot);
/* All of the file up to there. If there is anything, its first huge page is free for a head. */
static inline Text depot_bytes(const Depot *depot)
{
    return depot ? (Text){depot->file.start, depot->file.used} : (Text){0};
}
void depot_close(Depot *depot);
