#include "load/tiers.h"

static int by_type(const void *a, const void *b)
{
    return ORDER(((const TypedTrack *)a)->type, ((const TypedTrack *)b)->type);
}

static void order_from(Tracks *tracks, uint32_t start)
{
    if (tracks->count - start > 1)
        qsort(tracks->at + start, tracks->count - start, sizeof *tracks->at, by_type);
}

void tiers_add(Tracks *tracks, Track *track)
{
    size_t room = tracks->room;
    if (tracks->count == room)
        tracks->at = memory_grow(tracks->at, &room, room + 1, sizeof *tracks->at);
    tracks->room = (uint32_t)room;
    tracks->at[tracks->count++] = (TypedTrack){track->type, track};
    order_from(tracks, tracks->count & (tracks->count - 1));
}

void tiers_join(Tracks *tracks)
{
    order_from(tracks, 0);
}
