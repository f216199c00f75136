/* Each counter of a curve has a slot, in which a lane's amounts are added up by part. Those of a
 * set come straight from the events, so that a large trace needs no tracks for them. */
#include "analysis/counter_curves.h"

#include "analysis/counter_value.h"
#include "analysis/set_totals.h"
#include "trace/derive.h"
#include "trace/overlap.h"

typedef ARRAY(size_t) Sizes;

/* How a curve is made. */
typedef struct {
    const Formula *formula; /* over its slots; or NULL if there is only one */
    TypeId type;            /* of that one */
    size_t slot;
} Recipe;

typedef struct {
    double sum;
    size_t lanes;
} Growth;

/* What one thread has found. */
typedef struct {
    CounterAmount *lane, *all; /* by slot and point */
    CurvePoint *extremes;      /* by curve and point */
    size_t *lanes;             /* by curve */
    Growth *growths;           /* by slot */
    size_t *last_lane;         /* by curve: the last item that had a track for it, from 1 */
    Sizes tracked;             /* the curves that the current lane has tracks for */
} Found;

typedef struct {
    const Trace *trace;
    const CurveQuestion *question;
    Work *work;
    SetTotals set;
    Time *edges;
    size_t points, slots;
    ARRAY(Recipe) recipes;
    Sizes of_set; /* the curves that come from the set */
    Dict tracked; /* by type: its curve */
    Curve *curves;
    Found *found; /* by worker */
} Tracing;

static const size_t NO_SLOT = SIZE_MAX;

static size_t slot_in_set(Tracing *tracing, const Ids *counters)
{
    size_t slot = tracing->set.wanted.count;
    return set_totals_want(&tracing->set, counters, 0) ? slot : NO_SLOT;
}

/* Counters of one name and meaning share a curve. */
static size_t tracked_curve(Tracing *tracing, Dict *curves, TypeId id)
{
    const Type *type = trace_type(tracing->trace, id);
    uint64_t *after = dict_get(curves, type->meaning, KEY(type->name));
    if (!*after) {
        *PUSH(tracing->recipes) = (Recipe){NULL, id, NO_SLOT};
        *after = tracing->recipes.count;
    }
    return *after - 1;
}

/* The slots of the set come first, and then one for each curve, which only those from tracks use.
 */
static bool choose_recipes(Tracing *tracing, Error *error)
{
    const CurveQuestion *question = tracing->question;
    Ids needed = {0};
    EACH (formula, *question->formulas) {
        Recipe recipe = {*formula, NO_TYPE, slot_in_set(tracing, &(*formula)->counters)};
        if (recipe.slot == NO_SLOT) {
            recipe = (Recipe){NULL, formula_type(*formula, tracing->trace, tracing->work, error),
                              NO_SLOT};
            if (recipe.type == NO_TYPE)
                return false;
            *dict_put(&tracing->tracked, 0, KEY(recipe.type)) = tracing->recipes.count;
        }
        *PUSH(tracing->recipes) = recipe;
    }
    Dict named = {0};
    EACH (id, question->counters) {
        size_t slot = slot_in_set(tracing, &(Ids){id, 1});
        if (slot == NO_SLOT) {
            size_t curve = tracked_curve(tracing, &named, *id);
            *PUSH(needed) = *id;
            *dict_put(&tracing->tracked, 0, KEY(*id)) = curve;
        } else {
            *PUSH(tracing->recipes) = (Recipe){NULL, *id, slot};
        }
    }
    dict_free(&named);
    tracing->slots = tracing->set.wanted.count;
    EACH (recipe, tracing->recipes)
        if (recipe->slot == NO_SLOT)
            recipe->slot = tracing->slots++;
        else
            *PUSH(tracing->of_set) = (size_t)(recipe - tracing->recipes.at);
    bool made = derive_tracks(tracing->trace, needed.at, needed.count, tracing->work, error);
    free(needed.at);
    return made;
}

static double seconds_in(const Trace *trace, double ticks)
{
    return ticks / (double)POWER_OF_TEN[trace->decimals];
}

HOT static void add_track(const Tracing *tracing, const Track *track, CounterAmount *amounts,
                          Growth *growth)
{
    const Type *type = trace_type(tracing->trace, track->type);
    Window window = tracing->question->selection->window;
    Overlap overlap = overlap_of_intervals(track, window);
    double first = NAN, value = NAN;
    Time began = 0, changed = 0;
    for (size_t row, part = 0; overlap_next(&overlap, &row) && !work_stopped(tracing->work);) {
        Time start = state_start(track, row), end = state_end(track, row),
             from = MAX(start, window.from), to = MIN(end, window.to);
        double now = cell_as_real(counter_value(type, track, row));
        bool increases = type->meaning == MEANING_INCREASE;
        amounts->misread |= increases && now > (double)counter_limit(tracing->trace, end - start);
        if (isnan(now))
            continue;
        value = now;
        changed = from;
        began = isnan(first) ? from : began;
        first = isnan(first) ? value : first;
        do {
            part = counter_part_at(tracing->edges, tracing->question->parts, part, from);
            Time length = MIN(to, tracing->edges[part + 1]) - from;
            amounts[part].sum += !increases    ? value * (double)length
                                 : end > start ? value * (double)length / (double)(end - start)
                                               : value;
            amounts[part].time += (double)length;
            from += length;
        } while (from < to);
    }
    overlap_free(&overlap);
    if (changed > began) {
        growth->sum += (value - first) / seconds_in(tracing->trace, (double)(changed - began));
        growth->lanes++;
    }
}

static double value_at(const Tracing *tracing, size_t curve, const CounterAmount *slots,
                       size_t point)
{
    const Recipe *recipe = &tracing->recipes.at[curve];
    const CounterAmount *amount = slots + recipe->slot * tracing->points + point;
    if (!(amount->time > 0))
        return NAN;
    if (!recipe->formula)
        return amount->sum / (tracing->curves[curve].is_rate
                                  ? seconds_in(tracing->trace, amount->time)
                                  : amount->time);
    Cell values[MOST_TABLE_COLUMNS];
    for (size_t i = 0; i < recipe->formula->counters.count; i++)
        values[i] = cell_real(amount[i * tracing->points].sum);
    return cell_as_real(formula_apply(recipe->formula, tracing->trace, values, (Wide)amount->time));
}

static inline void add_amount(CounterAmount *into, CounterAmount more)
{
    into->sum += more.sum;
    into->time += more.time;
    into->misread |= more.misread;
}

/* Of equals, the first lane is named, whichever thread has found it. */
static inline void widen(CurvePoint *into, CurvePoint more)
{
    if (isnan(more.low))
        return;
    if (!(into->low <= more.low) || (into->low == more.low && more.lowest < into->lowest)) {
        into->low = more.low;
        into->lowest = more.lowest;
    }
    if (!(into->high >= more.high) || (into->high == more.high && more.highest < into->highest)) {
        into->high = more.high;
        into->highest = more.highest;
    }
}

static void compare_lane(const Tracing *tracing, Found *found, size_t item, size_t curve)
{
    LaneId lane = tracing->question->selection->lanes.at[item];
    size_t points = tracing->points;
    found->lanes[curve] += isnan(value_at(tracing, curve, found->lane, points - 1)) ? 0 : 1;
    for (size_t point = 0; point < points; point++) {
        double value = value_at(tracing, curve, found->lane, point);
        widen(&found->extremes[curve * points + point],
              (CurvePoint){value, value, value, lane, lane});
        if (item < tracing->question->apart)
            tracing->curves[curve].of_lanes[item * points + point] = (float)value;
    }
}

/* Gives the lane's slot its last point, for the whole window, and adds it to that of all lanes. */
static void total_slot(const Tracing *tracing, Found *found, size_t slot)
{
    size_t first = slot * tracing->points, last = first + tracing->points - 1;
    for (size_t at = first; at < last; at++)
        add_amount(&found->lane[last], found->lane[at]);
    for (size_t at = first; at <= last; at++)
        add_amount(&found->all[at], found->lane[at]);
}

static void add_set(Tracing *tracing, size_t item, size_t worker)
{
    Found *found = &tracing->found[worker];
    size_t points = tracing->points, slots = tracing->set.wanted.count;
    memset(found->lane, 0, slots * points * sizeof *found->lane);
    set_totals_add_parts(&tracing->set, worker, tracing->question->selection->lanes.at[item],
                         &(CounterParts){tracing->edges, points - 1, found->lane, points});
    for (size_t slot = 0; slot < slots; slot++)
        total_slot(tracing, found, slot);
    EACH (curve, tracing->of_set)
        compare_lane(tracing, found, item, *curve);
}

/* Only the lane's own curves are visited, because every lane may have counters of its own. */
static void add_tracks(const Tracing *tracing, Found *found, size_t item)
{
    LaneId lane = tracing->question->selection->lanes.at[item];
    found->tracked.count = 0;
    EACH (entry, *trace_lane_tracks(tracing->trace, lane)) {
        const uint64_t *curve = dict_find(&tracing->tracked, 0, KEY(entry->type));
        if (!curve)
            continue;
        size_t slot = tracing->recipes.at[*curve].slot;
        CounterAmount *amounts = found->lane + slot * tracing->points;
        if (found->last_lane[*curve] != item + 1) {
            found->last_lane[*curve] = item + 1;
            *PUSH(found->tracked) = *curve;
            memset(amounts, 0, tracing->points * sizeof *amounts);
        }
        add_track(tracing, entry->track, amounts, &found->growths[slot]);
    }
    EACH (curve, found->tracked) {
        total_slot(tracing, found, tracing->recipes.at[*curve].slot);
        compare_lane(tracing, found, item, *curve);
    }
}

static void add_lane(void *context, size_t item, size_t worker)
{
    Tracing *tracing = context;
    add_set(tracing, item, worker);
    add_tracks(tracing, &tracing->found[worker], item);
}

static CurvePoint *blank(CurvePoint *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        points[i] = (CurvePoint){NAN, NAN, NAN, NO_LANE, NO_LANE};
    return points;
}

static Curve begin_curve(const Tracing *tracing, const Recipe *recipe, Arena *arena)
{
    size_t points = tracing->points;
    Curve curve = {.points = blank(arena_get(arena, points * sizeof(CurvePoint)), points),
                   .of_lanes =
                       arena_get(arena, (tracing->question->apart * points + 1) * sizeof(float))};
    for (size_t at = 0; at < tracing->question->apart * points; at++)
        curve.of_lanes[at] = NAN;
    if (recipe->formula) {
        curve.name = text_keep(arena, recipe->formula->name);
        return curve;
    }
    const Type *type = trace_type(tracing->trace, recipe->type);
    curve.name = trace_text(tracing->trace, type->name);
    curve.is_rate = type->meaning == MEANING_INCREASE;
    curve.dimension = type->dimension;
    return curve;
}

static void finish_curve(const Tracing *tracing, size_t index)
{
    Curve *curve = &tracing->curves[index];
    size_t points = tracing->points, slot = tracing->recipes.at[index].slot;
    Growth growth = {0};
    for (const Found *found = tracing->found; found < tracing->found + tracing->work->jobs;
         found++) {
        curve->lanes += found->lanes[index];
        growth.sum += found->growths[slot].sum;
        growth.lanes += found->growths[slot].lanes;
        for (size_t point = 0; point < points; point++)
            widen(&curve->points[point], found->extremes[index * points + point]);
    }
    for (size_t point = 0; point < points; point++)
        curve->points[point].mean = value_at(tracing, index, tracing->found->all, point);
    const Formula *formula = tracing->recipes.at[index].formula;
    for (size_t i = 1; i <= (formula ? formula->counters.count : 1); i++)
        curve->misread |= tracing->found->all[(slot + i) * points - 1].misread;
    curve->total = tracing->found->all[(slot + 1) * points - 1].sum;
    curve->growth = growth.lanes && !curve->is_rate ? growth.sum / (double)growth.lanes : NAN;
}

static void trace_curves(Tracing *tracing)
{
    size_t jobs = tracing->work->jobs, count = tracing->recipes.count,
           amounts = tracing->slots * tracing->points, points = count * tracing->points;
    Found *all = tracing->found = NEW(Found, jobs);
    for (Found *found = all; found < all + jobs; found++)
        *found = (Found){NEW(CounterAmount, amounts),
                         NEW(CounterAmount, amounts),
                         blank(NEW_RAW(CurvePoint, points), points),
                         NEW(size_t, count),
                         NEW(Growth, tracing->slots),
                         NEW(size_t, count)};
    work_each(tracing->work, tracing->question->selection->lanes.count, add_lane, tracing);
    for (const Found *found = all + 1; found < all + jobs; found++)
        for (size_t at = 0; at < amounts; at++)
            add_amount(&all->all[at], found->all[at]);
    for (size_t curve = 0; curve < count; curve++)
        finish_curve(tracing, curve);
    for (const Found *found = all; found < all + jobs; found++) {
        void *arrays[] = {found->lane,    found->all,       found->extremes,  found->lanes,
                          found->growths, found->last_lane, found->tracked.at};
        for (size_t i = 0; i < COUNT(arrays); i++)
            free(arrays[i]);
    }
    free(all);
}

bool counter_curves(const Trace *trace, const CurveQuestion *question, Curves *curves, Arena *arena,
                    Work *work, Error *error)
{
    Window window = question->selection->window;
    Tracing tracing = {trace,
                       question,
                       work,
                       set_totals_new(trace, window, work),
                       NEW(Time, question->parts + 1),
                       question->parts + 1};
    for (size_t part = 0; part <= question->parts; part++)
        tracing.edges[part] = window_part(window, part, question->parts);
    bool made = choose_recipes(&tracing, error);
    *curves = (Curves){0};
    if (made && tracing.recipes.count) {
        tracing.curves = arena_get(arena, tracing.recipes.count * sizeof(Curve));
        for (size_t i = 0; i < tracing.recipes.count; i++)
            tracing.curves[i] = begin_curve(&tracing, &tracing.recipes.at[i], arena);
        trace_curves(&tracing);
        *curves = (Curves){tracing.curves, tracing.recipes.count};
    }
    set_totals_free(&tracing.set);
    dict_free(&tracing.tracked);
    free(tracing.recipes.at);
    free(tracing.of_set.at);
    free(tracing.edges);
    return made && work_finished(work, error);
}
