#include "export/rows.h"

#include "base/escape.h"
#include "base/gate.h"
#include "base/utf8.h"
#include "export/layout.h"
#include "table/order.h"

enum { PIECE_ROWS = 2048, MEASURED_ROWS = 4096 };

typedef struct Writing Writing;
typedef void RowWriter(const Writing *writing, const Cell *row, uint64_t ordinal, Buffer *buffer);

struct Writing {
    const Export *export;
    RowWriter *write_row;
    ColumnSet wanted;
    Ids columns;
    TextLayout layout;
    const Text *keys; /* what goes before each cell */
    char separator;
    bool marked; /* every row says that loading was stopped, as a format without notes needs */
    Gate order;
};

static void make_piece(void *context, size_t piece, size_t worker, Buffer *buffer)
{
    (void)worker;
    enum { FETCHED_ROWS = 32 };
    Writing *writing = context;
    Table *table = writing->export->table;
    uint64_t first = (uint64_t)piece * PIECE_ROWS;
    size_t count = MIN(table->count - first, PIECE_ROWS);
    RowId ids[PIECE_ROWS];
    gate_enter(&writing->order, piece);
    order_rows(table, first, count, ids);
    gate_leave(&writing->order);
    Arena scratch = {0};
    Fetch fetch = {table, writing->wanted, &scratch, {0}};
    Cell *cells = NEW_RAW(Cell, FETCHED_ROWS * table->width);
    for (size_t from = 0; from < count; from += FETCHED_ROWS) {
        size_t rows = MIN(count - from, FETCHED_ROWS);
        table_fetch(&fetch, ids + from, rows, cells);
        for (size_t row = 0; row < rows; row++)
            writing->write_row(writing, cells + row * table->width, first + from + row, buffer);
        arena_free(&scratch);
    }
    free(cells);
}

static Writing *begin(const Export *export, RowWriter *write_row)
{
    Writing *writing = NEW(Writing, 1);
    *writing = (Writing){.export = export,
                         .write_row = write_row,
                         .columns = table_columns(export->table, COLUMN_ON_REQUEST),
                         .marked = trace_was_stopped(export->table->trace) && !export->view->report,
                         .order = GATE_INITIALIZER};
    EACH (column, writing->columns)
        writing->wanted |= column_bit(*column);
    order_all(export->table);
    return writing;
}

static void finish(Writing *writing)
{
    const Export *export = writing->export;
    output_pieces(export->output, export->scope->work,
                  (export->table->count + PIECE_ROWS - 1) / PIECE_ROWS, make_piece, writing);
    free(writing->columns.at);
    free(writing);
}

static inline bool is_plain(const Table *table, Cell cell)
{
    return cell_plainness(cell, table->trace) >= PLAIN_FOR_PROGRAMS;
}

static inline void add_field(const Table *table, size_t column, Cell cell, char separator,
                             Buffer *buffer)
{
    if (cell.tag == CELL_NUMBER && table->columns[column].unit != UNIT_FLAG)
        number_add(buffer, cell_as_decimal(cell).digits);
    else if (!cell.tag || is_plain(table, cell))
        buffer_add(buffer, cell_as_text(cell));
    else if (table->columns[column].unit == UNIT_FLAG)
        buffer_string(buffer, cell.low ? "true" : "false");
    else if (cell_kind(cell) == CELL_TEXT)
        escape_field(buffer, cell_as_text(cell), separator);
    else
        cell_add_exact(buffer, cell);
}

static void write_separated(const Writing *writing, const Cell *row, uint64_t ordinal,
                            Buffer *buffer)
{
    (void)ordinal;
    EACH (column, writing->columns) {
        add_field(writing->export->table, *column, row[*column], writing->separator, buffer);
        buffer_byte(buffer, writing->separator);
    }
    if (RARELY(writing->marked)) {
        buffer_string(buffer, "true\n");
    } else if (writing->columns.count == 1 && !row[writing->columns.at[0]].tag) {
        /* A line with nothing on it would be skipped by most readers. */
        buffer->count--;
        buffer_string(buffer, "\"\"\n");
    }
    LAST(*buffer) = '\n';
}

void rows_separated(const Export *export, char separator)
{
    Writing *writing = begin(export, write_separated);
    writing->separator = separator;
    EACH (column, writing->columns) {
        escape_field(&export->output->pending, text_of(export->table->columns[*column].name),
                     separator);
        buffer_byte(&export->output->pending, separator);
    }
    buffer_string(&export->output->pending, writing->marked ? "partial\n" : "");
    LAST(export->output->pending) = '\n';
    finish(writing);
}

void rows_add_tabbed(const Table *table, const Cell *cells, Buffer *buffer)
{
    Ids columns = table_columns(table, COLUMN_ON_REQUEST);
    EACH (column, columns) {
        buffer_string(buffer, column == columns.at ? "" : "\t");
        add_field(table, *column, cells[*column], '\t', buffer);
    }
    free(columns.at);
}

static void add_sentences(Buffer *buffer, Text sentences)
{
    buffer_byte(buffer, '[');
    while (sentences.size) {
        escape_json(buffer, text_cut(&sentences, SENTENCE_END));
        buffer_string(buffer, sentences.size ? ", " : "");
    }
    buffer_byte(buffer, ']');
}

static void write_json(const Writing *writing, const Cell *row, uint64_t ordinal, Buffer *buffer)
{
    const Table *table = writing->export->table;
    buffer_add(buffer, ordinal ? TEXT(",\n") : TEXT(""));
    for (size_t i = 0; i < writing->columns.count; i++) {
        size_t column = writing->columns.at[i];
        Cell cell = row[column];
        buffer_add(buffer, writing->keys[i]);
        if (table->columns[column].unit == UNIT_SENTENCES) {
            add_sentences(buffer, cell_as_text(cell));
        } else if (is_plain(table, cell)) {
            buffer_byte(buffer, '"');
            buffer_add(buffer, cell_as_text(cell));
            buffer_byte(buffer, '"');
        } else if (cell_kind(cell) == CELL_TEXT) {
            escape_json(buffer, cell_as_text(cell));
        } else if (cell.tag) {
            add_field(table, column, cell, ',', buffer);
        } else {
            buffer_add(buffer, TEXT("null"));
        }
    }
    if (RARELY(writing->marked))
        buffer_string(buffer, ",\"partial\":true");
    buffer_byte(buffer, '}');
}

void rows_json(const Export *export, bool single)
{
    Writing *writing = begin(export, write_json);
    Arena keys = {0};
    Buffer key = {0};
    Text *spelled = arena_get(&keys, writing->columns.count * sizeof *spelled);
    writing->keys = spelled;
    for (size_t i = 0; i < writing->columns.count; i++) {
        key.count = 0;
        buffer_string(&key, i ? "," : "{");
        escape_json(&key, text_of(export->table->columns[writing->columns.at[i]].name));
        buffer_byte(&key, ':');
        spelled[i] = text_keep(&keys, buffer_text(&key));
    }
    bool empty = !export->table->count;
    buffer_string(&export->output->pending, single ? (empty ? "{}" : "") : empty ? "[" : "[\n");
    finish(writing);
    buffer_string(&export->output->pending, single ? "\n" : empty ? "]\n" : "\n]\n");
    buffer_free(&key);
    arena_free(&keys);
}

/* Pads what was appended since `from`, which is so wide, to the column's width. */
static inline void pad_from(Buffer *buffer, size_t from, size_t width, const TextColumn *column)
{
    size_t size = buffer->count - from, padding = column->width - MIN(width, column->width);
    memset(buffer_room(buffer, padding + COLUMN_GAP), ' ', padding + COLUMN_GAP);
    buffer->count += padding + COLUMN_GAP;
    if (column->right && padding) {
        memmove(buffer->at + from + padding, buffer->at + from, size);
        memset(buffer->at + from, ' ', padding);
    }
}

static void pad(Buffer *buffer, size_t from, const TextColumn *column)
{
    pad_from(buffer, from, utf8_width(text_after(buffer_text(buffer), from)), column);
}

static void end_line(const Export *export, Buffer *buffer, size_t from)
{
    while (buffer->count > from && LAST(*buffer) == ' ')
        buffer->count--;
    if (export->display.ascii)
        canvas_make_ascii(buffer, from);
    buffer_byte(buffer, '\n');
}

static void write_text(const Writing *writing, const Cell *row, uint64_t ordinal, Buffer *buffer)
{
    (void)ordinal;
    const TextLayout *layout = &writing->layout;
    size_t start = buffer->count;
    for (const TextColumn *column = layout->columns; column < layout->columns + layout->count;
         column++) {
        size_t from = buffer->count;
        pad_from(buffer, from, layout_cell(layout, column, row, buffer), column);
    }
    end_line(writing->export, buffer, start);
}

static Writing *begin_for_people(const Export *export, RowWriter *write_row)
{
    Writing *writing = begin(export, write_row);
    layout_begin(&writing->layout, export->table, MEASURED_ROWS);
    writing->wanted = writing->layout.wanted;
    return writing;
}

static void add_notes(const Export *export, void (*add)(Buffer *buffer, Text text), bool each_apart)
{
    Buffer *buffer = &export->output->pending;
    EACH (note, export->table->notes) {
        buffer_string(buffer, each_apart || note == export->table->notes.at ? "\n" : "");
        size_t from = buffer->count;
        add(buffer, *note);
        end_line(export, buffer, from);
    }
}

static Buffer footer_of(const Writing *writing, bool markdown)
{
    const TextLayout *layout = &writing->layout;
    Buffer text = {0};
    for (size_t row = 0; row < layout->table->footer_rows; row++) {
        size_t start = text.count;
        for (size_t i = 0; i < layout->count; i++) {
            buffer_string(&text, !markdown ? "" : i ? " | " : "| ");
            size_t from = text.count;
            layout_footer_cell(layout, &layout->columns[i], &layout->table->footer[row], &text);
            if (!markdown)
                pad(&text, from, &layout->columns[i]);
        }
        buffer_string(&text, markdown ? " |" : "");
        end_line(writing->export, &text, start);
    }
    return text;
}

static void finish_for_people(Writing *writing, bool markdown)
{
    const Export *export = writing->export;
    Buffer footer = footer_of(writing, markdown);
    finish(writing);
    buffer_add(&export->output->pending, buffer_text(&footer));
    buffer_free(&footer);
    add_notes(export, markdown ? escape_markdown : utf8_add_harmless, markdown);
}

void rows_text(const Export *export)
{
    Writing *writing = begin_for_people(export, write_text);
    Buffer *buffer = &export->output->pending;
    buffer_string(buffer, export->display.colours ? "\033[1m" : "");
    size_t start = buffer->count;
    for (const TextColumn *column = writing->layout.columns;
         column < writing->layout.columns + writing->layout.count; column++) {
        const Column *about = &export->table->columns[column->index];
        size_t from = buffer->count;
        utf8_add_harmless(buffer, layout_title(export->table, about));
        buffer_repeat(buffer, ' ',
                      about->flags & COLUMN_BAR && export->table->count ? BAR_WIDTH + 1 : 0);
        pad(buffer, from, column);
    }
    end_line(export, buffer, start);
    buffer_string(buffer, export->display.colours ? "\033[0m" : "");
    finish_for_people(writing, false);
}

static void write_markdown(const Writing *writing, const Cell *row, uint64_t ordinal,
                           Buffer *buffer)
{
    (void)ordinal;
    const TextLayout *layout = &writing->layout;
    const Table *table = layout->table;
    for (const TextColumn *column = layout->columns; column < layout->columns + layout->count;
         column++) {
        const Column *about = &table->columns[column->index];
        Cell cell = row[column->index];
        buffer_add(buffer, TEXT("| "));
        for (size_t i = about->flags & COLUMN_INDENTED ? layout_indent(layout, row) / 2 : 0; i; i--)
            buffer_string(buffer, "&emsp;");
        if (cell_kind(cell) == CELL_TEXT && cell_plainness(cell, table->trace) != PLAIN_FOR_ALL) {
            Buffer scratch = {0};
            escape_markdown(buffer, cell_shown_text(cell, table->trace, &scratch));
            buffer_free(&scratch);
        } else {
            cell_add_readable(buffer, cell, about->unit, table->trace);
        }
        buffer_byte(buffer, ' ');
    }
    buffer_add(buffer, TEXT("|\n"));
}

void rows_markdown(const Export *export)
{
    Writing *writing = begin_for_people(export, write_markdown);
    const TextLayout *layout = &writing->layout;
    Buffer *buffer = &export->output->pending;
    for (size_t i = 0; i < layout->count; i++) {
        buffer_string(buffer, "| ");
        escape_markdown(
            buffer, layout_title(export->table, &export->table->columns[layout->columns[i].index]));
        buffer_byte(buffer, ' ');
    }
    buffer_string(buffer, "|\n");
    for (size_t i = 0; i < layout->count; i++)
        buffer_string(buffer, layout->columns[i].right ? "|--:" : "|---");
    buffer_string(buffer, "|\n");
    finish_for_people(writing, true);
}

static void write_folded(const Writing *writing, const Cell *row, uint64_t ordinal, Buffer *buffer)
{
    (void)ordinal;
    Wide self;
    if (!decimal_scale(cell_as_decimal(row[writing->columns.at[1]]), 0, &self) || !self)
        return;
    buffer_string(buffer, writing->marked ? "(partial);" : "");
    utf8_add_harmless(buffer, cell_as_text(row[writing->columns.at[0]]));
    buffer_byte(buffer, ' ');
    number_add(buffer, self);
    buffer_byte(buffer, '\n');
}

void rows_folded(const Export *export)
{
    Writing *writing = begin(export, write_folded);
    writing->columns.count = 0;
    *PUSH(writing->columns) = (uint32_t)row_column(export->table, HOLDS_CALL_PATH);
    *PUSH(writing->columns) = (uint32_t)row_column(export->table, HOLDS_WEIGHT);
    writing->wanted = UINT64_MAX;
    finish(writing);
}
