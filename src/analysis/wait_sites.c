#include "analysis/wait_sites.h"

#include "trace/derive.h"
#include "trace/events.h"
#include "trace/work_tracks.h"

bool wait_sites_prepare(WaitSites *sites, const Trace *trace, Work *work, Error *error)
{
    TypeId stack = function_stack_type(trace);
    *sites = (WaitSites){
        trace, stack, stack != NO_TYPE && trace_type(trace, stack)->origin == ORIGIN_STACK_EVENTS};
    EACH (type, trace->types)
        if (type->kind == KIND_EVENT && type->used && meaning_is_frame(type->meaning))
            sites->from_callers = false;
    return sites->stack == NO_TYPE || sites->from_callers ||
           derive_tracks(trace, &sites->stack, 1, work, error);
}

/* The call that a wait is charged to. Polling may begin before its last test, which is the only one
 * that the trace has. */
static size_t find_call(WaitSites *sites, const Track *calls, const Wait *wait)
{
    const Trace *trace = sites->trace;
    size_t row = track_at_near(calls, wait->from, &sites->call_row);
    while (row != NO_ROW && state_name(calls, row) != wait->name)
        row = state_parent(calls, row);
    for (size_t next = row == NO_ROW ? series_find(&calls->rows, wait->from) : NO_ROW;
         next < calls->rows.count; next++) {
        if (state_name(calls, next) == wait->name)
            return next;
        if (state_start(calls, next) > wait->until &&
            trace_role(trace, state_name(calls, next)) >= ROLE_MPI)
            break;
    }
    return row;
}

static void take_caller(const Trace *trace, const Events *events, Code *found)
{
    const Type *type = trace_type(trace, events->type);
    bool tells = type->meaning == MEANING_CALLER || type->meaning == MEANING_CALLER_LINE;
    Name label = tells && type->caller_depth == 1 && events->value
                     ? trace_label(trace, type, events->value)
                     : NO_NAME;
    if (!label || trace_name_info(trace, label)->is_unknown)
        return;
    if (type->meaning == MEANING_CALLER)
        found->name = trace_frame_function(trace, label);
    else
        found->site = trace_frame_site(trace, label);
}

static Code from_callers(WaitSites *sites, LaneId lane, Time entry)
{
    const Trace *trace = sites->trace;
    const Track *track = events_track(trace, lane, NO_TYPE);
    Code found = {0};
    sites->event_row = track ? series_find_near(&track->rows, entry, sites->event_row) : 0;
    for (size_t row = sites->event_row;
         track && row < track->rows.count && series_get(&track->rows, row, EVENT_TIME) == entry;
         row++)
        for (Events events = events_of(trace, track, row); events_next(&events);)
            take_caller(trace, &events, &found);
    return found;
}

static uint32_t site_of(const Trace *trace, const Track *stack, size_t row)
{
    return trace_type(trace, stack->type)->detail == DETAIL_SITE
               ? (uint32_t)series_get(&stack->rows, row, STATE_DETAIL)
               : 0;
}

/* A state such as "computing" says what the lane does, and not where. Of functions, the nearest
 * that the tracer could name is taken. The line is its own, unless the state in it has one. */
static Code code_around(const WaitSites *sites, const Track *stack, size_t inner)
{
    const Trace *trace = sites->trace;
    uint32_t site = site_of(trace, stack, inner);
    for (size_t row = inner; row != NO_ROW; row = state_parent(stack, row)) {
        const NameInfo *info = trace_name_info(trace, state_name(stack, row));
        bool computes = info->role == ROLE_COMPUTE && stack->type == sites->stack;
        if ((info->role == ROLE_NONE || computes) && !info->is_unknown)
            return (Code){state_name(stack, row),
                          site || !computes ? site : site_of(trace, stack, row)};
    }
    return (Code){NO_NAME, site};
}

/* At the end of a region, a thread waits from the instant at which its function returns. */
static Code of_thread(const WaitSites *sites, const Track *stack, const Wait *wait)
{
    size_t row = stack ? track_at(stack, wait->from - 1) : NO_ROW;
    return row == NO_ROW ? (Code){0} : code_around(sites, stack, row);
}

Code wait_sites_find(WaitSites *sites, const Wait *wait)
{
    const Trace *trace = sites->trace;
    bool derived = sites->stack != NO_TYPE;
    const Track *stack =
        derived && !sites->from_callers ? trace_track(trace, wait->lane, sites->stack) : NULL;
    if (wait_is_for_thread(wait->kind))
        return of_thread(sites, stack, wait);
    const Track *calls = stack ? stack : mpi_track(trace, wait->lane);
    size_t call = calls ? find_call(sites, calls, wait) : NO_ROW;
    if (call == NO_ROW)
        return (Code){0};
    if (derived && !stack)
        return from_callers(sites, wait->lane, state_start(calls, call));
    return code_around(sites, calls, call);
}
