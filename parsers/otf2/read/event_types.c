#include "parsers/otf2/read/event_types.h"

#include "base/varint.h"
#include "parsers/otf2/read/fields.h"

EventType event_types_add(Trace *trace, Text name, const char *fields)
{
    TypeId type = trace_add_type(trace, KIND_EVENT, name);
    return (EventType){type,
                       {trace_list(trace, &(uint32_t){2 * type}, 1),
                        trace_list(trace, &(uint32_t){2 * type + 1}, 1)},
                       fields_list(trace, fields)};
}

/* The labels are those of the values from 0. */
static void add_labels(const Archive *archive, EventKind kind, const char *const *labels)
{
    Trace *trace = archive->trace;
    uint32_t table = trace->label_tables++;
    *PUSH(trace->types.at[archive->events[kind].type].label_tables) = table;
    for (uint64_t value = 0; labels[value]; value++)
        trace_set_label(trace, table, value, trace_name(trace, text_of(labels[value])));
}

void event_types_begin(Archive *archive)
{
#define AS_ROW(kind, name, fields) {name, fields},
    static const struct {
        const char *name, *fields;
    } KINDS[] = {EVENT_KINDS(AS_ROW)};
    Trace *trace = archive->trace;
    EventType *events = archive->events = archive_array(archive, COUNT(KINDS), sizeof *events);
    for (size_t kind = 0; kind < COUNT(KINDS); kind++)
        events[kind] = event_types_add(trace, text_of(KINDS[kind].name), KINDS[kind].fields);
    trace->types.at[events[EVENT_PROGRAM_BEGIN].type].meaning = MEANING_TEXT;
    trace->types.at[events[EVENT_FLUSH].type].meaning = MEANING_FLUSH;
    trace->types.at[events[EVENT_CONSTRUCT].type].meaning = MEANING_NESTED;
    add_labels(archive, EVENT_MEASUREMENT, (const char *[]){"Off", "On", NULL});
    add_labels(archive, EVENT_FLUSH, (const char *[]){"End", "Buffer flush", NULL});
    add_labels(archive, EVENT_CONSTRUCT,
               (const char *[]){"End", "Barrier", "Wait for tasks or turn", "Task", NULL});
}

void event_types_open(Visit *visit, const EventType *type, uint64_t value)
{
    flag_raise(&visit->archive->used_types[type->type]);
    visit->bytes.count = 0;
    varint_add(&visit->bytes, value);
    if (type->fields)
        fields_open(visit->archive, KIND_EVENT, type->fields, &visit->bytes);
}

void event_types_open_text(Visit *visit, const EventType *type, Text value)
{
    event_types_open(visit, &(EventType){type->type}, value.size);
    buffer_add(&visit->bytes, value);
    if (type->fields)
        fields_open(visit->archive, KIND_EVENT, type->fields, &visit->bytes);
}

static void add_row(Visit *visit, Time time, uint32_t shape, size_t count, Text bytes)
{
    int64_t values[RAW_COLUMNS] = {
        [EVENT_TIME] = time, [EVENT_SHAPE] = shape, [EVENT_MORE] = (int64_t)count - 1};
    visit->last_event = time;
    batch_add(visit->batch, RECORD_EVENT, visit->lane, TYPE_EVENTS, values, bytes);
}

void event_types_end_flush(Visit *visit, Time by)
{
    char zero[VARINT_ROOM];
    if (visit->flush_end == NEVER || visit->flush_end > by)
        return;
    add_row(visit, visit->flush_end, visit->archive->events[EVENT_FLUSH].shapes[0], 1,
            text_between(zero, varint_put(zero, 0)));
    visit->flush_end = NEVER;
}

void event_types_close(Visit *visit, Time time, uint32_t shape, size_t count,
                       const OTF2_AttributeList *attributes)
{
    if (attributes && fields_has_attributes(visit, attributes))
        fields_add_attributes(visit, KIND_EVENT, attributes, &visit->bytes);
    event_types_end_flush(visit, time);
    add_row(visit, time, shape, count, buffer_text(&visit->bytes));
}

void event_types_note(Visit *visit, EventKind kind, uint64_t value, const int64_t *fields,
                      const OTF2_AttributeList *attributes)
{
    const EventType *type = &visit->archive->events[kind];
    event_types_open(visit, type, value);
    for (size_t i = 0; fields && i < visit->archive->trace->lists.at[type->fields].count; i++)
        fields_add_number(&visit->bytes, fields[i]);
    event_types_close(visit, visit->now, type->shapes[0], 1, attributes);
}
