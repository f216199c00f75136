#include "analysis/diagnosis/effort.h"

#include "analysis/work_done.h"
#include "trace/overlap.h"

Effort effort_of(const Trace *trace, LaneId lane, Window window, Work *work)
{
    LoneReader lone;
    const Track *bursts = trace_track(trace, lane, trace_type_from(trace, ORIGIN_BURSTS));
    if (!bursts || !work_done_open(&lone, trace, lane, work))
        return (Effort){0};
    Overlap overlap = overlap_of_intervals(bursts, window);
    Effort effort = {0};
    double all = 0, read = 0;
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(work);) {
        Time from = state_start(bursts, row), to = state_end(bursts, row);
        WorkDone done = work_done_read(&lone.reader, from, to, work);
        /* Counters are read only at its ends, so a burst that is cut counts in proportion. */
        double inside = (double)window_clip(window, from, to),
               part = inside / (double)MAX(to - from, 1);
        effort.instructions += part * (double)done.instructions;
        effort.cycles += part * (double)done.cycles;
        all += inside;
        read += done.cycles ? inside : 0;
    }
    overlap_free(&overlap);
    work_done_close(&lone, work);
    /* Sets of counters may rotate, so that only some bursts have these. */
    double scale = read > all / 4 ? all / read : 0;
    return (Effort){effort.instructions * scale, effort.cycles * scale};
}
