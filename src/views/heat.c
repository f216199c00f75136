#include "views/heat.h"

#include "base/sort.h"
#include "base/utf8.h"
#include "table/order.h"

#include <math.h>

enum { MOST_VECTOR_PARTS = 128, MOST_RANKED = 500, TALLEST_CELL = 5, WIDEST_CELL = 14 };

typedef struct {
    Heat *heat;
    Table *table;
    Dict places; /* by axis and key: first its amount, and then its place */
} Drawing;

static HeatAxis *axis_of(Heat *heat, uint32_t across)
{
    return across ? &heat->across : &heat->down;
}

static const Cell *row_at(const Heat *heat, uint64_t position)
{
    return heat->table->cells.at + position * heat->table->width;
}

static double amount_of(const Heat *heat, const Cell *row)
{
    return fmax((double)cell_as_decimal(row[heat->amount_column]).digits, 0);
}

static void each_row(Drawing *drawing, void (*visit)(Drawing *drawing, uint64_t position))
{
    Table *table = drawing->table;
    const Heat *heat = drawing->heat;
    bool limited = table->count < table->shown;
    uint64_t end = limited ? table->count : table->cells.count / table->width;
    for (uint64_t i = 0; i < end && !work_stopped(table->work); i++) {
        RowId id = i;
        if (limited)
            order_rows(table, i, 1, &id);
        if (mask_has(&table->partitions.at[0].mask, row_position(id)) &&
            !(heat->leaves_out && heat->leaves_out(table, row_at(heat, row_position(id)))))
            visit(drawing, row_position(id));
    }
}

static void meet_key(Drawing *drawing, uint32_t across, Cell key, double amount)
{
    size_t known = drawing->places.count;
    uint64_t *sum = dict_put(&drawing->places, across, KEY(key));
    *sum = (uint64_t)real_bits(bits_real((int64_t)*sum) + amount);
    if (drawing->places.count > known)
        *PUSH(axis_of(drawing->heat, across)->keys) = key;
}

static void meet_row(Drawing *drawing, uint64_t position)
{
    Heat *heat = drawing->heat;
    const Cell *row = row_at(heat, position);
    for (uint32_t across = 0; across < 2; across++) {
        meet_key(drawing, across, row[axis_of(heat, across)->column], amount_of(heat, row));
        if (heat->square)
            meet_key(drawing, across, row[axis_of(heat, !across)->column], 0);
    }
}

/* The context has the amounts, if they are to come first. They are never negative, so their bits
 * are in their order. */
static int by_amount_and_key(const void *a, const void *b, void *amounts)
{
    Cell left = *(const Cell *)a, right = *(const Cell *)b;
    int order =
        amounts ? ORDER(*dict_find(amounts, 0, KEY(right)), *dict_find(amounts, 0, KEY(left))) : 0;
    return order ? order : cell_compare(left, right);
}

static void settle_axis(Drawing *drawing, uint32_t across, Arena *arena)
{
    HeatAxis *axis = axis_of(drawing->heat, across);
    bool ranked = drawing->heat->ranked && !across;
    SORT_UNTIL_STOPPED(axis->keys, by_amount_and_key, ranked ? &drawing->places : NULL,
                       drawing->table->work);
    for (size_t i = 0; i < axis->keys.count; i++)
        *dict_put(&drawing->places, across, KEY(axis->keys.at[i])) = i;
    if (ranked && axis->keys.count > MOST_RANKED) {
        drawing->heat->left_out = axis->keys.count - MOST_RANKED;
        axis->keys.count = MOST_RANKED;
    }
    Cell *keys = axis->keys.at;
    size_t size = axis->keys.count * sizeof(Cell);
    axis->keys.at = arena_get(arena, size + sizeof(Cell));
    if (size)
        memcpy(axis->keys.at, keys, size);
    free(keys);
}

static size_t part_of(Drawing *drawing, uint32_t across, const Cell *row)
{
    const HeatAxis *axis = axis_of(drawing->heat, across);
    return ((*dict_put(&drawing->places, across, KEY(row[axis->column])) + 1) * axis->parts - 1) /
           axis->keys.count;
}

static void add_row(Drawing *drawing, uint64_t position)
{
    Heat *heat = drawing->heat;
    const Cell *row = row_at(heat, position);
    size_t down = part_of(drawing, 0, row);
    if (down >= heat->down.parts)
        return;
    HeatCell *cell = &heat->cells[down * heat->across.parts + part_of(drawing, 1, row)];
    double amount = amount_of(heat, row);
    if (!(cell->count > 0) || amount > amount_of(heat, row_at(heat, cell->row)))
        cell->row = position;
    cell->count += cell_as_real(row[heat->count_column]);
    cell->amount += amount;
    heat->most = fmax(heat->most, cell->amount);
    if (heat->value_column && row[heat->value_column].tag) {
        cell->weighted += amount * cell_as_real(row[heat->value_column]);
        cell->weight += amount;
    }
}

size_t heat_first(const HeatAxis *axis, size_t part)
{
    return part * axis->keys.count / axis->parts;
}

Text heat_describe(const Heat *heat, const HeatAxis *axis, size_t part, Arena *arena)
{
    size_t first = heat_first(axis, part), last = heat_first(axis, part + 1) - 1;
    Buffer text = {0};
    cell_add_readable(&text, axis->keys.at[first], UNIT_NUMBER, heat->table->trace);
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

static size_t divided_up(size_t count, size_t by)
{
    return (count + by - 1) / MAX(by, 1);
}

/* The parts are as equal as can be, since unequal ones would show as stripes. */
static size_t even_parts(size_t keys, double room)
{
    return divided_up(keys, divided_up(keys, (size_t)MAX(room, 1)));
}

static bool has_tiles(const Heat *heat, const Picture *picture)
{
    return picture->tile > 0 && !heat->ranked && heat->down.keys.count;
}

/* A character is about twice as tall as it is wide. */
static void divide_rows_in_pixels(Heat *heat, Picture *picture)
{
    size_t rows = MAX(picture->height, 1);
    heat->down.parts = even_parts(heat->down.keys.count, 2 * (double)rows / picture->tile);
    picture->halved = heat->down.parts > rows;
    picture->more_in_a_row = picture->halved ? divided_up(heat->down.parts, rows) - 2 : 0;
    picture->grain = (size_t)ceil(1 / picture->tile);
}

static void divide_rows(Heat *heat, Picture *picture)
{
    size_t count = heat->down.keys.count;
    picture->halved = !heat->ranked && picture->can_halve && count > picture->height;
    heat->down.parts = MIN(count, heat->ranked      ? MOST_RANKED
                                  : picture->vector ? MOST_VECTOR_PARTS
                                                    : MAX(picture->height, 1) << picture->halved);
}

static void lay_out(const Heat *heat, Picture *picture)
{
    if (!picture->rows_title.size)
        picture->rows_title = column_title(&heat->table->columns[heat->down.column]);
    size_t widest = picture->rows_title.size;
    for (size_t part = 0; part < heat->down.parts; part++)
        widest = MAX(widest, utf8_width(heat_describe(heat, &heat->down, part, &picture->arena)));
    size_t most = MIN(heat->across.keys.count, picture->vector ? MOST_VECTOR_PARTS : SIZE_MAX);
    if (has_tiles(heat, picture))
        most = MIN(even_parts(most, (double)(picture->width - MIN(widest + 2, picture->width)) /
                                        picture->tile),
                   heat->square ? heat->down.parts : SIZE_MAX);
    picture_lay_out(picture, widest, most);
    size_t needed = picture->gutter + picture->columns * WIDEST_CELL;
    picture->margin = picture->vector ? 0 : picture->width - MIN(needed, picture->width);
}

static double mean_of(const HeatCell *cell)
{
    return cell->weighted / cell->weight;
}

static int by_value(const void *a, const void *b)
{
    return ORDER(mean_of(a), mean_of(b));
}

/* One long stretch, such as a start-up, may have values far from the rest. So the range keeps near
 * to the narrowest that holds half of the amount. The cells are in order. */
static void keep_near_bulk(Heat *heat, const HeatCell *cells, size_t count, double all)
{
    const double widths = 1.5, least = 0.15;
    double low = heat->low, high = heat->high, held = 0;
    for (size_t first = 0, end = 0; first < count; first++) {
        while (end < count && held <= all / 2)
            held += cells[end++].weight;
        if (held > all / 2 && mean_of(&cells[end - 1]) - mean_of(&cells[first]) < high - low) {
            low = mean_of(&cells[first]);
            high = mean_of(&cells[end - 1]);
        }
        held -= cells[first].weight;
    }
    double reach = fmax(widths * (high - low), least * fmax(fabs(low), fabs(high)));
    if (reach > 0) {
        heat->low = fmax(heat->low, low - reach);
        heat->high = fmin(heat->high, high + reach);
    }
    heat->below = count && mean_of(&cells[0]) < heat->low;
    heat->above = count && mean_of(&cells[count - 1]) > heat->high;
}

/* Cells with little of the amount may have any value, and would flatten the scale. So it leaves out
 * a twentieth of the amount at either end. */
static void find_range(Heat *heat)
{
    ARRAY(HeatCell) cells = {0};
    double all = 0, passed = 0;
    for (size_t i = 0; i < heat->down.parts * heat->across.parts; i++) {
        if (heat->cells[i].weight > 0) {
            *PUSH(cells) = heat->cells[i];
            all += heat->cells[i].weight;
        }
    }
    SORT(cells, by_value);
    heat->low = heat->high = NAN;
    EACH (cell, cells) {
        heat->low = passed <= all / 20 ? mean_of(cell) : heat->low;
        heat->high = passed < all - all / 20 ? mean_of(cell) : heat->high;
        passed += cell->weight;
    }
    keep_near_bulk(heat, cells.at, cells.count, all);
    free(cells.at);
}

static Heat *heat_make(Heat plan, Table *table, Picture *picture, Arena *arena)
{
    Heat *heat = arena_get(arena, sizeof *heat);
    *heat = plan;
    heat->table = table;
    heat->most = 1;
    heat->width = picture->width;
    heat->grain = picture->grain;
    Drawing drawing = {heat, table};
    EACH (key, heat->across.keys)
        dict_put(&drawing.places, 1, KEY(*key));
    each_row(&drawing, meet_row);
    settle_axis(&drawing, 0, arena);
    settle_axis(&drawing, 1, arena);
    (has_tiles(heat, picture) ? divide_rows_in_pixels : divide_rows)(heat, picture);
    lay_out(heat, picture);
    heat->across.parts = heat->down.parts ? picture->columns : 0;
    size_t size = heat->down.parts * heat->across.parts * sizeof *heat->cells;
    heat->cells = memset(arena_get(arena, size), 0, size);
    each_row(&drawing, add_row);
    dict_free(&drawing.places);
    find_range(heat);
    return heat;
}

static float level_of(const Heat *heat, const HeatCell *cell)
{
    if (!heat->value_column)
        return cell->count > 0 ? (float)pow(cell->amount / heat->most, heat->rooted ? 0.5 : 1)
                               : NAN;
    if (!(cell->weight > 0))
        return NAN;
    double value = mean_of(cell);
    return heat->high > heat->low
               ? (float)CLAMP((value - heat->low) / (heat->high - heat->low), 0, 1)
               : 0.5F + 0.5F * (float)ORDER(value, heat->low);
}

static void add_bands(const Heat *heat, Picture *picture)
{
    size_t all = heat->down.parts,
           count = !heat->ranked      ? all
                   : picture->scrolls ? MIN(all, picture->height)
                                      : MIN(all, MOST_VECTOR_PARTS / 2),
           room = picture->height - MIN(heat->spare_rows, picture->height),
           size = heat->across.parts * sizeof(Text);
    picture->scroll = MIN(picture->scroll, all - count);
    for (size_t part = picture->scroll; part < picture->scroll + count; part++) {
        Band *band = picture_add_band(picture, BAND_HEAT,
                                      heat_describe(heat, &heat->down, part, &picture->arena));
        band->height = picture->scrolls ? CLAMP(room / all, 1, TALLEST_CELL) : 1;
        band->cell_texts = memset(arena_get(&picture->arena, size), 0, size);
        for (size_t column = 0; column < heat->across.parts; column++)
            band->levels[column] = level_of(heat, heat_cell(heat, part, column));
    }
    picture->all_bands = all;
    if (heat->left_out || (count < all && !picture->scrolls))
        picture->note =
            text_format(&picture->arena, "These are the first %zu of %s rows.",
                        picture->scrolls ? all : count, units_count(all + heat->left_out).text);
}

/* On the greatest amount in sight. */
static void place_cursor(const Heat *heat, Picture *picture)
{
    double most = 0;
    for (size_t part = picture->scroll; part < picture->scroll + picture->bands.count; part++) {
        for (size_t column = 0; column < heat->across.parts; column++) {
            if (heat_cell(heat, part, column)->amount > most) {
                most = heat_cell(heat, part, column)->amount;
                picture->first_band = part;
                picture->first_column = column;
            }
        }
    }
}

/* One that scrolls is kept, since making it takes two passes over the table. */
const Heat *heat_draw(Heat plan, Table *table, Picture *picture)
{
    Heat *heat = table->drawn;
    bool keeps = plan.ranked && table->count == table->shown;
    if (keeps && heat && heat->width == picture->width && heat->grain == picture->grain) {
        free(plan.across.keys.at);
        lay_out(heat, picture);
    } else {
        heat = heat_make(plan, table, picture, keeps ? &table->arena : &picture->arena);
        table->drawn = keeps && !work_stopped(table->work) ? heat : NULL;
    }
    add_bands(heat, picture);
    place_cursor(heat, picture);
    picture->coldest = TEXT("0");
    return picture->own = heat;
}

/* Such as "12M", or ".8M" where "820K" is too long. Empty if that is too long as well. */
static Text brief_figure(double value, Unit unit, size_t width, Arena *arena)
{
    double base = unit == UNIT_BYTES ? 1024 : 1000;
    const char *prefix = unit == UNIT_BYTES ? "BKMGTPEZY" : " kMGTPEZY";
    for (; value >= 999.5 && prefix[1]; prefix++)
        value /= base;
    int letters = *prefix != ' ';
    Text text = text_format(arena, "%.*f%.*s",
                            value < 9.95 && *prefix != ' ' && *prefix != 'B' && width > 3, value,
                            letters, prefix);
    if (text.size > width && value >= 99.5 && prefix[1]) {
        long tenths = lround(10 * value / base);
        text = tenths < 10 ? text_format(arena, ".%ld%c", tenths, prefix[1])
                           : text_format(arena, "1%c", prefix[1]);
    }
    return text.size > width ? TEXT("") : text;
}

static Text figure_of(const Picture *picture, double value, Unit unit, size_t width, Arena *arena)
{
    Label full = unit == UNIT_SPAN    ? units_time((Wide)value, picture->trace->decimals)
                 : unit == UNIT_BYTES ? units_bytes((Wide)value)
                                      : units_count((Wide)value);
    enum { ROOM_FOR_FULL = 8 };
    return (width >= ROOM_FOR_FULL || unit != UNIT_BYTES) && strlen(full.text) <= width
               ? text_keep(arena, text_of(full.text))
           : unit == UNIT_SPAN ? TEXT("")
                               : brief_figure(value, unit, width, arena);
}

bool heat_add_figures(const Heat *heat, Picture *picture, bool amounts, Unit unit)
{
    enum { VECTOR_CHARACTERS = 110, NARROWEST = 4 };
    size_t room = picture->vector
                      ? VECTOR_CHARACTERS
                      : picture->width - MIN(picture->gutter + picture->margin, picture->width),
           width = room / picture->columns, columns = heat->across.parts,
           count = picture->bands.count * columns;
    if (width < NARROWEST || picture->halved)
        return false;
    /* Amounts end in a unit, but bare digits would run together. */
    size_t gap = unit == UNIT_COUNT ? 2 : 1;
    Text *texts = arena_get(&picture->arena, (count + 1) * sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const HeatCell *cell = heat_cell(heat, picture->scroll + i / columns, i % columns);
        texts[i] = cell->count > 0 ? figure_of(picture, amounts ? cell->amount : cell->count, unit,
                                               width - gap, &picture->arena)
                                   : TEXT("");
        if (cell->count > 0 && !texts[i].size)
            return false;
    }
    for (size_t i = 0; i < picture->bands.count; i++)
        picture->bands.at[i].cell_texts = texts + i * columns;
    return true;
}

static void name_column(Picture *picture, Cell key, size_t place, size_t places)
{
    Buffer label = {0};
    cell_add_exact(&label, key);
    picture_add_tick(picture, ((double)place + 0.5) / (double)places, buffer_terminated(&label));
    buffer_free(&label);
}

/* Returns false, and names none, unless the keys are numbers with a few round ones among them. */
static bool name_round_keys(const HeatAxis *axis, Picture *picture, size_t most)
{
    enum { FEWEST = 3 };
    Time step = units_round_step((Time)(axis->keys.count / most + 1));
    for (size_t i = 0; i < axis->keys.count; i++)
        if (cell_kind(axis->keys.at[i]) == CELL_NUMBER && (Time)axis->keys.at[i].low % step == 0)
            name_column(picture, axis->keys.at[i], i, axis->keys.count);
    if (picture->ticks.count < FEWEST || picture->ticks.count > 2 * most)
        picture->ticks.count = 0;
    return picture->ticks.count;
}

void heat_name_columns(const Heat *heat, Picture *picture)
{
    enum { FEW = 12, MANY = 64 };
    const HeatAxis *axis = &heat->across;
    size_t parts = axis->parts, most = parts < axis->keys.count ? FEW : MANY;
    picture->ticks_centred = true;
    if (axis->keys.count > most && name_round_keys(axis, picture, FEW))
        return;
    for (size_t part = 0; part < parts; part += 1 + parts / (most + 1))
        name_column(picture, axis->keys.at[heat_first(axis, part)], part, parts);
}
