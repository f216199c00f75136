/* Pairs the two halves of messages, which may come in either order. */
#pragma once

#include "load/record.h"

typedef struct Half {
    struct Half *next;  /* in its bucket */
    struct Half *later; /* the next with the same key */
    struct Half *last;  /* the end of that queue, if this is its head */
    uint64_t hash;
    Place place;
    size_t room;
    Record *record;
} Half;

typedef struct {
    Half **buckets;
    size_t mask, keys;
    Half *unused;
    Arena arena;
} Links;

typedef ARRAY(Half *) Halves;

/* Returns the waiting half that completes this one, valid until the next call, or keeps a copy of
 * this one and returns NULL. Halves with one key are paired first come, first served. */
Half *links_match(Links *links, const Record *half, Place place);
/* Those still waiting, in file order. The caller frees the list. */
Halves links_waiting(const Links *links);
void links_free(Links *links);
