#include "views/faults/charts.h"

#include "analysis/latency.h"
#include "base/utf8.h"
#include "views/faults/trials.h"

#include <math.h>

enum { MOST_BARS = 64, MOST_CURVES = 8, SCALE_WIDTH = 7 };

typedef struct {
    const Table *table;
    Picture *picture;
    size_t count, widest; /* the column of that name; of the labels */
    double highest;
} Rates;

static void add_rate(void *context, const Cell *cells)
{
    Rates *rates = context;
    const Table *table = rates->table;
    const Cell *figures = cells + rates->count;
    if (!figures[1].tag)
        return;
    Buffer label = {0};
    Colour colour = colour_of_series(0);
    for (size_t i = 0; i < table->width; i++) {
        if (i >= rates->count && !(table->columns[i].flags & COLUMN_LEADING))
            continue;
        buffer_string(&label, i ? " " : "");
        cell_add_readable(&label, cells[i].tag ? cells[i] : cell_text(TEXT("(unknown)")),
                          table->columns[i].unit, table->trace);
        if (table->columns[i].flags & COLUMN_COLOURED)
            colour = colour_of_name(table->trace, cell_as_name(cells[i]));
    }
    Band *band = picture_add_band(rates->picture, BAND_BAR, buffer_text(&label));
    buffer_free(&label);
    band->colour = colour;
    band->value = figures[1].real;
    band->low = figures[2].real;
    band->high = figures[3].real;
    /* A breakdown's count is the size of the group, and not the part that the bar shows. */
    bool whole_group = strcmp(table->columns[rates->count + 1].name, "rate") != 0;
    uint64_t count = figures[0].low - (whole_group ? figures[4 + OUTCOME_NONE].low : 0);
    band->note = text_format(&rates->picture->arena, whole_group ? "%s of %s" : "%s (%s)",
                             units_percent(band->value).text, units_count(count).text);
    rates->widest = MAX(rates->widest, utf8_width(band->label));
    rates->highest = MAX(rates->highest, band->high);
}

void charts_draw_rates(Table *table, Picture *picture)
{
    Rates rates = {table, picture, (size_t)table_column(table, "count"), 0, 0};
    uint64_t most = picture->scrolls ? picture->height : MOST_BARS;
    row_each(table, most, add_rate, &rates);
    picture_lay_out(picture, rates.widest, SIZE_MAX);
    Time step = units_round_step((Time)ceil(rates.highest * 100 / (picture->vector ? 8 : 5)));
    Time end = MAX((Time)ceil(rates.highest * 100 / (double)step), 1) * step;
    EACH (band, picture->bands) {
        band->value *= 100 / (double)end;
        band->low *= 100 / (double)end;
        band->high *= 100 / (double)end;
    }
    for (Time percent = 0; picture->bands.count && percent <= end; percent += step)
        picture_add_tick(picture, (double)percent / (double)end,
                         text_format(&picture->arena, "%d%%", (int)percent).at);
    picture->note = most < table->count
                        ? text_format(&picture->arena, "The first %zu of %s rows. %s", (size_t)most,
                                      units_count(table->count).text, table->notes.at[0].at)
                        : text_keep(&picture->arena, table->notes.at[0]);
}

typedef struct {
    Picture *picture;
    Exceptions all;
    const Exception *drawn[MOST_CURVES];
    size_t count;
    size_t first_bin, end_bin;
} Latencies;

/* The row begins with an exception's code. */
static void choose(void *context, const Cell *cells)
{
    Latencies *latencies = context;
    EACH (exception, latencies->all) {
        if (cell_compare(cells[0], cell_known(exception->code)) || !exception->latencies.count)
            continue;
        for (size_t i = 0; i < latencies->count; i++)
            if (latencies->drawn[i] == exception)
                return;
        if (latencies->count == MOST_CURVES)
            return;
        latencies->drawn[latencies->count++] = exception;
        latencies->first_bin =
            MIN(latencies->first_bin, latency_bin(exception->latencies.at[0].key));
        latencies->end_bin =
            MAX(latencies->end_bin, latency_bin(LAST(exception->latencies).key) + 1);
    }
}

/* Where a column ends, counted in bins. */
static double bins_at(const Latencies *latencies, double column)
{
    return (double)latencies->first_bin + column / (double)latencies->picture->columns *
                                              (double)(latencies->end_bin - latencies->first_bin);
}

static Text title_of(Picture *picture, const Exception *exception)
{
    return exception->name ? text_format(&picture->arena, "%ld %s", (long)exception->code,
                                         trace_text(picture->trace, exception->name).at)
                           : TEXT("unknown");
}

static void add_histogram(const Latencies *latencies, size_t index, size_t height)
{
    Picture *picture = latencies->picture;
    const Exception *exception = latencies->drawn[index];
    picture_add_band(
        picture, BAND_EMPTY,
        text_format(&picture->arena, "%s: %s timed, median %s", title_of(picture, exception).at,
                    units_count(exception->latencies.count).text,
                    units_time(latency_percentile(exception, 50), NANOSECOND_DECIMALS).text));
    Band *band = picture_add_band(picture, BAND_AREA, TEXT(""));
    float tallest = 1;
    for (size_t column = 0; column < picture->columns; column++) {
        size_t bin = (size_t)bins_at(latencies, (double)column + 0.5);
        band->levels[column] = (float)(latency_count_below(exception, latency_edge(bin + 1)) -
                                       latency_count_below(exception, latency_edge(bin)));
        tallest = MAX(tallest, band->levels[column]);
    }
    for (size_t column = 0; column < picture->columns; column++)
        band->levels[column] /= tallest;
    band->height = height;
    band->colour = colour_of_series(index);
    band->top = picture_text(picture, units_count((int64_t)tallest).text);
    band->bottom = TEXT("0");
}

static void add_curve(const Latencies *latencies, size_t index, size_t height)
{
    static const Text QUARTERS[] = {{"25%", 3}, {"50%", 3}, {"75%", 3}};
    Picture *picture = latencies->picture;
    const Exception *exception = latencies->drawn[index];
    Band *band = picture_add_band(picture, BAND_LINE, TEXT(""));
    for (size_t column = 0; column < picture->columns; column++) {
        double place = bins_at(latencies, (double)column + 1),
               from = (double)latency_edge((size_t)place);
        double limit =
            from * pow((double)latency_edge((size_t)place + 1) / from, place - floor(place));
        band->levels[column] =
            (float)latency_count_below(exception, (int64_t)MIN(limit, (double)TIME_LIMIT)) /
            (float)exception->latencies.count;
    }
    band->height = index ? 0 : height;
    band->colour = colour_of_series(index);
    band->top = TEXT("100%");
    band->bottom = TEXT("0%");
    band->quarters = QUARTERS;
    *PUSH(picture->legend) =
        (Swatch){NO_NAME, band->colour, title_of(picture, exception), TEXT("")};
}

static void add_ticks(const Latencies *latencies)
{
    size_t bins = latencies->end_bin - latencies->first_bin;
    size_t step = bins <= (latencies->picture->vector ? 15 : 6) ? 1 : LATENCY_BINS_PER_DECADE;
    for (size_t bin = latencies->first_bin; bin <= latencies->end_bin; bin++)
        if (bin % step == 0)
            picture_add_tick(latencies->picture,
                             (double)(bin - latencies->first_bin) / (double)bins,
                             units_time_exact(latency_edge(bin), NANOSECOND_DECIMALS).text);
}

/* On a small screen the histograms come first, and the curves get what is left. */
static void add_bands(const Latencies *latencies, bool histograms)
{
    enum { TALLEST_HISTOGRAM = 3, LOWEST_CURVES = 4, TALLEST_CURVES = 12 };
    Picture *picture = latencies->picture;
    size_t room = picture->vector ? SIZE_MAX : picture->height;
    size_t each = CLAMP(room / latencies->count, 2, TALLEST_HISTOGRAM + 1);
    for (size_t i = 0; histograms && i < latencies->count && room >= each; i++, room -= each)
        add_histogram(latencies, i, each - 1);
    if (histograms && room <= LOWEST_CURVES)
        return;
    picture_add_band(picture, BAND_EMPTY, TEXT("Share of timed crashes that came sooner"));
    for (size_t i = 0; i < latencies->count; i++)
        add_curve(latencies, i, CLAMP(room, 2, TALLEST_CURVES + 1) - 1);
}

bool charts_draw_latencies(const Table *trials, Table *table, bool histograms, Picture *picture)
{
    Latencies latencies = {picture, exceptions_find(table->trace, trials_mask(trials)),
                           .first_bin = SIZE_MAX};
    if (trials_are_debugged(table->trace))
        row_each(table, UINT64_MAX, choose, &latencies);
    if (latencies.count) {
        picture_lay_out(picture, SCALE_WIDTH, SIZE_MAX);
        add_bands(&latencies, histograms);
        add_ticks(&latencies);
        picture->axis_title = TEXT("Crash latency (logarithmic)");
        picture->note = latencies.count < MOST_CURVES
                            ? TEXT("Immediate crashes are left out.")
                            : TEXT("The first 8 exceptions. Immediate crashes are left out.");
    }
    exceptions_free(&latencies.all);
    return latencies.count;
}
