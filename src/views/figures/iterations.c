/* The iterations view: a row for each turn of the main loop, and a picture of their lengths. */
#include "analysis/iterations.h"

#include "analysis/iteration_load.h"
#include "views/scale.h"
#include "views/view.h"

#include <math.h>

enum { NUMBER, START, END, DURATION, PARALLEL, BALANCE, SLOWEST };
enum { PRINTED_ROWS = 8, TALLEST = 28, LABEL_WIDTH = 8, TICK_WIDTH = 8 };

static const Column COLUMNS[] = {
    [NUMBER] = {"iteration", UNIT_NUMBER},
    [START] = {"start_ns", UNIT_INSTANT, COLUMN_REDUNDANT, .role = HOLDS_START},
    [END] = {"end_ns", UNIT_INSTANT, COLUMN_REDUNDANT, .role = HOLDS_END},
    [DURATION] = {"duration_ns", UNIT_SPAN, COLUMN_SUMMED, .role = HOLDS_DURATION},
    [PARALLEL] = {"parallel_efficiency", UNIT_SHARE, COLUMN_NEEDED},
    [BALANCE] = {"load_balance", UNIT_SHARE, COLUMN_NEEDED},
    [SLOWEST] = {"slowest_rank", UNIT_NUMBER},
};

/* Those in the window, with the first counted from 0. */
typedef struct {
    const Time *edges;
    size_t first, count;
    LaneId *slowest;
    double *useful; /* the parallel efficiency of each, or NaN */
} Shown;

static Shown overlapping(const Iterations *iterations, Window window)
{
    size_t first = 0;
    while (first < iterations->count &&
           !window_overlaps(window, iterations->edges[first], iterations->edges[first + 1]))
        first++;
    size_t end = first;
    while (end < iterations->count &&
           window_overlaps(window, iterations->edges[end], iterations->edges[end + 1]))
        end++;
    return (Shown){iterations->edges + first, first, end - first};
}

static void add_rows(Table *table, Shown *shown, const IterationLoad *loads)
{
    const Trace *trace = table->trace;
    shown->slowest = arena_get(&table->arena, shown->count * sizeof *shown->slowest);
    shown->useful = arena_get(&table->arena, shown->count * sizeof *shown->useful);
    for (size_t i = 0; i < shown->count; i++) {
        Cell *row = table_add_row(table);
        row[NUMBER] = cell_number(shown->first + i + 1);
        row[START] = cell_time(trace, shown->edges[i]);
        row[END] = cell_time(trace, shown->edges[i + 1]);
        row[DURATION] = cell_time(trace, shown->edges[i + 1] - shown->edges[i]);
        shown->slowest[i] = loads && loads[i].known ? loads[i].slowest : NO_LANE;
        shown->useful[i] = loads && loads[i].known ? loads[i].parallel : NAN;
        if (shown->slowest[i] == NO_LANE)
            continue;
        row[PARALLEL] = cell_real(loads[i].parallel);
        row[BALANCE] = cell_real(loads[i].balance);
        row[SLOWEST] = cell_rank(trace, loads[i].slowest);
    }
}

static void add_notes(Table *table, const Iterations *iterations)
{
    const Trace *trace = table->trace;
    table_note(table, "%s iteration%s of %s on average, marked by %s.%s",
               units_count(iterations->count).text, iterations->count == 1 ? "" : "s",
               units_time((iterations->edges[iterations->count] - iterations->edges[0]) /
                              (Time)iterations->count,
                          trace->decimals)
                   .text,
               iterations->marker,
               iterations->asked ? "" : " --iteration NAME chooses another marker.");
    if (scope_lacks_time(trace))
        table_note(table, "They are counted from the start of the time that was kept.");
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    const Iterations *iterations = scope_iterations(scope);
    if (!iterations)
        return false;
    Shown *shown = table->own = arena_get(&table->arena, sizeof *shown);
    *shown = overlapping(iterations, scope->selection.window);
    UsefulTracks useful;
    Error lack = {0};
    IterationLoad *loads = useful_find(&useful, scope->trace, &scope->selection, scope->work, &lack)
                               ? iteration_loads(&useful, shown->edges, shown->count, scope->work)
                               : NULL;
    if (loads)
        iteration_loads_blame(loads, shown->edges, shown->count, scope->trace, &scope->selection,
                              scope->work);
    add_rows(table, shown, loads);
    add_notes(table, iterations);
    if (!loads)
        table_note(table, "Their efficiency is not known: %s.", lack.message);
    free(loads);
    useful_free(&useful);
    return true;
}

/* A column has a part of one iteration, or the longest of several, so that a stall stands out. */
static size_t iteration_at(const Shown *shown, size_t column, size_t columns)
{
    size_t longest = column * shown->count / columns;
    for (size_t i = longest; i < (column + 1) * shown->count / columns; i++)
        if (shown->edges[i + 1] - shown->edges[i] >
            shown->edges[longest + 1] - shown->edges[longest])
            longest = i;
    return longest;
}

static void add_ticks(Picture *picture, const Shown *shown)
{
    size_t step = (size_t)units_round_step(
        (Time)((shown->count * TICK_WIDTH + picture->columns - 1) / MAX(picture->columns, 1)));
    for (size_t number = (shown->first / step + 1) * step; number <= shown->first + shown->count;
         number += step)
        picture_add_tick(picture, (double)(number - shown->first - 1) / (double)shown->count,
                         units_count(number).text);
}

static double length_of(const Trace *trace, const Shown *shown, size_t i)
{
    return cell_as_real(cell_time(trace, shown->edges[i + 1] - shown->edges[i]));
}

static void add_band(Picture *picture, const Shown *shown)
{
    enum { GAPS_FROM = 3 }; /* columns for each bar */
    double longest = 0;
    bool judged = false;
    for (size_t i = 0; i < shown->count; i++) {
        longest = fmax(longest, length_of(picture->trace, shown, i));
        judged |= !isnan(shown->useful[i]);
    }
    double top = scale_top(longest, UNIT_SPAN);
    Band *band = picture_add_band(picture, BAND_AREA, TEXT(""));
    band->height = picture->scrolls ? CLAMP(picture->height, 1, TALLEST) : PRINTED_ROWS;
    band->colour = colour_of_series(judged ? 1 : 0);
    band->low_colour = colour_of_series(0);
    band->lows = judged ? scale_levels_new(picture) : NULL;
    scale_label(picture, band, 0, top, UNIT_SPAN);
    for (size_t column = 0; column < picture->columns; column++) {
        size_t i = iteration_at(shown, column, picture->columns);
        if (shown->count * GAPS_FROM <= picture->columns &&
            (column + 1) * shown->count / picture->columns > i)
            continue;
        band->levels[column] = (float)(length_of(picture->trace, shown, i) / top);
        if (band->lows)
            band->lows[column] = band->levels[column] * (float)shown->useful[i];
    }
    if (!judged)
        return;
    *PUSH(picture->legend) =
        (Swatch){NO_NAME, band->low_colour, TEXT("useful, on the average lane")};
    *PUSH(picture->legend) = (Swatch){NO_NAME, band->colour, TEXT("lost")};
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)scope;
    const Shown *shown = table->own;
    picture->title = TEXT("Length of each iteration");
    picture->axis_title = TEXT("Iteration");
    picture_lay_out(picture, LABEL_WIDTH, SIZE_MAX);
    if (!shown || !shown->count || !picture->columns) {
        picture->note = shown || !table->notes.count ? TEXT("No iteration lies in this window.")
                                                     : table->notes.at[0];
        return true;
    }
    add_band(picture, shown);
    add_ticks(picture, shown);
    return true;
}

static Target target_of(const Row *row, size_t i)
{
    const Shown *shown = row->table->own;
    return (Target){.view = "timeline",
                    .has_lane = shown->slowest[i] != NO_LANE,
                    .lane = shown->slowest[i],
                    .has_time = true,
                    .time = shown->edges[i],
                    .end = shown->edges[i + 1],
                    .period = text_format(row->arena, "iteration:%zu", shown->first + i + 1).at};
}

static void open_iteration(const Row *row, Target *target)
{
    const Shown *shown = row->table->own;
    *target = target_of(row, row->cells[NUMBER].low - shown->first - 1);
}

static void inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                    Inspection *inspection)
{
    (void)band;
    const Shown *shown = row->table->own;
    size_t i = iteration_at(shown, column, picture->columns);
    inspection->text = text_format(
        row->arena, "Iteration %s takes %s", units_count(shown->first + i + 1).text,
        units_time(shown->edges[i + 1] - shown->edges[i], row->table->trace->decimals).text);
    if (!isnan(shown->useful[i]))
        inspection->text = text_format(row->arena, "%s, of which %s is useful", inspection->text.at,
                                       units_percent(shown->useful[i]).text);
    inspection->target = target_of(row, i);
}

const View ITERATIONS_VIEW = {
    .name = "iterations",
    .title = "Iterations",
    .purpose = "the turns of the main loop, with the length and the efficiency of each",
    .kind = KIND_CONTAINER,
    .layout = LAYOUT_BOTH,
    .has = trace_has_states,
    .table = make_table,
    .picture = make_picture,
    .open = open_iteration,
    .inspect = inspect,
};
