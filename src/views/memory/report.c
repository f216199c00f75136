#include "views/memory/report.h"

#include "base/sort.h"
#include "views/colour.h"
#include "views/memory/figures.h"
#include "views/memory/strips.h"

extern const View MEMORY_VIEW;

static Target samples_of(Report *report, int32_t rank)
{
    return (Target){
        .view = MEMORY_VIEW.name, .by = "sample", .rank = ranks_one(rank, &report->arena)};
}

/* Such as "Rank 3" or "4 ranks (0-2,8)". Frees the list. */
static const char *name_ranks(Ids *ranks, Report *report)
{
    enum { LONGEST = 40 };
    Buffer list = {0};
    ranks_spell(&list, ranks);
    Text shown = buffer_text(&list);
    if (shown.size > LONGEST)
        shown = text_between(shown.at, (const char *)memrchr(shown.at, ',', LONGEST) + 1);
    Text name = ranks->count == 1 ? text_format(&report->arena, "Rank %.*s", WHOLE(shown))
                                  : text_format(&report->arena, "%s ranks (%.*s%s)",
                                                units_count(ranks->count).text, WHOLE(shown),
                                                shown.size < list.count ? "..." : "");
    buffer_free(&list);
    free(ranks->at);
    return name.at;
}

static void find_growth(const Footprints *footprints, Report *report)
{
    const Lane *lanes = footprints->trace->lanes.at;
    LaneId fastest = footprints->order.at[0];
    const Footprint *footprint = &footprints->lanes[fastest];
    report_add(report, LINE_FINDING, "",
               "Rank %d grows unlike the others: by %s, to %s, where the median growth is %s.",
               lanes[fastest].rank, units_bytes(footprint->figures[FIGURE_GROWTH]).text,
               units_bytes(footprint->figures[FIGURE_RSS]).text,
               units_bytes(footprints->usual_growth).text)
        ->target = samples_of(report, lanes[fastest].rank);
    Ids others = {0};
    for (size_t i = 1; i < footprints->growing; i++)
        *PUSH(others) = (uint32_t)lanes[footprints->order.at[i]].rank;
    if (others.count)
        report_add(report, LINE_FINDING, "", "%s also grew unlike the others.",
                   name_ranks(&others, report))
            ->target = (Target){.view = MEMORY_VIEW.name, .where = "odd"};
}

static void find_unfinished(const Footprints *footprints, Report *report)
{
    const Trace *trace = footprints->trace;
    Ids ranks = {0};
    EACH (lane, footprints->order)
        if (!trace->memory.at[*lane].finished)
            *PUSH(ranks) = (uint32_t)trace->lanes.at[*lane].rank;
    report_add(report, LINE_FINDING, "",
               "%s never finished: with no End line, %s killed or the log is cut short.",
               name_ranks(&ranks, report), footprints->unfinished == 1 ? "it was" : "they were")
        ->target = (Target){.view = MEMORY_VIEW.name, .where = "not finished"};
}

static void add_highest(const Footprints *footprints, Figure figure, const char *title,
                        Report *report)
{
    enum { MOST_RANKS = 16 };
    ARRAY(Keyed) lanes = {0};
    EACH (lane, footprints->order)
        if (footprints->lanes[*lane].figures[figure] > 0)
            *PUSH(lanes) = (Keyed){-footprints->lanes[*lane].figures[figure], *lane};
    sort_keyed(lanes.at, lanes.count);
    for (size_t i = 0; footprints->order.count > 1 && i < MIN(lanes.count, MOST_RANKS); i++) {
        int32_t rank = footprints->trace->lanes.at[lanes.at[i].item].rank;
        if (!i)
            report_add_part(report, "%s", title);
        ReportLine *line = report_add(report, LINE_SHARE,
                                      text_format(&report->arena, "rank %d", rank).at, "%s", "");
        line->figure = text_keep(&report->arena, text_of(units_bytes(-lanes.at[i].key).text));
        line->share = (double)lanes.at[i].key / (double)lanes.at[0].key;
        line->colour = colour_of_series(footprints->lanes[lanes.at[i].item].grows ? 3 : 0);
        line->extra = report_extra(i);
        line->target = samples_of(report, rank);
    }
    free(lanes.at);
}

static void add_figures(const Footprints *footprints, Report *report)
{
    report_add_part(report, "Memory per rank")->lesser = true;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (footprints->spreads[figure].ranks)
            report_add(report, LINE_FACT, memory_figure_title(figure), "%s",
                       memory_spread_text(footprints, figure, &report->arena).at)
                ->target = (Target){.view = MEMORY_VIEW.name};
    report_add(report, LINE_FACT, "Finished", "%s of %s",
               units_count(footprints->order.count - footprints->unfinished).text,
               units_count(footprints->order.count).text)
        ->target = (Target){.view = MEMORY_VIEW.name};
}

bool memory_report(Scope *scope, Report *report)
{
    if (!trace_has_memory(scope->trace))
        return true;
    Footprints footprints = footprints_find(scope->trace, &scope->selection, false, scope->work);
    if (!scope->trace->samples.count)
        report_add(report, LINE_FINDING, "", "%s", NO_SAMPLES);
    if (footprints.growing)
        find_growth(&footprints, report);
    if (footprints.unfinished)
        find_unfinished(&footprints, report);
    if (!scope->quick)
        memory_strips(&footprints, scope, report);
    add_highest(&footprints, FIGURE_HWM, "Highest peaks (HWM)", report);
    add_highest(&footprints, FIGURE_GROWTH, "Most growth", report);
    if (footprints.order.count)
        add_figures(&footprints, report);
    footprints_free(&footprints);
    return work_finished(scope->work, scope->error);
}
