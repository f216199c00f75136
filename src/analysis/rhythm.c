#include "analysis/rhythm.h"

#include "base/sort.h"

enum {
    LONGEST_PERIOD = 256,
    MOST_COMPARED = 4096, /* turns, for each period that is tried */
    LEAST_CONTRAST = 10,  /* successive turns must differ by this part of their computing */
    CLOSER = 3,           /* and turns a period apart by so many times less */
    PEAK = 2,             /* times the computing of any other turn */
    MOST_UNEVEN = 4,      /* times the usual number of turns between two peaks */
    FAIR_PART = 10,       /* of all computing must be in the peaks, beyond that of a usual turn */
};

/* The first turn is left out, since set-up may add to it. */
static double mean_difference(const Time *times, size_t count, size_t lag)
{
    size_t end = MIN(count - lag, MOST_COMPARED);
    double sum = 0;
    for (size_t i = 1; i < end; i++)
        sum += (double)llabs(times[i] - times[i + lag]);
    return sum / (double)(end - 1);
}

static double mean_of(const Time *times, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)times[i];
    return sum / (double)count;
}

static size_t find_period(const Time *times, size_t count)
{
    double contrast = mean_difference(times, count, 1);
    if (contrast * LEAST_CONTRAST <= mean_of(times + 1, MIN(count, MOST_COMPARED) - 1))
        return 0;
    for (size_t period = 2; period <= MIN(count / LEAST_TURNS, LONGEST_PERIOD); period++)
        if (mean_difference(times, count, period) * CLOSER < contrast)
            return period;
    return 0;
}

static bool differ(Time a, Time b)
{
    return llabs(a - b) > MAX(a, b) / CLOSER;
}

/* Turns that are left over must be out of step, as those of a set-up are. Otherwise the loop has
 * ended between two long turns, and those are only something that it does now and then. */
static Ids by_period(const Time *times, size_t count)
{
    Ids starts = {0};
    size_t period = find_period(times, count), first = 0, end = count;
    if (!period)
        return starts;
    size_t over = count % period;
    if (over && !differ(times[count - over], times[count - over - period]) &&
        !differ(times[over - 1], times[over - 1 + period]))
        return starts;
    if (over && differ(times[over - 1], times[over - 1 + period]))
        first = over;
    else
        end -= over;
    for (size_t turn = first; turn <= end; turn += period)
        *PUSH(starts) = (uint32_t)turn;
    return starts;
}

/* The least computing of the few turns that stand out, or 0 if none do. */
static Time least_peak(const Time *times, size_t count)
{
    Keyed *sorted = NEW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        sorted[i].key = times[i];
    sort_keyed(sorted, count);
    Time usual = sorted[count / 2].key, least = 0;
    double excess = 0, all = mean_of(times, count) * (double)count;
    for (size_t i = count - 1; i > count / 2 && !least; i--) {
        excess += (double)(sorted[i].key - usual);
        if (count - i >= LEAST_TURNS - 1 && sorted[i].key / PEAK > sorted[i - 1].key &&
            excess * FAIR_PART > all)
            least = sorted[i].key;
    }
    free(sorted);
    return least;
}

static bool is_even_enough(const Ids *starts)
{
    Times lengths = {0};
    for (size_t i = 1; i < starts->count; i++)
        *PUSH(lengths) = starts->at[i] - starts->at[i - 1];
    Time usual = times_median(&lengths);
    bool even = lengths.count >= LEAST_TURNS && usual > 1 &&
                times_quartile(&lengths, 4) <= MOST_UNEVEN * usual;
    free(lengths.at);
    return even;
}

/* An outer loop's own computing comes before each run of the inner one, or after each. */
static Ids by_peaks(const Time *times, size_t count)
{
    Ids starts = {0};
    Time least = least_peak(times + 1, count - 1);
    bool in_last = times[count - 1] >= least;
    if (!least || (times[0] < least / PEAK && times[count] < least / PEAK && !in_last))
        return starts;
    *PUSH(starts) = 0;
    for (size_t turn = 1; turn + in_last < count; turn++)
        if (times[turn] >= least)
            *PUSH(starts) = (uint32_t)(turn + in_last);
    *PUSH(starts) = (uint32_t)count;
    starts.count = is_even_enough(&starts) ? starts.count : 0;
    return starts;
}

Ids rhythm_find(const Times *computing)
{
    size_t count = computing->count - 1;
    if (count < (size_t)2 * LEAST_TURNS)
        return (Ids){0};
    Ids starts = by_period(computing->at, count);
    return starts.count ? starts : by_peaks(computing->at, count);
}

bool rhythm_shows_in(const Times *computing, const Times *other)
{
    size_t count = computing->count - 1;
    double mean = mean_of(computing->at + 1, count - 1), spread = 0, together = 0;
    for (size_t i = 1; i < count; i++) {
        double excess = (double)computing->at[i] - mean;
        spread += excess * excess;
        together += excess * (double)other->at[i];
    }
    return 2 * together > spread;
}
