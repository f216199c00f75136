#include "analysis/diagnosis/loads.h"

#include <math.h>

/* A gradient has so many ranks at least, their order by load is so close to that by rank, and no
 * step is more than this share of the whole rise. */
enum { LEAST_IN_GRADIENT = 4 };
#define STEADY_CORRELATION 0.9
#define LARGEST_STEP 0.5

/* A rank is not ready before all its threads are, so waiting for them is part of its load. */
static Time load_of(const Evidence *evidence, const Ledger *ledger)
{
    Time load = ledger->computing - (Time)evidence->unique[evidence_index(evidence, ledger)];
    EACH (pause, ledger->pauses)
        if (pause->kind == WAIT_THREAD_BARRIER || pause->kind == WAIT_LOCK)
            load += stretch_length(pause->time);
    return MAX(load, 0);
}

/* Without waits, the threads of a single process and a runtime's workers each stand for themselves.
 */
static bool is_compared(const Evidence *evidence, const Ledger *ledger)
{
    bool ranks_meet =
        evidence->waits || evidence->trace->calls_summed ||
        (evidence->trace->ranks > 1 && !useful_are_workers(&evidence->efficiency->useful));
    return (ledger->leads || !ranks_meet) && ledger->bursts.count &&
           ledger->lane != evidence->traffic.master;
}

/* Cuts at the gap that costs most, since all below it wait for its width. */
static size_t count_slowest(const Loads *loads)
{
    size_t cut = loads->all.count - 1;
    double most = 0;
    for (size_t i = 1; i < loads->all.count; i++) {
        double cost = (double)(loads->all.at[i].key - loads->all.at[i - 1].key) * (double)i;
        cut = cost >= most ? i : cut;
        most = MAX(most, cost);
    }
    return loads->all.count - cut;
}

static bool is_gradient(const Loads *loads)
{
    double count = (double)loads->all.count, mean_place = 0, product = 0, squares = 0;
    Time step = 0;
    EACH (load, loads->all)
        mean_place += (double)load->item / count;
    for (size_t i = 0; i < loads->all.count; i++) {
        double place = (double)loads->all.at[i].item - mean_place;
        product += place * ((double)i - (count - 1) / 2);
        squares += place * place;
        step = MAX(step, i ? loads->all.at[i].key - loads->all.at[i - 1].key : 0);
    }
    double correlation = product / sqrt(squares * count * (count * count - 1) / 12);
    return loads->all.count >= LEAST_IN_GRADIENT && fabs(correlation) >= STEADY_CORRELATION &&
           (double)step < LARGEST_STEP * (double)(LAST(loads->all).key - loads->all.at[0].key);
}

Loads loads_of(const Evidence *evidence)
{
    Loads loads = {0};
    double sum = 0, selected = 0;
    EACH (ledger, evidence->ledgers.all) {
        if (!is_compared(evidence, ledger))
            continue;
        *PUSH(loads.all) = (Keyed){load_of(evidence, ledger), evidence_index(evidence, ledger)};
        sum += ledger->selected ? (double)LAST(loads.all).key : 0;
        selected += ledger->selected;
    }
    if (loads.all.count < 2 || selected == 0)
        return loads;
    sort_keyed(loads.all.at, loads.all.count);
    loads.loss = ((double)LAST(loads.all).key - sum / selected) *
                 (double)evidence->efficiency->useful.tracks.count / evidence->available;
    loads.slowest = count_slowest(&loads);
    loads.gradient = is_gradient(&loads);
    return loads;
}
