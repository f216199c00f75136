#include "analysis/course.h"

enum { PARTS_AT_ONCE = 32 };

typedef struct {
    const CoursePlan *plan;
    TrackList tracks, named; /* one of the latter may be NULL */
    Tally *tallies;
    CoursePart *parts;
} Following;

/* `point` is no later than the window, and is left at its end. */
static void add_window(Tally *tally, const Track *track, Window window, TrackPoint *point)
{
    TrackPoint from = point->time == window.from ? *point : track_point(track, window.from, 0);
    *point = track_point(track, window.to, from.row);
    tally_self(tally, track, from, *point);
}

static void add_shares(const UsefulTracks *useful, const Track *track, Tally *tally, double scale,
                       CoursePart *part)
{
    EACH (name, tally->names) {
        Role role = trace_role(useful->trace, *name);
        float share = (float)((double)tally->self[*name] * scale);
        if (useful_is(useful, track, *name))
            part->useful += share;
        else if (!*name || role == ROLE_IDLE || role == ROLE_UNOBSERVED)
            part->idle += share;
    }
    tally_clear(tally);
}

static Name take_largest(Tally *tally, Name gap)
{
    EACH (name, tally->names)
        if (!*name || *name == gap)
            tally->self[*name] = 0;
    Name largest = tally->names.count ? tally_most(tally) : NO_NAME;
    largest = largest && tally->self[largest] ? largest : NO_NAME;
    tally_clear(tally);
    return largest;
}

static void follow_parts(void *context, size_t item, size_t worker)
{
    const Following *following = context;
    const CoursePlan *plan = following->plan;
    Tally *tally = &following->tallies[worker];
    size_t count = following->tracks.count;
    TrackPoint *points = NEW(TrackPoint, 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        points[i].time = INT64_MIN;
    for (size_t at = item * PARTS_AT_ONCE; at < MIN((item + 1) * PARTS_AT_ONCE, plan->parts);
         at++) {
        Time from = window_part(plan->window, at, plan->parts);
        Window window = {from, MAX(window_part(plan->window, at + 1, plan->parts), from + 1),
                         false};
        CoursePart *part = &following->parts[at];
        for (size_t i = 0; plan->useful && i < count; i++) {
            add_window(tally, following->tracks.at[i], window, &points[i]);
            add_shares(plan->useful, following->tracks.at[i], tally,
                       1 / (double)(window.to - from) / (double)count, part);
        }
        for (size_t i = 0; i < count; i++)
            if (following->named.at[i])
                add_window(tally, following->named.at[i], window, &points[count + i]);
        if (plan->named != NO_TYPE)
            part->name = take_largest(tally, trace_type(plan->trace, plan->named)->gap);
    }
    free(points);
}

static void follow(Following *following, Work *work)
{
    const CoursePlan *plan = following->plan;
    following->tallies = tallies_new(plan->trace, work->jobs);
    EACH (track, following->tracks)
        *PUSH(following->named) =
            plan->named == NO_TYPE ? NULL : trace_track(plan->trace, (*track)->lane, plan->named);
    work_each(work, (plan->parts + PARTS_AT_ONCE - 1) / PARTS_AT_ONCE, follow_parts, following);
    tallies_free(following->tallies, work->jobs);
    free((void *)following->named.at);
}

static Buffer question_of(const CoursePlan *plan, const TrackList *tracks)
{
    Buffer question = {0};
    uint32_t how[] = {plan->named, plan->useful ? 1U + plan->useful->outside_mpi : 0};
    buffer_add(&question, KEY(how));
    memo_add_tracks(&question, tracks);
    return question;
}

/* It is a memo, since it looks at places all over the tracks, which an index would have to read. */
CoursePart *course_of(const CoursePlan *plan, const TrackList *tracks, Work *work)
{
    Following following = {.plan = plan, .parts = NEW(CoursePart, plan->parts)};
    size_t count = MIN(tracks->count, plan->most_lanes), size = plan->parts * sizeof(CoursePart);
    for (size_t i = 0; i < count; i++)
        *PUSH(following.tracks) = tracks->at[i * tracks->count / count];
    Memos *memos = &plan->trace->cache->memos;
    Buffer question = question_of(plan, &following.tracks);
    MemoKey key = {"course", plan->window, plan->parts, buffer_text(&question)};
    bool is_kept = memos_recall(memos, key, following.parts, size);
    if (!is_kept)
        follow(&following, work);
    if (!is_kept && !work_stopped(work))
        memos_keep(memos, key, memcpy(NEW_RAW(CoursePart, plan->parts), following.parts, size),
                   size);
    buffer_free(&question);
    free((void *)following.tracks.at);
    return following.parts;
}
