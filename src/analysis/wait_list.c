#include "analysis/wait_list.h"

size_t waits_after(const WaitList *list, Time time)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->at[middle].until <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
