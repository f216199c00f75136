#include "analysis/bins.h"

#include <math.h>

enum {
    LINEAR_BINS = 40,
    MOST_BINS = 4096,
    REFINED_BINS = 56, /* they fit a terminal of 80 columns, with names beside them */
    FINEST_PART = 50,  /* of a bin's durations: no split bin is narrower */
    LEAST_SHARE = 25   /* a bin with less than this part of the time is not split */
};

static void add_even_edges(BinEdges *edges, Time first, Time step, Time longest)
{
    for (Time edge = first; LAST(*edges) <= longest; edge += step)
        if (edge > LAST(*edges))
            *PUSH(*edges) = edge;
}

/* They go 1, 2, 5, 10, unless a number of bins is wanted. */
static void add_growing_edges(BinEdges *edges, Time shortest, Time longest, uint64_t bins)
{
    Time edge = 1;
    while (units_round_step(edge + 1) <= shortest)
        edge = units_round_step(edge + 1);
    double factor = bins ? pow((double)(longest + 1) / (double)edge, 1 / (double)bins) : 0;
    while (LAST(*edges) <= longest) {
        if (edge > LAST(*edges))
            *PUSH(*edges) = edge;
        Wide next = bins ? (Wide)ceil((double)edge * factor) : units_round_step(edge + 1);
        edge = (Time)CLAMP(next, edge + 1, INT64_MAX);
    }
}

/* The largest power of ten, or five times one, that is less than the width; or 0. */
static Time finer_step(Time width)
{
    Time power = 1;
    while (power <= (width - 1) / 10)
        power *= 10;
    return width <= 1 ? 0 : width > 5 * (Wide)power ? 5 * power : power;
}

static Wide time_between(const DurationSpread *spread, Time from, Time to)
{
    Wide time = 0;
    for (size_t slot = spread_slot(from); slot < spread_slot(to); slot++)
        time += spread->times[slot];
    return time;
}

/* The bin with most time of those that can be split, or SIZE_MAX. */
static size_t fullest_bin(const BinEdges *edges, const DurationSpread *spread, Wide least)
{
    size_t fullest = SIZE_MAX;
    for (size_t bin = 0; bin + 1 < edges->count; bin++) {
        Time from = edges->at[bin], to = edges->at[bin + 1], step = finer_step(to - from);
        if (!step || step < from / FINEST_PART ||
            edges->count + (size_t)((to - from) / step) > REFINED_BINS + 1)
            continue;
        Wide time = time_between(spread, from, to);
        fullest = time > least ? bin : fullest;
        least = MAX(least, time);
    }
    return fullest;
}

/* Every old edge stays, so the bins add up to those of 1, 2 and 5. */
static void refine(BinEdges *edges, const DurationSpread *spread)
{
    Wide least = time_between(spread, 0, INT64_MAX) / LEAST_SHARE;
    for (size_t bin; (bin = fullest_bin(edges, spread, least)) != SIZE_MAX;) {
        Time from = edges->at[bin], to = edges->at[bin + 1], step = finer_step(to - from);
        for (Wide edge = from - from % step + (Wide)step; edge < to; edge += step) {
            PUSH(*edges);
            bin++;
            memmove(edges->at + bin + 1, edges->at + bin, (edges->count - bin - 1) * sizeof(Time));
            edges->at[bin] = (Time)edge;
        }
    }
}

BinEdges bins_choose(const DurationSpread *spread, BinWishes wishes)
{
    bool ranged = wishes.to, bounded = ranged && wishes.to < TIME_LIMIT;
    Time longest = bounded ? wishes.to - 1 : MAX(spread->longest, wishes.from),
         shortest = wishes.from ? wishes.from : MIN(spread->shortest, longest);
    uint64_t bins = MIN(wishes.count, MOST_BINS);
    BinEdges edges = {0};
    *PUSH(edges) = wishes.from;
    /* In so narrow a range, three bins to a decade would hide any imbalance. */
    bool narrow = !bins && longest / 10 < shortest;
    if (wishes.linear) {
        Time step =
            units_round_step((longest - wishes.from) / (Time)(bins ? bins : LINEAR_BINS) + 1);
        add_even_edges(&edges, wishes.from - wishes.from % step, step, longest);
    } else if (narrow) {
        Time step =
            units_round_step(MAX(longest - shortest, ranged ? 0 : longest / 10) / LINEAR_BINS + 1);
        add_even_edges(&edges, shortest - shortest % step, step, longest);
    } else {
        add_growing_edges(&edges, shortest, longest, bins);
    }
    if (bounded)
        LAST(edges) = wishes.to;
    if (!wishes.linear && !narrow && !bins)
        refine(&edges, spread);
    return edges;
}
