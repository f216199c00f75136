#include "analysis/diagnosis/culprit.h"

#include "trace/index.h"
#include "trace/overlap.h"
#include "trace/work_tracks.h"

static void add_side(Tally *tally, const Track *track, Window window)
{
    if (!track || window.from >= window.to)
        return;
    TrackPoint first = track_point(track, window.from, 0);
    tally_self(tally, track, first, track_point(track, window.to, first.row));
}

/* That of its longest state. */
static uint32_t site_of(const Track *track, Window window, Name name)
{
    uint32_t site = 0;
    Time longest = -1;
    Overlap overlap = overlap_of_intervals(track, window);
    for (size_t row; overlap_next(&overlap, &row);) {
        Time span = state_name(track, row) == name ? series_get(&track->rows, row, STATE_SPAN) : -1;
        site = span > longest ? (uint32_t)series_get(&track->rows, row, STATE_DETAIL) : site;
        longest = MAX(longest, span);
    }
    overlap_free(&overlap);
    return site;
}

static Culprit compare(const Trace *trace, TypeId type, Side slow, Side usual, double least)
{
    const Track *own = type == NO_TYPE ? NULL : trace_track(trace, slow.lane, type);
    if (!own)
        return (Culprit){0};
    Tally *tallies = tallies_new(trace, 2);
    add_side(&tallies[0], own, slow.window);
    add_side(&tallies[1], trace_track(trace, usual.lane, type), usual.window);
    Name best = NO_NAME;
    Time most = 0;
    EACH (name, tallies[0].names) {
        Time excess = tallies[0].self[*name] - tallies[1].self[*name];
        bool wins =
            excess > most || (excess == most && best &&
                              text_compare(trace_text(trace, *name), trace_text(trace, best)) < 0);
        bool is_vague = trace_type(trace, type)->stack &&
                        trace_role(trace, *name) == ROLE_COMPUTE &&
                        trace_name_info(trace, *name)->is_unknown;
        if (*name && trace_role(trace, *name) < ROLE_MPI && !is_vague && wins) {
            best = *name;
            most = excess;
        }
    }
    Culprit culprit = {0};
    if (best && (double)most >= least)
        culprit = (Culprit){{best, site_of(own, slow.window, best)}, !tallies[1].self[best]};
    tallies_free(tallies, 2);
    return culprit;
}

Culprit culprit_function(const Trace *trace, Side slow, Side usual, double excess)
{
    return compare(trace, function_stack_type(trace), slow, usual, excess / 2);
}

Culprit culprit_phase(const Trace *trace, Side slow, Side usual)
{
    return compare(trace, trace_type_from(trace, ORIGIN_BURSTS), slow, usual, 0);
}

Culprit culprit_burst(const Trace *trace, Side slow, Side usual, double excess)
{
    return compare(trace, trace_type_from(trace, ORIGIN_BURSTS), slow, usual, excess / 2);
}

double culprit_own_time(const Trace *trace, const Selection *selection, Name function)
{
    const TypeId types[] = {trace_type_from(trace, ORIGIN_SAMPLED_STACKS),
                            has_only_callers(trace) ? NO_TYPE : function_stack_type(trace)};
    Tally *tally = tallies_new(trace, 1);
    double time = 0;
    for (size_t i = 0; i < COUNT(types) && time == 0; i++)
        EACH (lane, selection->lanes) {
            add_side(tally, types[i] == NO_TYPE ? NULL : trace_track(trace, *lane, types[i]),
                     selection->window);
            time += (double)tally->self[function];
            tally_clear(tally);
        }
    tallies_free(tally, 1);
    return time;
}
