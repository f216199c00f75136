/* Who sends to whom in a window, and how much. */
#pragma once

#include "analysis/diagnosis/ledger.h"

typedef struct {
    uint64_t sent, received; /* messages */
    uint64_t sized;          /* of those received, how many tell their size */
    Wide bytes;              /* in those */
    Ids sources;             /* the lanes that it receives from */
} LaneTraffic;

typedef struct {
    LaneTraffic *of_ledger;
    Dict pairs; /* of lanes, the first of which sends to the second */
    uint64_t messages;
    /* The lane that answers the requests of most others, while they hardly talk among themselves;
     * or NO_LANE. */
    LaneId master;
} Traffic;

Traffic traffic_of(const Ledgers *ledgers, Work *work);
void traffic_free(Traffic *traffic, const Ledgers *ledgers);
bool traffic_flows(const Traffic *traffic, LaneId from, LaneId to);
