#include "export/layout.h"

#include "base/utf8.h"
#include "export/canvas.h"
#include "table/merge.h"
#include "table/order.h"
#include "trace/symbol.h"

#include <math.h>

enum { DEEPEST_INDENT = 40 };

size_t layout_indent(const TextLayout *layout, const Cell *row)
{
    return layout->depth < 0 ? 0 : 2 * MIN(row[layout->depth].low, DEEPEST_INDENT);
}

void layout_bar(const Column *about, const TextColumn *column, Cell cell, size_t width,
                Buffer *buffer)
{
    double share = cell_as_real(cell) / (about->flags & COLUMN_OF_WHOLE ? 1 : column->largest);
    if (about->flags & COLUMN_SIGNED)
        canvas_add_signed_bar(buffer, share, width);
    else
        canvas_add_bar(buffer, fabs(share), width);
}

size_t layout_cell(const TextLayout *layout, const TextColumn *column, const Cell *row,
                   Buffer *buffer)
{
    const Column *about = &layout->table->columns[column->index];
    Cell cell = row[column->index];
    size_t width = about->flags & COLUMN_INDENTED ? layout_indent(layout, row) : 0;
    if (width)
        buffer_repeat(buffer, ' ', width);
    width += cell_add_readable(buffer, cell, about->unit, layout->table->trace);
    if (!(about->flags & COLUMN_BAR))
        return width;
    buffer_byte(buffer, ' ');
    layout_bar(about, column, cell, BAR_WIDTH, buffer);
    return width + 1 + BAR_WIDTH;
}

Text layout_title(const Table *table, const Column *column)
{
    return column->subject ? symbol_label(table->trace, column->subject) : column_title(column);
}

void layout_footer_cell(const TextLayout *layout, const TextColumn *column, const FooterRow *row,
                        Buffer *buffer)
{
    if (column == layout->columns && !row->cells[column->index].tag)
        buffer_string(buffer, row->label);
    else
        cell_add_readable(buffer, row->cells[column->index], row->unit, layout->table->trace);
}

static void widen(const TextLayout *layout, TextColumn *column, const Buffer *text)
{
    size_t width = utf8_width(buffer_text(text)),
           bar = layout->table->columns[column->index].flags & COLUMN_BAR ? BAR_WIDTH + 1 : 0;
    column->width = MAX(column->width, width);
    column->figure_width = MAX(column->figure_width, width - MIN(width, bar));
}

static void measure_footer(TextLayout *layout)
{
    Buffer text = {0};
    for (size_t row = 0; row < layout->table->footer_rows; row++) {
        for (size_t i = 0; i < layout->count; i++, text.count = 0) {
            layout_footer_cell(layout, &layout->columns[i], &layout->table->footer[row], &text);
            widen(layout, &layout->columns[i], &text);
        }
    }
    buffer_free(&text);
}

static void measure_row(TextLayout *layout, const Cell *row, Buffer *scratch)
{
    for (TextColumn *column = layout->columns; column < layout->columns + layout->count; column++) {
        scratch->count = 0;
        layout_cell(layout, column, row, scratch);
        widen(layout, column, scratch);
        column->filled |= row[column->index].tag != CELL_NONE;
        column->right &= cell_kind(row[column->index]) != CELL_TEXT;
        if (layout->table->columns[column->index].flags & COLUMN_BAR)
            column->largest = fmax(column->largest, fabs(cell_as_real(row[column->index])));
    }
}

void layout_measure(TextLayout *layout, const Cell *cells, size_t rows)
{
    Buffer scratch = {0};
    for (size_t row = 0; row < rows; row++)
        measure_row(layout, cells + row * layout->table->width, &scratch);
    buffer_free(&scratch);
}

/* Any rows will do, so a sort is not waited for. */
static void measure_range(TextLayout *layout, Table *table, uint64_t first, uint64_t end)
{
    Cell *cells = NEW(Cell, BATCH_ROWS * table->width);
    for (; first < end; first += BATCH_ROWS) {
        RowId ids[BATCH_ROWS];
        Arena scratch = {0};
        size_t count = MIN(end - first, BATCH_ROWS);
        (order_is_known(table, first, count) ? order_rows : merge_rows)(table, first, count, ids);
        table_fetch(&(Fetch){table, layout->wanted, &scratch, {0}}, ids, count, cells);
        layout_measure(layout, cells, count);
        arena_free(&scratch);
    }
    free(cells);
}

void layout_begin(TextLayout *layout, Table *table, uint64_t sample)
{
    *layout = (TextLayout){
        .table = table,
        .depth = table_flagged(table, COLUMN_INDENTED) ? row_column(table, HOLDS_DEPTH) : -1};
    layout->wanted = layout->depth < 0 ? 0 : column_bit((size_t)layout->depth);
    size_t leading = 0;
    Ids shown = table_columns(table, COLUMN_DETAIL);
    layout->columns = arena_get(&table->arena, shown.count * sizeof *layout->columns);
    EACH (index, shown) {
        const Column *column = &table->columns[*index];
        layout->columns[layout->count++] = (TextColumn){
            *index, utf8_width(layout_title(table, column)), column->unit >= UNIT_NUMBER, 0};
        layout->wanted |= column_bit(*index);
        if (column->flags & COLUMN_LEADING && !table->chosen.count) {
            TextColumn moved = layout->columns[layout->count - 1];
            memmove(layout->columns + leading + 1, layout->columns + leading,
                    (layout->count - 1 - leading) * sizeof moved);
            layout->columns[leading++] = moved;
        }
    }
    free(shown.at);
    uint64_t head = MIN(table->count, sample);
    measure_range(layout, table, 0, head);
    measure_range(layout, table, MAX(head, table->count - head), table->count);
    size_t kept = 0;
    for (size_t i = 0; i < layout->count; i++) {
        size_t index = layout->columns[i].index;
        if (table->chosen.count || layout->columns[i].filled ||
            !(table->columns[index].flags & COLUMN_OPTIONAL))
            layout->columns[kept++] = layout->columns[i];
    }
    layout->count = kept;
    measure_footer(layout);
}
