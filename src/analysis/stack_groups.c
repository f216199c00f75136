#include "analysis/stack_groups.h"

#include "base/sort.h"
#include "trace/choice.h"
#include "trace/main_type.h"

static int by_size(const void *a, const void *b, void *trace)
{
    const StackGroup *left = a, *right = b;
    const Lane *lanes = ((const Trace *)trace)->lanes.at;
    int order = ORDER(left->top == NO_ROW, right->top == NO_ROW);
    order = order ? order : ORDER(left->lanes.count, right->lanes.count);
    return order ? order
                 : ORDER(lanes[left->lanes.at[0]].position, lanes[right->lanes.at[0]].position);
}

/* As choice_places gives them, with the highest priority first. */
static uint32_t *places_by_priority(const Trace *trace, const Ids *types)
{
    Ids sorted = {0};
    EACH (type, *types)
        *PUSH(sorted) = *type;
    main_type_order(trace, &sorted);
    uint32_t *places = choice_places(trace, &sorted);
    free(sorted.at);
    return places;
}

/* Nothing runs past the end of the trace, so there it is the calls that were never left. A cut has
 * left all that was under way at its end, so there it is those of the instant before. */
static size_t innermost_at_end(const Trace *trace, const Track *track, Window window)
{
    if (!window.closed)
        return track_at(track, window.to);
    return trace->coverage.cut_after ? track_at(track, window.to - 1) : track->last_open;
}

StackGroups stack_groups_of(const Trace *trace, const Selection *selection, const Ids *types,
                            Work *work)
{
    uint32_t *preferred = places_by_priority(trace, types);
    StackGroups groups = {0};
    Ids names = {0};
    Dict ids = {0};
    EACH (lane, selection->lanes) {
        const Track *track = choice_track(trace, *lane, preferred);
        if (!track || work_stopped(work))
            continue;
        size_t top = innermost_at_end(trace, track, selection->window);
        names.count = 0;
        for (size_t row = top; row != NO_ROW; row = state_parent(track, row))
            *PUSH(names) = state_name(track, row);
        uint64_t *id =
            dict_put(&ids, 0, (Text){(const char *)names.at, names.count * sizeof(Name)});
        if (!*id) {
            *PUSH(groups) = (StackGroup){.track = track, .top = top};
            *id = groups.count;
        }
        *PUSH(groups.at[*id - 1].lanes) = *lane;
    }
    SORT_WITH(groups, by_size, (void *)trace);
    dict_free(&ids);
    free(names.at);
    free(preferred);
    return groups;
}

void stack_groups_free(StackGroups *groups)
{
    EACH (group, *groups)
        free(group->lanes.at);
    free(groups->at);
}
