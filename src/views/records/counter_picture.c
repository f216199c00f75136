#include "views/records/counter_picture.h"

#include "analysis/counter_curves.h"
#include "base/utf8.h"
#include "views/records/counter_choice.h"
#include "views/scale.h"

#include <math.h>

enum {
    LOWEST_CHART = 3, /* has room for its scale */
    TALLEST_CHART = 16,
    PRINTED_CHART = 4,
    MOST_PRINTED = 64,
    MOST_APART = 2048,
    NARROWEST_LABEL = 8,
    NOTE_CELLS = 15
};

/* One band: a curve, or one lane of it. */
typedef struct {
    const Curve *curve;
    const float *values; /* of the lane, or NULL */
    LaneId lane;
    Text label;
} Chart;

/* It is kept with the table, so that scrolling takes no pass over the trace. */
typedef struct {
    size_t columns, apart;
    Curves curves;
    Chart *at;
    size_t count;
} Charts;

bool counter_picture_is_by_lane(const Request *request)
{
    return list_has(request->by, TEXT("rank")) || list_has(request->by, TEXT("lane"));
}

static Unit unit_of(const Curve *curve)
{
    return curve->dimension == DIMENSION_SIZE ? UNIT_BYTES : UNIT_NUMBER;
}

static const char *value_text(const Trace *trace, const Curve *curve, double value, Arena *arena)
{
    return text_format(arena, "%s%s", scale_text(trace, value, unit_of(curve), arena).at,
                       curve->is_rate ? "/s" : "")
        .at;
}

static void list_curve(const Scope *scope, const Curve *curve, Charts *charts, Arena *arena)
{
    if (curve->misread)
        return;
    if (!charts->apart && curve->lanes)
        charts->at[charts->count++] = (Chart){curve, NULL, NO_LANE, curve->name};
    for (size_t i = 0; i < charts->apart; i++) {
        LaneId lane = scope->selection.lanes.at[i];
        const float *values = curve->of_lanes + i * (charts->columns + 1);
        if (!isnan(values[charts->columns]))
            charts->at[charts->count++] =
                (Chart){curve, values, lane, lane_title(scope->trace, lane, arena)};
    }
}

/* Counters that average 0 on every lane come last. */
static void list_charts(const Scope *scope, Charts *charts, Arena *arena)
{
    charts->at =
        arena_get(arena, (charts->curves.count * MAX(charts->apart, 1) + 1) * sizeof(Chart));
    for (int flat = 0; flat < 2; flat++) {
        EACH (curve, charts->curves) {
            const CurvePoint *whole = &curve->points[charts->columns];
            if ((whole->low == 0 && whole->high == 0) == flat)
                list_curve(scope, curve, charts, arena);
        }
    }
}

static const Charts *find_charts(Scope *scope, const CounterChoice *choice, Table *table,
                                 const Picture *picture)
{
    const Charts *kept = table->drawn;
    if (kept && kept->columns == picture->columns)
        return kept;
    Charts *charts = arena_get(&table->arena, sizeof *charts);
    size_t most = picture->scrolls ? MOST_APART : MOST_PRINTED;
    *charts = (Charts){picture->columns, counter_picture_is_by_lane(&scope->request)
                                             ? MIN(scope->selection.lanes.count, most)
                                             : 0};
    CurveQuestion question = {&scope->selection, choice->types, &choice->formulas, charts->columns,
                              charts->apart};
    if (!counter_curves(scope->trace, &question, &charts->curves, &table->arena, scope->work,
                        scope->error))
        return NULL;
    list_charts(scope, charts, &table->arena);
    return table->drawn = charts;
}

static void add_notes(Picture *picture, const Chart *chart, Band *band)
{
    const Trace *trace = picture->trace;
    const Curve *curve = chart->curve;
    Arena *arena = &picture->arena;
    double mean =
        chart->values ? chart->values[picture->columns] : curve->points[picture->columns].mean;
    band->note = text_format(arena, "mean %s", value_text(trace, curve, mean, arena));
    if (chart->values)
        return;
    if (curve->is_rate)
        band->remark = text_format(arena, "total %s",
                                   scale_text(trace, curve->total, unit_of(curve), arena).at);
    else if (curve->dimension == DIMENSION_SIZE && !isnan(curve->growth))
        band->remark = scale_growth(trace, curve->growth, arena);
}

/* The lanes of one counter share a scale. */
static void add_chart(Picture *picture, const Charts *charts, const Chart *chart, size_t height)
{
    const Curve *curve = chart->curve;
    double least = 0, most = 0;
    for (size_t column = 0; column < picture->columns; column++) {
        least = fmin(least, curve->points[column].low);
        most = fmax(most, curve->points[column].high);
    }
    double bottom = least < 0 ? -scale_top(-least, unit_of(curve)) : 0,
           top = most > 0 || !(least < 0) ? scale_top(most * HEADROOM, unit_of(curve)) : 0;
    bool ranged = !chart->values && curve->lanes > 1;
    Band *band =
        picture_add_band(picture, least < 0 ? BAND_LINE : BAND_AREA,
                         chart->values ? text_format(&picture->arena, "%.*s %.*s",
                                                     WHOLE(chart->label), WHOLE(curve->name))
                                       : chart->label);
    band->height = height;
    band->colour = colour_of_series((size_t)(curve - charts->curves.at));
    scale_label(picture, band, bottom, top, unit_of(curve));
    band->highs = ranged ? scale_levels_new(picture) : NULL;
    band->lows = ranged && band->kind == BAND_LINE ? scale_levels_new(picture) : NULL;
    for (size_t column = 0; column < picture->columns; column++) {
        const CurvePoint *point = &curve->points[column];
        double value = chart->values ? chart->values[column] : point->mean;
        band->levels[column] = (float)((value - bottom) / (top - bottom));
        if (band->highs)
            band->highs[column] = (float)((point->high - bottom) / (top - bottom));
        if (band->lows)
            band->lows[column] = (float)((point->low - bottom) / (top - bottom));
    }
    add_notes(picture, chart, band);
}

static void add_charts(Picture *picture, const Charts *charts)
{
    size_t all = charts->count, lowest = charts->apart ? 1 : LOWEST_CHART,
           room = MAX(picture->height, 1),
           count = MIN(all, picture->scrolls ? MAX(room / lowest, 1) : MOST_PRINTED),
           height = picture->scrolls ? MIN(room / MAX(count, 1), TALLEST_CHART)
                    : charts->apart  ? 1
                                     : PRINTED_CHART;
    picture->scroll = MIN(picture->scroll, all - count);
    for (size_t i = 0; i < count; i++)
        add_chart(picture, charts, &charts->at[picture->scroll + i], height);
    picture->all_bands = all;
    if (!all)
        picture->note = TEXT("No counter has a value here.");
    else if (count < all)
        picture->note =
            text_format(&picture->arena, "Curves %zu to %zu of %s.", picture->scroll + 1,
                        picture->scroll + count, units_count(all).text);
}

static void note_misread(const Charts *charts, Picture *picture)
{
    Buffer names = {0};
    EACH (curve, charts->curves)
        if (curve->misread)
            buffer_format(&names, "%s%.*s", names.count ? ", " : "", SHOWN(curve->name));
    if (names.count)
        picture->note =
            text_format(&picture->arena, "%.*s Not drawn, as the tracer misread them: %s.",
                        WHOLE(picture->note), buffer_terminated(&names));
    buffer_free(&names);
}

static void add_words(const Scope *scope, const Charts *charts, Picture *picture)
{
    size_t lanes = 0;
    EACH (curve, charts->curves)
        lanes = MAX(lanes, curve->lanes);
    picture->subtitle = charts->apart ? TEXT("the lanes of a counter share a scale")
                        : lanes > 1   ? TEXT("the mean of the lanes, and faintly the highest")
                                      : TEXT("");
    if (charts->apart && charts->apart < scope->selection.lanes.count)
        picture->note = text_format(&picture->arena, "%.*s Only the first %s lanes are drawn.",
                                    WHOLE(picture->note), units_count(charts->apart).text);
    if (scope->request.where)
        picture->note = text_format(
            &picture->arena, "%.*s The condition applies only to the table.", WHOLE(picture->note));
    note_misread(charts, picture);
    picture->note = text_trim(picture->note);
}

static size_t widest_label(const Scope *scope, const CounterChoice *choice, Arena *arena)
{
    const Trace *trace = scope->trace;
    size_t name = NARROWEST_LABEL, lane = 0;
    EACH (type, choice->types)
        name = MAX(name, utf8_width(trace_text(trace, trace_type(trace, *type)->name)));
    EACH (formula, choice->formulas)
        name = MAX(name, utf8_width((*formula)->name));
    if (counter_picture_is_by_lane(&scope->request) && scope->selection.lanes.count)
        lane = 1 + utf8_width(lane_title(trace, LAST(scope->selection.lanes), arena));
    return name + lane;
}

bool counter_picture_draw(Scope *scope, Table *table, Picture *picture)
{
    CounterChoice choice;
    const Charts *charts = NULL;
    if (counter_choice_find(scope, scope->request.type, &choice) &&
        counter_choice_keep_wanted(scope, &choice)) {
        picture->margin = NOTE_CELLS;
        picture_lay_out(picture, widest_label(scope, &choice, &picture->arena), SIZE_MAX);
        picture_time_axis(picture, scope->selection.window);
        charts = find_charts(scope, &choice, table, picture);
    }
    counter_choice_free(&choice);
    if (!charts)
        return false;
    add_charts(picture, charts);
    add_words(scope, charts, picture);
    return true;
}

void counter_picture_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                             Inspection *inspection)
{
    const Trace *trace = picture->trace;
    const Chart *chart = &((const Charts *)row->table->drawn)->at[band];
    const Curve *curve = chart->curve;
    const CurvePoint *point = &curve->points[column];
    Window window = row->scope->selection.window;
    Time time = window_part(window, 2 * column + 1, 2 * picture->columns);
    double value = chart->values ? chart->values[column] : point->mean;
    Buffer text = {0};
    buffer_format(&text, "%.*s at %s: %s", WHOLE(curve->name),
                  units_instant(time, trace->decimals, (window.to - window.from) / 100,
                                MAX(-window.from, window.to))
                      .text,
                  isnan(value) ? "no value" : value_text(trace, curve, value, row->arena));
    if (!chart->values && point->low < point->high)
        buffer_format(&text, ", from %s (%s) to %s (%s)",
                      value_text(trace, curve, point->low, row->arena),
                      lane_title(trace, point->lowest, row->arena).at,
                      value_text(trace, curve, point->high, row->arena),
                      lane_title(trace, point->highest, row->arena).at);
    inspection->text = text_keep(row->arena, buffer_text(&text));
    buffer_free(&text);
    LaneId lane = chart->values                              ? chart->lane
                  : value - point->low > point->high - value ? point->lowest
                                                             : point->highest;
    inspection->target = (Target){.view = "timeline",
                                  .has_lane = lane != NO_LANE,
                                  .lane = lane,
                                  .has_time = true,
                                  .time = time,
                                  .end = time};
}
