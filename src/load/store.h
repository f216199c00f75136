/* Appends a batch's records to their tracks. */
#pragma once

#include "load/builder.h"

void store_shard(Batch *batch, size_t shard);
