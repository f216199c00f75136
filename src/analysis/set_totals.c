#include "analysis/set_totals.h"

#include "analysis/counter_value.h"
#include "analysis/set_digest.h"
#include "trace/events.h"
#include "trace/overlap.h"
#include "trace/set_clock.h"
#include "trace/state_rows.h"

typedef struct {
    Time end;
    Name name;
} OpenState;

/* Bundles are moved to the totals when there are this many, which bounds their memory. */
enum { MOST_BUNDLES = 1024 };

struct SetWorker {
    SetClock clock;
    ARRAY(Bundle) bundles;
    ARRAY(BundleSum) sums; /* for each bundle, one for each counter */
    Dict ids;              /* of the bundles, from 1 */
    ARRAY(OpenState) open;
    char apart[THREADS_APART];
};

/* One lane's pass. */
typedef struct {
    const SetTotals *set;
    struct SetWorker *own;
    CounterTotal key;
    Subtotals *totals;
    const CounterParts *parts; /* if not NULL, these take the place of the states and totals */
    size_t part;
    Buffer *made; /* if not NULL, digests are made instead, of which the last begins at `open` */
    size_t open;
    /* The present reading */
    Time from, to;
    uint64_t has, negative, all_bits;
    uint64_t values[MOST_SET_COUNTERS];
    /* The states. Those from `next` on begin after the last reading did. */
    const Track *states;
    size_t next;
    StateRows rows;
    TrackCursor cursor;
    Tally *tally;
} Pass;

SetTotals set_totals_new(const Trace *trace, Window window, Work *work)
{
    return (SetTotals){trace,
                       work,
                       window,
                       .all = set_digest_counters(trace),
                       .places = NEW(uint8_t, trace->types.count),
                       .shapes = events_shapes_with(trace, MEANING_BIT(MEANING_INCREASE) |
                                                               MEANING_BIT(MEANING_COUNTER_SET)),
                       .meanings = events_meanings(trace),
                       .workers = NEW(struct SetWorker, work->jobs)};
}

bool set_totals_want(SetTotals *set, const Ids *counters, uint16_t formula)
{
    size_t more = 0;
    EACH (id, *counters) {
        const Type *type = trace_type(set->trace, *id);
        if (type->origin != ORIGIN_EVENTS || set->meanings[type->source] != MEANING_INCREASE)
            return false;
        more += !set->places[type->source];
    }
    if (set->counters.count + more > MOST_SET_COUNTERS)
        return false;
    uint64_t needs = 0;
    EACH (id, *counters) {
        uint8_t *place = &set->places[trace_type(set->trace, *id)->source];
        if (!*place) {
            *PUSH(set->counters) = *id;
            *place = (uint8_t)set->counters.count;
        }
        needs |= (uint64_t)1 << (*place - 1);
    }
    for (size_t i = 0; i < counters->count; i++)
        *PUSH(set->wanted) =
            (SetTotal){set->places[trace_type(set->trace, counters->at[i])->source] - 1U, needs,
                       formula, (uint16_t)(formula ? i + 1 : 0)};
    return true;
}

static void move_part(const Pass *pass, const Bundle *bundle, const SetTotal *wanted,
                      BundleSum part)
{
    const SetTotals *set = pass->set;
    TypeId type = set->counters.at[wanted->place];
    if (!pass->parts) {
        counter_sums_add((void *)set->trace, pass->totals,
                         &(CounterTotal){type, bundle->state, pass->key.lane, wanted->formula,
                                         wanted->operand, pass->key.group, bundle->count,
                                         part.impossible, part.sum, .time = bundle->time});
        return;
    }
    CounterAmount *amount = pass->parts->amounts + bundle->state +
                            (size_t)(wanted - set->wanted.at) * pass->parts->row_length;
    amount->sum += cell_as_real(cell_decimal(part.sum, trace_type(set->trace, type)->precision));
    amount->time += (double)bundle->time;
    amount->misread |= part.impossible > 0;
}

static Digest *open_digest(const Pass *pass)
{
    return (Digest *)(void *)(pass->made->at + pass->open);
}

static void add_to_digest(const Pass *pass, const Bundle *bundle, const BundleSum *sums)
{
    open_digest(pass)->bundles++;
    buffer_add(pass->made, KEY(*bundle));
    buffer_add(pass->made, (Text){(const char *)sums, pass->set->counters.count * sizeof *sums});
}

static void move_bundles(Pass *pass)
{
    const SetTotals *set = pass->set;
    struct SetWorker *own = pass->own;
    const BundleSum *sums = own->sums.at;
    EACH (bundle, own->bundles) {
        if (pass->made)
            add_to_digest(pass, bundle, sums);
        EACH (wanted, set->wanted)
            if ((bundle->has & wanted->needs) == wanted->needs)
                move_part(pass, bundle, wanted, sums[wanted->place]);
        sums += set->counters.count;
    }
    own->bundles.count = own->sums.count = 0;
    dict_free(&own->ids);
}

static inline size_t find_bundle(Pass *pass, Name state)
{
    struct SetWorker *own = pass->own;
    if (own->bundles.count && LAST(own->bundles).state == state &&
        LAST(own->bundles).has == pass->has)
        return own->bundles.count - 1;
    const uint64_t *known = dict_find(&own->ids, state, KEY(pass->has));
    if (!RARELY(!known))
        return *known - 1;
    if (own->bundles.count == MOST_BUNDLES)
        move_bundles(pass);
    *PUSH(own->bundles) = (Bundle){state, pass->has};
    for (size_t i = 0; i < pass->set->counters.count; i++)
        *PUSH(own->sums) = (BundleSum){0};
    *dict_put(&own->ids, state, KEY(pass->has)) = own->bundles.count;
    return own->bundles.count - 1;
}

/* INT64_MAX after the last state. */
static inline Time next_start(Pass *pass)
{
    return pass->next == pass->states->rows.count
               ? INT64_MAX
               : pass->rows.columns[STATE_START][state_rows_seek(&pass->rows, pass->next)];
}

/* Counters are mostly read where a state begins or ends, so that one state has the whole interval.
 * That is found by keeping up with the states, and anything else by the general way. */
static inline Name find_owner(Pass *pass, Time from, Time to)
{
    struct SetWorker *own = pass->own;
    if (from == to)
        return counter_sums_owner(pass->states, from, to, &pass->cursor, pass->tally);
    while (own->open.count && LAST(own->open).end <= from)
        own->open.count--;
    Time start;
    for (; (start = next_start(pass)) <= from; pass->next++) {
        size_t slot = pass->next % BLOCK_ROWS;
        Time end = start + pass->rows.columns[STATE_SPAN][slot];
        if (end > from)
            *PUSH(own->open) = (OpenState){end, (Name)pass->rows.columns[STATE_NAME][slot]};
    }
    if (start < to || (own->open.count && LAST(own->open).end < to))
        return counter_sums_owner(pass->states, from, to, &pass->cursor, pass->tally);
    return own->open.count ? LAST(own->open).name
                           : trace_type(pass->set->trace, pass->states->type)->gap;
}

/* Gives so long a stretch of the present reading to a state or a part. */
static inline void add_stretch(Pass *pass, Name owner, Time length)
{
    size_t id = find_bundle(pass, owner);
    pass->own->bundles.at[id].count++;
    pass->own->bundles.at[id].time += length;
    BundleSum *sums = pass->own->sums.at + id * pass->set->counters.count;
    Time whole = pass->to - pass->from;
    const Trace *trace = pass->set->trace;
    bool plain =
        length == whole && !pass->negative && counter_is_possible(trace, pass->all_bits, whole);
    for (uint64_t left = pass->has; plain && left; left &= left - 1)
        sums[__builtin_ctzll(left)].sum += pass->values[__builtin_ctzll(left)];
    for (uint64_t left = plain ? 0 : pass->has; left; left &= left - 1) {
        int place = __builtin_ctzll(left);
        uint64_t bits = pass->values[place];
        Wide value = pass->negative >> place & 1 ? (Wide)(int64_t)bits : (Wide)bits;
        sums[place].sum += counter_share(value, length, whole);
        sums[place].impossible += !counter_is_possible(trace, value, whole);
    }
}

static inline void end_reading(Pass *pass)
{
    Window window = pass->set->window;
    const CounterParts *parts = pass->parts;
    if (pass->has && window_overlaps(window, pass->from, pass->to)) {
        Time from = MAX(pass->from, window.from), to = MIN(pass->to, window.to);
        do {
            pass->part = parts ? counter_part_at(parts->edges, parts->count, pass->part, from) : 0;
            Time until = parts ? MIN(to, parts->edges[pass->part + 1]) : to;
            add_stretch(pass, pass->states ? find_owner(pass, from, to) : (Name)pass->part,
                        until - from);
            from = until;
        } while (from < to);
    }
    pass->has = pass->negative = pass->all_bits = 0;
}

/* The first row of the last instant before the window that has a reading, or else row 0. */
static size_t first_row(const SetTotals *set, const Track *track)
{
    for (size_t row = series_find(&track->rows, set->window.from);
         row-- && !work_stopped(set->work);)
        if (set->shapes[series_get(&track->rows, row, EVENT_SHAPE)])
            return series_find(&track->rows, series_get(&track->rows, row, EVENT_TIME));
    return 0;
}

/* Returns false if it has come to the end of the window, or was stopped. */
HOT static bool read_rows(Pass *pass, const Track *track, size_t row, size_t end)
{
    const SetTotals *set = pass->set;
    SetClock clock = pass->own->clock;
    uint64_t reading = 0;
    EventRows rows = {track};
    for (; row < end && clock.since < window_limit(set->window) && !work_stopped(set->work);
         row++) {
        size_t slot = event_rows_seek(&rows, row);
        if (!set->shapes[rows.shapes[slot]])
            continue;
        for (Events events =
                 events_in(set->trace, rows.shapes[slot], event_rows_bytes(&rows, slot));
             events_next(&events);) {
            set_clock_see(&clock, set->meanings[events.type], events.type, rows.times[slot]);
            size_t place = set->places[events.type];
            if (!place--)
                continue;
            if (clock.reading != reading) {
                end_reading(pass);
                reading = clock.reading;
                pass->from = clock.since;
                pass->to = clock.time;
            }
            pass->has |= (uint64_t)1 << place;
            pass->negative |= (uint64_t)events.negative << place;
            pass->all_bits |= pass->values[place] = events.value;
        }
    }
    end_reading(pass);
    pass->own->clock = clock;
    return row == end;
}

/* Whether all its readings fall in one part of the window, which becomes the present one. */
static bool is_inside_part(Pass *pass, const Digest *digest)
{
    const CounterParts *parts = pass->parts;
    if (digest->from < pass->set->window.from || digest->to >= pass->set->window.to)
        return false;
    pass->part = parts ? counter_part_at(parts->edges, parts->count, pass->part, digest->from) : 0;
    return !parts || digest->to < parts->edges[pass->part + 1];
}

static void add_bundle(Pass *pass, const Bundle *bundle)
{
    const SetTotals *set = pass->set;
    const BundleSum *more = (const void *)(bundle + 1);
    for (size_t i = 0; i < set->all.count; i++) {
        size_t place = set->places[trace_type(set->trace, set->all.at[i])->source];
        pass->has |= place ? (bundle->has >> i & 1) << (place - 1) : 0;
    }
    if (!pass->has)
        return;
    size_t id = find_bundle(pass, (Name)pass->part);
    pass->own->bundles.at[id].count += bundle->count;
    pass->own->bundles.at[id].time += bundle->time;
    BundleSum *sums = pass->own->sums.at + id * set->counters.count;
    for (size_t i = 0; i < set->all.count; i++) {
        size_t place = set->places[trace_type(set->trace, set->all.at[i])->source];
        if (place--) {
            sums[place].sum += more[i].sum;
            sums[place].impossible += more[i].impossible;
        }
    }
    pass->has = 0;
}

static void read_with_digests(Pass *pass, const Track *track)
{
    const SetTotals *set = pass->set;
    size_t row = first_row(set, track);
    Digests digests =
        pass->states ? (Digests){0} : set_digest_find(set->trace, track->lane, set->all.count, row);
    for (; digests.at; set_digest_next(&digests)) {
        if (!read_rows(pass, track, row, digests.first_row))
            return;
        row = digests.first_row;
        if (!is_inside_part(pass, digests.at))
            continue;
        for (size_t i = 0; i < digests.at->bundles; i++)
            add_bundle(pass, set_digest_bundle(&digests, i));
        pass->own->clock.time = digests.at->clock;
        row = digests.at->end_row;
    }
    read_rows(pass, track, row, track->rows.count);
}

static void start_states(Pass *pass)
{
    const Track *states = pass->states;
    TrackPoint point = track_point(states, pass->set->window.from, 0);
    RowList stack = overlap_stack(states, point.top);
    pass->own->open.count = 0;
    EACH (row, stack)
        *PUSH(pass->own->open) = (OpenState){state_end(states, *row), state_name(states, *row)};
    free(stack.at);
    pass->next = point.row;
    state_rows_start(&pass->rows, states, STATE_NAME);
}

static void run_pass(Pass *pass)
{
    const SetTotals *set = pass->set;
    const Track *track = events_track(set->trace, pass->key.lane, NO_TYPE);
    if (!track || !set->counters.count)
        return;
    set_clock_start(&pass->own->clock, set->trace);
    if (pass->states)
        start_states(pass);
    read_with_digests(pass, track);
    move_bundles(pass);
}

void set_totals_add_lane(SetTotals *set, size_t worker, CounterTotal key, const Track *states,
                         Tally *tally, Subtotals *totals)
{
    run_pass(&(Pass){set, &set->workers[worker], key, totals, .states = states, .tally = tally});
}

void set_totals_add_parts(SetTotals *set, size_t worker, LaneId lane, const CounterParts *parts)
{
    run_pass(&(Pass){set, &set->workers[worker], {.lane = lane}, .parts = parts});
}

typedef struct {
    SetTotals set;
    Buffer *of_lane;
} Digesting;

static void digest_lane(void *context, size_t lane, size_t worker)
{
    Digesting *digesting = context;
    const SetTotals *set = &digesting->set;
    const Track *track = events_track(set->trace, (LaneId)lane, NO_TYPE);
    Pass pass = {set, &set->workers[worker], .made = &digesting->of_lane[lane]};
    SetClock *clock = &pass.own->clock;
    set_clock_start(clock, set->trace);
    for (size_t row = 0, end; track && row + DIGEST_ROWS < track->rows.count; row = end) {
        const Series *rows = &track->rows;
        Time from = MIN(clock->time, series_get(rows, row, EVENT_TIME)),
             to = series_get(rows, row + DIGEST_ROWS, EVENT_TIME);
        end = series_find_near(rows, to + 1, row + DIGEST_ROWS);
        pass.open = pass.made->count;
        buffer_add(pass.made, KEY(((Digest){end, 0, from, to})));
        read_rows(&pass, track, row, end);
        move_bundles(&pass);
        open_digest(&pass)->clock = clock->time;
    }
}

void set_totals_prepare(const Trace *trace, Work *work)
{
    Digesting digesting = {set_totals_new(trace, (Window){-TIME_LIMIT, TIME_LIMIT, true}, work),
                           NEW(Buffer, trace->lanes.count)};
    SetTotals *set = &digesting.set;
    if (set->all.count && set_totals_want(set, &set->all, 0)) {
        set->wanted.count = 0;
        work_each(work, trace->lanes.count, digest_lane, &digesting);
    }
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        if (work_stopped(work))
            buffer_free(&digesting.of_lane[lane]);
        else
            set_digest_keep(trace, lane, &digesting.of_lane[lane]);
    free(digesting.of_lane);
    set_totals_free(set);
}

void set_totals_free(SetTotals *set)
{
    for (struct SetWorker *own = set->workers; own < set->workers + set->work->jobs; own++) {
        set_clock_free(&own->clock);
        free(own->bundles.at);
        free(own->sums.at);
        free(own->open.at);
    }
    void *arrays[] = {set->workers, set->counters.at, set->wanted.at, set->all.at,
                      set->places,  set->shapes,      set->meanings};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
}
