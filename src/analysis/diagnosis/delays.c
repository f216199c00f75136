#include "analysis/diagnosis/delays.h"

#include "base/gate.h"

/* A ledger while its pauses are settled. */
typedef struct {
    size_t first; /* of its pauses in the leg */
    /* What a tick of a pause costs beyond itself. It holds for the next to be settled, and changes
     * by `steps`, which begin at `first`, as each is reached. */
    double rate, *steps;
    size_t last_delay; /* plus one */
    size_t first_turn; /* its pauses from this one on have been passed the cost of a turn */
} Account;

/* One leg. Any thread may divide a section of it, but they are settled in order. */
typedef struct {
    const Ledgers *ledgers;
    const Divider *divider;
    Leg leg;
    Gate gate;
    Account *accounts;
    double *steps; /* of all accounts */
    Delays delays; /* `store` is a part of the whole window's, with room for each pause */
    size_t stored;
    char apart[THREADS_APART];
} Tracing;

typedef struct {
    Tracing *tracing;
    Section section;
    size_t number; /* in its leg */
} Task;

typedef struct {
    Divider divider;
    ARRAY(Task) tasks;
    atomic_size_t next;
} Schedule;

static size_t place_of(const Tracing *tracing, const Ledger *ledger)
{
    return (size_t)(ledger - tracing->ledgers->all.at);
}

static void charge_burst(Tracing *tracing, const Division *wait, double cost)
{
    Account *account = &tracing->accounts[place_of(tracing, wait->cause)];
    Delay *delay = account->last_delay ? &tracing->delays.store[account->last_delay - 1] : NULL;
    if (!delay || delay->burst != wait->burst || delay->kind != wait->kind) {
        delay = &tracing->delays.store[tracing->stored++];
        *delay = (Delay){.ledger = wait->cause,
                         .burst = wait->burst,
                         .length = stretch_length(wait->burst->time),
                         .phase = wait->burst->phase,
                         .kind = (uint8_t)wait->kind};
        account->last_delay = tracing->stored;
    }
    delay->excess = (delay->excess * delay->cost + wait->lateness * cost) / (delay->cost + cost);
    delay->cost += cost;
    delay->direct += MIN(cost, wait->lateness);
    if (cost > delay->most) {
        delay->most = cost;
        delay->waiter = wait->waiter;
        delay->wait = wait->pause;
        delay->since = wait->since;
    }
}

/* The pauses are all of this leg, since it begins with a meeting. */
static void pass_on(Tracing *tracing, const Division *wait, double cost)
{
    size_t place = place_of(tracing, wait->cause);
    if (wait->first >= wait->end) {
        tracing->delays.rest[place] += cost;
        return;
    }
    const Account *account = &tracing->accounts[place];
    const Stretch *first = &wait->cause->pauses.at[wait->first].time,
                  *last = &wait->cause->pauses.at[wait->end - 1].time;
    double rate = cost / (double)(last->before + stretch_length(*last) - first->before);
    account->steps[wait->end - account->first] += rate;
    account->steps[wait->first - account->first] -= rate;
}

static void share_out(Tracing *tracing, const Division *wait, double cost)
{
    double rate = cost / MAX(wait->computing + wait->pausing + wait->rest, 1);
    if (wait->computing > 0)
        charge_burst(tracing, wait, rate * wait->computing);
    if (wait->pausing > 0)
        pass_on(tracing, wait, rate * wait->pausing);
    tracing->delays.rest[place_of(tracing, wait->cause)] += rate * wait->rest;
}

/* A pause can hold up each lane only once. So one that costs more lies on a ring of lanes that take
 * turns, and so do the pauses that it waits behind. */
static bool is_turn(const Tracing *tracing, const Division *wait)
{
    const Account *account = &tracing->accounts[place_of(tracing, wait->waiter)];
    return wait->pause->kind < WAIT_COLLECTIVE &&
           (account->rate >= (double)tracing->ledgers->all.count ||
            (size_t)(wait->pause - wait->waiter->pauses.at) >= account->first_turn);
}

static void share_out_turn(Tracing *tracing, const Division *wait, double cost)
{
    Division turn = division_as_turn(tracing->divider, *wait);
    Account *account = &tracing->accounts[place_of(tracing, turn.cause)];
    if (turn.pausing > 0)
        account->first_turn = MIN(account->first_turn, turn.first);
    share_out(tracing, &turn, cost);
}

static void settle(Tracing *tracing, const Division *wait)
{
    const Ledger *ledger = wait->waiter;
    Account *account = &tracing->accounts[place_of(tracing, ledger)];
    account->rate += account->steps[(size_t)(wait->pause - ledger->pauses.at) + 1 - account->first];
    /* A master is meant to wait for requests. */
    bool loses = ledger->selected && ledger->lane != tracing->divider->traffic->master;
    double cost = (double)stretch_length(wait->pause->time) * (loses + MAX(account->rate, 0));
    if (wait->pause->kind == PAUSE_UNTRACED)
        tracing->delays.untraced[wait->pause->untraced] += cost;
    else if (cost > 0)
        (RARELY(is_turn(tracing, wait)) ? share_out_turn : share_out)(tracing, wait, cost);
}

/* Each has a step for each of its pauses, and one more. */
static void open_accounts(Tracing *tracing)
{
    size_t lanes = tracing->ledgers->all.count;
    double *steps = tracing->steps = NEW(double, tracing->leg.pauses + lanes);
    tracing->accounts = NEW(Account, lanes);
    tracing->delays.rest = NEW(double, lanes);
    EACH (ledger, tracing->ledgers->all) {
        PauseRange pauses = ledger_pauses_in(ledger, tracing->leg.time);
        tracing->accounts[place_of(tracing, ledger)] =
            (Account){pauses.first, .steps = steps, .first_turn = SIZE_MAX};
        steps += pauses.end - pauses.first + 1;
    }
}

static void close_accounts(Tracing *tracing)
{
    free(tracing->steps);
    free(tracing->accounts);
    tracing->steps = NULL;
    tracing->accounts = NULL;
}

static void settle_section(const Task *task, const Divisions *divisions, Work *work)
{
    Tracing *tracing = task->tracing;
    gate_enter(&tracing->gate, task->number);
    if (!task->number)
        open_accounts(tracing);
    for (size_t i = 0; i < divisions->count && !work_stopped(work); i++)
        settle(tracing, &divisions->at[i]);
    if (task->section.from == tracing->leg.time.from)
        close_accounts(tracing);
    gate_leave(&tracing->gate);
}

/* A section that has been begun passes the gate even after a stop, since later ones wait for it. */
static void trace_sections(void *context, size_t item, size_t worker)
{
    (void)item;
    (void)worker;
    Schedule *schedule = context;
    Work *work = schedule->divider.work;
    Divisions divisions = {0};
    for (size_t next; !work_stopped(work) && (next = schedule->next++) < schedule->tasks.count;) {
        const Task *task = &schedule->tasks.at[next];
        divisions_find(&divisions, &schedule->divider, task->section);
        settle_section(task, &divisions, work);
        work->done++;
    }
    free(divisions.at);
}

static void trace_legs(Tracing *tracings, size_t count, Divider divider)
{
    Schedule schedule = {divider};
    for (Tracing *tracing = tracings; tracing < tracings + count; tracing++) {
        Sections sections = meetings_sections(tracing->leg, tracing->ledgers);
        for (size_t number = 0; number < sections.count; number++)
            *PUSH(schedule.tasks) = (Task){tracing, sections.at[number], number};
        free(sections.at);
    }
    work_begin(divider.work, schedule.tasks.count);
    work_all(divider.work, MIN(schedule.tasks.count, divider.work->jobs), trace_sections,
             &schedule);
    free(schedule.tasks.at);
}

static void add_leg(Delays *delays, Tracing *tracing, size_t lanes)
{
    const Delays *leg = &tracing->delays;
    for (size_t i = 0; i < tracing->stored; i++)
        *PUSH(delays->all) = &leg->store[i];
    for (size_t i = 0; leg->rest && i < lanes; i++)
        delays->rest[i] += leg->rest[i];
    for (size_t reason = 0; reason < UNTRACED_REASONS; reason++)
        delays->untraced[reason] += leg->untraced[reason];
    free(leg->rest);
    close_accounts(tracing);
}

Delays delays_of(const Ledgers *ledgers, const Traffic *traffic, Work *work)
{
    size_t lanes = ledgers->all.count, pauses = 0;
    Delays delays = {.meetings = meetings_of(ledgers, work), .rest = NEW(double, lanes)};
    Legs legs = meetings_legs(&delays.meetings, ledgers);
    EACH (leg, legs)
        pauses += leg->pauses;
    delays.store = NEW_RAW(Delay, pauses);
    RESERVE(delays.all, pauses);
    Divider divider = divider_new(ledgers, traffic, &delays.meetings, work);
    Tracing *tracings = NEW_RAW(Tracing, legs.count);
    for (size_t i = 0, later = 0; i < legs.count; later += legs.at[i++].pauses)
        tracings[i] = (Tracing){ledgers, &divider, legs.at[i], GATE_INITIALIZER,
                                .delays.store = delays.store + later};
    trace_legs(tracings, legs.count, divider);
    divider_free(&divider);
    for (size_t i = 0; i < legs.count; i++)
        add_leg(&delays, &tracings[i], lanes);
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
