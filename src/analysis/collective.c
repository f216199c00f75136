#include "analysis/collective.h"

#define NOBODY SIZE_MAX

/* Members are counted by where their call lies: before the part that the input holds, in it, or
 * after it. */
typedef struct {
    size_t earlier, present, later;
    size_t root, latecomer; /* members */
    Role role;
    Time first_exit;
} Attendance;

static Attendance take_attendance(const Collectives *collectives, size_t collective)
{
    Attendance all = {.root = NOBODY, .first_exit = INT64_MAX};
    for (size_t i = 0; i < collectives->count; i++) {
        const Arrival *own = member_arrival(&collectives->members[i], collective);
        if (own) {
            all.present++;
            all.role = trace_role(collectives->trace, own->name);
            all.first_exit = MIN(all.first_exit, own->exit);
            all.root = own->root ? i : all.root;
        } else if (collective < collectives->members[i].skipped) {
            all.earlier++;
        } else {
            all.later++;
            all.latecomer = i;
        }
    }
    return all;
}

/* The arrival that lets the others go on. */
typedef struct {
    Time time;
    LaneId lane;
} Release;

static Release last_entry(const Collectives *collectives, size_t collective, Time limit)
{
    Release last = {INT64_MIN, NO_LANE};
    for (const Member *member = collectives->members;
         member < collectives->members + collectives->count; member++) {
        const Arrival *own = member_arrival(member, collective);
        if (own && own->entry <= limit && own->entry > last.time)
            last = (Release){own->entry, member->lane};
    }
    return last;
}

static Release find_release(Collectives *collectives, size_t collective, const Attendance *all)
{
    const Release none = {INT64_MIN, NO_LANE};
    Time end = collectives->trace->coverage.window.to;
    Release after = {end, all->later == 1 ? collectives->members[all->latecomer].lane : NO_LANE};
    bool rootless = all->role != ROLE_ALL_TO_ALL && all->root == NOBODY;
    if (all->role == ROLE_FROM_ROOT && !rootless)
        return (Release){member_arrival(&collectives->members[all->root], collective)->entry,
                         collectives->members[all->root].lane};
    /* Nobody leaves a broadcast before its root has entered. */
    if (all->role == ROLE_FROM_ROOT && all->earlier)
        return none;
    bool awaits_rest = all->later && (all->role != ROLE_FROM_ROOT || all->first_exit >= end);
    if (rootless && collectives->has_roots && (all->earlier || all->later))
        return all->role == ROLE_FROM_ROOT && awaits_rest ? after : none;
    if (rootless && awaits_rest) {
        collectives->unplaced += all->present;
        return none;
    }
    if (rootless && !collectives->inferred_roots)
        collectives->inferred_roots = true;
    /* Without a known root, a broadcast's is the last to arrive before anyone leaves. */
    return awaits_rest ? after
                       : last_entry(collectives, collective,
                                    all->role == ROLE_FROM_ROOT ? all->first_exit : INT64_MAX);
}

void collective_find_waits(Collectives *collectives, size_t collective, WaitList *found)
{
    Attendance all = take_attendance(collectives, collective);
    Release release = find_release(collectives, collective, &all);
    bool violated = false;
    for (size_t i = 0; i < collectives->count; i++) {
        const Arrival *own = member_arrival(&collectives->members[i], collective);
        if (!own || (all.role == ROLE_TO_ROOT &&
                     (all.root == NOBODY ? own->exit < release.time : i != all.root)))
            continue;
        violated |= own->exit < release.time;
        Time until = MIN(release.time, own->exit);
        if (until > own->entry)
            *PUSH(*found) = (Wait){own->entry,     until,     collectives->members[i].lane,
                                   release.lane,   own->name, own->communicator,
                                   WAIT_COLLECTIVE};
    }
    if (violated)
        collectives->violations++;
}
