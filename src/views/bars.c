#include "views/bars.h"

#include "base/utf8.h"
#include "table/merge.h"
#include "table/order.h"
#include "views/row.h"

#include <math.h>

enum { MOST_BARS = 64, TICKS = 5, NOTE_CELLS = 10, SHORTEST_AXIS = 16 };

typedef struct {
    const Table *table;
    Picture *picture;
    size_t column;
    BarWording *wording;
} Bars;

/* The column of a file is followed by that of its line. */
static Text place_in(const Table *table, const Cell *cells, Arena *arena)
{
    ColumnSet files = table_flagged(table, COLUMN_TAIL);
    const Cell *file = files ? cells + __builtin_ctzll(files) : NULL;
    return file && file->tag ? row_place(file[0], file[1], arena) : TEXT("");
}

static void add_bar(void *context, const Cell *cells)
{
    Bars *bars = context;
    const Table *table = bars->table;
    Buffer text = {0};
    Colour colour = colour_of_series(0);
    /* The columns before the first figure say what the row is. */
    bool before_figures = true;
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        before_figures &=
            i < bars->column && column->unit <= UNIT_NUMBER && !(column->flags & COLUMN_TAIL);
        if (!before_figures && !(column->flags & COLUMN_LEADING))
            continue;
        if (!cells[i].tag || column->flags & COLUMN_DETAIL || column->role == HOLDS_TYPE)
            continue;
        buffer_format(&text, "%s%s%s", text.count ? "  " : "",
                      column->unit == UNIT_NUMBER ? column->name : "",
                      column->unit == UNIT_NUMBER ? " " : "");
        cell_add_readable(&text, cells[i], column->unit, table->trace);
        if (column->flags & COLUMN_COLOURED && cell_as_name(cells[i]))
            colour = colour_of_name(table->trace, cell_as_name(cells[i]));
    }
    Band *band = picture_add_band(bars->picture, BAND_BAR, buffer_text(&text));
    text.count = 0;
    cell_add_readable(&text, cells[bars->column], table->columns[bars->column].unit, table->trace);
    band->note = picture_text(bars->picture, buffer_terminated(&text));
    band->remark = place_in(table, cells, &bars->picture->arena);
    band->colour = colour;
    band->value = cells[bars->column].tag ? fabs(cell_as_real(cells[bars->column])) : 0;
    if (bars->wording)
        bars->wording(table, cells, bars->picture, band);
    buffer_free(&text);
}

void bars_each_row(Table *table, Picture *picture, RowVisitor *visit, void *context)
{
    uint64_t count = MIN(picture->scrolls ? picture->height
                         : picture->lines ? picture->lines
                                          : MOST_BARS,
                         table->count);
    picture->scroll = MIN(picture->scroll, table->count - count);
    row_each_from(table, picture->scroll, count, visit, context);
    picture->all_bands = table->count;
    picture->of_rows = true;
    if (!picture->scrolls && count < table->count)
        picture->note = text_format(&picture->arena, "The first %zu of %s rows.", (size_t)count,
                                    units_count(table->count).text);
}

double bars_largest(Table *table, size_t column)
{
    if (table->drawn)
        return *(const double *)table->drawn;
    double largest = 0;
    Cell *cells = NEW(Cell, BATCH_ROWS * table->width);
    for (uint64_t first = 0; first < table->count && !work_stopped(table->work);
         first += BATCH_ROWS) {
        RowId ids[BATCH_ROWS];
        Arena scratch = {0};
        size_t count = MIN(table->count - first, BATCH_ROWS);
        (table->count < table->shown ? order_rows : merge_rows)(table, first, count, ids);
        table_fetch(&(Fetch){table, column_bit(column), &scratch, {0}}, ids, count, cells);
        for (size_t row = 0; row < count; row++)
            largest = fmax(largest, fabs(cell_as_real(cells[row * table->width + column])));
        arena_free(&scratch);
    }
    free(cells);
    /* Under a limit, another order has other rows. */
    if (!work_stopped(table->work) && table->count == table->shown)
        table->drawn = memcpy(arena_get(&table->arena, sizeof largest), &largest, sizeof largest);
    return largest;
}

void bars_scale(Picture *picture, double largest, Unit unit)
{
    double step = picture_round_up(largest > 0 ? largest / TICKS : 1),
           end = MAX(ceil(largest / step - 1e-9), 1) * step;
    for (int tick = 0; tick * step <= end * 1.001; tick++)
        picture_add_tick(picture, tick * step / end,
                         picture_round_text(picture->trace, tick * step, unit, &picture->arena).at);
    EACH (band, picture->bands) {
        band->value /= end;
        band->low /= end;
        band->high /= end;
        for (size_t i = 0; i < band->box_count; i++) {
            band->boxes[i].from /= end;
            band->boxes[i].to /= end;
        }
    }
}

void bars_lay_out(Picture *picture)
{
    size_t label = MAX(picture->rows_title.size, 1), note = 0, remark = 0;
    bool stacked = false;
    EACH (band, picture->bands) {
        label = MAX(label, utf8_width(band->label));
        note = MAX(note, utf8_width(band->note));
        remark = MAX(remark, utf8_width(band->remark));
        stacked |= band->boxes != NULL;
    }
    size_t needed = MIN(label, picture->width / 4) + 2 + SHORTEST_AXIS;
    picture->margin = remark    ? NOTE_CELLS + 1 + remark
                      : stacked ? note + 2
                                : MAX(note + 2, NOTE_CELLS);
    picture->margin = MIN(picture->margin, picture->width - MIN(needed, picture->width));
    picture_lay_out(picture, label, SIZE_MAX);
    bool tall = picture->scrolls && 2 * picture->all_bands <= picture->height;
    EACH (band, picture->bands)
        band->height = tall ? MIN(picture->height / picture->all_bands, 3) : 1;
}

void bars_of_table_worded(Table *table, Picture *picture, BarWording *wording)
{
    ColumnSet marked = table_flagged(table, COLUMN_BAR);
    Bars bars = {table, picture, marked ? (size_t)__builtin_ctzll(marked) : table->width - 1,
                 wording};
    const Column *column = &table->columns[bars.column];
    bars_each_row(table, picture, add_bar, &bars);
    bars_lay_out(picture);
    bars_scale(picture, bars_largest(table, bars.column), column->unit);
    picture->axis_title = column_title(column);
}

void bars_of_table(Table *table, Picture *picture)
{
    bars_of_table_worded(table, picture, NULL);
}

static bool is_taken(const Picture *picture, char letter)
{
    EACH (swatch, picture->legend)
        if (swatch->letter == letter)
            return true;
    return false;
}

BarPart bars_add_part(Picture *picture, Text label, Colour colour, Text figure)
{
    char letter = 0;
    for (size_t i = 0; !letter && i < label.size; i++)
        if (is_letter(label.at[i]) && !is_taken(picture, label.at[i]))
            letter = label.at[i];
    for (char other = '0'; !letter && other <= 'z'; other++)
        if (!is_taken(picture, other))
            letter = other;
    BarPart part = {text_keep(&picture->arena, label), colour, letter ? letter : '?'};
    *PUSH(picture->legend) =
        (Swatch){.colour = colour, .label = part.label, .figure = figure, .letter = part.letter};
    return part;
}

Band *bars_add_stack(Picture *picture, Text label, const BarPart *parts, const double *shares,
                     const Text *texts, size_t count)
{
    Band *band = picture_add_band(picture, BAND_BAR, label);
    Box *boxes = arena_get(&picture->arena, (count + 1) * sizeof *boxes);
    band->boxes = boxes;
    double end = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(shares[i] > 0))
            continue;
        double from = end;
        end += shares[i];
        boxes[band->box_count++] =
            (Box){.from = from,
                  .to = end,
                  .colour = parts[i].colour,
                  .letter = parts[i].letter,
                  .label = texts ? texts[i] : picture_text(picture, units_percent(shares[i]).text)};
    }
    return band;
}
