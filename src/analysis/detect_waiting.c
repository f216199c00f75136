#include "analysis/detect_waiting.h"

#include "analysis/blame.h"
#include "analysis/profile.h"
#include "analysis/untraced.h"

#include <math.h>

/* A lane is the main cause of some waiting if more than this share goes back to it. */
#define MAIN_CAUSE_SHARE 0.6

static size_t largest(const double *values, size_t count)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = values[i] > values[most] ? i : most;
    return most;
}

/* Ids of names depend on the order of reading, so they must not break a tie. */
static Name largest_name(const Trace *trace, const double *values)
{
    Name most = (Name)largest(values, trace_name_count(trace));
    for (Name name = 0; name < trace_name_count(trace); name++)
        if (values[name] == values[most] &&
            text_compare(trace_text(trace, name), trace_text(trace, most)) < 0)
            most = name;
    return most;
}

static void add_waiting(Diagnosis *diagnosis, WaitKind kind, const Blame *blame, double loss)
{
    LaneId cause = (LaneId)largest(blame->by_cause, diagnosis->trace->lanes.count);
    bool is_main = blame->by_cause[cause] > blame->total * MAIN_CAUSE_SHARE;
    diagnosis_add(diagnosis,
                  (Finding){.kind = FINDING_WAITING,
                            .loss = loss,
                            .wait = kind,
                            .name = largest_name(diagnosis->trace, blame->by_name)},
                  &cause, is_main);
}

/* Takes an amount out of the parts, from each by its size. Returns what they could not cover. */
static double discount(double parts[WAIT_KINDS], double amount)
{
    double sum = 0;
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        sum += parts[kind];
    for (size_t kind = 0; sum > 0 && kind < WAIT_KINDS; kind++)
        parts[kind] *= MAX(1 - amount / sum, 0);
    return MAX(amount - sum, 0);
}

/* Uneven load shows as waiting too, so its loss is taken off: first from the waiting for the lanes
 * that were blamed for it, and then from the rest. */
void detect_waiting(Diagnosis *diagnosis)
{
    if (diagnosis->waiting - diagnosis->uneven < NOTABLE_LOSS)
        return;
    double weights[WAIT_KINDS], for_blamed[WAIT_KINDS] = {0}, for_others[WAIT_KINDS];
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        weights[kind] = diagnosis_weight(diagnosis, wait_is_for_thread((WaitKind)kind));
    Blames blames = blames_of(diagnosis->trace, diagnosis->waits, &diagnosis->computing,
                              diagnosis->selection->window, weights, diagnosis->work);
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        EACH (lane, diagnosis->blamed)
            for_blamed[kind] += blames.of_kind[kind].by_cause[*lane];
        for_blamed[kind] = MIN(for_blamed[kind], blames.of_kind[kind].total);
        for_others[kind] = blames.of_kind[kind].total - for_blamed[kind];
    }
    discount(for_others, discount(for_blamed, diagnosis->uneven));
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        add_waiting(diagnosis, (WaitKind)kind, &blames.of_kind[kind],
                    for_blamed[kind] + for_others[kind]);
    blames_free(&blames);
}

/* By name, the callers' time in MPI calls less what is or may be waiting. The caller frees it. */
static double *transfer_times(const Diagnosis *diagnosis)
{
    double *times = NEW(double, trace_name_count(diagnosis->trace));
    TrackList tracks = {0};
    EACH (lane, diagnosis->callers) {
        *PUSH(tracks) = diagnosis->waits->calls[*lane];
        const WaitList lists[] = {diagnosis->waits->of_lane[*lane],
                                  diagnosis->waits->untraced[*lane]};
        for (size_t i = 0; i < COUNT(lists); i++)
            EACH (wait, lists[i])
                if (wait->untraced != UNTRACED_BETWEEN_TESTS)
                    times[wait->name] -=
                        (double)window_clip(diagnosis->selection->window, wait->from, wait->until);
    }
    Profile profile = profile_of(diagnosis->trace, &tracks, diagnosis->selection->window,
                                 SPLIT_NONE, diagnosis->work);
    EACH (entry, profile)
        if (trace_role(diagnosis->trace, entry->name) >= ROLE_MPI)
            times[entry->name] += (double)entry->self;
    free(profile.at);
    free((void *)tracks.at);
    return times;
}

/* Returns false unless MPI calls have at least half of the loss. */
static bool add_transfers(Diagnosis *diagnosis, double loss)
{
    const Trace *trace = diagnosis->trace;
    double *times = transfer_times(diagnosis), share = 0,
           available = diagnosis->length * (double)diagnosis->callers.count;
    for (size_t name = 0; name < trace_name_count(trace); name++)
        share += MAX(times[name], 0) / available;
    Name top = largest_name(trace, times);
    TypeId type = diagnosis->waits->calls[diagnosis->callers.at[0]]->type;
    if (share >= loss / 2)
        diagnosis_add(diagnosis,
                      (Finding){.kind = FINDING_TRANSFERS,
                                .loss = MIN(share, loss),
                                .type = type,
                                .name = top,
                                .ratio = share,
                                .name_share = times[top] / available},
                      NULL, 0);
    free(times);
    return share >= loss / 2;
}

static void add_other_states(Diagnosis *diagnosis, double loss)
{
    const UsefulTracks *useful = &diagnosis->efficiency->useful;
    Profile profile = profile_of(diagnosis->trace, &useful->tracks, diagnosis->selection->window,
                                 SPLIT_NONE, diagnosis->work);
    const ProfileEntry *top = NULL;
    EACH (entry, profile)
        if ((!entry->name || useful_apparent_role(diagnosis->trace, entry->name) != ROLE_COMPUTE) &&
            !useful_is(useful, useful->tracks.at[0], entry->name) &&
            trace_role(diagnosis->trace, entry->name) != ROLE_UNOBSERVED &&
            (!top || entry->self > top->self))
            top = entry;
    diagnosis_add(diagnosis,
                  (Finding){.kind = FINDING_OTHER_STATES,
                            .loss = MIN(loss, 1 - diagnosis->efficiency->all.communication),
                            .type = useful->tracks.at[0]->type,
                            .name = top ? top->name : NO_NAME,
                            .ratio = diagnosis->efficiency->all.communication,
                            .name_share = top ? (double)top->self / diagnosis->length /
                                                    (double)useful->tracks.count
                                              : NAN},
                  NULL, 0);
    free(profile.at);
}

/* Each reason's time as a loss. */
static void measure_untraced(const Diagnosis *diagnosis, double shares[UNTRACED_REASONS])
{
    UntracedSums sums = untraced_sums(diagnosis->waits, &diagnosis->computing,
                                      diagnosis->selection->window, diagnosis->work);
    for (size_t reason = 0; reason < UNTRACED_REASONS; reason++)
        shares[reason] = (double)sums.of_reason[reason].total *
                         diagnosis_weight(diagnosis, reason == UNTRACED_THREADS);
}

/* The efficiency counts these as computing, so they are no part of the loss that it shows. */
static void add_pauses(Diagnosis *diagnosis, double share)
{
    diagnosis_add(diagnosis,
                  (Finding){.kind = FINDING_UNEXPLAINED,
                            .loss = share,
                            .untraced = UNTRACED_BETWEEN_TESTS,
                            .ratio = share},
                  NULL, 0);
}

/* Its loss is what the load does not explain. */
static Finding find_unexplained(const Diagnosis *diagnosis, const double shares[UNTRACED_REASONS])
{
    Finding finding = {.kind = FINDING_UNEXPLAINED,
                       .untraced = (Untraced)largest(shares, UNTRACED_REASONS)};
    for (size_t reason = 0; reason < UNTRACED_REASONS; reason++)
        finding.ratio += shares[reason];
    finding.loss = MAX(finding.ratio - MAX(diagnosis->uneven - diagnosis->waiting, 0), 0);
    return finding;
}

void detect_overhead(Diagnosis *diagnosis)
{
    double shares[UNTRACED_REASONS] = {0};
    if (diagnosis->waits)
        measure_untraced(diagnosis, shares);
    add_pauses(diagnosis, shares[UNTRACED_BETWEEN_TESTS]);
    shares[UNTRACED_BETWEEN_TESTS] = 0;
    double loss = 1 - diagnosis->efficiency->all.parallel - diagnosis->flushing -
                  MAX(diagnosis->uneven, diagnosis->waiting);
    if (loss < NOTABLE_LOSS)
        return;
    Finding unexplained = find_unexplained(diagnosis, shares);
    double rest = loss - unexplained.loss;
    /* A part that is too small to be told goes with the other, so that the whole is not lost. */
    if (rest < NOTABLE_LOSS && rest <= unexplained.loss)
        unexplained.loss = loss;
    else if (unexplained.loss < NOTABLE_LOSS)
        rest = loss;
    diagnosis_add(diagnosis, unexplained, NULL, 0);
    if (rest >= NOTABLE_LOSS && !(diagnosis->callers.count && add_transfers(diagnosis, rest)))
        add_other_states(diagnosis, rest);
}
