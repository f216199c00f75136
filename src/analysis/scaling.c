#include "analysis/scaling.h"

#include "analysis/work_done.h"
#include "trace/derive.h"
#include "trace/overlap.h"

#include <math.h>

/* With readings for less of the bursts' time than this, their totals would be a guess. */
#define LEAST_COUNTED 0.9

typedef struct {
    double time, counted_time, instructions, cycles;
} BurstSum;

typedef struct {
    WorkCounters counters;
    const Selection *selection;
    TypeId bursts;
    BurstSum *sums; /* for each selected lane, so that the total does not depend on the threads */
    Work *work;
} Counting;

static void count_lane(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Counting *counting = context;
    LaneId lane = counting->selection->lanes.at[item];
    const Track *track = trace_track(counting->counters.trace, lane, counting->bursts);
    if (!track)
        return;
    Window window = counting->selection->window;
    StretchReader reader = work_done_reader(&counting->counters, lane);
    Overlap overlap = overlap_of_intervals(track, window);
    BurstSum sum = {0};
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(counting->work);) {
        Time from = MAX(state_start(track, row), window.from),
             to = MIN(state_end(track, row), window.to);
        WorkDone done = work_done_read(&reader, from, to, counting->work);
        sum.time += (double)(to - from);
        sum.counted_time += done.cycles ? (double)(to - from) : 0;
        sum.instructions += (double)done.instructions;
        sum.cycles += (double)done.cycles;
    }
    counting->sums[item] = sum;
    overlap_free(&overlap);
    counter_stretch_free(&reader);
}

/* The bursts that have readings stand for all of the useful time. */
static void count_work(RunFigures *figures, const Trace *trace, const Selection *selection,
                       double useful, Work *work)
{
    Counting counting = {
        .selection = selection, .bursts = trace_type_from(trace, ORIGIN_BURSTS), .work = work};
    Error ignored;
    if (counting.bursts == NO_TYPE ||
        !work_done_prepare(&counting.counters, trace, work, &ignored) ||
        !derive_tracks(trace, &counting.bursts, 1, work, &ignored))
        return;
    counting.sums = NEW(BurstSum, selection->lanes.count);
    work_each(work, selection->lanes.count, count_lane, &counting);
    BurstSum all = {0};
    for (const BurstSum *sum = counting.sums; sum < counting.sums + selection->lanes.count; sum++)
        all = (BurstSum){all.time + sum->time, all.counted_time + sum->counted_time,
                         all.instructions + sum->instructions, all.cycles + sum->cycles};
    free(counting.sums);
    if (all.counted_time > 0 && all.counted_time >= LEAST_COUNTED * all.time) {
        figures->instructions = all.instructions * useful / all.counted_time;
        figures->cycles = all.cycles * useful / all.counted_time;
    }
}

bool scaling_measure(RunFigures *figures, const Trace *trace, const Selection *selection,
                     bool counted, Work *work, Error *error)
{
    double tick = pow(10, -trace->decimals);
    *figures = (RunFigures){tick * (double)(selection->window.to - selection->window.from),
                            {NAN, NAN, NAN},
                            NAN,
                            NAN,
                            NAN};
    Efficiency efficiency;
    bool known = efficiency_of(&efficiency, trace, selection, work, error);
    if (known) {
        figures->factors = efficiency.all;
        figures->useful_seconds = tick * (double)efficiency.total;
    }
    if (known && counted)
        count_work(figures, trace, selection, (double)efficiency.total, work);
    efficiency_free(&efficiency);
    return known && work_finished(work, error);
}
