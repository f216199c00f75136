#include "views/figures/waits.h"

#include "base/sort.h"
#include "table/doubt.h"

enum {
    RANK,
    KIND,
    NAME,
    CAUSE,
    OCCURRENCES,
    WAIT,
    LANE,
    CAUSE_LANE,
    LONGEST,
    LONGEST_START,
    COMMUNICATOR
};

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, .role = HOLDS_RANK},
    {"kind", UNIT_TEXT, COLUMN_SUBJECT, "late_sender late_receiver collective"},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"caused_by_rank", UNIT_NUMBER, 0},
    {"count", UNIT_COUNT, 0},
    {"wait_ns", UNIT_SPAN, COLUMN_BAR | COLUMN_SUMMED},
    {"lane", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_LANE},
    {"caused_by_lane", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_PEER_LANE},
    {"longest_ns", UNIT_SPAN, 0},
    {"longest_start_ns", UNIT_INSTANT, COLUMN_DETAIL},
    {"communicator", UNIT_NUMBER, COLUMN_SPARSE},
};

const char *wait_kind_name(WaitKind kind)
{
    static const char *const KINDS[] = {"late_sender", "late_receiver", "collective"};
    return KINDS[kind];
}

typedef struct {
    Wait longest;
    uint64_t count;
    Time total;
} Sum;

typedef ARRAY(Sum) Sums;

typedef struct {
    const Scope *scope;
    const Waits *waits;
    bool by_communicator;
    Sums *of_lane;
} Summing;

static void sum_lane(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Summing *summing = context;
    Window window = summing->scope->selection.window;
    const WaitList *list = &summing->waits->of_lane[summing->scope->selection.lanes.at[item]];
    Sums *sums = &summing->of_lane[item];
    Dict ids = {0};
    for (size_t i = waits_after(list, window.from);
         i < list->count && list->at[i].from < window.to && !work_stopped(summing->scope->work);
         i++) {
        Wait wait = list->at[i];
        wait.from = MAX(wait.from, window.from);
        wait.until = MIN(wait.until, window.to);
        uint32_t key[] = {wait.name, wait.cause,
                          summing->by_communicator ? (uint32_t)wait.communicator : 0};
        uint64_t *id = dict_put(&ids, wait.kind, KEY(key));
        if (!*id) {
            *PUSH(*sums) = (Sum){wait, 0, 0};
            *id = sums->count;
        }
        Sum *sum = &sums->at[*id - 1];
        sum->count++;
        sum->total += wait.until - wait.from;
        if (wait.until - wait.from > sum->longest.until - sum->longest.from)
            sum->longest = wait;
    }
    dict_free(&ids);
}

static void add_row(Table *table, const Sum *sum)
{
    const Trace *trace = table->trace;
    const Wait *wait = &sum->longest;
    Cell *row = table_add_row(table);
    row[RANK] = cell_rank(trace, wait->lane);
    row[KIND] = cell_text(text_of(wait_kind_name(wait->kind)));
    row[NAME] = cell_name(trace, wait->name);
    row[CAUSE] = wait->cause == NO_LANE ? NO_CELL : cell_rank(trace, wait->cause);
    row[OCCURRENCES] = cell_number(sum->count);
    row[WAIT] = cell_time(trace, sum->total);
    row[LANE] = cell_lane(trace, wait->lane);
    row[CAUSE_LANE] = wait->cause == NO_LANE ? NO_CELL : cell_lane(trace, wait->cause);
    row[LONGEST] = cell_time(trace, wait->until - wait->from);
    row[LONGEST_START] = cell_time(trace, wait->from);
    if (table->width > COMMUNICATOR)
        row[COMMUNICATOR] = cell_known(wait->communicator);
}

void waits_add_notes(Table *table, const Waits *waits)
{
    if (waits->unplaced)
        table_note(table,
                   UNAVAILABLE "the waiting in %s collective calls, since the trace does not tell "
                               "who took part in them.",
                   units_count(waits->unplaced).text);
    if (waits->at_edges)
        table_note(table,
                   UNAVAILABLE
                   "some of the waiting in %s call%s at an end of this part of the run, "
                   "whose messages or partners may lie outside it.",
                   units_count(waits->at_edges).text, waits->at_edges == 1 ? "" : "s");
    if (table->trace->coverage.some_lanes)
        table_note(table, UNAVAILABLE "the waiting for receivers that this cut leaves out.");
    if (waits->assumed_all)
        table_note(table, "The trace names no communicators. All ranks make the same sequence of "
                          "collectives, so each is taken to be over all ranks.");
    if (waits->inferred_roots)
        table_note(table, "Where the trace names no root of a collective, it is inferred from who "
                          "entered and left when.");
    if (waits->violations)
        table_note(table,
                   "Clock violations: %s messages or collectives end before their cause begins. "
                   "Their waits are clipped to the call.",
                   units_count(waits->violations).text);
}

static bool make_table(Scope *scope, Table *table)
{
    bool by_communicator = list_has(scope->request.by, TEXT("communicator"));
    table_add_columns(table, COLUMNS, COMMUNICATOR + by_communicator);
    const Waits *waits = waits_of(scope->trace, scope->work, scope->error);
    if (!waits)
        return false;
    size_t lanes = scope->selection.lanes.count;
    Summing summing = {scope, waits, by_communicator, NEW(Sums, lanes)};
    work_each(scope->work, lanes, sum_lane, &summing);
    ARRAY(Keyed) order = {0};
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < summing.of_lane[lane].count; i++)
            *PUSH(order) = (Keyed){-summing.of_lane[lane].at[i].total, lane << 32 | i};
    sort_keyed_until_stopped(order.at, order.count, scope->work);
    EACH (entry, order)
        if (!work_stopped(scope->work))
            add_row(table, &summing.of_lane[entry->item >> 32].at[(uint32_t)entry->item]);
    for (size_t lane = 0; lane < lanes; lane++)
        free(summing.of_lane[lane].at);
    free(summing.of_lane);
    free(order.at);
    waits_add_notes(table, waits);
    if (waits->unplaced)
        doubt_add_gap(table, table->notes.at[0])[KIND] = cell_text(TEXT("collective"));
    return true;
}

static void open_longest(const Row *row, Target *target)
{
    target->has_time = true;
    target->time = (Time)row->cells[LONGEST_START].low;
    target->end = target->time + (Time)row->cells[LONGEST].low;
}

bool trace_is_debug_log(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->inside_mpi)
            return true;
    return false;
}

bool trace_has_mpi(const Trace *trace)
{
    if (trace->separate_clocks || trace->order.count < 2)
        return false;
    EACH (type, trace->types)
        if (type->origin == ORIGIN_MPI_EVENTS)
            return type->used;
    EACH (name, trace->names.list)
        if (name->role >= ROLE_MPI)
            return true;
    return false;
}

const View WAITS_VIEW = {
    .name = "waits",
    .title = "Waits",
    .purpose = "who waited for whom, in which call, for how long",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_DETAILS | VIEW_BARS,
    .keys = "- caused_by_rank kind,name rank communicator",
    .has = trace_has_mpi,
    .table = make_table,
    .open = open_longest,
};
