#include "analysis/diagnosis/latecomers.h"

#include "base/sort.h"

typedef enum { ON_TIME, LATE, LEFT_OUT } Standing;

/* How large some delays are: sums in which each counts by its cost. */
typedef struct {
    double cost, excess, part; /* the last is the excess over the length of the burst */
} Size;

/* A stretch of time in which some lane is late, and how long a burst is if it is late too. */
typedef struct {
    Time middle;
    double least;
} Episode;

typedef ARRAY(Episode) Episodes;

static void add_size(Size *size, const Delay *delay)
{
    size->cost += delay->cost;
    size->excess += delay->cost * delay->excess;
    size->part += delay->cost * MIN(delay->excess / (double)delay->length, 1);
}

double latecomers_part(const DelayList *delays)
{
    double excess = 0, length = 0;
    EACH (delay, *delays) {
        excess += (*delay)->cost * (*delay)->excess;
        length += (*delay)->cost * (double)(*delay)->length;
    }
    return length > 0 ? excess / length : 0;
}

static bool is_noise(Size size, Size all)
{
    enum { MUCH_LESS = 3 };
    return size.excess * all.cost * MUCH_LESS < all.excess * size.cost ||
           size.part * all.cost * MUCH_LESS < all.part * size.cost;
}

static int by_middle(const void *a, const void *b)
{
    return ORDER(((const Episode *)a)->middle, ((const Episode *)b)->middle);
}

/* Marks the lanes whose delays are no noise. Noise has a few large delays too, so those of the
 * whole phase must also be large. */
static Episodes find_episodes(const Evidence *evidence, const DelayList *delays, uint8_t *standings)
{
    Size all = {0}, *of_phase = NEW(Size, evidence->ledgers.phases.count);
    EACH (delay, *delays) {
        add_size(&all, *delay);
        add_size(&of_phase[(*delay)->phase], *delay);
    }
    Episodes episodes = {0};
    EACH (delay, *delays) {
        Size own = {0};
        add_size(&own, *delay);
        if (is_noise(own, all) || is_noise(of_phase[(*delay)->phase], all))
            continue;
        standings[(*delay)->ledger->lane] = LATE;
        double length = (double)(*delay)->length;
        if ((*delay)->excess <= length)
            *PUSH(episodes) = (Episode){(*delay)->burst->time.from + (*delay)->length / 2,
                                        length - (*delay)->excess / 2};
    }
    free(of_phase);
    SORT(episodes, by_middle);
    return episodes;
}

/* Only the last to arrive is charged, so those that are nearly as late are found by the length of
 * their bursts at that time. */
static bool is_late_too(const Ledger *ledger, const Episodes *episodes)
{
    enum { MOST_EPISODES = 4096 };
    for (size_t i = 0, near = 0; i < episodes->count; i += 1 + episodes->count / MOST_EPISODES) {
        const Episode *episode = &episodes->at[i];
        near = ledger_find_burst(ledger, episode->middle, near).next;
        if (near == ledger->bursts.count)
            break;
        Stretch time = ledger->bursts.at[near].time;
        if (time.from <= episode->middle && (double)stretch_length(time) >= episode->least)
            return true;
    }
    return false;
}

Ids latecomers_of(const Evidence *evidence, const DelayList *delays, const Ids *but)
{
    uint8_t *standings = NEW(uint8_t, evidence->trace->lanes.count);
    Episodes episodes = find_episodes(evidence, delays, standings);
    EACH (lane, *but)
        standings[*lane] = LEFT_OUT;
    Ids lanes = {0};
    EACH (ledger, evidence->ledgers.all)
        if (standings[ledger->lane] == LATE ||
            (standings[ledger->lane] == ON_TIME && is_late_too(ledger, &episodes)))
            *PUSH(lanes) = ledger->lane;
    free(episodes.at);
    free(standings);
    return lanes;
}
