/* The efficiency view: the POP metrics, and a picture of useful time over the window. */
#include "analysis/efficiency.h"
#include "views/figures/waits.h"

enum { STRIP_ROWS = 8, METRICS = 3 };

/* Three for each family: of all lanes, of MPI and of the threads. */
static const char NAMES[] = "parallel_efficiency load_balance communication_efficiency "
                            "mpi_parallel_efficiency mpi_load_balance mpi_communication_efficiency "
                            "openmp_parallel_efficiency openmp_load_balance "
                            "openmp_communication_efficiency";

static const Column COLUMNS[] = {{"metric", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_FIGURES, NAMES},
                                 {"value", UNIT_SHARE, COLUMN_BAR | COLUMN_NEEDED}};

static const char *useful_description(const UsefulTracks *useful)
{
    return useful->outside_mpi ? "the time outside MPI calls"
                               : "the time in the producer's computing states";
}

static void add_factors(Table *table, size_t family, const Factors *factors)
{
    Text names = text_of(NAMES);
    for (size_t i = 0; i < family * METRICS; i++)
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

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Efficiency efficiency;
    bool known =
        efficiency_of(&efficiency, scope->trace, &scope->selection, scope->work, scope->error);
    add_factors(table, 0, known ? &efficiency.all : NULL);
    if (known && efficiency.hybrid) {
        add_factors(table, 1, &efficiency.mpi);
        add_factors(table, 2, &efficiency.threads);
    }
    if (known) {
        const Track *first = efficiency.useful.tracks.at[0];
        table_note(table, "Useful time is %s (type %s), averaged over the %s lanes that have any.",
                   useful_description(&efficiency.useful),
                   trace_text(scope->trace, trace_type(scope->trace, first->type)->name).at,
                   units_count(efficiency.useful.tracks.count).text);
    }
    if (known && trace_is_debug_log(scope->trace))
        table_note(table, "Logging slows the calls that it logs, and each process has its own "
                          "clock, so these figures are rough.");
    efficiency_free(&efficiency);
    return known;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    UsefulTracks useful = {0};
    bool known = !table->unavailable &&
                 useful_find(&useful, scope->trace, &scope->selection, scope->work, scope->error);
    picture->title = TEXT("Parallel efficiency over time");
    picture_lay_out(picture, strlen("useful"), SIZE_MAX);
    picture_time_axis(picture, scope->selection.window);
    Band *band = picture_add_band(picture, BAND_AREA, TEXT("useful"));
    band->height = CLAMP(picture->height, 1, STRIP_ROWS);
    band->top = TEXT("100%");
    band->bottom = TEXT("0%");
    band->colour = colour_of_series(0);
    if (known)
        useful_over_time(&useful, scope->selection.window, picture->columns, SIZE_MAX, scope->work,
                         band->levels);
    useful_free(&useful);
    return known || table->unavailable;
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
    .table = make_table,
    .picture = make_picture,
    .open = open_metric,
};
