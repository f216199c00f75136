#include "analysis/work_done.h"

#include "analysis/formula.h"
#include "trace/derive.h"

enum { INSTRUCTIONS, CYCLES, BOTH };

bool work_done_prepare(WorkCounters *counters, const Trace *trace, Work *work, Error *error)
{
    *counters = (WorkCounters){
        trace,
        {formula_counter(trace, INSTRUCTIONS_COUNTER), formula_counter(trace, CYCLES_COUNTER)}};
    if (counters->counters[INSTRUCTIONS] == NO_TYPE || counters->counters[CYCLES] == NO_TYPE)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the trace does not count instructions and cycles; record " INSTRUCTIONS_COUNTER
                    " and " CYCLES_COUNTER);
    return derive_tracks(trace, counters->counters, BOTH, work, error);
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
