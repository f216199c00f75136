#include "analysis/loop_nest.h"

enum {
    FAIR_PART = 10, /* computing counts if it is more than this part of a turn's */
    FEW_STAGES = 3, /* so many like exchanges before a collective are the stages of one step */
    UNLIKE = 2,     /* times as much computing in one inner turn as in another */
};

/* How often a symbol occurs in the inner loop's plain rounds, and in those with the outer marker.
 */
typedef struct {
    size_t plain, marked;
} Places;

typedef struct {
    size_t fewest, most; /* inner turns between two outer markers */
    bool amid;           /* the inner loop is under way at the first outer marker and at the last */
    bool uneven;         /* the inner turns differ in their computing, as multigrid levels do */
    /* Computing, in an outer turn */
    Time inner, own, leading;
    /* Calls */
    bool inner_moves_data, inner_has_collective, own_moves_data, own_has_collective, own_is_output;
} Nesting;

/* As a report or a checkpoint makes them: to or from one rank, to a file, or a barrier. */
static bool is_for_output(const CallSequence *sequence, const Symbol *symbol)
{
    Role role = sequence_role(sequence, symbol);
    if (role == ROLE_ALL_TO_ALL)
        return !trace_name_info(sequence->trace, symbol->name)->reduces;
    return role <= ROLE_RECEIVE || role >= ROLE_SCAN;
}

static void judge_calls(Nesting *nesting, const CallSequence *sequence, const Places *places,
                        size_t marked)
{
    bool has_own = false, only_output = true;
    for (size_t id = 0; id < sequence->symbols.count; id++) {
        const Symbol *symbol = &sequence->symbols.at[id];
        Role role = sequence_role(sequence, symbol);
        if (places[id].plain) {
            nesting->inner_moves_data |= role >= ROLE_MPI;
            nesting->inner_has_collective |= role >= ROLE_ALL_TO_ALL;
        } else if (2 * places[id].marked > marked && role >= ROLE_MPI) {
            has_own = true;
            nesting->own_has_collective |= role >= ROLE_ALL_TO_ALL;
            only_output &= is_for_output(sequence, symbol);
        }
    }
    nesting->own_moves_data = has_own;
    nesting->own_is_output = has_own && only_output;
}

static bool has_plain_step(const CallSequence *sequence, const Places *places, size_t from,
                           size_t to)
{
    while (from < to && !places[sequence->steps.at[from].symbol].plain)
        from++;
    return from < to;
}

/* A real outer loop has its own part before or after the inner loop, and never in the middle of a
 * turn. Without call sites, only whole turns tell, since its own calls may look like theirs. */
static bool is_amid(const CallSequence *sequence, const Loop *outer, const Ids *inner,
                    const Places *places)
{
    size_t first = outer->marker.steps.at[0], last = LAST(outer->marker.steps);
    if (outer->marker.kind != MARKER_ALONE)
        return inner->at[1] < first && inner->at[inner->count - 2] > last;
    if (!sequence_symbol(sequence, first)->site)
        return inner->at[0] < first && LAST(*inner) > last;
    return (inner->at[0] < first || has_plain_step(sequence, places, outer->starts.at[0], first)) &&
           (LAST(*inner) > last || has_plain_step(sequence, places, last + 1, LAST(outer->starts)));
}

/* Returns the usual computing of a plain round. */
static Time compare_rounds(Nesting *nesting, const CallSequence *sequence, const Loop *loop,
                           const Ids *inner)
{
    const Ids *outer = &loop->marker.steps;
    Places *places = NEW(Places, sequence->symbols.count);
    Times plain = {0}, marked = {0};
    for (size_t round = 0, next = 0, since = 0; round + 1 < inner->count; round++) {
        size_t from = inner->at[round], to = inner->at[round + 1];
        while (next < outer->count && outer->at[next] <= from)
            next++;
        bool has_marker = next < outer->count && outer->at[next] <= to;
        for (size_t step = from; step < to; step++) {
            Places *place = &places[sequence->steps.at[step].symbol];
            ++*(has_marker ? &place->marked : &place->plain);
        }
        Times *kind = has_marker ? &marked : &plain;
        *PUSH(*kind) = sequence_computing(sequence, from, to);
        since++;
        if (has_marker && next) {
            nesting->fewest = MIN(nesting->fewest, since);
            nesting->most = MAX(nesting->most, since);
        }
        since = has_marker ? 0 : since;
    }
    Time usual = times_median(&plain);
    nesting->uneven = times_quartile(&plain, 3) / UNLIKE > times_quartile(&plain, 1);
    nesting->inner = usual * (Time)(inner->count / MAX(outer->count, 1));
    nesting->own = times_median(&marked) - usual;
    nesting->amid = is_amid(sequence, loop, inner, places);
    judge_calls(nesting, sequence, places, marked.count);
    free(places);
    free(plain.at);
    free(marked.at);
    return usual;
}

/* The computing of a usual turn before its marker. */
static Time usual_head(const CallSequence *sequence, const Loop *loop)
{
    bool with_gap = !loop_ends_computing(sequence, loop);
    Times heads = {0};
    for (size_t turn = 0; turn < loop_turns(loop); turn++) {
        size_t start = loop->starts.at[turn];
        *PUSH(heads) = sequence_computing(sequence, start, loop->marker.steps.at[turn]) +
                       (with_gap ? sequence_gap(sequence, start) : 0);
    }
    Time usual = times_median(&heads);
    free(heads.at);
    return usual;
}

/* What an outer turn computes at its start beyond the inner loop's share, both in the first turn
 * and in a usual one. Its own calls there may look like an inner turn's, so the first of those is
 * taken in too, unless it has the outer marker. */
static Time leading_computing(const CallSequence *sequence, const Loop *outer, const Loop *inner,
                              Time round)
{
    const Ids *marks = &inner->marker.steps;
    bool with_gap = !loop_ends_computing(sequence, outer);
    Times leads = {0};
    for (size_t turn = 0, next = 0; turn < loop_turns(outer); turn++) {
        size_t start = outer->starts.at[turn], own = outer->marker.steps.at[turn];
        while (next < marks->count && marks->at[next] < start)
            next++;
        if (next == marks->count)
            break;
        bool further = next + 1 < marks->count && own > marks->at[next + 1];
        *PUSH(leads) = sequence_computing(sequence, start, marks->at[next + further]) +
                       (with_gap ? sequence_gap(sequence, start) : 0) - (further ? round : 0);
    }
    Time first = leads.count ? leads.at[0] : 0, usual = times_median(&leads);
    free(leads.at);
    return MIN(first, usual) - usual_head(sequence, inner);
}

static uint32_t depth_of(const CallSequence *sequence, const Loop *loop)
{
    return sequence_symbol(sequence, loop->starts.at[1])->depth;
}

static bool is_fair_part(Time part, const Nesting *nesting)
{
    return part > (nesting->inner + MAX(nesting->own, 0)) / FAIR_PART;
}

/* As when blocks of data are passed along a ring until each rank has seen all. */
static bool goes_round_ranks(const Nesting *nesting, const Trace *trace)
{
    return !nesting->amid && !nesting->inner_has_collective && nesting->own > 0 &&
           nesting->fewest == nesting->most &&
           (nesting->most == trace->ranks || nesting->most + 1 == trace->ranks);
}

bool loop_encloses(const CallSequence *sequence, const Loop *outer, const Loop *inner,
                   bool staggered)
{
    if (depth_of(sequence, inner) > depth_of(sequence, outer))
        return true;
    const Ids *turns = &inner->marker.steps;
    Nesting nesting = {.fewest = SIZE_MAX};
    Time round = compare_rounds(&nesting, sequence, outer, turns);
    nesting.leading = leading_computing(sequence, outer, inner, round);

    /* A time step both computes and communicates, and a report never comes before its step. */
    if (!is_fair_part(nesting.inner, &nesting) ||
        (!nesting.inner_moves_data && nesting.own_moves_data) ||
        is_fair_part(nesting.leading, &nesting))
        return true;
    bool computes = is_fair_part(nesting.own, &nesting), varies = nesting.most > nesting.fewest;
    /* Output at even times may come a step sooner or later. */
    if (nesting.own_is_output)
        return varies && !nesting.amid && (computes || nesting.most > nesting.fewest + 1);
    if (nesting.uneven || staggered || goes_round_ranks(&nesting, sequence->trace))
        return true;
    if (nesting.amid || computes)
        return !nesting.amid;
    /* What is left has only calls of its own. Those of a time step take in all ranks. */
    return nesting.own_has_collective
               ? varies || (!nesting.inner_has_collective && nesting.most <= FEW_STAGES)
               : varies && !nesting.own_moves_data;
}

static bool computes_alike(const CallSequence *sequence, const Loop *loop, size_t turn,
                           size_t other)
{
    Time a = loop_computing(sequence, loop, turn), b = loop_computing(sequence, loop, other);
    return MAX(a, b) / UNLIKE <= MIN(a, b);
}

/* As those of an inner loop have, which turns only once or twice in a step. */
static bool has_light_turns(const CallSequence *sequence, const Loop *loop)
{
    Times computing = {0};
    for (size_t turn = 0; turn < loop_turns(loop); turn++)
        *PUSH(computing) = loop_computing(sequence, loop, turn);
    bool light = times_quartile(&computing, 1) < times_median(&computing) / UNLIKE;
    free(computing.at);
    return light;
}

static bool has_other_calls(const CallSequence *sequence, const Loop *loop, const Loop *other)
{
    uint8_t *known = NEW(uint8_t, sequence->symbols.count);
    for (size_t step = other->starts.at[0]; step < LAST(other->starts); step++)
        known[sequence->steps.at[step].symbol] = true;
    size_t step = loop->starts.at[0];
    while (step < LAST(loop->starts) && known[sequence->steps.at[step].symbol])
        step++;
    free(known);
    return step < LAST(loop->starts);
}

bool loop_is_truer(const CallSequence *sequence, const Loop *more, const Loop *fewer)
{
    const Ids *marks = &more->marker.steps;
    size_t inside = 0, last = loop_turns(more) - 1;
    EACH (step, *marks)
        inside += *step >= fewer->starts.at[0] && *step < LAST(fewer->starts);
    if (inside > loop_turns(fewer))
        return inside > loop_turns(fewer) + more->unlike &&
               (!has_light_turns(sequence, more) || has_light_turns(sequence, fewer));
    if (sequence_symbol(sequence, marks->at[0])->site && more->marker.kind != fewer->marker.kind)
        return more->marker.kind < fewer->marker.kind;
    return (marks->at[0] >= fewer->starts.at[0] || computes_alike(sequence, more, 0, 1)) &&
           (LAST(*marks) < LAST(fewer->starts) || computes_alike(sequence, more, last, last - 1)) &&
           !has_other_calls(sequence, more, fewer);
}

bool loop_couples_ranks(const CallSequence *sequence, const Loop *loop)
{
    for (size_t step = loop->starts.at[1]; step < loop->starts.at[2]; step++) {
        const Symbol *symbol = sequence_symbol(sequence, step);
        Role role = sequence_role(sequence, symbol);
        if (role >= ROLE_ALL_TO_ALL || role == ROLE_EXCHANGE ||
            (role == ROLE_WAIT && !trace_has_trait(sequence->trace, symbol->name, TRAIT_SINGLE)))
            return true;
    }
    return false;
}

bool loop_has_call(const CallSequence *sequence, const Loop *loop, size_t times)
{
    size_t *counts = NEW(size_t, sequence->symbols.count);
    for (size_t step = loop->starts.at[0]; step < LAST(loop->starts); step++)
        counts[sequence->steps.at[step].symbol]++;
    bool found = false;
    for (size_t id = 0; id < sequence->symbols.count; id++)
        found |= counts[id] + 1 >= times && counts[id] <= times + 1;
    free(counts);
    return found;
}
