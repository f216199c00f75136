/* The totals of counters while they are being added up, and the state that an increase goes to. */
#pragma once

#include "base/aggregator.h"
#include "base/real_sum.h"
#include "trace/cursor.h"
#include "trace/index.h"

typedef struct {
    TypeId type;
    Name state;  /* NO_NAME if states were not asked for, or none covers it */
    LaneId lane; /* the first of those that it stands for */
    /* 0 for the counter's own total. Else it is only of the time that has all counters of a
     * formula, and these are the formula's place in its list and the counter's in that, from 1. */
    uint16_t formula, operand;
    uint64_t group;
    uint64_t count;
    uint64_t impossible; /* increases above counter_limit */
    Wide sum;            /* of increases */
    RealSum weighted;    /* of other values, by time */
    Wide time;
} CounterTotal;

/* The total with the same members up to `group`, which is added if need be. It goes by the
 * counter's name, since several types may share one. */
static inline CounterTotal *counter_sums_find(Subtotals *totals, const Trace *trace,
                                              const CounterTotal *key)
{
    uint64_t words[] = {key->group,
                        key->state | (uint64_t)key->formula << 32 | (uint64_t)key->operand << 48};
    bool is_new;
    CounterTotal *total =
        subtotals_row(totals, trace_type(trace, key->type)->name, KEY(words), &is_new);
    if (is_new)
        *total = (CounterTotal){key->type,    key->state,   key->lane,
                                key->formula, key->operand, key->group};
    total->type = MIN(total->type, key->type);
    return total;
}

/* Of increases, their sum. Of levels, the sum of each times its length. */
typedef struct {
    double sum, time;
    bool misread; /* some reading was impossible */
} CounterAmount;

/* A window in parts, with a row of amounts for each counter. */
typedef struct {
    const Time *edges; /* one more than the parts */
    size_t count;
    CounterAmount *amounts;
    size_t row_length;
} CounterParts;

/* The part in which a time of the window lies, if that is not before the part `near`. */
static inline size_t counter_part_at(const Time *edges, size_t count, size_t near, Time time)
{
    while (near + 1 < count && edges[near + 1] <= time)
        near++;
    return near;
}

/* A RowMerger, with the trace as its context. */
void counter_sums_add(void *trace, Subtotals *into, const void *more);
/* The state with the most self time between the two times, or else the name of its type's gaps. */
Name counter_sums_owner(const Track *states, Time from, Time to, TrackCursor *cursor, Tally *tally);
