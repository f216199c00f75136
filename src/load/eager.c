#include "load/eager.h"

/* Each holds a block of unpacked rows. */
enum { MOST_EAGER_TRACKS = 2048 };

void eager_begin(Builder *builder, Track *track)
{
    const Type *type = &builder->trace->types.at[track->type];
    if (!builder->can_read_again || type->kind != KIND_STATE || !type->declared ||
        builder->eager_tracks++ >= MOST_EAGER_TRACKS)
        return;
    Eager *eager = track->eager = NEW(Eager, 1);
    eager->replay =
        (Replay){.builder = builder, .track = track, .nest = &eager->nest, .twins = type->twins};
    nest_begin(&eager->nest, track);
}

void eager_lose(Builder *builder)
{
    if (!atomic_exchange(&builder->failed, true))
        builder->again = true;
}

static bool end_nesting(Track *track, Time end)
{
    Nest *nest = &track->eager->nest;
    bool fits = !nest->too_deep;
    nest_end(nest, end);
    nest_free(nest);
    free(track->eager);
    track->eager = NULL;
    return fits;
}

bool eager_end(Builder *builder, Track *track)
{
    Time end = builder->trace->lanes.at[track->lane].end;
    /* What was stopped cannot be read again, and is marked as partial. */
    if ((track->latest > end || builder->renames.count) && !builder->trace->partial)
        eager_lose(builder);
    return end_nesting(track, MAX(end, track->latest));
}

void eager_discard(Trace *trace)
{
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            if (entry->track->eager)
                end_nesting(entry->track, entry->track->latest);
}
