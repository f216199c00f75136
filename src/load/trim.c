#include "load/trim.h"

#include "base/sort.h"
#include "load/forget.h"
#include "trace/events.h"

typedef struct {
    ARRAY(Record *) records;
    size_t settled; /* how many were left by the last thinning */
    Time horizon;   /* records have been forgotten as far as this, seen from outside the window */
    bool forgot;
} Side;

enum { BEFORE, AFTER };

typedef struct Outside {
    Side sides[2];
    Dict entered; /* the names of frames that begin before the window ends */
    Dict met;     /* the names of all states, each as its own value */
} Outside;

static int by_time(const void *a, const void *b)
{
    const Record *left = *(Record *const *)a, *right = *(Record *const *)b;
    int order = ORDER(left->values[RAW_TIME], right->values[RAW_TIME]);
    return order ? order : ORDER(left->line, right->line);
}

static void thin(const Trace *trace, const Draft *draft, int which)
{
    Side *side = &draft->outside->sides[which];
    if (!side->records.count)
        return;
    SORT(side->records, by_time);
    side->horizon = LAST(side->records)->values[RAW_TIME];
    forget_unneeded(trace, side->records.at, side->records.count, which == AFTER,
                    &draft->outside->entered);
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

static void check_order(Builder *builder, Place place, const Outside *outside, const Record *record)
{
    for (const Side *side = outside->sides; side <= &outside->sides[AFTER]; side++)
        if (side->forgot && record->values[RAW_TIME] < side->horizon &&
            needs_order(builder->trace, record))
            builder_fail(builder,
                         "%s: --only with --time needs the entries and exits of each lane in time "
                         "order; sort the file first",
                         builder->trace->files.at[place_file(place)]);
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

bool trim_takes(Builder *builder, Draft *draft, const Record *record, Place place)
{
    enum { THIN_EVERY = 256 };
    Time time = record->values[RAW_TIME];
    if (!draft->outside)
        draft->outside = NEW(Outside, 1);
    note_name(builder, draft->outside, record);
    if (record->kind == RECORD_INTERVAL)
        return raw_operation(record->values) == OP_INTERVAL &&
               !window_overlaps(builder->window, time, time + record->values[RAW_SPAN]);
    check_order(builder, place, draft->outside, record);
    if (window_overlaps(builder->window, time, time))
        return false;
    int which = time < builder->window.from ? BEFORE : AFTER;
    Side *side = &draft->outside->sides[which];
    size_t size = 8 * record_words(record);
    Record *copy = memory_zeroed(1, size + VARINT_ROOM);
    memcpy(copy, record, size);
    copy->line = (uint32_t)side->records.count;
    *PUSH(side->records) = copy;
    if (side->records.count > 2 * side->settled + THIN_EVERY)
        thin(builder->trace, draft, which);
    return true;
}

void trim_rescale(Draft *draft, int change)
{
    for (int which = BEFORE; draft->outside && which <= AFTER; which++) {
        Side *side = &draft->outside->sides[which];
        side->horizon = time_rescaled(side->horizon, change);
        EACH (record, side->records)
            (*record)->values[RAW_TIME] = time_rescaled((*record)->values[RAW_TIME], change);
    }
}

void trim_discard(Draft *draft)
{
    if (!draft->outside)
        return;
    for (int which = BEFORE; which <= AFTER; which++) {
        EACH (record, draft->outside->sides[which].records)
            free(*record);
        free((void *)draft->outside->sides[which].records.at);
    }
    dict_free(&draft->outside->entered);
    dict_free(&draft->outside->met);
    free(draft->outside);
    draft->outside = NULL;
}

static void note_roles(const Builder *builder, Draft *draft)
{
    const Dict *met = &draft->outside->met;
    for (size_t slot = 0; met->count && slot <= met->mask; slot++) {
        Name name = (Name)met->entries[slot].value;
        const uint64_t *renamed = dict_find(&builder->renames, draft->type, KEY(name));
        draft->track->trimmed_roles |=
            1U << trace_role(builder->trace, renamed ? (Name)*renamed : name);
    }
}

void trim_finish(Builder *builder, Draft *draft)
{
    if (!draft->outside)
        return;
    for (int which = BEFORE; which <= AFTER; which++) {
        thin(builder->trace, draft, which);
        EACH (record, draft->outside->sides[which].records)
            series_add(&draft->track->rows, (*record)->values, RAW_COLUMNS, record_bytes(*record));
    }
    draft->needs_sorting = true;
    note_roles(builder, draft);
    trim_discard(draft);
}
