#include "analysis/iteration_marks.h"

#include "base/aggregator.h"
#include "trace/extras.h"

typedef struct {
    int64_t number;
    Time from, to;
} Extent;

typedef struct {
    const Trace *trace;
    Name field;
    Aggregator extents;
} Gathering;

static void add_extent(void *context, Subtotals *into, const void *row)
{
    (void)context;
    const Extent *more = row;
    bool is_new;
    Extent *extent = subtotals_row(into, 0, KEY(more->number), &is_new);
    *extent =
        is_new ? *more
               : (Extent){more->number, MIN(extent->from, more->from), MAX(extent->to, more->to)};
}

/* Negative if it is in none. */
static int64_t number_in(const Gathering *gathering, Text bytes)
{
    int64_t number;
    for (Extras extras = extras_of(gathering->trace, bytes); extras_next(&extras);)
        if (extras.name == gathering->field)
            return number_signed(extras.value, &number) ? number : -1;
    return -1;
}

static void gather_lane(void *context, size_t lane, size_t worker)
{
    const Gathering *gathering = context;
    EACH (entry, gathering->trace->lanes.at[lane].tracks) {
        const Track *track = entry->track;
        if (trace_type(gathering->trace, entry->type)->kind != KIND_STATE)
            continue;
        for (size_t row = 0; row < track->rows.count && !work_stopped(gathering->extents.work);
             row++) {
            int64_t number = number_in(gathering, series_bytes(&track->rows, row));
            if (number >= 0)
                add_extent(NULL, &gathering->extents.of_worker[worker],
                           &(Extent){number, state_start(track, row), state_end(track, row)});
        }
    }
}

static int by_start(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const Extent *)a)->from, ((const Extent *)b)->from);
}

Times marks_by_field(const Trace *trace, Name field, Work *work)
{
    Gathering gathering = {trace, field, aggregator_new(sizeof(Extent), work)};
    work_each(work, trace->lanes.count, gather_lane, &gathering);
    aggregator_merge(&gathering.extents, add_extent, NULL);
    aggregator_sort(&gathering.extents, by_start, NULL);
    ARRAY(Extent) extents;
    AGGREGATOR_FINISH(&gathering.extents, extents);
    Times edges = {0};
    Time end = INT64_MIN;
    EACH (extent, extents) {
        *PUSH(edges) = extent->from;
        end = MAX(end, extent->to);
    }
    if (edges.count)
        *PUSH(edges) = end;
    free(extents.at);
    return edges;
}

/* Without `first`, any name will do. */
static Times edges_of_states(const Trace *trace, const Track *track, Work *work, Name *first)
{
    Times edges = {0};
    Time end = INT64_MIN;
    for (size_t row = 0; row < track->rows.count && work_step(work, row); row++) {
        Name name = state_name(track, row);
        if ((first && !trace_name_info(trace, name)->is_iteration) || state_start(track, row) < end)
            continue;
        if (first && !edges.count)
            *first = name;
        *PUSH(edges) = state_start(track, row);
        end = state_end(track, row);
    }
    if (edges.count)
        *PUSH(edges) = end;
    return edges;
}

/* Of one type, or for NO_TYPE of any that is recorded. */
static Times on_first_lane(const Trace *trace, TypeId wanted, Work *work, Name *first)
{
    Times edges = {0};
    EACH (lane, trace->order)
        EACH (entry, *trace_lane_tracks(trace, *lane)) {
            const Type *type = trace_type(trace, entry->type);
            bool fits = wanted == NO_TYPE
                            ? type->kind == KIND_STATE && type->origin == ORIGIN_RECORDED
                            : entry->type == wanted;
            if (fits && !edges.count && !trace->lanes.at[*lane].device && !work_stopped(work))
                edges = edges_of_states(trace, entry->track, work, first);
        }
    return edges;
}

Times marks_by_name(const Trace *trace, Work *work, Name *first)
{
    for (Name name = 0; name < trace_name_count(trace); name++)
        if (trace_name_info(trace, name)->is_iteration)
            return on_first_lane(trace, NO_TYPE, work, first);
    return (Times){0};
}

Times marks_by_type(const Trace *trace, TypeId type, Work *work)
{
    return on_first_lane(trace, type, work, NULL);
}
