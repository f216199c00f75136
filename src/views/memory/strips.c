#include "views/memory/strips.h"

#include "views/colour.h"
#include "views/view.h"

enum { STEPS = 512, MOST_SINGLED_OUT = 4, TALLEST = 12, MARKS = 24 };

typedef struct {
    const Footprints *footprints;
    int axis; /* the column of the samples that it stands for */
    Window window;
    size_t singled; /* so many of the first lanes have a strip each, and the others share one */
    StripStep *steps[MOST_SINGLED_OUT + 1];
    int64_t peaks[MOST_SINGLED_OUT + 1];
} Chart;

typedef struct {
    size_t strip; /* plus one; 0 if the lane is not selected */
    size_t step;
    float level;
} Reading;

/* A reading holds until the lane's next. A strip has the highest of its lanes. */
static void add_samples(Chart *chart, Reading *last, Work *work)
{
    const Footprints *footprints = chart->footprints;
    const Series *samples = &footprints->trace->samples;
    for (size_t row = 0; row < samples->count && work_step(work, row); row++) {
        Reading *reading = &last[series_get(samples, row, SAMPLE_LANE)];
        int64_t rss = series_get(samples, row, SAMPLE_RSS),
                at = series_get(samples, row, chart->axis);
        if (!reading->strip || rss < 0 || at < chart->window.from || at > chart->window.to)
            continue;
        StripStep *steps = chart->steps[reading->strip - 1];
        size_t step = window_part_at(chart->window, at, STEPS);
        for (; reading->level > 0 && reading->step < step; reading->step++)
            steps[reading->step].level = MAX(steps[reading->step].level, reading->level);
        reading->step = step;
        reading->level = (float)((double)rss / (double)footprints->most_rss);
        steps[step].level = MAX(steps[step].level, reading->level);
        chart->peaks[reading->strip - 1] = MAX(chart->peaks[reading->strip - 1], rss);
    }
}

/* Without intervals in the log, samples are set out by their numbers. */
static void add_ruler(Chart *chart, Report *report)
{
    const Trace *trace = chart->footprints->trace;
    Window *window = &chart->window;
    if (!trace->end) {
        chart->axis = SAMPLE_NUMBER;
        *window = (Window){0, 1, true};
        EACH (lane, chart->footprints->order)
            window->to = MAX(window->to, trace->memory.at[*lane].samples);
    }
    report_add(report, LINE_HEADING, "", "Resident memory (RSS), from 0 to %s%s",
               units_bytes(chart->footprints->most_rss).text,
               chart->footprints->order.count > chart->singled + 1
                   ? "; of several ranks, the highest"
                   : "");
    report_add(report, LINE_RULER, trace->end ? "" : "sample", "peak");
    if (trace->end) {
        report_mark_times(report, *window, trace->decimals);
        return;
    }
    Time step = units_round_step(window->to / MARKS + 1);
    for (Time at = 0; at < window->to; at += step)
        report_add_mark(report, (double)at / (double)window->to, units_count(at).text, at / step);
}

static void add_strip(Chart *chart, size_t strip, Report *report)
{
    const Footprints *footprints = chart->footprints;
    LaneId lane = footprints->order.at[strip];
    int32_t rank = footprints->trace->lanes.at[lane].rank;
    bool single = strip < chart->singled || strip + 1 == footprints->order.count;
    Text label = single ? text_format(&report->arena, "rank %d", rank)
                        : text_format(&report->arena, chart->singled ? "%s others" : "%s ranks",
                                      units_count(footprints->order.count - strip).text);
    ReportLine *line = report_add_strip(report, label.at, STEPS, TALLEST);
    line->target = (Target){.view = "memory",
                            .by = single ? "sample" : NULL,
                            .rank = single ? ranks_one(rank, &report->arena) : NULL};
    chart->steps[strip] = line->strip.steps;
    for (size_t i = 0; i < STEPS; i++)
        line->strip.steps[i].bar =
            colour_of_series(single && footprints->lanes[lane].grows ? 3 : 0);
}

void memory_strips(const Footprints *footprints, const Scope *scope, Report *report)
{
    size_t count = footprints->order.count;
    if (!count || footprints->most_rss <= 0)
        return;
    Chart chart = {footprints, SAMPLE_TIME, scope->selection.window,
                   count <= MOST_SINGLED_OUT + 1 ? MIN(count, MOST_SINGLED_OUT)
                                                 : MIN(footprints->growing, MOST_SINGLED_OUT)};
    add_ruler(&chart, report);
    size_t strips = MIN(count, chart.singled + 1);
    for (size_t strip = 0; strip < strips; strip++)
        add_strip(&chart, strip, report);
    Reading *last = NEW(Reading, footprints->trace->lanes.count);
    for (size_t i = 0; i < count; i++)
        last[footprints->order.at[i]].strip = MIN(i, chart.singled) + 1;
    add_samples(&chart, last, scope->work);
    free(last);
    for (size_t strip = 0; strip < strips; strip++)
        report->lines.at[report->lines.count - strips + strip].text =
            text_keep(&report->arena, text_of(units_bytes(chart.peaks[strip]).text));
}
