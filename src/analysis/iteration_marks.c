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

/* An iteration lasts from its first state to the next one's first. `first` gets its number. */
static Times gather(const Trace *trace, Name field, void (*of_lane)(void *, size_t, size_t),
                    Work *work, int64_t *first)
{
    Gathering gathering = {trace, field, aggregator_new(sizeof(Extent), work)};
    work_each(work, trace->lanes.count, of_lane, &gathering);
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
    *first = extents.count ? extents.at->number : 0;
    free(extents.at);
    return edges;
}

Times marks_by_field(const Trace *trace, Name field, Work *work)
{
    return gather(trace, field, gather_lane, work, &(int64_t){0});
}

/* The number of a step has its name in the upper half, and below that how often it came before. */
static void gather_steps(const Gathering *gathering, const Track *track, Subtotals *into)
{
    Dict seen = {0};
    int64_t names[BLOCK_ROWS];
    for (size_t row = 0; row < track->rows.count && !work_stopped(gathering->extents.work); row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, STATE_NAME, names);
        int64_t name = names[row % BLOCK_ROWS];
        if (trace_name_info(gathering->trace, (Name)name)->is_iteration)
            add_extent(NULL, into,
                       &(Extent){name << 32 | (int64_t)(*dict_put(&seen, 0, KEY(name)))++,
                                 state_start(track, row), state_end(track, row)});
    }
    dict_free(&seen);
}

static void gather_host(void *context, size_t lane, size_t worker)
{
    const Gathering *gathering = context;
    const Trace *trace = gathering->trace;
    EACH (entry, *trace_lane_tracks(trace, (LaneId)lane)) {
        const Type *type = trace_type(trace, entry->type);
        if (type->kind == KIND_STATE && !trace->lanes.at[lane].device &&
            (type->origin == ORIGIN_RECORDED || type->origin == ORIGIN_STACK_EVENTS))
            gather_steps(gathering, entry->track, &gathering->extents.of_worker[worker]);
    }
}

bool marks_have_names(const Trace *trace)
{
    EACH (name, trace->names.list)
        if (name->is_iteration)
            return true;
    return false;
}

Times marks_by_name(const Trace *trace, Work *work, Name *first)
{
    int64_t number;
    Times edges = gather(trace, NO_NAME, gather_host, work, &number);
    *first = (Name)(number >> 32);
    return edges;
}

static Times edges_of_states(const Track *track, Work *work)
{
    Times edges = {0};
    Time end = INT64_MIN;
    for (size_t row = 0; row < track->rows.count && work_step(work, row); row++) {
        if (state_start(track, row) < end)
            continue;
        *PUSH(edges) = state_start(track, row);
        end = state_end(track, row);
    }
    if (edges.count)
        *PUSH(edges) = end;
    return edges;
}

Times marks_by_type(const Trace *trace, TypeId type, Work *work)
{
    Times edges = {0};
    EACH (lane, trace->order) {
        const Track *track = trace_track(trace, *lane, type);
        if (track && !edges.count && !trace->lanes.at[*lane].device && !work_stopped(work))
            edges = edges_of_states(track, work);
    }
    return edges;
}
