#include "parsers/otf2/read/postings.h"

static size_t home_of(const Postings *postings, uint64_t request)
{
    return hash_mix(request, 0) & postings->mask;
}

static size_t seek(const Postings *postings, uint64_t request)
{
    size_t slot = home_of(postings, request);
    while (postings->slots[slot].kind && postings->slots[slot].request != request)
        slot = (slot + 1) & postings->mask;
    return slot;
}

static void grow(Postings *postings)
{
    size_t slots = postings->slots ? 4 * (postings->mask + 1) : 64;
    Postings larger = {NEW(Posting, slots), postings->count, slots - 1};
    for (size_t i = 0; postings->slots && i <= postings->mask; i++)
        if (postings->slots[i].kind)
            larger.slots[seek(&larger, postings->slots[i].request)] = postings->slots[i];
    free(postings->slots);
    *postings = larger;
}

Posting postings_put(Postings *postings, Posting posting)
{
    if (RARELY(2 * postings->count >= postings->mask))
        grow(postings);
    Posting *slot = &postings->slots[seek(postings, posting.request)], before = *slot;
    postings->count += !before.kind;
    *slot = posting;
    return before;
}

Posting postings_take(Postings *postings, uint64_t request)
{
    if (!postings->count)
        return (Posting){0};
    Posting *slots = postings->slots;
    size_t hole = seek(postings, request), mask = postings->mask;
    Posting taken = slots[hole];
    if (!taken.kind)
        return taken;
    /* Those that had to pass the slot move up, so that a search still finds them. */
    for (size_t next = (hole + 1) & mask; slots[next].kind; next = (next + 1) & mask) {
        if (((next - home_of(postings, slots[next].request)) & mask) >= ((next - hole) & mask)) {
            slots[hole] = slots[next];
            hole = next;
        }
    }
    slots[hole].kind = POSTED_NOTHING;
    postings->count--;
    return taken;
}

void postings_free(Postings *postings)
{
    free(postings->slots);
    *postings = (Postings){0};
}
