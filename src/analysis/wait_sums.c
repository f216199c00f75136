#include "analysis/wait_sums.h"

#include "base/sort.h"

/* No sum spans lanes, so each lane has a small table of its own, and nothing needs merging. */
typedef struct {
    const Waits *waits;
    const Selection *selection;
    bool by_communicator;
    const WaitSites *by_site;
    Work *work;
    WaitSums *of_lane; /* in the order of the selection */
} Summing;

static void sum_lane(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Summing *summing = context;
    Window window = summing->selection->window;
    const WaitList *list = &summing->waits->of_lane[summing->selection->lanes.at[item]];
    WaitSums *sums = &summing->of_lane[item];
    Dict ids = {0};
    WaitSites sites = summing->by_site ? *summing->by_site : (WaitSites){0};
    for (size_t i = waits_after(list, window.from);
         i < list->count && list->at[i].from < window.to && !work_stopped(summing->work); i++) {
        Wait wait = list->at[i];
        Code site = summing->by_site ? wait_sites_find(&sites, &wait) : (Code){0};
        wait.from = MAX(wait.from, window.from);
        wait.until = MIN(wait.until, window.to);
        uint32_t key[] = {wait.name, wait.cause,
                          summing->by_communicator ? (uint32_t)wait.communicator : 0, site.name,
                          site.site};
        uint64_t *id = dict_put(
            &ids, wait.kind,
            (Text){(const char *)key, summing->by_site ? sizeof key : sizeof key - sizeof site});
        if (!*id) {
            *PUSH(*sums) = (WaitSum){.longest = wait, .longest_index = i};
            *id = sums->count;
        }
        WaitSum *sum = &sums->at[*id - 1];
        sum->count++;
        sum->total += wait.until - wait.from;
        if (wait.until - wait.from > sum->longest.until - sum->longest.from) {
            sum->longest = wait;
            sum->longest_index = i;
        }
    }
    dict_free(&ids);
}

static WaitSums largest_first(const WaitSums *of_lane, size_t lanes, Work *work)
{
    ARRAY(Keyed) order = {0};
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < of_lane[lane].count; i++)
            *PUSH(order) = (Keyed){-of_lane[lane].at[i].total, lane << 32 | i};
    sort_keyed_until_stopped(order.at, order.count, work);
    WaitSums sums = {0};
    RESERVE(sums, order.count);
    EACH (entry, order)
        if (!work_stopped(work))
            *PUSH(sums) = of_lane[entry->item >> 32].at[(uint32_t)entry->item];
    free(order.at);
    return sums;
}

WaitSums wait_sums_of(const Waits *waits, const Selection *selection, bool by_communicator,
                      const WaitSites *by_site, Work *work)
{
    size_t lanes = selection->lanes.count;
    Summing summing = {.waits = waits,
                       .selection = selection,
                       .by_communicator = by_communicator,
                       .by_site = by_site,
                       .work = work,
                       .of_lane = NEW(WaitSums, lanes)};
    work_each(work, lanes, sum_lane, &summing);
    WaitSums sums = largest_first(summing.of_lane, lanes, work);
    for (size_t lane = 0; lane < lanes; lane++)
        free(summing.of_lane[lane].at);
    free(summing.of_lane);
    return sums;
}
