#include "parsers/paraver/write/seams.h"

#include "parsers/paraver/producers/conventions.h"
#include "parsers/paraver/write/tellings.h"

typedef enum {
    LIFE_INSTANT,
    LIFE_OF_CALL,
    LIFE_OF_FRAME,
    LIFE_SETTING, /* holds until the next, and 0 does not end it */
    LIFE_VALUE,   /* holds until the next; this and all that follow are ended by a 0 */
    LIFE_CALL,
    LIFE_FLAT_FRAME,
    LIFE_FRAME,
} Life;

typedef struct {
    TypeId type;
    uint64_t order; /* among the lane's events, from 1; 0 if nothing is under way */
    size_t row;
    Wide value;
    size_t below; /* of a frame: one more than the index of the last one of its type */
} Entered;

typedef struct {
    const Lines *lines;
    const Trace *trace;
    const Track *track;
    const uint8_t *lives;
    Dict slots;            /* by type: one more than its place in `values` */
    ARRAY(Entered) values; /* for frames only `below` is used, as the top of their stack */
    ARRAY(Entered) frames;
    size_t row;
    uint64_t order;
} Scan;

typedef ARRAY(Entered) EnteredList;

static Life life_of(const Type *type)
{
    Lasting lasting = conventions_of_type((uint32_t)type->number).lasting;
    if (lasting == LASTS_AN_INSTANT || lasting == LASTS_AS_ITS_CALL)
        return lasting == LASTS_AS_ITS_CALL ? LIFE_OF_CALL : LIFE_INSTANT;
    if (type->meaning == MEANING_READING || type->precision || lasting == LASTS_UNTIL_NEXT)
        return type->meaning == MEANING_INCREASE ? LIFE_INSTANT : LIFE_SETTING;
    static const Life LIVES[MEANING_TEXT + 1] = {
        [MEANING_VALUE] = LIFE_VALUE,           [MEANING_NESTED] = LIFE_FRAME,
        [MEANING_FRAME] = LIFE_FRAME,           [MEANING_FRAME_LINE] = LIFE_OF_FRAME,
        [MEANING_FLAT_FRAME] = LIFE_FLAT_FRAME, [MEANING_RUNTIME_CALL] = LIFE_FLAT_FRAME,
        [MEANING_MPI_CALL] = LIFE_CALL,         [MEANING_FLUSH] = LIFE_VALUE,
    };
    return LIVES[type->meaning];
}

/* All types of MPI call share a slot, since any of them ends the others. */
static Entered *slot_of(Scan *scan, TypeId type)
{
    type = scan->lives[type] == LIFE_CALL ? PARAVER_MPI : type;
    uint64_t *slot = dict_put(&scan->slots, 0, KEY(type));
    if (!*slot) {
        *PUSH(scan->values) = (Entered){0};
        *slot = scan->values.count;
    }
    return &scan->values.at[*slot - 1];
}

static void apply(Scan *scan, const Events *events)
{
    Entered entered = {events->type, ++scan->order, scan->row, events_number(events)};
    Entered *slot = slot_of(scan, events->type);
    if (scan->lives[events->type] != LIFE_FRAME) {
        entered.order *= events->value || scan->lives[events->type] == LIFE_SETTING;
        *slot = entered;
    } else if (events->value) {
        entered.below = slot->below;
        *PUSH(scan->frames) = entered;
        slot->below = scan->frames.count;
    } else if (slot->below) {
        Entered *top = &scan->frames.at[slot->below - 1];
        top->order = 0;
        slot->below = top->below;
        while (scan->frames.count && !LAST(scan->frames).order)
            scan->frames.count--;
    }
}

static void scan_until(Scan *scan, Time time)
{
    for (size_t end = series_find(&scan->track->rows, time); scan->row < end; scan->row++)
        for (Events events = events_of(scan->trace, scan->track, scan->row); events_next(&events);)
            if (scan->lives[events.type] >= LIFE_SETTING)
                apply(scan, &events);
}

static int by_order(const void *a, const void *b)
{
    return ORDER(((const Entered *)a)->order, ((const Entered *)b)->order);
}

static EnteredList under_way(const Scan *scan)
{
    EnteredList list = {0};
    EACH (value, scan->values)
        if (value->order)
            *PUSH(list) = *value;
    EACH (frame, scan->frames)
        if (frame->order)
            *PUSH(list) = *frame;
    SORT(list, by_order);
    return list;
}

static void add_pair(const Scan *scan, Buffer *out, TypeId type, Wide value)
{
    lines_add_number(out, trace_type(scan->trace, type)->number);
    lines_add_number(out, value);
}

static void begin_line(const Scan *scan, Buffer *out, const Entered *entered, Time time, Wide value)
{
    lines_begin(scan->lines, out, '2', series_get(&scan->track->rows, entered->row, EVENT_DETAIL),
                scan->track->lane, time);
    add_pair(scan, out, entered->type, value);
}

static bool enters_or_leaves(const Scan *scan, size_t row)
{
    for (Events events = events_of(scan->trace, scan->track, row); events_next(&events);)
        if (scan->lives[events.type] >= LIFE_CALL)
            return true;
    return false;
}

/* The callers, communicator or source line that came with an entry, perhaps on further lines. */
static void add_attached(const Scan *scan, Buffer *out, size_t row, Life life)
{
    const Series *rows = &scan->track->rows;
    Time time = series_get(rows, row, EVENT_TIME);
    do {
        for (Events events = events_of(scan->trace, scan->track, row); events_next(&events);)
            if (scan->lives[events.type] == life)
                add_pair(scan, out, events.type, events_number(&events));
    } while (++row < rows->count && series_get(rows, row, EVENT_TIME) == time &&
             !enters_or_leaves(scan, row));
}

/* A value that is replaced at the first instant is left out. A frame is not, since its exit would
 * then close another. */
static void find_opening(Scan *scan, Time time, Buffer *out)
{
    scan_until(scan, time);
    EnteredList list = under_way(scan);
    scan_until(scan, time + 1);
    EACH (entered, list) {
        Life life = scan->lives[entered->type];
        if (life != LIFE_FRAME && slot_of(scan, entered->type)->order != entered->order)
            continue;
        begin_line(scan, out, entered, time, entered->value);
        if (life >= LIFE_CALL)
            add_attached(scan, out, entered->row, life == LIFE_CALL ? LIFE_OF_CALL : LIFE_OF_FRAME);
        buffer_byte(out, '\n');
    }
    free(list.at);
}

static void find_closing(Scan *scan, Time time, Buffer *out)
{
    scan_until(scan, time);
    EnteredList list = under_way(scan);
    for (size_t i = list.count; i--;) {
        if (scan->lives[list.at[i].type] == LIFE_SETTING)
            continue;
        begin_line(scan, out, &list.at[i], time, 0);
        buffer_byte(out, '\n');
    }
    free(list.at);
}

uint8_t *seams_lives(const Extract *extract)
{
    uint8_t *lives = NEW(uint8_t, trace_type_count(extract->trace));
    for (TypeId id = 0; id < trace_type_count(extract->trace); id++)
        if (extract->wanted[id])
            lives[id] = (uint8_t)life_of(trace_type(extract->trace, id));
    return lives;
}

void seams_find(const Lines *lines, const uint8_t *lives, LaneId lane, Seams *seams)
{
    const Trace *trace = lines->extract.trace;
    Window window = lines->extract.window;
    Scan scan = {lines, trace, trace_track(trace, lane, PARAVER_EVENTS), lives};
    seams->first.row = NO_ROW;
    if (!scan.track || window.from >= window.to)
        return;
    find_opening(&scan, window.from, &seams->opening);
    if (window.from > trace->whole.from)
        seams->first = increases_find_interval(trace, scan.track, window.from);
    seams->solos = solos_find(lines, scan.track, &seams->opening, &seams->closing);
    tellings_find(lines, scan.track, &seams->opening, &seams->closing, &seams->solos);
    if (!window.closed) {
        increases_close(lines, scan.track, &seams->closing);
        find_closing(&scan, window.to, &seams->closing);
    }
    dict_free(&scan.slots);
    free(scan.values.at);
    free(scan.frames.at);
}
