/* The waits view: who waited for whom, in which call, for how long. */
#include "views/figures/waits.h"

#include "analysis/wait_sums.h"
#include "trace/symbol.h"
#include "views/bars.h"
#include "views/figures/wait_notes.h"
#include "views/figures/wait_site_columns.h"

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
    {"kind", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_REDUNDANT,
     "late_sender late_receiver collective thread_barrier lock"},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED},
    {"caused_by_rank", UNIT_NUMBER, 0},
    {"count", UNIT_COUNT, COLUMN_REDUNDANT},
    {"wait_ns", UNIT_SPAN, COLUMN_BAR | COLUMN_SUMMED},
    {"lane", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_LANE},
    {"caused_by_lane", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_PEER_LANE},
    {"longest_ns", UNIT_SPAN, COLUMN_REDUNDANT},
    {"longest_start_ns", UNIT_INSTANT, COLUMN_DETAIL},
    {"communicator", UNIT_NUMBER, COLUMN_SPARSE},
};

const char *wait_kind_name(WaitKind kind)
{
    static const char *const KINDS[WAIT_KINDS] = {[WAIT_LATE_SENDER] = "late_sender",
                                                  [WAIT_LATE_RECEIVER] = "late_receiver",
                                                  [WAIT_COLLECTIVE] = "collective",
                                                  [WAIT_THREAD_BARRIER] = "thread_barrier",
                                                  [WAIT_LOCK] = "lock"};
    return KINDS[kind];
}

static void add_row(Table *table, const WaitSum *sum, bool by_communicator)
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
    if (by_communicator)
        row[COMMUNICATOR] = cell_known(wait->communicator);
}

/* Among the threads of one process, ranks tell nobody apart. */
static void show_lanes(Table *table)
{
    table->columns[RANK].flags = table->columns[CAUSE].flags = COLUMN_DETAIL;
    table->columns[LANE].flags = table->columns[CAUSE_LANE].flags = COLUMN_LEADING;
}

/* Whether two rows would read alike without their lanes. */
static bool differ_by_lanes(const Trace *trace, const WaitSums *sums, Work *work)
{
    Dict firsts = {0};
    bool differ = false;
    for (size_t i = 0; i < sums->count && !differ && !work_stopped(work); i++) {
        const Wait *wait = &sums->at[i].longest;
        int64_t key[] = {trace->lanes.at[wait->lane].rank, wait->name,
                         wait->cause == NO_LANE ? INT64_MIN : trace->lanes.at[wait->cause].rank};
        uint64_t *place = dict_put(&firsts, wait->kind, KEY(key));
        *place = *place ? *place : i + 1;
        const Wait *first = &sums->at[*place - 1].longest;
        differ = first->lane != wait->lane || first->cause != wait->cause;
    }
    dict_free(&firsts);
    return differ;
}

static bool make_table(Scope *scope, Table *table)
{
    bool by_communicator = list_has(scope->request.by, TEXT("communicator"));
    table_add_columns(table, COLUMNS, COMMUNICATOR + by_communicator);
    if (scope->trace->ranks < 2)
        show_lanes(table);
    SiteColumns site_columns;
    const Waits *waits = wait_site_columns_add(&site_columns, scope, table)
                             ? waits_of(scope->trace, scope->work, scope->error)
                             : NULL;
    if (!waits)
        return false;
    WaitSums sums = wait_sums_of(waits, &scope->selection, by_communicator,
                                 site_columns.apart ? &site_columns.sites : NULL, scope->work);
    for (size_t i = 0; i < sums.count && !work_stopped(scope->work); i++) {
        add_row(table, &sums.at[i], by_communicator);
        wait_site_columns_fill(&site_columns, table, waits, &sums.at[i]);
    }
    if (scope->trace->ranks > 1 && scope->trace->ranks < scope->trace->order.count &&
        differ_by_lanes(scope->trace, &sums, scope->work))
        table->columns[LANE].flags = table->columns[CAUSE_LANE].flags = COLUMN_REDUNDANT;
    free(sums.at);
    wait_notes_add(table, scope, waits, KIND);
    return true;
}

/* A rank, unless the lane's name says more. */
static Text party_in(const Trace *trace, Cell rank, Cell lane, Arena *arena)
{
    return rank.tag && trace->ranks == trace->order.count
               ? text_format(arena, "rank %lu", (unsigned long)rank.low)
           : lane.tag ? cell_as_text(lane)
                      : TEXT("later ranks");
}

/* What is cut off first comes last. */
static void word_bar(const Table *table, const Cell *cells, Picture *picture, Band *band)
{
    const Trace *trace = table->trace;
    Arena *arena = &picture->arena;
    Name call = cell_as_name(cells[NAME]),
         function = cell_as_name(cells[table_column(table, "function")]);
    Text whom = party_in(trace, cells[CAUSE], cells[CAUSE_LANE], arena),
         what = call ? short_name(trace, call) : cell_as_text(cells[KIND]),
         caller = function ? symbol_shown(trace, function, arena) : TEXT("");
    enum { ROOM_FOR_FUNCTION = 120 };
    if (band->remark.size && picture->width < ROOM_FOR_FUNCTION)
        caller = TEXT("");
    band->label = party_in(trace, cells[RANK], cells[LANE], arena);
    band->remark = text_format(arena, "for %.*s%s%.*s in %.*s%s%.*s", WHOLE(whom),
                               band->remark.size ? " at " : "", WHOLE(band->remark), WHOLE(what),
                               caller.size ? ", from " : "", WHOLE(caller));
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)scope;
    bars_of_table_worded(table, picture, word_bar);
    picture->title = TEXT("Who waited, for whom, and where");
    picture->axis_title = TEXT("Time spent waiting");
    return true;
}

static void open_longest(const Row *row, Target *target)
{
    target->has_time = true;
    target->time = (Time)row->cells[LONGEST_START].low;
    target->end = target->time + (Time)row->cells[LONGEST].low;
}

bool trace_has_waits(const Trace *trace)
{
    if (trace->separate_clocks || trace->order.count < 2)
        return false;
    if (trace->thread_events.count)
        return true;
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
    .keys = "- caused_by_rank kind,name rank communicator function,file,line",
    .keeps_results = true,
    .has = trace_has_waits,
    .table = make_table,
    .picture = make_picture,
    .open = open_longest,
};
