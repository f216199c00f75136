#include "base/pool.h"

#include "base/spill.h"

#include <sys/mman.h>

enum { LARGEST_CHUNK = 1 << (POOL_CLASSES - 1) };
enum { LARGE_OWNER = 32 * LARGEST_CHUNK };
/* The first few slabs are small, so that a small trace needs no huge page. */
enum { SMALL_SLABS = 4, SMALL_SLAB = 256 << 10, LARGE_SLAB = DEPOT_SLAB };

struct PoolChunk {
    PoolChunk *next;
    uint32_t size;
    uint32_t era; /* in which it was carved */
};

void *pool_new_slab(size_t size)
{
    void *slab = spill_get(size, false);
    if (slab)
        return slab;
    memory_expect(size);
    slab = size < HUGE_PAGE ? malloc(size) : NULL;
    if (size >= HUGE_PAGE && posix_memalign(&slab, HUGE_PAGE, size) == 0)
        madvise(slab, size, MADV_HUGEPAGE);
    if (!slab)
        memory_exhausted();
    return slab;
}

static void *new_large_slab(const Pool *pool)
{
    void *slab = pool->depot ? depot_get(pool->depot) : NULL;
    return slab ? slab : pool_new_slab(LARGE_SLAB);
}

static void free_slab(const Pool *pool, void *slab)
{
    if (text_holds(depot_bytes(pool->depot), slab))
        depot_put_back(pool->depot, slab);
    else
        free(slab);
}

void pool_adopt(Pool *pool, void *slab)
{
    pthread_mutex_lock(&pool->lock);
    bool has_room = pool->used_slabs.count < LARGE_SLAB / POOL_ADOPTED_BYTES;
    if (has_room)
        *PUSH(pool->used_slabs) = slab;
    pthread_mutex_unlock(&pool->lock);
    if (!has_room)
        free(slab);
}

void pool_disown(Pool *pool)
{
    EACH (slab, pool->used_slabs)
        free(*slab);
    free((void *)pool->used_slabs.at);
    memset(&pool->used_slabs, 0, sizeof pool->used_slabs);
}

static void begin_slab(Pool *pool)
{
    if (pool->used_slabs.count) {
        *PUSH(pool->slabs) = pool->next = pool->used_slabs.at[--pool->used_slabs.count];
        pool->left = POOL_ADOPTED_BYTES;
        pool->untouched = 0;
        return;
    }
    bool is_small = pool->slabs.count < SMALL_SLABS && !pool->spare;
    pool->left = is_small ? SMALL_SLAB : LARGE_SLAB;
    *PUSH(pool->slabs) = pool->next = pool->spare ? pool->spare
                                      : is_small  ? pool_new_slab(SMALL_SLAB)
                                                  : new_large_slab(pool);
    pool->untouched = is_small ? 0 : LARGE_SLAB - pool->spare_ready;
    pool->spare = NULL;
    pool->spare_ready = 0;
}

static void *carve(Pool *pool, size_t size)
{
    if (size > LARGEST_CHUNK)
        return *PUSH(pool->slabs) = pool_new_slab(size);
    if (size > pool->left)
        begin_slab(pool);
    pool->left -= size;
    pool->next += size;
    return pool->next - size;
}

static void *carve_locked(Pool *pool, size_t size)
{
    pthread_mutex_lock(&pool->lock);
    void *piece = carve(pool, size);
    pthread_mutex_unlock(&pool->lock);
    return piece;
}

/* A new chunk is written only after the lock is released, since that may fault in a huge page. */
static void add_chunk(Pool *pool, PoolShare *share, size_t size)
{
    pthread_mutex_lock(&pool->lock);
    PoolChunk **unused = &pool->unused[__builtin_ctzll(size)], *chunk = *unused;
    uint32_t era = chunk ? chunk->era : pool->era;
    if (chunk)
        *unused = chunk->next;
    else
        chunk = carve(pool, size);
    pthread_mutex_unlock(&pool->lock);
    *chunk = (PoolChunk){NULL, (uint32_t)size, era};
    *(share->last ? &share->last->next : &share->chunks) = chunk;
    share->last = chunk;
    share->left = (uint32_t)(size - sizeof *chunk);
}

void *pool_get(Pool *pool, PoolShare *share, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size > share->left) {
        /* A small owner gets exact pieces, which waste nothing but are never used again. */
        size_t chunk = (size_t)8 << (64 - __builtin_clzll(MAX(size, 2047)));
        /* The rest of each chunk is wasted, so a large owner gets large ones. */
        chunk = share->taken == LARGE_OWNER ? MAX(chunk, LARGEST_CHUNK) : chunk;
        bool exact = chunk > LARGEST_CHUNK || share->taken < chunk;
        void *piece = exact ? carve_locked(pool, size) : NULL;
        if (!exact)
            add_chunk(pool, share, chunk);
        share->taken = (uint32_t)MIN(share->taken + (exact ? size : chunk), LARGE_OWNER);
        if (exact)
            return piece;
    }
    char *piece = (char *)share->last + share->last->size - share->left;
    share->left -= (uint32_t)size;
    return piece;
}

void pool_return(Pool *pool, PoolShare *share)
{
    pthread_mutex_lock(&pool->lock);
    for (PoolChunk *chunk = pool->is_ending ? NULL : share->chunks, *next; chunk; chunk = next) {
        PoolChunk **unused = &pool->unused[__builtin_ctzll(chunk->size)];
        next = chunk->next;
        chunk->next = *unused;
        *unused = chunk;
    }
    pthread_mutex_unlock(&pool->lock);
    *share = (PoolShare){0};
}

void pool_return_before(Pool *pool, PoolShare *share, const void *piece)
{
    PoolChunk *oldest = share->chunks;
    if (!oldest || !oldest->next || piece != oldest->next + 1)
        return;
    share->chunks = oldest->next;
    oldest->next = NULL;
    pool_return(pool, &(PoolShare){.chunks = oldest});
}

/* Returns the next huge page to fault in, or NULL if `lead` bytes are ready. */
static char *claim_page(Pool *pool, size_t lead)
{
    pool->untouched = MIN(pool->untouched, pool->left - pool->left % HUGE_PAGE);
    if (pool->slabs.count < SMALL_SLABS || pool->left - pool->untouched + pool->spare_ready >= lead)
        return NULL;
    if (pool->untouched) {
        pool->untouched -= HUGE_PAGE;
        return pool->next + pool->left - pool->untouched - HUGE_PAGE;
    }
    pool->spare = pool->spare ? pool->spare : new_large_slab(pool);
    pool->spare_ready += HUGE_PAGE;
    return pool->spare + pool->spare_ready - HUGE_PAGE;
}

/* A fault can take milliseconds, in which the other threads go on taking memory. */
void pool_prepare(Pool *pool, size_t threads)
{
    enum { LEAD_PER_THREAD = 256 << 10 };
    pthread_mutex_lock(&pool->lock);
    char *page = claim_page(pool, MIN(threads * LEAD_PER_THREAD, LARGE_SLAB / 2));
    pthread_mutex_unlock(&pool->lock);
#ifdef MADV_POPULATE_WRITE
    if (page)
        madvise(page, HUGE_PAGE, MADV_POPULATE_WRITE);
#endif
}

void pool_free(Pool *pool)
{
    pool_disown(pool);
    EACH (slab, pool->slabs)
        free_slab(pool, *slab);
    free(pool->slabs.at);
    free_slab(pool, pool->spare);
}

PoolMark pool_mark(Pool *pool)
{
    pool->era++;
    return (PoolMark){pool->slabs.count, pool->left, pool->next};
}

void pool_rewind(Pool *pool, PoolMark mark)
{
    for (size_t i = 0; i < POOL_CLASSES; i++) {
        for (PoolChunk **link = &pool->unused[i]; *link;) {
            if ((*link)->era == pool->era)
                *link = (*link)->next;
            else
                link = &(*link)->next;
        }
    }
    while (pool->slabs.count > mark.slabs)
        free_slab(pool, pool->slabs.at[--pool->slabs.count]);
    pool->next = mark.next;
    pool->left = mark.left;
}
