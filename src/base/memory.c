#include "base/memory.h"

#include "base/machine.h"
#include "base/spill.h"

#include <malloc.h>
#include <sys/mman.h>

struct ArenaChunk {
    struct ArenaChunk *next;
    max_align_t bytes[];
};

/* Global, because no allocation has a context. It is set once, before there are threads. */
static void (*ending)(void);

void memory_on_exhaustion(void (*end)(void))
{
    ending = end;
}

void memory_exhausted(void)
{
    if (ending)
        ending();
    abort();
}

void memory_expect(size_t bytes)
{
    enum { WORTH_A_LOOK = 8 << 20 };
    if (RARELY(bytes >= WORTH_A_LOOK) && machine_headroom("").bytes < bytes)
        memory_exhausted();
}

void *memory_resize(void *old, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    bool is_spilled = spill_holds(old);
    size_t held = is_spilled ? spill_size(old) : malloc_usable_size(old);
    if (is_spilled && bytes <= held)
        return old;
    /* On the disk a block grows only by a copy, while room that is not used yet costs nothing. */
    enum { LARGE_BLOCK = 1 << 20, ROOM_TO_GROW = 8 };
    bool is_growing = is_spilled && held >= LARGE_BLOCK && bytes < SIZE_MAX / ROOM_TO_GROW;
    void *fresh = bytes > held ? spill_get(is_growing ? bytes * ROOM_TO_GROW : bytes, false) : NULL;
    if (fresh && old) {
        memcpy(fresh, old, held);
        free(old);
    } else if (!fresh && !is_spilled) {
        memory_expect(bytes - MIN(bytes, held));
        fresh = realloc(old, MAX(bytes, 1));
    }
    if (!fresh)
        memory_exhausted();
    return fresh;
}

void *memory_zeroed(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    void *fresh = spill_get(bytes, true);
    if (fresh)
        return fresh;
    memory_expect(bytes);
    fresh = calloc(MAX(count, 1), size);
    if (!fresh)
        memory_exhausted();
    return fresh;
}

void *memory_table(size_t count, size_t size)
{
    void *fresh = memory_resize(NULL, count, size);
    size_t skipped = -(uintptr_t)fresh % HUGE_PAGE;
    if (count * size >= skipped + HUGE_PAGE && !spill_holds(fresh))
        madvise((char *)fresh + skipped, (count * size - skipped) / HUGE_PAGE * HUGE_PAGE,
                MADV_HUGEPAGE);
    /* A compiler would turn memset into calloc. */
    explicit_bzero(fresh, count * size);
    return fresh;
}

void *memory_grow(void *old, size_t *room, size_t needed, size_t size)
{
    *room = MAX(needed, *room + *room / 2 + 2);
    return memory_resize(old, *room, size);
}

void *arena_get(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    /* Only what has such a size can need that alignment, as a Wide does. */
    if (size % 16 == 0 && (uintptr_t)arena->next % 16 && arena->left >= 8) {
        arena->next += 8;
        arena->left -= 8;
    }
    if (size > arena->left || !arena->next) {
        size_t bytes = size + CLAMP(arena->total, 256, (size_t)1 << 20);
        struct ArenaChunk *chunk = memory_resize(NULL, 1, sizeof *chunk + bytes);
        chunk->next = arena->chunks;
        *arena = (Arena){chunk, (char *)chunk->bytes, bytes, arena->total + bytes};
    }
    void *given = arena->next;
    arena->next += size;
    arena->left -= size;
    return given;
}

void arena_free(Arena *arena)
{
    for (struct ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}
