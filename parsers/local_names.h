/* Names that a worker interns on its own, and hands to the trace once its block is in order. */
#pragma once

#include "trace/trace.h"

typedef struct {
    Names names;
    Ids in_trace; /* by local name */
} LocalNames;

static inline Name local_name(LocalNames *local, Text text)
{
    const uint64_t *known = dict_find(&local->names.ids, 0, text);
    if (RARELY(!local->names.list.count))
        names_init(&local->names);
    return known ? (Name)*known : text.size ? names_add(&local->names, text) : NO_NAME;
}

/* Returns the trace's name for each local one. */
static inline const Name *local_names_share(LocalNames *local, Trace *trace)
{
    if (!local->names.list.count)
        names_init(&local->names);
    for (size_t id = local->in_trace.count; id < local->names.list.count; id++)
        *PUSH(local->in_trace) = trace_name(trace, local->names.list.at[id].text);
    return local->in_trace.at;
}

static inline void local_names_free(LocalNames *local)
{
    names_free(&local->names);
    free(local->in_trace.at);
}
