/* The events view: a row for each event, though one row of a track may hold several. */
#include "trace/events.h"
#include "views/records/listing.h"

enum { RANK, LANE, TIME, TYPE, TYPE_ID, NAME, VALUE, CPU, FILE_NAME, LINE, EXTRAS };

static const Column COLUMNS[] = {
    {"rank", UNIT_NUMBER, COLUMN_OPTIONAL, .role = HOLDS_RANK},
    {"lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"time_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"type", UNIT_TEXT, COLUMN_SUBJECT, .role = HOLDS_TYPE},
    {"type_id", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_REDUNDANT},
    {"name", UNIT_TEXT, COLUMN_SUBJECT},
    {"value", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"cpu", UNIT_NUMBER, COLUMN_DETAIL},
    {"file", UNIT_TEXT, COLUMN_OPTIONAL},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL},
};

static inline void fill_column(Cell *cells, size_t width, size_t count, Cell cell)
{
    for (size_t i = 0; i < count; i++)
        cells[i * width] = cell;
}

/* The cells that so many events of one row share. */
static inline void fill_shared(const Fetch *fetch, const Track *track, size_t row, size_t count,
                               Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    size_t width = fetch->table->width;
    if (WANTS(fetch, TIME))
        fill_column(cells + TIME, width, count,
                    cell_time(trace, series_get(&track->rows, row, EVENT_TIME)));
    if (!(fetch->wanted >> CPU))
        return;
    Detail kind = trace_type(trace, track->type)->detail;
    int64_t detail = series_get(&track->rows, row, EVENT_DETAIL);
    if (WANTS(fetch, CPU))
        fill_column(cells + CPU, width, count,
                    kind == DETAIL_CPU && detail ? cell_number((uint64_t)detail) : NO_CELL);
    if (WANTS(fetch, FILE_NAME))
        fill_column(cells + FILE_NAME, width, count,
                    kind == DETAIL_SITE ? listing_file(trace, detail, trace->source_root)
                                        : NO_CELL);
    if (WANTS(fetch, LINE))
        fill_column(cells + LINE, width, count,
                    kind == DETAIL_SITE ? listing_line(trace, detail) : NO_CELL);
}

static void fill_text(const Fetch *fetch, Events *events, Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    Text text = events_take_text(events);
    Name name = trace_alias(trace, events->type, text);
    Cell value = cell_parsed(text);
    cells[NAME] = name ? cell_name(trace, name) : cell_text(text);
    cells[VALUE] = cell_kind(value) == CELL_NUMBER ? value : NO_CELL;
}

static inline void fill_event(const Fetch *fetch, ColumnSet wanted, Events *events, Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Type *type = trace_type(trace, events->type);
    if (wanted >> TYPE & 1)
        cells[TYPE] = cell_name(trace, type->name);
    if (wanted >> TYPE_ID & 1)
        cells[TYPE_ID] = cell_known(type->number);
    if (RARELY(type->meaning == MEANING_TEXT)) {
        fill_text(fetch, events, cells);
        return;
    }
    if (wanted >> NAME & 1)
        cells[NAME] = type->label_tables.count
                          ? cell_name(trace, trace_label(trace, type, events->value))
                          : NO_CELL;
    if (wanted >> VALUE & 1)
        cells[VALUE] = cell_decimal(events_number(events), type->precision);
}

/* The cells that differ among so many events of one row, after the first `skip`. */
static inline void fill_own(Fetch *fetch, Events events, size_t skip, size_t count, Cell *cells)
{
    const ColumnSet wanted = fetch->wanted;
    bool extras = listing_wants_from(fetch, EXTRAS);
    size_t width = fetch->table->width;
    events_skip(&events, skip);
    for (; count-- && events_next(&events); cells += width) {
        fill_event(fetch, wanted, &events, cells);
        if (extras)
            listing_fill_extras(fetch, KIND_EVENT, EXTRAS, events_extras(&events), cells);
    }
}

HOT static void fetch_events(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                             Cell *cells)
{
    const Table *table = fetch->table;
    const Trace *trace = table->trace;
    const Track *track = partition->track;
    bool has_own =
        fetch->wanted & (column_bit(CPU) - column_bit(TYPE)) || listing_wants_from(fetch, EXTRAS);
    size_t *hint = &fetch->hints[(size_t)(partition - table->partitions.at) % FETCH_HINTS];
    if (WANTS(fetch, RANK))
        fill_column(cells + RANK, table->width, count, cell_rank(trace, track->lane));
    if (WANTS(fetch, LANE))
        fill_column(cells + LANE, table->width, count, cell_lane(trace, track->lane));
    if (fetch->wanted < column_bit(TIME))
        return;
    size_t row = events_row(track, item, *hint), skip = item - events_before(track, row);
    bool is_pass = count > 1;
    for (; count; row++, skip = 0) {
        if (RARELY(row % BLOCK_ROWS == 0) && is_pass && has_own)
            events_prefetch_after(&track->rows, row / BLOCK_ROWS);
        int64_t shape = series_get(&track->rows, row, EVENT_SHAPE);
        size_t some = MIN(trace->lists.at[shape].count - skip, count);
        fill_shared(fetch, track, row, some, cells);
        if (has_own)
            fill_own(fetch, events_in(trace, shape, series_bytes(&track->rows, row)), skip, some,
                     cells);
        cells += some * table->width;
        count -= some;
        *hint = row;
    }
}

static Time event_time(const Partition *partition, uint64_t item, size_t *hint)
{
    *hint = events_row(partition->track, item, *hint);
    return series_get(&partition->track->rows, *hint, EVENT_TIME);
}

static uint64_t find_event(const Partition *partition, Time time)
{
    return events_before(partition->track, series_find(&partition->track->rows, time));
}

static const RowKind EVENTS = {.fetch = fetch_events, .time = event_time, .find = find_event};

typedef struct {
    Table *table;
    uint8_t *wanted;  /* by type */
    uint64_t *shapes; /* by list: a bit for each of its first 64 events that is wanted */
} Choice;

static inline void show_events(Mask *mask, uint64_t position, uint64_t bits)
{
    mask->words[position / 64] |= bits << position % 64;
    if (position % 64 && bits >> (64 - position % 64))
        mask->words[position / 64 + 1] |= bits >> (64 - position % 64);
}

/* Only shapes are read, and no values. */
HOT static void hide_other_types(void *context, size_t index, size_t worker)
{
    (void)worker;
    const Choice *choice = context;
    const Trace *trace = choice->table->trace;
    Partition *partition = &choice->table->partitions.at[index];
    const Track *track = partition->track;
    Mask *mask = &partition->mask;
    if (choice->wanted[track->type] || !mask->size || mask->words)
        return;
    mask_open(mask);
    mask_hide(mask, 0, mask->size);
    int64_t shapes[BLOCK_ROWS];
    for (size_t row = events_row(track, partition->first, 0), position = 0;
         position < mask->size && !trace_type(trace, track->type)->name; row++) {
        if (!position || row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, EVENT_SHAPE, shapes);
        List shape = trace->lists.at[shapes[row % BLOCK_ROWS]];
        show_events(mask, position, choice->shapes[shapes[row % BLOCK_ROWS]]);
        for (size_t i = 64; i < shape.count; i++)
            show_events(mask, position + i, choice->wanted[shape.at[i] / 2]);
        position += shape.count;
    }
    mask_count(mask);
}

static void hide_unwanted(Choice *choice)
{
    const Trace *trace = choice->table->trace;
    choice->shapes = NEW(uint64_t, trace->lists.count);
    for (size_t id = 0; id < trace->lists.count; id++) {
        List list = trace->lists.at[id];
        /* Not all lists are of types. */
        for (size_t i = 0; i < MIN(list.count, 64) && list.at[i] / 2 < trace->types.count; i++)
            choice->shapes[id] |= (uint64_t)choice->wanted[list.at[i] / 2] << i;
    }
    work_each(choice->table->work, choice->table->partitions.count, hide_other_types, choice);
    free(choice->shapes);
}

static MemoKey key_of_folded(const Partition *partition, Window window)
{
    const Track *track = partition->track;
    return (MemoKey){"folded events", window, (uint64_t)track->type << 32 | track->lane};
}

/* It takes all rows to tell which events are folded away, so an index keeps a bit for each. */
static void hide_minor(const Scope *scope, Choice *choice)
{
    Memos *memos = &scope->trace->cache->memos;
    EACH (partition, choice->table->partitions) {
        Text kept = memos_find(memos, key_of_folded(partition, scope->selection.window));
        if (kept.at)
            mask_borrow(&partition->mask, kept);
    }
    hide_unwanted(choice);
    if (!memos->for_index || work_stopped(scope->work))
        return;
    EACH (partition, choice->table->partitions) {
        Text bytes = partition->mask.words ? mask_lend(&partition->mask) : (Text){0};
        if (bytes.at)
            memos_keep(memos, key_of_folded(partition, scope->selection.window), (void *)bytes.at,
                       bytes.size);
    }
}

/* Whether its events only go with others, or tell of the tracer. */
static bool is_minor(const Type *type)
{
    static const uint64_t DETAILS =
        MEANING_BIT(MEANING_FRAME_LINE) | MEANING_BIT(MEANING_COMMUNICATOR) |
        MEANING_BIT(MEANING_ROOT) | MEANING_BIT(MEANING_SENT) | MEANING_BIT(MEANING_RECEIVED) |
        MEANING_BIT(MEANING_CALLER) | MEANING_BIT(MEANING_CALLER_LINE) |
        MEANING_BIT(MEANING_SAMPLE_LINE) | MEANING_BIT(MEANING_INCREASE) |
        MEANING_BIT(MEANING_OWN_INCREASE) | MEANING_BIT(MEANING_TOTAL) |
        MEANING_BIT(MEANING_COUNTER_SET);
    return type->bookkeeping || DETAILS & MEANING_BIT(type->meaning) ||
           (type->meaning == MEANING_SAMPLE && type->caller_depth > 1);
}

/* Returns false, and leaves all wanted, if the types are all minor or none is. */
static bool fold_minor_types(const Trace *trace, const Ids *types, uint8_t *wanted)
{
    size_t minor = 0, major = 0;
    EACH (id, *types) {
        const Type *type = trace_type(trace, *id);
        minor += type->used && is_minor(type);
        major += type->used && type->name && !is_minor(type);
    }
    if (!minor || !major)
        return false;
    EACH (id, *types)
        wanted[*id] = trace_type(trace, *id)->name && !is_minor(trace_type(trace, *id));
    return true;
}

static void note_folded(Table *table)
{
    EACH (partition, table->partitions)
        table->total += partition->mask.size;
    table_count(table);
    if (table->shown < table->total)
        table_note(table,
                   "--brief (e) folds away %s counters, callers and the tracer's own records.",
                   units_count(table->total - table->shown).text);
}

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    Window window = scope->selection.window;
    Ids types = {0};
    bool known = scope_types(scope, KIND_EVENT, &types);
    Choice choice = {table, NEW(uint8_t, trace_type_count(trace))};
    EACH (type, types)
        choice.wanted[*type] = true;
    /* A type without a name is a track that holds events of many types. */
    for (TypeId id = 0; scope->request.type && id < trace_type_count(trace); id++)
        if (trace_type(trace, id)->kind == KIND_EVENT && !trace_type(trace, id)->name)
            *PUSH(types) = id;
    bool folds = scope->request.brief && !scope->request.type &&
                 fold_minor_types(trace, &types, choice.wanted);
    TrackList tracks = scope_tracks(scope, &types);
    EACH (track, tracks) {
        Overlap rows = overlap_of_events(*track, window);
        table_add_partition(table, *track, events_before(*track, rows.first),
                            events_before(*track, rows.end), NULL, 0);
    }
    if (folds)
        hide_minor(scope, &choice);
    else
        hide_unwanted(&choice);
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    listing_add_extras(table, KIND_EVENT);
    table->kind = &EVENTS;
    table->merged = true;
    if (folds)
        note_folded(table);
    free((void *)tracks.at);
    free(types.at);
    free(choice.wanted);
    return known;
}

/* To filter or to group is to ask about all events. */
static void adapt(Request *request)
{
    if (request->type || request->match || request->where || request->by)
        request->brief = NULL;
}

static bool has_events(const Trace *trace)
{
    return trace_has_kind(trace, KIND_EVENT);
}

const View EVENTS_VIEW = {
    .name = "events",
    .title = "Events",
    .purpose = "every event, in time order",
    .kind = KIND_EVENT,
    .abilities = VIEW_DETAILS | VIEW_LISTS_RECORDS | VIEW_BRIEF,
    .keeps_results = true,
    .lower = {.order = 3, .span = SPAN_STATE},
    .keys = "- type type,name rank",
    .has = has_events,
    .adapt = adapt,
    .table = make_table,
};
