/* The matrix view: who sends how much to whom, as a table and as a heat map. */
#include "analysis/matrix.h"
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

static void add_row(Table *table, const MatrixEntry *entry, bool by_lane)
{
    const Trace *trace = table->trace;
    Cell *row = table_add_row(table), *sizes = row + table->width - COUNT(SIZES);
    row[FROM_RANK] = cell_rank(trace, entry->from);
    row[TO_RANK] = cell_rank(trace, entry->to);
    row[OCCURRENCES] = cell_number(entry->count);
    if (by_lane) {
        row[FROM_LANE] = cell_lane(trace, entry->from);
        row[TO_LANE] = cell_lane(trace, entry->to);
    }
    if (entry->sized) {
        row[BYTES] = cell_number(entry->bytes);
        sizes[0] = cell_number(entry->smallest);
        sizes[1] = cell_number((entry->bytes + entry->sized / 2) / entry->sized);
        sizes[2] = cell_number(entry->largest);
    }
}

static bool make_table(Scope *scope, Table *table)
{
    size_t key;
    if (!scope_key(scope, MATRIX_VIEW.keys, &key) ||
        !scope_allows_ranks(scope, scope->request.by && !key))
        return false;
    bool by_lane = key || !scope->trace->ranks;
    table_add_columns(table, COLUMNS, by_lane ? COUNT(COLUMNS) : FROM_LANE);
    table_add_columns(table, SIZES, COUNT(SIZES));
    TrackList tracks;
    bool known = messages_tracks(scope, &tracks);
    Matrix matrix = matrix_of(scope->trace, &tracks, &scope->selection, by_lane, scope->work);
    EACH (entry, matrix)
        if (!work_stopped(scope->work))
            add_row(table, entry, by_lane);
    free(matrix.at);
    free((void *)tracks.at);
    return known;
}

static bool make_picture(Scope *scope, Table *table, Picture *picture)
{
    (void)scope;
    size_t sender = table_column(table, "from_lane") < 0 ? FROM_RANK : FROM_LANE;
    bool sized = false;
    for (size_t at = BYTES; at < table->cells.count; at += table->width)
        sized |= cell_as_real(table->cells.at[at]) > 0;
    const char *party = sender == FROM_RANK ? "rank" : "lane";
    picture->rows_title = TEXT("from\\to");
    const Heat *heat = heat_draw(
        (Heat){{sender}, {sender + 1}, OCCURRENCES, sized ? BYTES : OCCURRENCES, .square = true},
        table, picture);
    heat_add_figures(heat, picture, true, sized ? UNIT_BYTES : UNIT_COUNT);
    heat_name_columns(heat, picture);
    picture->title = sized ? TEXT("Bytes sent") : TEXT("Messages sent");
    picture->subtitle =
        text_format(&picture->arena, "from the %s on the left to the %s above", party, party);
    picture->axis_title = text_format(&picture->arena, "Receiving %s", party);
    if (picture->vector) {
        picture->rows_title = text_format(&picture->arena, "Sending %s", party);
        picture->subtitle = TEXT("");
    }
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
    const HeatCell *cell = heat_cell(heat, band, column);
    bool sized = heat->amount_column == BYTES;
    inspection->text = text_format(
        arena, "From %s to %s: %s message%s%s%s", heat_describe(heat, &heat->down, band, arena).at,
        heat_describe(heat, &heat->across, column, arena).at, units_count((Wide)cell->count).text,
        (Wide)cell->count == 1 ? "" : "s", sized ? ", " : "",
        sized ? units_bytes((Wide)cell->amount).text : "");
    inspection->target = (Target){
        .view = "messages",
        .where = text_format(arena, "%s and %s", heat_condition(heat, &heat->down, band, arena),
                             heat_condition(heat, &heat->across, column, arena))
                     .at};
}

static void open_entry(const Row *row, Target *target)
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
    .open = open_entry,
};
