/* Findings about who had how much to do: serial sections, imbalance, and lanes without work. */
#include "analysis/serial.h"
#include "base/sort.h"
#include "views/summary/diagnosis.h"

static size_t busiest(const Efficiency *efficiency)
{
    size_t most = 0;
    for (size_t i = 0; i < efficiency->useful.tracks.count; i++)
        most = efficiency->times[i] > efficiency->times[most] ? i : most;
    return most;
}

/* Takes the serial time off its lane, so that it does not count as imbalance too. */
static void find_serial(Diagnosis *diagnosis)
{
    Efficiency *efficiency = &diagnosis->efficiency;
    size_t which = busiest(efficiency), others = efficiency->useful.tracks.count - 1;
    double loss_per_tick = (double)others / (double)(others + 1) / diagnosis->length;
    /* Where all compute about as long, they take turns, and that shows as waiting. */
    double lead =
        (double)efficiency->most - (double)(efficiency->total - efficiency->most) / (double)others;
    if (lead * loss_per_tick < NOTABLE)
        return;
    Serial serial = serial_of(&efficiency->useful, which, diagnosis->scope->selection.window,
                              diagnosis->scope->work);
    serial.total = MIN(serial.total, (Time)lead + (Time)lead / 10);
    double loss = (double)serial.total * loss_per_tick;
    if (loss < NOTABLE)
        return;
    LaneId lane = *PUSH(diagnosis->blamed) = efficiency->useful.tracks.at[which]->lane;
    diagnosis->uneven += loss;
    efficiency->times[which] -= serial.total;
    diagnosis_add(diagnosis, loss, (Target){"timeline", true, true, lane, serial.from, serial.to},
                  "A serial section takes %s of the %s (%s): only %s works, and the other %s%s%s "
                  "nothing to do.",
                  units_percent((double)serial.total / diagnosis->length).text, diagnosis->period,
                  units_time(serial.total, diagnosis->scope->trace->decimals).text,
                  diagnosis_title(diagnosis, &lane, 1, false),
                  others == 1 ? "" : text_format(diagnosis->arena, "%zu ", others).at,
                  diagnosis->lanes, others == 1 ? " has" : "s have");
}

/* `sorted` is by rising useful time. Lanes within 3% of the busiest are named with it. */
static const char *blame_busiest(Diagnosis *diagnosis, const Keyed *sorted, double ratio,
                                 double loss)
{
    const TrackList *tracks = &diagnosis->efficiency.useful.tracks;
    size_t first = diagnosis->blamed.count, last = tracks->count - 1;
    for (size_t i = last; (double)sorted[i].key > 0.97 * (double)sorted[last].key; i--)
        *PUSH(diagnosis->blamed) = tracks->at[sorted[i].item]->lane;
    size_t count = diagnosis->blamed.count - first;
    Text excess = ratio < 1.5
                      ? text_format(diagnosis->arena, "%.0f%% longer than", (ratio - 1) * 100)
                      : text_format(diagnosis->arena, "%.1f times as long as", ratio);
    return text_format(diagnosis->arena, "%s compute%s %s the median %s%s; %s",
                       diagnosis_title(diagnosis, diagnosis->blamed.at + first, count, true),
                       count > 1 ? "" : "s", excess.at, diagnosis->lanes,
                       first ? ", the serial section aside" : "",
                       diagnosis->waiting < loss / 2 ? "the imbalance"
                       : count > 1                   ? "waiting for them"
                                                     : "waiting for it")
        .at;
}

static const char *blame_idlest(const Diagnosis *diagnosis, const Keyed *least, const Keyed *most)
{
    const TrackList *tracks = &diagnosis->efficiency.useful.tracks;
    return text_format(diagnosis->arena,
                       "The load is uneven: %s computes only %s as long as %s, and the imbalance",
                       diagnosis_title(diagnosis, &tracks->at[least->item]->lane, 1, false),
                       units_percent((double)least->key / (double)most->key).text,
                       diagnosis_title(diagnosis, &tracks->at[most->item]->lane, 1, false))
        .at;
}

static void find_imbalance(Diagnosis *diagnosis)
{
    const Efficiency *efficiency = &diagnosis->efficiency;
    size_t count = efficiency->useful.tracks.count;
    Keyed *sorted = NEW_RAW(Keyed, count);
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (Keyed){efficiency->times[i], i};
        mean += (double)efficiency->times[i] / (double)count;
    }
    sort_keyed(sorted, count);
    const Keyed *top = &sorted[count - 1];
    double median = (double)sorted[(count - 1) / 2].key, most = (double)top->key,
           loss = (most - mean) / diagnosis->length;
    if (loss >= NOTABLE) {
        const char *cause = median > 0 && most / median >= 1.05
                                ? blame_busiest(diagnosis, sorted, most / median, loss)
                                : blame_idlest(diagnosis, sorted, top);
        diagnosis->uneven += loss;
        diagnosis_add(diagnosis, loss,
                      (Target){.view = "profile",
                               .by = "lane",
                               .sort = "-self",
                               .has_lane = true,
                               .lane = efficiency->useful.tracks.at[top->item]->lane},
                      "%s costs %.0f%% of the %s.", cause, loss * 100, diagnosis->period);
    }
    free(sorted);
}

/* The figures leave out lanes that never compute, which would hide a worker that got no work. */
static void find_unused(Diagnosis *diagnosis)
{
    const Scope *scope = diagnosis->scope;
    const TrackList *used = &diagnosis->efficiency.useful.tracks;
    Ids unused = {0};
    size_t next = 0;
    EACH (lane, scope->selection.lanes) {
        const Track *track = trace_track(scope->trace, *lane, used->at[0]->type);
        if (next < used->count && used->at[next]->lane == *lane)
            next++;
        else if (track && track->rows.count && !diagnosis->efficiency.useful.outside_mpi)
            *PUSH(unused) = *lane;
    }
    if (unused.count)
        diagnosis_add(diagnosis, (double)unused.count / (double)(unused.count + used->count),
                      (Target){.view = "timeline", .has_lane = true, .lane = unused.at[0]},
                      "%s never compute%s; the efficiency figures leave %s out.",
                      diagnosis_title(diagnosis, unused.at, unused.count, true),
                      unused.count > 1 ? "" : "s", unused.count > 1 ? "them" : "it");
    free(unused.at);
}

void diagnose_load(Diagnosis *diagnosis)
{
    find_unused(diagnosis);
    if (diagnosis->efficiency.useful.tracks.count < 2)
        return;
    find_serial(diagnosis);
    find_imbalance(diagnosis);
}
