#include "parsers/otf2/read/visit.h"

void visit_problem(Visit *visit, ProblemKind kind, const char *format, ...)
{
    Batch *batch = visit->batch;
    va_list arguments;
    va_start(arguments, format);
    problems_add_list(&batch->late_problems, kind, batch->base + batch->line, format, arguments);
    va_end(arguments);
}

/* Until the first record, `now` is later than any. The order of a location's records says how they
 * nest, so one that steps back in time stays in its place. */
bool visit_begin_odd_record(Visit *visit, OTF2_TimeStamp stamp)
{
    Time time;
    if (!clock_time(&visit->clock, stamp, &time)) {
        visit_problem(visit, PROBLEM_MALFORMED, "its time is too far from the archive's start");
        return false;
    }
    if (visit->first == NEVER)
        visit->first = visit->now = visit->idle_since = time;
    if (time < visit->now)
        visit_problem(visit, PROBLEM_LATE,
                      "earlier than the record before it; it is given that one's time");
    visit->now = MAX(visit->now, time);
    return true;
}

void visit_interval(Visit *visit, TypeId type, Name name, Time from)
{
    int64_t values[RAW_COLUMNS] = {
        [RAW_TIME] = from, [RAW_SPAN] = visit->now - from, [RAW_VALUE] = name};
    if (from >= visit->now)
        return;
    flag_raise(&visit->archive->used_types[type]);
    batch_add(visit->batch, RECORD_INTERVAL, visit->lane, type, values, TEXT(""));
}
