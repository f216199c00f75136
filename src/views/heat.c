#include "views/heat.h"

#include "base/sort.h"
#include "base/utf8.h"

#include <math.h>

enum { MOST_VECTOR_PARTS = 128 };

typedef struct {
    Heat *heat;
    Dict places; /* by axis and key */
} Drawing;

static HeatAxis *axis_of(Heat *heat, uint32_t across)
{
    return across ? &heat->across : &heat->down;
}

static void meet_key(Drawing *drawing, uint32_t across, Cell key)
{
    if (!(*dict_put(&drawing->places, across, KEY(key)))++)
        *PUSH(axis_of(drawing->heat, across)->keys) = key;
}

static void meet_row(void *context, const Cell *row)
{
    Drawing *drawing = context;
    for (uint32_t across = 0; across < 2; across++) {
        meet_key(drawing, across, row[axis_of(drawing->heat, across)->column]);
        if (drawing->heat->square)
            meet_key(drawing, across, row[axis_of(drawing->heat, !across)->column]);
    }
}

static int by_cell(const void *a, const void *b)
{
    return cell_compare(*(const Cell *)a, *(const Cell *)b);
}

static void settle_axis(Drawing *drawing, uint32_t across, Arena *arena)
{
    HeatAxis *axis = axis_of(drawing->heat, across);
    SORT(axis->keys, by_cell);
    for (size_t i = 0; i < axis->keys.count; i++)
        *dict_put(&drawing->places, across, KEY(axis->keys.at[i])) = i;
    Cell *keys = axis->keys.at;
    axis->keys.at =
        (void *)text_keep(arena, (Text){(const char *)keys, axis->keys.count * sizeof(Cell)}).at;
    free(keys);
}

static size_t part_of(Drawing *drawing, uint32_t across, const Cell *row)
{
    const HeatAxis *axis = axis_of(drawing->heat, across);
    return ((*dict_put(&drawing->places, across, KEY(row[axis->column])) + 1) * axis->parts - 1) /
           axis->keys.count;
}

static void add_row(void *context, const Cell *row)
{
    Drawing *drawing = context;
    Heat *heat = drawing->heat;
    size_t at = part_of(drawing, 0, row) * heat->across.parts + part_of(drawing, 1, row);
    heat->counts[at] += cell_as_real(row[heat->count_column]);
    heat->amounts[at] += (double)cell_as_decimal(row[heat->amount_column]).digits;
    heat->most = fmax(heat->most, heat->amounts[at]);
}

size_t heat_first(const HeatAxis *axis, size_t part)
{
    return part * axis->keys.count / axis->parts;
}

Text heat_describe(const HeatAxis *axis, size_t part, Arena *arena)
{
    size_t first = heat_first(axis, part), last = heat_first(axis, part + 1) - 1;
    Buffer text = {0};
    cell_add_exact(&text, axis->keys.at[first]);
    if (last > first && cell_kind(axis->keys.at[last]) == CELL_NUMBER)
        buffer_format(&text, "-%ld", (long)axis->keys.at[last].low);
    else if (last > first)
        buffer_format(&text, " +%zu", last - first);
    Text kept = text_keep(arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

const char *heat_condition(const Heat *heat, const HeatAxis *axis, size_t part, Arena *arena)
{
    size_t first = heat_first(axis, part), last = heat_first(axis, part + 1) - 1;
    Buffer condition = {0};
    for (int upper = 0; upper <= (first < last); upper++) {
        buffer_format(&condition, "%s%s %s ", upper ? " and " : "",
                      heat->table->columns[axis->column].name,
                      first == last ? "=="
                      : upper       ? "<="
                                    : ">=");
        expression_add_literal(&condition, axis->keys.at[upper ? last : first]);
    }
    const char *kept = text_keep(arena, buffer_text(&condition)).at;
    buffer_free(&condition);
    return kept;
}

static void lay_out(Heat *heat, Picture *picture)
{
    size_t count = heat->down.keys.count;
    picture->rows_title = column_title(&heat->table->columns[heat->down.column]);
    picture->halved = picture->can_halve && count > picture->height;
    heat->down.parts = MIN(count, picture->vector ? MOST_VECTOR_PARTS
                                                  : MAX(picture->height, 1) << picture->halved);
    size_t widest = picture->rows_title.size;
    for (size_t part = 0; part < heat->down.parts; part++)
        widest = MAX(widest, utf8_width(heat_describe(&heat->down, part, &picture->arena)));
    picture_lay_out(picture, widest,
                    MIN(heat->across.keys.count, picture->vector ? MOST_VECTOR_PARTS : SIZE_MAX));
    heat->across.parts = count ? picture->columns : 0;
    size_t size = heat->down.parts * heat->across.parts * sizeof(double);
    heat->counts = memset(arena_get(&picture->arena, size), 0, size);
    heat->amounts = memset(arena_get(&picture->arena, size), 0, size);
}

const Heat *heat_draw(Heat plan, Table *table, Picture *picture)
{
    Heat *heat = picture->own = arena_get(&picture->arena, sizeof *heat);
    *heat = plan;
    heat->table = table;
    heat->most = 1;
    Drawing drawing = {.heat = heat};
    EACH (key, heat->across.keys)
        ++*dict_put(&drawing.places, 1, KEY(*key));
    row_each(table, UINT64_MAX, meet_row, &drawing);
    settle_axis(&drawing, 0, &picture->arena);
    settle_axis(&drawing, 1, &picture->arena);
    lay_out(heat, picture);
    row_each(table, UINT64_MAX, add_row, &drawing);
    dict_free(&drawing.places);
    for (size_t part = 0, at = 0; part < heat->down.parts; part++) {
        Band *band =
            picture_add_band(picture, BAND_HEAT, heat_describe(&heat->down, part, &picture->arena));
        for (size_t column = 0; column < heat->across.parts; column++, at++)
            if (heat->counts[at] > 0)
                band->levels[column] =
                    (float)pow(fmax(heat->amounts[at], 0) / heat->most, heat->rooted ? 0.5 : 1);
    }
    picture->coldest = TEXT("0");
    return heat;
}
