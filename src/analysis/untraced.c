#include "analysis/untraced.h"

static UntracedSums add_up(const Waits *waits, const Ids *lanes, Window window, Work *work)
{
    UntracedSums sums = {0};
    EACH (lane, *lanes) {
        const WaitList *list = &waits->untraced[*lane];
        Time own[UNTRACED_REASONS] = {0};
        for (size_t i = waits_after(list, window.from);
             i < list->count && list->at[i].from < window.to && !work_stopped(work); i++) {
            const Wait *wait = &list->at[i];
            UntracedSum *sum = &sums.of_reason[wait->untraced];
            Time time = window_clip(window, wait->from, wait->until);
            own[wait->untraced] += time;
            sum->count++;
            sum->total += time;
            sum->most = MAX(sum->most, own[wait->untraced]);
        }
    }
    return sums;
}

UntracedSums untraced_sums(const Trace *trace, const Waits *waits, const Selection *selection,
                           Work *work)
{
    Memos *memos = &trace->cache->memos;
    MemoKey key = memo_key("untraced sums", selection, 0);
    UntracedSums sums;
    if (!memos_recall(memos, key, &sums, sizeof sums)) {
        sums = add_up(waits, &selection->lanes, selection->window, work);
        memos_offer(memos, key, &sums, sizeof sums, work);
    }
    return sums;
}
