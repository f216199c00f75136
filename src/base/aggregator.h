/* Sums by key, made in parallel. Each worker adds to subtotals of its own, without locks. These are
 * then merged into one list of rows, and sorted. Every step gives up soon after a stop, even with
 * tens of millions of keys. */
#pragma once

#include "base/dict.h"
#include "base/sort.h"

/* A hash table cannot be stopped while it grows, so the keys are dealt out to many small ones. */
enum { SUBTOTALS_SHARD_BITS = 6 };

/* One worker's rows, in the order in which it first met their keys. */
typedef struct {
    void *rows;
    size_t count, room, row_size;
    Arena text;                              /* for any text that the rows point to */
    Dict offsets[1 << SUBTOTALS_SHARD_BITS]; /* of the rows, in bytes */
    char apart[THREADS_APART];               /* from the next worker's */
} Subtotals;

typedef struct {
    Work *work;
    size_t workers;
    Subtotals *of_worker; /* once they are merged, the first has all rows */
} Aggregator;

/* The slow path of subtotals_row. */
void *subtotals_append(Subtotals *subtotals, Dict *shard, uint32_t space, Text key);

/* The row for a key, which is as for a Dict. If it is new, the caller must fill it in. Rows move
 * when one is added. */
static inline void *subtotals_row(Subtotals *subtotals, uint32_t space, Text key, bool *is_new)
{
    DictProbe probe = dict_probe(space, key);
    Dict *shard = &subtotals->offsets[dict_hash(&probe) >> (64 - SUBTOTALS_SHARD_BITS)];
    const DictEntry *entry = shard->entries ? dict_seek(shard, &probe) : NULL;
    *is_new = !entry || !entry->size;
    return RARELY(*is_new) ? subtotals_append(subtotals, shard, space, key)
                           : (char *)subtotals->rows + entry->value;
}

/* Begins to fetch a key's place, for a loop that knows its keys ahead and may have millions. */
__attribute__((always_inline)) static inline void subtotals_prefetch(const Subtotals *subtotals,
                                                                     uint32_t space, Text key)
{
    dict_prefetch(&subtotals->offsets[dict_hash_key(space, key) >> (64 - SUBTOTALS_SHARD_BITS)],
                  space, key);
}

/* Adds a row of another worker to the row with the same key. */
typedef void RowMerger(void *context, Subtotals *into, const void *row);

Aggregator aggregator_new(size_t row_size, Work *work);
/* Merges into the first worker's subtotals, and returns those. Rows come worker by worker, each
 * worker's in its own order. A stop leaves some out. */
Subtotals *aggregator_merge(Aggregator *aggregator, RowMerger *merge, void *context);
/* Sorts the merged rows, after which none can be looked up. A stop leaves no rows. */
void aggregator_sort(Aggregator *aggregator, Comparison *compare, void *context);
/* Frees all but the merged rows, which the caller frees. Returns NULL and 0 after a stop. */
void *aggregator_finish(Aggregator *aggregator, size_t *count);
/* After a stop, it does not wait for the memory to be given back. */
void aggregator_free(Aggregator *aggregator);

/* aggregator_finish into an empty ARRAY of rows. */
#define AGGREGATOR_FINISH(aggregator, array) \
    ((array).at = aggregator_finish(aggregator, &(array).count), (array).room = (array).count)
