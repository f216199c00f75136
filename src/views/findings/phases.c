/* The phases view: the code that the bursts run, and what its imbalance costs. */
#include "analysis/diagnosis/phase_sums.h"
#include "query/expression.h"
#include "trace/symbol.h"
#include "views/bars.h"
#include "views/view.h"

#include <math.h>

enum { PHASE, FILE_NAME, LINE, BURSTS, TOTAL, SHARE, BALANCE, SLOWEST, LOSS, IPC, BARRIER, RANK };

static const Column COLUMNS[] = {
    {"phase", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"file", UNIT_TEXT, COLUMN_TAIL | COLUMN_OPTIONAL | COLUMN_REDUNDANT},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_SPARSE | COLUMN_REDUNDANT},
    {"count", UNIT_COUNT, COLUMN_REDUNDANT},
    {"total_ns", UNIT_SPAN, COLUMN_REDUNDANT},
    {"share", UNIT_SHARE},
    {"load_balance", UNIT_SHARE},
    {"slowest_rank", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"loss_ns", UNIT_SPAN, COLUMN_BAR},
    {"ipc", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"barrier_ns", UNIT_SPAN, COLUMN_OPTIONAL},
    {"rank", UNIT_NUMBER, COLUMN_LEADING, .role = HOLDS_RANK},
};

static void add_row(const Scope *scope, Table *table, const PhaseSum *sum, bool by_rank,
                    bool has_barriers)
{
    const Trace *trace = scope->trace;
    Window window = scope->selection.window;
    double mean = (double)sum->total / (double)sum->lanes;
    Cell *row = table_add_row(table);
    row[PHASE] = cell_name(trace, sum->code.name);
    if (sum->code.site) {
        row[FILE_NAME] = cell_name(trace, trace->sites.at[sum->code.site].file);
        row[LINE] = cell_number(trace->sites.at[sum->code.site].line);
    }
    row[BURSTS] = cell_number(sum->count);
    row[TOTAL] = cell_time(trace, sum->total);
    row[SHARE] = cell_real(mean / (double)(window.to - window.from));
    if (!by_rank || sum->lanes > 1)
        row[BALANCE] = cell_real(MIN(mean / (double)sum->most, 1));
    if (!by_rank)
        row[SLOWEST] = cell_rank(trace, sum->slowest);
    row[LOSS] = cell_time(trace, (Wide)round(sum->loss));
    row[IPC] =
        sum->effort.cycles > 0 ? cell_real(sum->effort.instructions / sum->effort.cycles) : NO_CELL;
    row[BARRIER] = has_barriers ? cell_time(trace, sum->barrier) : NO_CELL;
    if (by_rank)
        row[RANK] = cell_rank(trace, sum->lane);
}

static bool make_table(Scope *scope, Table *table)
{
    size_t by_rank;
    if (!scope_key(scope, "phase rank", &by_rank))
        return false;
    if (by_rank && !scope->trace->ranks)
        return FAIL(scope->error, ERROR_USAGE,
                    "this trace has no ranks; use profile --type Phase --by lane");
    table_add_columns(table, COLUMNS, RANK + by_rank);
    PhaseSums sums;
    bool made =
        phase_sums_of(&sums, scope->trace, &scope->selection, by_rank, scope->work, scope->error);
    for (size_t i = 0; made && i < sums.all.count && !work_stopped(scope->work); i++)
        add_row(scope, table, &sums.all.at[i], by_rank, sums.has_barriers);
    if (made)
        table_note(table,
                   sums.has_waits
                       ? "The loss is the waiting that a phase causes, at MPI calls and at the "
                         "barriers and locks of threads."
                       : "The trace has no waits, so the loss is what the lanes lack of the "
                         "slowest one's time in the phase.");
    if (made && sums.polls)
        table_note(table, "The short pauses between failed tests count as waiting here, and as "
                          "computing in the profile.");
    free(sums.all.at);
    return made;
}

typedef struct {
    Picture *picture;
    BarPart parts[2];
} Stacks;

/* The slowest lane's time in the phase, as a share of the window. */
static double longest_share(const Cell *cells)
{
    return cells[BALANCE].tag ? cell_as_real(cells[SHARE]) / cell_as_real(cells[BALANCE]) : 0;
}

static void add_stack(void *context, const Cell *cells)
{
    const Stacks *stacks = context;
    Picture *picture = stacks->picture;
    double mean = cell_as_real(cells[SHARE]);
    Band *band = bars_add_stack(
        picture, symbol_shown(picture->trace, cell_as_name(cells[PHASE]), &picture->arena),
        stacks->parts, (double[]){mean, longest_share(cells) - mean}, NULL, COUNT(stacks->parts));
    if (cells[SLOWEST].tag)
        band->note = text_format(&picture->arena, "rank %lu", (unsigned long)cells[SLOWEST].low);
}

static bool is_by_phase(const Table *table)
{
    return table->width == RANK;
}

/* A long list of phases is mostly of tiny ones, and is better off with the whole screen. */
static bool has_few_phases(const Table *table)
{
    enum { FEW = 16 };
    return is_by_phase(table) && table->count <= FEW;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)scope;
    if (!is_by_phase(table)) {
        bars_of_table(table, picture);
        return true;
    }
    Stacks stacks = {picture};
    stacks.parts[0] =
        bars_add_part(picture, TEXT("mean of the lanes"), colour_of_series(0), TEXT(""));
    stacks.parts[1] =
        bars_add_part(picture, TEXT("excess of the slowest"), colour_of_series(1), TEXT(""));
    double longest = 0;
    for (size_t row = 0; row * table->width < table->cells.count; row++)
        if (mask_has(&table->partitions.at[0].mask, row))
            longest = fmax(longest, longest_share(table->cells.at + row * table->width));
    bars_each_row(table, picture, add_stack, &stacks);
    bars_lay_out(picture);
    bars_scale(picture, longest, UNIT_SHARE);
    picture->title = TEXT("Each phase, and its slowest lane");
    picture->axis_title = TEXT("Share of the window");
    return true;
}

static void open_phase(const Row *row, Target *target)
{
    const Trace *trace = row->table->trace;
    Cell rank = row_cell(row, "rank");
    Buffer where = {0};
    buffer_string(&where, "name == ");
    expression_add_literal(&where, row_cell(row, "phase"));
    *target = (Target){
        .view = "states",
        .type =
            trace_text(trace, trace_type(trace, trace_type_from(trace, ORIGIN_BURSTS))->name).at,
        .where = text_keep(row->arena, buffer_text(&where)).at,
        .rank = cell_kind(rank) == CELL_NONE ? NULL : ranks_one((int32_t)rank.low, row->arena),
        .sort = "-duration"};
    buffer_free(&where);
}

const View PHASES_VIEW = {
    .name = "phases",
    .title = "Phases",
    .purpose = "the code that computes between calls, and what its imbalance costs",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_BARS | VIEW_DETAILS,
    .keys = "phase rank",
    .groups = true,
    .has = trace_has_states,
    .keeps_results = true,
    .is_made_ahead = true,
    .table = make_table,
    .pairs = has_few_phases,
    .picture = make_picture,
    .open = open_phase,
};
