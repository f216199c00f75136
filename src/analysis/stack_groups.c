#include "analysis/stack_groups.h"

#include "base/sort.h"
#include "trace/choice.h"

static int by_priority(const void *a, const void *b, void *trace)
{
    TypeId left = *(const TypeId *)a, right = *(const TypeId *)b;
    const Type *types = ((const Trace *)trace)->types.at;
    int order = ORDER(types[right].priority, types[left].priority);
    return order ? order : ORDER(left, right);
}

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
    SORT_WITH(sorted, by_priority, (void *)trace);
    uint32_t *places = choice_places(trace, &sorted);
    free(sorted.at);
    return places;
}

StackGroups stack_groups_of(const Trace *trace, const Selection *selection, const Ids *types,
                            Work *work)
{
    Window window = selection->window;
    uint32_t *preferred = places_by_priority(trace, types);
    StackGroups groups = {0};
    Ids names = {0};
    Dict ids = {0};
    EACH (lane, selection->lanes) {
        const Track *track = choice_track(&trace->lanes.at[*lane], preferred);
        if (!track || work_stopped(work))
            continue;
        /* Nothing runs past the end of the trace, so there it is the calls that were never left. */
        size_t top = window.closed ? track->last_open : track_at(track, window.to);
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
