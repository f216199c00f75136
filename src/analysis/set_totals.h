/* Adds up the counters that are read as a set straight from their events. All values of a reading
 * go to one state, so this is many times as fast as making a track for each and going through it.
 */
#pragma once

#include "analysis/counter_sums.h"

enum { MOST_SET_COUNTERS = 64 };

/* What a total is wanted for: a counter of the list, over the readings that have all of `needs`. */
typedef struct {
    size_t place;
    uint64_t needs; /* a bit for each place */
    uint16_t formula, operand;
} SetTotal;

typedef struct {
    const Trace *trace;
    Work *work;
    Window window;
    Ids counters;
    Ids all; /* that there are; see set_digest.h */
    ARRAY(SetTotal) wanted;
    uint8_t *places;   /* by event type: its counter's place in the list, from 1, or 0 */
    uint8_t *shapes;   /* by list: whether it has a reading, or switches the set */
    uint8_t *meanings; /* by event type */
    struct SetWorker *workers;
} SetTotals;

SetTotals set_totals_new(const Trace *trace, Window window, Work *work);
/* Asks for the totals of these counters over the readings that have them all. `formula` is as in a
 * CounterTotal. Returns false, and does nothing, unless all are of a set and there is room. */
bool set_totals_want(SetTotals *set, const Ids *counters, uint16_t formula);
/* `key` has the lane and its group. `states` may be NULL. */
void set_totals_add_lane(SetTotals *set, size_t worker, CounterTotal key, const Track *states,
                         Tally *tally, Subtotals *totals);
/* Adds to a row for each of `wanted`. A part in which a counter was misread is left as it is. */
void set_totals_add_parts(SetTotals *set, size_t worker, LaneId lane, const CounterParts *parts);
void set_totals_free(SetTotals *set);

/* Keeps the digests of all lanes, for an index. */
void set_totals_prepare(const Trace *trace, Work *work);
