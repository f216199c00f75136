/* The large parts of an index file, which are used where they lie: packed rows and long arrays.
 *
 * The catalogue names them one after another, in the same order when it is written and when it is
 * read. So all that the file needs is a list of where each begins. */
#pragma once

#include "base/stream.h"
#include "base/work.h"
#include "trace/series.h"

/* A stretch of the file. */
typedef struct {
    Text bytes;           /* of a series only the size is set, once it has been measured */
    const Series *series; /* whose blocks it holds, but for those that are `placed`; or NULL */
    uint64_t *offsets;    /* where each begins in it, or would */
    bool is_table;        /* of the blocks of the extent before it */
} Extent;

typedef struct {
    ARRAY(Extent) extents;  /* while writing */
    ARRAY(uint64_t) starts; /* of each in the file */
    Text placed;            /* the start of the file, which has rows already; see base/depot.h */
    Text file;              /* while reading */
    size_t next;            /* of the starts */
} Bulk;

/* Passes the size through the stream, and the bytes through the bulk. Like stream_items, it returns
 * what it has read or was given. What is read lies in the file and must not be freed. */
void *bulk_items(Bulk *bulk, Stream *stream, const void *at, size_t *count, size_t size);

/* An array that has been read like this has no room. */
#define BULK_ARRAY(bulk, stream, array) \
    do { \
        (array).at = bulk_items(bulk, stream, (array).at, &(array).count, sizeof *(array).at); \
        (array).room = stream_reads(stream) ? 0 : (array).room; \
    } while (false)

/* Comes after the series' own bytes have been passed. */
void bulk_series(Bulk *bulk, Stream *stream, Series *series);

/* Writing */

/* Gives each extent that has no start yet its place, from `offset` on. Returns where they end. */
uint64_t bulk_lay_out(Bulk *bulk, uint64_t offset, Work *work);
/* Copies a stretch of the file that has been laid out. What no extent covers is zeros. */
void bulk_copy(const Bulk *bulk, uint64_t offset, size_t size, char *to);
void bulk_free(Bulk *bulk);
