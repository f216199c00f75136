#include "views/part.h"

#include "base/buffer.h"

static void add_clause(Buffer *text, bool holds, const char *clause)
{
    if (holds)
        buffer_format(text, "; %s", clause);
}

Text part_describe(const Trace *trace, Arena *arena)
{
    const Coverage *coverage = &trace->coverage;
    Buffer text = {0};
    buffer_string(&text, trace_was_stopped(trace) ? "loading was stopped"
                         : trace->partial         ? "the input is truncated"
                         : coverage->lost_lanes   ? "the input is incomplete"
                                                  : "a cut of a run");
    if ((coverage->cut_before || coverage->cut_after) && trace->order.count && !coverage->ragged)
        buffer_format(&text, "; figures cover %s to %s",
                      units_time_exact(coverage->window.from, trace->decimals).text,
                      units_time_exact(coverage->window.to, trace->decimals).text);
    add_clause(&text, coverage->ragged && trace->order.count,
               coverage->short_files ? "the lanes of a file that is cut lack records"
                                     : "any lane may lack records at any time");
    add_clause(&text, coverage->some_lanes, "some lanes are left out");
    add_clause(&text, coverage->one_type, "it has one type only");
    Text kept = text_keep(arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

Text part_doubt(const Trace *trace, Window window, Arena *arena)
{
    Time last = trace->whole.to - trace->silence;
    if (!trace->silence || trace->trimmed || window.to <= last)
        return TEXT("");
    return text_format(arena,
                       "No record reaches the last %s of the time that the header states. If the "
                       "file is cut short, leave that out with --time ..%s.",
                       units_time(trace->silence, trace->decimals).text,
                       units_time_exact(last, trace->decimals).text);
}

Text part_warning(const Trace *trace, Arena *arena)
{
    return trace->partial || trace->coverage.ragged
               ? text_format(arena, "Partial: %s.", part_describe(trace, arena).at)
               : TEXT("");
}
