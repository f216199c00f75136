/* Waiting that looks like work, where some MPI calls that block leave no state. */
#include "analysis/diagnosis/evidence.h"

/* So many computing states in a row, each longer than the last, are taken for a probe's back-off.
 */
enum { LEAST_BACK_OFF = 3 };

/* A lane whose track may hide waiting. */
typedef struct {
    const Track *calls;
    _Atomic Time *sent; /* by row: the last message that the call may have been held up for, or 0 */
    Time shown;         /* the time that messages put in doubt */
    Time unknown;       /* the time for which a part of a run lacks the messages */
} Suspect;

typedef struct {
    const Evidence *evidence;
    TrackList sent;
    Suspect *suspects; /* by lane */
} Search;

static Role role_at(const Trace *trace, const Track *track, size_t row)
{
    return trace_role(trace, state_name(track, row));
}

static Time span_at(const Track *track, size_t row)
{
    return series_get(&track->rows, row, STATE_SPAN);
}

/* The first of the computing states before the row that may be a back-off, or else the row. */
static size_t back_off_before(const Trace *trace, const Track *track, size_t row)
{
    size_t first = row;
    while (
        first && role_at(trace, track, first - 1) == ROLE_COMPUTE &&
        (first == track->rows.count || state_end(track, first - 1) == state_start(track, first)) &&
        /* The end of a part may cut the last state short. */
        (first == row || first + 1 == track->rows.count ||
         span_at(track, first - 1) < span_at(track, first)))
        first--;
    return row - first < LEAST_BACK_OFF ? row : first;
}

/* The time until `until` in which the lane may have been waiting before the row, while it seems to
 * work. The row may be one past the last. */
static Time doubt_before(const Evidence *evidence, const Track *track, size_t row, Time until)
{
    Time since = until;
    if (evidence->efficiency->useful.outside_mpi) {
        since = row ? state_end(track, row - 1) : evidence->trace->lanes.at[track->lane].start;
    } else {
        size_t first = back_off_before(evidence->trace, track, row);
        since = first < row ? state_start(track, first) : until;
    }
    return since < until ? window_clip(evidence->selection->window, since, until) : 0;
}

/* A lane that has waited unseen takes the message as its next step: it has it when its next call
 * begins, or that call is the receive. Returns the row of the call, or NO_ROW. */
static size_t call_after_wait(const Trace *trace, const Track *track, Time arrived, size_t *near)
{
    size_t row = *near = series_find_near(&track->rows, arrived, *near);
    if (row && state_end(track, row - 1) >= arrived && role_at(trace, track, row - 1) >= ROLE_MPI)
        return role_at(trace, track, row - 1) == ROLE_RECEIVE ? row - 1 : NO_ROW;
    return row < track->rows.count && state_start(track, row) == arrived ? row : NO_ROW;
}

static void search_messages(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Search *search = context;
    const Evidence *evidence = search->evidence;
    const Series *messages = &search->sent.at[item]->rows;
    size_t near = 0;
    for (size_t i = 0; i < messages->count && !work_stopped(evidence->work); i++) {
        const Suspect *suspect = &search->suspects[series_get(messages, i, MESSAGE_TO)];
        if (!suspect->calls)
            continue;
        Time sent = series_get(messages, i, MESSAGE_SEND);
        near = MIN(near, suspect->calls->rows.count);
        size_t row = call_after_wait(evidence->trace, suspect->calls,
                                     sent + series_get(messages, i, MESSAGE_SPAN), &near);
        if (row == NO_ROW || sent > state_start(suspect->calls, row))
            continue;
        Time last = suspect->sent[row];
        while (last < sent && !atomic_compare_exchange_weak(&suspect->sent[row], &last, sent))
            continue;
    }
}

/* The first row before which a wait would have left no message in the trace. A cut of one type has
 * none at all. A lane that stops short of MPI_Finalize lacks those of its next call, and may lack
 * those of a receive that it is still in. */
static size_t first_unknown_row(const Trace *trace, const Track *track)
{
    size_t count = track->rows.count, last = count;
    if (trace->coverage.one_type)
        return 0;
    while (last && role_at(trace, track, last - 1) < ROLE_MPI)
        last--;
    Role role = last ? role_at(trace, track, last - 1) : ROLE_NONE;
    if (role == ROLE_FINALIZE)
        return count + 1;
    return role == ROLE_RECEIVE && state_end(track, last - 1) >= trace->kept.to ? last - 1 : count;
}

static void sum_doubts(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Search *search = context;
    const Evidence *evidence = search->evidence;
    const Trace *trace = evidence->trace;
    const Track *track = evidence->efficiency->useful.tracks.at[item];
    Suspect *suspect = &search->suspects[track->lane];
    size_t count = track->rows.count, unknown = first_unknown_row(trace, track);
    for (size_t row = 0; row < count && !work_stopped(evidence->work); row++) {
        if (suspect->sent[row])
            suspect->shown += doubt_before(evidence, track, row, suspect->sent[row]);
        else if (row >= unknown && role_at(trace, track, row) >= ROLE_MPI)
            suspect->unknown += doubt_before(evidence, track, row, state_start(track, row));
    }
    if (unknown <= count)
        suspect->unknown += doubt_before(evidence, track, count, trace->lanes.at[track->lane].end);
}

static Finding finding_of(const Search *search)
{
    const Efficiency *efficiency = search->evidence->efficiency;
    Finding finding = finding_new(FINDING_UNSEEN_WAITING);
    Time most = 0;
    double all = efficiency->length * (double)efficiency->useful.tracks.count;
    EACH (track, efficiency->useful.tracks) {
        const Suspect *suspect = &search->suspects[(*track)->lane];
        Time time = suspect->shown + suspect->unknown;
        finding.focus = time > most ? (*track)->lane : finding.focus;
        most = MAX(most, time);
        finding.ratio += (double)time / all;
        finding.peak += (double)suspect->unknown / all;
    }
    /* It is a doubt and not a loss, so it comes after all that is known. */
    finding.loss = NOTABLE_LOSS;
    return finding;
}

Detector detect_unseen_waiting;

void detect_unseen_waiting(Evidence *evidence)
{
    const Trace *trace = evidence->trace;
    const TrackList *useful = &evidence->efficiency->useful.tracks;
    if (!trace_type(trace, evidence->efficiency->useful.type)->hides_waiting)
        return;
    Search search = {evidence, {0}, NEW(Suspect, trace->lanes.count)};
    EACH (track, *useful)
        search.suspects[(*track)->lane] =
            (Suspect){*track, NEW(_Atomic Time, (*track)->rows.count)};
    EACH (lane, trace->lanes)
        EACH (entry, lane->sent)
            if (!trace_type(trace, entry->type)->only_by_name)
                *PUSH(search.sent) = entry->track;
    work_each(evidence->work, search.sent.count, search_messages, &search);
    work_each(evidence->work, useful->count, sum_doubts, &search);
    Finding finding = finding_of(&search);
    if (finding.ratio >= NOTABLE_LOSS)
        evidence_add(evidence, finding);
    EACH (track, *useful)
        free((void *)search.suspects[(*track)->lane].sent);
    free((void *)search.sent.at);
    free(search.suspects);
}
