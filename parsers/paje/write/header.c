#include "parsers/paje/write/header.h"

#include "parsers/paraver/in_paje.h"

#define ON_CONTAINER "Time Type Container"

static const struct {
    const char *fields;
    TypeKind extras; /* the kind of record whose extra fields it takes */
    const char *variant;
} EVENTS[PajeUnknown] = {
    [PajeDefineContainerType] = {"Alias Type Name", KIND_CONTAINER},
    [PajeDefineStateType] = {"Alias Type Name", KIND_CONTAINER},
    [PajeDefineEventType] = {"Alias Type Name", KIND_CONTAINER},
    [PajeDefineVariableType] = {"Alias Type Name", KIND_CONTAINER, "Color"},
    [PajeDefineLinkType] = {"Alias Type StartContainerType EndContainerType Name", KIND_CONTAINER},
    [PajeDefineEntityValue] = {"Alias Type Name", KIND_CONTAINER, "Color"},
    [PajeCreateContainer] = {"Time Alias Type Container Name", KIND_CONTAINER},
    [PajeDestroyContainer] = {"Time Type Name", KIND_CONTAINER},
    [PajeSetState] = {ON_CONTAINER " Value", KIND_STATE},
    [PajePushState] = {ON_CONTAINER " Value", KIND_STATE},
    [PajePopState] = {ON_CONTAINER, KIND_STATE},
    [PajeNewEvent] = {ON_CONTAINER " Value", KIND_EVENT},
    [PajeSetVariable] = {ON_CONTAINER " Value", KIND_COUNTER},
    [PajeStartLink] = {ON_CONTAINER " Value StartContainer Key", KIND_MESSAGE, "Size Tag"},
    [PajeEndLink] = {ON_CONTAINER " Value EndContainer Key", KIND_MESSAGE},
};

static void add_fields(Buffer *out, Text fields, bool variable)
{
    while (fields.size) {
        Text field = text_word(&fields);
        const char *type = text_is(field, "Time")                            ? "date"
                           : text_is(field, "Color")                         ? "color"
                           : text_is(field, "Size") || text_is(field, "Tag") ? "int"
                           : text_is(field, "Value") && variable             ? "double"
                                                                             : "string";
        buffer_format(out, "%% %.*s %s\n", WHOLE(field), type);
    }
}

static void define_event(PajeOutput *paje, PajeEvent event, uint32_t variant, const char *more,
                         List extras)
{
#define AS_TEXT(name) "Paje" #name,
    static const char *const NAMES[] = {PAJE_EVENTS(AS_TEXT)};
    Buffer *out = &paje->output->pending;
    buffer_format(out, "%%EventDef %s %u\n", NAMES[event], event + VARIANT_STEP * variant);
    add_fields(out, text_of(EVENTS[event].fields), event == PajeSetVariable);
    add_fields(out, text_of(more), false);
    for (size_t i = 0; i < extras.count; i++)
        buffer_format(out, "%%%.*s string\n", WHOLE(paje->names[extras.at[i]]));
    buffer_string(out, "%EndEventDef\n");
    output_drain(paje->output);
}

static const char *const PARAVER_FIELDS[PajeUnknown] = {[PajePushState] = IN_PAJE_STATE_FIELDS,
                                                        [PajeNewEvent] = IN_PAJE_EVENT_FIELDS,
                                                        [PajeStartLink] = IN_PAJE_MESSAGE_FIELDS};

/* Unless the trace says what its lists are for, one that could be extra fields is taken so. */
static void define_extras(PajeOutput *paje, TypeKind kind, uint32_t *next_variant)
{
    const Trace *trace = paje->extract.trace;
    uint8_t *is_field = NEW(uint8_t, trace_name_count(trace));
    EACH (field, trace->extra_fields[kind])
        is_field[*field] = true;
    const Ids *known = &trace->field_lists;
    for (size_t at = 0; at < (known->count ? known->count : trace->lists.count - 1); at++) {
        size_t id = known->count ? known->at[at] : at + 1;
        List list = trace->lists.at[id];
        bool fields = true;
        for (size_t i = 0; fields && i < list.count; i++)
            fields = list.at[i] < trace_name_count(trace) && is_field[list.at[i]];
        if (fields && !paje->variants[id])
            paje->variants[id] = (*next_variant)++;
        for (PajeEvent event = PajeSetState; fields && event < PajeUnknown; event++)
            if (EVENTS[event].fields && EVENTS[event].extras == kind)
                define_event(paje, event, paje->variants[id], NULL, list);
    }
    free(is_field);
}

static const char *variant_fields(const PajeOutput *paje, PajeEvent event)
{
    if (paje_adds_meaning(paje) && event == PajePushState)
        return COLLECTIVE_FIELDS_IN_PAJE;
    return paje_adds_meaning(paje) && event == PajeStartLink ? "Size Tag " LEAD_FIELDS_IN_PAJE
                                                             : EVENTS[event].variant;
}

void paje_write_event_definitions(PajeOutput *paje)
{
    for (PajeEvent event = 0; event < PajeUnknown; event++) {
        if (EVENTS[event].fields)
            define_event(paje, event, 0, NULL, (List){0});
        if (variant_fields(paje, event))
            define_event(paje, event, 1, variant_fields(paje, event), (List){0});
        if (paje->cutter && PARAVER_FIELDS[event])
            define_event(paje, event, FIRST_EXTRA_VARIANT, PARAVER_FIELDS[event], (List){0});
    }
    uint32_t next_variant = FIRST_EXTRA_VARIANT;
    for (TypeKind kind = 0; kind < KIND_CONTAINER; kind++)
        define_extras(paje, kind, &next_variant);
}
