/* Stalls: a few bursts that take far longer than their phase usually does on their lane. */
#include "analysis/diagnosis/bookkeeping.h"
#include "analysis/diagnosis/effort.h"
#include "analysis/diagnosis/evidence.h"
#include "base/sort.h"

/* Something is rare if it happens in at most one of so many rounds. Fewer rounds have no usual. */
enum { RARE_ROUNDS = 5, LEAST_ROUNDS = 4 };
/* Delays belong together if their excess is within this factor. */
#define ALIKE 3

/* The bursts of each lane by phase and length, sorted when they are first needed. */
typedef struct {
    const Evidence *evidence;
    const Ledgers *around; /* the evidence's, or the same lanes' over more iterations */
    Keyed **of_ledger;
    size_t iterations;
} Sorted;

/* Gives the burst as it is in `around`, and sets the ledger to the one there. */
static const Burst *seen_around(const Sorted *sorted, const Ledger **ledger, const Burst *burst)
{
    if (sorted->around == &sorted->evidence->ledgers)
        return burst;
    *ledger = ledger_of(sorted->around, (*ledger)->lane);
    size_t at = ledger_find_burst(*ledger, burst->time.from, 0).next;
    return &(*ledger)->bursts.at[MIN(at, (*ledger)->bursts.count - 1)];
}

static const Keyed *sorted_bursts(Sorted *sorted, const Ledger *ledger)
{
    Keyed **order = &sorted->of_ledger[ledger - sorted->around->all.at];
    if (*order)
        return *order;
    size_t count = ledger->bursts.count;
    *order = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        (*order)[i] = (Keyed){stretch_length(ledger->bursts.at[i].time), i};
    sort_keyed(*order, count);
    for (size_t i = 0; i < count; i++)
        (*order)[i].key = ledger->bursts.at[(*order)[i].item].phase;
    sort_keyed(*order, count);
    return *order;
}

/* How many of the lane's bursts come before one of that phase and length. */
static size_t count_before(const Keyed *order, const Ledger *ledger, int64_t phase, double length)
{
    size_t low = 0;
    for (size_t high = ledger->bursts.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (order[middle].key < phase ||
            (order[middle].key == phase &&
             (double)stretch_length(ledger->bursts.at[order[middle].item].time) < length))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t rounds_of(const Sorted *sorted, size_t bursts)
{
    return sorted->iterations >= LEAST_ROUNDS ? MIN(sorted->iterations, bursts) : bursts;
}

static size_t most_rare(size_t rounds)
{
    return MAX(rounds / RARE_ROUNDS, 1);
}

/* Gives the usual burst that this one is to be compared with, or NULL if it is not unusual. Where a
 * phase has several bursts in a round, that is the longest of a usual round. */
static const Burst *usual_for(Sorted *sorted, const Ledger *ledger, const Burst *burst,
                              double excess)
{
    burst = seen_around(sorted, &ledger, burst);
    const Keyed *order = sorted_bursts(sorted, ledger);
    double length = (double)stretch_length(burst->time);
    size_t first = count_before(order, ledger, burst->phase, 0),
           end = count_before(order, ledger, burst->phase + 1, 0),
           as_long =
               end - count_before(order, ledger, burst->phase, length - MIN(excess, length) / 2),
           rounds = rounds_of(sorted, end - first);
    if (rounds < LEAST_ROUNDS || as_long > most_rare(rounds))
        return NULL;
    const Burst *usual = &ledger->bursts.at[order[end - 1 - rounds / 2].item];
    double extra = length - (double)stretch_length(usual->time);
    /* If others wait for little of it, they have such a burst too. */
    return length >= UNUSUAL_RATIO * (length - extra) && excess * ALIKE >= extra ? usual : NULL;
}

static int by_start(const void *a, const void *b)
{
    return ORDER((*(Delay *const *)a)->burst->time.from, (*(Delay *const *)b)->burst->time.from);
}

/* Delays that overlap in time are one episode. The list is sorted by this. */
static size_t count_episodes(DelayList *delays, Window *all)
{
    SORT(*delays, by_start);
    size_t episodes = 0;
    *all = (Window){delays->at[0]->burst->time.from, INT64_MIN, false};
    EACH (delay, *delays) {
        Stretch time = (*delay)->burst->time;
        episodes += time.from + stretch_length(time) / 2 >= all->to;
        all->to = MAX(all->to, time.to);
    }
    return episodes;
}

/* The costliest delay whose burst is unusual. Only those that could matter are looked at. */
static const Delay *find_lead(Sorted *sorted, const DelayList *delays)
{
    const Delay *lead = NULL;
    EACH (delay, *delays)
        if ((*delay)->kind != DELAY_ALONE &&
            (*delay)->cost >= SMALL_LOSS / RARE_ROUNDS * sorted->evidence->available &&
            (!lead || (*delay)->cost > lead->cost) &&
            usual_for(sorted, (*delay)->ledger, (*delay)->burst, (*delay)->excess))
            lead = *delay;
    return lead;
}

/* Others may have stalled at the same time, and only ended sooner. */
static Ids find_lanes(Sorted *sorted, const DelayList *stalls, double excess)
{
    Ids lanes = {0};
    EACH (ledger, sorted->evidence->ledgers.all) {
        bool stalled = false;
        EACH (stall, *stalls) {
            const Burst *theirs = (*stall)->burst;
            size_t at =
                ledger_find_burst(ledger, theirs->time.from + stretch_length(theirs->time) / 2, 0)
                    .next;
            const Burst *own = at < ledger->bursts.count ? &ledger->bursts.at[at] : NULL;
            const Burst *usual = own && own->time.from < theirs->time.to && !stalled &&
                                         (double)stretch_length(own->time) > excess / 2
                                     ? usual_for(sorted, ledger, own, excess)
                                     : NULL;
            stalled |= (*stall)->ledger == ledger ||
                       (usual && (double)(stretch_length(own->time) -
                                          stretch_length(usual->time)) >= excess / 2);
        }
        if (stalled)
            *PUSH(lanes) = ledger->lane;
    }
    return lanes;
}

/* A lane that stays slow until the end is slow, and has not stalled. */
static bool lasts(const Sorted *sorted, const DelayList *stalls, size_t episodes)
{
    enum { LEAST_LASTING = 3 };
    const Delay *last = LAST(*stalls), *first = stalls->at[0];
    const Ledger *ledger = first->ledger;
    const Burst *start = seen_around(sorted, &ledger, first->burst);
    size_t between = 0;
    for (const Burst *burst = start; burst <= &LAST(ledger->bursts); burst++)
        between += burst->phase == start->phase;
    return episodes >= LEAST_LASTING && last->ledger == first->ledger && between <= episodes;
}

/* The number of iterations from each stall to the next, if that is always the same; or 0. */
static size_t period_of(const Iterations *iterations, const DelayList *stalls)
{
    enum { LEAST_GAPS = 2 };
    size_t period = 0, gaps = 0, before = 0;
    EACH (stall, *stalls) {
        Stretch time = (*stall)->burst->time;
        size_t turn = iterations_begun(iterations, time.from + stretch_length(time) / 2);
        if (before && turn > before) {
            if (gaps++ && turn - before != period)
                return 0;
            period = turn - before;
        }
        before = MAX(before, turn);
    }
    return gaps >= LEAST_GAPS && period > 1 ? period : 0;
}

static void add_stall(Evidence *evidence, Sorted *sorted, const Delay *lead, DelayList *stalls)
{
    const Ledger *ledger = lead->ledger;
    const Burst *usual = usual_for(sorted, ledger, lead->burst, lead->excess),
                *whole = seen_around(sorted, &ledger, lead->burst);
    size_t rounds = rounds_of(sorted, sorted->around->phases.at[whole->phase].most_count);
    Window all;
    size_t episodes = count_episodes(stalls, &all),
           period = period_of(evidence->iterations, stalls);
    if (episodes > most_rare(rounds) || lasts(sorted, stalls, episodes))
        return;
    Time extra = stretch_length(whole->time) - stretch_length(usual->time);
    const Burst *counted = NULL;
    EACH (stall, *stalls) {
        if ((*stall)->burst != counted)
            evidence->unique[evidence_index(evidence, (*stall)->ledger)] +=
                MIN((*stall)->excess, (double)extra);
        counted = (*stall)->burst;
    }
    Ids lanes = find_lanes(sorted, stalls, (double)extra);
    Finding finding = evidence_explain(evidence, FINDING_STALL, stalls);
    finding.lanes = lanes;
    finding.count = episodes;
    finding.time = MIN(extra, finding.time);
    finding.period = period;
    finding.ratio = (double)stretch_length(whole->time) / (double)stretch_length(usual->time);
    finding.focus = lead->ledger->lane;
    finding.evidence = (Window){whole->time.from, whole->time.to, false};
    finding.effort = effort_of(evidence->trace, finding.focus, finding.evidence, evidence->work);
    finding.usual_effort =
        effort_of(evidence->trace, finding.focus, (Window){usual->time.from, usual->time.to, false},
                  evidence->work);
    evidence_add(evidence, finding);
}

static void find_stalls(Evidence *evidence, const Ledgers *around)
{
    Sorted sorted = {evidence, around, NEW(Keyed *, around->all.count),
                     iterations_in(evidence->iterations, around->window)};
    DelayList delays = {0}, stalls = {0};
    EACH (delay, evidence->delays.all)
        if (!(*delay)->explained && (*delay)->kind != DELAY_LOCK)
            *PUSH(delays) = *delay;
    const Delay *lead = find_lead(&sorted, &delays);
    for (size_t i = 0; lead && i < delays.count && !work_stopped(evidence->work); i++) {
        Delay *delay = delays.at[i];
        if (delay->burst == lead->burst ||
            (delay->kind != DELAY_ALONE && delay->excess * ALIKE >= lead->excess &&
             usual_for(&sorted, delay->ledger, delay->burst, delay->excess)))
            *PUSH(stalls) = delay;
    }
    if (stalls.count)
        add_stall(evidence, &sorted, lead, &stalls);
    for (size_t i = 0; i < around->all.count; i++)
        free(sorted.of_ledger[i]);
    free((void *)sorted.of_ledger);
    free((void *)delays.at);
    free((void *)stalls.at);
}

/* A window of a few iterations has too few to tell what is usual, so those around it are added. */
static Window widened(const Iterations *iterations, Window window)
{
    enum { REACH = 2 * RARE_ROUNDS };
    if (!iterations->count || iterations_in(iterations, window) > REACH)
        return window;
    size_t first = iterations_begun(iterations, window.from),
           end = MIN(iterations_begun(iterations, window.to) + REACH, iterations->count);
    Time from = iterations->edges[first - MIN(first, REACH + 1)], to = iterations->edges[end];
    Window wide = {MIN(window.from, from), MAX(window.to, to), false};
    return iterations_in(iterations, wide) > iterations_in(iterations, window) ? wide : window;
}

Detector detect_stall;

void detect_stall(Evidence *evidence)
{
    Selection wide = *evidence->selection;
    wide.window = widened(evidence->iterations, wide.window);
    if (wide.window.to - wide.window.from ==
        evidence->selection->window.to - evidence->selection->window.from) {
        find_stalls(evidence, &evidence->ledgers);
        return;
    }
    Ledgers around =
        ledgers_of(&evidence->efficiency->useful, evidence->waits, &wide, evidence->work);
    if (!work_stopped(evidence->work))
        find_stalls(evidence, &around);
    ledgers_free(&around);
}
