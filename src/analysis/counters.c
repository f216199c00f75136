#include "analysis/counters.h"

#include "analysis/split.h"
#include "base/aggregator.h"
#include "trace/choice.h"
#include "trace/cursor.h"
#include "trace/index.h"
#include "trace/overlap.h"

typedef struct {
    const Trace *trace;
    const CounterQuestion *question;
    Work *work;
    uint32_t *counter_places, *state_places;
    Tally *tallies;
    Aggregator totals;
} Adding;

/* It goes by the counter's name, since several types may share one. */
static inline CounterTotal *total_for(Subtotals *totals, const CounterTotal *key, Name counter)
{
    uint64_t words[] = {key->group, key->state};
    bool is_new;
    CounterTotal *total = subtotals_row(totals, counter, KEY(words), &is_new);
    if (is_new)
        *total = (CounterTotal){
            .type = key->type, .state = key->state, .lane = key->lane, .group = key->group};
    return total;
}

static void merge_total(void *context, Subtotals *into, const void *row)
{
    const Trace *trace = context;
    const CounterTotal *more = row;
    CounterTotal *total = total_for(into, more, trace_type(trace, more->type)->name);
    total->count += more->count;
    total->sum += more->sum;
    total->weighted += more->weighted;
    total->time += more->time;
}

/* The state with the most self time between the two times. */
static inline Name owner_of(const Track *states, Time from, Time to, TrackCursor *cursor,
                            Tally *tally)
{
    /* A reading that takes no time belongs to the state that ends there. */
    from -= from == to;
    TrackPoint start = track_cursor_move(cursor, states, from),
               first = track_point_after(states, from + 1, start);
    if (first.top != NO_ROW && state_end(states, first.top) >= to &&
        (first.row == states->rows.count || state_start(states, first.row) >= to))
        return state_name(states, first.top);
    tally_self(tally, states, start, track_point_after(states, to, first));
    Name most = tally_most(tally);
    tally_clear(tally);
    return most;
}

static inline void add_level(Subtotals *totals, CounterTotal key, Name counter, double value,
                             Time time)
{
    CounterTotal *total = total_for(totals, &key, counter);
    total->count++;
    total->weighted += value * (double)time;
    total->time += time;
}

static inline void add_step(Adding *adding, size_t worker, CounterTotal key, const Track *track,
                            size_t row, const Track *states, TrackCursor *cursor)
{
    const Trace *trace = adding->trace;
    const Type *type = trace_type(trace, track->type);
    Subtotals *totals = &adding->totals.of_worker[worker];
    Window window = adding->question->selection->window;
    Time start = state_start(track, row), end = state_end(track, row),
         from = MAX(start, window.from), to = MIN(end, window.to);
    Name gap = states ? trace_type(trace, states->type)->gap : NO_NAME;
    Cell value = counter_value(type, track, row);
    if (type->meaning == MEANING_INCREASE) {
        key.state = states ? owner_of(states, from, to, cursor, &adding->tallies[worker]) : NO_NAME;
        key.state = key.state ? key.state : gap;
        CounterTotal *total = total_for(totals, &key, type->name);
        Wide digits = cell_as_decimal(value).digits;
        total->count++;
        /* NOLINTNEXTLINE(*DivideZero): a step that the window cuts has a length */
        total->sum += to - from == end - start ? digits : digits * (to - from) / (end - start);
        total->time += to - from;
    } else if (!states) {
        add_level(totals, key, type->name, cell_as_real(value), to - from);
    } else {
        InnermostWalk walk = track_cursor_walk(cursor, states, from, to);
        while (!work_stopped(adding->work) && innermost_next(&walk)) {
            key.state = walk.row == NO_ROW ? gap : innermost_name(&walk);
            add_level(totals, key, type->name, cell_as_real(value), walk.to - walk.from);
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
    Split split = question->by_lane   ? SPLIT_BY_LANE
                  : question->by_rank ? SPLIT_BY_RANK
                                      : SPLIT_NONE;
    EACH (entry, *trace_lane_tracks(adding->trace, id)) {
        const Track *track = entry->track;
        if (!adding->counter_places[entry->type])
            continue;
        CounterTotal key = {.type = entry->type, .lane = id, .group = split_group(split, lane)};
        TrackCursor cursor = {0};
        Overlap overlap = overlap_of_intervals(track, question->selection->window);
        for (size_t row; overlap_next(&overlap, &row) && !work_stopped(adding->work);)
            add_step(adding, worker, key, track, row, states, &cursor);
        overlap_free(&overlap);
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
    Adding adding = {.trace = trace,
                     .question = question,
                     .work = work,
                     .counter_places = choice_places(trace, &question->counters),
                     .state_places = choice_places(trace, &question->states),
                     .tallies = tallies_new(trace, work->jobs),
                     .totals = aggregator_new(sizeof(CounterTotal), work)};
    work_each(work, question->selection->lanes.count, add_lane, &adding);
    aggregator_merge(&adding.totals, merge_total, (void *)trace);
    aggregator_sort(&adding.totals, by_group, (void *)trace);
    CounterTotals totals;
    AGGREGATOR_FINISH(&adding.totals, totals);
    tallies_free(adding.tallies, work->jobs);
    free(adding.counter_places);
    free(adding.state_places);
    return totals;
}

Cell counter_total_value(const Trace *trace, const CounterTotal *total)
{
    const Type *type = trace_type(trace, total->type);
    if (type->meaning == MEANING_INCREASE)
        return cell_decimal(total->sum, type->precision);
    return total->time ? cell_real(total->weighted / (double)total->time) : NO_CELL;
}
