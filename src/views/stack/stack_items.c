#include "views/stack/stack_items.h"

/* How many notes lie below the limit. With a weight of 0 the limit is a call's row, which leaves
 * notes out of the count; with 1 it is an item, which counts them too. */
static size_t notes_below(const Track *track, uint64_t limit, uint64_t weight)
{
    size_t low = 0, high = track->notes ? track->notes->count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uint64_t)series_get(track->notes, middle, NOTE_BEFORE) + weight * middle < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t stack_notes_before(const Track *track, uint64_t item)
{
    return notes_below(track, item, 1);
}

StackItem stack_item(const Track *track, uint64_t item)
{
    size_t notes = stack_notes_before(track, item);
    bool is_note = track->notes && notes < track->notes->count &&
                   (uint64_t)series_get(track->notes, notes, NOTE_BEFORE) + notes == item;
    return (StackItem){is_note ? notes : item - notes, is_note};
}

uint64_t stack_item_of_call(const Track *track, size_t row)
{
    return row + notes_below(track, row + 1, 0);
}

uint64_t stack_items_before(const Track *track, Time time)
{
    return series_find(&track->rows, time) + (track->notes ? series_find(track->notes, time) : 0);
}

Time stack_self_time(const Track *track, size_t row)
{
    return series_get(&track->rows, row, STATE_SPAN) -
           series_get(&track->rows, row, STATE_INNER) * track->rows.scale;
}
