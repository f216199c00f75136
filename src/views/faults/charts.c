#include "views/faults/charts.h"

#include "analysis/latency.h"
#include "base/sort.h"
#include "views/bars.h"
#include "views/faults/trials.h"

#include <math.h>

enum { MOST_CURVES = 8, SCALE_WIDTH = 7 };

/* Failures come first, so that the masked part begins at the failure rate. */
static const Outcome STACKED[] = {OUTCOME_SDC,  OUTCOME_CRASH,         OUTCOME_HANG,
                                  OUTCOME_TRAP, OUTCOME_POTENTIAL_DUE, OUTCOME_MASKED};

typedef struct {
    const Table *table;
    Picture *picture;
    size_t count; /* the column of that name */
    BarPart parts[COUNT(STACKED)];
} Rates;

enum { RATE = 1, LOW, HIGH, OUTCOMES }; /* after the count */

/* The caller frees it. */
static Buffer label_of(const Rates *rates, const Cell *cells, Colour *colour)
{
    const Table *table = rates->table;
    Buffer label = {0};
    for (size_t i = 0; i < table->width; i++) {
        if (i >= rates->count && !(table->columns[i].flags & COLUMN_LEADING))
            continue;
        buffer_string(&label, i ? " " : "");
        cell_add_readable(&label, cells[i].tag ? cells[i] : cell_text(TEXT("(unknown)")),
                          table->columns[i].unit, table->trace);
        if (table->columns[i].flags & COLUMN_COLOURED)
            *colour = colour_of_name(table->trace, cell_as_name(cells[i]));
    }
    return label;
}

static void add_rate(void *context, const Cell *cells)
{
    const Rates *rates = context;
    const Cell *figures = cells + rates->count;
    Colour colour = colour_of_series(0);
    Buffer label = label_of(rates, cells, &colour);
    Band *band = picture_add_band(rates->picture, BAND_BAR, buffer_text(&label));
    buffer_free(&label);
    band->colour = colour;
    band->note =
        text_format(&rates->picture->arena, "no rate (%s)", units_count(figures->low).text);
    if (!figures[RATE].tag)
        return;
    band->value = figures[RATE].real;
    band->low = figures[LOW].real;
    band->high = figures[HIGH].real;
    band->note = text_format(&rates->picture->arena, "%s (%s)", units_percent(band->value).text,
                             units_count(figures->low).text);
}

static void add_outcomes(void *context, const Cell *cells)
{
    const Rates *rates = context;
    const Cell *figures = cells + rates->count;
    uint64_t decided = figures->low - figures[OUTCOMES + OUTCOME_NONE].low;
    double shares[COUNT(STACKED)];
    for (size_t i = 0; i < COUNT(STACKED); i++)
        shares[i] = (double)figures[OUTCOMES + STACKED[i]].low / (double)MAX(decided, 1);
    Buffer label = label_of(rates, cells, &(Colour){0});
    Band *band = bars_add_stack(rates->picture, buffer_text(&label), rates->parts, shares, NULL,
                                COUNT(STACKED));
    buffer_free(&label);
    band->note =
        decided ? text_format(&rates->picture->arena, "%s of %s fail",
                              units_percent(figures[RATE].real).text, units_count(decided).text)
                : TEXT("no outcomes");
}

void charts_draw_rates(Table *table, Picture *picture)
{
    const Trace *trace = table->trace;
    Rates rates = {table, picture, (size_t)table_column(table, "count")};
    bool stacked = table_column(table, "failure_rate") >= 0;
    for (size_t i = 0; stacked && i < COUNT(STACKED); i++)
        if (outcome_is_possible(trace, STACKED[i]))
            rates.parts[i] =
                bars_add_part(picture, text_of(outcome_text(STACKED[i])),
                              colour_of_name(trace, outcome_name(trace, STACKED[i])), TEXT(""));
    bars_each_row(table, picture, stacked ? add_outcomes : add_rate, &rates);
    bars_lay_out(picture);
    bars_scale(picture, stacked ? 1 : bars_largest(table, rates.count + HIGH), UNIT_SHARE);
    picture->note = text_trim(text_format(&picture->arena, "%.*s %s", WHOLE(picture->note),
                                          stacked ? "" : table->notes.at[0].at));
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

/* A height of 0 draws it over the curve before. */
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
    band->height = height;
    band->colour = colour_of_series(index);
    band->top = TEXT("100%");
    band->bottom = TEXT("0%");
    band->quarters = QUARTERS;
}

/* The commonest is first in the legend, and is drawn last, so that no other hides it. */
static void add_curves(const Latencies *latencies, size_t height)
{
    Picture *picture = latencies->picture;
    Keyed order[MOST_CURVES];
    size_t count = latencies->count;
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){-(int64_t)latencies->drawn[i]->latencies.count, i};
    sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) {
        add_curve(latencies, order[count - 1 - i].item, i ? 0 : height);
        *PUSH(picture->legend) =
            (Swatch){NO_NAME, colour_of_series(order[i].item),
                     title_of(picture, latencies->drawn[order[i].item]), TEXT("")};
    }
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
    add_curves(latencies, CLAMP(room, 2, TALLEST_CURVES + 1) - 1);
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
