#include "views/memory/picture.h"

#include "views/memory/figures.h"
#include "views/scale.h"

#include <math.h>

enum {
    MOST_SINGLED_OUT = 3,
    FEW_RANKS = 4,
    PRINTED_ROWS = 14,
    TALLEST = 32,
    SVG_COLUMNS = 400,
    NOTE_CELLS = 18
};

/* What some ranks hold in one column. */
typedef struct {
    double least, most, sum;
    size_t ranks;
} Level;

typedef struct {
    const Footprints *footprints;
    Picture *picture;
    Window window;
    int axis; /* the column of the samples that it stands for */
    double top;
    Level *levels;
} Chart;

static size_t column_of(const Chart *chart, LaneId lane, size_t sample)
{
    return window_part_at(chart->window,
                          footprints_get(chart->footprints, lane, sample, chart->axis),
                          chart->picture->columns);
}

/* A reading holds until the next. One that lasts less than a column still counts as an extreme. */
static void add_lane(const Chart *chart, LaneId lane)
{
    const Footprint *footprint = &chart->footprints->lanes[lane];
    size_t end = footprint->first + footprint->count,
           from = column_of(chart, lane, footprint->first);
    double held = -1;
    for (size_t sample = footprint->first, to; sample < end; sample++, from = to) {
        int64_t rss = footprints_get(chart->footprints, lane, sample, SAMPLE_RSS);
        held = rss < 0 ? held : (double)rss;
        to = sample + 1 < end ? column_of(chart, lane, sample + 1) : from + 1;
        for (size_t column = from; held >= 0 && column < MAX(to, from + 1); column++) {
            Level *level = &chart->levels[column];
            level->least = MIN(level->least, held);
            level->most = MAX(level->most, held);
            level->sum += column < to ? held : 0;
            level->ranks += column < to;
        }
    }
}

static void measure(const Chart *chart, const LaneId *lanes, size_t count)
{
    for (size_t column = 0; column < chart->picture->columns; column++)
        chart->levels[column] = (Level){INFINITY, 0, 0, 0};
    for (size_t i = 0; i < count; i++)
        add_lane(chart, lanes[i]);
}

/* The mean of the lanes' last sizes, and of their growth. */
static void add_notes(const Chart *chart, const Ids *lanes, Text label, Band *band)
{
    const Trace *trace = chart->picture->trace;
    Arena *arena = &chart->picture->arena;
    double size = 0, growth = 0, sized = 0, timed = 0;
    EACH (lane, *lanes) {
        const Footprint *footprint = &chart->footprints->lanes[*lane];
        double rate = footprint_growth_rate(trace, footprint);
        if (footprint->figures[FIGURE_RSS] == NO_FIGURE)
            continue;
        size += (double)footprint->figures[FIGURE_RSS];
        sized++;
        growth += isnan(rate) ? 0 : rate;
        timed += isnan(rate) ? 0 : 1;
    }
    if (sized > 0)
        band->note = text_format(arena, "%s %s", lanes->count > 1 ? "mean" : label.at,
                                 units_bytes((Wide)(size / sized)).text);
    *PUSH(chart->picture->legend) =
        (Swatch){NO_NAME, band->colour, label,
                 timed > 0 ? scale_growth(trace, growth / timed, arena) : TEXT("")};
}

/* One lane is drawn by its highest in each column, and several by their mean and range. */
static void add_curve(const Chart *chart, const Ids *lanes, Text label, size_t colour)
{
    Picture *picture = chart->picture;
    Band *band = picture_add_band(picture, BAND_LINE, TEXT(""));
    measure(chart, lanes->at, lanes->count);
    if (lanes->count > 1) {
        band->lows = scale_levels_new(picture);
        band->highs = scale_levels_new(picture);
    }
    for (size_t column = 0; column < picture->columns; column++) {
        const Level *level = &chart->levels[column];
        if (!level->ranks)
            continue;
        band->levels[column] =
            (float)((band->lows ? level->sum / (double)level->ranks : level->most) / chart->top);
        if (band->lows) {
            band->lows[column] = (float)(level->least / chart->top);
            band->highs[column] = (float)(level->most / chart->top);
        }
    }
    band->height = picture->bands.count > 1 ? 0
                   : picture->scrolls       ? CLAMP(picture->height, 1, TALLEST)
                                            : PRINTED_ROWS;
    band->colour = colour_of_series(colour);
    scale_label(picture, band, 0, chart->top, UNIT_BYTES);
    add_notes(chart, lanes, label, band);
}

/* Without intervals in the log, samples are set out by their numbers. */
static void add_axis(Chart *chart, const Ids *lanes)
{
    Picture *picture = chart->picture;
    if (picture->trace->end) {
        picture_time_axis(picture, chart->window);
        picture->axis_title = TEXT("Time (the sum of each rank's dt)");
        return;
    }
    chart->axis = SAMPLE_NUMBER;
    chart->window = (Window){0, 1, true};
    EACH (lane, *lanes)
        chart->window.to = MAX(chart->window.to, picture->trace->memory.at[*lane].samples);
    for (Time at = 0; at <= chart->window.to; at += units_round_step(chart->window.to / 6))
        picture_add_tick(picture, (double)at / (double)chart->window.to, units_count(at).text);
    picture->axis_title = TEXT("Sample");
}

void memory_draw(const Footprints *footprints, const Ids *lanes, Window window, Picture *picture)
{
    static const size_t COLOURS[FEW_RANKS] = {3, 1, 5, 0};
    Chart chart = {footprints,
                   picture,
                   window,
                   SAMPLE_TIME,
                   scale_top((double)footprints->most_rss, UNIT_BYTES),
                   NULL};
    picture->title = TEXT("Resident memory (RSS) per rank");
    picture->margin = NOTE_CELLS;
    picture_lay_out(picture, strlen("1.00 GiB"), picture->vector ? SVG_COLUMNS : SIZE_MAX);
    add_axis(&chart, lanes);
    chart.levels = NEW(Level, picture->columns);
    Ids singled = {0}, rest = {0};
    EACH (lane, *lanes) {
        bool odd = footprints->lanes[*lane].grows && singled.count < MOST_SINGLED_OUT;
        Ids *list = odd || lanes->count <= FEW_RANKS ? &singled : &rest;
        *PUSH(*list) = *lane;
    }
    if (rest.count) {
        picture->subtitle = TEXT("shaded from the least to the most");
        add_curve(&chart, &rest,
                  text_format(&picture->arena, "mean of %s%s ranks",
                              singled.count ? "the other " : "", units_count(rest.count).text),
                  0);
    }
    for (size_t i = 0; i < singled.count; i++)
        add_curve(&chart, &(Ids){&singled.at[i], 1},
                  lane_title(picture->trace, singled.at[i], &picture->arena), COLOURS[i]);
    free(singled.at);
    free(rest.at);
    free(chart.levels);
}
