#include "analysis/devices.h"

#include "base/sort.h"
#include "trace/innermost.h"

bool devices_in(const Trace *trace)
{
    EACH (lane, trace->lanes)
        if (lane->device)
            return true;
    return false;
}

Devices devices_of(const Trace *trace, const TrackList *tracks)
{
    Devices devices = {0};
    Dict places = {0};
    EACH (track, *tracks) {
        const Lane *lane = &trace->lanes.at[(*track)->lane];
        if (!lane->device)
            continue;
        uint32_t key[] = {(uint32_t)lane->rank, lane->device};
        uint64_t *place = dict_put(&places, 0, KEY(key));
        if (!*place) {
            *PUSH(devices) = (TrackList){0};
            *place = devices.count;
        }
        *PUSH(devices.at[*place - 1]) = *track;
    }
    dict_free(&places);
    return devices;
}

void devices_free(Devices *devices)
{
    EACH (streams, *devices)
        free((void *)streams->at);
    free(devices->at);
}

typedef enum { COMPUTING, COMMUNICATING, COPYING, BUSY_KINDS } Busy;

/* By time. The item is twice the kind, plus one for a start. */
typedef ARRAY(Keyed) Edges;

typedef struct {
    const Trace *trace;
    const Devices *devices;
    Window window;
    Work *work;
    DeviceTime *times;
} Measuring;

static Busy busy_with(Role role)
{
    return role == ROLE_COMPUTE           ? COMPUTING
           : role >= ROLE_DEVICE_EXCHANGE ? COMMUNICATING
           : role == ROLE_COPY            ? COPYING
                                          : BUSY_KINDS;
}

static void add_edges(const Measuring *measuring, const Track *stream, Edges *edges)
{
    InnermostWalk walk = innermost_walk(stream, measuring->window.from, measuring->window.to, 0);
    while (!work_stopped(measuring->work) && innermost_next(&walk)) {
        Busy kind = busy_with(trace_role(measuring->trace, innermost_name(&walk)));
        if (kind == BUSY_KINDS)
            continue;
        *PUSH(*edges) = (Keyed){walk.from, 2 * (uint64_t)kind + 1};
        *PUSH(*edges) = (Keyed){walk.to, 2 * (uint64_t)kind};
    }
}

static DeviceTime sweep(const Edges *edges)
{
    DeviceTime time = {.span = edges->count ? LAST(*edges).key - edges->at[0].key : 0};
    int64_t streams[BUSY_KINDS] = {0};
    for (size_t i = 0; i + 1 < edges->count; i++) {
        streams[edges->at[i].item / 2] += edges->at[i].item % 2 ? 1 : -1;
        Time length = edges->at[i + 1].key - edges->at[i].key;
        time.compute += streams[COMPUTING] ? length : 0;
        time.communication += streams[COMMUNICATING] ? length : 0;
        time.overlap += streams[COMPUTING] && streams[COMMUNICATING] ? length : 0;
        time.idle += streams[COMPUTING] || streams[COMMUNICATING] || streams[COPYING] ? 0 : length;
    }
    return time;
}

static void measure_device(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Measuring *measuring = context;
    Edges edges = {0};
    EACH (stream, measuring->devices->at[item])
        add_edges(measuring, *stream, &edges);
    sort_keyed_until_stopped(edges.at, edges.count, measuring->work);
    if (!work_stopped(measuring->work))
        measuring->times[item] = sweep(&edges);
    free(edges.at);
}

DeviceTime *devices_measure(const Trace *trace, const Devices *devices, Window window, Work *work)
{
    Measuring measuring = {trace, devices, window, work, NEW(DeviceTime, devices->count)};
    work_each(work, devices->count, measure_device, &measuring);
    return measuring.times;
}
