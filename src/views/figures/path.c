/* The path view: the critical path, as a row for each state on it. */
#include "analysis/path.h"
#include "analysis/path_steps.h"
#include "trace/symbol.h"
#include "views/figures/path_picture.h"
#include "views/figures/wait_notes.h"
#include "views/figures/waits.h"

enum { RANK, LANE, NAME, START, END, DURATION };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, COLUMN_REDUNDANT, .role = HOLDS_END},
    {"duration_ns", UNIT_SPAN, COLUMN_SUMMED, .role = HOLDS_DURATION},
};

static void fetch_steps(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                        Cell *cells)
{
    (void)partition;
    const Trace *trace = fetch->table->trace;
    const PathStep *step = (const PathStep *)fetch->table->own + item;
    for (; count--; step++, cells += COUNT(COLUMNS)) {
        cells[RANK] = cell_rank(trace, step->lane);
        cells[LANE] = cell_lane(trace, step->lane);
        cells[NAME] = step->name ? cell_name(trace, step->name) : cell_text(TEXT("(no state)"));
        cells[START] = cell_time(trace, step->from);
        cells[END] = cell_time(trace, step->to);
        cells[DURATION] = cell_time(trace, step->to - step->from);
    }
}

static const RowKind STEPS = {.fetch = fetch_steps, .free = free};

/* Names the largest parts of the path, by lane or by name. */
static void note_makeup(Table *table, const PathSteps *steps, Time length, bool by_lane)
{
    enum { MOST_PARTS = 4 };
    const Trace *trace = table->trace;
    PathShares shares = path_steps_shares(trace, steps, by_lane);
    Buffer note = {0};
    for (size_t i = 0; i < MIN(shares.count, MOST_PARTS); i++) {
        PathShare share = shares.at[i];
        Text title = by_lane    ? lane_title(trace, share.id, &table->arena)
                     : share.id ? symbol_shown(trace, share.id, &table->arena)
                                : TEXT("no state");
        buffer_format(&note, "%s%.*s %s", i ? ", " : "", SHOWN(title),
                      units_percent((double)share.time / (double)length).text);
    }
    if (note.count)
        table_note(table, "By %s: %s.",
                   !by_lane                                        ? "name"
                   : trace->thread_events.count || trace->offloads ? "thread"
                                                                   : "rank",
                   buffer_terminated(&note));
    buffer_free(&note);
    free(shares.at);
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Ids types = {0};
    const Waits *waits = !scope->request.type || scope_types(scope, KIND_STATE, &types)
                             ? path_waits(scope->trace, scope->work, scope->error)
                             : NULL;
    PathSteps steps =
        waits ? path_steps_of(scope->trace, waits, &scope->selection, &types, scope->work)
              : (PathSteps){0};
    table->kind = &STEPS;
    table->own = steps.at;
    table_add_partition(table, NULL, 0, steps.count, NULL, 0);
    note_makeup(table, &steps, scope->selection.window.to - scope->selection.window.from, true);
    note_makeup(table, &steps, scope->selection.window.to - scope->selection.window.from, false);
    if (waits)
        wait_notes_add(table, scope, waits, SIZE_MAX);
    free(types.at);
    return waits;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    path_picture_draw(table, table->own, scope->selection.window, picture);
    return true;
}

static bool has_steps(const Table *table)
{
    return table->kind == &STEPS;
}

static void open_step(const Row *row, Target *target)
{
    (void)row;
    target->show = "path";
}

const View PATH_VIEW = {
    .name = "path",
    .title = "Path",
    .purpose = "the critical path",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS,
    .keys = "- rank name rank,name",
    .has = trace_has_waits,
    .table = make_table,
    .pairs = has_steps,
    .picture = make_picture,
    .inspect = path_picture_inspect,
    .open = open_step,
};
