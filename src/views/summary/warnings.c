#include "views/summary/warnings.h"

#include "views/part.h"

/* With these, every record still counts as it was meant, or has no time to lose. */
static bool is_harmless(ProblemKind kind)
{
    static const ProblemKind HARMLESS[] = {
        PROBLEM_SURPLUS,     PROBLEM_UNKNOWN_TYPE, PROBLEM_UNDECLARED_LANE, PROBLEM_WRONG_CPU,
        PROBLEM_LATE,        PROBLEM_INVERTED,     PROBLEM_EMPTY_POP,       PROBLEM_AFTER_END,
        PROBLEM_LINK_VALUES, PROBLEM_ENCODING};
    for (size_t i = 0; i < COUNT(HARMLESS); i++)
        if (HARMLESS[i] == kind)
            return true;
    return false;
}

/* With its file, unless that is the one that the user has named. */
static Text spell_place(const Trace *trace, Place place, Arena *arena)
{
    bool is_named = place && place_file(place) < trace->files.count && trace->files.count > 1 &&
                    strcmp(trace->files.at[place_file(place)], trace->title) != 0;
    Text file =
             is_named ? text_format(arena, " in %s", trace->files.at[place_file(place)]) : TEXT(""),
         line = place_line(place)
                    ? text_format(arena, " at %s %lu", trace->is_binary ? "record" : "line",
                                  (unsigned long)place_line(place))
                    : TEXT("");
    return line.size ? text_format(arena, ", first%s%s", file.at, line.at) : line;
}

void warnings_report(const Trace *trace, Window window, Report *report)
{
    enum { MOST_KINDS = 3 };
    size_t shown = 0;
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        uint64_t count = problems_count(&trace->problems, kind);
        if (!count || is_harmless(kind) || shown++ >= MOST_KINDS)
            continue;
        const Problem *first = trace->problems.kinds[kind].first;
        Text where = spell_place(trace, first->place, &report->arena);
        report_add(report, LINE_WARNING, "", "%s problem%s of kind %s%s: %s.",
                   units_count(count).text, count == 1 ? "" : "s", problem_name(kind), where.at,
                   first->message)
            ->target.view = "problems";
    }
    if (shown > MOST_KINDS)
        report_add(report, LINE_WARNING, "", "There are %zu more kinds of problem.",
                   shown - MOST_KINDS)
            ->target.view = "problems";
    Text doubt = part_doubt(trace, window, &report->arena);
    if (doubt.size)
        report_add(report, LINE_WARNING, "", "%s", doubt.at);
    if (trace->trimmed)
        report_add(report, LINE_WARNING, "",
                   "Only the selection was kept in memory, so waits and the critical path are "
                   "unavailable.");
}

void warnings_report_harmless(const Trace *trace, Report *report)
{
    Buffer kinds = {0};
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (is_harmless(kind) && problems_count(&trace->problems, kind))
            buffer_format(&kinds, "%s%s %s", kinds.count ? ", " : "",
                          units_count(problems_count(&trace->problems, kind)).text,
                          problem_name(kind));
    if (kinds.count) {
        report_add(report, LINE_HEADING, "", "%s", "")->lesser = true;
        report_add(report, LINE_FACT, "Problems", "%s, which change no figure here",
                   buffer_terminated(&kinds))
            ->target.view = "problems";
    }
    buffer_free(&kinds);
}
