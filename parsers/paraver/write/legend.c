#include "parsers/paraver/write/legend.h"

#include "parsers/meaning_note.h"
#include "parsers/mpi_calls.h"
#include "parsers/paraver/producers/conventions.h"
#include "parsers/paraver/producers/mpi_values.h"
#include "parsers/paraver/producers/ranklet.h"
#include "trace/main_type.h"
#include "trace/work_tracks.h"

#include <math.h>

enum { TABLE_STATES, TABLE_MPI, TABLE_FUNCTIONS, TABLE_LINES, TABLE_OF_TYPE };
/* Paraver gives a meaning to the states before FIRST_FREE_STATE. */
enum { IDLE_STATE, RUNNING_STATE, FIRST_FREE_STATE = 3 };
enum { FIRST_EVENT_TYPE = 1000, MOST_PRECISION = 9 };

bool legend_is_main(const Legend *legend, const Slice *slice)
{
    return legend->asked != NO_TYPE || slice->track == legend->lanes[slice->track->lane].states;
}

bool legend_has_functions(const Legend *legend, const Slice *slice)
{
    return legend->functions == NO_TYPE ? legend_is_main(legend, slice) && slice->track->depths > 1
                                        : slice->track->type == legend->functions;
}

/* Paraver counts only Running as useful, so all functions that compute are in that state. */
uint32_t legend_state(const Legend *legend, Name name)
{
    bool runs = legend->all_running && trace_role(legend->extract->trace, name) == ROLE_COMPUTE;
    return runs ? RUNNING_STATE : legend->states[name] - 1;
}

/* Where nothing says when a lane computes, useful time is what is in no call and not idle. */
bool legend_is_call(const Legend *legend, const Slice *slice, Name name)
{
    Role role = trace_role(legend->extract->trace, name);
    return slice->track == legend->lanes[slice->track->lane].calls &&
           role >= (legend->has_computing ? ROLE_MPI : ROLE_IDLE);
}

uint32_t legend_type(const Legend *legend, TypeId id)
{
    const Type *type = trace_type(legend->extract->trace, id);
    return id + (counter_is_increase(type)    ? TRANSLATED_INCREASES
                 : type->kind == KIND_COUNTER ? TRANSLATED_LEVELS
                                              : FIRST_EVENT_TYPE);
}

static void list(Legend *legend, uint32_t table, uint64_t number, Text text)
{
    if (!(*dict_put(&legend->listed, table, KEY(number)))++)
        *PUSH(legend->entries) = (LegendEntry){table, number, text};
}

static uint32_t number_state(Legend *legend, Name name)
{
    const Trace *trace = legend->extract->trace;
    if (text_is(trace_text(trace, name), "Idle"))
        return IDLE_STATE;
    while (conventions_state_role(legend->next_state))
        legend->next_state++;
    if (trace_role(trace, name) != ROLE_COMPUTE || legend->has_running)
        return legend->next_state++;
    legend->has_running = true;
    return RUNNING_STATE;
}

/* A call has Extrae's value, unless another name for it has taken that. */
static void meet_call(Legend *legend, Name name)
{
    if (legend->calls[name].value)
        return;
    const Trace *trace = legend->extract->trace;
    Text text = trace_text(trace, name);
    Role role = trace_role(trace, name);
    uint64_t value = role >= ROLE_MPI ? mpi_values_find(text) : 0;
    if (!value || dict_find(&legend->listed, TABLE_MPI, KEY(value)))
        value = MPI_VALUES_FIRST_FREE + legend->free_calls++;
    legend->calls[name] = (CallNumbers){mpi_values_type(text, role), (uint32_t)value};
    list(legend, TABLE_MPI, value, text);
    if (role != MAX(mpi_calls_role(text), ROLE_MPI))
        meaning_note_write_role(
            trace, name, text_format(&legend->arena, "call %u", (unsigned)value), &legend->notes);
}

static void meet_state(Legend *legend, Name name, uint32_t number)
{
    const Trace *trace = legend->extract->trace;
    Role role = trace_role(trace, name);
    if (!dict_find(&legend->listed, TABLE_STATES, KEY((uint64_t){number})) && role < ROLE_MPI &&
        meaning_note_is_needed(trace, name, conventions_state_role(number)))
        meaning_note_write_role(trace, name, text_format(&legend->arena, "state %u", number),
                                &legend->notes);
    list(legend, TABLE_STATES, number, trace_text(trace, name));
}

static void meet_function(Legend *legend, Name name, uint64_t value, Text word)
{
    const Trace *trace = legend->extract->trace;
    if (trace_name_info(trace, name)->is_iteration &&
        !dict_find(&legend->listed, TABLE_FUNCTIONS, KEY(value)))
        meaning_note_write_role(trace, name,
                                text_format(&legend->arena, "function %u", (unsigned)value),
                                &legend->notes);
    list(legend, TABLE_FUNCTIONS, value, word);
}

/* As the value of an event, a state is one more than its number, since 0 is the exit. */
static void meet_value(void *context, const Slice *slice, TypeId type, Text word, Name name)
{
    Legend *legend = context;
    const Trace *trace = legend->extract->trace;
    uint64_t number;
    if (slice->type->kind == KIND_EVENT && trace_type(trace, type)->meaning != MEANING_TEXT &&
        number_unsigned(word, &number)) {
        list(legend, TABLE_OF_TYPE + type, number, trace_text(trace, name));
        return;
    }
    if (slice->type->kind == KIND_EVENT) {
        *dict_put(&legend->values, type, word) = ++legend->value_counts[type];
        list(legend, TABLE_OF_TYPE + type, legend->value_counts[type],
             name ? trace_text(trace, name) : word);
        return;
    }
    if (legend_is_call(legend, slice, name))
        meet_call(legend, name);
    if (!legend->states[name])
        legend->states[name] = number_state(legend, name) + 1;
    uint32_t value = legend->states[name];
    if (legend_has_functions(legend, slice))
        meet_function(legend, name, value, word);
    else if (!legend_is_main(legend, slice))
        list(legend, TABLE_OF_TYPE + type, value, word);
    if (legend_is_main(legend, slice) && legend_state(legend, name) == value - 1)
        meet_state(legend, name, value - 1);
}

/* Events hold integers. So a counter gets the decimals that it needs, as far as 63 bits allow. */
static void find_precisions(Legend *legend)
{
    double *largest = NEW(double, trace_type_count(legend->extract->trace));
    EACH (slice, legend->extract->slices) {
        if (slice->type->kind != KIND_COUNTER)
            continue;
        TypeId type = slice->track->type;
        int *precision = &legend->precisions[type];
        list(legend, TABLE_OF_TYPE + type, 0, TEXT(""));
        for (size_t row = slice->first; row < slice->last && !work_stopped(legend->extract->work);
             row++) {
            double value = fabs(counter_value(slice, row));
            largest[type] = fmax(largest[type], value);
            while (*precision < MOST_PRECISION && value < 1e15 &&
                   round(value * (double)POWER_OF_TEN[*precision]) /
                           (double)POWER_OF_TEN[*precision] !=
                       value)
                ++*precision;
        }
    }
    for (TypeId type = 0; type < trace_type_count(legend->extract->trace); type++)
        while (legend->precisions[type] &&
               largest[type] * (double)POWER_OF_TEN[legend->precisions[type]] > 9e18)
            legend->precisions[type]--;
    free(largest);
}

/* Events with no labelled value are named too. */
static void list_event_types(Legend *legend)
{
    const Trace *trace = legend->extract->trace;
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, id);
        if (legend->extract->wanted[id] && type->kind == KIND_EVENT && type->used && type->name)
            list(legend, TABLE_OF_TYPE + id, 0, TEXT(""));
    }
}

/* A lane's state records are those on which its useful time is measured. */
static void choose_tracks(Legend *legend)
{
    const Trace *trace = legend->extract->trace;
    int priority;
    legend->has_computing = computing_priority(trace, &priority);
    EACH (id, trace->order) {
        const Track *work = legend->has_computing ? computing_track(trace, *id, priority) : NULL,
                    *activity = trace->activity.pools_threads
                                    ? trace_track(trace, *id, trace->activity.type)
                                    : NULL,
                    *states = work       ? work
                              : activity ? activity
                                         : main_type_track(trace, *id);
        legend->lanes[*id] = (LegendLane){
            states, mpi_track(trace, *id),
            legend->has_computing && states && !work && !activity &&
                trace_type(trace, states->type)->priority != priority && legend->asked == NO_TYPE};
    }
}

static void choose_functions(Legend *legend)
{
    const Trace *trace = legend->extract->trace;
    TypeId stack = function_stack_type(trace);
    legend->functions = legend->asked == NO_TYPE ? extract_pooled_stack(trace) : NO_TYPE;
    if (legend->asked != NO_TYPE || stack == NO_TYPE ||
        trace_type(trace, stack)->origin != ORIGIN_RECORDED)
        return;
    legend->functions = stack;
    legend->has_running = legend->all_running = true;
    list(legend, TABLE_STATES, RUNNING_STATE, TEXT("Running"));
    for (size_t id = 1; id < trace->sites.count; id++)
        list(legend, TABLE_LINES, id,
             text_format(&legend->arena, "%u (%s)", trace->sites.at[id].line,
                         trace_text(trace, trace->sites.at[id].file).at));
}

Legend legend_new(const Extract *extract, TypeId asked)
{
    const Trace *trace = extract->trace;
    Legend legend = {.extract = extract,
                     .asked = asked,
                     .functions = NO_TYPE,
                     .states = NEW(uint32_t, trace_name_count(trace)),
                     .calls = NEW(CallNumbers, trace_name_count(trace)),
                     .lanes = NEW(LegendLane, trace->lanes.count),
                     .next_state = FIRST_FREE_STATE,
                     .value_counts = NEW(uint32_t, trace_type_count(trace)),
                     .precisions = NEW(int, trace_type_count(trace))};
    choose_tracks(&legend);
    choose_functions(&legend);
    list(&legend, TABLE_STATES, IDLE_STATE, TEXT("Idle"));
    extract_values(extract, meet_value, &legend);
    list_event_types(&legend);
    find_precisions(&legend);
    return legend;
}

void legend_free(Legend *legend)
{
    free(legend->states);
    free(legend->calls);
    free(legend->lanes);
    buffer_free(&legend->notes);
    arena_free(&legend->arena);
    free(legend->value_counts);
    free(legend->precisions);
    free(legend->entries.at);
    dict_free(&legend->values);
    dict_free(&legend->listed);
}

static void add_label(Buffer *out, uint64_t number, Text text)
{
    number_add(out, number);
    buffer_string(out, "    ");
    spell_harmless(out, text);
    buffer_byte(out, '\n');
}

static void begin_table(const Legend *legend, Buffer *out, uint32_t table)
{
    static const char *const FIXED[] = {
        "\nSTATES\n",
        ("\nEVENT_TYPE\n9    50000001    MPI Point-to-point\n9    50000002    MPI Collective Comm\n"
         "9    50000003    MPI Other\n9    50000004    MPI One-sided\n9    50000005    MPI "
         "I/O\nVALUES\n0    Outside MPI\n"),
        "\nEVENT_TYPE\n0    60000019    User function\nVALUES\n0    End\n",
        "\nEVENT_TYPE\n0    60000119    User function line\nVALUES\n0    End\n"};
    if (table < TABLE_OF_TYPE) {
        buffer_string(out, FIXED[table]);
        return;
    }
    const Trace *trace = legend->extract->trace;
    TypeId id = table - TABLE_OF_TYPE;
    buffer_string(out, "\nEVENT_TYPE\n0    ");
    add_label(out, legend_type(legend, id), trace_text(trace, trace_type(trace, id)->name));
    if (trace_type(trace, id)->kind == KIND_EVENT && trace_type(trace, id)->meaning != MEANING_TEXT)
        buffer_string(out, "VALUES\n");
    else if (trace_type(trace, id)->kind != KIND_COUNTER)
        buffer_string(out, "VALUES\n0    End\n");
    else if (legend->precisions[id])
        buffer_format(out, "PRECISION %d\n", legend->precisions[id]);
}

static void write_colours(const Legend *legend, Buffer *out)
{
    const Trace *trace = legend->extract->trace;
    buffer_string(out, "\nSTATES_COLOR\n");
    EACH (entry, legend->entries) {
        Colour colour = entry->table == TABLE_STATES
                            ? trace_name_info(trace, trace_find_name(trace, entry->text))->colour
                            : 0;
        if (colour)
            buffer_format(out, "%lu    {%u,%u,%u}\n", (unsigned long)entry->number,
                          colour >> 16 & 255, colour >> 8 & 255, colour & 255);
    }
}

static int by_table(const void *a, const void *b)
{
    const LegendEntry *left = a, *right = b;
    int order = ORDER(left->table, right->table);
    return order ? order : ORDER(left->number, right->number);
}

void legend_write(Legend *legend, Output *pcf)
{
    Buffer *out = &pcf->pending;
    buffer_string(out, TRANSLATED_PCF "\nTHREAD_FUNC          State As Is\n");
    SORT(legend->entries, by_table);
    EACH (entry, legend->entries) {
        if (entry == legend->entries.at || entry[-1].table != entry->table)
            begin_table(legend, out, entry->table);
        if (entry->text.size)
            add_label(out, entry->number, entry->text);
        output_drain(pcf);
    }
    if (legend->extract->trace->communicators.count)
        buffer_string(out, "\nEVENT_TYPE\n1    50100001    Send Size in MPI Global OP\n"
                           "1    50100002    Recv Size in MPI Global OP\n"
                           "1    50100003    Root in MPI Global OP\n"
                           "1    50100004    Communicator in MPI Global OP\n");
    if (legend->extract->trace->offloads)
        buffer_format(out, "\nEVENT_TYPE\n1    %d    Collective whose partners are unknown\n",
                      UNPAIRED_TYPE);
    write_colours(legend, out);
}
