#include "views/summary/figures.h"

#include "analysis/loop.h"
#include "trace/symbol.h"
#include "views/colour.h"
#include "views/figures/efficiency.h"

/* POP takes an efficiency below this as worth improving. */
#define GOOD_EFFICIENCY 0.8

static void add_factor(const Overview *overview, const char *name, double value, size_t extra)
{
    ReportLine *line = report_add(overview->report, LINE_SHARE, name, "%s", "");
    line->share = value;
    line->colour = colour_of_series(value < GOOD_EFFICIENCY ? 3 : 2);
    line->extra = extra;
    line->target = overview_target(overview, "efficiency");
}

static void add_factors(const Overview *overview, const char *title, Factors factors)
{
    report_add_part(overview->report, "%s%s", title,
                    overview_is_narrowed(overview) ? " in the main part" : "");
    add_factor(overview, "Parallel efficiency", factors.parallel, 0);
    add_factor(overview, "Load balance", factors.balance, 0);
    add_factor(overview, "Communication", factors.communication, 0);
}

void figures_efficiency(const Overview *overview)
{
    const Efficiency *efficiency = &overview->efficiency;
    const UsefulTracks *useful = &efficiency->useful;
    Report *report = overview->report;
    if (!overview->has_efficiency) {
        report_add_part(report, "Efficiency");
        report_add(report, LINE_FACT, "Unavailable", "%s", overview->unavailable.message);
        return;
    }
    bool devices = useful->hosts < useful->tracks.count;
    if (devices)
        add_factors(overview, "GPU efficiency", efficiency_side(efficiency, true).all);
    if (useful->hosts)
        add_factors(overview,
                    useful->by_cpu ? "CPU efficiency"
                    : devices      ? "Host efficiency"
                                   : "Efficiency",
                    efficiency_side(efficiency, false).all);
    if (efficiency->has_mpi && efficiency->threaded) {
        add_factor(overview, "Between ranks", efficiency->mpi.parallel, 1);
        add_factor(overview, "Between threads", efficiency->threads.parallel, 1);
    }
    Text left_out =
        efficiency_view_left_out(efficiency, overview->scope.selection.window, &report->arena);
    if (left_out.size)
        report_add(report, LINE_FACT, "Left out", "%s", left_out.at);
}

void figures_phases(const Overview *overview)
{
    enum { MOST_PHASES = 16 };
    const PhaseShares *phases = &overview->phases;
    if (phases->all.count)
        report_add_part(overview->report, "Phases")->label =
            phases->lanes[SIDE_HOSTS | SIDE_DEVICES] > 1 ? TEXT("balance") : TEXT("");
    for (size_t i = 0; i < MIN(phases->all.count, MOST_PHASES); i++) {
        const PhaseShare *phase = &phases->all.at[i];
        double mean = (double)phase->total / (double)phases->lanes[phase->sides];
        if (i && overview_phase_share(overview, phase) < TINY_SHARE)
            continue;
        ReportLine *line = report_add(overview->report, LINE_SHARE,
                                      symbol_label(overview->scope.trace, phase->name).at, "%.0f%%",
                                      100 * MIN(mean / (double)phase->most, 1));
        line->text = phases->lanes[phase->sides] > 1 ? line->text : TEXT("");
        line->share = overview_phase_share(overview, phase);
        line->colour = overview_colour(overview, phase->name);
        line->extra = report_extra(i);
        line->target = overview_target(overview, "phases");
        line->target.name = phase->name;
    }
}

void figures_groups(const Overview *overview)
{
    Report *report = overview->report;
    if (overview->groups.count < 2)
        return;
    report_add_part(report, "Useful time")->lesser = true;
    EACH (group, overview->groups) {
        ReportLine *line =
            report_add(report, LINE_SHARE, overview_lanes(overview, &group->tracks), "%s", "");
        if (group->least < group->most)
            line->text = text_format(&report->arena, "%s to %s", units_percent(group->least).text,
                                     units_percent(group->most).text);
        line->share = group->mean;
        line->colour = overview_colour(overview, NO_NAME);
        line->target = overview_target(overview, "profile");
        line->target.by =
            overview->scope.trace->ranks == overview->scope.trace->order.count ? "rank" : "lane";
    }
}

static void add_lengths(const Overview *overview, const Time *edges, size_t count, Time longest)
{
    enum { MOST_STEPS = 1024, TALLEST = 4 };
    Report *report = overview->report;
    ReportLine *line = report_add_strip(report, "Length", MIN(count, MOST_STEPS), TALLEST);
    line->target.view = "iterations";
    for (size_t i = 0; i < count; i++) {
        StripStep *step = &line->strip.steps[i * line->strip.count / count];
        step->level =
            MAX(step->level, (float)((double)(edges[i + 1] - edges[i]) / (double)longest));
        step->bar = colour_of_series(count <= MOST_STEPS / 16 && i % 2 ? 4 : 0);
    }
}

void figures_iterations(const Overview *overview)
{
    const Iterations *iterations = overview->diagnosis.iterations;
    Window window = overview->scope.selection.window;
    Times lengths = {0};
    size_t first = 0, longest = 0;
    for (size_t i = 0; iterations && i < iterations->count; i++) {
        if (!window_clip(window, iterations->edges[i], iterations->edges[i + 1]))
            continue;
        first = lengths.count ? first : i;
        *PUSH(lengths) = iterations->edges[i + 1] - iterations->edges[i];
        longest = LAST(lengths) > lengths.at[longest] ? lengths.count - 1 : longest;
    }
    if (lengths.count > 1) {
        Report *report = overview->report;
        int decimals = overview->scope.trace->decimals;
        Time most = lengths.at[longest];
        report_add_part(
            report, "%s iterations of %s", units_count(lengths.count).text,
            units_time((iterations->edges[first + lengths.count] - iterations->edges[first]) /
                           (Time)lengths.count,
                       decimals)
                .text)
            ->lesser = true;
        add_lengths(overview, iterations->edges + first, lengths.count, most);
        report_add(report, LINE_FACT, "Longest", "iteration %s, %s",
                   units_count(first + longest + 1).text, units_time(most, decimals).text)
            ->target =
            (Target){.view = "timeline",
                     .period = text_format(&report->arena, "iteration:%zu", first + longest + 1).at,
                     .time = iterations->edges[first + longest],
                     .end = iterations->edges[first + longest + 1]};
        report_add(report, LINE_FACT, "Marker", "%s", iterations->marker)->target.view =
            "iterations";
    }
    free(lengths.at);
}
