#include "views/bars.h"

#include "base/utf8.h"
#include "views/row.h"

#include <math.h>

enum { MOST_BARS = 64, TICKS = 5 };

typedef struct {
    const Table *table;
    Picture *picture;
    size_t column;
    double largest;
    size_t widest;
} Bars;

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
        before_figures &= i < bars->column && column->unit <= UNIT_NUMBER;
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
    bars->widest = MAX(bars->widest, utf8_width(band->label));
    text.count = 0;
    cell_add_readable(&text, cells[bars->column], table->columns[bars->column].unit, table->trace);
    band->note = picture_text(bars->picture, buffer_terminated(&text));
    band->colour = colour;
    band->value = cells[bars->column].tag ? fabs(cell_as_real(cells[bars->column])) : 0;
    bars->largest = MAX(bars->largest, band->value);
    buffer_free(&text);
}

static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void bars_of_table(Table *table, Picture *picture)
{
    ColumnSet marked = table_flagged(table, COLUMN_BAR);
    Bars bars = {table, picture, marked ? (size_t)__builtin_ctzll(marked) : table->width - 1, 0, 0};
    row_each(table, picture->scrolls ? picture->height : MOST_BARS, add_bar, &bars);
    picture_lay_out(picture, bars.widest, SIZE_MAX);
    const Column *column = &table->columns[bars.column];
    double step = round_step(bars.largest > 0 ? bars.largest / TICKS : 1),
           end = MAX(ceil(bars.largest / step), 1) * step;
    EACH (band, picture->bands)
        band->value /= end;
    Buffer label = {0};
    for (int tick = 0; tick * step <= end * 1.001; tick++) {
        label.count = 0;
        cell_add_readable(&label, cell_real(tick * step), column->unit, table->trace);
        picture_add_tick(picture, tick * step / end, buffer_terminated(&label));
    }
    buffer_free(&label);
    picture->axis_title = column_title(column);
    if (picture->bands.count < table->count)
        picture->note = text_format(&picture->arena, "The first %zu of %s rows",
                                    picture->bands.count, units_count(table->count).text);
}
