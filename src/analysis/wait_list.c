#include "analysis/wait_list.h"

#include "base/sort.h"

size_t waits_after(const WaitList *list, Time time)
{
    return COUNT_UP_TO(*list, until, time);
}

static bool outweighs(const Wait *a, const Wait *b)
{
    if (a->until != b->until)
        return a->until > b->until;
    if (a->untraced != b->untraced)
        return a->untraced < b->untraced;
    return a->kind != b->kind ? a->kind < b->kind : a->cause < b->cause;
}

void waits_keep_longest(WaitList *list, const WaitList *more, bool untraced, Work *work)
{
    if (!list->count && !more->count)
        return;
    Keyed *order = NEW_RAW(Keyed, list->count + more->count);
    size_t count = 0;
    for (; count < list->count; count++)
        order[count] = (Keyed){list->at[count].from, count};
    for (size_t i = 0; i < more->count; i++)
        if ((more->at[i].untraced != TRACED) == untraced)
            order[count++] = (Keyed){more->at[i].from, list->count + i};
    sort_keyed_until_stopped(order, count, work);
    WaitList kept = {0};
    RESERVE(kept, count);
    for (size_t i = 0; i < count && !work_stopped(work); i++) {
        size_t at = order[i].item;
        const Wait *wait = at < list->count ? &list->at[at] : &more->at[at - list->count];
        if (kept.count && wait->from == LAST(kept).from && outweighs(wait, &LAST(kept)))
            LAST(kept) = *wait;
        else if (!kept.count || wait->from >= LAST(kept).until)
            *PUSH(kept) = *wait;
    }
    free(order);
    free(list->at);
    *list = kept;
}

void waits_subtract(WaitList *list, const WaitList *known)
{
    size_t kept = 0, next = 0;
    EACH (wait, *list) {
        for (; next < known->count && known->at[next].from <= wait->from; next++)
            wait->from = MAX(wait->from, known->at[next].until);
        if (wait->from < wait->until)
            list->at[kept++] = *wait;
    }
    list->count = kept;
}
