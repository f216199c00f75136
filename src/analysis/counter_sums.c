#include "analysis/counter_sums.h"

void counter_sums_add(void *trace, Subtotals *into, const void *more)
{
    const CounterTotal *part = more;
    CounterTotal *total = counter_sums_find(into, trace, part);
    total->lane = MIN(total->lane, part->lane);
    total->count += part->count;
    total->impossible += part->impossible;
    total->sum += part->sum;
    real_sum_merge(&total->weighted, &part->weighted);
    total->time += part->time;
}

Name counter_sums_owner(const Track *states, Time from, Time to, TrackCursor *cursor, Tally *tally)
{
    /* A reading that takes no time belongs to the state that ends there. */
    from -= from == to;
    TrackPoint start = track_cursor_move(cursor, states, from),
               first = track_point_after(states, from + 1, start);
    if (first.top != NO_ROW && state_end(states, first.top) >= to &&
        (first.row == states->rows.count || state_start(states, first.row) >= to))
        return state_name(states, first.top);
    tally_self(tally, states, start, track_point_after(states, to, first));
    Name most = tally_most(tally);
    tally_clear(tally);
    return most ? most : trace_type(tally->trace, states->type)->gap;
}
