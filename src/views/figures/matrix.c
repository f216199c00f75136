#include "base/sort.h"
#include "views/heat.h"
#include "views/records/messages.h"

extern const View MATRIX_VIEW;

enum { FROM_RANK, TO_RANK, OCCURRENCES, BYTES, FROM_LANE, TO_LANE };

static const Column COLUMNS[] = {
    {"from_rank", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"to_rank", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"count", UNIT_COUNT, 0},
    {"bytes", UNIT_BYTES, COLUMN_OPTIONAL},
    {"from_lane", UNIT_TEXT, COLUMN_LEADING | COLUMN_SUBJECT, .role = HOLDS_LANE},
    {"to_lane", UNIT_TEXT, COLUMN_LEADING | COLUMN_SUBJECT, .role = HOLDS_PEER_LANE},
};
static const Column SIZES[] = {{"min_bytes", UNIT_BYTES, COLUMN_OPTIONAL},
                               {"mean_bytes", UNIT_BYTES, COLUMN_OPTIONAL},
                               {"max_bytes", UNIT_BYTES, COLUMN_OPTIONAL}};

typedef struct {
    uint64_t key;
    LaneId from, to;
    uint64_t count, sized;
    Wide bytes;
    int64_t smallest, largest;
} Flow;

typedef struct {
    Dict ids;
    ARRAY(Flow) flows;
    char apart[64];
} Flows;

typedef struct {
    const Table *messages;
    bool by_lane;
    Flows parts[MOST_JOBS];
} Counting;

static inline void add_flow(Flows *flows, const Flow *more)
{
    uint64_t *id = dict_put(&flows->ids, 0, KEY(more->key));
    if (!*id) {
        *PUSH(flows->flows) =
            (Flow){more->key, more->from, more->to, 0, 0, 0, INT64_MAX, INT64_MIN};
        *id = flows->flows.count;
    }
    Flow *flow = &flows->flows.at[*id - 1];
    flow->count += more->count;
    flow->sized += more->sized;
    flow->bytes += more->bytes;
    flow->smallest = more->sized ? MIN(flow->smallest, more->smallest) : flow->smallest;
    flow->largest = more->sized ? MAX(flow->largest, more->largest) : flow->largest;
}

static uint64_t party_of(const Trace *trace, LaneId lane, bool by_lane)
{
    return by_lane ? trace->lanes.at[lane].position
                   : (uint32_t)(trace->lanes.at[lane].rank + (int64_t)1);
}

HOT static void count_stream(void *context, size_t index, size_t worker)
{
    Counting *counting = context;
    const Trace *trace = counting->messages->trace;
    const Stream *stream = &counting->messages->streams.at[index];
    const Series *rows = &stream->track->rows;
    LaneId from = stream->track->lane;
    for (uint64_t position = mask_next(&stream->mask, 0);
         position < stream->mask.size && !work_stopped(counting->messages->work);
         position = mask_next(&stream->mask, position + 1)) {
        size_t row = stream_item(stream, position);
        LaneId to = (LaneId)series_get(rows, row, MESSAGE_TO);
        bool sized = series_get(rows, row, MESSAGE_FLAGS) & HAS_BYTES;
        int64_t bytes = sized ? series_get(rows, row, MESSAGE_BYTES) : 0;
        uint64_t key =
            party_of(trace, from, counting->by_lane) << 32 | party_of(trace, to, counting->by_lane);
        add_flow(&counting->parts[worker], &(Flow){key, from, to, 1, sized, bytes, bytes, bytes});
    }
}

static int by_key(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const Flow *)a)->key, ((const Flow *)b)->key);
}

static void add_row(Table *table, const Flow *flow, bool by_lane)
{
    const Trace *trace = table->trace;
    Cell *row = table_add_row(table), *sizes = row + table->width - COUNT(SIZES);
    row[FROM_RANK] = cell_rank(trace, flow->from);
    row[TO_RANK] = cell_rank(trace, flow->to);
    row[OCCURRENCES] = cell_number(flow->count);
    if (by_lane) {
        row[FROM_LANE] = cell_lane(trace, flow->from);
        row[TO_LANE] = cell_lane(trace, flow->to);
    }
    if (flow->sized) {
        row[BYTES] = cell_number(flow->bytes);
        sizes[0] = cell_number(flow->smallest);
        sizes[1] = cell_number((flow->bytes + flow->sized / 2) / flow->sized);
        sizes[2] = cell_number(flow->largest);
    }
}

static bool make_table(Scope *scope, Table *table)
{
    size_t key;
    if (!scope_key(scope, MATRIX_VIEW.keys, &key) ||
        !scope_allows_ranks(scope, scope->request.by && !key))
        return false;
    Table *messages = table_new(scope->trace, scope->work);
    bool known = messages_table(scope, messages);
    Counting *counting = NEW(Counting, 1);
    *counting = (Counting){messages, key || !scope->trace->ranks};
    work_each(scope->work, messages->streams.count, count_stream, counting);
    for (Flows *part = counting->parts + 1; part < counting->parts + scope->work->jobs; part++)
        EACH (flow, part->flows)
            if (!work_stopped(scope->work))
                add_flow(counting->parts, flow);
    table_add_columns(table, COLUMNS, counting->by_lane ? COUNT(COLUMNS) : FROM_LANE);
    table_add_columns(table, SIZES, COUNT(SIZES));
    SORT_UNTIL_STOPPED(counting->parts[0].flows, by_key, NULL, scope->work);
    EACH (flow, counting->parts[0].flows)
        if (!work_stopped(scope->work))
            add_row(table, flow, counting->by_lane);
    for (Flows *part = counting->parts; part < counting->parts + scope->work->jobs; part++) {
        dict_free(&part->ids);
        free(part->flows.at);
    }
    free(counting);
    table_free(messages);
    return known;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)scope;
    size_t sender = table_column(table, "from_lane") < 0 ? FROM_RANK : FROM_LANE;
    bool sized = false;
    for (size_t at = BYTES; at < table->cells.count; at += table->width)
        sized |= table->cells.at[at].tag != 0;
    const Heat *heat = heat_draw(
        (Heat){{sender}, {sender + 1}, OCCURRENCES, sized ? BYTES : OCCURRENCES, .square = true},
        table, picture);
    for (size_t part = 0; part < heat->across.parts; part += 1 + heat->across.parts / 64) {
        Buffer label = {0};
        cell_add_exact(&label, heat->across.keys.at[heat_first(&heat->across, part)]);
        picture_add_tick(picture,
                         ((double)part + (picture->vector ? 0.5 : 0)) / (double)heat->across.parts,
                         buffer_terminated(&label));
        buffer_free(&label);
    }
    picture->title = sized ? TEXT("Bytes sent") : TEXT("Messages sent");
    picture->axis_title = column_title(&table->columns[sender + 1]);
    if (table->count)
        picture->hottest =
            sized ? picture_text(picture, units_bytes((Wide)heat->most).text)
                  : text_format(&picture->arena, "%s messages", units_count((Wide)heat->most).text);
    return true;
}

static void inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                    Inspection *inspection)
{
    Arena *arena = row->arena;
    const Heat *heat = picture->own;
    size_t at = band * heat->across.parts + column;
    bool sized = heat->amount_column == BYTES;
    inspection->text = text_format(
        arena, "From %s to %s: %s messages%s%s", heat_describe(&heat->down, band, arena).at,
        heat_describe(&heat->across, column, arena).at, units_count((Wide)heat->counts[at]).text,
        sized ? ", " : "", sized ? units_bytes((Wide)heat->amounts[at]).text : "");
    inspection->target = (Target){
        .view = "messages",
        .where = text_format(arena, "%s and %s", heat_condition(heat, &heat->down, band, arena),
                             heat_condition(heat, &heat->across, column, arena))
                     .at};
}

static void open_flow(const Row *row, Target *target)
{
    *target = (Target){.view = "messages",
                       .where = row_condition(row, "from_rank,to_rank,from_lane,to_lane")};
}

const View MATRIX_VIEW = {
    .name = "matrix",
    .title = "Matrix",
    .purpose = "who sends how much to whom",
    .kind = KIND_MESSAGE,
    .keys = "rank lane",
    .groups = true,
    .layout = LAYOUT_PICTURE,
    .has = trace_has_messages,
    .table = make_table,
    .picture = make_picture,
    .inspect = inspect,
    .open = open_flow,
};
