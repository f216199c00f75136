#include "parsers/otf2/read/teams.h"

#include "parsers/otf2/read/event_types.h"

static OTF2_CallbackCode on_fork(EVENT_HEAD, OTF2_Paradigm paradigm, uint32_t threads)
{
    (void)paradigm;
    BEGIN_EVENT();
    visit->forks++;
    event_types_note(visit, EVENT_FORK, threads, NULL, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_join(EVENT_HEAD, OTF2_Paradigm paradigm)
{
    (void)paradigm;
    BEGIN_EVENT();
    visit->forks -= visit->forks != 0;
    event_types_note(visit, EVENT_JOIN, 0, NULL, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

/* A region that holds all of a worker's life would make its idle time seem useful. */
static void note_idle(Visit *visit)
{
    if (visit->is_worker && !visit->teams && visit->archive->producer->encloses_threads)
        visit_interval(visit, TYPE_TEAM, visit->archive->idle, visit->idle_since);
}

static OTF2_CallbackCode on_team_begin(EVENT_HEAD, OTF2_CommRef team)
{
    BEGIN_EVENT();
    visit->is_worker |= !visit->forks && !visit->teams && !visit->location->is_first_thread;
    note_idle(visit);
    visit->teams++;
    event_types_note(visit, EVENT_TEAM_BEGIN, team, NULL, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_team_end(EVENT_HEAD, OTF2_CommRef team)
{
    BEGIN_EVENT();
    visit->teams -= visit->teams != 0;
    visit->idle_since = visit->now;
    event_types_note(visit, EVENT_TEAM_END, team, NULL, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

/* The step, whose value counts the lock's uses, and then which lock it is. */
static OTF2_CallbackCode add_lock_step(Visit *visit, EventKind kind, uint32_t lock, uint32_t use,
                                       const OTF2_AttributeList *attributes)
{
    event_types_note(visit, kind, use, NULL, attributes);
    event_types_note(visit, EVENT_LOCK, lock, NULL, NULL);
    return OTF2_CALLBACK_SUCCESS;
}

/* Only now is it clear that the region which the thread is in has asked for a lock. */
static OTF2_CallbackCode on_acquire(EVENT_HEAD, OTF2_Paradigm paradigm, uint32_t lock, uint32_t use)
{
    (void)paradigm;
    BEGIN_EVENT();
    const EventType *request = &visit->archive->events[EVENT_LOCK_REQUEST];
    if (visit->lock_asked != NEVER) {
        event_types_open(visit, request, lock);
        event_types_close(visit, MAX(visit->lock_asked, visit->last_event), request->shapes[0], 1,
                          NULL);
    }
    visit->lock_asked = NEVER;
    return add_lock_step(visit, EVENT_LOCK_ACQUIRE, lock, use, attributes);
}

static OTF2_CallbackCode on_release(EVENT_HEAD, OTF2_Paradigm paradigm, uint32_t lock, uint32_t use)
{
    (void)paradigm;
    BEGIN_EVENT();
    return add_lock_step(visit, EVENT_LOCK_RELEASE, lock, use, attributes);
}

void teams_listen(OTF2_EvtReaderCallbacks *callbacks)
{
    ON_EVENT(callbacks, ThreadFork, on_fork);
    ON_EVENT(callbacks, ThreadJoin, on_join);
    ON_EVENT(callbacks, ThreadTeamBegin, on_team_begin);
    ON_EVENT(callbacks, ThreadTeamEnd, on_team_end);
    ON_EVENT(callbacks, ThreadAcquireLock, on_acquire);
    ON_EVENT(callbacks, ThreadReleaseLock, on_release);
}

void teams_pass_construct(Visit *visit, Construct construct, bool enters)
{
    if (construct == CONSTRUCT_LOCK)
        visit->lock_asked = enters ? visit->now : NEVER;
    else
        event_types_note(visit, EVENT_CONSTRUCT, enters ? construct : 0, NULL, NULL);
}

/* Between its outermost regions, a thread that is no worker runs code that is not instrumented. */
void teams_end_visit(Visit *visit)
{
    const Archive *archive = visit->archive;
    note_idle(visit);
    if (visit->outermost_count > 1 && !visit->is_worker && !visit->is_device &&
        !archive->producer->encloses_threads)
        visit_interval(visit, TYPE_THREAD, archive->outside, visit->first);
}

void teams_end(const Archive *archive)
{
    static const struct {
        EventKind kind;
        ThreadStep step;
        uint64_t first, last;
    } STEPS[] = {
        {EVENT_FORK, STEP_FORK, 0, UINT64_MAX},
        {EVENT_JOIN, STEP_JOIN, 0, UINT64_MAX},
        {EVENT_TEAM_BEGIN, STEP_BODY, 0, UINT64_MAX},
        {EVENT_TEAM_END, STEP_END_BODY, 0, UINT64_MAX},
        {EVENT_CONSTRUCT, STEP_LEAVE, CONSTRUCT_NONE, CONSTRUCT_NONE},
        {EVENT_CONSTRUCT, STEP_BARRIER, CONSTRUCT_BARRIER, CONSTRUCT_BARRIER},
        {EVENT_CONSTRUCT, STEP_OTHER_WAIT, CONSTRUCT_TASK_WAIT, CONSTRUCT_TASK_WAIT},
        {EVENT_CONSTRUCT, STEP_OTHER, CONSTRUCT_TASK, CONSTRUCT_TASK},
        {EVENT_LOCK_REQUEST, STEP_LOCK_REQUEST, 0, UINT64_MAX},
        {EVENT_LOCK_ACQUIRE, STEP_LOCK_TAKEN, 0, UINT64_MAX},
        {EVENT_LOCK_RELEASE, STEP_LOCK_RELEASE, 0, UINT64_MAX},
        {EVENT_LOCK, STEP_LOCK_NAME, 0, UINT64_MAX},
    };
    for (size_t i = 0; i < COUNT(STEPS); i++) {
        TypeId type = archive->events[STEPS[i].kind].type;
        if (archive->used_types[type])
            *PUSH(archive->trace->thread_events) =
                (ThreadEvent){type, STEPS[i].step, STEPS[i].first, STEPS[i].last};
    }
}
