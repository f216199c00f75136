#include "analysis/diagnosis/meetings.h"

#include "base/sort.h"

/* So many pauses of each lane are searched for a meeting of just those two. */
enum { MOST_SEARCHED = 48 };

Meetings meetings_of(const Ledgers *ledgers, Work *work)
{
    ARRAY(Keyed) ends = {0};
    size_t callers = 0;
    EACH (ledger, ledgers->all) {
        callers += ledger->leads;
        EACH (pause, ledger->pauses)
            if (pause->kind == WAIT_COLLECTIVE)
                *PUSH(ends) = (Keyed){pause->time.to, 0};
    }
    sort_keyed_until_stopped(ends.at, ends.count, work);
    Meetings meetings = {0};
    for (size_t first = 0, end; first < ends.count; first = end) {
        for (end = first; end < ends.count && ends.at[end].key == ends.at[first].key;)
            end++;
        /* The one that they wait for is there too. */
        if (4 * (end - first + 1) > 3 * callers)
            *PUSH(meetings) = ends.at[first].key;
    }
    free(ends.at);
    return meetings;
}

static size_t count_until(const Meetings *meetings, Time time)
{
    return times_up_to(meetings->at, meetings->count, sizeof *meetings->at, time);
}

Time meetings_before(const Meetings *meetings, Window window, Time time)
{
    size_t count = count_until(meetings, time);
    return count ? meetings->at[count - 1] : window.from;
}

Time meetings_after(const Meetings *meetings, Window window, Time time)
{
    size_t count = count_until(meetings, time);
    return count < meetings->count ? meetings->at[count] : window.to;
}

/* Whether a pause of that kind brings lanes into step, as far as a later one of `kind` goes. A wait
 * at a collective is compared from the last collective on, so that work which two ranks do in
 * different order cancels out. */
static bool counts_for(unsigned earlier, unsigned kind)
{
    if (kind == WAIT_THREAD_BARRIER)
        return earlier == WAIT_THREAD_BARRIER || earlier == PAUSE_IDLE;
    return earlier == WAIT_COLLECTIVE || (kind != WAIT_COLLECTIVE && earlier < WAIT_COLLECTIVE);
}

/* One wait may come in pieces, as in polling, and they end while its cause still computes. */
static bool is_piece(const Pause *pause, const Ledger *cause, size_t near)
{
    if (pause->cause != cause->lane || pause->kind >= WAIT_COLLECTIVE)
        return false;
    size_t next = ledger_find_burst(cause, pause->time.to, near).next;
    return next < cause->bursts.count && cause->bursts.at[next].time.from < pause->time.to;
}

Time meetings_last(const Meetings *meetings, Window window, const Ledger *waiter, size_t index,
                   const Ledger *cause, size_t known, size_t near)
{
    const Pause *wait = &waiter->pauses.at[index];
    Time floor = meetings_before(meetings, window, wait->time.from);
    for (size_t steps = 0; steps < (size_t)2 * MOST_SEARCHED && (index || known); steps++) {
        const Pause *own = index ? &waiter->pauses.at[index - 1] : NULL,
                    *theirs = known ? &cause->pauses.at[known - 1] : NULL;
        bool takes_own = own && (!theirs || own->time.to >= theirs->time.to);
        const Pause *pause = takes_own ? own : theirs;
        if (!pause || pause->time.to <= floor)
            break;
        bool together = (own && theirs && own->time.to == theirs->time.to) ||
                        pause->cause == (takes_own ? cause : waiter)->lane ||
                        wait->kind == WAIT_THREAD_BARRIER;
        if (together && pause->time.to <= wait->time.from && counts_for(pause->kind, wait->kind) &&
            !is_piece(pause, cause, near))
            return pause->time.to;
        *(takes_own ? &index : &known) -= 1;
    }
    return floor;
}
