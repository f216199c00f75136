#include "parsers/paraver/producers/unknown.h"

#include "parsers/paraver/producers/extrae.h"
#include "parsers/paraver/producers/signs.h"

static bool is_numbered_event(const Type *type)
{
    return type->kind == KIND_EVENT && type->used && type->number >= 0;
}

void unknown_take_as_counters(Trace *trace)
{
    EACH (type, trace->types) {
        if (!is_numbered_event(type))
            continue;
        if (type->meaning == MEANING_VALUE && !type->label_tables.count)
            type->meaning = MEANING_READING;
        trace->counters_only |= !type->label_tables.count;
    }
}

/* Of a trace with events only, the first type whose values have labels says the most. */
static TypeId first_labelled(const Trace *trace)
{
    EACH (type, trace->types)
        if (is_numbered_event(type) && type->label_tables.count)
            return type->meaning == MEANING_MPI_CALL ? PARAVER_MPI
                                                     : (TypeId)(type - trace->types.at);
    return NO_TYPE;
}

static void describe(Trace *trace, Buffer *title)
{
    buffer_string(title, "; its numbers are read as Extrae's");
    extrae_describe(trace, title);
    if (signs_have_states(trace) || trace->timeline_type != NO_TYPE)
        return;
    trace->summary_type = trace->timeline_type = first_labelled(trace);
    if (trace->timeline_type == NO_TYPE)
        unknown_take_as_counters(trace);
}

const ParaverProducer UNKNOWN_PARAVER_PRODUCER = {.describe = describe};
