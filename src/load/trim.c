#include "load/trim.h"

#include "base/sort.h"
#include "load/coverage.h"
#include "load/forget.h"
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
    Dict entered; /* the names of frames that begin before the window ends */
    Dict met;     /* the names of all states, each as its own value */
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
    trace->whole = (Window){0, end, true};
    coverage_take_window(builder);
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

static void thin(const Trace *trace, const Track *track, int which)
{
    Side *side = &track->outside->sides[which];
    if (!side->records.count)
        return;
    SORT(side->records, by_time);
    side->horizon = LAST(side->records)->values[RAW_TIME];
    forget_unneeded(trace, side->records.at, side->records.count, which == AFTER,
                    &track->outside->entered);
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

static void check_order(Builder *builder, const Outside *outside, const Record *record)
{
    for (const Side *side = outside->sides; side <= &outside->sides[AFTER]; side++)
        if (side->forgot && record->values[RAW_TIME] < side->horizon &&
            needs_order(builder->trace, record))
            builder_fail(builder,
                         "%s: --only with --time needs the entries and exits of each lane in time "
                         "order; sort the file first",
                         LAST(builder->trace->files));
}

static void note_name(const Builder *builder, Outside *outside, const Record *record)
{
    Operation operation = raw_operation(record->values);
    const int64_t *name = &record->values[RAW_VALUE];
    if (builder->trace->types.at[record->type].kind != KIND_STATE ||
        (operation > OP_PUSH && operation != OP_SET))
        return;
    *dict_put(&outside->met, 0, KEY(*name)) = (uint64_t)*name;
    if (operation == OP_PUSH && record->values[RAW_TIME] <= builder->window.to)
        dict_put(&outside->entered, 0, KEY(*name));
}

bool trim_takes(Builder *builder, Track *track, const Record *record)
{
    enum { THIN_EVERY = 256 };
    Time time = record->values[RAW_TIME];
    if (!track->outside)
        track->outside = NEW(Outside, 1);
    note_name(builder, track->outside, record);
    if (record->kind == RECORD_INTERVAL)
        return raw_operation(record->values) == OP_INTERVAL &&
               !window_overlaps(builder->window, time, time + record->values[RAW_SPAN]);
    check_order(builder, track->outside, record);
    if (window_overlaps(builder->window, time, time))
        return false;
    int which = time < builder->window.from ? BEFORE : AFTER;
    Side *side = &track->outside->sides[which];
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
    if (!track->outside)
        return;
    for (int which = BEFORE; which <= AFTER; which++) {
        EACH (record, track->outside->sides[which].records)
            free(*record);
        free((void *)track->outside->sides[which].records.at);
    }
    dict_free(&track->outside->entered);
    dict_free(&track->outside->met);
    free(track->outside);
    track->outside = NULL;
}

static void note_roles(const Builder *builder, Track *track)
{
    const Dict *met = &track->outside->met;
    for (size_t slot = 0; met->count && slot <= met->mask; slot++) {
        Name name = (Name)met->entries[slot].value;
        const uint64_t *renamed = dict_find(&builder->renames, track->type, KEY(name));
        track->trimmed_roles |= 1U << trace_role(builder->trace, renamed ? (Name)*renamed : name);
    }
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
    note_roles(builder, track);
    discard(track);
}

void trim_discard(Trace *trace)
{
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            discard(entry->track);
}
