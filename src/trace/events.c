#include "trace/events.h"

size_t events_row(const Track *track, uint64_t event, size_t near)
{
    size_t count = track->rows.count;
    if (track->size == count)
        return event;
    size_t low = MIN(near, count - 1), high = low + 1;
    for (size_t step = 1; events_before(track, low) > event; step *= 4) {
        high = low;
        low -= MIN(step, low);
    }
    for (size_t step = 1; events_before(track, high) <= event; step *= 4) {
        low = high;
        high = MIN(high + step, count);
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(events_before(track, middle) <= event ? &low : &high) = middle;
    }
    return low;
}
