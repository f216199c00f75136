/* Nests the states of a busy track before its gate, so that all threads can work on that one track.
 *
 * A batch does not know what was open when it began. But most of its states end within it, and how
 * those lie in one another depends on nothing else. A forest is a run of such states. It takes
 * three steps:
 *
 * 1. Before the gate, forests_find builds its rows.
 * 2. Behind the gate, forest_graft learns its depth and its first row's number. The track's series
 *    is packed in blocks, so it copies the few rows at either end that share one with other rows,
 *    and leaves a gap for the whole blocks between.
 * 3. After the gate, forests_pack packs those blocks.
 *
 * The records between forests are stored one by one, and so are those of a forest that does not
 * fit its track. */
#pragma once

#include "load/rows.h"

typedef struct {
    IndexRange records; /* in BusyTrack.records */
    IndexRange rows;    /* in Forests.rows */
    int64_t depth;      /* that its outermost rows were built with */
    int64_t height;     /* its number of levels */
    Time time;          /* in its outermost states */

    /* Known once it is grafted */
    int64_t track_depth; /* that its outermost rows have there */
    int64_t up;          /* rows back from its first to the state around it, or 0 */
    IndexRange whole;    /* the rows that fill whole blocks */
    SeriesBlock *blocks; /* where those go */
} Forest;

typedef ARRAY(Record *) RecordList;

typedef struct {
    LaneId lane;
    TypeId type;
    RecordList records;
    ARRAY(Forest) forests;
    unsigned exits; /* as in DirectNest */
} BusyTrack;

enum { MOST_BUSY_TRACKS = 8 };

/* One shard of one batch. A thread uses the same for all. */
typedef struct {
    BusyTrack tracks[MOST_BUSY_TRACKS];
    size_t count;
    RecordList others; /* the records of all other tracks */
    BatchRows rows;
    ARRAY(struct OpenState) open;
    Dict refused; /* the tracks that turned out not to be nested directly */
} Forests;

Forests forests_new(Pool *pool);
void forests_free(Forests *forests);

/* Deals the records out, and builds the forests of each track that has `least` of them or more.
 * Returns false if there is no forest. */
bool forests_find(Forests *forests, const Trace *trace, const RecordBuffer *records, size_t least);
/* Needs the gate. Returns false, and leaves the draft alone, if the forest does not fit. */
bool forest_graft(Forests *forests, const BusyTrack *track, Forest *forest, Draft *draft);
void forests_pack(Forests *forests);
