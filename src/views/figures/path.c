#include "analysis/path.h"
#include "base/sort.h"
#include "trace/choice.h"
#include "trace/cursor.h"
#include "views/figures/waits.h"

enum { RANK, LANE, NAME, START, END, DURATION };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, .role = HOLDS_END},
    {"duration_ns", UNIT_SPAN, COLUMN_SUMMED, .role = HOLDS_DURATION},
};

typedef struct {
    Time from, to;
    LaneId lane;
    Name name;
} Step;

typedef ARRAY(Step) Steps;

static void fetch_steps(Fetch *fetch, const Stream *stream, uint64_t item, size_t count,
                        Cell *cells)
{
    (void)stream;
    const Trace *trace = fetch->table->trace;
    const Step *step = (const Step *)fetch->table->own + item;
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

/* How far the path has got on one lane. */
typedef struct {
    const Track *track; /* NULL if the lane has no states to name its steps */
    Cursor cursor;
} Progress;

static void add_steps(Steps *steps, const Scope *scope, const Leg *leg, Progress *progress)
{
    const Track *track = progress->track;
    if (!track) {
        *PUSH(*steps) = (Step){leg->from, leg->to, leg->lane, NO_NAME};
        return;
    }
    Name gap = scope->trace->types.at[track->type].gap;
    Stretches walk = cursor_stretches(&progress->cursor, track, leg->from, leg->to);
    while (!work_stopped(scope->work) && stretches_next(&walk))
        *PUSH(*steps) =
            (Step){walk.from, walk.to, leg->lane, walk.row == NO_ROW ? gap : stretches_name(&walk)};
}

/* The states on the path are those of the chosen types, or else the MPI calls. */
static Steps steps_of(const Scope *scope, const Waits *waits, const Ids *types)
{
    const Trace *trace = scope->trace;
    Progress *lanes = NEW(Progress, trace->lanes.count);
    uint32_t *places = choice_places(trace, types);
    for (size_t lane = 0; lane < trace->lanes.count; lane++)
        lanes[lane].track =
            types->count ? choice_track(&trace->lanes.at[lane], places) : waits->calls[lane];
    Steps steps = {0};
    Path path = path_of(trace, waits, scope->selection.window, scope->work);
    EACH (leg, path)
        if (scope->selection.has[leg->lane] && !work_stopped(scope->work))
            add_steps(&steps, scope, leg, &lanes[leg->lane]);
    steps.count = work_stopped(scope->work) ? 0 : steps.count;
    free(path.at);
    free(places);
    free(lanes);
    return steps;
}

/* Names the largest parts of the path, by lane or by name. */
static void note_makeup(Table *table, const Steps *steps, Time length, bool by_lane)
{
    enum { MOST_PARTS = 4 };
    const Trace *trace = table->trace;
    size_t count = by_lane ? trace->lanes.count : trace->names.list.count;
    Keyed *parts = NEW(Keyed, count);
    EACH (step, *steps) {
        size_t id = by_lane ? step->lane : step->name;
        parts[id] = (Keyed){parts[id].key - (step->to - step->from), id};
    }
    sort_keyed(parts, count);
    Buffer note = {0};
    for (size_t i = 0; i < MIN(count, MOST_PARTS) && parts[i].key; i++) {
        Text title = by_lane         ? lane_title(trace, (LaneId)parts[i].item, &table->arena)
                     : parts[i].item ? trace_text(trace, (Name)parts[i].item)
                                     : TEXT("no state");
        buffer_format(&note, "%s%.*s %s", i ? ", " : "", SHOWN(title),
                      units_percent((double)-parts[i].key / (double)length).text);
    }
    if (note.count)
        table_note(table, "By %s: %s.", by_lane ? "rank" : "name", buffer_terminated(&note));
    buffer_free(&note);
    free(parts);
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    if (scope->trace->coverage.some_lanes)
        return FAIL(scope->error, ERROR_UNAVAILABLE,
                    "the path may go through any rank, and this cut leaves some out");
    Ids types = {0};
    const Waits *waits = !scope->request.type || scope_types(scope, KIND_STATE, &types)
                             ? waits_of(scope->trace, scope->work, scope->error)
                             : NULL;
    Steps steps = waits ? steps_of(scope, waits, &types) : (Steps){0};
    table->kind = &STEPS;
    table->own = steps.at;
    table_add_stream(table, NULL, 0, steps.count, NULL, 0);
    note_makeup(table, &steps, scope->selection.window.to - scope->selection.window.from, true);
    note_makeup(table, &steps, scope->selection.window.to - scope->selection.window.from, false);
    if (waits)
        waits_add_notes(table, waits);
    free(types.at);
    return waits;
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
    .has = trace_has_mpi,
    .table = make_table,
    .open = open_step,
};
