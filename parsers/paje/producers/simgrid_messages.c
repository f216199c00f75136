#include "parsers/paje/producers/simgrid_messages.h"

#include "load/reading.h"

/* Which parts of a route are left open when a start is looked for. */
enum { OPEN_SOURCE = 1, OPEN_TAG = 2, OPEN_DESTINATION = 4, PATTERNS };

/* The starts that fit a route, oldest first. */
typedef struct {
    ARRAY(size_t) starts;
    size_t taken;  /* so many of them are dealt with */
    int64_t spare; /* for a whole route: its starts, less the ends that name it */
    int64_t unmet; /* the same while going backwards: ends whose starts are still to come */
} Queue;

/* What is known of the halves that go to one lane. */
typedef struct {
    int64_t balance; /* starts less ends */
    bool has_wildcards;
    ARRAY(size_t) lost; /* starts that have no end, in file order */
} Inbox;

typedef struct {
    Builder *builder;
    Halves *halves;
    PairingRules rules;
    Dict numbers; /* of the queues, plus one, by pattern and route */
    ARRAY(Queue) queues;
    uint32_t *routes;  /* by half: the queue of its route */
    bool *set_aside;   /* by half: a start that no end may take, or that one has taken */
    Inbox *inboxes;    /* by lane, and last that of unknown processes */
    unsigned patterns; /* a bit for each that some end needs */
    ARRAY(LinkPair) pairs;
} Pairing;

static uint32_t queue_number(Pairing *pairing, Route route, unsigned pattern)
{
    route.source = pattern & OPEN_SOURCE ? ROUTE_ANY : route.source;
    route.tag = pattern & OPEN_TAG ? ROUTE_ANY : route.tag;
    route.destination = pattern & OPEN_DESTINATION ? ROUTE_ANY : route.destination;
    uint64_t *number = dict_put(&pairing->numbers, pattern, KEY(route));
    if (!*number) {
        *PUSH(pairing->queues) = (Queue){0};
        *number = pairing->queues.count;
    }
    return (uint32_t)*number - 1;
}

static Queue *route_of(const Pairing *pairing, size_t half)
{
    return &pairing->queues.at[pairing->routes[half]];
}

static unsigned pattern_of(Route route)
{
    return (route.source == ROUTE_ANY ? OPEN_SOURCE : 0U) |
           (route.tag == ROUTE_ANY ? OPEN_TAG : 0U);
}

static size_t receiver_of(const Pairing *pairing, const Half *half)
{
    return MIN(halves_lane(pairing->halves, half->route.destination), pairing->halves->lanes);
}

static void count_halves(Pairing *pairing)
{
    for (size_t i = 0; i < pairing->halves->all.count; i++) {
        const Half *half = &pairing->halves->all.at[i];
        if (!half->link)
            continue;
        Inbox *inbox = &pairing->inboxes[receiver_of(pairing, half)];
        pairing->routes[i] = queue_number(pairing, half->route, 0);
        route_of(pairing, i)->spare += half->starts ? 1 : -1;
        inbox->balance += half->starts ? 1 : -1;
        inbox->has_wildcards |= pattern_of(half->route) != 0;
        pairing->patterns |=
            1U << (half->call == CALL_START ? OPEN_DESTINATION : pattern_of(half->route));
    }
    pairing->patterns |= 1U | (pairing->rules.replay ? 1U << OPEN_TAG : 0);
}

/* Where some receives leave no end, each end takes the latest start that it can. A receive that had
 * to wait is then paired with the send that it waited for. */
static void set_aside_lost(Pairing *pairing)
{
    const Halves *halves = pairing->halves;
    for (size_t i = halves->all.count; i--;) {
        const Half *half = &halves->all.at[i];
        size_t receiver = half->link ? receiver_of(pairing, half) : halves->lanes;
        const Inbox *inbox = &pairing->inboxes[receiver];
        if (!half->link || (!pairing->rules.original && inbox->balance)) {
            pairing->set_aside[i] = true;
        } else if (receiver < halves->lanes && halves->processes[receiver].unseen &&
                   !inbox->has_wildcards) {
            Queue *route = route_of(pairing, i);
            pairing->set_aside[i] = half->starts && !route->unmet;
            route->unmet += !half->starts ? 1 : route->unmet ? -1 : 0;
        }
    }
}

static void offer_start(Pairing *pairing, size_t start)
{
    const Half *half = &pairing->halves->all.at[start];
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        if (!(pairing->patterns >> pattern & 1) ||
            (pattern == OPEN_DESTINATION && half->call != CALL_START))
            continue;
        uint32_t number =
            pattern ? queue_number(pairing, half->route, pattern) : pairing->routes[start];
        *PUSH(pairing->queues.at[number].starts) = start;
    }
}

/* An end that leaves something open must not take a start that another end names. */
static bool take_start(Pairing *pairing, size_t end, unsigned pattern)
{
    Half *halves = pairing->halves->all.at;
    uint32_t number =
        pattern ? queue_number(pairing, halves[end].route, pattern) : pairing->routes[end];
    for (Queue *queue = &pairing->queues.at[number]; queue->taken < queue->starts.count;) {
        size_t start = queue->starts.at[queue->taken++];
        if (pairing->set_aside[start] || (pattern && route_of(pairing, start)->spare <= 0))
            continue;
        route_of(pairing, start)->spare -= pattern != 0;
        pairing->set_aside[start] = true;
        *PUSH(pairing->pairs) = (LinkPair){halves[start].link, halves[end].link};
        halves[start].link = halves[end].link = NULL;
        return true;
    }
    return false;
}

/* The destination of a persistent send is right only in MPI_COMM_WORLD, so an end that finds no
 * start of its own may take one of those. */
static void pair_in_order(Pairing *pairing)
{
    for (size_t i = 0; i < pairing->halves->all.count; i++) {
        const Half *half = &pairing->halves->all.at[i];
        if (pairing->set_aside[i])
            continue;
        if (half->starts)
            offer_start(pairing, i);
        else if (!take_start(pairing, i, pattern_of(half->route)))
            (void)take_start(pairing, i, pairing->rules.replay ? OPEN_TAG : OPEN_DESTINATION);
    }
}

/* Gives the lane's lost starts their ends, each at the first moment that has room for it. Routes
 * take turns, since a sender that runs ahead has not filled the receives that were posted for
 * another. Returns how many it has ended. */
static int64_t end_lost_starts(Pairing *pairing, LaneId lane)
{
    const Inbox *inbox = &pairing->inboxes[lane];
    Half *halves = pairing->halves->all.at;
    Ids turns = {0};
    size_t turn = 0, sent = 0;
    int64_t ended = 0;
    EACH (start, inbox->lost)
        route_of(pairing, *start)->taken = route_of(pairing, *start)->starts.count = 0;
    EACH (completion, pairing->halves->processes[lane].completions) {
        for (; sent < inbox->lost.count &&
               halves[inbox->lost.at[sent]].link->place < completion->place;
             sent++) {
            Queue *route = route_of(pairing, inbox->lost.at[sent]);
            if (route->taken == route->starts.count)
                *PUSH(turns) = pairing->routes[inbox->lost.at[sent]];
            *PUSH(route->starts) = inbox->lost.at[sent];
        }
        for (; ended < completion->most && turn < turns.count; ended++) {
            uint32_t number = turns.at[turn++];
            Queue *route = &pairing->queues.at[number];
            Half *start = &halves[route->starts.at[route->taken++]];
            *PUSH(pairing->pairs) =
                (LinkPair){start->link, links_make_end(&pairing->builder->links, start->link, lane,
                                                       completion->time)};
            start->link = NULL;
            if (route->taken < route->starts.count)
                *PUSH(turns) = number;
        }
    }
    free(turns.at);
    return ended;
}

static size_t end_all_lost_starts(Pairing *pairing)
{
    Halves *halves = pairing->halves;
    for (size_t i = 0; i < halves->all.count; i++)
        if (halves->all.at[i].link && halves->all.at[i].starts)
            *PUSH(pairing->inboxes[receiver_of(pairing, &halves->all.at[i])].lost) = i;
    size_t before = pairing->pairs.count;
    for (LaneId lane = 0; lane < halves->lanes; lane++)
        halves->processes[lane].unseen -= end_lost_starts(pairing, lane);
    return pairing->pairs.count - before;
}

/* A Sendrecv with MPI_PROC_NULL on either side writes nothing, so its peer's half stays alone. */
static bool is_explained(const Pairing *pairing, const Half *half)
{
    const Trace *trace = pairing->builder->trace;
    LaneId peer =
        halves_lane(pairing->halves, half->starts ? half->route.destination : half->route.source);
    if (peer == NO_LANE)
        return false;
    Process *process = &pairing->halves->processes[peer];
    if (half->call == CALL_SENDRECV)
        return !half->starts || process->finalizes;
    return half->starts &&
           (pairing->rules.replay ? trace->lanes.at[peer].destroyed : process->unseen-- > 0);
}

static size_t leave_out_explained(const Pairing *pairing)
{
    size_t count = 0;
    EACH (half, pairing->halves->all) {
        if (half->link && is_explained(pairing, half)) {
            half->link->place = NO_PLACE;
            count++;
        }
    }
    return count;
}

static void free_pairing(Pairing *pairing)
{
    EACH (queue, pairing->queues)
        free(queue->starts.at);
    for (size_t lane = 0; lane <= pairing->halves->lanes; lane++)
        free(pairing->inboxes[lane].lost.at);
    void *arrays[] = {pairing->queues.at, pairing->routes, pairing->set_aside, pairing->inboxes,
                      pairing->pairs.at};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    dict_free(&pairing->numbers);
}

OneHalf simgrid_pair(Builder *builder, Halves *halves, PairingRules rules)
{
    Pairing pairing = {.builder = builder,
                       .halves = halves,
                       .rules = rules,
                       .routes = NEW(uint32_t, halves->all.count),
                       .set_aside = NEW(bool, halves->all.count),
                       .inboxes = NEW(Inbox, halves->lanes + 1)};
    count_halves(&pairing);
    set_aside_lost(&pairing);
    pair_in_order(&pairing);
    OneHalf counts = {0};
    if (rules.original) {
        counts.inferred = end_all_lost_starts(&pairing);
        counts.left_out = leave_out_explained(&pairing);
    }
    reading_join(builder, pairing.pairs.at, pairing.pairs.count);
    free_pairing(&pairing);
    return counts;
}
