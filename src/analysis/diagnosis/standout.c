#include "analysis/diagnosis/standout.h"

/* So many of the longest bursts are compared. A long range gives only the longest of each group,
 * and of its last groups. */
enum { COMPARED = 8, GROUP = 32, MOST_GROUPS = 64 };
/* Two bursts do the same if their lengths differ by no more than this share. */
#define SAME_WITHIN 0.12

typedef struct {
    const Burst *at[COMPARED]; /* the longest first */
    size_t count;
} Longest;

static Time length_of(const Burst *burst)
{
    return stretch_length(burst->time);
}

uint32_t *standout_index(const Ledger *ledger)
{
    uint32_t *longest = NEW(uint32_t, ledger->bursts.count / GROUP);
    for (size_t i = 0; i < ledger->bursts.count / GROUP * GROUP; i++) {
        uint32_t *best = &longest[i / GROUP];
        if (i % GROUP == 0 ||
            length_of(&ledger->bursts.at[i]) > length_of(&ledger->bursts.at[*best]))
            *best = (uint32_t)i;
    }
    return longest;
}

static inline void offer(Longest *longest, const Burst *burst)
{
    if (longest->count == COMPARED && length_of(burst) <= length_of(longest->at[COMPARED - 1]))
        return;
    longest->count += longest->count < COMPARED;
    size_t slot = longest->count - 1;
    for (; slot && length_of(longest->at[slot - 1]) < length_of(burst); slot--)
        longest->at[slot] = longest->at[slot - 1];
    longest->at[slot] = burst;
}

static Longest longest_in(BurstRange range, bool by_groups)
{
    Longest longest = {.count = 0};
    for (size_t at = MAX(range.first, range.end - MIN(range.end, (size_t)GROUP * MOST_GROUPS));
         at < range.end;) {
        bool whole = by_groups && at % GROUP == 0 && at + GROUP <= range.end;
        offer(&longest, &range.ledger->bursts.at[whole ? range.longest[at / GROUP] : at]);
        at += whole ? GROUP : 1;
    }
    return longest;
}

/* Going down both lists, a burst either has its like on the other lane, or is one too many. */
const Burst *standout_of(BurstRange late, BurstRange early, double excess)
{
    bool by_groups = MAX(late.end - late.first, early.end - early.first) > (size_t)COMPARED * GROUP;
    Longest own = longest_in(late, by_groups), theirs = longest_in(early, by_groups);
    const Burst *best = own.at[0];
    double most = -1;
    for (size_t i = 0, other = 0; i < own.count;) {
        double length = (double)length_of(own.at[i]),
               like = other < theirs.count ? (double)length_of(theirs.at[other]) : 0;
        if (like > length * (1 + SAME_WITHIN)) {
            other++;
            continue;
        }
        if (other == COMPARED)
            break;
        bool same = like >= length * (1 - SAME_WITHIN);
        double surplus = same ? length - like : MIN(length, excess);
        best = surplus > most ? own.at[i] : best;
        most = MAX(most, surplus);
        other += same;
        i++;
    }
    return best;
}
