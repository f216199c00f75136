/* A track while it is being loaded, with what is needed only until it is finished. */
#pragma once

#include "load/record.h"

typedef struct {
    LaneId lane;
    TypeId type;
    Track *track;
    Time latest, reach;        /* the greatest start and end so far */
    struct DirectNest *direct; /* see direct.h */
    struct Outside *outside;   /* see trim.h */
    bool needs_sorting, needs_nesting;
    bool has_messages;
} Draft;

typedef ARRAY(Draft *) DraftList;

/* The drafts of one shard, by lane and type. */
typedef struct {
    DraftList list;
    size_t attached; /* so many of the list have their tracks on their lanes */
    Draft **slots;   /* a hash table, at most half full */
    size_t mask;
    Arena arena;
} Drafts;

/* NULL if there is none yet. */
Draft *drafts_find(const Drafts *drafts, LaneId lane, TypeId type);
/* Makes a track with the columns of that kind of record. It is not yet on its lane. */
Draft *drafts_add(Drafts *drafts, Pool *pool, LaneId lane, TypeId type, RecordKind kind);
/* Puts the new tracks of `count` shards on their lanes, which then own them. */
void drafts_attach(Drafts *shards, size_t count, Trace *trace);
/* Those of `count` shards. The caller frees the list. */
DraftList drafts_list(const Drafts *shards, size_t count);
void drafts_free(Drafts *drafts);
