#include "analysis/iteration_load.h"

#include "analysis/waits.h"

#include <math.h>

typedef struct {
    Wide total;
    Time most;
    uint32_t lanes, slowest; /* of the useful tracks */
} Sum;

typedef struct {
    const UsefulTracks *useful;
    const Time *edges;
    size_t count;
    Work *work;
    const Track **switches; /* by useful track: that which says when its tracing is off, or NULL */
    Tally *tallies;
    Sum *sums; /* for each thread and iteration */
} Summing;

/* A rank's first thread is the one that turns tracing off. */
static const Track **find_switches(const UsefulTracks *useful)
{
    const Trace *trace = useful->trace;
    const Track **switches = NEW(const Track *, useful->tracks.count);
    if (useful->outside_mpi || useful->by_cpu || !trace->ranks ||
        trace->ranks == trace->order.count)
        return switches;
    Dict firsts = {0}; /* by rank: a lane plus two, or 1 if its tracing is never off */
    EACH (id, trace->order) {
        const Track *states = trace->lanes.at[*id].device ? NULL : useful_states(useful, *id);
        uint64_t *first = dict_put(&firsts, 0, KEY(trace->lanes.at[*id].rank));
        if (states && !*first)
            *first = track_has_role(trace, states, ROLE_UNOBSERVED, ROLE_UNOBSERVED) ? *id + 2 : 1;
    }
    for (size_t i = 0; i < useful->tracks.count; i++) {
        uint64_t first =
            *dict_put(&firsts, 0, KEY(trace->lanes.at[useful->tracks.at[i]->lane].rank));
        switches[i] = first > 1 ? useful_states(useful, (LaneId)(first - 2)) : NULL;
    }
    dict_free(&firsts);
    return switches;
}

static void add_sum(Sum *sum, Sum more)
{
    if (more.most > sum->most || (more.most == sum->most && more.slowest < sum->slowest)) {
        sum->most = more.most;
        sum->slowest = more.slowest;
    }
    sum->total += more.total;
    sum->lanes += more.lanes;
}

static void add_lane(void *context, size_t item, size_t worker)
{
    const Summing *summing = context;
    const UsefulTracks *useful = summing->useful;
    Tally *tally = &summing->tallies[worker];
    size_t near = 0, near_switch = 0;
    for (size_t i = 0; i < summing->count && !work_stopped(summing->work); i++) {
        Window window = {summing->edges[i], summing->edges[i + 1]};
        LaneTime time = useful_time(useful, useful->tracks.at[item], window, &near, tally);
        if (summing->switches[item])
            time.unobserved =
                useful_time(useful, summing->switches[item], window, &near_switch, tally)
                    .unobserved;
        Time length = window.to - window.from, observed = length - time.unobserved;
        if (observed && time.unobserved)
            time.useful = llround((double)time.useful * (double)length / (double)observed);
        if (observed)
            add_sum(&summing->sums[worker * summing->count + i],
                    (Sum){time.useful, time.useful, 1, (uint32_t)item});
    }
}

IterationLoad *iteration_loads(const UsefulTracks *useful, const Time *edges, size_t count,
                               Work *work)
{
    Summing summing = {useful,
                       edges,
                       count,
                       work,
                       find_switches(useful),
                       tallies_new(useful->trace, work->jobs),
                       NEW(Sum, work->jobs * count)};
    work_each(work, useful->tracks.count, add_lane, &summing);
    IterationLoad *loads = NEW(IterationLoad, count);
    for (size_t i = 0; i < count; i++) {
        Sum sum = {0};
        for (size_t worker = 0; worker < work->jobs; worker++)
            add_sum(&sum, summing.sums[worker * count + i]);
        double mean = (double)sum.total / MAX(sum.lanes, 1);
        if (sum.most)
            loads[i] =
                (IterationLoad){true, mean / (double)(edges[i + 1] - edges[i]),
                                mean / (double)sum.most, useful->tracks.at[sum.slowest]->lane};
    }
    tallies_free(summing.tallies, work->jobs);
    free((void *)summing.switches);
    free(summing.sums);
    return loads;
}

void iteration_loads_blame(IterationLoad *loads, const Time *edges, size_t count,
                           const Trace *trace, const Selection *selection, Work *work)
{
    const Waits *waits = trace->offloads ? waits_of(trace, work, &(Error){0}) : NULL;
    uint64_t *most = NEW(uint64_t, count);
    Dict caused = {0}; /* by iteration and rank */
    for (size_t lane = 0; waits && lane < waits->lanes && !work_stopped(work); lane++)
        EACH (wait, waits->of_lane[lane]) {
            size_t i = times_up_to(edges, count + 1, sizeof *edges, wait->until - 1) - 1;
            if (i >= count || wait->cause == NO_LANE || !selection->has[wait->cause])
                continue;
            uint64_t *sum = dict_put(&caused, (uint32_t)i, KEY(trace->lanes.at[wait->cause].rank));
            *sum += (uint64_t)(wait->until - wait->from);
            loads[i].slowest = *sum > most[i] ? wait->cause : loads[i].slowest;
            most[i] = MAX(most[i], *sum);
        }
    dict_free(&caused);
    free(most);
}
