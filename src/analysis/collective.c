#include "analysis/collective.h"

#include "base/sort.h"

#define NOBODY SIZE_MAX

/* The arrival that lets a member go on. */
typedef struct {
    Time time;
    LaneId lane;
} Release;

static const Release AT_ONCE = {INT64_MIN, NO_LANE};

/* Some of the members: all, or one side of an intercommunicator. They are counted by where their
 * call lies: before the part that the input holds, in it, or after it. */
typedef struct {
    size_t first, end;
    size_t earlier, later;
    size_t roots, root; /* how many are marked as one, and the last of them */
    size_t absent;      /* the last that is earlier or later */
    LaneId latecomer;   /* the last that is later */
    Name name;
    Time first_exit;
    Release last;
} Side;

typedef struct {
    const Collectives *on;
    size_t index;
    Found *found;
    Side all;
    Role role;
    bool posted, sparse, violated;
} Operation;

static const Arrival *arrival_of(const Operation *operation, size_t member)
{
    return member_arrival(&operation->on->members[member], operation->index);
}

static void add_member(const Operation *operation, size_t member, Side *side)
{
    const Arrival *own = arrival_of(operation, member);
    if (own) {
        side->name = own->name;
        side->first_exit = MIN(side->first_exit, own->exit);
        side->last = own->entry > side->last.time ? (Release){own->entry, own->lane} : side->last;
        side->roots += own->root;
        side->root = own->root ? member : side->root;
        return;
    }
    side->absent = member;
    if (operation->index < operation->on->members[member].skipped) {
        side->earlier++;
    } else {
        side->later++;
        side->latecomer = operation->on->members[member].lane;
    }
}

static Side side_of(const Operation *operation, size_t first, size_t end)
{
    Side side = {.first = first, .end = end, .first_exit = INT64_MAX, .last = AT_ONCE};
    for (size_t member = first; member < end; member++)
        add_member(operation, member, &side);
    return side;
}

static Release when_all_came(const Operation *operation, const Side *side)
{
    return side->later ? (Release){operation->on->search->trace->coverage.window.to,
                                   side->later == 1 ? side->latecomer : NO_LANE}
                       : side->last;
}

/* The member has waited until the release: in its call, or in the one that completes it. */
static void charge(Operation *operation, size_t member, Release release)
{
    const Member *who = &operation->on->members[member];
    const Arrival *own = arrival_of(operation, member);
    Request request = {.posted = own ? own->entry : INT64_MIN,
                       .ready = release.time,
                       .completed = NOT_RECORDED,
                       .lane = own ? own->lane : who->lane,
                       .cause = release.lane,
                       .communicator = operation->on->communicator,
                       .kind = WAIT_COLLECTIVE,
                       .may_pass = operation->sparse};
    if (request.ready <= request.posted)
        return;
    if (operation->posted && (own || operation->index < who->skipped)) {
        *PUSH(operation->found->requests) = request;
    } else if (own && !(operation->sparse && own->exit < release.time)) {
        operation->violated |= own->exit < release.time;
        found_add(operation->found, request_wait(&request, own->name, own->entry, own->exit));
    }
}

typedef ARRAY(Keyed) Entries;

/* The side's last entry up to a time. `entries` is filled when it is first needed. */
static Release last_entry_until(const Operation *operation, const Side *side, Time time,
                                Entries *entries)
{
    if (!entries->count) {
        for (size_t member = side->end; member-- > side->first;) {
            const Arrival *own = arrival_of(operation, member);
            if (own)
                *PUSH(*entries) = (Keyed){own->entry, own->lane};
        }
        sort_keyed(entries->at, entries->count);
    }
    size_t low = COUNT_UP_TO(*entries, key, time);
    return low ? (Release){entries->at[low - 1].key, (LaneId)entries->at[low - 1].item} : AT_ONCE;
}

/* The members from `first` to `end` need all of that side. Where a call need not, one that has left
 * before the last came can only have waited for those that were there by then. */
static void await_side(Operation *operation, size_t first, size_t end, const Side *needed)
{
    Release release = when_all_came(operation, needed);
    Entries entries = {0};
    for (size_t member = first; member < end; member++) {
        const Arrival *own = arrival_of(operation, member);
        bool left = operation->sparse && own && own->exit < release.time;
        charge(operation, member,
               left ? last_entry_until(operation, needed, own->exit, &entries) : release);
    }
    free(entries.at);
}

static void await_lower_ranks(Operation *operation)
{
    Side lower = side_of(operation, 0, 0);
    for (size_t member = 0; member < operation->on->count; member++) {
        charge(operation, member, when_all_came(operation, &lower));
        add_member(operation, member, &lower);
    }
}

/* The members that a member exchanges data with. */
static Side partners_of(const Operation *operation, size_t member)
{
    size_t split = operation->on->first_group;
    if (!split)
        return operation->all;
    return member < split ? side_of(operation, split, operation->on->count)
                          : side_of(operation, 0, split);
}

static void await_all(Operation *operation)
{
    size_t split = operation->on->first_group;
    if (split) {
        Side second = partners_of(operation, 0);
        await_side(operation, 0, split, &second);
    }
    Side partners = partners_of(operation, split);
    await_side(operation, split, operation->on->count, &partners);
}

static size_t find_root(const Operation *operation)
{
    const Collectives *on = operation->on;
    const Side *all = &operation->all;
    if (!all->roots && on->has_roots && !on->first_group && all->earlier + all->later == 1)
        return all->absent;
    if (all->roots != 1 || !on->mirrors_roots)
        return all->roots == 1 ? all->root : NOBODY;
    if (all->root < on->first_group)
        return on->first_group + all->root < on->count ? on->first_group + all->root : NOBODY;
    return all->root - on->first_group < on->first_group ? all->root - on->first_group : NOBODY;
}

static void await_with_root(Operation *operation, size_t root)
{
    Side partners = partners_of(operation, root), alone = side_of(operation, root, root + 1);
    if (operation->role == ROLE_TO_ROOT)
        await_side(operation, root, root + 1, &partners);
    else
        await_side(operation, partners.first, partners.end, &alone);
}

/* Nobody leaves a broadcast before its root has entered. So one who has left shows that the root
 * has come, and the others cannot have waited beyond the last entry before that. */
static bool guess_source(Operation *operation, bool is_absent)
{
    const Side *all = &operation->all;
    bool may_be_later =
        all->later && all->first_exit >= operation->on->search->trace->coverage.window.to;
    if (all->earlier || (is_absent && !may_be_later))
        return !operation->posted || !all->later;
    if (!is_absent && (may_be_later || operation->posted))
        return false;
    Entries entries = {0};
    Release release = is_absent ? when_all_came(operation, all)
                                : last_entry_until(operation, all, all->first_exit, &entries);
    for (size_t member = 0; member < operation->on->count; member++)
        charge(operation, member, release);
    operation->found->inferred_roots |= !is_absent;
    free(entries.at);
    return true;
}

/* All who are still inside when the last enters have waited. */
static bool guess_target(Operation *operation, bool is_absent)
{
    const Side *all = &operation->all;
    if (is_absent || all->later || operation->posted)
        return is_absent;
    for (size_t member = 0; member < operation->on->count; member++) {
        const Arrival *own = arrival_of(operation, member);
        if (own && own->exit >= all->last.time)
            charge(operation, member, all->last);
    }
    operation->found->inferred_roots = true;
    return true;
}

static bool await_rooted(Operation *operation)
{
    size_t root = find_root(operation);
    if (root != NOBODY) {
        await_with_root(operation, root);
        return true;
    }
    if (operation->on->first_group)
        return false;
    const Side *all = &operation->all;
    bool is_absent = operation->on->has_roots && !all->roots && (all->earlier || all->later);
    return operation->role == ROLE_FROM_ROOT ? guess_source(operation, is_absent)
                                             : guess_target(operation, is_absent);
}

/* Returns false if it cannot be told whom the members need. */
static bool await(Operation *operation)
{
    switch (operation->role) {
    case ROLE_NEIGHBOURS:
        return false;
    case ROLE_FROM_ROOT:
    case ROLE_TO_ROOT:
        return await_rooted(operation);
    case ROLE_SCAN:
        await_lower_ranks(operation);
        return true;
    default:
        await_all(operation);
        return true;
    }
}

/* A library passes data on through other members. So one that stays until the last has come may
 * have been held up, although the operation itself does not call for that. The waits from
 * `first_wait` on are this operation's, in the order of the members. */
static void mark_calls(const Operation *operation, size_t first_wait)
{
    WaitList *waits = &operation->found->waits;
    size_t next = first_wait, end = waits->count;
    Time last = operation->all.last.time;
    for (size_t member = 0; member < operation->on->count; member++) {
        const Arrival *own = arrival_of(operation, member);
        if (!own)
            continue;
        call_mark(&operation->on->search->calls[own->lane], own->row, CALL_MATCHED);
        Time until =
            next < end && waits->at[next].lane == own->lane ? waits->at[next++].until : own->entry;
        if (!operation->posted && until < last && last <= own->exit)
            found_add(operation->found,
                      wait_untraced(own->lane, own->name, until, last, UNTRACED_RELAY));
    }
}

void collective_find_waits(const Collectives *collectives, size_t collective, Found *found)
{
    const Trace *trace = collectives->search->trace;
    Operation operation = {.on = collectives, .index = collective, .found = found};
    operation.all = side_of(&operation, 0, collectives->count);
    Name name = operation.all.name;
    operation.role = trace_role(trace, name);
    operation.posted = trace_has_trait(trace, name, TRAIT_POSTED);
    operation.sparse = trace_has_trait(trace, name, TRAIT_SPARSE) || operation.role < ROLE_SEND;
    size_t first_wait = found->waits.count;
    if (name && (collectives->count == 1 || await(&operation)))
        mark_calls(&operation, first_wait);
    found->violations += operation.violated;
}

Meeting collective_meeting(const Collectives *collectives, size_t collective)
{
    Operation operation = {.on = collectives, .index = collective};
    Side all = side_of(&operation, 0, collectives->count);
    Meeting meeting = {all.last.time, all.first_exit, true};
    for (size_t member = 0; member < collectives->count; member++) {
        const Arrival *own = arrival_of(&operation, member);
        meeting.alike &= !own || own->name == all.name;
    }
    return meeting;
}
