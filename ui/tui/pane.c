#include "ui/tui/pane.h"

#include "export/grain.h"
#include "table/merge.h"
#include "table/order.h"
#include "trace/index.h"
#include "trace/main_type.h"
#include "views/palette.h"

enum { MEASURED_ROWS = 128, SPARE_ROWS = 64 };

static void free_former(Pane *pane)
{
    if (pane->former)
        pane_free(pane->former);
    free(pane->former);
    pane->former = NULL;
}

void pane_free(Pane *pane)
{
    free_former(pane);
    table_free(pane->table);
    picture_free(&pane->picture);
    scope_close(&pane->scope);
    arena_free(&pane->text);
    free(pane->ids.at);
    free(pane->cells.at);
    *pane = (Pane){.view = pane->view};
}

void pane_settle(Pane *pane)
{
    free_former(pane);
    pane->restored = false;
}

/* Gives the pane other contents, and returns those that it had. Its place stays. */
static Pane swap_contents(Pane *pane, Pane contents)
{
    Pane old = *pane;
    *pane = contents;
    pane->view = old.view;
    pane->row = old.row;
    pane->top = old.top;
    pane->restored = old.restored;
    pane->first_column = old.first_column;
    pane->rows = old.rows;
    pane->scroll = old.scroll;
    pane->band = old.band;
    pane->column = old.column;
    pane->band_moved = old.band_moved;
    pane->sought = old.sought;
    pane->sought_name = old.sought_name;
    pane->room = old.room;
    pane->bands = old.bands;
    pane->followed = old.followed;
    pane->former = old.former;
    old.former = NULL;
    return old;
}

static void set_aside(Pane *pane)
{
    Pane old = swap_contents(pane, (Pane){0});
    if (old.built && !pane->former)
        *(pane->former = NEW(Pane, 1)) = old;
    else
        pane_free(&old);
}

static bool go_back(Pane *pane, const Request *request)
{
    if (!pane->former || !request_equal(request, &pane->former->request))
        return false;
    *pane->former = swap_contents(pane, *pane->former);
    free_former(pane);
    return true;
}

/* The selection is shared by all panes, and not every part of it means something in each. */
static bool drop_inapplicable(Pane *pane)
{
    Request *request = &pane->scope.request;
    if (pane->error.kind != ERROR_USAGE)
        return false;
    if (request->where && (pane->error.position || !pane->view->table)) {
        pane->filter_error = pane->error;
        request->where = NULL;
    } else if (request->type && !pane->error.position) {
        request->type = NULL;
    } else if (request->match || request->exclude) {
        pane->filter_error = pane->error;
        request->match = request->exclude = NULL;
    } else if (request->sort || request->columns) {
        request->sort = NULL;
        request->columns = NULL;
    } else {
        return false;
    }
    pane->error = (Error){0};
    return true;
}

static bool rows_are_in_order(const Pane *pane)
{
    return pane->table && pane->table->sorting.column == pane->fetched_order.column &&
           pane->table->sorting.descending == pane->fetched_order.descending;
}

/* Only the order is new, so the filters need not be run again. The rows in hand stay until others
 * are fetched, since a stop leads back to their order. */
static bool sort_again(Pane *pane, const Request *request)
{
    Request same = *request;
    same.sort = pane->request.sort;
    if (!pane->built || !pane->table || pane->scope.quick || !request_equal(&same, &pane->request))
        return false;
    Text name = text_of(request->sort);
    PaneOrder order = {request->sort, -1, text_take(&name, "-")};
    if (pane->ids.count && request->sort == pane->fetched_order.sort)
        order = pane->fetched_order;
    else if ((order.column = table_column(pane->table, name.at)) < 0)
        return false;
    order_by(pane->table, order.column, order.descending);
    pane->scope.request.sort = pane->request.sort = request->sort;
    pane->pictured = false;
    return true;
}

/* Stays on the same row if only the filter has changed. Otherwise it goes back to the cursor. */
static void keep_place(Pane *pane, RowId id, uint64_t total)
{
    Table *table = pane->table;
    if (table->sorting.column < 0 && table->total == total &&
        row_partition(id) < table->partitions.count &&
        row_position(id) < table->partitions.at[row_partition(id)].mask.size)
        pane->row = merge_ordinal(table, id);
    else
        pane->followed.lane = NO_LANE;
}

static void put_prose_last(Pane *pane)
{
    TextColumn *columns = pane->layout.columns;
    for (size_t i = 0; i + 1 < pane->layout.count; i++) {
        TextColumn column = columns[i];
        if (pane->table->columns[column.index].flags & COLUMN_PROSE) {
            columns[i] = columns[i + 1];
            columns[i + 1] = column;
        }
    }
}

void pane_build(Pane *pane, Session *session, const Request *request, bool quick)
{
    if (go_back(pane, request) || sort_again(pane, request))
        return;
    Row old = {0};
    bool placed = pane->row && !pane->restored && pane_row(pane, pane->row, NULL, &old);
    uint64_t total = placed ? pane->table->total : 0, offset = pane->row - pane->top;
    set_aside(pane);
    pane->request = *request;
    pane->error = pane->filter_error = (Error){0};
    pane->scope = session_scope(session, request, &pane->error);
    pane->scope.quick = quick;
    pane->scope.picture_only = request->picture;
    /* An index that was stopped is finished by the first pane that needs it. */
    if (!quick && !session->trace->cache->indexed)
        index_all_tracks(session->trace, &session->work);
    if (scope_open(&pane->scope) && pane->view->table && !work_stopped(&session->work)) {
        do
            pane->table = view_table(pane->view, &pane->scope);
        while (!pane->table && drop_inapplicable(pane));
    }
    if (pane->table) {
        pane->error = (Error){0};
        layout_begin(&pane->layout, pane->table, MEASURED_ROWS);
        put_prose_last(pane);
    }
    if (pane->table && placed) {
        keep_place(pane, old.id, total);
        pane->top = pane->row - MIN(pane->row, offset);
    }
    if (pane->table)
        palette_update(session->trace, &session->work);
    pane->built = !work_stopped(&session->work);
}

void pane_hide_lane(Pane *pane)
{
    TextLayout *layout = &pane->layout;
    size_t kept = 0;
    for (size_t i = 0; pane->table && i < layout->count; i++) {
        ColumnRole role = pane->table->columns[layout->columns[i].index].role;
        if (role != HOLDS_RANK && role != HOLDS_LANE && role != HOLDS_PEER_LANE)
            layout->columns[kept++] = layout->columns[i];
    }
    layout->count = kept;
}

void pane_scroll(Pane *pane, size_t height)
{
    if (pane->table && pane->view->report) {
        /* Its `top` counts rows of the screen, and is set when it is drawn. */
        const Report *report = pane->view->report(pane->table);
        pane->row = MIN(pane->row, report->lines.count - 1);
        while (pane->row + 1 < report->lines.count &&
               !report_can_choose(&report->lines.at[pane->row]))
            pane->row++;
        return;
    }
    uint64_t count = pane->table ? pane->table->count : 0;
    pane->row = MIN(pane->row, count - MIN(count, 1));
    pane->top = CLAMP(pane->top, pane->row + 1 - MIN(pane->row + 1, MAX(height, 1)), pane->row);
    pane->top = MIN(pane->top, count - MIN(count, MAX(height, 1)));
}

size_t pane_row_room(const Pane *pane, size_t lines)
{
    size_t footer = pane->table ? pane->table->footer_rows : 0;
    return lines - MIN(lines, 1 + (lines > 2 * footer ? footer : 0));
}

bool pane_has_rows(const Pane *pane, size_t height)
{
    uint64_t end = pane->table ? MIN(pane->top + MAX(height, 1), pane->table->count) : 0;
    return pane->view->report || pane->top >= end ||
           (rows_are_in_order(pane) && pane->top >= pane->first_fetched &&
            end <= pane->first_fetched + pane->ids.count);
}

void pane_fetch(Pane *pane, size_t height)
{
    Table *table = pane->table;
    if (pane_has_rows(pane, height))
        return;
    uint64_t first = pane->top - MIN(pane->top, SPARE_ROWS),
             end = MIN(pane->top + height + SPARE_ROWS, table->count);
    size_t count = end - first;
    RowId *ids = NEW_RAW(RowId, count);
    order_rows(table, first, count, ids);
    if (work_stopped(table->work)) {
        free(ids);
        return;
    }
    free(pane->ids.at);
    pane->ids.at = ids;
    pane->ids.count = pane->ids.room = count;
    RESERVE(pane->cells, count * table->width);
    arena_free(&pane->text);
    table_fetch(&(Fetch){table, UINT64_MAX, &pane->text, {0}}, pane->ids.at, count, pane->cells.at);
    layout_measure(&pane->layout, pane->cells.at, count);
    pane->first_fetched = first;
    pane->fetched_order =
        (PaneOrder){pane->scope.request.sort, table->sorting.column, table->sorting.descending};
}

bool pane_row(const Pane *pane, uint64_t ordinal, Arena *arena, Row *row)
{
    if (!rows_are_in_order(pane) || ordinal < pane->first_fetched ||
        ordinal - pane->first_fetched >= pane->ids.count)
        return false;
    size_t index = ordinal - pane->first_fetched;
    *row = (Row){&pane->scope, pane->table, pane->ids.at[index],
                 pane->cells.at + index * pane->table->width, arena};
    return true;
}

void pane_draw_picture(Pane *pane, Display display, size_t height, LaneId focus)
{
    pane->asked_display = display;
    pane->asked_height = height;
    if (!pane->error.kind && !work_stopped(pane->scope.work)) {
        do {
            picture_free(&pane->picture);
            pane->picture = (Picture){.width = display.width,
                                      .height = height,
                                      .scrolls = true,
                                      .can_halve = display_can_halve(display),
                                      .scroll = pane->scroll,
                                      .sought = pane->sought,
                                      .focus = focus};
            if (grain_make_picture(pane->view, &pane->scope, pane->table, display, &pane->picture))
                pane->error = (Error){0};
        } while (!pane->table && drop_inapplicable(pane));
    }
    pane->pictured = true;
    pane->built &= !work_stopped(pane->scope.work);
    pane->scroll = pane->picture.scroll;
}

/* The last row of the lane that has begun by then or, in a tree, the innermost that is under way.
 */
static RowId row_at(const Pane *pane, size_t index, Time time)
{
    const Table *table = pane->table;
    const Partition *partition = &table->partitions.at[index];
    RowId id = row_id(
        index, MAX(partition_position(partition, table->kind->find(partition, time + 1)), 1) - 1);
    int end = row_column(table, HOLDS_END);
    for (RowId parent = id; pane->view->outline && end >= 0;) {
        Cell *cells = NEW(Cell, table->width);
        table_fetch(&(Fetch){table, column_bit((size_t)end), NULL, {0}}, &parent, 1, cells);
        Cell ends = cells[end];
        free(cells);
        if (ends.tag && (Time)ends.low >= time)
            return parent;
        if (!pane->view->outline->relative(table, parent, RELATIVE_PARENT, &parent))
            break;
    }
    return id;
}

void pane_follow(Pane *pane, BrowserCursor cursor)
{
    Table *table = pane->table;
    pane->followed = cursor;
    if (!table || !table->kind->find || table->sorting.column >= 0 || cursor.lane == NO_LANE)
        return;
    size_t own = SIZE_MAX;
    for (size_t i = 0; i < table->partitions.count; i++) {
        const Track *track = table->partitions.at[i].track;
        if (track->lane == cursor.lane && table->partitions.at[i].mask.count &&
            (own == SIZE_MAX || track == main_type_track(table->trace, cursor.lane)))
            own = i;
    }
    if (own != SIZE_MAX)
        pane->row = merge_ordinal(table, row_at(pane, own, cursor.time));
    else if (table->merged)
        pane->row = merge_ordinal_at(table, cursor.time);
    if (pane->row < pane->top || pane->row >= pane->top + pane->rows.height)
        pane->top = pane->row - MIN(pane->row, MAX(pane->rows.height / 3, 3));
}

void pane_seek(Pane *pane)
{
    enum { MOST_ROWS = 1024 };
    Name name = pane->sought_name;
    pane->sought_name = NO_NAME;
    if (!pane->table)
        return;
    pane->top = 0;
    pane_fetch(pane, MOST_ROWS);
    Row row;
    for (uint64_t ordinal = 0; pane_row(pane, ordinal, NULL, &row); ordinal++) {
        for (size_t i = 0; i < pane->table->width; i++) {
            if (pane->table->columns[i].flags & COLUMN_SUBJECT &&
                cell_as_name(row.cells[i]) == name) {
                pane->row = ordinal;
                return;
            }
        }
    }
}

bool pane_is_folded(const Pane *pane, const Row *row)
{
    Arena arena = {0};
    Text key = text_of(pane->view->outline->key(pane->table, row->id, &arena));
    uint64_t depth;
    bool deep = number_unsigned(text_of(pane->request.depth), &depth) &&
                row_holding(row, HOLDS_DEPTH).low >= depth;
    bool folded =
        list_has(pane->request.fold, key) || (deep && !list_has(pane->request.unfold, key));
    arena_free(&arena);
    return folded;
}

const Band *pane_band(const Pane *pane)
{
    size_t index = pane->band - pane->picture.scroll;
    return pane->pictured && index < pane->picture.bands.count ? &pane->picture.bands.at[index]
                                                               : NULL;
}

/* A short table leaves room for the picture, and on a tall screen a long one gives up half. */
static bool has_room_for_both(const Pane *pane)
{
    enum { PICTURE_ROWS = 10, TALL = 40 };
    size_t rows = pane->view->picture_rows ? pane->view->picture_rows
                                           : PICTURE_ROWS + 2 * pane->table->notes.count;
    return pane->view->pairs && pane->view->pairs(pane->table) && pane->table->count &&
           pane->room >= MIN(pane->table->count + rows, TALL);
}

bool pane_shows_picture(const Pane *pane)
{
    return !pane->view->table ||
           (pane->table && !pane->table->unavailable && view_has_picture(pane->view, pane->table) &&
            (pane->request.picture || pane->view->layout == LAYOUT_BOTH ||
             has_room_for_both(pane)));
}

bool pane_shows_table(const Pane *pane)
{
    return pane->table && !(pane->request.picture && pane_shows_picture(pane));
}

bool pane_steers_picture(const Pane *pane)
{
    return pane_shows_picture(pane) && !pane_shows_table(pane);
}

bool pane_has_row_cursor(const Pane *pane)
{
    return pane_shows_table(pane) || (pane->table && pane->pictured && pane->picture.of_rows);
}
