/* Appends a batch's records to their tracks. */
#pragma once

#include "load/batch.h"

/* Stores and removes the batch's records of one shard. It needs that shard's gate, unless the batch
 * owns their lanes. */
void store_shard(Batch *batch, size_t shard);
/* Does so for all shards, passing their gates and then GATE_STORED. */
void store_batch(Batch *batch);
/* The track's draft if it has one, for a batch that owns the lane. */
Draft *store_draft(Batch *batch, LaneId lane, TypeId type);
/* For a batch that owns the lane; see reading_close. */
void store_close(Batch *batch, LaneId lane, TypeId type);
