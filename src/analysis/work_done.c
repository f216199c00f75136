#include "analysis/work_done.h"

#include "analysis/formula.h"
#include "trace/derive.h"
#include "trace/steps.h"

enum { INSTRUCTIONS, CYCLES, BOTH };

static bool find_counters(WorkCounters *counters, const Trace *trace, Error *error)
{
    *counters = (WorkCounters){
        trace,
        {formula_counter(trace, INSTRUCTIONS_COUNTER), formula_counter(trace, CYCLES_COUNTER)}};
    if (counters->counters[INSTRUCTIONS] == NO_TYPE || counters->counters[CYCLES] == NO_TYPE)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the trace does not count instructions and cycles; record " INSTRUCTIONS_COUNTER
                    " and " CYCLES_COUNTER);
    return true;
}

bool work_done_prepare(WorkCounters *counters, const Trace *trace, Work *work, Error *error)
{
    return find_counters(counters, trace, error) &&
           derive_tracks(trace, counters->counters, BOTH, work, error);
}

StretchReader work_done_reader(const WorkCounters *counters, LaneId lane)
{
    TypeId types[] = {counters->counters[INSTRUCTIONS], counters->counters[CYCLES]};
    return counter_stretch_reader(counters->trace, lane, &(Ids){types, BOTH});
}

WorkDone work_done_read(StretchReader *reader, Time from, Time to, Work *work)
{
    Cell values[BOTH];
    if (!counter_stretch_is_covered(counter_stretch_read(reader, from, to, values, work), from, to))
        return (WorkDone){0};
    for (size_t i = 0; i < BOTH; i++)
        if (values[i].tag != CELL_NUMBER || values[i].high)
            return (WorkDone){0};
    return (WorkDone){values[INSTRUCTIONS].low, values[CYCLES].low};
}

WorkDone work_done_in(const WorkCounters *counters, LaneId lane, Time from, Time to, Work *work)
{
    StretchReader reader = work_done_reader(counters, lane);
    WorkDone done = work_done_read(&reader, from, to, work);
    counter_stretch_free(&reader);
    return done;
}

static bool is_unmade(const Trace *trace, TypeId counter)
{
    return trace_type(trace, counter)->origin == ORIGIN_EVENTS &&
           cache_readiness(trace->cache, counter) == TRACKS_MISSING;
}

bool work_done_open(LoneReader *lone, const Trace *trace, LaneId lane, Work *work)
{
    WorkCounters both;
    if (!find_counters(&both, trace, &(Error){0}))
        return false;
    bool are_unmade =
        is_unmade(trace, both.counters[INSTRUCTIONS]) && is_unmade(trace, both.counters[CYCLES]);
    if (!are_unmade && !work_done_prepare(&both, trace, work, &(Error){0}))
        return false;
    *lone =
        (LoneReader){work_done_reader(&both, lane), are_unmade ? derivation_begin(trace) : NULL};
    if (!lone->own)
        return true;
    steps_from_events(lone->own, &(Ids){both.counters, BOTH}, lane, work);
    EACH (track, lone->own->of_worker[0])
        if ((*track)->rows.count)
            lone->reader.operands.at[(*track)->type == both.counters[CYCLES]] =
                (Operand){trace_type(trace, (*track)->type), *track};
    return true;
}

void work_done_close(LoneReader *lone, const Work *work)
{
    counter_stretch_free(&lone->reader);
    if (lone->own)
        derivation_discard(lone->own, work);
}
