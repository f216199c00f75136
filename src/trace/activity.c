#include "trace/activity.h"

#include "trace/events.h"
#include "trace/innermost.h"
#include "trace/work_tracks.h"

typedef struct {
    Time from, to;
    Name name;
    uint32_t cpu;
} Stretch;

typedef struct {
    Time time, length;
    size_t kind; /* in ActivityPlan.hidden */
} Telling;

typedef ARRAY(Telling) Tellings;

typedef struct {
    InnermostWalk walk;
    const Layer *layer; /* NULL if only the calls count */
} LayerWalk;

/* One lane, while its activity is made. */
typedef struct {
    const Trace *trace;
    Work *work;
    Track *track;
    ARRAY(LayerWalk) walks;
    Tellings tellings;
    ARRAY(Stretch) stretches; /* that are not yet in the track, since a telling may change them */
    Window life;              /* in which the plan's `rest` holds */
} Making;

typedef struct {
    Derivation *derivation;
    TypeId type;
    const Ids *layers;
    Work *work;
    uint8_t *tells; /* by list of event types: whether it has one that the plan's `hidden` needs */
} Plan;

static uint8_t *find_telling_lists(const Trace *trace)
{
    uint8_t *tells = NEW(uint8_t, trace->lists.count);
    for (size_t id = 0; id < trace->lists.count; id++)
        for (size_t i = 0; i < trace->lists.at[id].count; i++)
            EACH (hidden, trace->activity.hidden) {
                TypeId type = trace->lists.at[id].at[i] / 2;
                tells[id] |= type == hidden->type || (hidden->outside && type == hidden->count);
            }
    return tells;
}

/* `began` has, for each kind of hidden time, when its `count` was last 0. */
static void note_telling(Making *making, const Events *events, Time time, Time *began)
{
    const Trace *trace = making->trace;
    Quantity told = {.value = {events_number(events), 0}, .dimension = DIMENSION_TIME};
    for (size_t kind = 0; kind < trace->activity.hidden.count; kind++) {
        const HiddenTime *hidden = &trace->activity.hidden.at[kind];
        if (events->type == hidden->count && !events->value)
            began[kind] = time;
        if (events->type != hidden->type)
            continue;
        Time length = MAX(trace_time(trace, told), 0);
        if (hidden->outside)
            length = began[kind] < 0 ? 0 : time - began[kind] - length;
        *PUSH(making->tellings) = (Telling){time, length, kind};
    }
}

static void find_tellings(Making *making, const Track *track, const uint8_t *tells)
{
    size_t kinds = making->trace->activity.hidden.count;
    Time *began = memset(NEW_RAW(Time, kinds + 1), 0xff, kinds * sizeof *began);
    int64_t shapes[BLOCK_ROWS];
    for (size_t row = 0; kinds && row < track->rows.count && work_step(making->work, row); row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, EVENT_SHAPE, shapes);
        if (!tells[shapes[row % BLOCK_ROWS]])
            continue;
        for (Events events = events_of(making->trace, track, row); events_next(&events);)
            note_telling(making, &events, series_get(&track->rows, row, EVENT_TIME), began);
    }
    free(began);
}

static bool has_rest(const Making *making)
{
    const ActivityPlan *plan = &making->trace->activity;
    if (!plan->rest || making->trace->lanes.at[making->track->lane].device)
        return false;
    bool hides = false;
    EACH (hidden, plan->hidden)
        hides |= hidden->part_of == plan->rest;
    EACH (telling, making->tellings)
        if (plan->hidden.at[telling->kind].part_of == plan->rest)
            return true;
    return !hides;
}

static void read_events(Making *making, const uint8_t *tells)
{
    const Track *track = events_track(making->trace, making->track->lane, NO_TYPE);
    if (!track || !track->rows.count)
        return;
    find_tellings(making, track, tells);
    if (!has_rest(making))
        return;
    /* A part of a run lacks the events outside it. */
    const Trace *trace = making->trace;
    bool hides = trace->activity.hidden.count;
    bool lacks_start = !hides && (trace->coverage.cut_before || trace->kept.from > trace->start),
         lacks_end = !hides && (trace->coverage.cut_after || trace->kept.to < trace->end);
    making->life = (Window){lacks_start ? trace->start : series_get(&track->rows, 0, EVENT_TIME),
                            lacks_end ? trace->end
                                      : series_get(&track->rows, track->rows.count - 1, EVENT_TIME),
                            false};
}

static Stretch stretch_of_rest(const Making *making, Time from, Time to)
{
    Window life = making->life;
    if (from < life.from)
        return (Stretch){.from = from, .to = MIN(to, life.from)};
    if (from >= life.to)
        return (Stretch){.from = from, .to = to};
    return (Stretch){.from = from, .to = MIN(to, life.to), .name = making->trace->activity.rest};
}

/* What the lane does from this time on, until that changes or `to` comes. */
static Stretch stretch_at(Making *making, Time from, Time to)
{
    const Trace *trace = making->trace;
    EACH (each, making->walks) {
        InnermostWalk *walk = &each->walk;
        while (walk->to <= from && innermost_next(walk)) {
        }
        to = MIN(to, walk->to);
        const Type *type = trace_type(trace, walk->track->type);
        Name name = innermost_name(walk);
        if (!name || name == type->gap || (!each->layer && trace_role(trace, name) < ROLE_MPI))
            continue;
        int64_t cpu = type->detail == DETAIL_CPU
                          ? series_get(&walk->track->rows, walk->row, STATE_DETAIL)
                          : 0;
        bool replaced = each->layer && each->layer->name && !trace_role(trace, name);
        return (Stretch){from, to, replaced ? each->layer->name : name, (uint32_t)cpu};
    }
    return stretch_of_rest(making, from, to);
}

/* Gives the telling's length its name, going back from its time but not before `earliest`. */
static void reveal(Making *making, const Telling *telling, Time earliest)
{
    const HiddenTime *hidden = &making->trace->activity.hidden.at[telling->kind];
    Time left = telling->length;
    for (size_t i = making->stretches.count; i-- && left > 0;) {
        Stretch stretch = making->stretches.at[i];
        if (stretch.from < earliest)
            return;
        if (hidden->part_of ? stretch.name != hidden->part_of
                            : trace_role(making->trace, stretch.name) != ROLE_COMPUTE)
            continue;
        if (stretch.to - stretch.from > left) {
            PUSH(making->stretches);
            Stretch *at = &making->stretches.at[i++];
            memmove(at + 1, at, (making->stretches.count - i) * sizeof *at);
            at[0].to = at[1].from = stretch.to - left;
        }
        making->stretches.at[i].name = hidden->name;
        left -= stretch.to - stretch.from;
    }
}

static void store_stretches(Making *making)
{
    EACH (stretch, making->stretches) {
        int64_t values[FLAT_COLUMNS] = {[STATE_START] = stretch->from,
                                        [STATE_SPAN] = stretch->to - stretch->from,
                                        [STATE_NAME] = stretch->name,
                                        [STATE_DETAIL] = stretch->cpu};
        series_add(&making->track->rows, values, FLAT_COLUMNS, TEXT(""));
    }
    making->stretches.count = 0;
}

static void overlay(Making *making)
{
    const Trace *trace = making->trace;
    /* By kind. A telling covers only the time since the last of its kind. */
    Time *told = NEW(Time, trace->activity.hidden.count);
    size_t next = 0;
    for (Time now = trace->start; now < trace->end && !work_stopped(making->work);) {
        bool tells = next < making->tellings.count;
        Time to = tells ? making->tellings.at[next].time : trace->end;
        if (to > now) {
            Stretch stretch = stretch_at(making, now, to);
            now = stretch.to;
            if (stretch.name)
                *PUSH(making->stretches) = stretch;
        }
        for (; next < making->tellings.count && making->tellings.at[next].time <= now; next++) {
            const Telling *telling = &making->tellings.at[next];
            reveal(making, telling, told[telling->kind]);
            told[telling->kind] = telling->time;
        }
        if (!tells)
            store_stretches(making);
    }
    store_stretches(making);
    series_seal(&making->track->rows);
    free(told);
}

bool activity_has_layer(const Trace *trace, TypeId type)
{
    EACH (layer, trace->activity.layers)
        if (layer->type == type)
            return true;
    return false;
}

/* A process that only holds its threads, or a lane of counters, does nothing and is not idle. */
static bool can_act(const Trace *trace, const Lane *lane)
{
    EACH (entry, lane->tracks)
        if (trace->activity.pools_threads ? activity_has_layer(trace, entry->type)
                                          : trace_type(trace, entry->type)->kind == KIND_STATE)
            return !lane->dropped;
    return false;
}

static void add_walk(Making *making, const Track *track, const Layer *layer)
{
    const Trace *trace = making->trace;
    making->track->trimmed_roles |= track ? track->trimmed_roles : 0;
    if (track && track->rows.count)
        *PUSH(making->walks) =
            (LayerWalk){innermost_walk(track, trace->start, trace->end, 0), layer};
}

static void add_layers(Making *making, const Ids *types, LaneId lane, bool pooled)
{
    const Trace *trace = making->trace;
    for (size_t i = 0; i < types->count; i++) {
        const Layer *layer = &trace->activity.layers.at[i];
        if (layer->is_pooled == pooled && (!layer->devices_only || trace->lanes.at[lane].device))
            add_walk(making, trace_track(trace, lane, types->at[i]), layer);
    }
}

static bool helps(const Lane *helper, const Lane *lane)
{
    return helper->duty == DUTY_HELPER && !helper->device && helper->rank == lane->rank &&
           helper->parent == lane->parent;
}

void activity_widen(Window *window, const Track *track)
{
    if (!track->rows.count)
        return;
    size_t last = track->rows.count - 1;
    while (state_parent(track, last) != NO_ROW)
        last = state_parent(track, last);
    window->from = MIN(window->from, state_start(track, 0));
    window->to = MAX(window->to, state_end(track, last));
}

static void set_life_by_states(Making *making)
{
    const Trace *trace = making->trace;
    Window life = {trace->end, trace->start, false};
    EACH (each, making->walks)
        activity_widen(&life, each->walk.track);
    making->life = life;
}

static void pool_threads(Making *making, const Ids *types, LaneId id)
{
    const Trace *trace = making->trace;
    const Lane *lane = &trace->lanes.at[id];
    bool leads = !lane->device && lane->duty != DUTY_HELPER;
    LaneId end = id + 1;
    while (leads && end < trace->lanes.count && helps(&trace->lanes.at[end], lane))
        end++;
    add_walk(making, lane->device ? NULL : mpi_track(trace, id), NULL);
    for (LaneId thread = id; thread < end; thread++)
        add_layers(making, types, thread, true);
    for (LaneId thread = id + 1; thread < end; thread++)
        add_walk(making, mpi_track(trace, thread), NULL);
    add_layers(making, types, id, false);
    if (leads)
        set_life_by_states(making);
}

static void make_lane(void *context, size_t lane, size_t worker)
{
    const Plan *plan = context;
    const Trace *trace = plan->derivation->trace;
    if (!can_act(trace, &trace->lanes.at[lane]) || work_stopped(plan->work))
        return;
    Making making = {.trace = trace,
                     .work = plan->work,
                     .track = derivation_add_track(plan->derivation, worker, (LaneId)lane,
                                                   plan->type, FLAT_COLUMNS)};
    if (trace->activity.pools_threads) {
        pool_threads(&making, plan->layers, (LaneId)lane);
    } else {
        add_layers(&making, plan->layers, (LaneId)lane, false);
        read_events(&making, plan->tells);
    }
    /* A cut marks the recorded states, which need not be a layer. */
    EACH (entry, trace->lanes.at[lane].tracks)
        making.track->trimmed_roles |= trace->trimmed ? 0 : entry->track->trimmed_roles;
    overlay(&making);
    free(making.walks.at);
    free(making.tellings.at);
    free(making.stretches.at);
}

void activity_make(Derivation *derivation, TypeId type, const Ids *layers, Work *work)
{
    const Trace *trace = derivation->trace;
    Plan plan = {derivation, type, layers, work, find_telling_lists(trace)};
    work_begin(work, events_row_count(trace, NO_TYPE));
    work_all(work, trace->lanes.count, make_lane, &plan);
    free(plan.tells);
}

uint64_t activity_hidden_calls(const Trace *trace, LaneId lane, Time time)
{
    enum { MOST_ROWS = 16 };
    const Track *track = trace->activity.hidden.count ? events_track(trace, lane, NO_TYPE) : NULL;
    size_t first = track ? series_find(&track->rows, time) : 0;
    for (size_t row = first; track && row < MIN(first + MOST_ROWS, track->rows.count); row++)
        for (Events events = events_of(trace, track, row); events_next(&events);)
            EACH (hidden, trace->activity.hidden)
                if (events.type == hidden->count && events.value)
                    return events.value;
    return 0;
}
