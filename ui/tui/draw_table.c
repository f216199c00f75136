#include "ui/tui/draw_table.h"

#include "base/utf8.h"

enum { NARROWEST_TEXT = 12, MARK_CELLS = 2 };

/* A name has its colour in front, or in a tree whether it is folded. */
static size_t mark_cells(const Pane *pane, const Column *column)
{
    return column->flags & COLUMN_COLOURED ||
                   (column->flags & COLUMN_INDENTED && pane->view->outline)
               ? MARK_CELLS
               : 0;
}

static bool is_uniform(const Pane *pane, size_t column)
{
    for (size_t row = 1; row < pane->ids.count; row++)
        if (cell_compare(pane->cells.at[column], pane->cells.at[row * pane->table->width + column]))
            return false;
    return true;
}

/* Whether the column only repeats other columns, or is the same in every row. */
static bool is_redundant(const Pane *pane, size_t column)
{
    const Table *table = pane->table;
    const Column *about = &table->columns[column];
    if (table->chosen.count || pane->first_column || (int)column == table->sorting.column ||
        about->flags & COLUMN_LEADING)
        return false;
    if (about->flags & COLUMN_REDUNDANT)
        return true;
    if (about->role == HOLDS_LANE || about->role == HOLDS_PEER_LANE)
        return table->trace->ranks == table->trace->order.count && !pane->request.by;
    if (about->role == HOLDS_END)
        return row_column(table, HOLDS_DURATION) >= 0;
    return (about->role == HOLDS_TYPE || about->role == HOLDS_DEPTH ||
            about->role == HOLDS_STATUS) &&
           is_uniform(pane, column);
}

static size_t width_used(const Pane *pane, const size_t *widths)
{
    size_t total = 0;
    for (size_t i = 0; i < pane->layout.count; i++)
        total += widths[i] ? widths[i] + COLUMN_GAP : 0;
    return total;
}

/* Returns false if no text can be made narrower. */
static bool narrow_widest(const Pane *pane, size_t room, size_t *widths)
{
    size_t widest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < pane->layout.count; i++) {
        unsigned flags = pane->table->columns[pane->layout.columns[i].index].flags;
        size_t least = MAX(flags & COLUMN_SUBJECT ? room / (flags & COLUMN_INDENTED ? 3 : 4) : 0,
                           NARROWEST_TEXT);
        if (!pane->layout.columns[i].right && widths[i] > least + most) {
            widest = i;
            most = widths[i] - least;
        }
    }
    return widest != SIZE_MAX && widths[widest]--;
}

/* A column that is short of room keeps its figure and loses its bar. */
static bool shows_bar(const Pane *pane, const TextColumn *column, size_t width)
{
    return pane->table->columns[column->index].flags & COLUMN_BAR && pane->table->count &&
           width >= column->width;
}

static size_t column_width(const Pane *pane, const TextColumn *column, size_t room, bool bar)
{
    const Column *about = &pane->table->columns[column->index];
    size_t title = utf8_width(column_title(about)) +
                   ((int)column->index == pane->table->sorting.column ? 2 : 0);
    size_t shed = !bar && about->flags & COLUMN_BAR ? MIN(column->width, BAR_WIDTH + 1) : 0;
    return MIN(MAX(column->width - shed, title), room) + mark_cells(pane, about);
}

static void narrow_texts(const Pane *pane, size_t room, size_t *widths)
{
    while (width_used(pane, widths) > room && narrow_widest(pane, room, widths))
        ;
}

/* Redundant columns give way first, then the widest text, and then whole columns from the right,
 * since half a figure misleads. One that is not shown has the width 0. Returns whether there are
 * more to scroll to. */
static bool fit_columns(const Pane *pane, size_t room, size_t *widths)
{
    const TextLayout *layout = &pane->layout;
    size_t end = layout->count;
    for (size_t i = pane->first_column; i < end; i++)
        widths[i] = column_width(pane, &layout->columns[i], room, true);
    for (size_t i = end; i-- && width_used(pane, widths) > room;)
        widths[i] = is_redundant(pane, layout->columns[i].index) ? 0 : widths[i];
    narrow_texts(pane, room, widths);
    while (end > pane->first_column + 1 && width_used(pane, widths) > room) {
        size_t bare = column_width(pane, &layout->columns[end - 1], room, false);
        widths[end - 1] = bare < widths[end - 1] ? bare : 0;
        end -= !widths[end - 1];
    }
    if (end == layout->count)
        return false;
    for (size_t i = pane->first_column; i < end; i++)
        if (widths[i] && !layout->columns[i].right)
            widths[i] = column_width(pane, &layout->columns[i], room, true);
    narrow_texts(pane, room, widths);
    return true;
}

static size_t after_column(size_t x, size_t width)
{
    return width ? x + width + COLUMN_GAP : x;
}

static uint32_t fold_mark(const Pane *pane, const Row *row)
{
    RowId child;
    if (!pane->view->outline->relative(pane->table, row->id, RELATIVE_FIRST_CHILD, &child))
        return ' ';
    return pane_is_folded(pane, row) ? U'▸' : U'▾';
}

static Colour row_colour(const Pane *pane, const Row *row)
{
    ColumnSet coloured = table_flagged(pane->table, COLUMN_COLOURED);
    Name name = coloured ? cell_as_name(row->cells[__builtin_ctzll(coloured)]) : NO_NAME;
    return name ? colour_of_name(pane->table->trace, name) : 0;
}

static void draw_cell(Canvas *canvas, const Pane *pane, const Row *row, const TextColumn *column,
                      size_t x, size_t y, size_t width, Buffer *scratch)
{
    const Column *about = &pane->table->columns[column->index];
    size_t indent = about->flags & COLUMN_INDENTED
                        ? MIN(layout_indent(&pane->layout, row->cells), width / 2)
                        : 0,
           mark = mark_cells(pane, about);
    scratch->count = 0;
    bool bar = shows_bar(pane, column, width);
    if (about->flags & COLUMN_BAR && !bar)
        cell_add_readable(scratch, row->cells[column->index], about->unit, pane->table->trace);
    else
        layout_cell(&pane->layout, column, row->cells, scratch);
    Text text =
        text_after(buffer_text(scratch),
                   about->flags & COLUMN_INDENTED ? layout_indent(&pane->layout, row->cells) : 0);
    Colour colour = mark || bar ? row_colour(pane, row) : 0;
    uint32_t fold =
        mark && pane->view->outline && about->flags & COLUMN_INDENTED ? fold_mark(pane, row) : ' ';
    if (mark && (fold != ' ' || (colour && canvas->display.colours)))
        canvas_put(canvas, x + indent, y, fold == ' ' ? U'■' : fold, (Style){colour, 0, 0});
    size_t skip = column->right ? width - MIN(utf8_width(text), width) : MIN(indent + mark, width);
    size_t end = canvas_text(canvas, x + skip, y, width - skip, text, PLAIN);
    for (size_t at = x + width - MIN(width, BAR_WIDTH); bar && canvas->display.colours && at < end;
         at++)
        canvas_at(canvas, at, y)->style.ink = colour ? colour : colour_of_series(0);
}

static void draw_heading(Canvas *canvas, const Pane *pane, const size_t *widths, size_t y)
{
    const Sorting *sorting = &pane->table->sorting;
    canvas_fill(canvas, 0, y, canvas->display.width, ' ', WITH(UNDERLINE | DIM));
    size_t x = 1;
    for (size_t i = pane->first_column; i < pane->layout.count; x = after_column(x, widths[i++])) {
        if (!widths[i])
            continue;
        const TextColumn *column = &pane->layout.columns[i];
        const Column *about = &pane->table->columns[column->index];
        bool sorted = (int)column->index == sorting->column;
        Text title = column_title(about);
        size_t size = utf8_width(title) + 2 * (size_t)sorted +
                      (shows_bar(pane, column, widths[i]) ? BAR_WIDTH + 1 : 0);
        Style style = {sorted ? ACCENT : 0, 0, BOLD | UNDERLINE};
        size_t end = canvas_text(
            canvas,
            x + (column->right ? widths[i] - MIN(size, widths[i]) : mark_cells(pane, about)), y,
            widths[i], title, style);
        if (sorted)
            canvas_put(canvas, end + 1, y, sorting->descending ? U'▼' : U'▲', style);
    }
    if (pane->first_column)
        canvas_put(canvas, 0, y, U'◂', (Style){ACCENT, 0, BOLD});
}

static Text why_empty(const Browser *browser, const Pane *pane)
{
    const Trace *trace = browser->session->trace;
    if (!pane->table->total)
        return pane == &browser->lower ? TEXT("None.") : TEXT("There is nothing here.");
    TypeId calls = trace_type_from(trace, ORIGIN_MPI_EVENTS);
    bool elsewhere = view_can(pane->view, VIEW_SUGGESTS_TYPE) && !pane->request.type &&
                     calls != NO_TYPE && trace_type(trace, calls)->used;
    return elsewhere ? TEXT("No row passes the filter. MPI calls are another type: press t.")
                     : TEXT("No row passes the filter.");
}

void draw_table(Browser *browser, Pane *pane, Area area, bool focused)
{
    Canvas *canvas = &browser->canvas;
    Buffer scratch = {0};
    Row row;
    if (!area.height)
        return;
    size_t *widths = NEW(size_t, pane->layout.count);
    pane->first_column = MIN(pane->first_column, MAX(pane->layout.count, 1) - 1);
    pane->rows = (Area){area.y + 1, area.height - 1};
    bool more = fit_columns(pane, canvas->display.width, widths);
    draw_heading(canvas, pane, widths, area.y);
    if (more)
        canvas_put(canvas, canvas->display.width - 1, area.y, U'▸', (Style){ACCENT, 0, BOLD});
    for (size_t line = 0; line < pane->rows.height && pane_row(pane, pane->top + line, NULL, &row);
         line++) {
        size_t y = pane->rows.y + line;
        for (size_t i = pane->first_column, x = 1;
             i < pane->layout.count && x < canvas->display.width; x = after_column(x, widths[i++]))
            if (widths[i])
                draw_cell(canvas, pane, &row, &pane->layout.columns[i], x, y, widths[i], &scratch);
        if (focused && pane->top + line == pane->row)
            canvas_highlight_row(canvas, y);
    }
    if (!pane->table->count && pane->rows.height && !pane->table->unavailable)
        canvas_text(canvas, 1, pane->rows.y, SIZE_MAX, why_empty(browser, pane), WITH(DIM));
    free(widths);
    buffer_free(&scratch);
}
