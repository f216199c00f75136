/* Makes messages of the halves of links. */
#pragma once

#include "load/batch.h"

/* A half in the batch. */
typedef struct {
    const Record *record;
    uint64_t hash;
    size_t partner; /* one more than where its other half is in Joiner.partners, or 0 */
} JoinerHalf;

/* One thread's room for this work. */
typedef struct {
    ARRAY(JoinerHalf) halves;
    ARRAY(Ids) by_shard; /* indexes of the halves */
    RecordBuffer partners;
} Joiner;

/* Passes the gates of the link shards, and replaces the batch's halves with the messages that they
 * complete. Those are in file order, however many shards there are. */
void join_batch(Joiner *joiner, Batch *batch);
void join_free(Joiner *joiner);

/* Adds the message of two halves that were left waiting, and marks them as used. */
void join_halves(Batch *batch, LinkHalf *start, LinkHalf *end);
