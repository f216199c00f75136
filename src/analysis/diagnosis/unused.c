/* The efficiency leaves out lanes that never compute, which would hide a worker without work. */
#include "analysis/diagnosis/evidence.h"

/* What is known of a rank. */
enum { HAS_RECORDS = 1, COMPUTES = 2 };

static bool has_records(const Lane *lane)
{
    EACH (entry, lane->tracks)
        if (entry->track->rows.count || entry->track->trimmed_roles)
            return true;
    return lane->dropped || lane->absent;
}

static uint64_t *about_rank(Dict *ranks, const Lane *lane)
{
    return dict_put(ranks, 0, KEY(lane->rank));
}

static Dict survey_ranks(const Evidence *evidence)
{
    const Trace *trace = evidence->trace;
    Dict ranks = {0};
    EACH (lane, trace->lanes) {
        bool may_compute = lane->device || !evidence->selection->has[lane - trace->lanes.at];
        if (has_records(lane))
            *about_rank(&ranks, lane) |= HAS_RECORDS | (may_compute ? COMPUTES : 0);
    }
    EACH (track, evidence->efficiency->useful.tracks)
        *about_rank(&ranks, &trace->lanes.at[(*track)->lane]) |= COMPUTES;
    return ranks;
}

/* Whether the lane has states in which it is observed, and is not meant for something else. */
static bool could_compute(const Evidence *evidence, LaneId id)
{
    const UsefulTracks *useful = &evidence->efficiency->useful;
    const Lane *lane = &evidence->trace->lanes.at[id];
    const Track *track = useful_states(useful, id);
    if (useful->outside_mpi || lane->device || lane->duty == DUTY_HELPER ||
        id == evidence->traffic.master || !track || !track->rows.count)
        return false;
    return !track_has_role(evidence->trace, track, ROLE_COMPUTE, ROLE_COMPUTE) &&
           !track_has_role(evidence->trace, track, ROLE_UNOBSERVED, ROLE_UNOBSERVED);
}

Detector detect_unused;

void detect_unused(Evidence *evidence)
{
    static const FindingKind KINDS[] = {FINDING_UNUSED_RANKS, FINDING_UNUSED_LANES,
                                        FINDING_EMPTY_RANKS};
    const Trace *trace = evidence->trace;
    if (!evidence->efficiency->useful.hosts)
        return;
    const TrackList *used = &evidence->efficiency->useful.tracks;
    Dict ranks = survey_ranks(evidence);
    Ids found[COUNT(KINDS)] = {0};
    size_t next = 0, all = used->count;
    EACH (id, evidence->selection->lanes) {
        const Lane *lane = &trace->lanes.at[*id];
        uint64_t about = lane->rank == NO_RANK ? HAS_RECORDS | COMPUTES : *about_rank(&ranks, lane);
        if (next < used->count && used->at[next]->lane == *id)
            next++;
        else if (!about || could_compute(evidence, *id))
            *PUSH(found[!about ? 2 : about & COMPUTES ? 1 : 0]) = *id;
    }
    for (size_t i = 0; i < COUNT(KINDS); i++)
        all += found[i].count;
    for (size_t i = 0; i < COUNT(KINDS); i++) {
        Finding finding = finding_new(KINDS[i]);
        finding.loss = (double)found[i].count / (double)all;
        finding.lanes = found[i];
        evidence_add(evidence, finding);
    }
    dict_free(&ranks);
}
