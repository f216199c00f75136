#include "analysis/alignment.h"

typedef struct {
    const Trace *trace;
    Member *members;
    size_t count;
    bool goes_on; /* the trace ends before the members have made all their calls */
    bool lenient; /* calls that need not synchronise are taken to do so */
} Group;

static bool synchronises(const Group *group, const Arrival *arrival)
{
    return trace_role(group->trace, arrival->name) == ROLE_ALL_TO_ALL &&
           !trace_has_trait(group->trace, arrival->name,
                            group->lenient ? TRAIT_POSTED : TRAIT_POSTED | TRAIT_SPARSE);
}

bool alignment_synchronises(const Trace *trace, Name name)
{
    return synchronises(&(Group){trace}, &(Arrival){.name = name});
}

/* The member's first synchronising call from `index` on, or its count of calls. */
static size_t next_barrier(const Group *group, const Member *member, size_t index)
{
    while (index < member->count && !synchronises(group, &member->at[index]))
        index++;
    return index;
}

/* On entry, `skipped` holds an index for each member, of calls that belong together. */
static void align_on_indices(const Group *group)
{
    size_t most = 0;
    for (size_t i = 0; i < group->count; i++)
        most = MAX(most, group->members[i].skipped);
    for (size_t i = 0; i < group->count; i++)
        group->members[i].skipped = most - group->members[i].skipped;
}

/* All members are inside a synchronising call at once. So if a member leaves its first one before
 * another has entered its own, those are not the same, and its second is the other's first. */
static bool align_on_barrier(const Group *group)
{
    Time last_entry = INT64_MIN;
    for (Member *member = group->members; member < group->members + group->count; member++) {
        member->skipped = next_barrier(group, member, 0);
        if (member->skipped == member->count)
            return false;
        last_entry = MAX(last_entry, member->at[member->skipped].entry);
    }
    for (Member *member = group->members; member < group->members + group->count; member++) {
        if (member->at[member->skipped].exit < last_entry)
            member->skipped = next_barrier(group, member, member->skipped + 1);
        if (member->skipped == member->count)
            return false;
    }
    align_on_indices(group);
    return true;
}

static void align_on_end(const Group *group, bool last)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].skipped = last ? group->members[i].count : 0;
    align_on_indices(group);
}

/* The collectives that every member has, or that any has. */
static Alignment extent(const Group *group, bool every)
{
    Alignment span = {0, every ? SIZE_MAX : 0};
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        size_t end = member->skipped + member->count;
        span.first = every ? MAX(span.first, member->skipped) : 0;
        span.end = every ? MIN(span.end, end) : MAX(span.end, end);
    }
    span.end = MAX(span.first, span.end);
    return span;
}

static bool names_agree(const Group *group, Alignment span)
{
    Name *names = NEW(Name, span.end);
    bool agree = true;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        for (size_t i = MAX(span.first, member->skipped);
             agree && i < MIN(span.end, member->skipped + member->count); i++) {
            Name name = member_arrival(member, i)->name;
            names[i] = names[i] ? names[i] : name;
            agree = names[i] == name;
        }
    }
    free(names);
    return agree;
}

/* Without communicators, a call that only some make is over all ranks only if an end of the part
 * explains where the others' are. Nobody passes a synchronising call that others have not reached.
 */
static bool is_explained(const Group *group, Alignment common)
{
    const Coverage *coverage = &group->trace->coverage;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        for (size_t i = 0; i < member->count; i++) {
            const Arrival *own = &member->at[i];
            bool rooted = !synchronises(group, own);
            if (member->skipped + i < common.first &&
                !(coverage->cut_before && (rooted || own->entry <= coverage->window.from)))
                return false;
            if (member->skipped + i >= common.end &&
                !(group->goes_on && (rooted || own->exit >= coverage->window.to)))
                return false;
        }
    }
    return true;
}

static bool are_even(const Group *group)
{
    for (size_t i = 1; i < group->count; i++)
        if (group->members[i].count != group->members[0].count)
            return false;
    return true;
}

static bool all_meet(const Group *group, Alignment common)
{
    for (size_t call = common.first; call < common.end; call++) {
        Time last_entry = INT64_MIN, first_exit = INT64_MAX;
        for (size_t i = 0; i < group->count; i++) {
            const Arrival *own = member_arrival(&group->members[i], call);
            last_entry = MAX(last_entry, own->entry);
            first_exit = synchronises(group, own) ? MIN(first_exit, own->exit) : first_exit;
        }
        if (first_exit < last_entry)
            return false;
    }
    return true;
}

/* Calls such as MPI_Alltoallv will do too, if the members do meet in every one of them. */
static bool align_on_meeting(const Group *group)
{
    const Group lenient = {group->trace, group->members, group->count, group->goes_on, true};
    return align_on_barrier(group) ||
           (align_on_barrier(&lenient) && all_meet(&lenient, extent(group, true)));
}

static bool align(const Group *group, bool two_sided)
{
    const Coverage *coverage = &group->trace->coverage;
    align_on_end(group, false);
    /* Counts that differ for no known reason may come from a cut that does not say so. */
    bool from_start =
        !coverage->cut_before &&
        (group->goes_on || (are_even(group) && names_agree(group, extent(group, true))));
    if (from_start || group->count == 1 || (!two_sided && align_on_meeting(group)))
        return true;
    align_on_end(group, true);
    return coverage->cut_before && !group->goes_on;
}

/* After a hang, some members are in a call at the end, and the rest have made one call less. */
static bool is_stuck(const Trace *trace, const Member *members, size_t count)
{
    size_t least = SIZE_MAX, stuck = 0;
    for (size_t i = 0; i < count; i++)
        least = MIN(least, members[i].count);
    for (const Member *member = members; member < members + count; member++) {
        if (member->count == least)
            continue;
        if (member->count > least + 1 || LAST(*member).exit < trace->coverage.window.to)
            return false;
        stuck++;
    }
    return stuck && !trace->coverage.cut_before;
}

Alignment alignment_find(const Trace *trace, Member *members, size_t count, bool two_sided)
{
    const Group group = {trace, members, count,
                         trace->coverage.cut_after || is_stuck(trace, members, count)};
    if (!align(&group, two_sided))
        return (Alignment){0};
    Alignment common = extent(&group, true);
    Alignment span = {trace->coverage.cut_before ? 0 : common.first,
                      group.goes_on ? extent(&group, false).end : common.end};
    bool sound =
        names_agree(&group, span) && (members[0].at->group >= 0 || is_explained(&group, common));
    return sound ? span : (Alignment){0};
}
