#include "views/findings.h"

#include "analysis/profile.h"
#include "analysis/serial.h"
#include "analysis/waits.h"
#include "base/sort.h"
#include "views/efficiency.h"
#include "views/waits.h"
#include "views/where.h"

enum { MOST_FINDINGS = 5 };
/* Shares of all lanes' time: the least loss worth a sentence, and the most in a healthy run. */
#define NOTABLE 0.05
#define HEALTHY_LOSS 0.2

/* The MPI call that a lane is in says more than the functions inside it. */
static Name telling_name(const Trace *trace, const Whereabouts *place)
{
    Name name = state_name(place->track, place->top);
    for (size_t row = place->top; row != NO_ROW; row = state_parent(place->track, row))
        name = trace_role(trace, state_name(place->track, row)) >= ROLE_MPI
                   ? state_name(place->track, row)
                   : name;
    return name;
}

/* A state that was merely the last to be set, or whose container was ended, is no sign of trouble.
 */
static bool is_stuck(const Trace *trace, const Whereabouts *place)
{
    return place->top != NO_ROW && !(state_flags(place->track, place->top) & FLAG_SET) &&
           !trace->lanes.at[place->track->lane].destroyed;
}

static bool may_be_stuck(const Scope *scope)
{
    /* Making Paraver's whole stack is slow, and its MPI calls tell as much. */
    TypeId mpi = trace_type_from(scope->trace, ORIGIN_MPI_EVENTS);
    EACH (lane, scope->selection.lanes)
        EACH (entry, scope->trace->lanes.at[*lane].tracks)
            if (entry->track->last_open != NO_ROW &&
                (entry->type == mpi ||
                 scope->trace->types.at[entry->type].origin == ORIGIN_RECORDED))
                return true;
    return false;
}

bool findings_of_ending(Scope *scope, Report *report)
{
    enum { MOST_PLACES = 3 };
    Trace *trace = scope->trace;
    if (!scope->selection.window.closed || trace->partial ||
        !mpi_prepare(trace, scope->work, scope->error) || !may_be_stuck(scope))
        return true;
    Places places = {0};
    Buffer text = {0};
    Scope stack = *scope;
    stack.request.type = NULL;
    bool known = where_find(&stack, &places);
    size_t named = 0;
    EACH (place, places) {
        if (!is_stuck(trace, place) || named++ >= MOST_PLACES)
            continue;
        bool ranked = trace->lanes.at[place->lanes.at[0]].rank != NO_RANK;
        buffer_format(&text, "%s%s", named > 1 ? "; " : "",
                      !ranked                  ? ""
                      : place->lanes.count > 1 ? "ranks "
                                               : "rank ");
        where_spell_lanes(&text, trace, &place->lanes);
        buffer_format(&text, " in %.*s", SHOWN(trace_text(trace, telling_name(trace, place))));
    }
    if (named)
        report_add(report, LINE_FINDING, "", "The trace ends with calls still open: %.900s%s.",
                   buffer_terminated(&text), named > MOST_PLACES ? "; and others" : "")
            ->target.view = "where";
    buffer_free(&text);
    where_free(&places);
    return known;
}

typedef struct {
    double loss;
    Text text;
    Target target;
} Finding;

typedef struct {
    Scope *scope;
    Arena *arena;
    Efficiency efficiency;
    double available;  /* all computing lanes' time */
    const char *lanes; /* what to call them */
    ARRAY(Finding) findings;
    double explained; /* the loss to a serial section and to imbalance */
    double waiting;
} Diagnosis;

static const char *title_of(const Diagnosis *diagnosis, LaneId id, bool capital)
{
    const Trace *trace = diagnosis->scope->trace;
    int32_t rank = trace->lanes.at[id].rank;
    if (strcmp(diagnosis->lanes, "rank") == 0)
        return text_format(diagnosis->arena, "%cank %d", capital ? 'R' : 'r', rank).at;
    return trace_text(trace, trace->lanes.at[id].name).at;
}

static void add_finding(Diagnosis *diagnosis, double loss, Text text, Target target)
{
    if (loss >= NOTABLE)
        *PUSH(diagnosis->findings) = (Finding){loss, text, target};
}

static size_t busiest(const Diagnosis *diagnosis)
{
    size_t most = 0;
    for (size_t i = 0; i < diagnosis->efficiency.useful.tracks.count; i++)
        most = diagnosis->efficiency.times[i] > diagnosis->efficiency.times[most] ? i : most;
    return most;
}

static void find_serial(Diagnosis *diagnosis)
{
    Efficiency *efficiency = &diagnosis->efficiency;
    Window window = diagnosis->scope->selection.window;
    size_t which = busiest(diagnosis), others = efficiency->useful.tracks.count - 1;
    /* Where all compute about as long, they take turns, and that shows as waiting. */
    double lead =
        (double)efficiency->most - (double)(efficiency->total - efficiency->most) / (double)others;
    if (lead * (double)others / diagnosis->available < NOTABLE)
        return;
    Serial serial = serial_of(&efficiency->useful, which, window);
    serial.total = MIN(serial.total, (Time)lead + (Time)lead / 10);
    double loss = (double)serial.total * (double)others / diagnosis->available;
    if (loss < NOTABLE)
        return;
    LaneId lane = efficiency->useful.tracks.at[which]->lane;
    diagnosis->explained += loss;
    efficiency->times[which] -= serial.total;
    add_finding(
        diagnosis, loss,
        text_format(diagnosis->arena,
                    "A serial section takes %s of the run (%s): only %s works, and the other %zu "
                    "%s%s nothing to do.",
                    units_percent((double)serial.total / (double)(window.to - window.from)).text,
                    units_time(serial.total, diagnosis->scope->trace->decimals).text,
                    title_of(diagnosis, lane, false), others, diagnosis->lanes,
                    others == 1 ? " has" : "s have"),
        (Target){.view = "timeline",
                 .has_lane = true,
                 .lane = lane,
                 .has_time = true,
                 .time = serial.from,
                 .end = serial.to});
}

static void find_imbalance(Diagnosis *diagnosis)
{
    const Efficiency *efficiency = &diagnosis->efficiency;
    size_t count = efficiency->useful.tracks.count, which = busiest(diagnosis), peers = 0;
    Keyed *sorted = NEW_RAW(Keyed, count);
    double most = (double)efficiency->times[which], sum = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (Keyed){efficiency->times[i], i};
        sum += (double)efficiency->times[i];
        peers += i != which && (double)efficiency->times[i] > 0.97 * most;
    }
    sort_keyed(sorted, count);
    double median = (double)sorted[(count - 1) / 2].key, least = (double)sorted[0].key,
           loss = (most * (double)count - sum) / diagnosis->available;
    LaneId lane = efficiency->useful.tracks.at[which]->lane,
           idlest = efficiency->useful.tracks.at[sorted[0].item]->lane;
    free(sorted);
    if (loss < NOTABLE)
        return;
    diagnosis->explained += loss;
    Text text;
    if (median > 0 && most / median >= 1.05)
        text = text_format(
            diagnosis->arena,
            "%s%s %.1f times as long as the median %s; waiting for %s costs %.0f%% of the run.",
            title_of(diagnosis, lane, true),
            peers ? text_format(diagnosis->arena, " and %zu more compute", peers).at : " computes",
            most / median, diagnosis->lanes, peers ? "them" : "it", loss * 100);
    else
        text = text_format(diagnosis->arena,
                           "The load is uneven: %s computes only %s as long as %s, and the "
                           "imbalance costs %.0f%% of the run.",
                           title_of(diagnosis, idlest, false), units_percent(least / most).text,
                           title_of(diagnosis, lane, false), loss * 100);
    add_finding(
        diagnosis, loss, text,
        (Target){.view = "profile", .by = "lane", .sort = "-self", .has_lane = true, .lane = lane});
}

typedef struct {
    double total;
    double *by_name, *by_cause;
} Blame;

static size_t largest(const double *values, size_t count)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = values[i] > values[most] ? i : most;
    return most;
}

static void blame_kind(Diagnosis *diagnosis, WaitKind kind, const Blame *blame, double unexplained)
{
    static const char *const OPENINGS[] = {"Late senders", "Late receivers",
                                           "Late arrivals at collectives"};
    static const char *const KINDS[] = {"late_sender", "late_receiver", "collective"};
    const Trace *trace = diagnosis->scope->trace;
    Name name = (Name)largest(blame->by_name, trace->names.list.count);
    LaneId cause = (LaneId)largest(blame->by_cause, trace->lanes.count);
    double loss = blame->total / diagnosis->available;
    /* Waiting for a lane that is already blamed is the same loss told twice. */
    if (loss * unexplained < NOTABLE)
        return;
    bool one_cause = blame->by_cause[cause] > blame->total / 2;
    add_finding(diagnosis, loss * unexplained,
                text_format(diagnosis->arena, "%s cost %.0f%% of the run, mostly in %s; %s%s%s.",
                            OPENINGS[kind], loss * 100, trace_text(trace, name).at,
                            one_cause ? title_of(diagnosis, cause, false) : "no single ",
                            one_cause ? "" : diagnosis->lanes, " causes most of that waiting"),
                (Target){.view = "waits",
                         .where = text_format(diagnosis->arena, "kind == %s", KINDS[kind]).at});
}

static void find_waiting(Diagnosis *diagnosis, const Waits *waits)
{
    const Scope *scope = diagnosis->scope;
    Window window = scope->selection.window;
    Blame blames[WAIT_COLLECTIVE + 1];
    for (size_t kind = 0; kind < COUNT(blames); kind++)
        blames[kind] =
            (Blame){0, NEW(double, scope->trace->names.list.count), NEW(double, waits->lanes)};
    EACH (lane, scope->selection.lanes) {
        EACH (wait, waits->of_lane[*lane]) {
            double time = (double)window_clip(window, wait->from, wait->until);
            blames[wait->kind].total += time;
            blames[wait->kind].by_name[wait->name] += time;
            blames[wait->kind].by_cause[wait->cause] += time;
            diagnosis->waiting += time / diagnosis->available;
        }
    }
    for (WaitKind kind = 0; kind < COUNT(blames); kind++) {
        if (diagnosis->waiting > 0)
            blame_kind(diagnosis, kind, &blames[kind],
                       1 - diagnosis->explained / diagnosis->waiting);
        free(blames[kind].by_name);
        free(blames[kind].by_cause);
    }
}

/* What neither imbalance nor waiting explains is told by the state that has most of the rest. */
static void find_overhead(Diagnosis *diagnosis, const Waits *waits)
{
    const Scope *scope = diagnosis->scope;
    const Useful *useful = &diagnosis->efficiency.useful;
    double loss =
        1 - diagnosis->efficiency.all.parallel - MAX(diagnosis->explained, diagnosis->waiting);
    if (loss < NOTABLE)
        return;
    TrackList tracks = {0};
    EACH (track, useful->tracks)
        *PUSH(tracks) =
            waits && waits->calls[(*track)->lane] ? waits->calls[(*track)->lane] : *track;
    Profile profile =
        profile_of(scope->trace, &tracks, scope->selection.window, PROFILE_ALL, scope->work);
    const ProfileEntry *top = NULL;
    EACH (entry, profile) {
        Role role = trace_role(scope->trace, entry->name);
        bool idle = role == ROLE_IDLE && diagnosis->explained > 0 &&
                    profile_share(entry) < diagnosis->explained + NOTABLE;
        if (entry->name && !idle && display_role(scope->trace, entry->name) != ROLE_COMPUTE &&
            (!top || entry->self > top->self))
            top = entry;
    }
    if (top && profile_share(top) >= loss / 4)
        add_finding(diagnosis, loss,
                    text_format(diagnosis->arena,
                                "%s%.0f%% of the run is neither computing nor %s; the largest "
                                "state besides computing is %s, with %s.",
                                diagnosis->findings.count ? "A further " : "", loss * 100,
                                waits ? "waiting for another rank" : "explained by imbalance",
                                trace_text(scope->trace, top->name).at,
                                units_percent(profile_share(top)).text),
                    (Target){.view = "profile", .type = trace_text(scope->trace, top->type).at});
    free(profile.at);
    free((void *)tracks.at);
}

static int by_loss(const void *a, const void *b)
{
    return ORDER(((const Finding *)b)->loss, ((const Finding *)a)->loss);
}

static void tell(Diagnosis *diagnosis, Report *report, bool stuck)
{
    const Efficiency *efficiency = &diagnosis->efficiency;
    Factors all = efficiency->all;
    SORT(diagnosis->findings, by_loss);
    for (size_t i = 0; i < MIN(diagnosis->findings.count, (size_t)MOST_FINDINGS - stuck); i++)
        report_add(report, LINE_FINDING, "", "%s", diagnosis->findings.at[i].text.at)->target =
            diagnosis->findings.at[i].target;
    const char *verdict = efficiency->useful.tracks.count == 1
                              ? "Only one lane computes, so there is nothing to balance"
                          : 1 - all.parallel <= HEALTHY_LOSS ? "The run is healthy"
                                                             : "No single cause stands out";
    if (!diagnosis->findings.count && !stuck)
        report_add(report, LINE_FINDING, "", "%s: %s of the time is useful computation.", verdict,
                   units_percent(all.parallel).text)
            ->target.view = "efficiency";
    report_add(report, LINE_HEADING, "", "Efficiency");
    const char *names[] = {"Parallel efficiency", "Load balance", "Communication"};
    const double values[] = {all.parallel, all.balance, all.communication};
    for (size_t i = 0; i < COUNT(names); i++) {
        ReportLine *line = report_add(report, LINE_SHARE, names[i], "%s", "");
        line->share = values[i];
        line->target.view = "efficiency";
    }
}

bool findings_of_time(Scope *scope, Report *report)
{
    Trace *trace = scope->trace;
    Diagnosis diagnosis = {.scope = scope, .arena = &report->arena};
    Error error = {0};
    bool stuck = report->lines.count && LAST(report->lines).kind == LINE_FINDING;
    /* A debug log slows the calls that it logs, so its times say little about the run. */
    if (!trace->separate_clocks && trace_has_states(trace) &&
        efficiency_of(&diagnosis.efficiency, trace, &scope->selection, scope->work, &error)) {
        size_t count = diagnosis.efficiency.useful.tracks.count;
        diagnosis.available =
            (double)count * (double)(scope->selection.window.to - scope->selection.window.from);
        bool ranked =
            !diagnosis.efficiency.threaded &&
            trace->lanes.at[diagnosis.efficiency.useful.tracks.at[0]->lane].rank != NO_RANK;
        diagnosis.lanes = ranked ? "rank" : trace->ranks ? "thread" : "lane";
        const Waits *waits = trace_has_mpi(trace) ? waits_of(trace, scope->work, &error) : NULL;
        if (count > 1) {
            find_serial(&diagnosis);
            find_imbalance(&diagnosis);
        }
        if (waits)
            find_waiting(&diagnosis, waits);
        find_overhead(&diagnosis, waits);
        tell(&diagnosis, report, stuck);
    }
    efficiency_free(&diagnosis.efficiency);
    free(diagnosis.findings.at);
    return work_finished(scope->work, scope->error);
}
