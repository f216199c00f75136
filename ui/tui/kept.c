#include "ui/tui/kept.h"

static size_t count_members(const Trace *trace)
{
    Dict ranks = {0};
    size_t lanes = 0;
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        lanes += !lane->dropped;
        if (!lane->dropped && lane->rank != NO_RANK)
            dict_put(&ranks, 0, KEY(lane->rank));
    }
    size_t members = trace->ranks ? ranks.count : lanes;
    dict_free(&ranks);
    return members;
}

static size_t all_members(const Trace *trace)
{
    return trace->ranks ? trace->ranks : trace->order.count;
}

Kept kept_of(const Session *session)
{
    const Trace *trace = session->trace;
    Kept kept = {trace->kept, trace->trimmed ? count_members(trace) : all_members(trace)};
    /* A load keeps a tick more than it is asked for. */
    kept.time = kept_window(&kept, trace, &session->kept.time);
    return kept;
}

Window kept_window(const Kept *kept, const Trace *trace, const Period *time)
{
    if (!period_is_given(time))
        return kept->time;
    Window window = period_window(time, trace, kept->time);
    return trace_clip(trace, MAX(window.from, kept->time.from), MIN(window.to, kept->time.to));
}

void kept_describe(const Kept *kept, const Trace *trace, Buffer *text)
{
    size_t members = all_members(trace);
    Time length = kept->time.to - kept->time.from;
    if (!members)
        return;
    if (kept->members < members)
        buffer_format(text, "%s of ", units_count(kept->members).text);
    buffer_format(text, "%s %s%s  ", units_count(members).text, trace->ranks ? "rank" : "lane",
                  members == 1 ? "" : "s");
    if (length < trace->end - trace->start)
        buffer_format(text, "%s of ", units_time(length, trace->decimals).text);
    buffer_string(text, units_time(trace->end - trace->start, trace->decimals).text);
}
