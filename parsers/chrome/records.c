#include "parsers/chrome/records.h"

#include "load/assembly.h"
#include "parsers/chrome/arguments.h"
#include "parsers/chrome/producers/producer.h"
#include "parsers/chrome/write/head.h"
#include "parsers/meaning_note.h"

static inline Owner owner_of(Harvest *harvest, const EventOwner *owner)
{
    return owner->text.text.at ? 2 * (Owner)harvest_name(harvest, owner->text) + 1
                               : 2 * owner->number;
}

static inline uint32_t thread_of(Harvest *harvest)
{
    return harvest_thread(harvest, owner_of(harvest, &harvest->event.process),
                          owner_of(harvest, &harvest->event.thread));
}

static uint32_t process_of(Harvest *harvest)
{
    return harvest_thread(harvest, owner_of(harvest, &harvest->event.process), NO_OWNER);
}

static inline Name name_of(Harvest *harvest, Member member)
{
    return harvest_name_in_text(harvest, harvest->event.members[member]);
}

static inline Item *begin_item(Harvest *harvest, Pile *pile, int64_t key, int64_t second)
{
    Name name = name_of(harvest, MEMBER_NAME);
    Item *item = pile_begin(pile);
    item->values[ITEM_KEY] = key;
    item->values[ITEM_SECOND] = second;
    item->values[ITEM_POSITION] = harvest_position(harvest, harvest->event.at);
    item->values[ITEM_NAME] = name;
    return item;
}

/* With the event's arguments as its fields, but for the first `taken`. */
static inline void end_item(Harvest *harvest, Pile *pile, TypeKind kind, size_t taken)
{
    arguments_add_fields(harvest, kind, taken, &pile->bytes);
    pile_end(pile);
}

/* A state needs one. */
static inline void give_name(Harvest *harvest, Item *item)
{
    if (RARELY(!item->values[ITEM_NAME]))
        item->values[ITEM_NAME] = harvest_name(harvest, (JsonValue){TEXT("unnamed"), JSON_STRING});
}

static void add_complete(Harvest *harvest, Half unused)
{
    (void)unused;
    const Event *event = &harvest->event;
    Time span = event->duration == NO_TIME ? 0 : event->duration;
    if (RARELY(span == BAD_TIME || event->time + span > TIME_LIMIT)) {
        harvest_problem(harvest, event->at, PROBLEM_MALFORMED,
                        "the event's dur is no number, or too large; left out");
        return;
    }
    if (RARELY(span < 0)) {
        harvest_problem(harvest, event->at, PROBLEM_INVERTED,
                        "the event's dur is negative, so it takes no time");
        span = 0;
    }
    harvest->latest = MAX(harvest->latest, event->time + span);
    Pile *pile =
        harvest_pile(harvest, PILE_STATES, thread_of(harvest), name_of(harvest, MEMBER_CATEGORY));
    Item *item = begin_item(harvest, pile, event->time, span);
    give_name(harvest, item);
    const ChromeProducer *producer = harvest->reader->producer;
    size_t taken =
        producer->read_state && event->arguments.count ? producer->read_state(harvest, item) : 0;
    end_item(harvest, pile, KIND_STATE, taken);
}

/* An end keeps its line, in case it has nothing to close. */
static void end_mark(Harvest *harvest, Pile *pile, Half half)
{
    if (half == HALF_END)
        LAST(pile->loose).values[ITEM_DETAIL] = harvest_line(harvest, harvest->event.at);
    else
        give_name(harvest, &LAST(pile->loose));
    end_item(harvest, pile, KIND_STATE, 0);
}

static void add_mark(Harvest *harvest, Half half)
{
    Pile *pile = harvest_pile(harvest, PILE_MARKS, thread_of(harvest), NO_NAME);
    begin_item(harvest, pile, harvest->event.time, 0)->values[ITEM_LINK] =
        (int64_t)name_of(harvest, MEMBER_CATEGORY) * HALF_KINDS + half;
    end_mark(harvest, pile, half);
}

/* Ids that are numbers stay so, since those that are close in the file are then close in a pile. */
static int64_t id_of(Harvest *harvest)
{
    JsonValue id = harvest->event.members[MEMBER_ID];
    uint64_t number = 0, scope = 0;
    if (id.text.size && id.text.size <= 8 && scan_digits(id.text.at, &number) == id.text.size)
        return (int64_t)number;
    if (id.form == JSON_NESTED) {
        JsonValue local = json_member(harvest->json.scanner, id, "local");
        scope =
            local.text.at ? hash_mix((uint64_t)owner_of(harvest, &harvest->event.process), 0) : 0;
        id = local.text.at ? local : json_member(harvest->json.scanner, id, "global");
    }
    if (!number_unsigned(json_spell(id, &harvest->spelling), &number))
        number = dict_hash_key(0, id.text);
    return (int64_t)(number + scope);
}

static inline void begin_half_by_id(Harvest *harvest, Pile *pile, Half half)
{
    int64_t link = (int64_t)thread_of(harvest) * HALF_KINDS + half;
    begin_item(harvest, pile, id_of(harvest), harvest->event.time)->values[ITEM_LINK] = link;
}

static inline Pile *pile_of_file(Harvest *harvest, PileKind kind)
{
    return harvest_pile(harvest, kind, harvest->reader->files.at[harvest->file].thread,
                        name_of(harvest, MEMBER_CATEGORY));
}

static void add_async_mark(Harvest *harvest, Half half)
{
    Pile *pile = pile_of_file(harvest, PILE_ASYNC_MARKS);
    begin_half_by_id(harvest, pile, half);
    end_mark(harvest, pile, half);
}

static bool take_number(Harvest *harvest, size_t *next, const char *key, int64_t *number)
{
    Text value = arguments_at(harvest, *next, key);
    bool fits = value.at && number_signed(value, number);
    *next += fits;
    return fits;
}

static bool take_lead(Harvest *harvest, size_t *next, const char *key, int64_t *shift)
{
    bool fits =
        meaning_note_read_lead(arguments_at(harvest, *next, key), harvest->reader->decimals, shift);
    *next += fits;
    return fits;
}

static void add_flow_mark(Harvest *harvest, Half half)
{
    Pile *pile = pile_of_file(harvest, PILE_FLOW_MARKS);
    const ChromeProducer *producer = harvest->reader->producer;
    size_t taken = producer->read_flow ? producer->read_flow(harvest) : 0;
    begin_half_by_id(harvest, pile, half);
    if (harvest->event.arguments.count > taken) {
        int64_t row[MESSAGE_COLUMNS] = {0};
        int64_t flags = take_number(harvest, &taken, "bytes", &row[MESSAGE_BYTES]) ? HAS_BYTES : 0;
        flags |= take_number(harvest, &taken, "tag", &row[MESSAGE_TAG]) ? HAS_TAG : 0;
        if (take_lead(harvest, &taken, "send_lead_us", &row[MESSAGE_ASKED_SEND]) &&
            take_lead(harvest, &taken, "receive_lead_us", &row[MESSAGE_ASKED_RECEIVE]))
            flags |= HAS_LOGICAL;
        row[MESSAGE_FLAGS] = flags;
        assembly_add_sizes(&pile->bytes, row);
        arguments_add_fields(harvest, KIND_MESSAGE, taken, &pile->bytes);
    }
    pile_end(pile);
}

static void add_instant(Harvest *harvest, Half unused)
{
    (void)unused;
    Text scope = harvest->event.members[MEMBER_SCOPE].text;
    uint32_t thread = text_is(scope, "g")   ? harvest->reader->files.at[harvest->file].thread
                      : text_is(scope, "p") ? process_of(harvest)
                                            : thread_of(harvest);
    Pile *pile = harvest_pile(harvest, PILE_EVENTS, thread, name_of(harvest, MEMBER_CATEGORY));
    begin_item(harvest, pile, harvest->event.time, 0);
    end_item(harvest, pile, KIND_EVENT, 0);
    if (harvest->reader->producer->read_instant)
        harvest->reader->producer->read_instant(harvest);
}

/* A counter belongs to its process, and is called "name id: key". */
static void add_counters(Harvest *harvest, Half unused)
{
    (void)unused;
    const Event *event = &harvest->event;
    bool of_thread = harvest->reader->producer->is_converted;
    uint32_t thread = of_thread ? thread_of(harvest) : process_of(harvest);
    Buffer *name = &harvest->scratch;
    name->count = 0;
    buffer_add(name, json_spell(event->members[MEMBER_NAME], &harvest->spelling));
    if (event->members[MEMBER_ID].text.size && !of_thread)
        buffer_format(name, " %.*s",
                      WHOLE(json_spell(event->members[MEMBER_ID], &harvest->spelling)));
    for (size_t i = 0, stem = name->count; i < event->arguments.count; i++, name->count = stem) {
        Text key = arguments_keys(harvest)[i];
        if (!stem || !text_is(key, "value")) {
            buffer_string(name, stem ? ": " : "");
            buffer_add(name, key);
        }
        if (!arguments_add_step(harvest, thread, buffer_text(name), event->arguments.at[i]) &&
            !harvest->json.odd_word.at)
            harvest_problem(harvest, event->at, PROBLEM_MALFORMED,
                            "the counter '%.*s' is not set to a number; left out",
                            SHOWN(buffer_text(name)));
    }
}

static void add_labels(Harvest *harvest)
{
    static const struct {
        const char *event, *argument;
        LabelKind kind;
    } LABELS[] = {{"name", "name", LABEL_NAME},
                  {"labels", "labels", LABEL_REMARK},
                  {"sort_index", "sort_index", LABEL_ORDER}};
    const Event *event = &harvest->event;
    Text name = json_spell(event->members[MEMBER_NAME], &harvest->scratch);
    if (text_is(name, NOTE_EVENT) && event->arguments.count &&
        harvest->reader->producer->is_converted)
        *PUSH(harvest->new_labels) =
            (ThreadLabel){0, LABEL_NOTE, harvest_position(harvest, event->at),
                          harvest_name(harvest, event->arguments.at[0])};
    bool of_thread = text_take(&name, "thread_");
    if (!of_thread && !text_take(&name, "process_"))
        return;
    const Text *keys = arguments_keys(harvest);
    for (size_t i = 0; i < event->arguments.count; i++) {
#pragma GCC unroll 8
        for (size_t known = 0; known < COUNT(LABELS); known++)
            if (text_is(name, LABELS[known].event) && text_is(keys[i], LABELS[known].argument))
                *PUSH(harvest->new_labels) =
                    (ThreadLabel){of_thread ? thread_of(harvest) : process_of(harvest),
                                  LABELS[known].kind, harvest_position(harvest, event->at),
                                  harvest_name(harvest, event->arguments.at[i])};
    }
}

/* S, F and their steps are the older spelling of b, e and n. R marks an instant. */
static const struct {
    void (*add)(Harvest *harvest, Half half);
    Half half;
} PHASES[128] = {
    ['X'] = {add_complete},
    ['B'] = {add_mark, HALF_BEGIN},
    ['E'] = {add_mark, HALF_END},
    ['b'] = {add_async_mark, HALF_BEGIN},
    ['e'] = {add_async_mark, HALF_END},
    ['S'] = {add_async_mark, HALF_BEGIN},
    ['F'] = {add_async_mark, HALF_END},
    ['s'] = {add_flow_mark, HALF_BEGIN},
    ['t'] = {add_flow_mark, HALF_STEP},
    ['f'] = {add_flow_mark, HALF_END},
    ['i'] = {add_instant},
    ['I'] = {add_instant},
    ['n'] = {add_instant},
    ['T'] = {add_instant},
    ['p'] = {add_instant},
    ['R'] = {add_instant},
    ['C'] = {add_counters},
};

static void report_spelling(Harvest *harvest)
{
    const JsonText *json = &harvest->json;
    if (json->odd_word.at)
        harvest_problem(harvest, json->odd_word.at, PROBLEM_MALFORMED,
                        "the bare word %.*s is not JSON; it is read as text",
                        SHOWN(json->odd_word));
    if (json->control)
        harvest_problem(harvest, json->control, PROBLEM_ENCODING,
                        "a string holds a control character that is not escaped; it is kept");
}

static void report_unread(Harvest *harvest, bool is_known)
{
    const Event *event = &harvest->event;
    Text phase = event->members[MEMBER_PHASE].text;
    if (is_known)
        harvest_problem(harvest, event->at, PROBLEM_MALFORMED, "the event's ts is %s; left out",
                        event->time == NO_TIME ? "missing" : "no number, or too large");
    else if (phase.at)
        harvest_problem(harvest, event->at, PROBLEM_UNKNOWN_RECORD,
                        "events of the phase '%.*s' are not read", SHOWN(phase));
    else if (event->last->previous != harvest->layout.first)
        harvest_problem(harvest, event->at, PROBLEM_MALFORMED, "the event has no ph; left out");
}

static inline void add_event(Harvest *harvest)
{
    const Event *event = &harvest->event;
    uint8_t phase = (uint8_t)event_phase(event);
    bool is_known = phase < COUNT(PHASES) && PHASES[phase].add;
    if (is_known && event->time > BAD_TIME) {
        harvest->earliest = MIN(harvest->earliest, event->time);
        harvest->latest = MAX(harvest->latest, event->time);
        PHASES[phase].add(harvest, PHASES[phase].half);
    } else if (phase == 'M') {
        add_labels(harvest);
    } else {
        report_unread(harvest, is_known);
        return;
    }
    if (RARELY(harvest->json.odd_word.at || harvest->json.control))
        report_spelling(harvest);
}

static inline const char *parse(Harvest *harvest, const char *at)
{
    return event_parse(&harvest->event, &harvest->layout, &harvest->json, at,
                       harvest->reader->decimals);
}

const char *records_read(Harvest *harvest, const char *at)
{
    for (;;) {
        while (*at == ',' || is_blank(*at))
            at++;
        const char *end = *at == '{' ? parse(harvest, at) : json_fail(&harvest->json, at);
        if (!end)
            return at;
        add_event(harvest);
        at = end;
    }
}

bool records_begin_at(Harvest *harvest, const char *at)
{
    if (!parse(harvest, at))
        return false;
    harvest->json.failure = JSON_DAMAGED;
    return event_phase(&harvest->event);
}
