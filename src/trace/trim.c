#include "trace/trim.h"

#include "base/sort.h"
#include "trace/events.h"

typedef struct {
    ARRAY(Record *) records;
    size_t settled; /* how many were left by the last thinning */
    Time horizon;   /* records have been forgotten as far as this, seen from outside the window */
    bool forgot;
} Side;

enum { BEFORE, AFTER };

struct Outside {
    Side sides[2];
};

static bool path_wanted(const Builder *builder, const Lane *lane)
{
    const Trace *trace = builder->trace;
    Buffer path = {0}, longer = {0};
    bool wanted = false;
    /* Its unique name is not known yet, and may get any of its ancestors in front. */
    enum { MOST_ANCESTORS = 16 };
    const Lane *step = lane;
    for (int ancestors = 0; step && !wanted && ancestors < MOST_ANCESTORS; ancestors++) {
        longer.count = 0;
        buffer_format(&longer, "%s%s%.*s", trace_text(trace, step->label).at, path.count ? "/" : "",
                      WHOLE(buffer_text(&path)));
        path.count = 0;
        buffer_add(&path, buffer_text(&longer));
        wanted = builder->keep->wants(builder->keep->context, lane->rank, buffer_text(&path));
        step = step->parent == NO_LANE ? NULL : &trace->lanes.at[step->parent];
    }
    buffer_free(&path);
    buffer_free(&longer);
    return wanted;
}

void builder_know_lane(Builder *builder, LaneId lane)
{
    Lane *known = &builder->trace->lanes.at[lane];
    if (builder->keep && builder->keep->wants && !path_wanted(builder, known))
        known->dropped = builder->trace->trimmed = true;
}

void builder_know_time(Builder *builder, Time end)
{
    const Keep *keep = builder->keep;
    Trace *trace = builder->trace;
    if (!keep || (!keep->has_from && !keep->has_to))
        return;
    if (!end &&
        (keep->from.dimension == DIMENSION_PERCENT || keep->to.dimension == DIMENSION_PERCENT)) {
        builder_fail(builder,
                     "%s: this file does not say how long it is, so --only needs --time in units, "
                     "not in percent",
                     trace->files.count ? LAST(trace->files) : "the input");
        builder->error.kind = ERROR_USAGE;
        return;
    }
    trace->decimals = trace->unit_decimals + builder->decimals;
    trace->end = end;
    /* A tick to spare on each side, since the tick may yet become finer. */
    builder->window = (Window){keep->has_from ? trace_time(trace, keep->from) - 1 : -TIME_LIMIT,
                               keep->has_to ? trace_time(trace, keep->to) + 1 : TIME_LIMIT, true};
    builder->window_known = trace->trimmed = true;
}

static int by_time(const void *a, const void *b)
{
    const Record *left = *(Record *const *)a, *right = *(Record *const *)b;
    int order = ORDER(left->values[RAW_TIME], right->values[RAW_TIME]);
    return order ? order : ORDER(left->line, right->line);
}

/* Walking away from the window, decides record by record whether it still matters. */
typedef struct {
    const Trace *trace;
    int side;
    bool done;
    Dict met;    /* for each event type: whether it was met, or the frames to pass over */
    Record *sum; /* the change to a counter that stands for all earlier ones */
} Walk;

static bool event_matters(Walk *walk, const Record *record)
{
    bool matters = false;
    Events events = events_in(walk->trace, record->values[EVENT_SHAPE], record_bytes(record));
    ARRAY(Keyed) pairs = {0};
    while (events_next(&events))
        *PUSH(pairs) = (Keyed){events.type, events.value};
    for (size_t i = 0; i < pairs.count; i++) {
        const Keyed *pair = &pairs.at[walk->side == AFTER ? i : pairs.count - 1 - i];
        Meaning meaning = walk->trace->types.at[pair->key].meaning;
        uint64_t *met = dict_put(&walk->met, 0, KEY(pair->key));
        if (meaning != MEANING_FRAME && meaning != MEANING_NESTED) {
            matters |= !*met && meaning != MEANING_TEXT;
            *met = 1;
        } else if ((pair->item != 0) == (walk->side == AFTER)) {
            ++*met;
        } else {
            matters |= !*met;
            *met -= *met != 0;
        }
    }
    free(pairs.at);
    return matters;
}

static bool counter_matters(Walk *walk, Record *record)
{
    if (walk->done)
        return false;
    walk->done = walk->side == AFTER || raw_operation(record->values) == OP_SET;
    if (!walk->sum) {
        walk->sum = record;
        return true;
    }
    int64_t *sum = walk->sum->values;
    sum[RAW_VALUE] = real_bits(bits_real(sum[RAW_VALUE]) + bits_real(record->values[RAW_VALUE]));
    sum[RAW_OPERATION] = record->values[RAW_OPERATION];
    return false;
}

/* Frames that begin and end on the same side are forgotten. Going forward is easier for both
 * sides, so this works on the list in time order, and sets what is to go to NULL. */
static void forget_whole_frames(Side *side, int which)
{
    Record **records = side->records.at;
    ARRAY(size_t) open = {0};
    for (size_t i = 0, oldest = 0; i < side->records.count; i++) {
        Operation operation = raw_operation(records[i]->values);
        size_t depth = open.count, from = i + 1;
        while (operation == OP_LEAVE && depth &&
               records[open.at[depth - 1]]->values[RAW_VALUE] != records[i]->values[RAW_VALUE])
            depth--;
        if (operation == OP_NOTE) {
            from = i;
        } else if ((operation == OP_POP || operation == OP_LEAVE) && depth) {
            open.count = depth - 1;
            from = open.at[depth - 1];
        }
        size_t to = i + 1;
        if (operation == OP_SET || operation == OP_RESET) {
            open.count = 0;
            from = which == BEFORE ? oldest : i + 1;
            to = which == BEFORE ? i : side->records.count;
            oldest = i;
        }
        for (size_t gone = from; gone < to; gone++) {
            free(records[gone]);
            records[gone] = NULL;
        }
        if (to > i + 1)
            break;
        if (operation == OP_PUSH)
            *PUSH(open) = i;
    }
    free(open.at);
}

static void forget_unneeded(const Trace *trace, Side *side, int which, TypeKind kind)
{
    Walk walk = {.trace = trace, .side = which};
    Time kept_at = INT64_MIN;
    for (size_t i = 0; i < side->records.count; i++) {
        Record **record = &side->records.at[which == AFTER ? i : side->records.count - 1 - i];
        Time time = (*record)->values[RAW_TIME];
        bool matters =
            kind == KIND_EVENT ? event_matters(&walk, *record) : counter_matters(&walk, *record);
        if (matters)
            kept_at = time;
        /* One instant may be spread over several lines. */
        if (!matters && (kind != KIND_EVENT || time != kept_at)) {
            free(*record);
            *record = NULL;
        }
    }
    dict_free(&walk.met);
}

static void thin(const Trace *trace, const Track *track, int which)
{
    Side *side = &track->outside->sides[which];
    if (!side->records.count)
        return;
    SORT(side->records, by_time);
    side->horizon = LAST(side->records)->values[RAW_TIME];
    TypeKind kind = trace->types.at[track->type].kind;
    if (kind == KIND_STATE)
        forget_whole_frames(side, which);
    else
        forget_unneeded(trace, side, which, kind);
    size_t kept = 0;
    EACH (record, side->records) {
        if (!*record)
            continue;
        (*record)->line = (uint32_t)kept;
        side->records.at[kept++] = *record;
    }
    side->forgot |= kept < side->records.count;
    side->records.count = side->settled = kept;
}

/* Whether forgetting is right only if the records come in time order. */
static bool needs_order(const Trace *trace, const Record *record)
{
    if (record->kind != RECORD_EVENT)
        return true;
    bool nested = false;
    for (Events events = events_in(trace, record->values[EVENT_SHAPE], record_bytes(record));
         events_next(&events);) {
        Meaning meaning = trace->types.at[events.type].meaning;
        nested |= meaning == MEANING_FRAME || meaning == MEANING_NESTED;
    }
    return nested;
}

bool trim_takes(Builder *builder, Track *track, const Record *record)
{
    enum { THIN_EVERY = 256 };
    Time time = record->values[RAW_TIME];
    if (record->kind == RECORD_INTERVAL)
        return raw_operation(record->values) == OP_INTERVAL &&
               !window_overlaps(builder->window, time, time + record->values[RAW_SPAN]);
    if (window_overlaps(builder->window, time, time))
        return false;
    if (!track->outside)
        track->outside = NEW(Outside, 1);
    int which = time < builder->window.from ? BEFORE : AFTER;
    Side *side = &track->outside->sides[which];
    if (side->forgot && time < side->horizon && needs_order(builder->trace, record))
        builder_fail(builder,
                     "%s: --only with --time needs the entries and exits of each lane in time "
                     "order; sort the file first",
                     LAST(builder->trace->files));
    size_t size = 8 * record_words(record);
    Record *copy = memory_zeroed(1, size + VARINT_ROOM);
    memcpy(copy, record, size);
    copy->line = (uint32_t)side->records.count;
    *PUSH(side->records) = copy;
    if (side->records.count > 2 * side->settled + THIN_EVERY)
        thin(builder->trace, track, which);
    return true;
}

void trim_rescale(Track *track, int change)
{
    for (int which = BEFORE; track->outside && which <= AFTER; which++) {
        Side *side = &track->outside->sides[which];
        side->horizon = time_rescaled(side->horizon, change);
        EACH (record, side->records)
            (*record)->values[RAW_TIME] = time_rescaled((*record)->values[RAW_TIME], change);
    }
}

static void discard(Track *track)
{
    for (int which = BEFORE; track->outside && which <= AFTER; which++) {
        EACH (record, track->outside->sides[which].records)
            free(*record);
        free((void *)track->outside->sides[which].records.at);
    }
    free(track->outside);
    track->outside = NULL;
}

void trim_finish(Builder *builder, Track *track)
{
    if (!track->outside)
        return;
    for (int which = BEFORE; which <= AFTER; which++) {
        thin(builder->trace, track, which);
        EACH (record, track->outside->sides[which].records)
            series_add(&track->rows, (*record)->values, RAW_COLUMNS, record_bytes(*record));
    }
    track->late = true;
    discard(track);
}

void trim_discard(Trace *trace)
{
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            discard(entry->track);
}
