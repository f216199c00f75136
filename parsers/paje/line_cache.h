/* Short lines that change a state or a variable, less their times. Most lines are one of a few
 * hundred such. */
#pragma once

#include "base/scan.h"
#include "load/record.h"

enum { CACHED_LINE_BITS = 12, CACHED_LINES = 1 << CACHED_LINE_BITS, LINES_AT_ONCE = 128 };

typedef struct {
    uint64_t rest[4]; /* the bytes after the time */
    uint64_t id_and_size;
} LineKey;

typedef struct {
    LaneId lane;
    TypeId type;
    int64_t value;
    uint8_t operation;
    bool of_state;
} LineChange;

typedef struct {
    LineKey key;
    LineChange change;
} CachedLine;

/* Where each of some lines would be cached. */
typedef struct {
    LineKey keys[LINES_AT_ONCE];
    CachedLine *slots[LINES_AT_ONCE];
} LineSearch;

static inline void line_key_fill(LineKey *key, Text line, LineStart start)
{
    static const uint64_t KEEP_FIRST[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *rest = line.at + start.decimal_end;
    size_t size = line.size - start.decimal_end;
    const char *keep = (const char *)KEEP_FIRST + sizeof key->rest - MIN(size, sizeof key->rest);
    for (size_t at = 0; at < sizeof key->rest; at += 16) {
        Sixteen kept = scan_sixteen(rest + at) & scan_sixteen(keep + at);
        memcpy((char *)key->rest + at, &kept, sizeof kept);
    }
    /* The id has its blank, so no longer id is taken for it. */
    key->id_and_size =
        size << 32 | (load32(line.at) & ~(UINT64_MAX << 8 << 8 * start.word_end % 64));
}

static inline size_t line_key_slot(const LineKey *key)
{
    uint64_t hash = (key->rest[0] + key->id_and_size) * 0x9e3779b97f4a7c15U +
                    (key->rest[1] + key->rest[3]) * 0xd6e8feb86659fd93U +
                    key->rest[2] * 0xc2b2ae3d27d4eb4fU;
    return hash >> (64 - CACHED_LINE_BITS);
}

/* The arguments are as for scan_line_starts. Each step has its own short loop without a branch,
 * so that the processor works on many lines at once. */
static inline void line_search_begin(LineSearch *search, CachedLine *cache, const char *text,
                                     size_t start, const uint32_t *ends, size_t count,
                                     const LineStart *starts)
{
    for (size_t i = 0; i < count; start = ends[i++] + 1)
        line_key_fill(&search->keys[i], (Text){text + start, ends[i] - start}, starts[i]);
    for (size_t i = 0; i < count; i++) {
        search->slots[i] = &cache[line_key_slot(&search->keys[i])];
        __builtin_prefetch(search->slots[i]);
    }
}

/* These two are only for a line whose start is known. */

static inline const LineChange *line_search_find(const LineSearch *search, size_t line)
{
    const LineKey *key = &search->keys[line], *cached = &search->slots[line]->key;
    if (cached->id_and_size != key->id_and_size)
        return NULL;
    const char *one = (const char *)key->rest, *other = (const char *)cached->rest;
    Sixteen differing = (scan_sixteen(one) ^ scan_sixteen(other)) |
                        (scan_sixteen(one + 16) ^ scan_sixteen(other + 16));
    return scan_first(differing != 0) == 16 ? &search->slots[line]->change : NULL;
}

/* A variable may never repeat a value, so it does not displace a state. */
static inline void line_search_put(const LineSearch *search, size_t line, LineChange change)
{
    const LineKey *key = &search->keys[line];
    CachedLine *cached = search->slots[line];
    if (key->id_and_size >> 32 <= sizeof key->rest && change.of_state >= cached->change.of_state)
        *cached = (CachedLine){*key, change};
}
