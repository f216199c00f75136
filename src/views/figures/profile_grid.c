#include "views/figures/profile_grid.h"

#include "base/sort.h"
#include "table/order.h"
#include "trace/symbol.h"
#include "views/bars.h"

enum { MOST_NAMES = 1000, FEW_PARTS = 6, MOST_PARTS = 24, MOST_VECTOR_BARS = 64 };
enum { MEAN, MOST, BALANCE, FOOTER_ROWS };

typedef struct {
    Name name; /* NO_NAME for all that have no column of their own */
    Wide time;
} Spent;

typedef struct {
    LaneId lane;
    size_t first, end; /* in Grid.spent */
    Wide available;
} GridRow;

/* Most ranks of a large program never call most of its functions, so no zeros are stored. */
typedef struct {
    Split split; /* it is also the number of columns before those of the names */
    Name type;
    ARRAY(GridRow) rows;
    ARRAY(Spent) spent, names; /* the names by falling time */
    Dict places;               /* of each name in `names` */
} Grid;

static size_t place_of(const Grid *grid, Name name)
{
    return MIN(*dict_find(&grid->places, 0, KEY(name)), MOST_NAMES);
}

static void fetch_rows(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                       Cell *cells)
{
    (void)partition;
    const Table *table = fetch->table;
    const Grid *grid = table->own;
    for (const GridRow *row = grid->rows.at + item; count--; row++, cells += table->width) {
        Cell *times = cells + grid->split;
        cells[0] = cell_rank(table->trace, row->lane);
        if (grid->split == SPLIT_BY_LANE)
            cells[1] = cell_lane(table->trace, row->lane);
        for (size_t i = 0; i < grid->names.count; i++)
            times[i] = cell_time(table->trace, 0);
        for (const Spent *spent = grid->spent.at + row->first; spent < grid->spent.at + row->end;
             spent++) {
            Cell *time = &times[place_of(grid, spent->name)];
            *time = cell_time(table->trace, cell_as_decimal(*time).digits + spent->time);
        }
    }
}

static void free_grid(void *own)
{
    Grid *grid = own;
    free(grid->rows.at);
    free(grid->spent.at);
    free(grid->names.at);
    dict_free(&grid->places);
    free(grid);
}

static const RowKind GRID_ROWS = {.fetch = fetch_rows, .free = free_grid};

bool profile_grid_is(const Table *table)
{
    return table->kind == &GRID_ROWS;
}

static void add_spent(Grid *grid, const ProfileEntry *entry)
{
    size_t known = grid->places.count;
    uint64_t *place = dict_put(&grid->places, 0, KEY(entry->name));
    if (grid->places.count > known) {
        *place = grid->names.count;
        *PUSH(grid->names) = (Spent){entry->name, 0};
    }
    grid->names.at[*place].time += entry->self;
    *PUSH(grid->spent) = (Spent){entry->name, entry->self};
    LAST(grid->rows).end++;
}

/* A rank that never has a name counts as 0 for it, so only a condition takes rows away. */
static void gather(Grid *grid, const Profile *profile, const Table *entries, bool keeps_empty)
{
    uint64_t position = 0;
    EACH (entry, *profile) {
        bool passes = entry->name && mask_has(&entries->partitions.at[0].mask, position++);
        if (work_stopped(entries->work))
            return;
        if (entry->type != grid->type || (!passes && !keeps_empty))
            continue;
        const Lane *lanes = entries->trace->lanes.at;
        if (!grid->rows.count ||
            split_group(grid->split, &lanes[LAST(grid->rows).lane]) != entry->group)
            *PUSH(grid->rows) =
                (GridRow){entry->lane, grid->spent.count, grid->spent.count, entry->available};
        if (passes)
            add_spent(grid, entry);
    }
}

static int by_time(const void *a, const void *b, void *trace)
{
    const Spent *left = a, *right = b;
    int order = ORDER(right->time, left->time);
    return order ? order
                 : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
}

static void order_names(Grid *grid, Table *table)
{
    SORT_UNTIL_STOPPED(grid->names, by_time, (void *)table->trace, table->work);
    for (size_t i = 0; i < grid->names.count; i++) {
        *dict_put(&grid->places, 0, KEY(grid->names.at[i].name)) = i;
        if (i > MOST_NAMES)
            grid->names.at[MOST_NAMES].time += grid->names.at[i].time;
    }
    if (grid->names.count <= MOST_NAMES)
        return;
    table_note(table, "The last column is of %s more names.",
               units_count(grid->names.count - MOST_NAMES).text);
    grid->names.count = MOST_NAMES + 1;
    LAST(grid->names).name = NO_NAME;
}

static void add_columns(const Grid *grid, Table *table)
{
    static const Column KEYS[] = {
        {"rank", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_PINNED, .role = HOLDS_RANK},
        {"lane", UNIT_TEXT, COLUMN_PINNED, .role = HOLDS_LANE}};
    table_add_columns(table, KEYS, grid->split);
    EACH (spent, grid->names) {
        Text name = spent->name ? trace_text(table->trace, spent->name) : TEXT("(others)");
        table_add_columns(table,
                          &(Column){text_format(&table->arena, "%.*s_ns", WHOLE(name)).at,
                                    UNIT_SPAN, .subject = spent->name},
                          1);
    }
}

/* Of the rows that pass the filters. */
static void add_footer(const Grid *grid, Table *table)
{
    size_t count = grid->names.count;
    Wide *sums = NEW(Wide, 2 * count), *most = sums + count, rows = table->shown;
    for (size_t i = 0; i < grid->rows.count && !work_stopped(table->work); i++) {
        Wide others = 0;
        for (size_t k = grid->rows.at[i].first;
             mask_has(&table->partitions.at[0].mask, i) && k < grid->rows.at[i].end; k++) {
            size_t place = place_of(grid, grid->spent.at[k].name);
            Wide time = grid->spent.at[k].time;
            sums[place] += time;
            time = place == MOST_NAMES ? others += time : time;
            most[place] = MAX(most[place], time);
        }
    }
    FooterRow *footer = arena_get(&table->arena, FOOTER_ROWS * sizeof *footer);
    footer[MEAN] = (FooterRow){"mean", UNIT_SPAN};
    footer[MOST] = (FooterRow){"max", UNIT_SPAN};
    footer[BALANCE] = (FooterRow){"mean/max", UNIT_SHARE};
    size_t size = table->width * sizeof(Cell);
    for (size_t row = 0; row < FOOTER_ROWS; row++)
        footer[row].cells = memset(arena_get(&table->arena, size), 0, size);
    for (size_t i = 0, column = grid->split; i < count; i++, column++) {
        footer[MEAN].cells[column] = cell_time(table->trace, (sums[i] + rows / 2) / rows);
        footer[MOST].cells[column] = cell_time(table->trace, most[i]);
        footer[BALANCE].cells[column] = cell_real((double)sums[i] / (double)(rows * most[i]));
        table->columns[column].hottest = cell_as_real(footer[MOST].cells[column]);
    }
    table->footer = footer;
    table->footer_rows = FOOTER_ROWS;
    free(sums);
}

/* Totals are never added across types, so it is the first of which any name passes the filters. */
static void choose_type(Grid *grid, const Profile *profile, const Table *entries, Table *table)
{
    uint64_t position = 0;
    EACH (entry, *profile) {
        if (!entry->name || !mask_has(&entries->partitions.at[0].mask, position++))
            continue;
        grid->type = grid->type ? grid->type : entry->type;
        if (entry->type != grid->type) {
            table_note(table, "These are the states of type %s; choose another with --type.",
                       trace_text(table->trace, grid->type).at);
            return;
        }
    }
}

bool profile_grid_make(Scope *scope, const Profile *profile, Table *entries, Split split,
                       Table *table)
{
    Scope own = *scope;
    if (!view_filter_source(scope, entries, &own.request) ||
        !work_finished(scope->work, scope->error))
        return false;
    Grid *grid = table->own = NEW(Grid, 1);
    table->kind = &GRID_ROWS;
    grid->split = split;
    choose_type(grid, profile, entries, table);
    gather(grid, profile, entries, !scope->request.where || own.request.where);
    order_names(grid, table);
    if (!work_finished(scope->work, scope->error))
        return false;
    add_columns(grid, table);
    table_add_partition(table, NULL, 0, grid->rows.count, NULL, 0);
    table_count(table);
    table->total = MAX(table->shown, !!entries->shown < !!profile->count);
    scope->filtered = true;
    if (!view_filter(&own, table))
        return false;
    if (table->shown > 1)
        add_footer(grid, table);
    return true;
}

static size_t add_parts(const Grid *grid, Picture *picture, BarPart *parts)
{
    size_t count = MIN(grid->names.count, MOST_PARTS);
    double available = 0, others = 0;
    EACH (row, grid->rows)
        available += (double)row->available;
    /* Names that are too small to be seen would only lengthen the legend. */
    while (count > FEW_PARTS && (double)grid->names.at[count - 1].time < available / 1000)
        count--;
    for (size_t i = 0; i < grid->names.count; i++) {
        const Spent *spent = &grid->names.at[i];
        if (i >= count)
            others += (double)spent->time;
        else
            parts[i] = bars_add_part(
                picture, short_name(picture->trace, spent->name),
                colour_of_name(picture->trace, spent->name),
                picture_text(picture, units_percent((double)spent->time / available).text));
    }
    if (count < grid->names.count)
        parts[count++] =
            bars_add_part(picture, TEXT("the rest"), GREY_COLOUR,
                          picture_text(picture, units_percent(others / available).text));
    return count;
}

static Text label_of(const Grid *grid, const Trace *trace, const RowId *ids, size_t count,
                     bool in_order, Arena *arena)
{
    const Lane *first = &trace->lanes.at[grid->rows.at[row_position(ids[0])].lane],
               *last = &trace->lanes.at[grid->rows.at[row_position(ids[count - 1])].lane];
    Text label = grid->split == SPLIT_BY_RANK && first->rank != NO_RANK
                     ? text_format(arena, "%d", first->rank)
                     : trace_text(trace, first->name);
    return count == 1 ? label
           : grid->split == SPLIT_BY_RANK && in_order
               ? text_format(arena, "%s-%d", label.at, last->rank)
               : text_format(arena, "%s +%zu", label.at, count - 1);
}

static void add_bar(const Table *table, Picture *picture, const BarPart *parts, size_t part_count,
                    const RowId *ids, size_t count)
{
    const Grid *grid = table->own;
    double shares[MOST_PARTS + 1] = {0}, available = 0;
    for (size_t i = 0; i < count; i++) {
        const GridRow *row = &grid->rows.at[row_position(ids[i])];
        available += (double)row->available;
        for (size_t k = row->first; k < row->end; k++)
            shares[MIN(place_of(grid, grid->spent.at[k].name), part_count - 1)] +=
                (double)grid->spent.at[k].time;
    }
    for (size_t i = 0; i < part_count; i++)
        shares[i] /= available;
    bars_add_stack(
        picture,
        label_of(grid, table->trace, ids, count, table->sorting.column < 0, &picture->arena), parts,
        shares, NULL, part_count);
}

/* The share of time that the fullest bar of all has. */
static double fullest(const Grid *grid)
{
    double most = 0;
    EACH (row, grid->rows) {
        Wide time = 0;
        for (size_t k = row->first; k < row->end; k++)
            time += grid->spent.at[k].time;
        most = MAX(most, (double)time / (double)MAX(row->available, 1));
    }
    return most;
}

void profile_grid_draw(Table *table, Picture *picture, bool whole)
{
    const Grid *grid = table->own;
    BarPart parts[MOST_PARTS + 1];
    size_t part_count = add_parts(grid, picture, parts);
    size_t bars = MIN(picture->scrolls ? picture->height : MOST_VECTOR_BARS, table->count),
           count = whole && bars ? table->count : bars;
    picture->scroll = MIN(picture->scroll, table->count - count);
    RowId *ids = NEW(RowId, count);
    order_rows(table, picture->scroll, count, ids);
    for (size_t bar = 0; bar < bars && !work_stopped(table->work); bar++)
        add_bar(table, picture, parts, part_count, ids + bar * count / bars,
                (bar + 1) * count / bars - bar * count / bars);
    free(ids);
    if (!table->drawn)
        *(double *)(table->drawn = arena_get(&table->arena, sizeof(double))) = fullest(grid);
    bars_scale(picture, *(const double *)table->drawn, UNIT_SHARE);
    picture->of_rows = !whole;
    picture->all_bands = whole ? bars : table->count;
    picture->rows_title = grid->split == SPLIT_BY_RANK ? TEXT("rank") : TEXT("lane");
    picture->title =
        text_format(&picture->arena, "Where each %s's time goes", picture->rows_title.at);
    picture->axis_title = TEXT("Share of the window");
    bars_lay_out(picture);
}
