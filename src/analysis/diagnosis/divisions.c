#include "analysis/diagnosis/divisions.h"

#include "analysis/diagnosis/standout.h"
#include "base/sort.h"

/* A waiter that has done less than this share of what its cause has, has hardly begun. */
#define HARDLY_BEGUN 0.05
/* Two lanes have as much to do between two meetings if they differ by no more than this share. */
#define AS_MUCH_WITHIN 0.05

/* How far a ledger has been gone through, from the end of the section. */
typedef struct {
    size_t first, end; /* the pauses of the section that are still to be divided */
    size_t near;       /* among its bursts */
} Cursor;

/* One section, on one thread. */
typedef struct {
    Divider divider;
    Cursor *cursors; /* by ledger */
} Dividing;

/* What a lane did in a stretch of time. */
typedef struct {
    Position first_burst, last_burst, first_pause, last_pause;
    double computing, pausing, rest;
} Doings;

static Cursor *cursor_of(const Dividing *dividing, const Ledger *ledger)
{
    return &dividing->cursors[ledger - dividing->divider.ledgers->all.at];
}

static Doings doings_near(Cursor *cursor, const Ledger *ledger, Time from, Time to)
{
    Doings doings = {.last_burst = ledger_find_burst(ledger, to, cursor->near),
                     .last_pause = ledger_find_pause(ledger, to, cursor->end)};
    cursor->near = doings.last_burst.next;
    doings.first_burst = ledger_find_burst(ledger, from, cursor->near);
    doings.first_pause = ledger_find_pause(ledger, from, doings.last_pause.next);
    doings.computing = (double)(doings.last_burst.before - doings.first_burst.before);
    doings.pausing = (double)(doings.last_pause.before - doings.first_pause.before);
    doings.rest = MAX((double)(to - from) - doings.computing - doings.pausing, 0);
    return doings;
}

static Doings doings_of(const Dividing *dividing, const Ledger *ledger, Time from, Time to)
{
    return doings_near(cursor_of(dividing, ledger), ledger, from, to);
}

static BurstRange bursts_in(const Divider *divider, const Ledger *ledger, const Doings *doings,
                            Time until)
{
    size_t end = doings->last_burst.next;
    end += doings->computing > 0 && end < ledger->bursts.count &&
           ledger->bursts.at[end].time.from < until;
    return (BurstRange){ledger, divider->longest[ledger - divider->ledgers->all.at],
                        doings->first_burst.next, end};
}

/* One pause that is being divided. */
typedef struct {
    const Ledger *waiter;
    Ledger *cause;
    const Pause *pause;
    Time since;
    Doings own, theirs;
} Waiting;

/* Whether the waiter has made up for its cause's lead over that time. */
static bool catches_up(const Dividing *dividing, const Waiting *wait, Time start, Time end)
{
    double own = doings_of(dividing, wait->waiter, start, end).computing,
           lead = doings_of(dividing, wait->cause, start, end).computing - own,
           before = wait->theirs.computing - wait->own.computing;
    return lead < MAX(before / 2, start < wait->since ? AS_MUCH_WITHIN * own : 0);
}

/* `further` is whether the cause has only done more bursts of the same lengths. */
static bool is_by_order(const Dividing *dividing, const Waiting *wait, bool further)
{
    Time until = wait->pause->time.to, reach = 2 * (until - wait->since),
         meeting =
             meetings_after(dividing->divider.meetings, dividing->divider.ledgers->window, until);
    if (further || wait->own.computing <= HARDLY_BEGUN * wait->theirs.computing)
        return catches_up(dividing, wait,
                          meetings_before(dividing->divider.meetings,
                                          dividing->divider.ledgers->window, wait->since),
                          meeting);
    /* In an exchange, neither side could have gone first. */
    bool exchange =
        traffic_flows(dividing->divider.traffic, wait->waiter->lane, wait->cause->lane) &&
        traffic_flows(dividing->divider.traffic, wait->cause->lane, wait->waiter->lane);
    return !exchange && catches_up(dividing, wait, wait->since,
                                   meeting - until < reach ? meeting : until + reach);
}

static DelayKind kind_of(const Dividing *dividing, const Waiting *wait, bool further)
{
    unsigned kind = wait->pause->kind;
    if (kind > WAIT_COLLECTIVE)
        return kind == PAUSE_IDLE ? DELAY_ALONE : kind == WAIT_LOCK ? DELAY_LOCK : DELAY_THREADS;
    if (kind == WAIT_COLLECTIVE)
        return DELAY_UNEVEN;
    if (wait->cause->lane == dividing->divider.traffic->master)
        return DELAY_MASTER;
    return is_by_order(dividing, wait, further) ? DELAY_ORDER : DELAY_UNEVEN;
}

static void find_burst(const Dividing *dividing, const Waiting *wait, Division *division)
{
    BurstRange late =
                   bursts_in(&dividing->divider, wait->cause, &wait->theirs, wait->pause->time.to),
               early =
                   bursts_in(&dividing->divider, wait->waiter, &wait->own, wait->pause->time.from);
    double excess = division->computing,
           mean = wait->own.computing / (double)MAX(early.end - early.first, 1),
           more = (double)(late.end - late.first) - (double)(early.end - early.first);
    division->burst = standout_of(late, early, excess);
    division->lateness = excess;
    division->kind = kind_of(dividing, wait, more * mean > excess / 2 && more * mean < 2 * excess);
}

/* A pause that is settled already, as one that is under way may have, cannot take any more cost. */
static void find_pauses(const Dividing *dividing, const Waiting *wait, Division *division)
{
    size_t first = wait->theirs.first_pause.next,
           end = MIN(wait->theirs.last_pause.next + 1, cursor_of(dividing, wait->cause)->end);
    division->first = first;
    division->end =
        end - (end > first && wait->cause->pauses.at[end - 1].time.from >= wait->pause->time.to);
}

/* A lane waits for a lock, a master or work because of what the other does meanwhile. */
static bool is_queue(const Traffic *traffic, const Pause *pause)
{
    return pause->kind == WAIT_LOCK || pause->kind == PAUSE_IDLE ||
           (pause->kind < WAIT_COLLECTIVE && pause->cause == traffic->master);
}

static void divide(const Dividing *dividing, Division *division)
{
    const Divider *divider = &dividing->divider;
    const Ledger *waiter = division->waiter;
    const Pause *pause = division->pause;
    Waiting wait = {waiter, ledger_of(divider->ledgers, pause->cause), pause, pause->time.from};
    if (!is_queue(divider->traffic, pause)) {
        const Cursor *cursor = cursor_of(dividing, wait.cause);
        wait.since = meetings_last(divider->meetings, divider->ledgers->window, waiter,
                                   (size_t)(pause - waiter->pauses.at), wait.cause, cursor->end,
                                   cursor->near);
        wait.own = doings_of(dividing, waiter, wait.since, pause->time.from);
    }
    wait.theirs = doings_of(dividing, wait.cause, wait.since, pause->time.to);
    division->cause = wait.cause;
    division->since = wait.since;
    division->computing = MAX(wait.theirs.computing - wait.own.computing, 0);
    division->pausing = MAX(wait.theirs.pausing - wait.own.pausing, 0);
    division->rest = MAX(wait.theirs.rest - wait.own.rest, 0);
    if (division->computing > 0)
        find_burst(dividing, &wait, division);
    find_pauses(dividing, &wait, division);
}

Division division_as_turn(const Divider *divider, Division division)
{
    Stretch time = division.pause->time;
    Doings theirs = doings_near(&(Cursor){.end = division.end}, division.cause, time.from, time.to);
    division.since = time.from;
    division.computing = theirs.computing;
    division.pausing = theirs.pausing;
    division.rest = theirs.rest;
    division.first = theirs.first_pause.next;
    if (!(theirs.computing > 0))
        return division;
    division.burst = standout_of(bursts_in(divider, division.cause, &theirs, time.to),
                                 (BurstRange){0}, theirs.computing);
    /* A burst that is mostly beyond the mean of its phase is more than a turn. */
    const Phase *phase = &divider->ledgers->phases.at[division.burst->phase];
    double mean = (double)phase->total / (double)phase->count,
           extra = (double)stretch_length(division.burst->time) - mean;
    division.kind = extra > mean ? DELAY_UNEVEN : DELAY_ORDER;
    division.lateness = extra > mean ? MIN(extra, theirs.computing) : theirs.computing;
    return division;
}

/* The lanes take turns, so the processor does not see that each is read from the end. */
static inline void fetch_earlier(const Ledger *ledger, const Cursor *cursor)
{
    enum { AHEAD = 8 };
    if (cursor->end > AHEAD)
        __builtin_prefetch(&ledger->pauses.at[cursor->end - AHEAD]);
    for (size_t back = AHEAD; back <= (size_t)2 * AHEAD && back < cursor->near; back += 2)
        __builtin_prefetch(&ledger->bursts.at[cursor->near - back]);
}

/* Returns the number of pauses in the section. */
static size_t open_cursors(const Dividing *dividing, Section section)
{
    size_t count = 0;
    EACH (ledger, dividing->divider.ledgers->all) {
        PauseRange pauses = ledger_pauses_in(ledger, section);
        *cursor_of(dividing, ledger) = (Cursor){pauses.first, pauses.end};
        count += pauses.end - pauses.first;
    }
    return count;
}

/* The ledger of each pause, latest first. Of those that end together, a thread's comes before its
 * leader's, to which it may pass its cost. */
static Keyed *order_pauses(const Dividing *dividing, Time last, size_t count)
{
    const Ledgers *ledgers = dividing->divider.ledgers;
    Keyed *order = NEW_RAW(Keyed, count), *next = order;
    for (int leaders = 0; leaders < 2; leaders++)
        EACH (ledger, ledgers->all) {
            const Cursor *cursor = cursor_of(dividing, ledger);
            for (size_t i = cursor->end; ledger->leads == leaders && i-- > cursor->first;)
                *next++ = (Keyed){last - ledger->pauses.at[i].time.to,
                                  (uint64_t)(ledger - ledgers->all.at)};
        }
    sort_keyed_until_stopped(order, count, dividing->divider.work);
    return order;
}

void divisions_find(Divisions *divisions, const Divider *divider, Section section)
{
    Dividing dividing = {*divider, NEW_RAW(Cursor, divider->ledgers->all.count)};
    size_t count = open_cursors(&dividing, section);
    Keyed *order = order_pauses(&dividing, section.to, count);
    divisions->count = 0;
    RESERVE(*divisions, count);
    for (size_t i = 0; i < count && !work_stopped(divider->work); i++) {
        const Ledger *ledger = &divider->ledgers->all.at[order[i].item];
        Cursor *cursor = cursor_of(&dividing, ledger);
        fetch_earlier(ledger, cursor);
        Division *division = PUSH(*divisions);
        division->waiter = ledger;
        division->pause = &ledger->pauses.at[--cursor->end];
        if (division->pause->kind != PAUSE_UNTRACED)
            divide(&dividing, division);
    }
    free(order);
    free(dividing.cursors);
}

static void index_bursts(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Divider *divider = context;
    divider->longest[item] = standout_index(&divider->ledgers->all.at[item]);
}

Divider divider_new(const Ledgers *ledgers, const Traffic *traffic, const Meetings *meetings,
                    Work *work)
{
    Divider divider = {ledgers, traffic, meetings, NEW(uint32_t *, ledgers->all.count), work};
    work_each(work, ledgers->all.count, index_bursts, &divider);
    return divider;
}

void divider_free(Divider *divider)
{
    for (size_t i = 0; i < divider->ledgers->all.count; i++)
        free(divider->longest[i]);
    free((void *)divider->longest);
}
