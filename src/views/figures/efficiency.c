/* The efficiency view: the POP metrics, and a picture of useful time over the window. */
#include "views/figures/efficiency.h"

#include "views/figures/waits.h"
#include "views/scale.h"

#include <math.h>

enum { PRINTED_ROWS = 8, TALLEST = 28, METRICS = 3 };

typedef enum { OF_ALL, OF_MPI, OF_THREADS, OF_HOSTS, OF_DEVICES } Family;

/* Three for each family. */
static const char NAMES[] =
    "parallel_efficiency load_balance communication_efficiency "
    "mpi_parallel_efficiency mpi_load_balance mpi_communication_efficiency "
    "openmp_parallel_efficiency openmp_load_balance openmp_communication_efficiency "
    "host_parallel_efficiency host_load_balance host_communication_efficiency "
    "gpu_parallel_efficiency gpu_load_balance gpu_communication_efficiency";

static const Column COLUMNS[] = {
    {"metric", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_FIGURES, NAMES},
    {"value", UNIT_SHARE, COLUMN_BAR | COLUMN_NEEDED | COLUMN_OF_WHOLE}};

static void add_factors(Table *table, Family family, const Factors *factors)
{
    Text names = text_of(NAMES);
    for (size_t i = 0; i < (size_t)family * METRICS; i++)
        text_word(&names);
    for (size_t i = 0; i < METRICS; i++) {
        Cell *row = table_add_row(table);
        row[0] = cell_text(text_word(&names));
        row[1] = factors ? cell_real(i == 0   ? factors->parallel
                                     : i == 1 ? factors->balance
                                              : factors->communication)
                         : NO_CELL;
    }
}

static void add_families(Table *table, const Efficiency *efficiency)
{
    if (efficiency->has_mpi)
        add_factors(table, OF_MPI, &efficiency->mpi);
    if (efficiency->has_mpi && efficiency->threaded)
        add_factors(table, OF_THREADS, &efficiency->threads);
    if (efficiency->useful.hosts == efficiency->useful.tracks.count)
        return;
    Factors hosts = efficiency_side(efficiency, false).all,
            devices = efficiency_side(efficiency, true).all;
    if (efficiency->useful.hosts)
        add_factors(table, OF_HOSTS, &hosts);
    add_factors(table, OF_DEVICES, &devices);
}

static const char *judged_text(Table *table, const UsefulTracks *useful)
{
    size_t devices = useful->tracks.count - useful->hosts;
    const char *hosts = text_keep(&table->arena, text_of(units_count(useful->hosts).text)).at;
    if (useful->by_cpu)
        return text_format(&table->arena, "%s CPUs on which the threads take turns", hosts).at;
    if (devices)
        return text_format(&table->arena,
                           "%s host lane%s and %zu device%s, whose streams count together", hosts,
                           useful->hosts == 1 ? "" : "s", devices, devices == 1 ? "" : "s")
            .at;
    bool workers = useful->trace->lanes.at[useful->tracks.at[0]->lane].duty == DUTY_WORKER;
    return text_format(&table->arena, "%s lane%s that %s", hosts, useful->hosts == 1 ? "" : "s",
                       workers              ? "can run tasks"
                       : useful->hosts == 1 ? "has any"
                                            : "have any")
        .at;
}

static void add_notes(const Scope *scope, Table *table, const Efficiency *efficiency)
{
    const Trace *trace = scope->trace;
    const UsefulTracks *useful = &efficiency->useful;
    table_note(table, "Useful time is %s (type %s), averaged over the %s.",
               useful->outside_mpi ? "the time outside MPI calls"
                                   : "the time in the producer's computing states",
               trace_text(trace, trace_type(trace, useful->type)->name).at,
               judged_text(table, useful));
    Text left_out = efficiency_view_left_out(efficiency, scope->selection.window, &table->arena);
    if (left_out.size)
        table_note(table, "%s", left_out.at);
    if (trace_type(trace, useful->type)->hides_waiting)
        table_note(table, "The tracer records no MPI_Probe, so waiting in one counts as useful.");
    if (trace_is_debug_log(trace))
        table_note(table, "Logging slows the calls that it logs, and each process has its own "
                          "clock, so these figures are rough.");
}

Text efficiency_view_left_out(const Efficiency *efficiency, Window window, Arena *arena)
{
    const Trace *trace = efficiency->useful.trace;
    double off = 1 - efficiency->length / (double)(window.to - window.from);
    Buffer text = {0};
    if (off > 0)
        buffer_format(&text, " Tracing is off for %s of the time, which the figures leave out.",
                      units_percent(off).text);
    if (efficiency->untraced)
        buffer_format(&text, " Lanes on which tracing is off throughout are left out: %s.",
                      units_count(efficiency->untraced).text);
    if (trace->lacks_bursts)
        buffer_string(&text,
                      " Burst mode records no short bursts, so useful time is at least this.");
    Text kept = text_keep(arena, text_trim(buffer_text(&text)));
    buffer_free(&text);
    return kept;
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Efficiency efficiency;
    bool known =
        efficiency_of(&efficiency, scope->trace, &scope->selection, scope->work, scope->error);
    add_factors(table, OF_ALL, known ? &efficiency.all : NULL);
    if (known) {
        add_families(table, &efficiency);
        add_notes(scope, table, &efficiency);
    }
    efficiency_free(&efficiency);
    return known;
}

static void add_strip(Scope *scope, Picture *picture, const UsefulTracks *useful, const char *label,
                      size_t strips)
{
    Colour colour = colour_of_series(picture->bands.count);
    Band *band = picture_add_band(picture, BAND_AREA, text_of(label));
    band->height = picture->scrolls ? CLAMP(picture->height / strips, 1, TALLEST) : PRINTED_ROWS;
    scale_label(picture, band, 0, 1, UNIT_SHARE);
    band->colour = colour;
    if (useful->tracks.count)
        useful_over_time(useful, scope->selection.window, picture->columns, SIZE_MAX, scope->work,
                         band->levels);
    band->highs = scale_levels_new(picture);
    for (size_t column = 0; column < picture->columns; column++)
        band->highs[column] = isnan(band->levels[column]) ? NAN : 1;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    UsefulTracks useful = {0};
    bool known = !table->unavailable &&
                 useful_find(&useful, scope->trace, &scope->selection, scope->work, scope->error);
    picture->title = TEXT("Parallel efficiency over time");
    picture_lay_out(picture, strlen("useful"), SIZE_MAX);
    picture_time_axis(picture, scope->selection.window);
    if (known && useful.hosts && useful.hosts < useful.tracks.count) {
        UsefulTracks hosts = useful_side(&useful, false), devices = useful_side(&useful, true);
        add_strip(scope, picture, &hosts, "CPUs", 2);
        add_strip(scope, picture, &devices, "GPUs", 2);
    } else {
        add_strip(scope, picture, known ? &useful : &(UsefulTracks){0}, "useful", 1);
    }
    if (known)
        picture->note =
            TEXT("Parallel efficiency is the useful share of all time: load balance "
                 "(mean over most) times communication efficiency (the busiest lane's share).");
    useful_free(&useful);
    return known || table->unavailable;
}

static void inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                    Inspection *inspection)
{
    Window window = row->scope->selection.window;
    Time from = window_part(window, column, picture->columns),
         to = window_part(window, column + 1, picture->columns);
    double share = picture->bands.at[band].levels[column];
    if (isnan(share))
        return;
    inspection->text = text_format(
        row->arena, "%s useful in the %s from %s", units_percent(share).text,
        units_time(to - from, picture->trace->decimals).text,
        units_instant(from, picture->trace->decimals, to - from, MAX(-window.from, window.to))
            .text);
    inspection->target = (Target){.view = "timeline", .has_time = true, .time = from, .end = to};
}

static void open_metric(const Row *row, Target *target)
{
    bool balance = text_ends(cell_as_text(row_cell(row, "metric")), "balance");
    *target = (Target){.view = "profile", .by = balance ? "lane" : NULL};
}

const View EFFICIENCY_VIEW = {
    .name = "efficiency",
    .title = "Efficiency",
    .purpose = "parallel efficiency, load balance and communication efficiency",
    .kind = KIND_CONTAINER,
    .layout = LAYOUT_BOTH,
    .has = trace_has_states,
    .judges_run = true,
    .table = make_table,
    .picture = make_picture,
    .inspect = inspect,
    .open = open_metric,
};
