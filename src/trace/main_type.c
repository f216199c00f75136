#include "trace/main_type.h"

#include "base/sort.h"

TypeId main_type_among(const Trace *trace, const Ids *types)
{
    TypeId best = NO_TYPE;
    EACH (type, *types)
        best = main_type_prefers(trace, *type, best) ? *type : best;
    return best;
}

TypeId main_type_of_tracks(const Trace *trace, const TrackList *tracks)
{
    TypeId best = NO_TYPE;
    EACH (track, *tracks)
        best = main_type_prefers(trace, (*track)->type, best) ? (*track)->type : best;
    return best;
}

TypeId main_type_for_summary(const Trace *trace)
{
    /* Recorded states may only tell kinds of call apart, where events name each one. */
    TypeId chosen = trace->summary_type == NO_TYPE ? trace_type_from(trace, ORIGIN_MPI_EVENTS)
                                                   : trace->summary_type,
           best = chosen;
    for (TypeId id = 0; chosen == NO_TYPE && id < trace->types.count; id++) {
        const Type *type = trace_type(trace, id);
        if (type->kind == KIND_STATE && type->used && !type->only_by_name &&
            main_type_prefers(trace, id, best))
            best = id;
    }
    return best;
}

static int by_preference(const void *a, const void *b, void *trace)
{
    TypeId left = *(const TypeId *)a, right = *(const TypeId *)b;
    int order = main_type_prefers(trace, right, left) - main_type_prefers(trace, left, right);
    return order ? order : ORDER(left, right);
}

void main_type_order(const Trace *trace, Ids *types)
{
    SORT_WITH(*types, by_preference, (void *)trace);
}

Track *main_type_track(const Trace *trace, LaneId lane)
{
    Track *best = NULL;
    EACH (entry, trace->lanes.at[lane].tracks)
        if (trace_type(trace, entry->type)->kind == KIND_STATE &&
            main_type_prefers(trace, entry->type, best ? best->type : NO_TYPE))
            best = entry->track;
    return best;
}
