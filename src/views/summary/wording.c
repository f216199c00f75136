#include "views/summary/wording.h"

#include "views/figures/wait_notes.h"
#include "views/figures/waits.h"
#include "views/stack/where.h"

#include <assert.h>
#include <math.h>

Wording wording_new(const Diagnosis *diagnosis, Arena *arena)
{
    const Trace *trace = diagnosis->trace;
    bool ranked = !diagnosis->efficiency->threaded;
    EACH (track, diagnosis->efficiency->useful.tracks)
        ranked &= trace->lanes.at[(*track)->lane].rank != NO_RANK;
    Window window = diagnosis->selection->window;
    const Coverage *coverage = &trace->coverage;
    bool is_run = window.from <= coverage->window.from && window.to >= coverage->window.to &&
                  !coverage->cut_before && !coverage->cut_after;
    const UsefulTracks *useful = &diagnosis->efficiency->useful;
    const char *unranked = trace->ranks ? "thread" : "lane";
    return (Wording){.diagnosis = diagnosis,
                     .lane = !useful->hosts ? "GPU"
                             : ranked       ? "rank"
                                            : unranked,
                     .period = is_run ? "run" : "window",
                     .arena = arena};
}

/* What a sentence calls the lanes. */
static const char *title_of(const Wording *wording, const LaneId *lanes, size_t count, bool capital)
{
    enum { LONGEST_LIST = 24 };
    const Trace *trace = wording->diagnosis->trace;
    const Lane *first = &trace->lanes.at[lanes[0]];
    Buffer title = {0};
    if (text_is(TEXT("rank"), wording->lane)) {
        buffer_format(&title, "%cank%s ", capital ? 'R' : 'r', count > 1 ? "s" : "");
        where_spell_lanes(&title, trace, &(Ids){(LaneId *)lanes, count, count});
        if (title.count > LONGEST_LIST) {
            title.count = 0;
            buffer_format(&title, "%zu ranks, among them rank %d,", count, first->rank);
        }
    } else {
        buffer_format(&title, "%.*s",
                      SHOWN(trace_text(trace, first->device ? first->device : first->name)));
        if (trace->ranks > 1 && first->rank != NO_RANK)
            buffer_format(&title, " (rank %d)", first->rank);
        if (count > 1)
            buffer_format(&title, " and %zu other %s%s", count - 1, wording->lane,
                          count > 2 ? "s" : "");
    }
    const char *kept = text_keep(wording->arena, buffer_text(&title)).at;
    buffer_free(&title);
    return kept;
}

static Target load_by_lane(const Finding *finding)
{
    return (Target){.view = "profile",
                    .by = "lane",
                    .sort = "-self",
                    .has_lane = true,
                    .lane = finding->busiest};
}

static Target profile_of_type(const Trace *trace, TypeId type)
{
    return (Target){.view = "profile", .type = trace_text(trace, trace_type(trace, type)->name).at};
}

static Target timeline_at(LaneId lane)
{
    return (Target){.view = "timeline", .has_lane = true, .lane = lane};
}

static Wording of_ranks(const Wording *wording)
{
    Wording ranks = *wording;
    ranks.lane = "rank";
    return ranks;
}

/* One lane of each rank. The caller frees them. */
static Ids one_for_each_rank(const Trace *trace, const Ids *lanes)
{
    Ids firsts = {0};
    EACH (lane, *lanes)
        if (!firsts.count || trace->lanes.at[LAST(firsts)].rank != trace->lanes.at[*lane].rank)
            *PUSH(firsts) = *lane;
    return firsts;
}

static Text unused_ranks(const Wording *wording, const Finding *finding, Target *target)
{
    Wording ranks = of_ranks(wording);
    Ids lanes = one_for_each_rank(wording->diagnosis->trace, &finding->lanes);
    bool several = lanes.count > 1;
    const char *title = title_of(&ranks, lanes.at, lanes.count, true);
    *target = timeline_at(lanes.at[0]);
    free(lanes.at);
    if (finding->kind == FINDING_EMPTY_RANKS)
        return text_format(wording->arena,
                           "%s %s no records at all, so the figures are of the other ranks only.",
                           title, several ? "have" : "has");
    return text_format(wording->arena, "%s never compute%s; the efficiency figures leave %s out.",
                       title, several ? "" : "s", several ? "them" : "it");
}

static Text unused_lanes(const Wording *wording, const Finding *finding, Target *target)
{
    Wording threads = *wording;
    threads.lane = wording->diagnosis->trace->ranks ? "thread" : "lane";
    const char *first = title_of(&threads, finding->lanes.at, 1, true);
    *target = timeline_at(finding->lanes.at[0]);
    if (finding->lanes.count == 1)
        return text_format(wording->arena,
                           "%s never computes; the efficiency figures leave it out.", first);
    return text_format(
        wording->arena,
        "%s %ss never compute, among them %s; the efficiency figures leave them out.",
        units_count(finding->lanes.count).text, threads.lane, first);
}

static Text flushes(const Wording *wording, const Finding *finding, Target *target)
{
    *target = timeline_at(finding->lanes.at[0]);
    return text_format(wording->arena,
                       "The tracer's flushes cost %.0f%% of the %s: %s stop%s for %s in all while "
                       "it writes its buffer. Record again with a larger one.",
                       finding->loss * 100, wording->period,
                       title_of(wording, finding->lanes.at, finding->lanes.count, false),
                       finding->lanes.count > 1 ? "" : "s",
                       units_time(finding->time, wording->diagnosis->trace->decimals).text);
}

static Text summed_calls(const Wording *wording, const Finding *finding, Target *target)
{
    *target = (Target){.view = "timeline"};
    return text_format(wording->arena,
                       "MPI calls take %.0f%% of the %s. Burst mode records only their sum, so "
                       "record in detail mode to see who waits for whom.",
                       finding->ratio * 100, wording->period);
}

static Text idle_cpus(const Wording *wording, const Finding *finding, Target *target)
{
    const Efficiency *efficiency = wording->diagnosis->efficiency;
    *target = (Target){.view = "timeline", .by = "cpu"};
    return text_format(
        wording->arena,
        "The threads take turns on %zu CPU%s, which compute%s for %s of the %s; the "
        "load balance among CPUs is %s.",
        efficiency->useful.tracks.count, efficiency->useful.tracks.count == 1 ? "" : "s",
        efficiency->useful.tracks.count == 1 ? "s" : "", units_percent(finding->ratio).text,
        wording->period, units_percent(efficiency->all.balance).text);
}

static Text serial_section(const Wording *wording, const Finding *finding, Target *target)
{
    const Diagnosis *diagnosis = wording->diagnosis;
    size_t others = diagnosis->efficiency->useful.tracks.count - 1;
    *target = (Target){.view = "timeline",
                       .has_lane = true,
                       .has_time = true,
                       .lane = finding->lanes.at[0],
                       .time = finding->from,
                       .end = finding->to};
    return text_format(wording->arena,
                       "A serial section takes %s of the %s (%s): only %s works, and the other "
                       "%s%s%s nothing to do.",
                       units_percent((double)finding->time / diagnosis->length).text,
                       wording->period, units_time(finding->time, diagnosis->trace->decimals).text,
                       title_of(wording, finding->lanes.at, 1, false),
                       others == 1 ? "" : text_format(wording->arena, "%zu ", others).at,
                       wording->lane, others == 1 ? " has" : "s have");
}

static Text slow_lanes(const Wording *wording, const Finding *finding, Target *target)
{
    const Diagnosis *diagnosis = wording->diagnosis;
    size_t count = finding->lanes.count;
    double ratio = finding->ratio;
    Text excess = ratio < 1.5 ? text_format(wording->arena, "%.0f%% longer than", (ratio - 1) * 100)
                              : text_format(wording->arena, "%.1f times as long as", ratio);
    const char *cost = diagnosis->waiting < finding->loss / 2 ? "the imbalance"
                       : count > 1                            ? "waiting for them"
                                                              : "waiting for it";
    bool serial = diagnosis_find(diagnosis, FINDING_SERIAL_SECTION);
    *target = load_by_lane(finding);
    return text_format(wording->arena,
                       "%s compute%s %s the median %s%s; %s costs %.0f%% of the %s.",
                       title_of(wording, finding->lanes.at, count, true), count > 1 ? "" : "s",
                       excess.at, wording->lane, serial ? ", the serial section aside" : "", cost,
                       finding->loss * 100, wording->period);
}

static Text underloaded_lane(const Wording *wording, const Finding *finding, Target *target)
{
    *target = load_by_lane(finding);
    return text_format(
        wording->arena,
        "The load is uneven: %s computes only %s as long as %s, and the imbalance "
        "costs %.0f%% of the %s.",
        title_of(wording, finding->lanes.at, 1, false), units_percent(finding->ratio).text,
        title_of(wording, &finding->busiest, 1, false), finding->loss * 100, wording->period);
}

static Text waiting(const Wording *wording, const Finding *finding, Target *target)
{
    static const char *const OPENINGS[WAIT_KINDS] = {
        [WAIT_LATE_SENDER] = "Late senders",
        [WAIT_LATE_RECEIVER] = "Late receivers",
        [WAIT_COLLECTIVE] = "Late arrivals at collectives",
        [WAIT_THREAD_BARRIER] = "Late arrivals at OpenMP barriers",
        [WAIT_LOCK] = "Queues for locks and critical sections",
    };
    Arena *arena = wording->arena;
    const char *call = trace_text(wording->diagnosis->trace, finding->name).at;
    Text cost = text_format(arena, "%s cost %.0f%% of the %s%s", OPENINGS[finding->wait],
                            finding->loss * 100, wording->period,
                            wording->diagnosis->uneven > 0 ? " beyond the uneven load" : "");
    *target = (Target){.view = "waits",
                       .where = text_format(arena, "kind == %s", wait_kind_name(finding->wait)).at};
    if (wait_is_for_thread(finding->wait))
        return text_format(arena, "%s; %s is the main cause.", cost.at,
                           finding->lanes.count ? title_of(wording, finding->lanes.at, 1, false)
                                                : "no single thread");
    if (finding->lanes.count)
        return text_format(arena, "%s; most of that goes back to waiting for %s in %s.", cost.at,
                           title_of(wording, finding->lanes.at, 1, false), call);
    return text_format(arena, "%s, above all in %s; no single %s is the cause.", cost.at, call,
                       wording->lane);
}

static Text unexplained(const Wording *wording, const Finding *finding, Target *target)
{
    const UntracedWords *words = wait_notes_words(finding->untraced);
    *target = (Target){.view = "waits"};
    return text_format(wording->arena,
                       "%.0f%% of the %s may be waiting that cannot be traced, above all in %ss%s: "
                       "%s.",
                       finding->ratio * 100, wording->period, words->noun, words->rest, words->why);
}

static Text transfers(const Wording *wording, const Finding *finding, Target *target)
{
    const Trace *trace = wording->diagnosis->trace;
    *target = profile_of_type(trace, finding->type);
    return text_format(wording->arena,
                       "MPI calls take %.0f%% of the %s besides the waiting that can be traced to "
                       "a late rank, above all %s (%s).",
                       finding->ratio * 100, wording->period, trace_text(trace, finding->name).at,
                       units_percent(finding->name_share).text);
}

static Text other_states(const Wording *wording, const Finding *finding, Target *target)
{
    const Trace *trace = wording->diagnosis->trace;
    Text rest = isnan(finding->name_share)
                    ? TEXT("")
                    : text_format(wording->arena, "; %s of the time is in %s%s",
                                  units_percent(finding->name_share).text,
                                  finding->name ? "the state " : "no recorded state",
                                  trace_text(trace, finding->name).at);
    *target = profile_of_type(trace, finding->type);
    return text_format(wording->arena, "No %s computes for more than %s of the %s%s.",
                       wording->lane, units_percent(finding->ratio).text, wording->period, rest.at);
}

static Text unseen_waiting(const Wording *wording, const Finding *finding, Target *target)
{
    *target = (Target){.view = "timeline", .has_lane = true, .lane = finding->lanes.at[0]};
    return text_format(
        wording->arena,
        "The trace cannot tell whether %.0f%% of the %s is work or waiting, above all on %s: "
        "it comes just before a message, and MPI_Probe and MPI_Waitsome are not recorded.",
        finding->ratio * 100, wording->period, title_of(wording, finding->lanes.at, 1, false));
}

typedef Text Phrasing(const Wording *wording, const Finding *finding, Target *target);

static Phrasing *const PHRASINGS[] = {
    [FINDING_UNUSED_RANKS] = unused_ranks,
    [FINDING_EMPTY_RANKS] = unused_ranks,
    [FINDING_FLUSHES] = flushes,
    [FINDING_SUMMED_CALLS] = summed_calls,
    [FINDING_IDLE_CPUS] = idle_cpus,
    [FINDING_UNUSED_LANES] = unused_lanes,
    [FINDING_SERIAL_SECTION] = serial_section,
    [FINDING_SLOW_LANES] = slow_lanes,
    [FINDING_UNDERLOADED_LANE] = underloaded_lane,
    [FINDING_WAITING] = waiting,
    [FINDING_UNEXPLAINED] = unexplained,
    [FINDING_TRANSFERS] = transfers,
    [FINDING_OTHER_STATES] = other_states,
    [FINDING_UNSEEN_WAITING] = unseen_waiting,
};

Sentence wording_of(const Wording *wording, const Finding *finding)
{
    assert(finding->kind < COUNT(PHRASINGS) && PHRASINGS[finding->kind]);
    Sentence sentence = {.loss = finding->loss};
    sentence.text = PHRASINGS[finding->kind](wording, finding, &sentence.target);
    return sentence;
}
