#include "load/forget.h"

#include "trace/events.h"

static void forget(Record **records, size_t from, size_t to)
{
    for (; from < to; from++) {
        free(records[from]);
        records[from] = NULL;
    }
}

/* Lines that hold the two ends of a frame stay or go together, so they form groups. */
typedef struct {
    size_t leader;
    bool needed;
} Line;

typedef struct {
    size_t line;
    TypeId key;
} Opening;

typedef struct {
    const Trace *trace;
    Line *lines;
    ARRAY(Opening) open;
    Dict nearest; /* by event type: one more than the line closest to the window */
} Sifting;

static Line *group_of(Line *lines, size_t line)
{
    while (lines[line].leader != line)
        line = lines[line].leader = lines[lines[line].leader].leader;
    return &lines[line];
}

static void keep_open_frames(Sifting *sifting)
{
    EACH (opening, sifting->open)
        sifting->lines[opening->line].needed = true;
    sifting->open.count = 0;
}

/* Only a frame that is properly nested can go. Any other exit may unwind frames that reach into
 * the window, and so may an MPI call that begins while another is open. */
static void pair_frame(Sifting *sifting, size_t line, TypeId key, bool enters)
{
    bool on_top = sifting->open.count && LAST(sifting->open).key == key;
    if (enters ? on_top && key == NO_TYPE : !on_top) {
        keep_open_frames(sifting);
        sifting->lines[line].needed = true;
    } else if (enters) {
        *PUSH(sifting->open) = (Opening){line, key};
    } else {
        size_t entry = sifting->open.at[--sifting->open.count].line;
        group_of(sifting->lines, line)->leader = group_of(sifting->lines, entry)->leader;
    }
}

static void sift_line(Sifting *sifting, const Record *record, size_t line, bool after)
{
    Events events = events_in(sifting->trace, record->values[EVENT_SHAPE], record_bytes(record));
    while (events_next(&events)) {
        const Type *type = &sifting->trace->types.at[events.type];
        bool frame = type->meaning == MEANING_FRAME || type->meaning == MEANING_NESTED;
        if (frame || type->meaning == MEANING_MPI_CALL)
            pair_frame(sifting, line, frame ? events.type : NO_TYPE, events.value != 0);
        /* The lines of a log go with the notes that count them. */
        if (frame || type->detail == DETAIL_SITE)
            continue;
        uint64_t *nearest = dict_put(&sifting->nearest, 0, KEY(events.type));
        *nearest = after && *nearest ? *nearest : line + 1;
    }
}

/* One instant may be spread over several lines. */
static void spread_need(Line *lines, Record *const *records, size_t count)
{
    for (size_t from = 0, to; from < count; from = to) {
        bool needed = false;
        Time time = records[from]->values[RAW_TIME];
        for (to = from; to < count && records[to]->values[RAW_TIME] == time; to++)
            needed |= lines[to].needed;
        for (size_t line = from; line < to; line++)
            lines[line].needed = needed;
    }
    for (size_t line = 0; line < count; line++)
        group_of(lines, line)->needed |= lines[line].needed;
}

static void forget_events(const Trace *trace, Record **records, size_t count, bool after)
{
    Sifting sifting = {trace, NEW_RAW(Line, count)};
    for (size_t line = 0; line < count; line++) {
        sifting.lines[line] = (Line){line, false};
        sift_line(&sifting, records[line], line, after);
    }
    keep_open_frames(&sifting);
    for (size_t slot = 0; sifting.nearest.count && slot <= sifting.nearest.mask; slot++)
        if (sifting.nearest.entries[slot].size)
            sifting.lines[sifting.nearest.entries[slot].value - 1].needed = true;
    spread_need(sifting.lines, records, count);
    for (size_t line = 0; line < count; line++)
        if (!group_of(sifting.lines, line)->needed)
            forget(records, line, line + 1);
    free(sifting.lines);
    free(sifting.open.at);
    dict_free(&sifting.nearest);
}

/* Makes the last change stand for all of them. */
static void sum_changes(Record **records, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const int64_t *earlier = records[i - 1]->values;
        int64_t *sum = records[i]->values;
        if (raw_operation(sum) == OP_ADD) {
            sum[RAW_VALUE] = real_bits(bits_real(earlier[RAW_VALUE]) + bits_real(sum[RAW_VALUE]));
            sum[RAW_OPERATION] = earlier[RAW_OPERATION];
        }
    }
    forget(records, 0, count - 1);
}

typedef ARRAY(size_t) Entries;

/* An exit takes with it the frame that it closes, if that begins on this side, and all that the
 * frame holds. Returns how many records are left. */
static size_t left_by_exit(Record *const *records, Entries *open, size_t exit, const Dict *inside)
{
    const int64_t *values = records[exit]->values;
    size_t depth = open->count;
    while (raw_operation(values) == OP_LEAVE && depth &&
           records[open->at[depth - 1]]->values[RAW_VALUE] != values[RAW_VALUE])
        depth--;
    if (depth)
        return open->at[open->count = depth - 1];
    if (!inside ||
        (raw_operation(values) == OP_LEAVE && !dict_find(inside, 0, KEY(values[RAW_VALUE]))))
        return exit;
    /* It may close a frame of the window, so no frame around it can go. */
    open->count = 0;
    return exit + 1;
}

static void forget_states(Record **records, size_t count, bool after, const Dict *entered)
{
    Entries open = {0};
    for (size_t i = 0, kept = 0; i < count; i++) {
        Record *record = records[i];
        Operation operation = raw_operation(record->values);
        bool resets = operation == OP_SET || operation == OP_RESET;
        records[i] = NULL;
        if (resets && !after) {
            forget(records, 0, kept);
            kept = open.count = 0;
        }
        records[kept++] = record;
        if (resets && after) {
            forget(records, i + 1, count);
            break;
        }
        if (operation == OP_PUSH || operation == OP_SET)
            *PUSH(open) = kept - 1;
        size_t left = operation == OP_POP || operation == OP_LEAVE
                          ? left_by_exit(records, &open, kept - 1, after ? entered : NULL)
                          : kept - (operation == OP_NOTE);
        forget(records, left, kept);
        kept = left;
    }
    free(open.at);
}

void forget_unneeded(const Trace *trace, Record **records, size_t count, bool after,
                     const Dict *entered)
{
    TypeKind kind = trace->types.at[records[0]->type].kind;
    if (kind == KIND_STATE)
        forget_states(records, count, after, entered);
    else if (kind == KIND_EVENT)
        forget_events(trace, records, count, after);
    else if (after)
        forget(records, 1, count);
    else
        sum_changes(records, count);
}
