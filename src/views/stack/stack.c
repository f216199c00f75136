/* The stack view: each lane's calls in time order, indented by their depth. */
#include "trace/events.h"
#include "views/records/listing.h"
#include "views/stack/fold.h"
#include "views/stack/samples.h"
#include "views/stack/stack_items.h"

enum {
    RANK,
    LANE,
    DEPTH,
    NAME,
    START,
    END,
    DURATION,
    SELF,
    STATUS,
    FILE_NAME,
    LINE,
    REPEATS,
    TYPE,
    EXTRAS
};

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"depth", UNIT_NUMBER, COLUMN_DETAIL, .role = HOLDS_DEPTH},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_INDENTED | COLUMN_COLOURED},
    {"start_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, COLUMN_DETAIL, .role = HOLDS_END},
    {"duration_ns", UNIT_SPAN, COLUMN_SUMMED, .role = HOLDS_DURATION},
    {"self_ns", UNIT_SPAN, COLUMN_REDUNDANT},
    {"status", UNIT_TEXT, 0, "closed open unclosed stray sampled", .role = HOLDS_STATUS},
    {"file", UNIT_TEXT, COLUMN_OPTIONAL | COLUMN_TAIL},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"repeats", UNIT_COUNT, COLUMN_DETAIL},
    {"type", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_TYPE},
};

static const Text STATUSES[] = {
    [STATUS_CLOSED] = {"closed", 6},     [STATUS_OPEN] = {"open", 4},
    [STATUS_UNCLOSED] = {"unclosed", 8}, [STATUS_STRAY] = {"stray", 5},
    [STATUS_SAMPLED] = {"sampled", 7},
};

static void fill_site(const Table *table, int64_t site, Cell *cells)
{
    cells[FILE_NAME] = listing_file(table->trace, site, ((const Stack *)table->own)->source_root);
    cells[LINE] = listing_line(table->trace, site);
}

/* The lane's lines are its events that have sites. */
static void fill_line(const Table *table, LaneId lane, size_t row, Cell *cells)
{
    const Trace *trace = table->trace;
    EACH (entry, *trace_lane_tracks(trace, lane)) {
        const Type *type = trace_type(trace, entry->type);
        if (type->kind != KIND_EVENT || type->detail != DETAIL_SITE ||
            row >= entry->track->rows.count)
            continue;
        Events events = events_of(trace, entry->track, row);
        cells[NAME] = events_next(&events) ? cell_text(events_take_text(&events)) : NO_CELL;
        fill_site(table, series_get(&entry->track->rows, row, EVENT_DETAIL), cells);
    }
}

static void fill_note(const Table *table, const Track *track, size_t row, Cell *cells)
{
    size_t around = state_or_parent(track, (size_t)series_get(track->notes, row, NOTE_INSIDE) - 1);
    Name stray = (Name)series_get(track->notes, row, NOTE_NAME);
    int64_t detail = series_get(track->notes, row, NOTE_DETAIL);
    memset(cells + DEPTH, 0, (table->width - DEPTH) * sizeof *cells);
    cells[DEPTH] = cell_number(around == NO_ROW ? 0 : state_depth(track, around) + 1);
    cells[START] = cell_time(table->trace, series_get(track->notes, row, NOTE_TIME));
    if (!stray) {
        fill_line(table, track->lane, (size_t)detail, cells);
        return;
    }
    cells[NAME] = cell_name(table->trace, stray);
    cells[STATUS] = cell_text(STATUSES[STATUS_STRAY]);
    fill_site(table, detail, cells);
}

static int by_row(const void *row, const void *repeat)
{
    return ORDER(*(const size_t *)row, ((const Repeat *)repeat)->row);
}

static inline void fill_call(const Fetch *fetch, const Partition *partition, size_t row,
                             Cell *cells)
{
    const Table *table = fetch->table;
    const Trace *trace = table->trace;
    const Track *track = partition->track;
    const Repeats *repeats =
        &((const Stack *)table->own)->repeats[partition - table->partitions.at];
    const Repeat *run =
        repeats->count ? bsearch(&row, repeats->at, repeats->count, sizeof *run, by_row) : NULL;
    int64_t flags = state_flags(track, row);
    bool timed = (flags & FLAG_STATUS) != STATUS_UNCLOSED;
    Time start = state_start(track, row), span = flags & FLAG_CUT
                                                     ? state_recorded_span(track, row)
                                                     : series_get(&track->rows, row, STATE_SPAN);
    cells[DEPTH] = cell_number(state_depth(track, row));
    cells[NAME] = cell_name(trace, state_name(track, row));
    cells[START] = cell_time(trace, start);
    cells[END] =
        timed ? cell_time(trace, run ? state_end(track, run->last) : start + span) : NO_CELL;
    cells[DURATION] = timed ? cell_time(trace, run ? run->total : span) : NO_CELL;
    if (!listing_wants_from(fetch, SELF))
        return;
    /* --only forgets the children that lie outside its window. */
    bool whole = timed && state_start(track, row) >= trace->kept.from &&
                 state_end(track, run ? run->last : row) <= trace->kept.to;
    cells[SELF] = whole ? cell_time(trace, run ? run->self : stack_self_time(track, row)) : NO_CELL;
    cells[STATUS] =
        cell_text(STATUSES[flags & FLAG_SAMPLED ? STATUS_SAMPLED : flags & FLAG_STATUS]);
    fill_site(table,
              trace_type(trace, track->type)->detail == DETAIL_SITE
                  ? series_get(&track->rows, row, STATE_DETAIL)
                  : 0,
              cells);
    cells[REPEATS] = run ? cell_number(run->count) : NO_CELL;
    cells[TYPE] = cell_name(trace, trace_type(trace, track->type)->name);
    if (listing_wants_from(fetch, EXTRAS))
        listing_fill_extras(fetch, KIND_STATE, EXTRAS, series_bytes(&track->rows, row), cells);
}

HOT static void fetch_items(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                            Cell *cells)
{
    const Table *table = fetch->table;
    const Track *track = partition->track;
    for (size_t note = stack_notes_before(track, item); count--; item++, cells += table->width) {
        cells[RANK] = cell_rank(table->trace, track->lane);
        cells[LANE] = cell_lane(table->trace, track->lane);
        if (track->notes && note < track->notes->count &&
            (uint64_t)series_get(track->notes, note, NOTE_BEFORE) + note == item)
            fill_note(table, track, note++, cells);
        else
            fill_call(fetch, partition, item - note, cells);
    }
}

static Time item_time(const Partition *partition, uint64_t item, size_t *hint)
{
    (void)hint;
    StackItem found = stack_item(partition->track, item);
    return series_get(found.is_note ? partition->track->notes : &partition->track->rows, found.row,
                      0);
}

static uint64_t find_item(const Partition *partition, Time time)
{
    return stack_items_before(partition->track, time);
}

static void free_stack(void *own)
{
    Stack *stack = own;
    for (size_t i = 0; i < stack->partitions; i++)
        free(stack->repeats[i].at);
    free(stack->repeats);
    free(stack);
}

static const RowKind ITEMS = {
    .fetch = fetch_items, .time = item_time, .find = find_item, .free = free_stack};

static void add_track(Table *table, const Track *track, Window window)
{
    Overlap items = overlap_of_intervals(track, window);
    /* The notes between the calls are items too, and shift the numbers. */
    EACH (row, items.carried)
        *row = stack_item_of_call(track, *row);
    items.first = stack_items_before(track, window.from);
    items.end = stack_items_before(track, window_limit(window));
    listing_add_rows(table, track, items);
}

static bool make_table(Scope *scope, Table *table)
{
    Ids types = {0};
    bool known = scope_stack_types(scope, &types);
    TrackList tracks = scope_tracks(scope, &types);
    EACH (track, tracks)
        add_track(table, *track, scope->selection.window);
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    listing_add_extras(table, KIND_STATE);
    table->columns[REPEATS].flags = scope->request.collapse ? COLUMN_SPARSE : COLUMN_DETAIL;
    table->columns[TYPE].flags = types.count > 1 ? 0 : COLUMN_DETAIL;
    Stack *stack = table->own = NEW(Stack, 1);
    *stack =
        (Stack){scope->request.srcdir ? text_of(scope->request.srcdir) : scope->trace->source_root,
                tracks.count, NEW(Repeats, tracks.count)};
    table->kind = &ITEMS;
    table_count(table);
    table->total = table->shown;
    samples_note(scope, table, &types);
    if (scope->trace->separate_clocks)
        table_note(table, "Each process has its own clock origin.");
    free((void *)tracks.at);
    free(types.at);
    return known && fold_stack(scope, table);
}

/* A caller's times are those of the call at which it was recorded, and not its own. */
static ColumnSet blank_callers(const Row *row)
{
    const Table *table = row->table;
    if (table->kind != &ITEMS ||
        !text_equal(cell_as_text(row->cells[STATUS]), STATUSES[STATUS_SAMPLED]))
        return 0;
    const Track *track = table->partitions.at[row_partition(row->id)].track;
    return trace_type(table->trace, track->type)->origin == ORIGIN_SAMPLED_STACKS
               ? 0
               : column_bit(START) | column_bit(END) | column_bit(DURATION) | column_bit(SELF);
}

const View STACK_VIEW = {
    .name = "stack",
    .title = "Stack",
    .purpose = "the calls of each lane, indented, in time order",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_COLLAPSES | VIEW_READS_STDIN,
    .folded_as = "calls",
    .lower = {.order = 1, .span = SPAN_TICK, .starts_at_end = true},
    .has = trace_has_states,
    .table = make_table,
    .blanks = blank_callers,
    .outline = &STACK_OUTLINE,
};
