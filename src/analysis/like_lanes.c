#include "analysis/like_lanes.h"

#include "base/sort.h"

/* Useful shares that lie within this of one another are alike. */
#define ALIKE 0.05

typedef struct {
    unsigned kind;
    double share;
    size_t index; /* among the useful tracks */
    size_t unit;  /* the first index of those that stay together */
    size_t group; /* counted along the sorted members */
} Member;

typedef ARRAY(Member) Members;

static int by_share(const void *a, const void *b)
{
    const Member *left = a, *right = b;
    int order = ORDER(left->kind, right->kind);
    order = order ? order : ORDER(left->share, right->share);
    order = order ? order : ORDER(left->unit, right->unit);
    return order ? order : ORDER(left->index, right->index);
}

static int by_index(const void *a, const void *b)
{
    return ORDER(((const Member *)a)->index, ((const Member *)b)->index);
}

/* At a clear gap, or else halfway through the shares. */
static size_t place_to_split(const Member *members, size_t first, size_t last)
{
    double spread = members[last].share - members[first].share;
    size_t gap = first + 1, middle = first + 1;
    for (size_t i = first + 1; i <= last; i++) {
        if (members[i].share - members[i - 1].share > members[gap].share - members[gap - 1].share)
            gap = i;
        middle = members[i - 1].share < members[first].share + spread / 2 ? i : middle;
    }
    return members[gap].share - members[gap - 1].share >= spread / 4 ? gap : middle;
}

/* Returns false if all groups are alike within themselves. */
static bool split_widest(Members *members)
{
    double widest = ALIKE;
    size_t split = 0;
    for (size_t first = 0, last; first < members->count; first = last + 1) {
        for (last = first;
             last + 1 < members->count && members->at[last + 1].group == members->at[first].group;)
            last++;
        if (members->at[last].share - members->at[first].share <= widest)
            continue;
        widest = members->at[last].share - members->at[first].share;
        split = place_to_split(members->at, first, last);
    }
    for (size_t i = split; split && i < members->count; i++)
        members->at[i].group++;
    return split;
}

static LikeGroups gather(Members *members, const TrackList *tracks)
{
    LikeGroups groups = {0};
    size_t *places = NEW(size_t, LAST(*members).group + 1); /* in `groups`, plus one */
    SORT(*members, by_index);
    EACH (member, *members) {
        if (!places[member->group]) {
            *PUSH(groups) = (LikeLanes){.least = member->share};
            places[member->group] = groups.count;
        }
        LikeLanes *group = &groups.at[places[member->group] - 1];
        *PUSH(group->tracks) = tracks->at[member->index];
        group->mean += member->share;
        group->least = MIN(group->least, member->share);
        group->most = MAX(group->most, member->share);
    }
    EACH (group, groups)
        group->mean /= (double)group->tracks.count;
    free(places);
    return groups;
}

/* The threads of a rank stay together, with their mean share. Returns the number of units. */
static size_t join_threads(Members *members, const UsefulTracks *useful)
{
    const Lane *lanes = useful->trace->lanes.at;
    size_t units = 0, hosts = useful->by_cpu ? 0 : useful->hosts;
    if (hosts &&
        lanes[useful->tracks.at[0]->lane].rank == lanes[useful->tracks.at[hosts - 1]->lane].rank)
        hosts = 0;
    for (size_t first = 0, end; first < members->count; first = end, units++) {
        int32_t rank = lanes[useful->tracks.at[first]->lane].rank;
        Member joined = members->at[first];
        for (end = first + 1;
             end < hosts && rank != NO_RANK && lanes[useful->tracks.at[end]->lane].rank == rank;
             end++) {
            joined.kind = MAX(joined.kind, members->at[end].kind);
            joined.share += members->at[end].share;
        }
        for (size_t i = first; i < end; i++)
            members->at[i] =
                (Member){joined.kind, joined.share / (double)(end - first), i, first, 0};
    }
    return units;
}

LikeGroups like_lanes_of(const Efficiency *efficiency, const uint8_t *kinds, size_t most)
{
    const UsefulTracks *useful = &efficiency->useful;
    Members members = {0};
    for (size_t i = 0; i < useful->tracks.count; i++)
        *PUSH(members) = (Member){2U * kinds[useful->tracks.at[i]->lane] + (i >= useful->hosts),
                                  (double)efficiency->times[i] / efficiency->length, i, i, 0};
    if (!members.count)
        return (LikeGroups){0};
    size_t units = join_threads(&members, useful);
    SORT(members, by_share);
    for (size_t i = 1; i < members.count; i++)
        members.at[i].group = members.at[i - 1].group +
                              (units <= most ? members.at[i].unit != members.at[i - 1].unit
                                             : members.at[i].kind != members.at[i - 1].kind);
    while (LAST(members).group + 1 < most && split_widest(&members))
        ;
    LikeGroups groups = gather(&members, &useful->tracks);
    free(members.at);
    return groups;
}

void like_lanes_free(LikeGroups *groups)
{
    EACH (group, *groups)
        free((void *)group->tracks.at);
    free(groups->at);
}
