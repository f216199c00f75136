/* A node of the turned tree is a chain of frames, from the innermost outwards, and its parent is
 * the same chain without its outermost frame. The chains that begin at a call are its caller's with
 * one more frame in front. So each call costs only as much as the chains that it is first to have.
 */
#include "analysis/callers.h"

typedef struct {
    CallTree chains;
    Dict lengthened; /* by a chain, and the frame put in front of it */
    Ids missing;
} Turning;

/* A sampled function is one frame, whichever line has most of its time on one path. */
static uint32_t own_site(const CallNode *call)
{
    return call->sampled ? 0 : call->site;
}

/* The calls that spend time of their own, or the samples that found the function running. */
static uint64_t own_count(const CallTree *tree, uint32_t id)
{
    const CallNode *call = &tree->at[id];
    uint64_t count = call->count;
    for (uint32_t child = id + 1; call->sampled && child < call->after;
         child = tree->at[child].after)
        count -= MIN(tree->at[child].count, count);
    return call->self ? count : 0;
}

/* The chain with the call's frame in front. It is made if need be, and so are its ancestors. */
static uint32_t lengthen(Turning *turning, uint32_t chain, const CallNode *call, uint32_t origin)
{
    uint64_t frame = (uint64_t)own_site(call) << 32 | call->name;
    const uint64_t *known;
    while (!(known = dict_find(&turning->lengthened, chain, KEY(frame)))) {
        *PUSH(turning->missing) = chain;
        if (chain == CALL_ROOT)
            break;
        chain = turning->chains.at[chain].parent;
    }
    uint32_t id = known ? (uint32_t)*known : CALL_ROOT;
    while (turning->missing.count) {
        chain = turning->missing.at[--turning->missing.count];
        const CallNode *last = chain == CALL_ROOT ? call : &turning->chains.at[chain];
        CallNode node = {.parent = id,
                         .name = last->name,
                         .site = own_site(last),
                         .place = last->place,
                         .sampled = last->sampled,
                         .origin = origin,
                         .depth = chain == CALL_ROOT ? 0 : (uint16_t)(last->depth + 1)};
        id = (uint32_t)turning->chains.count;
        *PUSH(turning->chains) = node;
        *dict_put(&turning->lengthened, chain, KEY(frame)) = id;
    }
    return id;
}

/* There are at most as many chains as all calls have frames. Where that is too many, only a tree
 * that stays near the size of the first is made, as that of a plain recursion does. */
static uint64_t most_chains(const CallTree *tree, uint64_t deepest)
{
    enum { MOST_FRAMES = 1 << 25, MOST_PER_CALL = 8 };
    uint64_t frames = 0;
    EACH (call, *tree)
        frames += MIN(call->depth, deepest);
    return frames > MOST_FRAMES ? MOST_PER_CALL * tree->count : UINT64_MAX;
}

/* Gives each call's own time to its longest chain. Returns false if there are too many. */
static bool make_chains(Turning *turning, const CallTree *tree, uint64_t deepest, Work *work)
{
    uint64_t most = most_chains(tree, deepest);
    uint32_t *longest = NEW(uint32_t, tree->count);
    for (uint32_t id = 1; id < tree->count && turning->chains.count <= most && !work_stopped(work);
         id++) {
        const CallNode *call = &tree->at[id];
        uint32_t chain = longest[call->parent];
        if (call->depth > deepest)
            chain = turning->chains.at[chain].parent;
        longest[id] = lengthen(turning, chain, call, id);
        turning->chains.at[longest[id]].count += own_count(tree, id);
        turning->chains.at[longest[id]].total += call->self;
    }
    free(longest);
    return turning->chains.count <= most;
}

/* Adds each chain's figures to its parent's, and drops those in which no time is spent. */
static void sum_chains(CallTree *chains, Work *work)
{
    for (size_t id = chains->count; id-- > 1 && !work_stopped(work);) {
        chains->at[chains->at[id].parent].count += chains->at[id].count;
        chains->at[chains->at[id].parent].total += chains->at[id].total;
    }
    uint32_t *places = NEW(uint32_t, chains->count), kept = 1;
    for (size_t id = 1; id < chains->count && !work_stopped(work); id++) {
        if (!chains->at[id].total)
            continue;
        chains->at[id].parent = places[chains->at[id].parent];
        places[id] = kept;
        chains->at[kept++] = chains->at[id];
    }
    chains->count = kept;
    free(places);
}

bool callers_of(const Trace *trace, CallTree *tree, uint64_t deepest, Work *work, Error *error)
{
    Turning turning = {0};
    *PUSH(turning.chains) = (CallNode){0};
    bool fits = make_chains(&turning, tree, deepest, work);
    dict_free(&turning.lengthened);
    free(turning.missing.at);
    if (fits && !work_stopped(work)) {
        sum_chains(&turning.chains, work);
        free(tree->at);
        *tree = calls_in_order(trace, &turning.chains, work);
    }
    free(turning.chains.at);
    return work_finished(work, error) &&
           (fits || FAIL(error, ERROR_UNAVAILABLE,
                         "the calls nest too deeply to be turned over; give a --depth, or hide "
                         "the recursion with --elide"));
}
