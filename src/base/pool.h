/* Memory for the records of a trace. It comes in huge pages, because faulting in small ones
 * would take a tenth of the loading time. */
#pragma once

#include "base/memory.h"

#include <pthread.h>

enum { POOL_CLASSES = 18 };

typedef struct PoolChunk PoolChunk;

typedef struct {
    pthread_mutex_t lock;
    ARRAY(void *) slabs;
    char *next;
    size_t left;
    const char *prepared; /* the last page that pool_prepare took on */
    PoolChunk *unused[POOL_CLASSES];
    uint32_t era; /* how many marks have been set */
} Pool;

#define POOL_INITIALIZER \
    { \
        .lock = PTHREAD_MUTEX_INITIALIZER \
    }

/* What one owner has taken, so that it can be given back for others to use. */
typedef struct {
    PoolChunk *chunks, *last; /* oldest first */
    uint32_t left, taken;
} PoolShare;

void *pool_get(Pool *pool, PoolShare *share, size_t size);
void pool_return(Pool *pool, PoolShare *share);
/* Gives back what was taken before the piece, if that is at the start of the second chunk. */
void pool_return_before(Pool *pool, PoolShare *share, const void *piece);
/* Faults in the huge page that will soon be needed, so that whoever first writes to it need not
 * hold others up meanwhile. */
void pool_prepare(Pool *pool);
void pool_free(Pool *pool);

typedef struct {
    size_t slabs, left;
    char *next;
} PoolMark;

PoolMark pool_mark(Pool *pool);
/* Frees all that was taken since the latest mark. Its owners must have returned their shares. */
void pool_rewind(Pool *pool, PoolMark mark);
