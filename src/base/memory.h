/* Checked allocation and growing arrays. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define USE_RESULT __attribute__((warn_unused_result))
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Compiles an inner loop twice and lets the dynamic loader pick for the processor. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define HOT __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define HOT
#endif

/* What two threads write all the time must lie so many bytes apart, or each write waits for the
 * other thread's cache. */
enum { THREADS_APART = 64 };

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

enum { HUGE_PAGE = 2 << 20 };

/* Says how the process ends when memory runs out, on whichever thread that is. Without this, or if
 * `end` returns, it aborts. */
void memory_on_exhaustion(void (*end)(void));
_Noreturn void memory_exhausted(void);
/* Ends that way if so much more does not fit. Under a control group an allocation never fails: the
 * kernel kills the process once the memory is used. */
void memory_expect(size_t bytes);

__attribute__((returns_nonnull)) void *memory_resize(void *old, size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
/* The same for a hash table, which is read before it is written. Its pages are written at once, or
 * each would fault twice, and interrupt all other threads the second time. They are huge pages
 * where it is large enough. */
__attribute__((returns_nonnull)) void *memory_table(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_grow(void *old, size_t *room, size_t needed,
                                                   size_t size);

#define NEW(type, count) ((type *)memory_zeroed(count, sizeof(type)))
#define NEW_TABLE(type, count) ((type *)memory_table(count, sizeof(type)))
#define NEW_RAW(type, count) ((type *)memory_resize(NULL, count, sizeof(type)))

#define ARRAY(type) \
    struct { \
        type *at; \
        size_t count, room; \
    }
#define RESERVE(array, more) \
    (RARELY((array).count + (more) > (array).room || !(array).at) \
         ? (void)((array).at = memory_grow((array).at, &(array).room, (array).count + (more), \
                                           sizeof *(array).at)) \
         : (void)0)
#define PUSH(array) (RESERVE(array, 1), &(array).at[(array).count++])
#define LAST(array) ((array).at[(array).count - 1])
#define EACH(item, array) \
    for (__typeof__(*(array).at) *item = (array).at; item && item < (array).at + (array).count; \
         item++)

typedef ARRAY(uint32_t) Ids;

/* Many small things that are freed together. */
typedef struct {
    struct ArenaChunk *chunks;
    char *next;
    size_t left, total;
} Arena;

void *arena_get(Arena *arena, size_t size);
void arena_free(Arena *arena);

static inline uint64_t load64(const void *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline uint32_t load32(const void *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline void store64(void *at, uint64_t word)
{
    memcpy(at, &word, sizeof word);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed data is little-endian");
