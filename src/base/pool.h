/* Memory for the records of a trace. It comes in huge pages, because faulting in small ones
 * would take a tenth of the loading time. */
#pragma once

#include "base/depot.h"

#include <pthread.h>

enum { POOL_CLASSES = 18 };

typedef struct PoolChunk PoolChunk;

typedef struct {
    pthread_mutex_t lock;
    ARRAY(void *) slabs;
    char *next;
    size_t left;
    PoolChunk *unused[POOL_CLASSES];
    uint32_t era; /* how many marks have been set */

    Depot *depot;   /* of its large slabs, or NULL */
    bool is_ending; /* its memory is not written to any more; what comes back is ignored */
    ARRAY(void *) used_slabs; /* see pool_adopt */

    /* For pool_prepare */
    size_t untouched;   /* bytes at the end of the present slab */
    char *spare;        /* the next slab, or NULL */
    size_t spare_ready; /* bytes at its start */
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
/* Faults in a huge page that so many threads will soon need, so that whoever first writes to it
 * need not hold the others up meanwhile. */
void pool_prepare(Pool *pool, size_t threads);
void pool_free(Pool *pool);
/* Memory of the same kind that belongs to no pool. The caller frees it. */
void *pool_new_slab(size_t size);
enum { POOL_ADOPTED_BYTES = 2 << 20 };
/* Takes over such memory of that size, or frees it. Pages that have been used need no fault. */
void pool_adopt(Pool *pool, void *slab);
/* Frees what it has adopted and not needed. */
void pool_disown(Pool *pool);

typedef struct {
    size_t slabs, left;
    char *next;
} PoolMark;

PoolMark pool_mark(Pool *pool);
/* Frees all that was taken since the latest mark. Its owners must have returned their shares. */
void pool_rewind(Pool *pool, PoolMark mark);
