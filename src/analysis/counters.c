#include "analysis/counters.h"

#include "base/sort.h"
#include "trace/choice.h"
#include "trace/cursor.h"
#include "trace/index.h"

typedef struct {
    Dict ids;
    CounterTotals totals;
    char apart[64];
} Part;

typedef struct {
    const Trace *trace;
    const CounterQuestion *question;
    Work *work;
    uint32_t *counter_places, *state_places;
    Tally *tallies;
    Part parts[MOST_JOBS];
} Adding;

static inline CounterTotal *total_for(Part *part, const CounterTotal *key, Name counter)
{
    uint64_t words[] = {key->group, key->state};
    uint64_t *id = dict_put(&part->ids, counter, KEY(words));
    if (RARELY(!*id)) {
        *PUSH(part->totals) = (CounterTotal){
            .type = key->type, .state = key->state, .lane = key->lane, .group = key->group};
        *id = part->totals.count;
    }
    return &part->totals.at[*id - 1];
}

static inline Name owner_of(const Track *states, Time from, Time to, Cursor *cursor, Tally *tally)
{
    /* A reading that takes no time belongs to the state that ends there. */
    from -= from == to;
    Cut start = cursor_move(cursor, states, from), first = track_cut_after(states, from + 1, start);
    if (first.top != NO_ROW && state_end(states, first.top) >= to &&
        (first.row == states->rows.count || state_start(states, first.row) >= to))
        return state_name(states, first.top);
    tally_self(tally, states, start, track_cut_after(states, to, first));
    Name most = tally_most(tally);
    tally_clear(tally);
    return most;
}

static inline void add_level(Part *part, CounterTotal key, Name counter, double value, Time time)
{
    CounterTotal *total = total_for(part, &key, counter);
    total->count++;
    total->weighted += value * (double)time;
    total->time += time;
}

static inline void add_step(Adding *adding, size_t worker, CounterTotal key, const Track *track,
                            size_t row, const Track *states, Cursor *cursor)
{
    const Trace *trace = adding->trace;
    const Type *type = trace_type(trace, track->type);
    Window window = adding->question->selection->window;
    Time start = state_start(track, row), end = state_end(track, row),
         from = MAX(start, window.from), to = MIN(end, window.to);
    Name gap = states ? trace_type(trace, states->type)->gap : NO_NAME;
    Cell value = counter_value(type, track, row);
    if (type->meaning == MEANING_INCREASE) {
        key.state = states ? owner_of(states, from, to, cursor, &adding->tallies[worker]) : NO_NAME;
        key.state = key.state ? key.state : gap;
        CounterTotal *total = total_for(&adding->parts[worker], &key, type->name);
        Wide digits = cell_as_decimal(value).digits;
        total->count++;
        /* NOLINTNEXTLINE(*DivideZero): a step that the window cuts has a length */
        total->sum += to - from == end - start ? digits : digits * (to - from) / (end - start);
        total->time += to - from;
    } else if (!states) {
        add_level(&adding->parts[worker], key, type->name, cell_as_real(value), to - from);
    } else {
        Stretches walk = cursor_stretches(cursor, states, from, to);
        while (!work_stopped(adding->work) && stretches_next(&walk)) {
            key.state = walk.row == NO_ROW ? gap : stretches_name(&walk);
            add_level(&adding->parts[worker], key, type->name, cell_as_real(value),
                      walk.to - walk.from);
        }
    }
}

HOT static void add_lane(void *context, size_t item, size_t worker)
{
    Adding *adding = context;
    const CounterQuestion *question = adding->question;
    LaneId id = question->selection->lanes.at[item];
    const Lane *lane = &adding->trace->lanes.at[id];
    const Track *states = choice_track(adding->trace, id, adding->state_places);
    EACH (entry, *trace_lane_tracks(adding->trace, id)) {
        const Track *track = entry->track;
        if (!adding->counter_places[entry->type])
            continue;
        CounterTotal key = {.type = entry->type,
                            .lane = id,
                            .group = question->by_lane   ? lane->position
                                     : question->by_rank ? (uint32_t)lane->rank
                                                         : 0};
        Cut cut = track_cut(track, question->selection->window.from, 0);
        Cursor cursor = {0};
        size_t end = series_find(&track->rows, window_limit(question->selection->window));
        for (size_t row = MIN(cut.top, cut.row); row < end && !work_stopped(adding->work); row++)
            add_step(adding, worker, key, track, row, states, &cursor);
    }
}

static int by_group(const void *a, const void *b, void *trace)
{
    const CounterTotal *left = a, *right = b;
    int order = ORDER(left->group, right->group);
    order = order ? order
                  : text_compare(trace_text(trace, left->state), trace_text(trace, right->state));
    return order ? order : ORDER(left->type, right->type);
}

CounterTotals counters_total(const Trace *trace, const CounterQuestion *question, Work *work)
{
    Adding *adding = NEW(Adding, 1);
    *adding = (Adding){trace,
                       question,
                       work,
                       choice_places(trace, &question->counters),
                       choice_places(trace, &question->states),
                       tallies_new(trace, work->jobs)};
    work_each(work, question->selection->lanes.count, add_lane, adding);
    for (Part *part = adding->parts + 1; part < adding->parts + work->jobs; part++) {
        EACH (more, part->totals) {
            if (work_stopped(work))
                break;
            CounterTotal *total =
                total_for(adding->parts, more, trace_type(trace, more->type)->name);
            total->count += more->count;
            total->sum += more->sum;
            total->weighted += more->weighted;
            total->time += more->time;
        }
        free(part->totals.at);
        dict_free(&part->ids);
    }
    CounterTotals totals = adding->parts[0].totals;
    if (!SORT_UNTIL_STOPPED(totals, by_group, (void *)trace, work))
        totals.count = 0;
    dict_free(&adding->parts[0].ids);
    tallies_free(adding->tallies, work->jobs);
    free(adding->counter_places);
    free(adding->state_places);
    free(adding);
    return totals;
}

Cell counter_total_value(const Trace *trace, const CounterTotal *total)
{
    const Type *type = trace_type(trace, total->type);
    if (type->meaning == MEANING_INCREASE)
        return cell_decimal(total->sum, type->precision);
    return total->time ? cell_real(total->weighted / (double)total->time) : NO_CELL;
}
