#include "analysis/diagnosis/delays.h"

#include "analysis/diagnosis/standout.h"
#include "base/sort.h"

/* A waiter that has done less than this share of what its cause has, has hardly begun. */
#define HARDLY_BEGUN 0.05
/* Two lanes have as much to do between two meetings if they differ by no more than this share. */
#define AS_MUCH_WITHIN 0.05

/* A ledger while its pauses are settled. */
typedef struct {
    size_t first, unsettled; /* the pauses of the leg that are still to be settled */
    /* What a tick of a pause costs beyond itself. It holds for the next to be settled, and changes
     * by `steps`, which begin at `first`, as each is reached. */
    double rate, *steps;
    size_t near;       /* among its bursts */
    size_t last_delay; /* plus one */
} Account;

/* One leg, on one thread. */
typedef struct {
    const Ledgers *ledgers;
    const Traffic *traffic;
    const Meetings *meetings;
    uint32_t **longest; /* by ledger; see standout.h */
    Work *work;
    Leg leg;
    Account *accounts;
    Delays delays; /* `store` is a part of the whole window's, with room for each pause */
    size_t stored;
    char apart[THREADS_APART];
} Tracing;

/* What a lane did in a stretch of time. */
typedef struct {
    Position first_burst, last_burst, first_pause, last_pause;
    double computing, pausing, rest;
} Doings;

static Account *account_of(const Tracing *tracing, const Ledger *ledger)
{
    return &tracing->accounts[ledger - tracing->ledgers->all.at];
}

static Doings doings_of(const Tracing *tracing, const Ledger *ledger, Time from, Time to)
{
    Account *account = account_of(tracing, ledger);
    Doings doings = {.last_burst = ledger_find_burst(ledger, to, account->near),
                     .last_pause = ledger_find_pause(ledger, to, account->unsettled)};
    account->near = doings.last_burst.next;
    doings.first_burst = ledger_find_burst(ledger, from, account->near);
    doings.first_pause = ledger_find_pause(ledger, from, doings.last_pause.next);
    doings.computing = (double)(doings.last_burst.before - doings.first_burst.before);
    doings.pausing = (double)(doings.last_pause.before - doings.first_pause.before);
    doings.rest = MAX((double)(to - from) - doings.computing - doings.pausing, 0);
    return doings;
}

static BurstRange bursts_in(const Tracing *tracing, const Ledger *ledger, const Doings *doings,
                            Time until)
{
    size_t end = doings->last_burst.next;
    end += doings->computing > 0 && end < ledger->bursts.count &&
           ledger->bursts.at[end].time.from < until;
    return (BurstRange){ledger, tracing->longest[ledger - tracing->ledgers->all.at],
                        doings->first_burst.next, end};
}

/* One pause that is being settled. */
typedef struct {
    const Ledger *waiter;
    Ledger *cause;
    const Pause *pause;
    Time since;
    Doings own, theirs;
} Settling;

/* Whether the waiter has made up for its cause's lead over that time. */
static bool catches_up(const Tracing *tracing, const Settling *wait, Time start, Time end)
{
    double own = doings_of(tracing, wait->waiter, start, end).computing,
           lead = doings_of(tracing, wait->cause, start, end).computing - own,
           before = wait->theirs.computing - wait->own.computing;
    return lead < MAX(before / 2, start < wait->since ? AS_MUCH_WITHIN * own : 0);
}

/* `further` is whether the cause has only done more bursts of the same lengths. */
static bool is_by_order(const Tracing *tracing, const Settling *wait, bool further)
{
    Time until = wait->pause->time.to, reach = 2 * (until - wait->since),
         meeting = meetings_after(tracing->meetings, tracing->ledgers->window, until);
    if (further || wait->own.computing <= HARDLY_BEGUN * wait->theirs.computing)
        return catches_up(tracing, wait,
                          meetings_before(tracing->meetings, tracing->ledgers->window, wait->since),
                          meeting);
    /* In an exchange, neither side could have gone first. */
    bool exchange = traffic_flows(tracing->traffic, wait->waiter->lane, wait->cause->lane) &&
                    traffic_flows(tracing->traffic, wait->cause->lane, wait->waiter->lane);
    return !exchange && catches_up(tracing, wait, wait->since,
                                   meeting - until < reach ? meeting : until + reach);
}

static DelayKind kind_of(const Tracing *tracing, const Settling *wait, bool further)
{
    unsigned kind = wait->pause->kind;
    if (kind > WAIT_COLLECTIVE)
        return kind == PAUSE_IDLE ? DELAY_ALONE : kind == WAIT_LOCK ? DELAY_LOCK : DELAY_THREADS;
    if (kind == WAIT_COLLECTIVE)
        return DELAY_UNEVEN;
    if (wait->cause->lane == tracing->traffic->master)
        return DELAY_MASTER;
    return is_by_order(tracing, wait, further) ? DELAY_ORDER : DELAY_UNEVEN;
}

static void charge_burst(Tracing *tracing, const Settling *wait, double cost, double excess)
{
    Ledger *cause = wait->cause;
    BurstRange late = bursts_in(tracing, cause, &wait->theirs, wait->pause->time.to),
               early = bursts_in(tracing, wait->waiter, &wait->own, wait->pause->time.from);
    const Burst *burst = standout_of(late, early, excess);
    double mean = wait->own.computing / (double)MAX(early.end - early.first, 1),
           more = (double)(late.end - late.first) - (double)(early.end - early.first);
    DelayKind kind = kind_of(tracing, wait, more * mean > excess / 2 && more * mean < 2 * excess);
    Account *account = account_of(tracing, cause);
    Delay *delay = account->last_delay ? &tracing->delays.store[account->last_delay - 1] : NULL;
    if (!delay || delay->burst != burst || delay->kind != kind) {
        delay = &tracing->delays.store[tracing->stored++];
        *delay = (Delay){.ledger = cause,
                         .burst = burst,
                         .length = stretch_length(burst->time),
                         .phase = burst->phase,
                         .kind = (uint8_t)kind};
        account->last_delay = tracing->stored;
    }
    delay->excess = (delay->excess * delay->cost + excess * cost) / (delay->cost + cost);
    delay->cost += cost;
    delay->direct += MIN(cost, excess);
    if (cost > delay->most) {
        delay->most = cost;
        delay->waiter = wait->waiter;
        delay->wait = wait->pause;
        delay->since = wait->since;
    }
}

/* The pauses that are settled already, as one that is under way may be, cannot take any more. */
static void pass_on(Tracing *tracing, const Settling *wait, double cost)
{
    const Ledger *cause = wait->cause;
    Account *account = account_of(tracing, cause);
    size_t first = MAX(wait->theirs.first_pause.next, account->first),
           end = MIN(wait->theirs.last_pause.next + 1, account->unsettled);
    end -= end > first && cause->pauses.at[end - 1].time.from >= wait->pause->time.to;
    if (first >= end) {
        tracing->delays.rest[cause - tracing->ledgers->all.at] += cost;
        return;
    }
    const Stretch *last = &cause->pauses.at[end - 1].time;
    double rate =
        cost / (double)(last->before + stretch_length(*last) - cause->pauses.at[first].time.before);
    account->steps[end - account->first] += rate;
    account->steps[first - account->first] -= rate;
}

/* A lane waits for a lock, a master or work because of what the other does meanwhile. */
static bool is_queue(const Tracing *tracing, const Pause *pause)
{
    return pause->kind == WAIT_LOCK || pause->kind == PAUSE_IDLE ||
           (pause->kind < WAIT_COLLECTIVE && pause->cause == tracing->traffic->master);
}

static void divide(Tracing *tracing, const Ledger *waiter, size_t index, double cost)
{
    const Pause *pause = &waiter->pauses.at[index];
    Settling wait = {waiter, ledger_of(tracing->ledgers, pause->cause), pause, pause->time.from};
    if (!is_queue(tracing, pause)) {
        wait.since = meetings_last(tracing->meetings, tracing->ledgers->window, waiter, index,
                                   wait.cause, account_of(tracing, wait.cause)->unsettled,
                                   account_of(tracing, wait.cause)->near);
        wait.own = doings_of(tracing, waiter, wait.since, pause->time.from);
    }
    wait.theirs = doings_of(tracing, wait.cause, wait.since, pause->time.to);
    double computing = MAX(wait.theirs.computing - wait.own.computing, 0),
           pausing = MAX(wait.theirs.pausing - wait.own.pausing, 0),
           rest = MAX(wait.theirs.rest - wait.own.rest, 0),
           rate = cost / MAX(computing + pausing + rest, 1);
    if (computing > 0)
        charge_burst(tracing, &wait, rate * computing, computing);
    if (pausing > 0)
        pass_on(tracing, &wait, rate * pausing);
    tracing->delays.rest[wait.cause - tracing->ledgers->all.at] += rate * rest;
}

/* The lanes take turns, so the processor does not see that each is read from the end. */
static inline void fetch_earlier(const Ledger *ledger, const Account *account)
{
    enum { AHEAD = 8 };
    if (account->unsettled > AHEAD)
        __builtin_prefetch(&ledger->pauses.at[account->unsettled - AHEAD]);
    for (size_t back = AHEAD; back <= (size_t)2 * AHEAD && back < account->near; back += 2)
        __builtin_prefetch(&ledger->bursts.at[account->near - back]);
}

static void settle(Tracing *tracing, const Ledger *ledger)
{
    Account *account = account_of(tracing, ledger);
    fetch_earlier(ledger, account);
    account->rate += account->steps[account->unsettled - account->first];
    const Pause *pause = &ledger->pauses.at[--account->unsettled];
    /* A master is meant to wait for requests. */
    bool loses = ledger->selected && ledger->lane != tracing->traffic->master;
    double cost = (double)stretch_length(pause->time) * (loses + MAX(account->rate, 0));
    if (pause->kind == PAUSE_UNTRACED)
        tracing->delays.untraced[pause->untraced] += cost;
    else if (cost > 0)
        divide(tracing, ledger, account->unsettled, cost);
}

/* `steps` has room for the leg's pauses, and one more for each ledger. */
static void open_accounts(Tracing *tracing, double *steps)
{
    EACH (ledger, tracing->ledgers->all) {
        size_t first = ledger_find_pause(ledger, tracing->leg.from, 0).next,
               end = ledger_find_pause(ledger, tracing->leg.to, first).next;
        *account_of(tracing, ledger) = (Account){first, end, .steps = steps};
        steps += end - first + 1;
    }
}

/* The ledger of each pause, latest first. Of those that end together, a thread's comes before its
 * leader's, to which it may pass its cost. */
static Keyed *order_pauses(const Tracing *tracing)
{
    const Ledgers *ledgers = tracing->ledgers;
    Keyed *order = NEW_RAW(Keyed, tracing->leg.pauses), *next = order;
    for (int leaders = 0; leaders < 2; leaders++)
        EACH (ledger, ledgers->all) {
            const Account *account = account_of(tracing, ledger);
            for (size_t i = account->unsettled; ledger->leads == leaders && i-- > account->first;)
                *next++ = (Keyed){tracing->leg.to - ledger->pauses.at[i].time.to,
                                  (uint64_t)(ledger - ledgers->all.at)};
        }
    sort_keyed_until_stopped(order, tracing->leg.pauses, tracing->work);
    return order;
}

static void trace_leg(void *context, size_t item, size_t worker)
{
    (void)worker;
    Tracing *tracing = (Tracing *)context + item;
    size_t lanes = tracing->ledgers->all.count, count = tracing->leg.pauses;
    double *steps = NEW(double, count + lanes);
    tracing->accounts = NEW(Account, lanes);
    tracing->delays.rest = NEW(double, lanes);
    open_accounts(tracing, steps);
    Keyed *order = order_pauses(tracing);
    for (size_t i = 0; i < count && !work_stopped(tracing->work); i++)
        settle(tracing, &tracing->ledgers->all.at[order[i].item]);
    free(order);
    free(steps);
    free(tracing->accounts);
}

static void index_bursts(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Tracing *tracing = context;
    tracing->longest[item] = standout_index(&tracing->ledgers->all.at[item]);
}

static void add_leg(Delays *delays, const Tracing *tracing, size_t lanes)
{
    const Delays *leg = &tracing->delays;
    for (size_t i = 0; i < tracing->stored; i++)
        *PUSH(delays->all) = &leg->store[i];
    for (size_t i = 0; leg->rest && i < lanes; i++)
        delays->rest[i] += leg->rest[i];
    for (size_t reason = 0; reason < UNTRACED_REASONS; reason++)
        delays->untraced[reason] += leg->untraced[reason];
    free(leg->rest);
}

Delays delays_of(const Ledgers *ledgers, const Traffic *traffic, Work *work)
{
    size_t lanes = ledgers->all.count, pauses = 0;
    Delays delays = {.meetings = meetings_of(ledgers, work), .rest = NEW(double, lanes)};
    Tracing common = {ledgers, traffic, &delays.meetings, NEW(uint32_t *, lanes), work};
    work_each(work, lanes, index_bursts, &common);
    Legs legs = meetings_legs(&delays.meetings, ledgers);
    EACH (leg, legs)
        pauses += leg->pauses;
    delays.store = NEW_RAW(Delay, pauses);
    RESERVE(delays.all, pauses);
    Tracing *tracings = NEW(Tracing, legs.count);
    for (size_t i = 0, later = 0; i < legs.count; later += legs.at[i++].pauses) {
        tracings[i] = common;
        tracings[i].leg = legs.at[i];
        tracings[i].delays.store = delays.store + later;
    }
    work_each(work, legs.count, trace_leg, tracings);
    for (size_t i = 0; i < legs.count; i++)
        add_leg(&delays, &tracings[i], lanes);
    for (size_t i = 0; i < lanes; i++)
        free(common.longest[i]);
    free((void *)common.longest);
    free(tracings);
    free(legs.at);
    return delays;
}

void delays_free(Delays *delays)
{
    free((void *)delays->all.at);
    free(delays->store);
    free(delays->rest);
    free(delays->meetings.at);
}
