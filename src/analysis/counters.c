#include "analysis/counters.h"

#include "analysis/operands.h"
#include "analysis/set_totals.h"
#include "analysis/split.h"
#include "trace/choice.h"
#include "trace/derive.h"
#include "trace/overlap.h"

typedef struct {
    const Trace *trace;
    const CounterQuestion *question;
    Work *work;
    SetTotals set;
    /* What `set` cannot add is added from tracks. Formulas go by their places, from 1. */
    Ids counters, formulas;
    uint32_t *counter_places, *state_places;
    Tally *tallies;
    Aggregator totals;
} Adding;

/* A pass over one counter of a lane, or over those of one formula. */
typedef struct {
    const Adding *adding;
    Subtotals *totals;
    Tally *tally;
    const Track *states;
    TrackCursor cursor;
    CounterTotal key;
} Pass;

/* Gives so long a part of each step to one state. */
static inline void add_to_state(Pass *pass, const Operand *steps, size_t count, Name state,
                                Time length)
{
    const Trace *trace = pass->adding->trace;
    pass->key.state = state;
    for (const Operand *step = steps; step < steps + count; step++) {
        pass->key.type = step->track->type;
        pass->key.operand = (uint16_t)(pass->key.formula ? step - steps + 1 : 0);
        CounterTotal *total = counter_sums_find(pass->totals, trace, &pass->key);
        Cell value = counter_value(step->type, step->track, step->row);
        total->count++;
        total->time += length;
        if (step->type->meaning == MEANING_INCREASE) {
            Time whole = series_get(&step->track->rows, step->row, COUNTER_SPAN);
            Wide increase = cell_as_decimal(value).digits;
            total->sum += counter_share(increase, length, whole);
            total->impossible += !counter_is_possible(trace, increase, whole);
        } else {
            real_sum_add(&total->weighted, cell_as_real(value) * (double)length);
        }
    }
}

/* Levels are shared out between the states, but an increase cannot be placed more exactly. */
static inline void add_stretch(Pass *pass, const Operand *steps, size_t count, Time start, Time end)
{
    Window window = pass->adding->question->selection->window;
    Time from = MAX(start, window.from), to = MIN(end, window.to);
    bool increases = false;
    for (size_t i = 0; i < count; i++)
        increases |= steps[i].type->meaning == MEANING_INCREASE;
    if (!pass->states || increases) {
        add_to_state(pass, steps, count,
                     pass->states
                         ? counter_sums_owner(pass->states, from, to, &pass->cursor, pass->tally)
                         : NO_NAME,
                     to - from);
        return;
    }
    Name gap = trace_type(pass->adding->trace, pass->states->type)->gap;
    InnermostWalk walk = track_cursor_walk(&pass->cursor, pass->states, from, to);
    while (!work_stopped(pass->adding->work) && innermost_next(&walk))
        add_to_state(pass, steps, count, walk.row == NO_ROW ? gap : innermost_name(&walk),
                     walk.to - walk.from);
}

HOT static void add_track(Pass pass, const Track *track)
{
    Operand step = {trace_type(pass.adding->trace, track->type), track};
    Overlap overlap = overlap_of_intervals(track, pass.adding->question->selection->window);
    while (overlap_next(&overlap, &step.row) && !work_stopped(pass.adding->work))
        add_stretch(&pass, &step, 1, state_start(track, step.row), state_end(track, step.row));
    overlap_free(&overlap);
}

static void add_formula(Pass pass, uint16_t place)
{
    const Adding *adding = pass.adding;
    Window window = adding->question->selection->window;
    Operands operands =
        operands_of(adding->trace, pass.key.lane,
                    &adding->question->formulas->at[place - 1]->counters, window.from);
    pass.key.formula = place;
    while (operands_next(&operands, adding->work) && operands.from < window_limit(window))
        if (window_overlaps(window, operands.from, operands.to))
            add_stretch(&pass, operands.at, operands.count, operands.from, operands.to);
    free(operands.at);
}

static void add_lane(void *context, size_t item, size_t worker)
{
    Adding *adding = context;
    const CounterQuestion *question = adding->question;
    LaneId lane = question->selection->lanes.at[item];
    Split split = question->by_lane   ? SPLIT_BY_LANE
                  : question->by_rank ? SPLIT_BY_RANK
                                      : SPLIT_NONE;
    Pass pass = {
        adding, &adding->totals.of_worker[worker], &adding->tallies[worker],
        choice_track(adding->trace, lane, adding->state_places),
        .key = {.lane = lane, .group = split_group(split, &adding->trace->lanes.at[lane])}};
    set_totals_add_lane(&adding->set, worker, pass.key, pass.states, pass.tally, pass.totals);
    EACH (entry, *trace_lane_tracks(adding->trace, lane))
        if (adding->counter_places[entry->type])
            add_track(pass, entry->track);
    EACH (place, adding->formulas)
        add_formula(pass, (uint16_t)*place);
}

/* Gives the set what it can take, and makes the tracks of the rest. */
static bool share_out(Adding *adding, Error *error)
{
    const CounterQuestion *question = adding->question;
    Ids needed = {0};
    for (uint32_t place = 1; place <= question->formulas->count; place++) {
        const Ids *counters = &question->formulas->at[place - 1]->counters;
        if (set_totals_want(&adding->set, counters, (uint16_t)place))
            continue;
        *PUSH(adding->formulas) = place;
        EACH (id, *counters)
            *PUSH(needed) = *id;
    }
    EACH (id, question->counters)
        if (!set_totals_want(&adding->set, &(Ids){id, 1}, 0))
            *PUSH(adding->counters) = *PUSH(needed) = *id;
    bool made = derive_tracks(adding->trace, needed.at, needed.count, adding->work, error);
    free(needed.at);
    return made;
}

static int by_group(const void *a, const void *b, void *trace)
{
    const CounterTotal *left = a, *right = b;
    int order = ORDER(left->group, right->group);
    order = order ? order
                  : text_compare(trace_text(trace, left->state), trace_text(trace, right->state));
    order = order ? order : ORDER(left->formula, right->formula);
    order = order ? order : ORDER(left->operand, right->operand);
    return order ? order : ORDER(left->type, right->type);
}

static void add_lanes(Adding *adding, CounterTotals *totals)
{
    const Trace *trace = adding->trace;
    adding->counter_places = choice_places(trace, &adding->counters);
    adding->state_places = choice_places(trace, &adding->question->states);
    adding->tallies = tallies_new(trace, adding->work->jobs);
    adding->totals = aggregator_new(sizeof(CounterTotal), adding->work);
    work_each(adding->work, adding->question->selection->lanes.count, add_lane, adding);
    aggregator_merge(&adding->totals, counter_sums_add, (void *)trace);
    aggregator_sort(&adding->totals, by_group, (void *)trace);
    AGGREGATOR_FINISH(&adding->totals, *totals);
    tallies_free(adding->tallies, adding->work->jobs);
    free(adding->counter_places);
    free(adding->state_places);
}

bool counters_total(const Trace *trace, const CounterQuestion *question, CounterTotals *totals,
                    Work *work, Error *error)
{
    Adding adding = {trace, question, work,
                     set_totals_new(trace, question->selection->window, work)};
    *totals = (CounterTotals){0};
    bool made = share_out(&adding, error);
    if (made)
        add_lanes(&adding, totals);
    set_totals_free(&adding.set);
    free(adding.counters.at);
    free(adding.formulas.at);
    return made;
}

Cell counter_total_value(const Trace *trace, const CounterTotal *total)
{
    const Type *type = trace_type(trace, total->type);
    if (type->meaning == MEANING_INCREASE)
        return cell_decimal(total->sum, type->precision);
    return total->time ? cell_real(real_sum_value(&total->weighted) / (double)total->time)
                       : NO_CELL;
}

Cell counter_total_formula(const Trace *trace, const Formula *formula, const CounterTotal *first)
{
    Cell values[MOST_TABLE_COLUMNS];
    for (size_t i = 0; i < formula->counters.count; i++)
        values[i] = counter_total_value(trace, first + i);
    return formula_apply(formula, trace, values, first->time);
}
