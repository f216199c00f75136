#include "analysis/diagnosis/ledger.h"

typedef struct {
    const char *at;
    size_t size, count;
} Stretches;

static inline const Stretch *stretch_at(Stretches stretches, size_t index)
{
    return (const Stretch *)(stretches.at + index * stretches.size);
}

/* Widens a range around `near` until it holds the time, and then halves it. */
static inline Position find(Stretches all, Time total, Time time, size_t near)
{
    size_t low = MIN(near, all.count), high = low;
    for (size_t step = 1; low && stretch_at(all, low - 1)->to > time; step *= 2) {
        high = low - 1;
        low -= MIN(step, low);
    }
    for (size_t step = 1; high < all.count && stretch_at(all, high)->to <= time; step *= 2) {
        low = high + 1;
        high = MIN(high + step, all.count);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stretch_at(all, middle)->to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == all.count)
        return (Position){low, total};
    const Stretch *next = stretch_at(all, low);
    return (Position){low, next->before + MAX(time - next->from, 0)};
}

Position ledger_find_burst(const Ledger *ledger, Time time, size_t near)
{
    return find((Stretches){(const char *)ledger->bursts.at, sizeof(Burst), ledger->bursts.count},
                ledger->computing, time, near);
}

Position ledger_find_pause(const Ledger *ledger, Time time, size_t near)
{
    return find((Stretches){(const char *)ledger->pauses.at, sizeof(Pause), ledger->pauses.count},
                ledger->pausing, time, near);
}

PauseRange ledger_pauses_in(const Ledger *ledger, Section section)
{
    size_t first = ledger_find_pause(ledger, section.from, 0).next;
    return (PauseRange){first, ledger_find_pause(ledger, section.to, first).next};
}
