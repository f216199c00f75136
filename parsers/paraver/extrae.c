/* What the numbers in a Paraver trace mean, by the conventions of Extrae. */
#include "parsers/mpi.h"
#include "parsers/paraver/paraver.h"

enum { STATE_IDLE, STATE_RUNNING, STATE_NOT_CREATED };
enum { MPI_COLLECTIVE_TYPE = 50000002 };

static const char *const STATE_NAMES[] = {
    "Idle",
    "Running",
    "Not created",
    "Waiting a message",
    "Blocking Send",
    "Synchronization",
    "Test/Probe",
    "Scheduling and Fork/Join",
    "Wait/WaitAll",
    "Blocked",
    "Immediate Send",
    "Immediate Receive",
    "I/O",
    "Group Communication",
    "Tracing Disabled",
    "Others",
    "Send Receive",
    "Memory transfer",
};

static const struct {
    uint64_t value;
    const char *name;
} MPI_NAMES[] = {
    {1, "MPI_Send"},      {2, "MPI_Recv"},       {3, "MPI_Isend"},      {4, "MPI_Irecv"},
    {5, "MPI_Wait"},      {6, "MPI_Waitall"},    {7, "MPI_Bcast"},      {8, "MPI_Barrier"},
    {9, "MPI_Reduce"},    {10, "MPI_Allreduce"}, {19, "MPI_Comm_rank"}, {20, "MPI_Comm_size"},
    {22, "MPI_Comm_dup"}, {25, "MPI_Comm_free"}, {31, "MPI_Init"},      {32, "MPI_Finalize"},
    {41, "MPI_Sendrecv"},
};

static const struct Convention {
    uint32_t first, last;
    Meaning meaning;
    const char *name;
} CONVENTIONS[] = {
    {50000001, 50000005, MEANING_MPI_CALL, NULL},
    {50100003, 50100003, MEANING_ROOT, NULL},
    {50100004, 50100004, MEANING_COMMUNICATOR, NULL},
    {60000018, 60000020, MEANING_FRAME, NULL},
    {60000023, 60000023, MEANING_FRAME, NULL},
    {60000118, 60000120, MEANING_FRAME_LINE, NULL},
    {60000123, 60000123, MEANING_FRAME_LINE, NULL},
    {70000001, 70000100, MEANING_CALLER, NULL},
    {80000001, 80000100, MEANING_CALLER_LINE, NULL},
    {42000050, 42000050, MEANING_INCREASE, "PAPI_TOT_INS"},
    {42000059, 42000059, MEANING_INCREASE, "PAPI_TOT_CYC"},
    {42000000, 42999999, MEANING_INCREASE, NULL},
    {44000000, 44999999, MEANING_INCREASE, NULL},
    {46000000, 46999999, MEANING_INCREASE, NULL},
    {43000000, 47999999, MEANING_READING, NULL},
};

void extrae_begin(Paraver *paraver)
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
    types[PARAVER_STATES].workers = true;
    types[PARAVER_MPI].origin = ORIGIN_MPI_EVENTS;
    types[PARAVER_MPI].detail = DETAIL_COLLECTIVE;
    types[PARAVER_STACK].origin = ORIGIN_STACK_EVENTS;
    types[PARAVER_STACK].detail = DETAIL_SITE;
    types[PARAVER_STACK].stack = true;
    types[PARAVER_COLLECTIVES].detail = DETAIL_CPU;
    types[PARAVER_MPI].aside = types[PARAVER_STACK].aside = types[PARAVER_COLLECTIVES].aside = true;
    /* Table 0 has the usual names of MPI calls, and any table of the .pcf comes before it. */
    for (size_t i = 0; i < COUNT(MPI_NAMES); i++) {
        Name name = trace_name(trace, text_of(MPI_NAMES[i].name));
        trace_set_label(trace, 0, MPI_NAMES[i].value, name);
        mpi_assign_role(trace, name);
    }
    trace->label_tables++;
}

TypeId extrae_event_type(Paraver *paraver, uint32_t number)
{
    uint64_t *known = dict_put(&paraver->ids, SPACE_TYPES, KEY(number));
    if (*known)
        return (TypeId)*known;
    Trace *trace = paraver->builder->trace;
    const struct Convention *convention = CONVENTIONS, *end = CONVENTIONS + COUNT(CONVENTIONS);
    while (convention < end && (number < convention->first || number > convention->last))
        convention++;
    *known = trace_add_type(trace, KIND_EVENT, text_of(convention < end ? convention->name : NULL));
    Type *type = &LAST(trace->types);
    type->name = type->name ? type->name : trace_name_format(trace, "%u", number);
    type->number = number;
    type->meaning = convention < end ? convention->meaning : MEANING_VALUE;
    type->level = convention < end ? (int)(number - convention->first) + 1 : 0;
    if (type->meaning == MEANING_MPI_CALL) {
        type->level = number == MPI_COLLECTIVE_TYPE;
        *PUSH(type->label_tables) = 0;
    }
    return (TypeId)*known;
}

void extrae_name_state(Paraver *paraver, uint64_t number, Text label)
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
    if (number <= STATE_NOT_CREATED)
        trace->names.list.at[name].role = number == STATE_RUNNING ? ROLE_COMPUTE : ROLE_IDLE;
}

Name extrae_state(Paraver *paraver, uint64_t number)
{
    if (!dict_find(&paraver->ids, SPACE_STATES, KEY(number)))
        extrae_name_state(paraver, number,
                          text_of(number < COUNT(STATE_NAMES) ? STATE_NAMES[number] : NULL));
    return (Name)*dict_put(&paraver->ids, SPACE_STATES, KEY(number));
}

/* A long label is shortened, with the whole in brackets after it: "ab..yz [abcdxyz]". */
static Text unshortened(Text label)
{
    Text whole = label;
    if (!text_ends(label, "]") || !text_skip_past(&whole, "..") || !text_skip_past(&whole, " ["))
        return label;
    return (Text){whole.at, whole.size - 1};
}

/* From "71 (balance.F90, epoch2d)" or "71 (balance.F90)". */
static uint32_t site_of(Trace *trace, Text label)
{
    uint64_t line;
    if (!number_take_unsigned(&label, &line) || !line || !text_skip_past(&label, "("))
        return 0;
    label = text_cut(&label, ',');
    return trace_site(trace, text_cut(&label, ')'), (uint32_t)line);
}

void extrae_name_value(Paraver *paraver, const Ids *types, uint32_t table, uint64_t value,
                       Text label)
{
    Trace *trace = paraver->builder->trace;
    Name name = trace_name(trace, label);
    trace_set_label(trace, table, value, name);
    Meaning meaning = types->count && name ? trace->types.at[types->at[0]].meaning : MEANING_VALUE;
    if (meaning == MEANING_MPI_CALL && value && !mpi_assign_role(trace, name))
        trace->names.list.at[name].role = ROLE_MPI;
    else if (meaning == MEANING_FRAME || meaning == MEANING_CALLER)
        trace_set_frame(trace, name, trace_name(trace, unshortened(label)), 0);
    else if (meaning == MEANING_FRAME_LINE || meaning == MEANING_CALLER_LINE)
        trace_set_frame(trace, name, NO_NAME, site_of(trace, unshortened(label)));
}

/* "PAPI_TOT_INS [Instr completed]" and "(PAPI_TOT_INS) Instr completed" give the bare name. */
static Text counter_name(const Trace *trace, const Type *type)
{
    Text label = trace_text(trace, type->name), rest = label;
    if (text_take(&rest, "(") && text_find(rest, ") "))
        return text_cut(&rest, ')');
    Text word = text_word(&rest);
    return text_starts(rest, " [") || (text_starts(rest, " (") && text_find(word, "_")) ? word
                                                                                        : label;
}

static void add_counter(Trace *trace, TypeId source)
{
    trace_add_type(trace, KIND_COUNTER, counter_name(trace, &trace->types.at[source]));
    const Type *events = &trace->types.at[source];
    Type *counter = &LAST(trace->types);
    counter->origin = ORIGIN_EVENTS;
    counter->source = source;
    counter->number = events->number;
    counter->meaning = events->meaning;
    counter->precision = events->precision;
    counter->used = true;
    for (size_t i = 0; i < COUNT(CONVENTIONS); i++)
        if (CONVENTIONS[i].name && CONVENTIONS[i].first == counter->number)
            counter->alias = trace_name(trace, text_of(CONVENTIONS[i].name));
}

void extrae_end(Paraver *paraver)
{
    Trace *trace = paraver->builder->trace;
    Name outside = NO_NAME;
    for (TypeId id = 0, count = (TypeId)trace->types.count; id < count; id++) {
        const Type *type = &trace->types.at[id];
        if (type->meaning == MEANING_MPI_CALL) {
            outside = outside ? outside : trace_label(trace, type, 0);
            trace->types.at[PARAVER_MPI].used |= type->used;
        }
        if (type->meaning == MEANING_MPI_CALL || type->meaning == MEANING_FRAME)
            trace->types.at[PARAVER_STACK].used |= type->used;
        if (type->used && (type->meaning == MEANING_INCREASE || type->meaning == MEANING_READING ||
                           type->precision))
            add_counter(trace, id);
    }
    trace->types.at[PARAVER_MPI].gap = outside ? outside : trace_name(trace, TEXT("Outside MPI"));
    trace->names.list.at[trace->types.at[PARAVER_MPI].gap].is_gap = true;
    trace->types.at[PARAVER_STATES].gap = extrae_state(paraver, STATE_IDLE);
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        builder_track(paraver->builder, lane, PARAVER_STATES, RECORD_INTERVAL);
}
