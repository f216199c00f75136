#include "parsers/paje/write/entities.h"

#include "parsers/meaning_note.h"
#include "parsers/paje/write/from_paraver.h"
#include "parsers/roles.h"

/* Spaces of PajeOutput.taken. Each type that is written has one more, for its values. */
enum { TAKEN_TYPES, TAKEN_LANES, TAKEN_VALUES, TAKEN_BY_TYPE };

/* The word for the text, made unique in its space. */
static Text claim(PajeOutput *paje, uint32_t space, Text wish)
{
    Buffer word = {0};
    paje_add_word(&word, wish);
    for (uint64_t uses; (uses = (*dict_put(&paje->taken, space, buffer_text(&word)))++);)
        paje_add_suffix(&word, 0, uses);
    Text kept = text_keep(&paje->extract.arena, buffer_text(&word));
    buffer_free(&word);
    return kept;
}

static Buffer *begin_line(PajeOutput *paje, PajeEvent event, Colour colour)
{
    output_drain(paje->output);
    number_add(&paje->output->pending, event + (colour ? VARIANT_STEP : 0));
    return &paje->output->pending;
}

static void end_line(Buffer *out, Text name, Colour colour)
{
    buffer_add(out, name);
    for (int shift = 16; colour && shift >= 0; shift -= 8) {
        buffer_string(out, shift == 16 ? " \"" : " ");
        number_add_decimal(out, (Decimal){((colour >> shift & 255) * 1000 + 127) / 255, 3});
    }
    buffer_string(out, colour ? "\"\n" : "\n");
}

static Text type_alias(PajeOutput *paje, const Type *type)
{
    Arena *arena = &paje->extract.arena;
    if (paje->native && type->alias)
        return trace_text(paje->extract.trace, type->alias);
    if (paje->cutter && type->kind == KIND_EVENT && type->number >= 0)
        return text_format(arena, "e%ld.%d", (long)type->number, type->precision);
    return text_format(arena, "%s%zu", counter_is_increase(type) ? INCREASE_PREFIX : "T",
                       paje->types.count);
}

/* Defines it, unless that was done before. Returns its index. */
static uint32_t write_type(PajeOutput *paje, TypeUse use)
{
    static const PajeEvent EVENTS[] = {PajeDefineStateType, PajeDefineEventType,
                                       PajeDefineVariableType, PajeDefineLinkType,
                                       PajeDefineContainerType};
    uint64_t *known = dict_put(&paje->uses, 0, KEY(use));
    if (*known)
        return (uint32_t)*known;
    const Trace *trace = paje->extract.trace;
    const Type *type =
        use.type == NO_TYPE ? &(Type){.kind = KIND_CONTAINER} : trace_type(trace, use.type);
    *known = paje->types.count;
    Text alias = claim(paje, TAKEN_TYPES, type_alias(paje, type));
    *PUSH(paje->types) = alias;
    Colour colour = type->kind == KIND_COUNTER ? trace_name_info(trace, type->name)->colour : 0;
    Buffer *out = begin_line(paje, EVENTS[type->kind], colour);
    buffer_add(out, LAST(paje->types));
    buffer_add(out, paje->types.at[use.parent]);
    if (type->kind == KIND_MESSAGE) {
        buffer_add(out, paje->types.at[use.from]);
        buffer_add(out, paje->types.at[use.to]);
    }
    Text name = use.type == NO_TYPE ? TEXT(" Lane") : paje->names[type->name];
    /* pj_dump keeps the name 0 for the root's type. */
    end_line(out, text_is(name, " 0") ? TEXT(" 0~1") : name, colour);
    return (uint32_t)*known;
}

/* As the file declares them, whether or not the extract uses them. */
static void write_declared_types(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    uint32_t *written = NEW(uint32_t, trace_type_count(trace) + 1), *by_type = written + 1;
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, id);
        TypeId needed[] = {type->parent, type->link_from, type->link_to};
        uint32_t found[COUNT(needed)];
        bool ready = type->declared && (type->kind == KIND_CONTAINER || paje->extract.wanted[id]);
        for (size_t i = 0; i < COUNT(needed); i++) {
            found[i] = written[(TypeId)(needed[i] + 1)];
            ready &= found[i] || needed[i] == NO_TYPE;
        }
        if (ready)
            by_type[id] = write_type(paje, (TypeUse){id, found[0], found[1], found[2]});
    }
    free(written);
}

static Text lane_alias(PajeOutput *paje, LaneId id)
{
    const Lane *lane = &paje->extract.trace->lanes.at[id];
    Arena *arena = &paje->extract.arena;
    if (paje->native)
        return trace_text(paje->extract.trace, lane->alias);
    Text alias = lane->rank == NO_RANK ? text_format(arena, "lane-%u", lane->position)
                                       : text_format(arena, "rank-%d", lane->rank);
    if (!paje->cutter)
        return alias;
    return text_format(arena, "%s_%s", alias.at, paje->cutter->lines.threads[id].at + 1);
}

static void write_container(PajeOutput *paje, LaneId id)
{
    const Trace *trace = paje->extract.trace;
    const Lane *lane = &trace->lanes.at[id];
    Window window = paje->extract.window;
    paje->lanes[id] = claim(paje, TAKEN_LANES, lane_alias(paje, id));
    Buffer *out = begin_line(paje, PajeCreateContainer, 0);
    paje_add_time(paje, out, CLAMP(lane->start, window.from, window.to));
    buffer_add(out, paje->lanes[id]);
    buffer_add(out, paje->types.at[paje->lane_types[id]]);
    buffer_add(out, paje->lanes[paje_slot(paje, lane->parent)]);
    end_line(out, paje->names[paje->native ? lane->label : lane->name], 0);
}

static void write_types_of_lanes(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (paje_has_container(paje, *id))
            paje->lane_types[*id] = write_type(
                paje, (TypeUse){lane->type, paje->lane_types[paje_slot(paje, lane->parent)]});
    }
}

static void write_types_of_slice(PajeOutput *paje, const Slice *slice, uint8_t *shapes_met)
{
    const Extract *extract = &paje->extract;
    const Track *track = slice->track;
    uint32_t parent = paje->lane_types[track->lane];
    if (slice->type->kind == KIND_MESSAGE) {
        for (size_t row = slice->first; row < slice->last && !work_stopped(extract->work); row++)
            if (extract_has_message(extract, track, row))
                write_type(paje, paje_link_use(paje, track, row));
    } else if (slice->type->kind != KIND_EVENT || slice->type->meaning == MEANING_TEXT) {
        if (extract->wanted[track->type])
            write_type(paje, (TypeUse){track->type, parent});
    } else {
        for (size_t row = slice->first; row < slice->last && !work_stopped(extract->work); row++) {
            int64_t shape = series_get(&track->rows, row, EVENT_SHAPE);
            if (shapes_met[shape])
                continue;
            shapes_met[shape] = true;
            for (Events events = events_of(extract->trace, track, row);
                 extract_next_event(extract, &events);)
                write_type(paje, (TypeUse){events.type, parent});
        }
    }
}

/* Tasks may be known by having their name as their identifier, so no other state may. */
static Text state_identifier(PajeOutput *paje, const Type *type, Name name)
{
    const Trace *trace = paje->extract.trace;
    if (paje->values[name].size)
        return paje->values[name];
    Text text = trace_text(trace, name);
    Role role = trace_role(trace, name);
    if (!paje->cutter && meaning_note_is_needed(trace, name, roles_of_any_producer(text)))
        meaning_note_write_role(trace, name, text_after(paje->names[name], 1),
                                &paje->output->pending);
    if (type->has_tasks && !role)
        claim(paje, TAKEN_VALUES, text);
    if (paje->cutter && trace_number(trace, name) >= 0)
        text = text_format(&paje->extract.arena, "s%ld", (long)trace_number(trace, name));
    return paje->values[name] = claim(paje, TAKEN_VALUES, text);
}

static void write_value(void *context, const Slice *slice, TypeId type, Text word, Name name)
{
    PajeOutput *paje = context;
    if (!name)
        return;
    uint32_t use = write_type(paje, (TypeUse){type, paje->lane_types[slice->track->lane]});
    Buffer identifier = {0};
    if (slice->type->kind == KIND_STATE)
        buffer_add(&identifier, state_identifier(paje, slice->type, name));
    else
        paje_add_word(&identifier, word);
    /* pj_dump refuses a name that is an earlier value's identifier. */
    bool clashes = dict_find(&paje->taken, TAKEN_BY_TYPE + use, paje->names[name]);
    if (!(*dict_put(&paje->taken, TAKEN_BY_TYPE + use, buffer_text(&identifier)))++ && !clashes) {
        Colour colour = trace_name_info(paje->extract.trace, name)->colour;
        Buffer *out = begin_line(paje, PajeDefineEntityValue, colour);
        buffer_add(out, buffer_text(&identifier));
        buffer_add(out, paje->types.at[use]);
        end_line(out, paje->names[name], colour);
    }
    buffer_free(&identifier);
}

/* The ends of a cut may have events of a type that it has nowhere else. */
static void write_numbered_types(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    const Ids *lanes = &paje->extract.selection->lanes;
    for (TypeId id = 0; paje->cutter && lanes->count && id < trace->types.count; id++) {
        const Type *type = trace_type(trace, id);
        if (type->kind == KIND_EVENT && type->number >= 0 && type->used)
            write_type(paje, (TypeUse){id, paje->lane_types[lanes->at[0]]});
    }
}

void paje_write_entities(PajeOutput *paje)
{
    const Trace *trace = paje->extract.trace;
    *PUSH(paje->types) = claim(paje, TAKEN_TYPES, TEXT("0"));
    paje->lanes[paje_slot(paje, NO_LANE)] = claim(paje, TAKEN_LANES, TEXT("0"));
    if (paje->native)
        paje->lanes[PAJE_ROOT] = paje->lanes[paje_slot(paje, NO_LANE)];
    write_declared_types(paje);
    write_types_of_lanes(paje);
    uint8_t *shapes_met = NEW(uint8_t, trace->lists.count);
    EACH (slice, paje->extract.slices)
        write_types_of_slice(paje, slice, shapes_met);
    free(shapes_met);
    write_numbered_types(paje);
    extract_values(&paje->extract, write_value, paje);
    from_paraver_opening_values(paje, write_value);
    EACH (id, trace->order)
        if (paje_has_container(paje, *id))
            write_container(paje, *id);
}
