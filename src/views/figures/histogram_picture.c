#include "views/figures/histogram_picture.h"

#include "trace/main_type.h"
#include "views/heat.h"
#include "views/scale.h"

#include <math.h>

enum { LOWEST_SUM = 3, TALLEST_SUM = 12 };

static Time edge_of(const Heat *heat, size_t column)
{
    const Bins *bins = heat->table->own;
    return bins->histogram.edges.at[heat_first(&heat->across, column)];
}

static HeatCell column_sum(const Heat *heat, size_t column)
{
    HeatCell sum = {0};
    double most = -1;
    for (size_t part = 0; part < heat->down.parts; part++) {
        const HeatCell *cell = heat_cell(heat, part, column);
        sum = (HeatCell){sum.count + cell->count, sum.amount + cell->amount,
                         sum.weighted + cell->weighted, sum.weight + cell->weight, sum.row};
        if (cell->count > 0 && cell->amount > most) {
            most = cell->amount;
            sum.row = cell->row;
        }
    }
    return sum;
}

/* The time of all rows together, if they leave room for it. */
static void add_sum(const Heat *heat, Picture *picture)
{
    size_t used = 0;
    EACH (band, picture->bands)
        used += band->height;
    size_t left = picture->height - MIN(used, picture->height);
    if (!used || picture->bands.count < heat->down.parts || picture->halved ||
        (picture->scrolls && left < LOWEST_SUM))
        return;
    double most = 1;
    for (size_t column = 0; column < heat->across.parts; column++)
        most = fmax(most, column_sum(heat, column).amount);
    double nanoseconds = cell_as_real(cell_time(picture->trace, 1)),
           top = scale_top(most * nanoseconds * HEADROOM, UNIT_SPAN);
    Band *band = picture_add_band(picture, BAND_AREA, TEXT("all"));
    for (size_t column = 0; column < heat->across.parts; column++)
        band->levels[column] = (float)(column_sum(heat, column).amount * nanoseconds / top);
    band->height = picture->scrolls ? MIN(left, TALLEST_SUM) : LOWEST_SUM + 1;
    band->colour = colour_of_series(0);
    scale_label(picture, band, 0, top, UNIT_SPAN);
}

static void add_scale(const Heat *heat, Picture *picture)
{
    const Table *table = heat->table;
    if (!heat->value_column) {
        picture->hottest = text_format(&picture->arena, "%s in total (square-root scale)",
                                       units_time((Wide)heat->most, picture->trace->decimals).text);
        return;
    }
    const char *name = table->columns[heat->value_column].name;
    picture->subtitle = text_format(&picture->arena, "coloured by %s", name);
    if (isnan(heat->low)) {
        picture->note = text_format(&picture->arena, "No state here has a value for %s.", name);
        return;
    }
    picture->coldest =
        text_format(&picture->arena, "%s %.3g%s", name, heat->low, heat->below ? " or less" : "");
    picture->hottest =
        text_format(&picture->arena, "%.3g%s", heat->high, heat->above ? " or more" : "");
}

/* Every digit, since the bins of a zoomed histogram may differ only in their last. */
static Text edge_text(Time edge, int decimals, Arena *arena)
{
    Label exact = units_time_exact(edge, decimals);
    size_t digits = strspn(exact.text, "0123456789.");
    return edge ? text_format(arena, "%.*s %s", (int)digits, exact.text, exact.text + digits)
                : TEXT("0");
}

static bool is_idle(const Table *table, const Cell *row)
{
    return trace_role(table->trace, cell_as_name(row[BIN_NAME])) == ROLE_IDLE;
}

/* NULL unless it passes the filters. */
static const Cell *shown_row(const Table *table, size_t row)
{
    return mask_has(&table->partitions.at[0].mask, row) ? table->cells.at + row * table->width
                                                        : NULL;
}

/* Totals are never added across types, so it draws the first of which any row passes the filters.
 * Returns whether that leaves others out. */
static bool choose_type(const Table *table, Bins *bins)
{
    const Trace *trace = table->trace;
    Dict passing = {0};
    for (size_t row = 0;
         row < bins->histogram.entries.count && row * table->width < table->cells.count; row++)
        if (shown_row(table, row))
            dict_put(&passing, 0, KEY(bins->histogram.entries.at[row].type));
    TypeId best = NO_TYPE;
    for (TypeId id = 0; id < trace_type_count(trace); id++)
        if (trace_type(trace, id)->kind == KIND_STATE &&
            dict_find(&passing, 0, KEY(trace_type(trace, id)->name)) &&
            main_type_prefers(trace, id, best))
            best = id;
    bins->drawn_type = best == NO_TYPE ? NO_NAME : trace_type(trace, best)->name;
    bool several = passing.count > 1;
    dict_free(&passing);
    return several;
}

static bool is_of_other_type(const Table *table, const Cell *row)
{
    return cell_as_name(row[BIN_TYPE]) != ((const Bins *)table->own)->drawn_type;
}

static bool is_idle_or_of_other_type(const Table *table, const Cell *row)
{
    return is_idle(table, row) || is_of_other_type(table, row);
}

/* A few long idle states would take the whole scale, so they are drawn only if they are asked for,
 * or are all there is. */
static bool hides_idle(const Scope *scope, const Table *table)
{
    bool idle = false, others = false;
    for (size_t row = 0; row * table->width < table->cells.count && !(idle && others); row++)
        if (shown_row(table, row) && !is_of_other_type(table, shown_row(table, row)))
            *(is_idle(table, shown_row(table, row)) ? &idle : &others) = true;
    return idle && others && !scope->request.match && !scope->request.where;
}

static void add_words(const Heat *heat, Picture *picture, bool counted)
{
    const Bins *bins = heat->table->own;
    picture->title = TEXT("Time in states, by their duration");
    picture->subtitle = bins->wishes.linear || bins->wishes.count || bins->wishes.to
                            ? TEXT("")
                            : TEXT("bins are finer where the time is");
    picture->axis_title = TEXT("Duration");
    if (bins->has_other_types)
        picture->title =
            text_format(&picture->arena, "Time in states of type %s, by their duration",
                        trace_text(picture->trace, bins->drawn_type).at);
    if (heat->leaves_out == is_idle_or_of_other_type)
        picture->note = text_trim(
            text_format(&picture->arena, "%.*s Idle states are drawn only if a filter names them.",
                        WHOLE(picture->note)));
    if (heat->table->count)
        add_scale(heat, picture);
    else
        picture->note = bins->wishes.to ? TEXT("No state has such a duration here.")
                                        : TEXT("No state is selected here.");
    if (counted && heat->table->count)
        picture->subtitle =
            text_format(&picture->arena, "figures count the states%s%.*s",
                        picture->subtitle.size ? "; " : "", WHOLE(picture->subtitle));
}

bool histogram_draw(Scope *scope, Table *table, Picture *picture)
{
    Bins *bins = table->own;
    const BinEdges *edges = &bins->histogram.edges;
    if (!bins->drawn_type)
        bins->has_other_types = choose_type(table, bins);
    Heat plan = {{bins->split ? BIN_TYPE + (size_t)bins->split : BIN_NAME},
                 {BIN_FROM},
                 BIN_COUNT,
                 BIN_TOTAL,
                 bins->value_column,
                 .rooted = true,
                 .ranked = !bins->split,
                 .leaves_out =
                     hides_idle(scope, table) ? is_idle_or_of_other_type : is_of_other_type,
                 .spare_rows = MAX(picture->height / 4, LOWEST_SUM)};
    for (size_t bin = 0; bin + 1 < edges->count; bin++)
        *PUSH(plan.across.keys) = cell_time(scope->trace, edges->at[bin]);
    picture->rows_title = bins->split == SPLIT_BY_RANK ? TEXT("rank  ") : TEXT("");
    const Heat *heat = heat_draw(plan, table, picture);
    bool counted = heat_add_figures(heat, picture, false, UNIT_COUNT);
    add_sum(heat, picture);
    for (size_t part = 0; part < heat->across.parts; part++) {
        picture_add_tick(
            picture, (double)part / (double)heat->across.parts,
            edge_text(edge_of(heat, part), scope->trace->decimals, &picture->arena).at);
        if (picture->sought && edge_of(heat, part) <= picture->sought)
            picture->first_column = part;
    }
    add_words(heat, picture, counted);
    return true;
}

const char *histogram_condition(const Trace *trace, const char *others, Time from, Time to,
                                Arena *arena)
{
    return text_format(arena, "%s%sduration >= %s and duration < %s", others ? others : "",
                       others ? " and " : "", units_time_exact(from, trace->decimals).text,
                       units_time_exact(to, trace->decimals).text)
        .at;
}

/* The timeline shows only the cell's states, with the cursor on a long one. */
static Target target_of(const Heat *heat, const HeatCell *cell, const char *where)
{
    const Bins *bins = heat->table->own;
    const HistogramEntry *entry = &bins->histogram.entries.at[cell->row];
    return (Target){.view = "timeline",
                    .has_lane = true,
                    .has_time = true,
                    .lane = entry->lane,
                    .time = entry->start,
                    .end = entry->start + entry->duration,
                    .type = trace_text(heat->table->trace, entry->type).at,
                    .where = where};
}

void histogram_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                       Inspection *inspection)
{
    Arena *arena = row->arena;
    const Heat *heat = picture->own;
    const Trace *trace = row->table->trace;
    bool all = band >= heat->down.parts;
    HeatCell cell = all ? column_sum(heat, column) : *heat_cell(heat, band, column);
    Time from = edge_of(heat, column), to = edge_of(heat, column + 1);
    Buffer text = {0};
    buffer_format(
        &text, "%s%s, from %s to %s: ", !all && heat->down.column == BIN_RANK ? "rank " : "",
        all ? "all" : heat_describe(heat, &heat->down, band, arena).at,
        edge_text(from, trace->decimals, arena).at, edge_text(to, trace->decimals, arena).at);
    if (cell.count > 0)
        buffer_format(&text, "%s state%s, %s", units_count((Wide)cell.count).text,
                      (Wide)cell.count == 1 ? "" : "s",
                      units_time((Wide)cell.amount, trace->decimals).text);
    else
        buffer_string(&text, "no state");
    if (cell.weight > 0)
        buffer_format(&text, ", %s %.3g", heat->table->columns[heat->value_column].name,
                      cell.weighted / cell.weight);
    inspection->text = text_keep(arena, buffer_text(&text));
    buffer_free(&text);
    const char *others = all ? NULL : heat_condition(heat, &heat->down, band, arena);
    if (cell.count > 0)
        inspection->target =
            target_of(heat, &cell, histogram_condition(trace, others, from, to, arena));
}

static Time round_out(Time edge, Time width, bool up)
{
    Time step = units_round_step(MIN(edge, width) / 10 + 1);
    return edge - edge % step + (up && edge % step ? step : 0);
}

/* In, it keeps the quarter of the columns that is around the cursor. Out, it triples the range: as
 * a ratio if it is wide. */
const char *histogram_zoom(const Picture *picture, size_t column, int direction, Arena *arena,
                           Time *sought)
{
    const Heat *heat = picture->own;
    const Bins *bins = heat->table->own;
    size_t parts = heat->across.parts, reach = parts / 8;
    Time from = edge_of(heat, direction > 0 ? column - MIN(column, reach) : 0),
         to = edge_of(heat, direction > 0 ? MIN(column + 1 + reach, parts) : parts);
    *sought =
        MAX(edge_of(heat, column) + (edge_of(heat, column + 1) - edge_of(heat, column)) / 2, 1);
    if (direction < 0) {
        double ratio = from ? (double)to / (double)from : 10, width = (double)(to - from);
        double low = ratio < 2 ? (double)from - width : (double)from / ratio,
               high = fmin(ratio < 2 ? (double)to + width : (double)to * ratio,
                           (double)TIME_LIMIT / 2);
        from = round_out((Time)low, (Time)(high - low), false);
        to = round_out((Time)high, (Time)(high - low), true);
        if (!bins->wishes.to || (from <= bins->histogram.shortest && to > bins->histogram.longest))
            return NULL;
    }
    int decimals = picture->trace->decimals;
    return text_format(arena, "%s..%s", units_time_exact(from, decimals).text,
                       units_time_exact(MIN(to, TIME_LIMIT), decimals).text)
        .at;
}
