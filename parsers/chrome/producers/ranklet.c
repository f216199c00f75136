/* What ranklet itself has written; see write/chrome.c. */
#include "parsers/chrome/arguments.h"
#include "parsers/chrome/producers/producer.h"
#include "parsers/meaning_note.h"
#include "parsers/roles.h"
#include "parsers/type_note.h"

/* Release 1.0 wrote no member of its own. */
static bool recognise(Text head)
{
    return text_starts(head,
                       "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":") ||
           json_has_key((Text){head.at, MIN(head.size, 64)}, "\"ranklet\"");
}

/* The trace's own fields are written as strings, so a bare number is one of ours. */
static bool take_number(Harvest *harvest, size_t index, const char *key, int64_t *number)
{
    Text text = arguments_at(harvest, index, key);
    return text.at && harvest->event.arguments.at[index].form == JSON_BARE &&
           number_signed(text, number) && *number <= INT32_MAX;
}

static size_t read_state(Harvest *harvest, Item *item)
{
    Text status = arguments_at(harvest, 0, "status");
    if (text_is(status, "open"))
        item->values[ITEM_LINK] = STATUS_OPEN;
    else if (text_is(status, "unclosed") && !harvest->event.duration)
        item->values[ITEM_LINK] = STATUS_UNCLOSED;
    size_t taken = item->values[ITEM_LINK] != STATUS_CLOSED;
    int64_t id;
    if (take_number(harvest, taken, "cpu", &id) && id >= 0) {
        item->values[ITEM_DETAIL] = id;
        return taken + 1;
    }
    Text communicator = arguments_at(harvest, taken, "communicator");
    if (text_is(communicator, "unpaired")) {
        item->values[ITEM_DETAIL] = COLLECTIVE_UNPAIRED;
        return taken + 1;
    }
    if (!take_number(harvest, taken, "communicator", &id) || id < -1)
        return taken;
    bool is_root = arguments_at(harvest, taken + 1, "is_root").at;
    item->values[ITEM_DETAIL] = 2 * (id + 1) + is_root;
    return taken + 1 + is_root;
}

static size_t read_flow(Harvest *harvest)
{
    Text text = arguments_at(harvest, 0, "early_us");
    Decimal lead;
    Wide ticks;
    if (!text.at || !number_take_decimal(&text, &lead) ||
        !decimal_scale(lead, harvest->reader->decimals, &ticks) || ticks < 0 ||
        ticks > TIME_LIMIT - (Wide)harvest->event.time || ticks > TIME_LIMIT)
        return 0;
    harvest->event.time += (Time)ticks;
    harvest->latest = MAX(harvest->latest, harvest->event.time);
    return 1;
}

static Name find_subject(void *trace, Text subject)
{
    return trace_find_name(trace, subject);
}

static void give_roles(Reader *reader)
{
    Trace *trace = reader->trace;
    for (Name name = 1; name < trace->names.list.count; name++)
        roles_give(trace, name, roles_of_any_producer(trace_text(trace, name)));
    meaning_note_apply(trace, find_subject, trace);
    type_note_apply(trace);
}

const ChromeProducer RANKLET_CHROME_PRODUCER = {
    .name = "ranklet",
    .recognise = recognise,
    .is_converted = true,
    .read_state = read_state,
    .read_flow = read_flow,
    .give_roles = give_roles,
};
