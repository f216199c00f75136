#include "ui/tui/fit_table.h"

#include "base/utf8.h"

enum {
    NARROWEST_TEXT = 12,
    NARROWEST_SUBJECT = 10,
    NARROWEST_PROSE = 60,
    PROSE_INDENT = 5,
    MARK_CELLS = 2,
    SHORTEST_BAR = 7,
    LONGEST_BAR = 49
};

size_t fit_mark_cells(const Pane *pane, const Column *column)
{
    return column->flags & COLUMN_COLOURED ||
                   (column->flags & COLUMN_INDENTED && pane->view->outline)
               ? MARK_CELLS
               : 0;
}

Text fit_title(const Pane *pane, const Column *column)
{
    return column->subject ? short_name(pane->table->trace, column->subject) : column_title(column);
}

static const Column *about(const Pane *pane, size_t place)
{
    return &pane->table->columns[pane->layout.columns[place].index];
}

static bool is_uniform(const Pane *pane, size_t column)
{
    for (size_t row = 1; row < pane->ids.count; row++)
        if (cell_compare(pane->cells.at[column], pane->cells.at[row * pane->table->width + column]))
            return false;
    return true;
}

/* Whether the column only repeats other columns, or is the same in every row. */
static bool is_redundant(const Pane *pane, size_t index)
{
    const Table *table = pane->table;
    const Column *column = &table->columns[index];
    if (table->chosen.count || pane->first_column || (int)index == table->sorting.column ||
        column->flags & COLUMN_LEADING)
        return false;
    if (column->flags & COLUMN_REDUNDANT)
        return true;
    if (column->role == HOLDS_LANE || column->role == HOLDS_PEER_LANE)
        return table->trace->ranks == table->trace->order.count && !pane->request.by;
    if (column->role == HOLDS_END)
        return row_column(table, HOLDS_DURATION) >= 0;
    return (column->role == HOLDS_TYPE || column->role == HOLDS_DEPTH ||
            column->role == HOLDS_STATUS) &&
           is_uniform(pane, index);
}

static size_t width_used(const Pane *pane, const size_t *widths)
{
    size_t total = 0;
    for (size_t i = 0; i < pane->layout.count; i++)
        total += widths[i] ? widths[i] + COLUMN_GAP : 0;
    return total;
}

static bool has_bar(const Pane *pane, size_t place)
{
    return about(pane, place)->flags & COLUMN_BAR && pane->table->count;
}

/* With the shortest bar, if it has one. */
static size_t column_width(const Pane *pane, size_t place, size_t room)
{
    const TextColumn *measured = &pane->layout.columns[place];
    const Column *column = about(pane, place);
    size_t title = utf8_width(fit_title(pane, column)), width = measured->width;
    if (column->subject)
        title = MIN(title + MARK_CELLS, MAX(room / pane->layout.count, NARROWEST_SUBJECT));
    if (column->subject || has_bar(pane, place))
        width = measured->figure_width + (column->hottest > 0);
    title += (int)measured->index == pane->table->sorting.column ? 2 : 0;
    return MIN(MAX(width, title), room) + fit_mark_cells(pane, column) +
           (has_bar(pane, place) ? SHORTEST_BAR : 0);
}

/* Returns false if no text can be made narrower. */
static bool narrow_widest(const Pane *pane, size_t room, size_t *widths)
{
    size_t widest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < pane->layout.count; i++) {
        unsigned flags = about(pane, i)->flags;
        size_t least = MAX(flags & COLUMN_SUBJECT ? room / (flags & COLUMN_INDENTED ? 3 : 4) : 0,
                           NARROWEST_TEXT);
        if (!pane->layout.columns[i].right && widths[i] > least + most) {
            widest = i;
            most = widths[i] - least;
        }
    }
    return widest != SIZE_MAX && widths[widest]--;
}

static void narrow_texts(const Pane *pane, size_t room, size_t *widths)
{
    for (size_t used = width_used(pane, widths); used > room && narrow_widest(pane, room, widths);)
        used--;
}

/* From the right. A type that every row has says as little as a minor column. */
static void drop_redundant(const Pane *pane, size_t room, size_t *widths, bool only_minor)
{
    for (size_t i = pane->layout.count, used = width_used(pane, widths); i-- && used > room;) {
        bool minor = about(pane, i)->flags & COLUMN_MINOR || about(pane, i)->role == HOLDS_TYPE;
        if (widths[i] && (minor || !only_minor) &&
            is_redundant(pane, pane->layout.columns[i].index)) {
            used -= widths[i] + COLUMN_GAP;
            widths[i] = 0;
        }
    }
}

/* A few long names may lose their ends, if every column then fits. Returns whether they do. */
static bool trim_subject(const Pane *pane, size_t room, size_t *widths)
{
    size_t used = width_used(pane, widths), excess = used - MIN(used, room);
    for (size_t i = 0; i < pane->layout.count; i++) {
        if ((about(pane, i)->flags & (COLUMN_SUBJECT | COLUMN_INDENTED)) == COLUMN_SUBJECT &&
            4 * excess <= widths[i] && widths[i] - excess >= room / 3) {
            widths[i] -= excess;
            return true;
        }
    }
    return false;
}

/* Half a figure misleads, so columns go whole. One with a bar loses that first. */
static void drop_from_right(const Pane *pane, size_t room, TableFit *fit)
{
    size_t *widths = fit->widths, used = width_used(pane, widths);
    for (size_t last = pane->layout.count - 1; last > pane->first_column && used > room; last--) {
        if (widths[last] && has_bar(pane, last)) {
            widths[last] -= fit->bar;
            used -= fit->bar;
            fit->bar = 0;
        }
        if (!widths[last] || used <= room)
            continue;
        used -= widths[last] + COLUMN_GAP;
        widths[last] = 0;
        fit->more = true;
    }
    if (!fit->more)
        return;
    for (size_t i = 0; i < pane->layout.count; i++)
        if (widths[i] && !pane->layout.columns[i].right)
            widths[i] = column_width(pane, i, room);
    narrow_texts(pane, room, widths);
}

static void lengthen_bar(const Pane *pane, size_t room, TableFit *fit)
{
    size_t more = MIN(room - MIN(width_used(pane, fit->widths), room), LONGEST_BAR - SHORTEST_BAR);
    for (size_t i = 0; fit->bar && i < pane->layout.count; i++) {
        if (fit->widths[i] && has_bar(pane, i)) {
            fit->widths[i] += more;
            fit->bar += more;
            return;
        }
    }
}

/* The titles of columns for names have had only a fair share of the room so far. */
static void widen_titles(const Pane *pane, size_t room, size_t *widths)
{
    size_t left = room - MIN(width_used(pane, widths), room);
    for (size_t i = 0; i < pane->layout.count; i++) {
        if (!widths[i] || !about(pane, i)->subject)
            continue;
        size_t wanted = column_width(pane, i, SIZE_MAX),
               more = MIN(wanted - MIN(widths[i], wanted), left);
        widths[i] += more;
        left -= more;
    }
}

/* Redundant columns give way first, then the widest text, and then whole columns from the right. */
TableFit fit_table(const Pane *pane, size_t room)
{
    size_t count = pane->layout.count;
    TableFit fit = {NEW(size_t, count + 1), SHORTEST_BAR};
    if (count && about(pane, count - 1)->flags & COLUMN_PROSE)
        fit.prose = &pane->layout.columns[--count];
    if (!count) {
        fit.prose_x = 1;
        return fit;
    }
    for (size_t i = 0; i < count; i++)
        if (i >= pane->first_column || about(pane, i)->flags & COLUMN_PINNED)
            fit.widths[i] = column_width(pane, i, room);
    drop_redundant(pane, room, fit.widths, true);
    if (!trim_subject(pane, room, fit.widths))
        drop_redundant(pane, room, fit.widths, false);
    narrow_texts(pane, room, fit.widths);
    drop_from_right(pane, room, &fit);
    widen_titles(pane, room, fit.widths);
    if (!fit.prose)
        lengthen_bar(pane, room, &fit);
    fit.prose_x = 1 + width_used(pane, fit.widths);
    fit.prose_below = fit.prose && fit.prose_x > 1 && fit.prose_x + NARROWEST_PROSE > room;
    fit.prose_x = fit.prose_below ? PROSE_INDENT : fit.prose_x;
    return fit;
}
