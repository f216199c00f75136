/* Who waited for whom in one collective operation. */
#pragma once

#include "analysis/alignment.h"
#include "analysis/wait_search.h"

/* The collective calls on one communicator, lined up. */
typedef struct {
    const WaitSearch *search;
    const Member *members; /* in the communicator's order */
    size_t count;
    int32_t communicator; /* -1 if unknown */
    size_t first_group;   /* see Communicator */
    bool mirrors_roots;
    bool has_roots; /* the trace names them */
} Collectives;

/* When the members whose calls are in the trace came and went. */
typedef struct {
    Time last_entry, first_exit;
    bool alike; /* their calls have one name */
} Meeting;

Meeting collective_meeting(const Collectives *collectives, size_t collective);
/* Marks the calls as matched, unless it cannot be told whom they need. Several threads may do this
 * at once, each with a Found of its own. */
void collective_find_waits(const Collectives *collectives, size_t collective, Found *found);
