#include "ui/tui/draw_table.h"

#include "base/utf8.h"
#include "export/ink.h"
#include "export/prose.h"
#include "ui/tui/fit_table.h"
#include "ui/tui/refusals.h"

#include <math.h>

typedef struct {
    Canvas *canvas;
    const Pane *pane;
    TableFit fit;
    Buffer scratch;
} Drawing;

/* Where a cell goes. */
typedef struct {
    const TextColumn *measured;
    const Column *column;
    size_t x, width; /* without its bar */
    size_t bar;
    size_t next; /* in the layout */
} Slot;

/* Begin with an empty slot. Returns false after the last that is shown. */
static bool next_slot(const Drawing *drawing, Slot *slot)
{
    const TextLayout *layout = &drawing->pane->layout;
    size_t x = slot->column ? slot->x + slot->width + slot->bar + COLUMN_GAP : 1, i = slot->next;
    while (i < layout->count && !drawing->fit.widths[i])
        i++;
    if (i == layout->count || x >= drawing->canvas->display.width)
        return false;
    const Column *column = &layout->table->columns[layout->columns[i].index];
    size_t bar = column->flags & COLUMN_BAR && layout->table->count ? drawing->fit.bar : 0;
    *slot = (Slot){&layout->columns[i], column, x, drawing->fit.widths[i] - bar, bar, i + 1};
    return true;
}

static Text readable(Drawing *drawing, Cell cell, Unit unit)
{
    drawing->scratch.count = 0;
    cell_add_readable(&drawing->scratch, cell, unit, drawing->pane->table->trace);
    return buffer_text(&drawing->scratch);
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

static void draw_aligned(Canvas *canvas, const Slot *slot, size_t y, Text text, Style style)
{
    size_t width = slot->width - (slot->column->hottest > 0);
    size_t skip = slot->measured->right ? width - MIN(utf8_width(text), width) : 0;
    canvas_text(canvas, slot->x + skip, y, width - skip, text, style);
}

/* A file that is too long loses its directories, and a path of calls its first letters. */
static void draw_tail(Canvas *canvas, size_t x, size_t y, size_t width, Text path, bool is_file)
{
    Style style = WITH(is_file ? DIM : 0);
    if (is_file && utf8_width(path) > width)
        while (text_skip_past(&path, "/"))
            ;
    if (!is_file && width && utf8_width(path) > width) {
        canvas_put(canvas, x++, y, U'…', style);
        path = utf8_last_cells(path, --width);
    }
    canvas_text(canvas, x, y, width, path, style);
}

static void draw_bar(Drawing *drawing, const Slot *slot, size_t y, Cell cell, Colour colour)
{
    drawing->scratch.count = 0;
    layout_bar(slot->column, slot->measured, cell, slot->bar - 1, &drawing->scratch);
    if (slot->column->flags & COLUMN_SIGNED)
        colour = colour_of_change(cell_as_real(cell));
    canvas_text(drawing->canvas, slot->x + slot->width + 1, y, slot->bar - 1,
                buffer_text(&drawing->scratch),
                (Style){colour ? colour : colour_of_series(0), 0, 0});
    ink_part_bar(drawing->canvas, slot->x + slot->width + 1, y, slot->bar - 1);
}

/* Returns the style for the cell's text. */
static Style shade(Canvas *canvas, const Slot *slot, size_t y, Cell cell)
{
    double value = cell_as_real(cell);
    if (!(slot->column->hottest > 0))
        return PLAIN;
    if (!(value > 0))
        return WITH(DIM);
    if (canvas->display.colours < 256)
        return WITH(value >= slot->column->hottest ? BOLD : 0);
    Style style =
        ink_on(ink_tint(canvas, ACCENT, 0.06 + 0.94 * pow(value / slot->column->hottest, 2)));
    canvas_fill(canvas, slot->x - 1, y, slot->width + 1, ' ', style);
    return style;
}

static void draw_cell(Drawing *drawing, Slot slot, size_t y, const Row *row)
{
    Canvas *canvas = drawing->canvas;
    const Pane *pane = drawing->pane;
    unsigned flags = slot.column->flags;
    Cell cell = row->cells[slot.measured->index];
    size_t mark = fit_mark_cells(pane, slot.column),
           indent = flags & COLUMN_INDENTED
                        ? MIN(layout_indent(&pane->layout, row->cells), slot.width / 2)
                        : 0;
    Colour colour = mark || slot.bar ? row_colour(pane, row) : 0;
    uint32_t fold = pane->view->outline && flags & COLUMN_INDENTED ? fold_mark(pane, row) : ' ';
    if (mark && (fold != ' ' || (colour && canvas->display.colours)))
        canvas_put(canvas, slot.x + indent, y, fold == ' ' ? U'■' : fold, (Style){colour, 0, 0});
    if (slot.bar)
        draw_bar(drawing, &slot, y, cell, colour);
    size_t skip = MIN(indent + mark, slot.width);
    slot.x += skip;
    slot.width -= skip;
    Text text = readable(drawing, cell, slot.column->unit);
    if (flags & COLUMN_TAIL)
        draw_tail(canvas, slot.x, y, slot.width, text, !(flags & COLUMN_SUBJECT));
    else
        draw_aligned(canvas, &slot, y, text, shade(canvas, &slot, y, cell));
}

static bool repeats(const Table *table, const Row *row, const Row *above)
{
    for (size_t i = 0; above && i < table->width; i++)
        if (table->columns[i].flags & COLUMN_DITTO && cell_compare(row->cells[i], above->cells[i]))
            return false;
    return above;
}

/* Returns the lines that the row needs, and draws those above `end`. */
static size_t draw_row(Drawing *drawing, size_t y, size_t end, const Row *row, const Row *above)
{
    bool ditto = repeats(drawing->pane->table, row, above);
    const View *view = drawing->pane->view;
    ColumnSet blanks = view->blanks ? view->blanks(row) : 0;
    for (Slot slot = {0}; y < end && next_slot(drawing, &slot);)
        if ((!ditto || !(slot.column->flags & COLUMN_DITTO)) &&
            !(blanks & column_bit(slot.measured->index)))
            draw_cell(drawing, slot, y, row);
    const TableFit *fit = &drawing->fit;
    if (!fit->prose)
        return 1;
    Text prose = readable(drawing, row->cells[fit->prose->index], UNIT_TEXT);
    return fit->prose_below +
           prose_wrap(drawing->canvas, fit->prose_x, y + fit->prose_below, end, prose, PLAIN) + 1;
}

/* Rows of prose are taller than the pane's scrolling takes them to be. */
static uint64_t first_row(Drawing *drawing)
{
    const Pane *pane = drawing->pane;
    if (!drawing->fit.prose)
        return pane->top;
    uint64_t first = pane->row + 1;
    Row row;
    for (size_t lines = 0; first > pane->top && pane_row(pane, first - 1, NULL, &row); first--)
        if ((lines += draw_row(drawing, 0, 0, &row, NULL)) > pane->rows.height + 1)
            break;
    return MIN(first, pane->row);
}

static void draw_title(const Drawing *drawing, Slot slot, size_t y)
{
    Canvas *canvas = drawing->canvas;
    const Table *table = drawing->pane->table;
    bool sorted = (int)slot.measured->index == table->sorting.column;
    Text title = fit_title(drawing->pane, slot.column);
    Style style = {sorted ? ACCENT : 0, 0, BOLD | UNDERLINE};
    size_t swatch = slot.column->subject && canvas->display.colours ? 2 : 0,
           after = 2 * (size_t)sorted, size = swatch + utf8_width(title) + after;
    size_t x = slot.x + (slot.measured->right ? slot.width - MIN(size, slot.width)
                                              : fit_mark_cells(drawing->pane, slot.column));
    if (swatch)
        canvas_put(canvas, x, y, U'■',
                   (Style){colour_of_name(table->trace, slot.column->subject), 0, UNDERLINE});
    size_t end = canvas_text(canvas, x + swatch, y, slot.width - MIN(swatch + after, slot.width),
                             title, style);
    if (sorted)
        canvas_put(canvas, end + 1, y, table->sorting.descending ? U'▼' : U'▲', style);
}

static void draw_heading(const Drawing *drawing, size_t y)
{
    Canvas *canvas = drawing->canvas;
    const TableFit *fit = &drawing->fit;
    canvas_fill(canvas, 0, y, canvas->display.width, ' ', WITH(UNDERLINE | DIM));
    for (Slot slot = {0}; next_slot(drawing, &slot);)
        draw_title(drawing, slot, y);
    if (fit->prose && !fit->prose_below)
        canvas_text(canvas, fit->prose_x, y, SIZE_MAX,
                    column_title(&drawing->pane->table->columns[fit->prose->index]),
                    WITH(BOLD | UNDERLINE));
    if (drawing->pane->first_column)
        canvas_put(canvas, 0, y, U'◂', (Style){ACCENT, 0, BOLD});
    if (fit->more)
        canvas_put(canvas, canvas->display.width - 1, y, U'▸', (Style){ACCENT, 0, BOLD});
}

static void draw_footer_row(Drawing *drawing, size_t y, const FooterRow *row)
{
    for (Slot slot = {0}; next_slot(drawing, &slot);) {
        Cell cell = row->cells[slot.measured->index];
        draw_aligned(drawing->canvas, &slot, y,
                     slot.x == 1 && !cell.tag ? text_of(row->label)
                                              : readable(drawing, cell, row->unit),
                     WITH(BOLD));
    }
}

static Text why_empty(const Browser *browser, const Pane *pane)
{
    const Trace *trace = browser->session->trace;
    if (!pane->table->total)
        return pane == &browser->lower ? TEXT("None.") : TEXT("There is nothing here.");
    if (refusals_seeks_rank(browser, pane->request.match))
        return TEXT("No row passes the filter. " RANK_ADVICE);
    TypeId calls = trace_type_from(trace, ORIGIN_MPI_EVENTS);
    bool elsewhere = view_can(pane->view, VIEW_SUGGESTS_TYPE) && !pane->request.type &&
                     calls != NO_TYPE && trace_type(trace, calls)->used;
    return elsewhere ? TEXT("No row passes the filter. MPI calls are another type: press t.")
                     : TEXT("No row passes the filter.");
}

/* Returns the line after them. */
static size_t draw_rows(Drawing *drawing, Ids *lines, bool focused)
{
    const Pane *pane = drawing->pane;
    size_t y = pane->rows.y, end = y + pane->rows.height;
    Row row, above;
    for (uint64_t ordinal = first_row(drawing); y < end && pane_row(pane, ordinal, NULL, &row);
         ordinal++, above = row) {
        size_t height = draw_row(drawing, y, end, &row, y > pane->rows.y ? &above : NULL);
        if (focused && ordinal == pane->row)
            canvas_highlight_row(drawing->canvas, y);
        for (; height && y < end; height--, y++)
            *PUSH(*lines) = (uint32_t)(ordinal - pane->top);
    }
    return y;
}

size_t draw_table(Browser *browser, Pane *pane, Area area, bool focused)
{
    Canvas *canvas = &browser->canvas;
    const Table *table = pane->table;
    if (!area.height)
        return 0;
    pane->first_column = MIN(pane->first_column, MAX(pane->layout.count, 1) - 1);
    pane->rows = (Area){area.y + 1, pane_row_room(pane, area.height)};
    Drawing drawing = {canvas, pane, fit_table(pane, canvas->display.width)};
    draw_heading(&drawing, area.y);
    browser->table_lines.count = 0;
    size_t y = draw_rows(&drawing, &browser->table_lines, focused);
    if (!table->count && pane->rows.height && !table->unavailable)
        canvas_text(canvas, 1, y++, SIZE_MAX, why_empty(browser, pane), WITH(DIM));
    for (size_t i = 0; i < table->footer_rows && y < area.y + area.height; i++)
        draw_footer_row(&drawing, y++, &table->footer[i]);
    free(drawing.fit.widths);
    buffer_free(&drawing.scratch);
    return y - area.y;
}
