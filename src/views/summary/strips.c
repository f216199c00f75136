#include "views/summary/strips.h"

#include "analysis/course.h"
#include "base/sort.h"
#include "trace/symbol.h"
#include "views/colour.h"

enum {
    STEPS = 512,
    MOST_LANES = 16,
    TALLEST = 16,
    ALL_ROWS = 24,
    MOST_MARKS = 100,
    LEGEND_NAMES = 10
};

#define WAITING colour_of_tone(TONE_WAITING, 0)

static double place_of(Window window, Time time)
{
    return (double)(time - window.from) / (double)(window.to - window.from);
}

/* Returns false if fewer than two begin in the window. Of many, the round numbers are marked. */
static bool mark_iterations(Report *report, const Iterations *iterations, Window window)
{
    size_t first = 0, end = iterations ? iterations->count : 0;
    while (first < end && iterations->edges[first] < window.from)
        first++;
    while (end > first && iterations->edges[end - 1] >= window.to)
        end--;
    if (end - first < 2)
        return false;
    size_t apart = 1;
    while (end - first > MOST_MARKS * apart)
        apart *= 10;
    for (size_t i = first; i < end; i++)
        if (apart == 1 || !i || (i + 1) % apart == 0)
            report_add_mark(report, place_of(window, iterations->edges[i]), units_count(i + 1).text,
                            i ? (int64_t)((i + 1) / apart) : 0);
    return true;
}

static void add_ruler(const Overview *overview)
{
    Report *report = overview->report;
    Window whole = overview->whole->selection.window, main = overview->scope.selection.window;
    report_add(report, LINE_HEADING, "", "%s", "");
    size_t first = report->lines.count;
    report_add(report, LINE_RULER, "", "%s", "");
    report_mark_times(report, main, overview->scope.trace->decimals);
    report_add(report, LINE_RULER, "iteration", "%s", "");
    /* On a small screen, the iterations are axis enough. */
    if (mark_iterations(report, overview->diagnosis.iterations, main))
        report->lines.at[first].extra = 1;
    else
        report->lines.count--;
    ReportLine *ruler = &LAST(report->lines);
    ruler->text = overview->has_efficiency ? TEXT("useful") : TEXT("");
    ruler->before = place_of(whole, main.from) >= NOTABLE_LOSS ? TEXT("start-up") : TEXT("");
    ruler->after = 1 - place_of(whole, main.to) >= NOTABLE_LOSS ? TEXT("shutdown") : TEXT("");
}

/* The caller frees the parts. */
static CoursePart *add_strip(const Overview *overview, const CoursePlan *plan,
                             const TrackList *tracks, size_t tallest)
{
    ReportLine *line = report_add_strip(overview->report, overview_lanes(overview, tracks), STEPS,
                                        MIN(tallest, TALLEST));
    line->target = overview_target(overview, "timeline");
    line->target.has_lane = true;
    line->target.lane = tracks->at[0]->lane;
    return course_of(plan, tracks, overview->scope.work);
}

static void add_legend(const Overview *overview, bool waits, bool idles)
{
    Report *report = overview->report;
    const PhaseShares *phases = &overview->phases;
    report_add(report, LINE_LEGEND, "", "The bars are the time that is not useful.");
    EACH (group, overview->groups)
        if (group->tracks.count > MOST_LANES)
            LAST(report->lines).after =
                text_format(&report->arena, "(drawn from %d lanes)", MOST_LANES);
    if (waits)
        report_add_piece(report, 0,
                         useful_are_workers(&overview->efficiency.useful) ? "overhead" : "waiting",
                         WAITING);
    if (idles)
        report_add_piece(report, 0, "idle", 0);
    for (size_t i = 0; i < MIN(phases->all.count, LEGEND_NAMES); i++)
        if (!i || overview_phase_share(overview, &phases->all.at[i]) >= TINY_SHARE)
            report_add_piece(report, 0,
                             symbol_label(overview->scope.trace, phases->all.at[i].name).at,
                             overview_colour(overview, phases->all.at[i].name));
    if (!phases->all.count)
        report_add_piece(report, 0, "computing", overview_colour(overview, NO_NAME));
}

void strips_of_groups(const Overview *overview)
{
    const Trace *trace = overview->scope.trace;
    const UsefulTracks *useful = &overview->efficiency.useful;
    CoursePlan plan = {trace,
                       useful,
                       overview->phases.all.count && !useful->by_cpu
                           ? trace_type_from(trace, ORIGIN_BURSTS)
                           : NO_TYPE,
                       overview->scope.selection.window,
                       STEPS,
                       MOST_LANES};
    bool waits = false, idles = false;
    add_ruler(overview);
    EACH (group, overview->groups) {
        CoursePart *parts =
            add_strip(overview, &plan, &group->tracks, MAX(ALL_ROWS / overview->groups.count, 1));
        ReportLine *line = &LAST(overview->report->lines);
        StripStep *steps = line->strip.steps;
        line->text = text_keep(&overview->report->arena, text_of(units_percent(group->mean).text));
        for (size_t i = 0; i < STEPS; i++) {
            steps[i] = (StripStep){MAX(1 - parts[i].useful - parts[i].idle, 0), WAITING,
                                   overview_colour(overview, parts[i].name), parts[i].idle};
            waits |= steps[i].level > 0.01F;
            idles |= steps[i].idle > 0.01F;
        }
        free(parts);
    }
    add_legend(overview, waits, idles);
}

/* Those that fill the most steps. */
static void add_names(const Overview *overview, Dict *steps)
{
    const Trace *trace = overview->scope.trace;
    ARRAY(Keyed) names = {0};
    for (Name name = 1; name < trace_name_count(trace); name++) {
        const uint64_t *count = dict_find(steps, 0, KEY(name));
        if (count)
            *PUSH(names) = (Keyed){-(int64_t)*count, name};
    }
    sort_keyed(names.at, names.count);
    report_add(overview->report, LINE_LEGEND, "", "The bars are the time in some state.");
    for (size_t i = 0; i < MIN(names.count, LEGEND_NAMES); i++)
        report_add_piece(overview->report, 0, symbol_label(trace, (Name)names.at[i].item).at,
                         colour_of_name(trace, (Name)names.at[i].item));
    free(names.at);
}

void strips_of_states(const Overview *overview, TypeId type)
{
    const Scope *scope = &overview->scope;
    TrackList all = scope_tracks(scope, &(Ids){&type, 1, 1});
    CoursePlan plan = {scope->trace, NULL, type, scope->selection.window, STEPS, MOST_LANES};
    size_t strips = plan.window.to > plan.window.from ? MIN(all.count, MOST_GROUPS) : 0;
    Dict steps = {0};
    if (strips)
        add_ruler(overview);
    for (size_t i = 0; i < strips; i++) {
        size_t first = i * all.count / strips, count = (i + 1) * all.count / strips - first;
        CoursePart *parts = add_strip(overview, &plan, &(TrackList){all.at + first, count, count},
                                      ALL_ROWS / strips / 2);
        for (size_t at = 0; at < STEPS; at++) {
            if (!parts[at].name)
                continue;
            LAST(overview->report->lines).strip.steps[at] =
                (StripStep){1, colour_of_name(scope->trace, parts[at].name), 0};
            ++*dict_put(&steps, 0, KEY(parts[at].name));
        }
        free(parts);
    }
    if (strips)
        add_names(overview, &steps);
    dict_free(&steps);
    free((void *)all.at);
}
