#include "analysis/diagnosis/phase_sums.h"

#include "analysis/diagnosis/bookkeeping.h"
#include "analysis/diagnosis/delays.h"
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/phase_shares.h"
#include "analysis/work_done.h"
#include "base/sort.h"
#include "base/stream.h"

/* One lane's bursts of one name. */
typedef struct {
    Code code;
    uint64_t count;
    Time time, longest, barrier;
    Effort effort;
} LaneSum;

typedef ARRAY(LaneSum) LaneSums;

typedef struct {
    const Ledgers *ledgers;
    const WorkCounters *counters; /* NULL if there are none */
    Work *work;
    LaneSums *of_ledger;
    const Delays *delays; /* NULL if the trace has no waits */
    bool by_rank;
    Dict places; /* in the result, plus one, by name and rank */
    Dict sizes;  /* the number of lanes, by side and rank */
} Summing;

/* Up to the next burst. `next` is the first pause not yet seen. */
static Time barrier_after(const Ledger *ledger, size_t burst, size_t *next)
{
    Time until =
             burst + 1 < ledger->bursts.count ? ledger->bursts.at[burst + 1].time.to : INT64_MAX,
         time = 0;
    for (; *next < ledger->pauses.count && ledger->pauses.at[*next].time.to < until; ++*next)
        if (ledger->pauses.at[*next].kind == WAIT_THREAD_BARRIER)
            time += stretch_length(ledger->pauses.at[*next].time);
    return time;
}

static void sum_lane(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Summing *summing = context;
    const Ledger *ledger = &summing->ledgers->all.at[item];
    LaneSums *sums = &summing->of_ledger[item];
    if (!ledger->selected)
        return;
    StretchReader reader =
        summing->counters ? work_done_reader(summing->counters, ledger->lane) : (StretchReader){0};
    Dict places = {0};
    for (size_t i = 0, pause = 0; i < ledger->bursts.count && !work_stopped(summing->work); i++) {
        Stretch time = ledger->bursts.at[i].time;
        Code code = summing->ledgers->phases.at[ledger->bursts.at[i].phase].code;
        uint64_t *place = dict_get(&places, 0, KEY(code.name));
        if (!*place) {
            *PUSH(*sums) = (LaneSum){0};
            *place = sums->count;
        }
        LaneSum *sum = &sums->at[*place - 1];
        WorkDone done = summing->counters
                            ? work_done_read(&reader, time.from, time.to, summing->work)
                            : (WorkDone){0};
        sum->count++;
        sum->time += stretch_length(time);
        sum->barrier += barrier_after(ledger, i, &pause);
        sum->code = stretch_length(time) > sum->longest ? code : sum->code;
        sum->longest = MAX(sum->longest, stretch_length(time));
        sum->effort.instructions += (double)done.instructions;
        sum->effort.cycles += (double)done.cycles;
    }
    dict_free(&places);
    if (summing->counters)
        counter_stretch_free(&reader);
}

static uint32_t group_of(const Summing *summing, LaneId lane)
{
    return summing->by_rank ? (uint32_t)summing->ledgers->trace->lanes.at[lane].rank : 0;
}

static uint64_t *place_of(Summing *summing, Name name, LaneId lane)
{
    uint32_t key[] = {name, group_of(summing, lane)};
    return dict_get(&summing->places, 0, KEY(key));
}

static void add_lane(Summing *summing, const Ledger *ledger, const LaneSums *own, PhaseSums *sums)
{
    uint32_t group = group_of(summing, ledger->lane);
    unsigned side = side_of_lane(summing->ledgers->trace, ledger->lane);
    LaneId before = ledger > summing->ledgers->all.at ? ledger[-1].lane : NO_LANE;
    *dict_put(&summing->sizes, side, KEY(group)) +=
        ledger->selected && side_gains_lane(summing->ledgers->trace, ledger->lane, before);
    EACH (part, *own) {
        uint64_t *place = place_of(summing, part->code.name, ledger->lane);
        if (!*place) {
            *PUSH(sums->all) = (PhaseSum){.lane = ledger->lane};
            *place = sums->all.count;
        }
        PhaseSum *sum = &sums->all.at[*place - 1];
        sum->sides |= side;
        sum->count += part->count;
        sum->total += part->time;
        sum->barrier += part->barrier;
        sums->has_barriers |= part->barrier > 0;
        sum->code = part->time > sum->most ? part->code : sum->code;
        sum->slowest = part->time > sum->most ? ledger->lane : sum->slowest;
        sum->most = MAX(sum->most, part->time);
        sum->effort.instructions += part->effort.instructions;
        sum->effort.cycles += part->effort.cycles;
    }
}

static void add_losses(Summing *summing, PhaseSums *sums)
{
    const Ledgers *ledgers = summing->ledgers;
    EACH (sum, sums->all) {
        uint32_t group = group_of(summing, sum->lane);
        for (unsigned side = SIDE_HOSTS; side < SIDES; side *= 2)
            sum->lanes += sum->sides & side ? *dict_put(&summing->sizes, side, KEY(group)) : 0;
        sum->loss = sums->has_waits ? 0 : (double)((Wide)sum->most * (Wide)sum->lanes - sum->total);
    }
    if (!sums->has_waits)
        return;
    EACH (delay, summing->delays->all) {
        uint64_t place = *place_of(summing, ledgers->phases.at[(*delay)->phase].code.name,
                                   (*delay)->ledger->lane);
        if (place)
            sums->all.at[place - 1].loss += (*delay)->cost;
    }
}

static int by_loss(const void *a, const void *b, void *context)
{
    const Summing *summing = context;
    const Trace *trace = summing->ledgers->trace;
    const PhaseSum *left = a, *right = b;
    int order = ORDER(group_of(summing, left->lane), group_of(summing, right->lane));
    order = order ? order : ORDER(right->loss, left->loss);
    order = order ? order : ORDER(right->total, left->total);
    return order ? order
                 : text_compare(trace_text(trace, left->code.name),
                                trace_text(trace, right->code.name));
}

/* Every stream of a device has its own bursts, so none are united here. */
static UsefulTracks lanes_with_bursts(const UsefulTracks *useful, const Selection *selection)
{
    UsefulTracks lanes = *useful;
    lanes.tracks = (TrackList){0};
    TypeId type = trace_type_from(useful->trace, ORIGIN_BURSTS);
    EACH (lane, selection->lanes)
        if (trace_track(useful->trace, *lane, type))
            *PUSH(lanes.tracks) = trace_track(useful->trace, *lane, type);
    return lanes;
}

static void count_idle_lanes(Summing *summing, const UsefulTracks *useful)
{
    Ids idle = phase_shares_idle_lanes(useful);
    EACH (lane, idle) {
        uint32_t group = group_of(summing, *lane);
        ++*dict_put(&summing->sizes, SIDE_HOSTS, KEY(group));
    }
    free(idle.at);
}

static void pass_sums(Stream *stream, PhaseSums *sums)
{
    STREAM(stream, *sums);
    STREAM_ARRAY(stream, sums->all);
}

static MemoKey key_of(const Selection *selection, bool by_rank)
{
    return memo_key("phase sums", selection, by_rank);
}

static void keep(PhaseSums *sums, const Trace *trace, const Selection *selection, bool by_rank)
{
    Buffer bytes = {0};
    pass_sums(&(Stream){&bytes}, sums);
    memos_keep(&trace->cache->memos, key_of(selection, by_rank), bytes.at, bytes.count);
}

static PhaseSums join_lanes(Summing summing, const UsefulTracks *useful)
{
    const Ledgers *ledgers = summing.ledgers;
    PhaseSums sums = {.has_waits = summing.delays};
    for (size_t i = 0; i < ledgers->all.count; i++) {
        add_lane(&summing, &ledgers->all.at[i], &summing.of_ledger[i], &sums);
        sums.polls |= ledgers->all.at[i].polls;
    }
    count_idle_lanes(&summing, useful);
    add_losses(&summing, &sums);
    SORT_UNTIL_STOPPED(sums.all, by_loss, &summing, summing.work);
    dict_free(&summing.places);
    dict_free(&summing.sizes);
    return sums;
}

static PhaseSums sum_up(Summing summing, const UsefulTracks *useful, const UsefulTracks *lanes,
                        const Selection *selection)
{
    const Trace *trace = lanes->trace;
    Work *work = summing.work;
    const Waits *waits = lanes->hosts ? diagnosis_waits(trace, work) : NULL;
    Ledgers ledgers = ledgers_of(lanes, waits, selection, work);
    summing.ledgers = &ledgers;
    summing.of_ledger = NEW(LaneSums, ledgers.all.count);
    work_each(work, ledgers.all.count, sum_lane, &summing);
    Traffic traffic = waits ? traffic_of(&ledgers, work) : (Traffic){0};
    Delays delays = waits ? delays_of(&ledgers, &traffic, work) : (Delays){0};
    summing.delays = waits ? &delays : NULL;
    PhaseSums sums = join_lanes(summing, useful);
    /* The sums by rank cost little more now, so an index has them too. */
    if (trace->cache->memos.for_index && trace->ranks && !summing.by_rank) {
        summing.by_rank = true;
        PhaseSums by_rank = join_lanes(summing, useful);
        if (!work_stopped(work))
            keep(&by_rank, trace, selection, true);
        free(by_rank.all.at);
    }
    for (size_t i = 0; i < ledgers.all.count; i++)
        free(summing.of_ledger[i].at);
    free(summing.of_ledger);
    delays_free(&delays);
    if (waits)
        traffic_free(&traffic, &ledgers);
    ledgers_free(&ledgers);
    return sums;
}

static bool work_out(PhaseSums *sums, const Trace *trace, const Selection *selection, bool by_rank,
                     Work *work, Error *error)
{
    UsefulTracks useful;
    WorkCounters counters;
    bool known =
        useful_find(&useful, trace, selection, work, error) && ledgers_prepare(trace, work, error);
    UsefulTracks lanes = known ? lanes_with_bursts(&useful, selection) : (UsefulTracks){0};
    if (lanes.tracks.count) {
        bool counted = work_done_prepare(&counters, trace, work, &(Error){0});
        *sums = sum_up(
            (Summing){.counters = counted ? &counters : NULL, .work = work, .by_rank = by_rank},
            &useful, &lanes, selection);
    }
    useful_free(&lanes);
    useful_free(&useful);
    return known && work_finished(work, error);
}

bool phase_sums_of(PhaseSums *sums, const Trace *trace, const Selection *selection, bool by_rank,
                   Work *work, Error *error)
{
    *sums = (PhaseSums){0};
    Text kept = memos_find(&trace->cache->memos, key_of(selection, by_rank));
    if (kept.at) {
        pass_sums(&(Stream){.input = kept}, sums);
        return true;
    }
    if (!work_out(sums, trace, selection, by_rank, work, error))
        return false;
    keep(sums, trace, selection, by_rank);
    return true;
}
