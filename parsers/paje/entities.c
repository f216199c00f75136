#include "parsers/paje/entities.h"

#include <math.h>

/* Values in Paje.ids are an id plus one, with GUESSED if no line has defined it. */
enum { TYPE_BY_ID, TYPE_BY_NAME, LANE_BY_ID, LANE_BY_NAME, DEFINED_VALUES };
#define GUESSED ((uint64_t)1 << 32)

static const char *const KIND_NAMES[] = {"a state", "an event", "a variable", "a link",
                                         "a container"};

static Place place_of(const PajeLine *line)
{
    return line->batch->base + line->batch->line;
}

static Text identifier_of(const PajeLine *line)
{
    Text alias = line_field(line, PAJE_ALIAS);
    return alias.size ? alias : line_field(line, PAJE_NAME);
}

/* Names are a fallback, which a later identifier may override. */
static const uint64_t *look_up(const Paje *paje, uint32_t by_id, Text word, bool *lasting)
{
    const uint64_t *found = dict_find(&paje->ids, by_id, word);
    if (found)
        return found;
    *lasting = false;
    return dict_find(&paje->ids, by_id + 1, word);
}

static void remember_name(Paje *paje, uint32_t by_name, Text name, uint32_t id)
{
    uint64_t *known = dict_put(&paje->ids, by_name, name);
    *known = *known ? *known : id + 1;
}

static TypeId add_type(Paje *paje, TypeKind kind, Text identifier)
{
    TypeId id = trace_add_type(paje->trace, kind, identifier);
    Type *type = &LAST(paje->trace->types);
    type->alias = type->name;
    type->meaning = kind == KIND_EVENT ? MEANING_TEXT : MEANING_VALUE;
    type->real = kind == KIND_COUNTER;
    type->stack = kind == KIND_STATE;
    *dict_put(&paje->ids, TYPE_BY_ID, identifier) = GUESSED | (id + 1);
    return id;
}

TypeId paje_type(const PajeLine *line, Text word, TypeKind kind, bool *lasting)
{
    Paje *paje = line->paje;
    if (kind == KIND_CONTAINER && (text_is(word, "0") || text_is(word, "/")) &&
        !dict_find(&paje->ids, TYPE_BY_ID, word))
        return NO_TYPE;
    const uint64_t *found = look_up(paje, TYPE_BY_ID, word, lasting);
    if (!found) {
        batch_problem(line->batch, PROBLEM_UNKNOWN_TYPE,
                      "type '%.*s' is not defined; taken as %s type", SHOWN(word),
                      KIND_NAMES[kind]);
        batch_turn(line->batch);
        return add_type(paje, kind, word);
    }
    TypeId id = (TypeId)*found - 1;
    paje->file.shares_type |= id < paje->file.first_type;
    if (paje->trace->types.at[id].kind == kind)
        return id;
    *lasting = false;
    batch_problem(line->batch, PROBLEM_WRONG_TYPE, "'%.*s' is not %s type", SHOWN(word),
                  KIND_NAMES[kind]);
    return NO_TYPE;
}

LaneId paje_lane(const PajeLine *line, Text word, bool *lasting)
{
    Paje *paje = line->paje;
    if ((text_is(word, "0") || text_is(word, "/")) && !dict_find(&paje->ids, LANE_BY_ID, word))
        return PAJE_ROOT;
    const uint64_t *found = look_up(paje, LANE_BY_ID, word, lasting);
    if (found)
        return (LaneId)*found - 1;
    LaneId id = builder_add_lane(paje->builder, word, PAJE_ROOT, place_of(line));
    paje->trace->lanes.at[id].alias = paje->trace->lanes.at[id].label;
    *dict_put(&paje->ids, LANE_BY_ID, word) = GUESSED | (id + 1);
    return id;
}

Name paje_value(Paje *paje, TypeId type, Text word)
{
    Name name = trace_alias(paje->trace, type, word);
    if (name)
        return name;
    name = trace_name(paje->trace, word.size ? word : TEXT("(empty)"));
    trace_set_alias(paje->trace, type, word, name);
    producer_meet_value(paje, type, name, word);
    return name;
}

static bool read_hex_colour(Text text, Colour *colour)
{
    text_take(&text, "#");
    char digits[7] = {0}, *end;
    if (text.size != 6)
        return false;
    memcpy(digits, text.at, 6);
    *colour = (Colour)strtoul(digits, &end, 16) & 0xffffff;
    return end == digits + 6;
}

static Colour read_colour(Text text)
{
    Colour colour = 0;
    if (read_hex_colour(text, &colour))
        return colour | HAS_COLOUR;
    double channels[3], most = 1;
    for (size_t i = 0; i < 3; i++) {
        Decimal level;
        while (text_take(&text, " ") || text_take(&text, ",") || text_take(&text, "\t"))
            ;
        if (!number_take_decimal(&text, &level))
            return 0;
        channels[i] = fmax(decimal_real(level), 0);
        most = channels[i] > 1 ? 255 : most;
    }
    colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour = colour << 8 | (Colour)lround(fmin(channels[i] / most, 1) * 255);
    return colour | HAS_COLOUR;
}

static void give_colour(const PajeLine *line, Name name)
{
    NameInfo *info = &line->paje->trace->names.list.at[name];
    if (name && !info->colour)
        info->colour = read_colour(line_field(line, PAJE_COLOR));
}

static TypeId container_type(const PajeLine *line, PajeField field)
{
    bool lasting;
    return line->definition->word_of[field]
               ? paje_type(line, line_field(line, field), KIND_CONTAINER, &lasting)
               : NO_TYPE;
}

static void define_type(const PajeLine *line)
{
    static const TypeKind KINDS[] = {KIND_CONTAINER, KIND_STATE, KIND_EVENT, KIND_COUNTER,
                                     KIND_MESSAGE};
    Paje *paje = line->paje;
    batch_turn(line->batch);
    TypeKind kind = KINDS[line->definition->event];
    Text identifier = identifier_of(line), name = line_field(line, PAJE_NAME);
    TypeId parent = container_type(line, PAJE_TYPE), from = container_type(line, PAJE_START_TYPE),
           to = container_type(line, PAJE_END_TYPE);
    const uint64_t *known = dict_find(&paje->ids, TYPE_BY_ID, identifier);
    TypeId id = known ? (TypeId)*known - 1 : add_type(paje, kind, identifier);
    Type *type = &paje->trace->types.at[id];
    if (known && (type->kind != kind || !(*known & GUESSED))) {
        bool differs = type->kind != kind || !text_equal(trace_text(paje->trace, type->name), name);
        paje->file.shares_type |= id < paje->file.first_type;
        paje->file.redefines_type |= id < paje->file.first_type && differs;
        if (differs)
            batch_problem(line->batch, PROBLEM_DEFINITION,
                          "type '%.*s' is defined twice; the first holds", SHOWN(identifier));
        return;
    }
    *dict_put(&paje->ids, TYPE_BY_ID, identifier) = id + 1;
    remember_name(paje, TYPE_BY_NAME, name, id);
    type->name = name.size ? trace_name(paje->trace, name) : type->name;
    type->parent = parent;
    type->link_from = from;
    type->link_to = to;
    type->declared = true;
    give_colour(line, type->name);
    producer_meet_type(paje, id);
}

static void define_value(const PajeLine *line)
{
    Paje *paje = line->paje;
    bool lasting;
    Text identifier = identifier_of(line), word = line_field(line, PAJE_TYPE);
    const uint64_t *found = look_up(paje, TYPE_BY_ID, word, &lasting);
    if (!found) {
        batch_problem(line->batch, PROBLEM_UNKNOWN_TYPE,
                      "a value of type '%.*s', which is not defined; skipped", SHOWN(word));
        return;
    }
    TypeId type = (TypeId)*found - 1;
    Text text = line_field(line, PAJE_NAME);
    Name name = trace_name(paje->trace, text.size ? text : identifier),
         earlier = trace_alias(paje->trace, type, identifier);
    if ((*dict_put(&paje->ids, DEFINED_VALUES + type, identifier))++)
        return;
    if (earlier)
        builder_rename(paje->builder, type, earlier, name);
    trace_set_alias(paje->trace, type, identifier, name);
    give_colour(line, name);
    producer_meet_value(paje, type, name, identifier);
    producer_define_value(paje, name, place_of(line));
}

static bool is_inside(const Trace *trace, LaneId lane, LaneId ancestor)
{
    while (lane != NO_LANE && lane != ancestor)
        lane = trace->lanes.at[lane].parent;
    return lane == ancestor;
}

static void add_include(const PajeLine *line)
{
    Text name = line_field(line, PAJE_FILENAME);
    if (name.size)
        *PUSH(line->paje->includes) =
            (Include){text_keep(&line->paje->trace->arena, name).at, place_of(line)};
}

static void create_container(const PajeLine *line, Time time)
{
    Paje *paje = line->paje;
    Trace *trace = paje->trace;
    bool lasting;
    Text identifier = identifier_of(line), name = line_field(line, PAJE_NAME);
    TypeId type = container_type(line, PAJE_TYPE);
    LaneId parent = paje_lane(line, line_field(line, PAJE_CONTAINER), &lasting);
    const uint64_t *known = dict_find(&paje->ids, LANE_BY_ID, identifier);
    LaneId id = known ? (LaneId)*known - 1 : builder_add_lane(paje->builder, name, parent, 0);
    Lane *lane = &trace->lanes.at[id];
    if (paje->builder->failed)
        return;
    *PUSH(paje->file.created) = id;
    if (lane->created) {
        if (place_file(lane->key) == place_file(place_of(line)))
            batch_problem(line->batch, PROBLEM_DEFINITION,
                          "container '%.*s' is created twice; both are one lane",
                          SHOWN(identifier));
        lane->destroyed = false;
        return;
    }
    lane->label = trace_name(trace, name.size ? name : identifier);
    lane->alias = trace_name(trace, identifier);
    lane->parent = known && is_inside(trace, parent, id) ? PAJE_ROOT : parent;
    lane->type = type;
    lane->key = place_of(line);
    lane->start = time;
    lane->created = true;
    lane->rank = producer_rank(paje, lane);
    *dict_put(&paje->ids, LANE_BY_ID, identifier) = id + 1;
    remember_name(paje, LANE_BY_NAME, name, id);
    if (parent == PAJE_ROOT || trace->lanes.at[parent].created)
        builder_know_lane(paje->builder, id);
    add_include(line);
}

static void destroy_container(const PajeLine *line, Time time)
{
    bool lasting;
    LaneId id = paje_lane(line, line_field(line, PAJE_NAME), &lasting);
    Lane *lane = &line->paje->trace->lanes.at[id];
    lane->end = lane->destroyed ? MIN(lane->end, time) : time;
    lane->destroyed = true;
}

void paje_define(const PajeLine *line)
{
    PajeEvent event = line->definition->event;
    Time time;
    if (event < PajeDefineEntityValue)
        define_type(line);
    else if (event == PajeDefineEntityValue)
        define_value(line);
    else if (event == PajeTraceFile)
        add_include(line);
    else if (paje_time(line, line_field(line, PAJE_TIME), &time))
        (event == PajeCreateContainer ? create_container : destroy_container)(line, time);
}

static TypeKind kind_of(PajeEvent event)
{
    return event <= PajeResetState    ? KIND_STATE
           : event == PajeNewEvent    ? KIND_EVENT
           : event <= PajeSubVariable ? KIND_COUNTER
                                      : KIND_MESSAGE;
}

void paje_read_header_line(Paje *paje, Batch *batch, Text line)
{
    Definition *definition = paje_header_line(&paje->header, line);
    if (paje->header.complaint[0])
        batch_problem(batch, PROBLEM_DEFINITION, "%s", paje->header.complaint);
    if (!definition || definition->event < PajeSetState || definition->event == PajeUnknown)
        return;
    definition->kind = (int)kind_of(definition->event);
    Name *names = NEW_RAW(Name, definition->extra_count);
    for (size_t i = 0; i < definition->extra_count; i++) {
        ExtraField extra = definition->extras[i];
        names[i] = trace_name(paje->trace, extra.name);
        if (text_is_folded(extra.name, "Size"))
            definition->size_word = extra.word;
        if (text_is_folded(extra.name, "Tag") || text_is(extra.name, "MPITAG"))
            definition->tag_word = extra.word;
        if (i && text_is(extra.name, "IsRoot"))
            definition->communicator_word = definition->extras[i - 1].word;
        if (i && text_is(extra.name, "ReceiveLead"))
            definition->leads_word = definition->extras[i - 1].word;
    }
    paje->header.has_collectives |= definition->communicator_word != 0;
    paje->header.sets_have_details |= definition->event == PajeSetState && definition->extra_count;
    definition->extra_list =
        definition->extra_count ? trace_list(paje->trace, names, definition->extra_count) : 0;
    free(names);
}

void paje_report_undeclared(Paje *paje)
{
    Trace *trace = paje->trace;
    for (LaneId id = PAJE_ROOT + 1; id < trace->lanes.count; id++) {
        const Lane *lane = &trace->lanes.at[id];
        size_t records = 0;
        if (lane->created)
            continue;
        EACH (entry, lane->tracks)
            records += entry->track->size;
        for (size_t i = 0; i < MAX(records, 1); i++)
            problems_add(&trace->problems, PROBLEM_UNDECLARED_LANE, lane->key,
                         "container '%.*s' is never created; its records are kept",
                         SHOWN(trace_text(trace, lane->label)));
    }
}
