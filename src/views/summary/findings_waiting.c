/* Findings about the time that uneven load does not explain: late ranks, and overhead. */
#include "analysis/blame.h"
#include "analysis/profile.h"
#include "views/figures/waits.h"
#include "views/summary/diagnosis.h"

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
    Name most = (Name)largest(values, trace->names.list.count);
    for (Name name = 0; name < trace->names.list.count; name++)
        if (values[name] == values[most] &&
            text_compare(trace_text(trace, name), trace_text(trace, most)) < 0)
            most = name;
    return most;
}

static void blame_kind(Diagnosis *diagnosis, WaitKind kind, const Blame *blame, double loss)
{
    static const char *const OPENINGS[] = {"Late senders", "Late receivers",
                                           "Late arrivals at collectives"};
    const Trace *trace = diagnosis->scope->trace;
    const char *call = trace_text(trace, largest_name(trace, blame->by_name)).at;
    LaneId cause = (LaneId)largest(blame->by_cause, trace->lanes.count);
    Target target = {.view = "waits",
                     .where = text_format(diagnosis->arena, "kind == %s", wait_kind_name(kind)).at};
    Text cost = text_format(diagnosis->arena, "%.0f%% of the %s%s", loss * 100, diagnosis->period,
                            diagnosis->uneven > 0 ? " beyond the uneven load" : "");
    if (blame->by_cause[cause] > blame->total * 0.6)
        diagnosis_add(diagnosis, loss, target,
                      "%s cost %s; most of that goes back to waiting for %s in %s.", OPENINGS[kind],
                      cost.at, diagnosis_title(diagnosis, &cause, 1, false), call);
    else
        diagnosis_add(diagnosis, loss, target,
                      "%s cost %s, above all in %s; no single %s is the cause.", OPENINGS[kind],
                      cost.at, call, diagnosis->lanes);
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

/* Waiting for a lane that is already blamed for its load would be the same loss told twice. */
void diagnose_waiting(Diagnosis *diagnosis)
{
    const Scope *scope = diagnosis->scope;
    if (diagnosis->waiting - diagnosis->uneven < NOTABLE)
        return;
    Blames blames = blames_of(scope->trace, diagnosis->waits, &diagnosis->callers,
                              scope->selection.window, scope->work);
    double available = diagnosis->length * (double)diagnosis->callers.count;
    double for_blamed[WAIT_KINDS] = {0}, for_others[WAIT_KINDS];
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        EACH (lane, diagnosis->blamed)
            for_blamed[kind] += blames.of_kind[kind].by_cause[*lane] / available;
        for_blamed[kind] = MIN(for_blamed[kind], blames.of_kind[kind].total / available);
        for_others[kind] = blames.of_kind[kind].total / available - for_blamed[kind];
    }
    discount(for_others, discount(for_blamed, diagnosis->uneven));
    for (WaitKind kind = 0; kind <= WAIT_COLLECTIVE; kind++)
        blame_kind(diagnosis, kind, &blames.of_kind[kind], for_blamed[kind] + for_others[kind]);
    blames_free(&blames);
}

/* By name, the callers' time in MPI calls less their waiting. The caller frees it. */
static double *transfer_times(const Diagnosis *diagnosis)
{
    const Scope *scope = diagnosis->scope;
    double *times = NEW(double, scope->trace->names.list.count);
    TrackList tracks = {0};
    EACH (lane, diagnosis->callers) {
        *PUSH(tracks) = diagnosis->waits->calls[*lane];
        EACH (wait, diagnosis->waits->of_lane[*lane])
            times[wait->name] -=
                (double)window_clip(scope->selection.window, wait->from, wait->until);
    }
    Profile profile =
        profile_of(scope->trace, &tracks, scope->selection.window, PROFILE_ALL, scope->work);
    EACH (entry, profile)
        if (trace_role(scope->trace, entry->name) >= ROLE_MPI)
            times[entry->name] += (double)entry->self;
    free(profile.at);
    free((void *)tracks.at);
    return times;
}

/* Returns false unless MPI calls have at least half of the loss. */
static bool blame_transfers(Diagnosis *diagnosis, double loss)
{
    const Trace *trace = diagnosis->scope->trace;
    double *times = transfer_times(diagnosis), share = 0,
           available = diagnosis->length * (double)diagnosis->callers.count;
    for (size_t name = 0; name < trace->names.list.count; name++)
        share += MAX(times[name], 0) / available;
    Name top = largest_name(trace, times);
    TypeId type = diagnosis->waits->calls[diagnosis->callers.at[0]]->type;
    if (share >= loss / 2)
        diagnosis_add(
            diagnosis, MIN(share, loss),
            (Target){.view = "profile", .type = trace_text(trace, trace->types.at[type].name).at},
            "MPI calls take %.0f%% of the %s besides the waiting that can be traced to a late "
            "rank, "
            "above all %s (%s).",
            share * 100, diagnosis->period, trace_text(trace, top).at,
            units_percent(times[top] / available).text);
    free(times);
    return share >= loss / 2;
}

static void blame_other_states(Diagnosis *diagnosis, double loss)
{
    const Scope *scope = diagnosis->scope;
    const Useful *useful = &diagnosis->efficiency.useful;
    Profile profile = profile_of(scope->trace, &useful->tracks, scope->selection.window,
                                 PROFILE_ALL, scope->work);
    const ProfileEntry *top = NULL;
    EACH (entry, profile)
        if ((!entry->name || colour_role(scope->trace, entry->name) != ROLE_COMPUTE) &&
            !useful_is(useful, useful->tracks.at[0], entry->name) &&
            (!top || entry->self > top->self))
            top = entry;
    Text rest = top ? text_format(diagnosis->arena, "; %s of the time is in %s%s",
                                  units_percent(profile_share(top)).text,
                                  top->name ? "the state " : "no recorded state",
                                  trace_text(scope->trace, top->name).at)
                    : TEXT("");
    Name type = scope->trace->types.at[useful->tracks.at[0]->type].name;
    diagnosis_add(
        diagnosis, loss, (Target){.view = "profile", .type = trace_text(scope->trace, type).at},
        "No %s computes for more than %s of the %s%s.", diagnosis->lanes,
        units_percent(diagnosis->efficiency.all.communication).text, diagnosis->period, rest.at);
    free(profile.at);
}

void diagnose_overhead(Diagnosis *diagnosis)
{
    double loss =
        1 - diagnosis->efficiency.all.parallel - MAX(diagnosis->uneven, diagnosis->waiting);
    if (loss >= NOTABLE && !(diagnosis->callers.count && blame_transfers(diagnosis, loss)))
        blame_other_states(diagnosis, loss);
}
