/* Makes the types, states and labels of the model from the numbers of a Paraver trace. */
#include "parsers/meaning_note.h"
#include "parsers/paraver/paraver.h"
#include "parsers/paraver/producers/conventions.h"
#include "parsers/paraver/producers/mpi_values.h"
#include "parsers/paraver/producers/openmp.h"
#include "parsers/paraver/producers/table.h"
#include "parsers/roles.h"

void numbering_begin(Paraver *paraver)
{
    static const char *const COLLECTIVE_NAMES[COLLECTIVE_FIELDS] = {
        "Collective communicator", "Collective bytes sent", "Collective bytes received",
        "Collective operation", "Collective root"};
    Trace *trace = paraver->builder->trace;
    trace_add_type(trace, KIND_STATE, TEXT("State"));
    trace_add_type(trace, KIND_EVENT, TEXT(""));
    trace_add_type(trace, KIND_MESSAGE, TEXT("Communication"));
    trace_add_type(trace, KIND_STATE, TEXT("MPI call"));
    trace_add_type(trace, KIND_STATE, TEXT("Function stack"));
    trace_add_type(trace, KIND_EVENT, TEXT("Collective record"));
    uint32_t shape[COLLECTIVE_FIELDS];
    for (size_t i = 0; i < COLLECTIVE_FIELDS; i++)
        shape[i] = 2 * trace_add_type(trace, KIND_EVENT, text_of(COLLECTIVE_NAMES[i]));
    paraver->collective_shape = trace_list(trace, shape, COLLECTIVE_FIELDS);
    Type *types = trace->types.at;
    types[PARAVER_STATES].detail = types[PARAVER_EVENTS].detail = types[PARAVER_MESSAGES].detail =
        DETAIL_CPU;
    types[PARAVER_MPI].origin = ORIGIN_MPI_EVENTS;
    types[PARAVER_MPI].detail = DETAIL_COLLECTIVE;
    types[PARAVER_STACK].origin = ORIGIN_STACK_EVENTS;
    types[PARAVER_STACK].detail = DETAIL_SITE;
    types[PARAVER_STACK].stack = true;
    types[PARAVER_COLLECTIVES].detail = DETAIL_CPU;
    types[PARAVER_MPI].only_by_name = types[PARAVER_STACK].only_by_name =
        types[PARAVER_COLLECTIVES].only_by_name = true;
    /* Table 0 has the usual names of MPI calls, and any table of the .pcf comes before it. */
    Text calls = mpi_values_names();
    for (uint64_t value = 1; calls.size; value++) {
        Text call = text_word(&calls);
        Name name = trace_name_format(trace, "MPI_%.*s", WHOLE(call));
        trace_set_label(trace, 0, value, name);
        roles_give_mpi(trace, name);
    }
    trace->label_tables++;
}

static void follow_convention(Trace *trace, Type *type, Text label)
{
    Convention convention = conventions_of_labelled((uint32_t)type->number, label);
    type->name = trace_name(trace, label.size ? label : text_of(convention.name));
    type->name = type->name ? type->name : trace_name_format(trace, "%ld", (long)type->number);
    type->meaning = convention.meaning;
    type->caller_depth = (int)(type->number - convention.first) + 1;
    type->line_of = convention.lines_of + type->number - convention.first;
    type->launcher = convention.launcher;
}

TypeId numbering_event_type(Paraver *paraver, uint32_t number)
{
    uint64_t *known = dict_put(&paraver->ids, SPACE_TYPES, KEY(number));
    if (*known)
        return (TypeId)*known;
    Trace *trace = paraver->builder->trace;
    *known = trace_add_type(trace, KIND_EVENT, TEXT(""));
    Type *type = &LAST(trace->types);
    type->number = number;
    follow_convention(trace, type, TEXT(""));
    if (type->meaning == MEANING_MPI_CALL) {
        type->collective = number == MPI_COLLECTIVE_TYPE;
        *PUSH(type->label_tables) = 0;
    }
    return (TypeId)*known;
}

void numbering_name_type(Paraver *paraver, TypeId type, Text label)
{
    Trace *trace = paraver->builder->trace;
    follow_convention(trace, &trace->types.at[type], label);
}

void numbering_name_state(Paraver *paraver, uint64_t number, Text label)
{
    Trace *trace = paraver->builder->trace;
    Name name = label.size ? trace_name(trace, label)
                           : trace_name_format(trace, "State %lu", (unsigned long)number);
    /* Two states with one label stay two. */
    if (trace_number(trace, name) >= 0 && trace_number(trace, name) != (int64_t)number)
        name =
            trace_name_format(trace, "%s (%lu)", trace_text(trace, name).at, (unsigned long)number);
    trace_set_number(trace, name, (int64_t)number);
    *dict_put(&paraver->ids, SPACE_STATES, KEY(number)) = name;
    if (conventions_state_role(number))
        roles_give(trace, name, conventions_state_role(number));
}

Name numbering_state(Paraver *paraver, uint64_t number)
{
    if (!dict_find(&paraver->ids, SPACE_STATES, KEY(number)))
        numbering_name_state(paraver, number, text_of(conventions_state_name(number)));
    return (Name)*dict_put(&paraver->ids, SPACE_STATES, KEY(number));
}

void numbering_name_value(Paraver *paraver, const Ids *types, uint32_t table, uint64_t value,
                          Text label)
{
    Trace *trace = paraver->builder->trace;
    Name name = trace_name(trace, label);
    trace_set_label(trace, table, value, name);
    trace->names.list.at[name].is_unknown =
        text_is(label, "Unresolved") || text_is(label, "_NOT_Found");
    Meaning meaning = types->count && name ? trace->types.at[types->at[0]].meaning : MEANING_VALUE;
    if (meaning == MEANING_MPI_CALL && value && !roles_give_mpi(trace, name))
        roles_give(trace, name, ROLE_MPI);
    else if (meaning_is_frame(meaning) || meaning == MEANING_CALLER || meaning == MEANING_SAMPLE)
        trace_set_frame(trace, name, trace_name(trace, conventions_full_label(label)), 0);
    else if (meaning == MEANING_FRAME_LINE || meaning == MEANING_CALLER_LINE ||
             meaning == MEANING_SAMPLE_LINE)
        trace_set_frame(trace, name, NO_NAME,
                        conventions_site(trace, conventions_full_label(label)));
}

static void add_counter(Trace *trace, TypeId source)
{
    trace_add_type(trace, KIND_COUNTER,
                   conventions_counter_name(trace_text(trace, trace->types.at[source].name)));
    const Type *events = &trace->types.at[source];
    Type *counter = &LAST(trace->types);
    counter->origin = ORIGIN_EVENTS;
    counter->source = source;
    counter->number = events->number;
    counter->meaning = meaning_of_counter(events->meaning);
    counter->precision = events->precision;
    counter->used = true;
    Text label = trace_text(trace, events->name);
    counter->alias =
        trace_name(trace, text_of(conventions_of_labelled((uint32_t)counter->number, label).name));
}

static void add_sampled_stack(Trace *trace)
{
    trace_add_type(trace, KIND_STATE, TEXT("Sampled stack"));
    Type *type = &LAST(trace->types);
    type->origin = ORIGIN_SAMPLED_STACKS;
    type->detail = DETAIL_SITE;
    type->used = type->only_by_name = true;
}

static bool is_counter(const Type *events)
{
    return (meaning_of_counter(events->meaning) == MEANING_INCREASE &&
            !conventions_of_type((uint32_t)events->number).unlisted) ||
           events->meaning == MEANING_READING || events->precision;
}

/* Brings in the types that are made from the events. */
static void add_derived_types(Trace *trace)
{
    TypeId count = (TypeId)trace->types.count;
    bool sampled = false;
    for (TypeId id = 0; id < count; id++) {
        const Type *type = &trace->types.at[id];
        if (type->kind != KIND_EVENT || !type->used)
            continue;
        trace->types.at[PARAVER_MPI].used |= type->meaning == MEANING_MPI_CALL;
        trace->types.at[PARAVER_STACK].used |=
            type->meaning == MEANING_MPI_CALL || meaning_is_frame(type->meaning);
        sampled |= type->meaning == MEANING_SAMPLE && type->caller_depth == 1;
        if (is_counter(type))
            add_counter(trace, id);
    }
    /* A cut may know of calls that all lie outside it. */
    EACH (lane, trace->lanes)
        EACH (entry, lane->tracks)
            trace->types.at[PARAVER_MPI].used |= entry->track->trimmed_roles >> ROLE_MPI != 0;
    if (sampled)
        add_sampled_stack(trace);
}

/* For "state 4", "function 7" or "call 300". */
static Name find_subject(void *reader, Text subject)
{
    Paraver *paraver = reader;
    uint64_t number;
    bool state = text_take(&subject, "state "), function = text_take(&subject, "function ");
    if (!(state || function || text_take(&subject, "call ")) || !number_unsigned(subject, &number))
        return NO_NAME;
    if (state)
        return numbering_state(paraver, number);
    TypeId type = numbering_event_type(paraver, function ? USER_FUNCTION_TYPE : FIRST_MPI_TYPE);
    return trace_label(paraver->builder->trace, &paraver->builder->trace->types.at[type], number);
}

void numbering_end(Paraver *paraver)
{
    Trace *trace = paraver->builder->trace;
    /* Tracers label it as they like, and some say "End". */
    Name outside = trace_name(trace, TEXT("Outside MPI"));
    trace->types.at[PARAVER_MPI].gap = outside;
    trace->names.list.at[outside].is_gap = true;
    trace->types.at[PARAVER_STATES].gap = numbering_state(paraver, STATE_IDLE);
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        builder_track(paraver->builder, lane, PARAVER_STATES, RECORD_INTERVAL);
    roles_mark_numbered_lanes(trace);
    trace->cpus = paraver->cpus;
    meaning_note_apply(trace, find_subject, paraver);
}

bool numbering_describe(Trace *trace, Error *error)
{
    openmp_describe(trace);
    bool described = paraver_producer_describe(trace, error);
    meaning_note_apply_to_lanes(trace);
    add_derived_types(trace);
    /* In Paje they are states like any other, so they are listed. */
    trace->types.at[PARAVER_MPI].only_by_name = !trace->made_from;
    return described;
}
