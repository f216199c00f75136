#include "analysis/diagnosis/bookkeeping.h"

#include "analysis/diagnosis/pauses.h"
#include "trace/derive.h"
#include "trace/playback.h"
#include "trace/united.h"

typedef struct {
    Code code;
    uint64_t count;
    Time time;
    uint32_t phase; /* in Ledgers.phases, once all are joined */
} Share;

typedef ARRAY(Share) Shares;

typedef struct {
    Ledgers *ledgers;
    const TrackList *sources; /* of the bursts, for each ledger; an entry may be NULL */
    Shares *shares;           /* for each ledger: its own phases, which its bursts first name */
    Work *work;
} Reading;

bool ledgers_prepare(const Trace *trace, Work *work, Error *error)
{
    TypeId phases = trace_type_from(trace, ORIGIN_BURSTS);
    return derive_tracks(trace, &phases, phases != NO_TYPE, work, error);
}

static void read_bursts(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Reading *reading = context;
    const Track *track = reading->sources->at[item];
    /* Copies, since the neighbours in those arrays are other threads'. */
    Ledger own = reading->ledgers->all.at[item], *ledger = &own;
    Shares own_shares = {0}, *shares = &own_shares;
    Window window = reading->ledgers->window;
    if (!track)
        return;
    Dict places = {0};
    Playback playback;
    playback_begin(&playback, track, window.from);
    RESERVE(ledger->bursts, series_find(&track->rows, window.to) - playback.next + 1);
    bool has_sites = trace_type(reading->ledgers->trace, track->type)->detail == DETAIL_SITE;
    while (playback.now < window.to && !work_stopped(reading->work)) {
        Time from = playback.now;
        Playing state = playback_step(&playback, window.to);
        if (!state.name)
            continue;
        Stretch time = {from, playback.now, ledger->computing};
        Code code = {state.name, has_sites ? state.detail : 0};
        uint64_t key = (uint64_t)code.site << 32 | code.name;
        uint64_t *place = dict_get(&places, 0, KEY(key));
        if (!*place) {
            *PUSH(*shares) = (Share){.code = code};
            *place = shares->count;
        }
        shares->at[*place - 1].count++;
        shares->at[*place - 1].time += stretch_length(time);
        ledger->computing += stretch_length(time);
        *PUSH(ledger->bursts) = (Burst){time, (uint32_t)*place - 1};
    }
    playback_end(&playback);
    dict_free(&places);
    reading->ledgers->all.at[item] = own;
    reading->shares[item] = own_shares;
}

static uint32_t add_share(Ledgers *ledgers, Dict *places, const Share *share, LaneId lane)
{
    uint64_t *place = dict_put(places, 0, KEY(share->code));
    if (!*place) {
        *PUSH(ledgers->phases) = (Phase){.code = share->code};
        *place = ledgers->phases.count;
    }
    Phase *phase = &ledgers->phases.at[*place - 1];
    phase->count += share->count;
    phase->total += share->time;
    phase->lanes++;
    phase->most_count = MAX(phase->most_count, share->count);
    phase->busiest = share->time > phase->most_time ? lane : phase->busiest;
    phase->most_time = MAX(phase->most_time, share->time);
    return (uint32_t)*place - 1;
}

static void renumber_bursts(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Reading *reading = context;
    Share *shares = reading->shares[item].at;
    EACH (burst, reading->ledgers->all.at[item].bursts)
        burst->phase = shares[burst->phase].phase;
    free(shares);
}

static void join_phases(Reading *reading)
{
    Ledgers *ledgers = reading->ledgers;
    Dict places = {0};
    EACH (ledger, ledgers->all)
        EACH (share, reading->shares[ledger - ledgers->all.at])
            share->phase = add_share(ledgers, &places, share, ledger->lane);
    dict_free(&places);
    work_all(reading->work, ledgers->all.count, renumber_bursts, reading);
}

/* Returns the track of bursts for each ledger. The caller frees the list. */
static TrackList add_ledgers(Ledgers *ledgers, const UsefulTracks *useful, const Waits *waits,
                             const Selection *selection)
{
    const Trace *trace = ledgers->trace;
    TypeId phases = trace_type_from(trace, ORIGIN_BURSTS);
    Track **judged = NEW(Track *, trace->lanes.count);
    EACH (track, useful->tracks)
        judged[(*track)->lane] = *track;
    TrackList sources = {0};
    Dict led = {0};
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        Track *bursts = phases == NO_TYPE ? NULL : trace_track(trace, *id, phases);
        if (!judged[*id] && (!waits || lane->device || (!bursts && !waits->calls[*id])))
            continue;
        /* Its calls are offloaded; see offloaded.h. */
        if (lane->duty == DUTY_HELPER && lane->rank != NO_RANK &&
            dict_find(&led, 0, KEY(lane->rank)))
            continue;
        bool leads =
            lane->rank == NO_RANK || lane->device || !(*dict_put(&led, 0, KEY(lane->rank)))++;
        *PUSH(ledgers->all) =
            (Ledger){.lane = *id,
                     .selected = judged[*id] || (selection->has[*id] && waits->calls[*id]),
                     .leads = leads};
        ledgers->places[*id] = (uint32_t)ledgers->all.count;
        /* A device's united streams have only its kernels. */
        *PUSH(sources) = united_is(judged[*id]) ? judged[*id] : bursts;
    }
    dict_free(&led);
    free((void *)judged);
    return sources;
}

Ledgers ledgers_of(const UsefulTracks *useful, const Waits *waits, const Selection *selection,
                   Work *work)
{
    const Trace *trace = useful->trace;
    Ledgers ledgers = {
        .trace = trace, .window = selection->window, .places = NEW(uint32_t, trace->lanes.count)};
    TrackList sources = add_ledgers(&ledgers, useful, waits, selection);
    Reading reading = {&ledgers, &sources, NEW(Shares, sources.count), work};
    work_each(work, sources.count, read_bursts, &reading);
    join_phases(&reading);
    free(reading.shares);
    free((void *)sources.at);
    if (!work_stopped(work))
        pauses_add(&ledgers, useful, waits, work);
    return ledgers;
}

void ledgers_free(Ledgers *ledgers)
{
    EACH (ledger, ledgers->all) {
        free(ledger->bursts.at);
        free(ledger->pauses.at);
    }
    free(ledgers->all.at);
    free(ledgers->places);
    free(ledgers->phases.at);
}
