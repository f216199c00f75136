#include "analysis/diagnosis/polling_loops.h"

#include "trace/activity.h"

#include <math.h>

/* Programs back off for microseconds, or a few milliseconds at most. */
enum { LEAST_TESTS = 6 };
#define LONGEST_PAUSE_SECONDS 5e-3

static bool goes_on(const Trace *trace, const Wait *earlier, const Wait *wait)
{
    /* A test of a simulator lasts longer each time, but the next loop is a whole burst away. */
    enum { LONGER_THAN_ANY_TEST = 20 };
    double gap = (double)(wait->from - earlier->until) / pow(10, trace->decimals);
    return wait->untraced == UNTRACED_BETWEEN_TESTS && wait->cause == earlier->cause &&
           gap < LONGER_THAN_ANY_TEST * LONGEST_PAUSE_SECONDS;
}

WaitList polling_loops_of(const Trace *trace, const WaitList *untraced)
{
    WaitList polls = {0};
    double longest = LONGEST_PAUSE_SECONDS * pow(10, trace->decimals);
    for (size_t first = 0, end; first < untraced->count; first = end) {
        const Wait *waits = untraced->at;
        end = first + 1;
        if (waits[first].untraced != UNTRACED_BETWEEN_TESTS)
            continue;
        Time time = waits[first].until - waits[first].from;
        uint64_t summed = activity_hidden_calls(trace, waits[first].lane, waits[first].until);
        for (; !summed && end < untraced->count && goes_on(trace, &waits[end - 1], &waits[end]);
             end++)
            time += waits[end].until - waits[end].from;
        uint64_t tests = summed ? summed : end - first;
        for (size_t i = first;
             tests >= LEAST_TESTS && (double)time <= longest * (double)tests && i < end; i++) {
            *PUSH(polls) = waits[i];
            LAST(polls).untraced = TRACED;
        }
    }
    return polls;
}

static void keep(Ledger *ledger, Burst burst)
{
    burst.time.before = ledger->computing;
    ledger->computing += MAX(stretch_length(burst.time), 0);
    if (stretch_length(burst.time) > 0)
        *PUSH(ledger->bursts) = burst;
}

void polling_loops_take_out(Ledger *ledger, const WaitList *polls)
{
    if (!polls->count)
        return;
    Ledger before = *ledger;
    memset(&ledger->bursts, 0, sizeof ledger->bursts);
    ledger->computing = 0;
    EACH (burst, before.bursts) {
        for (size_t i = waits_after(polls, burst->time.from);
             i < polls->count && polls->at[i].from < burst->time.to; i++) {
            keep(ledger, (Burst){{burst->time.from, polls->at[i].from}, burst->phase});
            burst->time.from = polls->at[i].until;
        }
        keep(ledger, *burst);
    }
    ledger->polls = true;
    free(before.bursts.at);
}
