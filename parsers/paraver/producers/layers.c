#include "parsers/paraver/producers/layers.h"

#include "parsers/roles.h"

Name layers_name(Trace *trace, const char *text, Role role)
{
    Name name = trace_name(trace, text_of(text));
    roles_give(trace, name, role);
    return name;
}

void layers_give_role(Trace *trace, TypeId type, Role role)
{
    Ids labels = type == NO_TYPE ? (Ids){0} : trace_labels(trace, &trace->types.at[type]);
    EACH (label, labels)
        roles_give(trace, *label, role);
    free(labels.at);
}

void layers_add(Trace *trace, Layer layer)
{
    if (layer.type != NO_TYPE)
        *PUSH(trace->activity.layers) = layer;
}

void layers_add_work(Trace *trace, TypeId type, const char *unlabelled, bool devices_only)
{
    if (type == NO_TYPE)
        return;
    layers_give_role(trace, type, ROLE_COMPUTE);
    layers_add(trace, (Layer){type, layers_name(trace, unlabelled, ROLE_COMPUTE), devices_only});
}

void layers_finish(Trace *trace, const char *gap, bool leads)
{
    Name outside = layers_name(trace, gap, ROLE_IDLE);
    TypeId id = trace->activity.type = trace_add_type(trace, KIND_STATE, TEXT("Activity"));
    Type *type = &trace->types.at[id];
    type->origin = ORIGIN_ACTIVITY;
    type->detail = DETAIL_CPU;
    type->gap = outside;
    type->used = type->only_by_name = true;
    if (leads)
        trace->summary_type = trace->timeline_type = id;
}
