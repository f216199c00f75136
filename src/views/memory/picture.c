#include "views/memory/picture.h"

#include "views/memory/figures.h"

#include <math.h>

enum { MOST_SINGLED_OUT = 3, FEW_RANKS = 4, TALLEST = 14, SVG_COLUMNS = 400 };
enum { MOST, MEAN, LEAST, CURVES };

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

static void add_curve(const Chart *chart, int curve, Text label, size_t colour)
{
    Picture *picture = chart->picture;
    Band *band = picture_add_band(picture, BAND_LINE, TEXT(""));
    for (size_t column = 0; column < picture->columns; column++) {
        const Level *level = &chart->levels[column];
        double values[CURVES] = {level->most, level->sum / (double)MAX(level->ranks, 1),
                                 level->least};
        band->levels[column] = level->ranks ? (float)(values[curve] / chart->top) : NAN;
    }
    band->height = picture->bands.count > 1 ? 0
                   : picture->vector        ? TALLEST
                                            : CLAMP(picture->height, 1, TALLEST);
    band->colour = colour_of_series(colour);
    band->top = picture_text(picture, units_bytes((Wide)chart->top).text);
    band->bottom = TEXT("0");
    Text *quarters = arena_get(&picture->arena, 3 * sizeof *quarters);
    for (int i = 0; i < 3; i++)
        quarters[i] = picture_text(picture, units_bytes((Wide)(chart->top * (i + 1) / 4)).text);
    band->quarters = quarters;
    *PUSH(picture->legend) = (Swatch){NO_NAME, band->colour, label, TEXT("")};
}

static void add_spread(const Chart *chart, const Ids *lanes, bool others)
{
    static const char *const NAMES[CURVES] = {"max", "mean", "min"};
    static const size_t COLOURS[CURVES] = {4, 0, 2};
    measure(chart, lanes->at, lanes->count);
    for (int curve = 0; curve < CURVES; curve++)
        add_curve(chart, curve,
                  text_format(&chart->picture->arena, "%s of %s%s ranks", NAMES[curve],
                              others ? "the other " : "", units_count(lanes->count).text),
                  COLOURS[curve]);
}

/* A round number in the unit in which it is shown. */
static double round_size(int64_t bytes)
{
    double unit = 1;
    while ((double)bytes / unit >= 1000)
        unit *= 1024;
    double step = (double)bytes < unit * 4
                      ? 1
                      : 4 * (double)units_round_step((Time)ceil((double)bytes / unit / 40));
    return MAX(ceil((double)bytes / unit / step), 1) * step * unit;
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
    Chart chart = {footprints, picture, window, SAMPLE_TIME, round_size(footprints->most_rss),
                   NULL};
    picture->title = TEXT("Resident memory (RSS) per rank");
    picture_lay_out(picture, strlen("1.00 GiB"), picture->vector ? SVG_COLUMNS : SIZE_MAX);
    add_axis(&chart, lanes);
    chart.levels = NEW(Level, picture->columns);
    Ids singled = {0}, rest = {0};
    EACH (lane, *lanes) {
        bool odd = footprints->lanes[*lane].grows && singled.count < MOST_SINGLED_OUT;
        Ids *list = odd || lanes->count <= FEW_RANKS ? &singled : &rest;
        *PUSH(*list) = *lane;
    }
    if (rest.count)
        add_spread(&chart, &rest, singled.count);
    for (size_t i = 0; i < singled.count; i++) {
        measure(&chart, &singled.at[i], 1);
        add_curve(&chart, MOST, lane_title(picture->trace, singled.at[i], &picture->arena),
                  COLOURS[i]);
    }
    free(singled.at);
    free(rest.at);
    free(chart.levels);
}
