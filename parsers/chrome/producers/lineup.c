#include "parsers/chrome/producers/lineup.h"

#include "base/sort.h"

/* One rank's calls in one group. */
typedef struct {
    CollectiveCall *at;
    size_t count;
    size_t skipped; /* those before the first that all ranks have */
} Member;

typedef ARRAY(Member) Group;

static int by_member(const void *a, const void *b)
{
    const CollectiveCall *left = a, *right = b;
    int order = ORDER(left->group, right->group);
    order = order ? order : ORDER(left->rank, right->rank);
    order = order ? order : ORDER(left->entry, right->entry);
    order = order ? order : ORDER(left->track->lane, right->track->lane);
    return order ? order : ORDER(left->row, right->row);
}

static size_t count_common(const Group *group)
{
    size_t common = SIZE_MAX;
    EACH (member, *group)
        common = MIN(common, member->count - member->skipped);
    return common;
}

/* Without numbers, all must be inside a call that synchronises at one time. A tick is a nanosecond.
 */
static bool are_one_call(const Trace *trace, const Group *group, size_t index)
{
    const CollectiveCall *first = &group->at->at[group->at->skipped + index];
    Time last_entry = INT64_MIN, first_exit = INT64_MAX;
    EACH (member, *group) {
        const CollectiveCall *own = &member->at[member->skipped + index];
        if (own->name != first->name || own->sequence != first->sequence)
            return false;
        last_entry = MAX(last_entry, own->entry);
        first_exit = MIN(first_exit, own->exit);
    }
    return first->sequence != NO_SEQUENCE || trace_role(trace, first->name) != ROLE_ALL_TO_ALL ||
           trace_has_trait(trace, first->name, TRAIT_SPARSE) ||
           last_entry - first_exit <= MOST_SKEW_NS;
}

static bool lines_up(const Trace *trace, const Group *group)
{
    size_t common = count_common(group);
    for (size_t index = 0; index < common; index++)
        if (!are_one_call(trace, group, index))
            return false;
    return common;
}

/* The calls of one collective end together. */
static Time position_of(const CollectiveCall *call)
{
    return call->sequence == NO_SEQUENCE ? call->exit : call->sequence;
}

static Wide distance(const CollectiveCall *one, const CollectiveCall *other)
{
    Wide apart = (Wide)position_of(one) - position_of(other);
    return MAX(apart, -apart);
}

/* Skips what comes before the first call of the rank that began last. */
static void skip_to_latest(Group *group)
{
    const CollectiveCall *latest = group->at->at;
    EACH (member, *group)
        latest = position_of(member->at) > position_of(latest) ? member->at : latest;
    EACH (member, *group) {
        member->skipped = 0;
        for (size_t i = 1; i < member->count; i++)
            if (distance(&member->at[i], latest) < distance(&member->at[member->skipped], latest))
                member->skipped = i;
    }
}

/* Returns how many collectives all ranks have. */
static size_t align(const Trace *trace, Group *group, bool are_even)
{
    if (are_even && lines_up(trace, group))
        return count_common(group);
    skip_to_latest(group);
    if (lines_up(trace, group))
        return count_common(group);
    EACH (member, *group)
        member->skipped = 0;
    return lines_up(trace, group) ? count_common(group) : 0;
}

static void tell(Trace *trace, int64_t id, Window counts, size_t matched)
{
    Buffer text = {0};
    buffer_string(&text, "they do not line up");
    if (id >= 0)
        buffer_format(&text, " in group %lld", (long long)id);
    buffer_format(&text, ": the ranks have %lld", (long long)counts.from);
    if (counts.to > counts.from)
        buffer_format(&text, " to %lld", (long long)counts.to);
    if (matched)
        buffer_format(&text, " each, and only the %zu that all have are matched", matched);
    else
        buffer_format(&text,
                      " each, but not the same ones at the same times, unless the clocks of their "
                      "hosts differ by more than %s",
                      units_time(MOST_SKEW_NS, NANOSECOND_DECIMALS).text);
    trace_add_fact(trace, FACT_OF_COLLECTIVES, buffer_text(&text));
    buffer_free(&text);
}

/* Returns whether every call has its partners. */
static bool check_group(Trace *trace, Group *group, bool is_told)
{
    Window counts = {INT64_MAX, 0};
    EACH (member, *group)
        counts =
            (Window){MIN(counts.from, (Time)member->count), MAX(counts.to, (Time)member->count)};
    size_t matched = align(trace, group, counts.from == counts.to);
    int64_t id = group->at->at->group;
    if (matched == (size_t)counts.to)
        return true;
    /* Calls that name no group may be of several. The search for waits finds those of all ranks. */
    EACH (member, *group)
        for (size_t i = 0; (matched || id >= 0) && i < member->count; i++)
            member->at[i].is_unpaired = i - member->skipped >= matched;
    if (is_told)
        tell(trace, id, counts, matched);
    return false;
}

static int by_row(const void *a, const void *b)
{
    const CollectiveCall *left = a, *right = b;
    int order = ORDER(left->track->lane, right->track->lane);
    order = order ? order : ORDER(left->track->type, right->track->type);
    return order ? order : ORDER(left->row, right->row);
}

static void mark_unpaired(CollectiveCalls *calls)
{
    size_t kept = 0;
    EACH (call, *calls)
        if (call->is_unpaired)
            calls->at[kept++] = *call;
    calls->count = kept;
    SORT(*calls, by_row);
    for (size_t next = 0; next < kept;) {
        Track *track = calls->at[next].track;
        size_t block = calls->at[next].row / BLOCK_ROWS;
        int64_t details[BLOCK_ROWS];
        series_unpack(&track->rows, block, STATE_DETAIL, details);
        for (; next < kept && calls->at[next].track == track &&
               calls->at[next].row / BLOCK_ROWS == block;
             next++)
            details[calls->at[next].row % BLOCK_ROWS] = COLLECTIVE_UNPAIRED;
        series_replace(&track->rows, block, STATE_DETAIL, details);
    }
}

void lineup_check(Trace *trace, CollectiveCalls *calls)
{
    SORT(*calls, by_member);
    Group group = {0};
    bool all_line_up = true;
    EACH (call, *calls) {
        if (!group.count || call->rank != call[-1].rank)
            *PUSH(group) = (Member){call};
        LAST(group).count++;
        if (call < &LAST(*calls) && call[1].group == call->group)
            continue;
        all_line_up &= check_group(trace, &group, all_line_up);
        group.count = 0;
    }
    free(group.at);
    mark_unpaired(calls);
}
