#include "views/runs.h"

#include <stdio.h>

Label runs_ordinal(size_t run)
{
    Label label;
    snprintf(label.text, sizeof label.text,
             run == 0   ? "the first run"
             : run == 1 ? "the second run"
                        : "run %c",
             runs_letter(run));
    return label;
}

Text runs_file(const Trace *trace)
{
    Text title = text_of(trace->title);
    title.size -= text_ends(title, "/");
    while (text_skip_past(&title, "/"))
        ;
    return title;
}

Label runs_size(const Trace *trace)
{
    size_t count = trace->ranks ? trace->ranks : trace->order.count;
    Label label;
    snprintf(label.text, sizeof label.text, "%.40s %s%s", units_count(count).text,
             trace->ranks ? "rank" : "lane", count == 1 ? "" : "s");
    return label;
}

static Time in_ticks_of(const Trace *to, const Trace *from, Time time)
{
    return trace_time(to, period_of_ticks(from, time, time).from);
}

static bool share_clock(const Trace *a, const Trace *b)
{
    return in_ticks_of(b, a, a->start) <= b->end && in_ticks_of(a, b, b->start) <= a->end;
}

Time runs_time(Time time, const Trace *from, const Trace *to)
{
    if (share_clock(from, to))
        return in_ticks_of(to, from, time);
    Wide shifted = (Wide)to->start + in_ticks_of(to, from, time - from->start);
    return (Time)CLAMP(shifted, -TIME_LIMIT, TIME_LIMIT);
}

Period runs_period(Period period, const Trace *from, const Trace *to)
{
    if (from == to)
        return period;
    if (period.kind != PERIOD_TIMES) {
        period.has_from = period.has_to = false;
        return period;
    }
    if (!period_is_given(&period) || share_clock(from, to) ||
        period.from.dimension == DIMENSION_PERCENT || period.to.dimension == DIMENSION_PERCENT)
        return period;
    Window window = period_window(&period, from, (Window){from->start, from->end});
    return period_of_ticks(to, runs_time(window.from, from, to),
                           period.has_to ? runs_time(window.to, from, to) : to->end);
}

bool runs_open(const Scope *scope, size_t run, Scope *own)
{
    *own = (Scope){.trace = scope->runs.at[run],
                   .work = scope->work,
                   .request = scope->request,
                   .error = scope->error};
    own->request.time = runs_period(scope->request.time, scope->trace, own->trace);
    if (scope_find_time(own))
        return scope_open(own);
    Error cause = *own->error;
    return FAIL(own->error, cause.kind, "in %s, %.900s", runs_ordinal(run).text, cause.message);
}
