/* Keeps the first half of each message until its other half comes, which may be either one. */
#pragma once

#include "load/record.h"

#include <stdatomic.h>

typedef struct LinkHalf {
    struct LinkHalf *next;  /* in its bucket */
    struct LinkHalf *later; /* the next with the same key */
    struct LinkHalf *last;  /* the end of that queue, if this is its head */
    uint64_t hash;
    Place place; /* NO_PLACE once it is joined, or known to need no other half */
    size_t room;
    Record *record;
} LinkHalf;

typedef ARRAY(LinkHalf *) LinkHalves;
typedef struct LinkTable LinkTable;

/* Keys are dealt out to shards, which different threads can use at the same time. */
typedef struct {
    LinkTable *tables;
    size_t shards; /* a power of two */
    /* From this place on, halves of this type are not matched by key, but all left waiting. */
    _Atomic Place held_from;
    _Atomic TypeId held_type;
} Links;

Links links_new(size_t shards);
void links_free(Links *links);

/* The same for both halves of a link. */
uint64_t links_hash(const Record *half);

/* By the high bits, since a table's buckets go by the low ones. */
static inline size_t links_shard(const Links *links, uint64_t hash)
{
    return hash >> 48 & (links->shards - 1);
}

/* Returns the waiting half that completes this one, valid until the shard's next call, or keeps a
 * copy of this one and returns NULL. Halves with one key are paired first come, first served. */
const Record *links_match(Links *links, const Record *half, uint64_t hash, Place place);
/* For a producer whose keys pair the wrong halves, and which pairs them itself at the end. */
void links_hold(Links *links, TypeId type, Place from);
/* An end for a start that has none, which lasts as long as the others. */
LinkHalf *links_make_end(Links *links, const LinkHalf *start, LaneId lane, Time time);
/* Those still waiting, in file order. The caller frees the list. */
LinkHalves links_waiting(const Links *links);
