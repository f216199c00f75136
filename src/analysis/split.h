/* Whether figures are summed over all lanes, or kept apart by rank or by lane. */
#pragma once

#include "trace/trace.h"

/* Each is finer than the one before it. */
typedef enum { SPLIT_NONE, SPLIT_BY_RANK, SPLIT_BY_LANE } Split;

/* Lanes with the same group are summed together, and groups are listed in rising order. */
static inline uint32_t split_group(Split split, const Lane *lane)
{
    return split == SPLIT_BY_LANE   ? lane->position
           : split == SPLIT_BY_RANK ? (uint32_t)lane->rank
                                    : 0;
}
