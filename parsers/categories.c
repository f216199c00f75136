#include "parsers/categories.h"

#include "parsers/roles.h"

static TypeId add_derived_type(Trace *trace, Text name, Origin origin)
{
    TypeId id = trace_add_type(trace, KIND_STATE, name);
    Type *type = &trace->types.at[id];
    type->origin = origin;
    type->used = type->only_by_name = true;
    return trace->timeline_type = trace->summary_type = id;
}

/* A type that is a stack by itself needs none, unless a lane has a second such. */
void categories_add_stack(Trace *trace)
{
    bool is_needed = false;
    EACH (type, trace->types)
        is_needed |= type->merge_order && !type->stack;
    EACH (lane, trace->lanes) {
        size_t types = 0;
        EACH (entry, lane->tracks)
            types += trace->types.at[entry->type].merge_order > 0;
        is_needed |= types > 1;
    }
    if (!is_needed)
        return;
    EACH (type, trace->types)
        type->stack = false;
    add_derived_type(trace, TEXT("Stack"), ORIGIN_MERGED);
    LAST(trace->types).stack = true;
}

void categories_add_activity(Trace *trace)
{
    ActivityPlan *plan = &trace->activity;
    if (!plan->layers.count)
        return;
    Name gap = trace_name(trace, TEXT("Nothing recorded"));
    roles_give(trace, gap, ROLE_IDLE);
    plan->rest = trace_name(trace, TEXT("Between operators"));
    roles_give(trace, plan->rest, ROLE_COMPUTE);
    /* A step of the profiler is no code, and has no role. */
    EACH (layer, plan->layers)
        layer->name = plan->rest;
    plan->pools_threads = plan->splits_calls = true;
    plan->type = add_derived_type(trace, TEXT("Activity"), ORIGIN_ACTIVITY);
    LAST(trace->types).gap = gap;
}
