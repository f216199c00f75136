/* What is left when the program's own causes are told: the tracer, and time with no known cause. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/profile.h"

Detector detect_flushes, detect_unexplained;

void detect_flushes(Evidence *evidence)
{
    Finding finding = finding_new(FINDING_FLUSHES);
    EACH (ledger, evidence->ledgers.all) {
        const Rest *rest = &evidence->rests[evidence_index(evidence, ledger)];
        if (rest->cost[REST_FLUSH] <= 0 || !rest->own[REST_FLUSH])
            continue;
        *PUSH(finding.lanes) = ledger->lane;
        finding.time = MIN(finding.time + rest->own[REST_FLUSH], TIME_LIMIT);
    }
    finding.loss = evidence_take_rest(evidence, REST_FLUSH);
    evidence_add(evidence, finding);
}

/* Those of the lanes that have a good part of such time themselves. The others only wait for it. */
static TrackList tracks_in_other_states(const Evidence *evidence)
{
    enum { SMALL_PART = 10 };
    Time most = 0;
    for (size_t i = 0; i < evidence->ledgers.all.count; i++)
        most = MAX(most, evidence->rests[i].own[REST_OTHER]);
    TrackList tracks = {0};
    EACH (track, evidence->efficiency->useful.tracks) {
        const Ledger *ledger = ledger_of(&evidence->ledgers, (*track)->lane);
        if (!ledger ||
            evidence->rests[evidence_index(evidence, ledger)].own[REST_OTHER] >= most / SMALL_PART)
            *PUSH(tracks) = *track;
    }
    return tracks;
}

/* The state, or NO_NAME for none, that has most of the time which is neither useful nor MPI's. */
static Name other_state(const Evidence *evidence)
{
    const UsefulTracks *useful = &evidence->efficiency->useful;
    TrackList tracks = tracks_in_other_states(evidence);
    Profile profile =
        profile_of(evidence->trace, &tracks, evidence->ledgers.window, SPLIT_NONE, evidence->work);
    const ProfileEntry *top = NULL;
    EACH (entry, profile) {
        Role role = entry->name ? useful_apparent_role(evidence->trace, entry->name) : ROLE_NONE;
        bool other = role == ROLE_NONE || role == ROLE_IDLE || role == ROLE_COPY;
        if (other && !useful_is(useful, useful->tracks.at[0], entry->name) &&
            (!top || entry->self > top->self))
            top = entry;
    }
    Name name = top ? top->name : NO_NAME;
    free(profile.at);
    free((void *)tracks.at);
    return name;
}

void detect_unexplained(Evidence *evidence)
{
    const double *costs = evidence->delays.untraced;
    Finding untraced = finding_new(FINDING_UNTRACED), calls = finding_new(FINDING_UNTRACED_CALLS),
            other = finding_new(FINDING_OTHER_STATES);
    for (size_t reason = 0; reason < UNTRACED_REASONS; reason++) {
        untraced.loss += costs[reason] / evidence->available;
        untraced.untraced =
            costs[reason] > costs[untraced.untraced] ? (Untraced)reason : untraced.untraced;
    }
    calls.kind = evidence->waits ? FINDING_UNRECORDED_CALLS : FINDING_UNTRACED_CALLS;
    calls.loss = evidence_take_rest(evidence, REST_CALLS);
    other.loss = evidence_take_rest(evidence, REST_OTHER);
    other.call = other.loss >= SMALL_LOSS ? other_state(evidence) : NO_NAME;
    evidence_add(evidence, untraced);
    evidence_add(evidence, calls);
    evidence_add(evidence, other);
}
