/* Iterations whose work grows on all ranks. */
#include "analysis/diagnosis/culprit.h"
#include "analysis/diagnosis/evidence.h"
#include "base/sort.h"

#include <math.h>

/* The iterations are compared in so many parts, of which each must take longer than the last. */
enum { PARTS = 4 };
/* The last part takes at least so much longer than the first. */
#define LEAST_GROWTH 1.1

typedef struct {
    const Time *edges;
    size_t count;
} Turns;

/* Those that lie wholly in the window. */
static Turns turns_in(const Iterations *iterations, Window window)
{
    Turns turns = {iterations->edges, iterations->count};
    for (; turns.count && turns.edges[0] < window.from; turns.count--)
        turns.edges++;
    while (turns.count && turns.edges[turns.count] > window.to)
        turns.count--;
    return turns;
}

static Window turns_window(Turns turns, size_t first, size_t end)
{
    return (Window){turns.edges[first], turns.edges[end], false};
}

/* The median rank's computing in one of those iterations, so that a few slow ranks do not count. */
static double median_work(const Evidence *evidence, Turns turns, size_t first, size_t end,
                          LaneId *lane)
{
    ARRAY(Keyed) work = {0};
    EACH (ledger, evidence->ledgers.all)
        if (ledger->selected && ledger->leads)
            *PUSH(work) = (Keyed){ledger_find_burst(ledger, turns.edges[end], 0).before -
                                      ledger_find_burst(ledger, turns.edges[first], 0).before,
                                  ledger->lane};
    sort_keyed(work.at, work.count);
    Keyed median = work.count ? work.at[(work.count - 1) / 2] : (Keyed){0, NO_LANE};
    free(work.at);
    *lane = (LaneId)median.item;
    return (double)median.key / (double)(end - first);
}

Detector detect_slowdown;

void detect_slowdown(Evidence *evidence)
{
    enum { FIRST_PART = 10 };
    Turns turns = turns_in(evidence->iterations, evidence->ledgers.window);
    if (turns.count < PARTS)
        return;
    Finding finding = finding_new(FINDING_SLOWDOWN);
    double parts[PARTS];
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = median_work(evidence, turns, turns.count * i / PARTS,
                               turns.count * (i + 1) / PARTS, &finding.focus);
    bool rises = parts[PARTS - 1] >= LEAST_GROWTH * parts[0] && parts[0] > 0;
    /* One long iteration, as with a checkpoint, lifts only its own part. */
    for (size_t i = 1; i < PARTS; i++)
        rises &=
            parts[i] > parts[i - 1] * (i < PARTS / 2 ? 1 / LEAST_GROWTH : 1) &&
            (i < PARTS / 2 || parts[i] > parts[0] + (parts[PARTS - 1] - parts[0]) / FIRST_PART);
    if (!rises)
        return;
    size_t few = MAX(turns.count / FIRST_PART, 1);
    LaneId lane;
    double first = fmin(median_work(evidence, turns, 0, few, &lane), parts[0]),
           last = median_work(evidence, turns, turns.count - few, turns.count, &lane),
           mean = median_work(evidence, turns, 0, turns.count, &lane);
    Side early = {lane, turns_window(turns, 0, few)},
         late = {lane, turns_window(turns, turns.count - few, turns.count)};
    finding.loss = (mean - first) * (double)turns.count / evidence->efficiency->length;
    finding.ratio = last / MAX(first, 1);
    finding.evidence = turns_window(turns, 0, turns.count);
    finding.code =
        culprit_function(evidence->trace, late, early, (last - first) * (double)few).code;
    if (!finding.code.name)
        finding.code = culprit_phase(evidence->trace, late, early).code;
    evidence_add(evidence, finding);
}
