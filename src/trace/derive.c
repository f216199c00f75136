#include "trace/derive.h"

#include "trace/activity.h"
#include "trace/events.h"
#include "trace/frames.h"
#include "trace/index.h"
#include "trace/merged.h"
#include "trace/phases.h"
#include "trace/sampling.h"
#include "trace/steps.h"

/* The label of value 0 names the time outside all others, unless it only names the event. */
static Name name_outside(const Trace *trace, const Type *events)
{
    Name label = trace_label(trace, events, 0);
    if (label && !text_is_folded(trace_text(trace, label), "End"))
        return label;
    Buffer text = {0};
    buffer_format(&text, "Outside %s", trace_text(trace, events->name).at);
    Name name = trace_cache_name(trace, label ? buffer_text(&text) : TEXT("Value 0"), ROLE_NONE);
    buffer_free(&text);
    return name;
}

TypeId derive_type(const Trace *trace, TypeId source, TypeKind kind)
{
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, id);
        if (type->origin == ORIGIN_EVENTS && type->source == source && type->kind == kind)
            return id;
    }
    const Type *events = trace_type(trace, source);
    Type made = type_new(kind, events->name);
    made.number = events->number;
    made.meaning = kind == KIND_COUNTER ? meaning_of_counter(events->meaning) : events->meaning;
    made.precision = events->precision;
    made.origin = ORIGIN_EVENTS;
    made.source = source;
    if (kind == KIND_STATE && events->meaning != MEANING_TEXT)
        made.gap = name_outside(trace, events);
    return trace_cache_type(trace, made);
}

TypeId derive_states(const Trace *trace, TypeId type)
{
    return trace_type(trace, type)->kind == KIND_STATE ? type
                                                       : derive_type(trace, type, KIND_STATE);
}

/* One type of states that is being made, on many lanes at once. */
typedef struct {
    TypeId type;
    pthread_mutex_t naming;
    Framer *framers;        /* by worker */
    Time *periods;          /* by lane, for sampled stacks; else NULL */
    Derivation *derivation; /* takes the tracks, unless they are made apart */
    TrackList apart;
} Framing;

static void framing_begin(Framing *framing, const Trace *trace, TypeId id, Work *work)
{
    const Type *type = trace_type(trace, id);
    *framing = (Framing){id, PTHREAD_MUTEX_INITIALIZER};
    framing->periods = type->origin == ORIGIN_SAMPLED_STACKS ? sampling_periods(trace, work) : NULL;
    framing->framers = frames_begin(trace, type, &framing->naming, work);
}

static Readiness framing_end(Framing *framing, Work *work)
{
    bool too_deep = false;
    for (size_t worker = 0; worker < work->jobs; worker++)
        too_deep |= framing->framers[worker].nest.too_deep;
    frames_end(framing->framers, work);
    free(framing->periods);
    return too_deep ? TRACKS_TOO_DEEP : TRACKS_MADE;
}

static void fill_track(const Framing *framing, Framer *framer, const Track *events, Track *states)
{
    if (events && framing->periods)
        sampling_read(framer, events, framing->periods[states->lane], states);
    else if (events)
        frames_read(framer, events, states);
}

static void frame_lane(void *context, size_t lane, size_t worker)
{
    Framing *framing = context;
    Framer *framer = &framing->framers[worker];
    const Type *type = trace_type(framer->trace, framing->type);
    const Track *events = events_track(framer->trace, (LaneId)lane, type->source);
    if (framer->trace->lanes.at[lane].dropped || (!events && !type->gap) ||
        work_stopped(framer->work))
        return;
    fill_track(framing, framer, events,
               derivation_add_track(framing->derivation, worker, (LaneId)lane, framing->type,
                                    FLAT_COLUMNS));
}

static Readiness make_states(Derivation *derivation, TypeId id, Work *work)
{
    const Trace *trace = derivation->trace;
    if (trace_type(trace, id)->origin == ORIGIN_MERGED)
        return merged_make(derivation, id, work) ? TRACKS_MADE : TRACKS_TOO_DEEP;
    Framing framing;
    framing_begin(&framing, trace, id, work);
    framing.derivation = derivation;
    work_begin(work, events_row_count(trace, trace_type(trace, id)->source));
    work_all(work, trace->lanes.count, frame_lane, &framing);
    return framing_end(&framing, work);
}

static void frame_apart(void *context, size_t item, size_t worker)
{
    Framing *framing = context;
    Framer *framer = &framing->framers[worker];
    Track *states = framing->apart.at[item];
    TypeId source = trace_type(framer->trace, framing->type)->source;
    fill_track(framing, framer, events_track(framer->trace, states->lane, source), states);
}

TrackList derive_apart(const Trace *trace, TypeId type, const Ids *lanes, Pool *pool, Work *work)
{
    Framing framing;
    framing_begin(&framing, trace, type, work);
    uint64_t rows = 0;
    EACH (lane, *lanes) {
        const Track *events = events_track(trace, *lane, trace_type(trace, type)->source);
        rows += events ? events->rows.count : 0;
        *PUSH(framing.apart) = track_new(pool, *lane, type, FLAT_COLUMNS, STATE_NAME);
    }
    work_begin(work, rows);
    work_all(work, lanes->count, frame_apart, &framing);
    if (framing_end(&framing, work) == TRACKS_TOO_DEEP)
        while (framing.apart.count)
            track_free(framing.apart.at[--framing.apart.count]);
    return framing.apart;
}

static bool is_missing(const Trace *trace, TypeId id)
{
    return trace_type(trace, id)->origin != ORIGIN_RECORDED &&
           cache_readiness(trace->cache, id) == TRACKS_MISSING;
}

/* Returns false if it was stopped. */
static bool make_missing(const Trace *trace, const TypeId *types, size_t count, Work *work)
{
    Derivation *derivation = derivation_begin(trace);
    Ids begun = {0}, counters = {0};
    for (const TypeId *id = types; count && id < types + count && !work_stopped(work); id++) {
        if (!is_missing(trace, *id))
            continue;
        const Type *type = trace_type(trace, *id);
        *PUSH(begun) = *id;
        cache_set_readiness(trace->cache, *id,
                            type->kind == KIND_STATE ? make_states(derivation, *id, work)
                                                     : TRACKS_MADE);
        if (type->origin == ORIGIN_SAMPLES)
            steps_from_samples(derivation, *id, work);
        else if (type->kind == KIND_COUNTER)
            *PUSH(counters) = *id;
    }
    if (counters.count)
        steps_from_events(derivation, &counters, NO_LANE, work);
    bool kept = derivation_end(derivation, work);
    for (size_t i = 0; !kept && i < begun.count; i++)
        cache_set_readiness(trace->cache, begun.at[i], TRACKS_MISSING);
    if (kept && trace->cache->indexed)
        index_all_tracks(trace, work);
    free(begun.at);
    free(counters.at);
    return !work_stopped(work);
}

static bool derive_plain(const Trace *trace, const TypeId *types, size_t count, Work *work,
                         Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (is_missing(trace, types[i]) && !make_missing(trace, types, count, work))
            return work_finished(work, error);
        if (cache_readiness(trace->cache, types[i]) == TRACKS_TOO_DEEP)
            return FAIL(error, ERROR_IO, "the states of '%.*s' nest deeper than the limit of %d",
                        SHOWN(trace_text(trace, trace_type(trace, types[i])->name)), DEPTH_LIMIT);
    }
    return true;
}

/* Ends the making of a type that is made from other derived ones. */
static bool keep(Derivation *derivation, TypeId id, Work *work, Error *error)
{
    const Trace *trace = derivation->trace;
    if (derivation_end(derivation, work))
        cache_set_readiness(trace->cache, id, TRACKS_MADE);
    if (trace->cache->indexed)
        index_all_tracks(trace, work);
    return work_finished(work, error);
}

static bool derive_activity(const Trace *trace, TypeId id, Work *work, Error *error)
{
    Ids layers = {0};
    EACH (layer, trace->activity.layers) {
        TypeId states = derive_states(trace, layer->type);
        *PUSH(layers) = states;
    }
    bool made = derive_plain(trace, layers.at, layers.count, work, error);
    if (made) {
        Derivation *derivation = derivation_begin(trace);
        activity_make(derivation, id, &layers, work);
        made = keep(derivation, id, work, error);
    }
    free(layers.at);
    return made;
}

static bool derive_phases(const Trace *trace, TypeId id, Work *work, Error *error)
{
    Ids needed = phases_need(trace);
    TypeId activity = trace->activity.type;
    bool made = (!activity || !is_missing(trace, activity) ||
                 derive_activity(trace, activity, work, error)) &&
                derive_plain(trace, needed.at, needed.count, work, error);
    free(needed.at);
    if (!made)
        return false;
    Derivation *derivation = derivation_begin(trace);
    phases_make(derivation, id, work);
    return keep(derivation, id, work, error);
}

bool derive_tracks(const Trace *trace, const TypeId *types, size_t count, Work *work, Error *error)
{
    for (const TypeId *id = types; count && id < types + count; id++) {
        Origin origin = is_missing(trace, *id) ? trace_type(trace, *id)->origin : ORIGIN_RECORDED;
        if ((origin == ORIGIN_ACTIVITY && !derive_activity(trace, *id, work, error)) ||
            (origin == ORIGIN_BURSTS && !derive_phases(trace, *id, work, error)))
            return false;
    }
    return derive_plain(trace, types, count, work, error);
}
