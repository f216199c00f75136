/* Follows each rank from line to line. A job may have a million, so the ranks are dealt out to
 * shards with a gate each, which a batch passes before it is in order. */
#pragma once

#include "parsers/frss/readings.h"

typedef struct Rank {
    int32_t number;
    LaneId lane; /* these two are set once the batch of its first line is in order */
    bool is_kept;
    bool is_finished;
    RankLine last;
    int64_t samples;
    Time elapsed;
    int64_t hwm; /* the latest that it has shown, or -1 */
} Rank;

typedef struct RankShard RankShard;

typedef struct {
    RankShard *shards;
    size_t count; /* a power of two */
} Ranks;

Ranks ranks_new(size_t shards);
void ranks_free(Ranks *ranks, Work *work);

/* Gives each reading its rank, time and number, and lists the clashes. Every batch must do this
 * once, and `number` counts them through all files. */
void ranks_follow(Ranks *ranks, Readings *readings, const Batch *batch, uint64_t number);
