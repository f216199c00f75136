#include "analysis/diagnosis/meetings.h"

#include "base/sort.h"

/* So many pauses of each lane are searched for a meeting of just those two. */
enum { MOST_SEARCHED = 48 };

Meetings meetings_of(const Ledgers *ledgers, Work *work)
{
    size_t callers = 0;
    EACH (ledger, ledgers->all)
        callers += ledger->leads;
    /* The one that they wait for is there too. */
    size_t needed = MAX(3 * callers / 4, 1);
    ARRAY(Keyed) ends = {0};
    Dict counts = {0};
    for (size_t i = 0; i < ledgers->all.count && !work_stopped(work); i++) {
        /* Later lanes are too few for a meeting that none before them is at. */
        bool may_open = i + needed <= ledgers->all.count;
        EACH (pause, ledgers->all.at[i].pauses) {
            uint64_t *count = pause->kind != WAIT_COLLECTIVE ? NULL
                              : may_open ? dict_get(&counts, 0, KEY(pause->time.to))
                                         : dict_find(&counts, 0, KEY(pause->time.to));
            if (count && ++*count == needed)
                *PUSH(ends) = (Keyed){pause->time.to, 0};
        }
    }
    sort_keyed_until_stopped(ends.at, ends.count, work);
    Meetings meetings = {0};
    EACH (end, ends)
        *PUSH(meetings) = end->key;
    dict_free(&counts);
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

/* How many pauses end by the time, or SIZE_MAX if one is under way then. */
static size_t pauses_until(const Ledgers *ledgers, Time time)
{
    size_t count = 0;
    EACH (ledger, ledgers->all) {
        size_t next = ledger_find_pause(ledger, time, 0).next;
        if (next < ledger->pauses.count && ledger->pauses.at[next].time.from < time)
            return SIZE_MAX;
        count += next;
    }
    return count;
}

/* Each part must be worth a look at every lane. */
static size_t count_parts(const Ledgers *ledgers, size_t pauses)
{
    enum { LEAST_PAUSES = 1 << 13, LEAST_PAUSES_OF_LANE = 64 };
    return pauses / MAX(LEAST_PAUSES, LEAST_PAUSES_OF_LANE * ledgers->all.count);
}

Legs meetings_legs(const Meetings *meetings, const Ledgers *ledgers)
{
    size_t all = pauses_until(ledgers, ledgers->window.to), count = count_parts(ledgers, all);
    Legs legs = {0};
    Leg leg = {{ledgers->window.from, ledgers->window.to}, all};
    for (size_t i = MIN(count, meetings->count), later = 0; i-- > 1;) {
        Time cut = meetings->at[meetings->count * i / MIN(count, meetings->count)];
        size_t earlier = pauses_until(ledgers, cut);
        if (earlier == SIZE_MAX)
            continue;
        *PUSH(legs) = (Leg){{cut, leg.time.to}, all - later - earlier};
        later = all - earlier;
        leg = (Leg){{leg.time.from, cut}, earlier};
    }
    *PUSH(legs) = leg;
    return legs;
}

/* The lane with most pauses stands for all. */
Sections meetings_sections(Leg leg, const Ledgers *ledgers)
{
    size_t count = count_parts(ledgers, leg.pauses), most = 0;
    const Pause *pauses = NULL;
    for (size_t i = 0; count > 1 && i < ledgers->all.count; i++) {
        PauseRange own = ledger_pauses_in(&ledgers->all.at[i], leg.time);
        pauses = own.end - own.first > most ? ledgers->all.at[i].pauses.at + own.first : pauses;
        most = MAX(most, own.end - own.first);
    }
    Sections sections = {0};
    Section rest = leg.time;
    for (size_t i = count; pauses && i-- > 1; rest.to = LAST(sections).from)
        *PUSH(sections) = (Section){pauses[most * i / count].time.to, rest.to};
    *PUSH(sections) = rest;
    return sections;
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
