/* Waiting that looks like work, where some MPI calls that block leave no state. */
#include "analysis/diagnosis/evidence.h"

/* So many computing states in a row, each longer than the last, are taken for a probe's back-off.
 */
enum { LEAST_BACK_OFF = 3 };

typedef struct {
    const Evidence *evidence;
    TrackList sent;
    const Track **calls; /* by lane, for those whose track may hide waiting */
    _Atomic Time *times; /* by lane */
} Search;

static Role role_at(const Trace *trace, const Track *track, size_t row)
{
    return trace_role(trace, state_name(track, row));
}

static Time span_at(const Track *track, size_t row)
{
    return series_get(&track->rows, row, STATE_SPAN);
}

/* Since when the lane may have been waiting, while it seems to work, when the row begins. */
static Time doubtful_since(const UsefulTracks *useful, const Track *track, size_t row)
{
    if (useful->outside_mpi)
        return row ? state_end(track, row - 1) : useful->trace->lanes.at[track->lane].start;
    size_t first = row;
    while (first && role_at(useful->trace, track, first - 1) == ROLE_COMPUTE &&
           state_end(track, first - 1) == state_start(track, first) &&
           (first == row || span_at(track, first - 1) < span_at(track, first)))
        first--;
    return state_start(track, row - first < LEAST_BACK_OFF ? row : first);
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
        const Track *track = search->calls[series_get(messages, i, MESSAGE_TO)];
        if (!track)
            continue;
        Time sent = series_get(messages, i, MESSAGE_SEND);
        near = MIN(near, track->rows.count);
        size_t row = call_after_wait(evidence->trace, track,
                                     sent + series_get(messages, i, MESSAGE_SPAN), &near);
        if (row == NO_ROW || sent > state_start(track, row))
            continue;
        Time since = doubtful_since(&evidence->efficiency->useful, track, row);
        if (since < sent)
            search->times[track->lane] += window_clip(evidence->selection->window, since, sent);
    }
}

Detector detect_unseen_waiting;

void detect_unseen_waiting(Evidence *evidence)
{
    const Trace *trace = evidence->trace;
    const TrackList *useful = &evidence->efficiency->useful.tracks;
    if (!trace_type(trace, evidence->efficiency->useful.type)->hides_waiting)
        return;
    Search search = {evidence,
                     {0},
                     NEW(const Track *, trace->lanes.count),
                     NEW(_Atomic Time, trace->lanes.count)};
    EACH (track, *useful)
        search.calls[(*track)->lane] = *track;
    EACH (lane, trace->lanes)
        EACH (entry, lane->sent)
            if (!trace_type(trace, entry->type)->only_by_name)
                *PUSH(search.sent) = entry->track;
    work_each(evidence->work, search.sent.count, search_messages, &search);
    LaneId most = useful->at[0]->lane;
    double share = 0;
    EACH (track, *useful) {
        Time time = search.times[(*track)->lane];
        most = time > search.times[most] ? (*track)->lane : most;
        share += MIN((double)time / evidence->efficiency->length, 1) / (double)useful->count;
    }
    /* It is a doubt and not a loss, so it comes after all that is known. */
    if (share >= NOTABLE_LOSS) {
        Finding finding = finding_new(FINDING_UNSEEN_WAITING);
        finding.loss = NOTABLE_LOSS;
        finding.ratio = share;
        finding.focus = most;
        evidence_add(evidence, finding);
    }
    free((void *)search.sent.at);
    free((void *)search.calls);
    free((void *)search.times);
}
