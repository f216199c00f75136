#include "views/stack/samples.h"

#include "trace/derive.h"
#include "trace/sampling.h"

static const char *name_of_type_from(const Trace *trace, Origin origin)
{
    TypeId type = trace_type_from(trace, origin);
    return type == NO_TYPE ? NULL : trace_text(trace, trace_type(trace, type)->name).at;
}

const char *samples_type_name(const Trace *trace)
{
    return name_of_type_from(trace, ORIGIN_SAMPLED_STACKS);
}

bool samples_are(const Trace *trace, const Ids *types)
{
    EACH (type, *types)
        if (trace_type(trace, *type)->origin == ORIGIN_SAMPLED_STACKS)
            return true;
    return false;
}

bool samples_add_leading(Scope *scope, Ids *types)
{
    TypeId type = scope->request.type ? NO_TYPE : sampling_leading_type(scope->trace, scope->work);
    if (type == NO_TYPE)
        return true;
    *PUSH(*types) = type;
    return derive_tracks(scope->trace, &type, 1, scope->work, scope->error);
}

void samples_note(const Scope *scope, Table *table, const Ids *types)
{
    const char *sampled = samples_type_name(scope->trace),
               *traced = name_of_type_from(scope->trace, ORIGIN_STACK_EVENTS);
    bool shown = samples_are(scope->trace, types);
    if (shown)
        table_note(table,
                   "%s: counts are of samples, and times are estimates. A sample stands for the "
                   "time since its thread's last one, less MPI calls and long pauses.",
                   sampled);
    if (sampled && traced && !scope->request.type)
        table_note(table, "For the %s, choose --type '%s'.", shown ? "traced calls" : "samples",
                   shown ? traced : sampled);
}
