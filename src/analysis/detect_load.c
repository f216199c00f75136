#include "analysis/detect_load.h"

#include "analysis/serial.h"
#include "base/sort.h"

/* The busiest lane is slow if it computes this many times as long as the median one. */
#define SLOW_RATIO 1.05
/* A lane that computes more than this share of what the busiest does is slow with it. */
#define NEARLY_AS_BUSY 0.97

void detect_idle_cpus(Diagnosis *diagnosis)
{
    double share = diagnosis->efficiency->all.parallel;
    diagnosis_add(diagnosis,
                  (Finding){.kind = FINDING_IDLE_CPUS, .loss = 1 - share, .ratio = share}, NULL, 0);
}

void detect_summed_calls(Diagnosis *diagnosis)
{
    double share = diagnosis->trace->calls_summed ? diagnosis->efficiency->hidden_mpi : 0;
    Finding finding = {
        .kind = FINDING_SUMMED_CALLS, .loss = share - diagnosis->uneven, .ratio = share};
    diagnosis_add(diagnosis, finding, NULL, 0);
    diagnosis->waiting = MAX(diagnosis->waiting, share);
}

static size_t busiest(const Efficiency *efficiency)
{
    size_t most = 0;
    for (size_t i = 0; i < efficiency->useful.tracks.count; i++)
        most = efficiency->times[i] > efficiency->times[most] ? i : most;
    return most;
}

void detect_serial_section(Diagnosis *diagnosis)
{
    const Efficiency *efficiency = diagnosis->efficiency;
    size_t which = busiest(efficiency), others = efficiency->useful.tracks.count - 1;
    double loss_per_tick = (double)others / (double)(others + 1) / diagnosis->length;
    /* Lanes that take turns also work alone, but none gets ahead, and that is told as waiting. So
     * serial time counts only up to about the busiest lane's lead over the others. */
    double lead =
        (double)efficiency->most - (double)(efficiency->total - efficiency->most) / (double)others;
    if (lead * loss_per_tick < NOTABLE_LOSS)
        return;
    Serial serial =
        serial_of(&efficiency->useful, which, diagnosis->selection->window, diagnosis->work);
    Finding finding = {.kind = FINDING_SERIAL_SECTION,
                       .time = MIN(serial.total, (Time)lead + (Time)lead / 10),
                       .from = serial.from,
                       .to = serial.to};
    finding.loss = (double)finding.time * loss_per_tick;
    if (finding.loss < NOTABLE_LOSS)
        return;
    LaneId lane = *PUSH(diagnosis->blamed) = efficiency->useful.tracks.at[which]->lane;
    diagnosis->uneven += finding.loss;
    diagnosis_add(diagnosis, finding, &lane, 1);
}

/* Each computing lane as an item, with its useful time outside any serial section as the key. The
 * caller frees them. */
static Keyed *loads_of(const Diagnosis *diagnosis)
{
    const Efficiency *efficiency = diagnosis->efficiency;
    const Finding *serial = diagnosis_find(diagnosis, FINDING_SERIAL_SECTION);
    Keyed *loads = NEW_RAW(Keyed, efficiency->useful.tracks.count);
    for (size_t i = 0; i < efficiency->useful.tracks.count; i++) {
        LaneId lane = efficiency->useful.tracks.at[i]->lane;
        Time alone = serial && serial->lanes.at[0] == lane ? serial->time : 0;
        loads[i] = (Keyed){efficiency->times[i] - alone, lane};
    }
    return loads;
}

/* The loads are in rising order, and the median one is not nearly as busy as the last. */
static void add_slow_lanes(Diagnosis *diagnosis, Finding finding, const Keyed *last)
{
    Ids *blamed = &diagnosis->blamed;
    size_t first = blamed->count;
    for (const Keyed *load = last; (double)load->key > NEARLY_AS_BUSY * (double)last->key; load--)
        *PUSH(*blamed) = (LaneId)load->item;
    diagnosis_add(diagnosis, finding, blamed->at + first, blamed->count - first);
}

void detect_imbalance(Diagnosis *diagnosis)
{
    size_t count = diagnosis->efficiency->useful.tracks.count;
    Keyed *loads = loads_of(diagnosis);
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += (double)loads[i].key / (double)count;
    sort_keyed(loads, count);
    const Keyed *last = &loads[count - 1];
    double median = (double)loads[(count - 1) / 2].key, most = (double)last->key;
    Finding finding = {.loss = (most - mean) / diagnosis->length, .busiest = (LaneId)last->item};
    bool notable = finding.loss >= NOTABLE_LOSS;
    if (notable && median > 0 && most / median >= SLOW_RATIO) {
        finding.kind = FINDING_SLOW_LANES;
        finding.ratio = most / median;
        add_slow_lanes(diagnosis, finding, last);
    } else if (notable) {
        finding.kind = FINDING_UNDERLOADED_LANE;
        finding.ratio = (double)loads[0].key / most;
        diagnosis_add(diagnosis, finding, &(LaneId){(LaneId)loads[0].item}, 1);
    }
    diagnosis->uneven += notable ? finding.loss : 0;
    free(loads);
}
