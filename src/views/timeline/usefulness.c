#include "views/timeline/usefulness.h"

#include "analysis/useful.h"
#include "trace/derive.h"
#include "views/timeline/subject.h"

#include <math.h>

/* Finding these can take a pass over the trace, so they are kept. */
typedef struct Workers {
    bool outside_mpi, any;
    const Track *of_lane[]; /* NULL unless the lane is there to work */
} Workers;

static void find_workers(const Trace *trace, Work *work)
{
    TypeId activity = trace->activity.type;
    Error error = {0};
    int priority = 0;
    /* A debug log has calls that are not MPI's own, and nothing of the time between them. */
    bool known = !trace_is_debug_log(trace) && useful_can_tell(trace, &error) &&
                 derive_tracks(trace, &activity, !!activity, work, &error);
    bool outside_mpi = known && !computing_priority(trace, &priority);
    known = known && (!outside_mpi || mpi_prepare(trace, work, &error));
    Workers *workers =
        arena_get(&trace->cache->arena, sizeof *workers + trace->lanes.count * sizeof(Track *));
    *workers = (Workers){outside_mpi};
    for (LaneId lane = 0; lane < trace->lanes.count && !work_stopped(work); lane++) {
        workers->of_lane[lane] = !known        ? NULL
                                 : outside_mpi ? mpi_track(trace, lane)
                                               : computing_track(trace, lane, priority);
        workers->any |= workers->of_lane[lane] != NULL;
    }
    trace->cache->workers = work_stopped(work) ? NULL : workers;
}

static bool computes(const Trace *trace, const Track *track, size_t row)
{
    return trace_role(trace, state_name(track, row)) == ROLE_COMPUTE;
}

static void add_computing(const Trace *trace, const Track *track, Window *span)
{
    size_t first = 0, end = track->rows.count;
    while (first < end && !computes(trace, track, first))
        first++;
    while (first < end && !computes(trace, track, end - 1))
        end--;
    if (first == end)
        return;
    span->from = MIN(span->from, state_start(track, first));
    for (size_t row = end - 1; row != NO_ROW; row = state_parent(track, row))
        span->to = computes(trace, track, row) ? MAX(span->to, state_end(track, row)) : span->to;
}

bool usefulness_span(const Trace *trace, Work *work, Window *span)
{
    if (!trace->cache->workers)
        find_workers(trace, work);
    const Workers *workers = trace->cache->workers;
    *span = (Window){trace->end, trace->start};
    if (!workers || workers->outside_mpi)
        return false;
    for (LaneId lane = 0; lane < trace->lanes.count && !work_stopped(work); lane++)
        if (workers->of_lane[lane])
            add_computing(trace, workers->of_lane[lane], span);
    return span->from < span->to && !work_stopped(work);
}

typedef struct {
    const Timeline *timeline;
    Tally *tallies;
} Measuring;

static void measure_lane(void *context, size_t index, size_t worker)
{
    const Measuring *measuring = context;
    const Timeline *timeline = measuring->timeline;
    const Trace *trace = timeline->scope->trace;
    const Workers *workers = trace->cache->workers;
    LaneId lane = timeline->tracks.at[index]->lane;
    Window window = timeline->scope->selection.window;
    UsefulTracks useful = {.trace = trace, .outside_mpi = workers->outside_mpi};
    timeline->useful[lane] = NAN;
    if (!workers->of_lane[lane])
        return;
    LaneTime time = useful_time(&useful, workers->of_lane[lane], window, &(size_t){0},
                                &measuring->tallies[worker]);
    timeline->useful[lane] = (float)((double)time.useful / (double)MAX(window.to - window.from, 1));
}

static bool read_order(Timeline *timeline)
{
    const Scope *scope = timeline->scope;
    Text key = text_of(scope->request.sort);
    timeline->order = !key.size ? 0 : text_take(&key, "-") ? -1 : 1;
    return !timeline->order || text_is(key, "useful") ||
           FAIL(scope->error, ERROR_USAGE,
                "the timeline's lanes can be sorted by useful or -useful, not by '%.80s'",
                scope->request.sort);
}

bool usefulness_measure(Timeline *timeline)
{
    Scope *scope = timeline->scope;
    const Trace *trace = scope->trace;
    if (!read_order(timeline))
        return false;
    if (!trace->cache->workers && timeline_affords(timeline, timeline->order))
        find_workers(trace, scope->work);
    if (trace->cache->workers && trace->cache->workers->any && !subject_is_by_cpu(scope)) {
        Measuring measuring = {timeline, tallies_new(trace, scope->work->jobs)};
        timeline->useful = NEW(float, trace->lanes.count);
        work_each(scope->work, timeline->tracks.count, measure_lane, &measuring);
        tallies_free(measuring.tallies, scope->work->jobs);
    } else if (timeline->order) {
        timeline_add_note(timeline, TEXT("These rows have no useful share to be sorted by."));
        timeline->order = 0;
    }
    return work_finished(scope->work, scope->error);
}

double usefulness_of_band(const Timeline *timeline, const PlannedBand *planned)
{
    if (!timeline->useful || planned->kind != BAND_STATES || !planned->track || planned->depth >= 0)
        return NAN;
    if (!planned->summed)
        return timeline->useful[planned->lane];
    double sum = 0, count = 0;
    for (size_t i = planned->first; i < planned->first + planned->count; i++) {
        double share = timeline->useful[timeline->tracks.at[i]->lane];
        sum += isnan(share) ? 0 : share;
        count += !isnan(share);
    }
    return count > 0 ? sum / count : NAN;
}

int64_t usefulness_key(const Timeline *timeline, double share)
{
    return isnan(share) ? INT64_MAX : timeline->order * llround(share * 1e9);
}
