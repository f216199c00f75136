#include "load/draft.h"

#include "base/sort.h"

#include <assert.h>

/* The slot that holds the draft, or the empty one where it would go. */
static Draft **seek(const Drafts *drafts, LaneId lane, TypeId type)
{
    for (size_t at = hash_mix(hash_mix(lane, type), 0);; at++) {
        Draft **slot = &drafts->slots[at & drafts->mask];
        if (!*slot || ((*slot)->lane == lane && (*slot)->type == type))
            return slot;
    }
}

static void grow(Drafts *drafts)
{
    size_t slots = drafts->slots ? 2 * (drafts->mask + 1) : 16;
    free((void *)drafts->slots);
    drafts->slots = NEW(Draft *, slots);
    drafts->mask = slots - 1;
    EACH (draft, drafts->list)
        *seek(drafts, (*draft)->lane, (*draft)->type) = *draft;
}

Draft *drafts_find(const Drafts *drafts, LaneId lane, TypeId type)
{
    return drafts->slots ? *seek(drafts, lane, type) : NULL;
}

Draft *drafts_add(Drafts *drafts, Pool *pool, LaneId lane, TypeId type, RecordKind kind)
{
    if (2 * drafts->list.count >= drafts->mask)
        grow(drafts);
    Draft *draft = arena_get(&drafts->arena, sizeof *draft);
    *draft = (Draft){
        .lane = lane,
        .type = type,
        .track = track_new(pool, lane, type, (int)record_columns(kind), record_times(kind)),
        .latest = INT64_MIN,
        .reach = INT64_MIN,
        .needs_nesting = kind == RECORD_CHANGE,
        .has_messages = kind == RECORD_MESSAGE,
    };
    *PUSH(drafts->list) = *seek(drafts, lane, type) = draft;
    return draft;
}

/* A lane keeps its tracks in order of type, so adding them in that order moves none. */
void drafts_attach(Drafts *shards, size_t count, Trace *trace)
{
    DraftList fresh = {0};
    for (Drafts *drafts = shards; drafts < shards + count; drafts++)
        while (drafts->attached < drafts->list.count)
            *PUSH(fresh) = drafts->list.at[drafts->attached++];
    if (!fresh.count)
        return;
    Keyed *order = NEW_RAW(Keyed, fresh.count);
    for (size_t i = 0; i < fresh.count; i++)
        order[i] = (Keyed){fresh.at[i]->type, i};
    sort_keyed(order, fresh.count);
    for (size_t i = 0; i < fresh.count; i++) {
        const Draft *draft = fresh.at[order[i].item];
        Lane *lane = &trace->lanes.at[draft->lane];
        tracks_add(draft->has_messages ? &lane->sent : &lane->tracks, draft->track);
    }
    free(order);
    free((void *)fresh.at);
}

DraftList drafts_list(const Drafts *shards, size_t count)
{
    DraftList all = {0};
    for (const Drafts *drafts = shards; drafts < shards + count; drafts++)
        EACH (draft, drafts->list)
            *PUSH(all) = *draft;
    return all;
}

void drafts_free(Drafts *drafts)
{
    assert(drafts->attached == drafts->list.count);
    free((void *)drafts->list.at);
    free((void *)drafts->slots);
    arena_free(&drafts->arena);
}
