/* The finding about calls that are still open when the trace ends. */
#include "analysis/useful.h"
#include "base/sort.h"
#include "views/stack/where.h"
#include "views/summary/findings.h"

typedef struct {
    Name call;
    Ids lanes;
} Stop;

typedef ARRAY(Stop) Stops;

/* The outermost MPI call says more than the functions inside it. NO_NAME if there is no sign of
 * trouble: the lane was ended, or it is a runtime's thread in whatever state was set last. */
static Name open_call(const Trace *trace, const Whereabouts *place)
{
    const Track *track = place->track;
    Name call = NO_NAME;
    bool set = false;
    for (size_t row = place->top; row != NO_ROW; row = state_parent(track, row)) {
        bool own_set = state_flags(track, row) & FLAG_SET;
        set |= own_set;
        if (!own_set && trace_role(trace, state_name(track, row)) >= ROLE_MPI)
            call = state_name(track, row);
    }
    return call || set || place->top == NO_ROW ? call : state_name(track, place->top);
}

static bool may_be_stuck(const Scope *scope)
{
    /* Making a whole stack from events is slow, and the MPI calls tell as much. */
    TypeId mpi = trace_type_from(scope->trace, ORIGIN_MPI_EVENTS);
    EACH (lane, scope->selection.lanes)
        EACH (entry, *trace_lane_tracks(scope->trace, *lane))
            if (entry->track->last_open != NO_ROW &&
                (entry->type == mpi ||
                 trace_type(scope->trace, entry->type)->origin == ORIGIN_RECORDED))
                return true;
    return false;
}

static int by_size(const void *a, const void *b)
{
    const Stop *left = a, *right = b;
    int order = ORDER(left->lanes.count, right->lanes.count);
    return order ? order : ORDER(left->lanes.at[0], right->lanes.at[0]);
}

/* Lanes in one call belong together, however far inside it each has got. */
static Stops stops_of(const Trace *trace, const Places *places)
{
    Stops stops = {0};
    Dict ids = {0};
    EACH (place, *places) {
        Name call = open_call(trace, place);
        EACH (lane, place->lanes) {
            if (!call || trace->lanes.at[*lane].destroyed)
                continue;
            uint64_t *id = dict_put(&ids, 0, KEY(call));
            if (!*id) {
                *PUSH(stops) = (Stop){call, {0}};
                *id = stops.count;
            }
            *PUSH(stops.at[*id - 1].lanes) = *lane;
        }
    }
    dict_free(&ids);
    SORT(stops, by_size);
    return stops;
}

static void spell_stop(Buffer *text, const Trace *trace, const Stop *stop)
{
    int32_t rank = trace->lanes.at[stop->lanes.at[0]].rank;
    bool several = false;
    EACH (lane, stop->lanes)
        several |=
            lane > stop->lanes.at && (rank == NO_RANK || trace->lanes.at[*lane].rank != rank);
    buffer_format(text, "%s%s%s ", text->count ? "; " : "", rank == NO_RANK ? "lane" : "rank",
                  several ? "s" : "");
    where_spell_lanes(text, trace, &stop->lanes);
    buffer_format(text, " in %.*s", SHOWN(trace_text(trace, stop->call)));
}

static void tell(const Trace *trace, const Stops *stops, Report *report)
{
    enum { MOST_STOPS = 3 };
    Buffer text = {0};
    for (size_t i = 0; i < MIN(stops->count, MOST_STOPS); i++)
        spell_stop(&text, trace, &stops->at[i]);
    if (stops->count)
        report_add(report, LINE_FINDING, "", "The trace ends with calls still open%s: %.900s%s.",
                   problems_count(&trace->problems, PROBLEM_TORN)
                       ? ", though torn lines may have lost their exits"
                       : "",
                   buffer_terminated(&text), stops->count > MOST_STOPS ? "; and others" : "")
            ->target.view = "where";
    buffer_free(&text);
}

bool findings_of_ending(Scope *scope, Report *report)
{
    const Trace *trace = scope->trace;
    if (!scope->selection.window.closed || trace->coverage.cut_after ||
        !mpi_prepare(trace, scope->work, scope->error) || !may_be_stuck(scope))
        return true;
    Places places = {0};
    Scope stack = *scope;
    stack.request.type = NULL;
    bool known = where_find(&stack, &places);
    Stops stops = stops_of(trace, &places);
    tell(trace, &stops, report);
    EACH (stop, stops)
        free(stop->lanes.at);
    free(stops.at);
    where_free(&places);
    return known;
}
