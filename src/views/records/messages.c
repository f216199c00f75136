/* The messages view: a row for each message with an end on a selected lane. */
#include "views/records/messages.h"
#include "trace/choice.h"
#include "trace/extras.h"
#include "views/records/listing.h"

enum {
    FROM_RANK,
    FROM_LANE,
    TO_RANK,
    TO_LANE,
    SEND,
    RECEIVE,
    BYTES,
    TAG,
    TYPE,
    NAME,
    DURATION,
    LOGICAL_SEND,
    LOGICAL_RECEIVE,
    FROM_CPU,
    TO_CPU,
    LINK_KEY,
    EXTRAS
};

static const Column COLUMNS[] = {
    {"from_rank", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"from_lane", UNIT_TEXT, .role = HOLDS_LANE},
    {"to_rank", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"to_lane", UNIT_TEXT, .role = HOLDS_PEER_LANE},
    {"send_ns", UNIT_INSTANT, .role = HOLDS_START},
    {"recv_ns", UNIT_INSTANT, .role = HOLDS_END},
    {"bytes", UNIT_BYTES, COLUMN_SUMMED | COLUMN_OPTIONAL},
    {"tag", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"type", UNIT_TEXT, COLUMN_SUBJECT, .role = HOLDS_TYPE},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_OPTIONAL},
    {"duration_ns", UNIT_SPAN, .role = HOLDS_DURATION},
    {"logical_send_ns", UNIT_INSTANT, COLUMN_DETAIL},
    {"logical_recv_ns", UNIT_INSTANT, COLUMN_DETAIL},
    {"from_cpu", UNIT_NUMBER, COLUMN_DETAIL},
    {"to_cpu", UNIT_NUMBER, COLUMN_DETAIL},
    {"key", UNIT_TEXT, COLUMN_DETAIL},
};

static inline void fill_details(const Fetch *fetch, const Track *track, size_t row, Time send,
                                Time receive, Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Series *rows = &track->rows;
    bool logical = series_get(rows, row, MESSAGE_FLAGS) & HAS_LOGICAL,
         cpus = trace_type(trace, track->type)->detail == DETAIL_CPU;
    uint64_t from_cpu = cpus ? (uint64_t)series_get(rows, row, MESSAGE_FROM_DETAIL) : 0;
    uint64_t to_cpu = cpus ? (uint64_t)series_get(rows, row, MESSAGE_TO_DETAIL) : 0;
    cells[LOGICAL_SEND] =
        logical ? cell_time(trace, send + series_get(rows, row, MESSAGE_ASKED_SEND)) : NO_CELL;
    cells[LOGICAL_RECEIVE] =
        logical ? cell_time(trace, receive + series_get(rows, row, MESSAGE_ASKED_RECEIVE))
                : NO_CELL;
    cells[FROM_CPU] = from_cpu ? cell_number(from_cpu) : NO_CELL;
    cells[TO_CPU] = to_cpu ? cell_number(to_cpu) : NO_CELL;
    Text bytes = series_bytes(rows, row);
    cells[LINK_KEY] = cell_text(extras_take_text(&bytes));
    if (listing_wants_from(fetch, EXTRAS))
        listing_fill_extras(fetch, KIND_MESSAGE, EXTRAS, bytes, cells);
}

HOT static void fetch_messages(Fetch *fetch, const Partition *partition, uint64_t item,
                               size_t count, Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Track *track = partition->track;
    const Series *rows = &track->rows;
    for (size_t row = item; row < item + count; row++, cells += fetch->table->width) {
        LaneId to = (LaneId)series_get(rows, row, MESSAGE_TO);
        Time send = series_get(rows, row, MESSAGE_SEND), span = series_get(rows, row, MESSAGE_SPAN);
        int64_t flags = series_get(rows, row, MESSAGE_FLAGS);
        cells[FROM_RANK] = cell_rank(trace, track->lane);
        cells[FROM_LANE] = cell_lane(trace, track->lane);
        cells[TO_RANK] = cell_rank(trace, to);
        cells[TO_LANE] = cell_lane(trace, to);
        cells[SEND] = cell_time(trace, send);
        cells[RECEIVE] = cell_time(trace, send + span);
        cells[DURATION] = cell_time(trace, span);
        cells[BYTES] =
            flags & HAS_BYTES ? cell_number(series_get(rows, row, MESSAGE_BYTES)) : NO_CELL;
        cells[TAG] = flags & HAS_TAG ? cell_number(series_get(rows, row, MESSAGE_TAG)) : NO_CELL;
        cells[TYPE] = cell_name(trace, trace_type(trace, track->type)->name);
        cells[NAME] = cell_name(trace, (Name)series_get(rows, row, MESSAGE_NAME));
        if (listing_wants_from(fetch, LOGICAL_SEND))
            fill_details(fetch, track, row, send, send + span, cells);
    }
}

static const RowKind MESSAGES = {
    .fetch = fetch_messages, .time = listing_time, .find = listing_find};

typedef struct {
    Table *table;
    const uint8_t *selected;
} Choice;

/* A message is selected if either end is. */
static void hide_unselected(void *context, size_t index, size_t worker)
{
    (void)worker;
    const Choice *choice = context;
    Partition *partition = &choice->table->partitions.at[index];
    if (choice->selected[partition->track->lane])
        return;
    mask_open(&partition->mask);
    for (uint64_t position = 0; position < partition->mask.size; position++)
        if (!choice->selected[series_get(&partition->track->rows,
                                         partition_item(partition, position), MESSAGE_TO)])
            mask_hide(&partition->mask, position, position + 1);
    mask_count(&partition->mask);
}

static bool find_tracks(Scope *scope, bool with_flows, TrackList *tracks)
{
    const Trace *trace = scope->trace;
    Ids types = {0};
    bool known = scope_types(scope, KIND_MESSAGE, &types);
    for (TypeId id = 0; with_flows && id < trace->types.count; id++)
        if (trace_type(trace, id)->is_flow)
            *PUSH(types) = id;
    uint32_t *wanted = choice_places(trace, &types);
    *tracks = (TrackList){0};
    EACH (lane, trace->order)
        EACH (entry, trace->lanes.at[*lane].sent)
            if (wanted[entry->type])
                *PUSH(*tracks) = entry->track;
    free(wanted);
    free(types.at);
    return known;
}

bool messages_tracks(Scope *scope, TrackList *tracks)
{
    return find_tracks(scope, false, tracks);
}

static bool make_table(Scope *scope, Table *table)
{
    TrackList tracks;
    bool known = find_tracks(scope, !scope->request.type, &tracks);
    EACH (track, tracks)
        listing_add_rows(table, *track, overlap_of_messages(*track, scope->selection.window));
    if (!scope->selection.all_lanes)
        work_each(scope->work, table->partitions.count, hide_unselected,
                  &(Choice){table, scope->selection.has});
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    listing_add_extras(table, KIND_MESSAGE);
    table->kind = &MESSAGES;
    table->merged = true;
    free((void *)tracks.at);
    return known;
}

bool trace_has_messages(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->kind == KIND_MESSAGE && type->used && !type->is_flow)
            return true;
    return false;
}

static bool has_links(const Trace *trace)
{
    return trace_has_kind(trace, KIND_MESSAGE);
}

const View MESSAGES_VIEW = {
    .name = "messages",
    .title = "Messages",
    .purpose = "every message, by when it was sent",
    .kind = KIND_MESSAGE,
    .abilities = VIEW_DETAILS | VIEW_LISTS_RECORDS | VIEW_OTHER_END,
    .lower = {.order = 2, .span = SPAN_STATE},
    .keys = "- from_rank to_rank bytes tag",
    .has = has_links,
    .table = make_table,
};
