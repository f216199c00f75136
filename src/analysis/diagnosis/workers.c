/* A task runtime's workers, or GPUs: when they lack work, and tasks that take far too long. */
#include "analysis/diagnosis/evidence.h"
#include "base/sort.h"

/* The window is searched in so many parts, on so many lanes. */
enum { PARTS = 200, MOST_LANES = 1024 };
/* A task is far slower if it takes so many times as long as nine in ten of its name, of which there
 * must be enough to tell. */
enum { FAR_SLOWER = 3, LEAST_TASKS = 10 };

/* The stretch that is furthest below the mean, for longest. */
static void find_idlest(const Evidence *evidence, Finding *finding)
{
    Window window = evidence->ledgers.window;
    float shares[PARTS];
    useful_over_time(&evidence->efficiency->useful, window, PARTS, MOST_LANES, evidence->work,
                     shares);
    double mean = 0, run = 0, best = 0;
    for (size_t i = 0; i < PARTS; i++)
        mean += shares[i] / PARTS;
    for (size_t i = 0, first = 0; i < PARTS; i++) {
        first = run > 0 ? first : i;
        run = MAX(run, 0) + mean * 3 / 4 - shares[i];
        if (run <= best)
            continue;
        best = run;
        finding->evidence =
            (Window){window_part(window, first, PARTS), window_part(window, i + 1, PARTS), false};
        finding->peak = 1 - (mean * 3 / 4 - run / (double)(i + 1 - first));
    }
}

static void find_running(const Evidence *evidence, Window window, Finding *finding)
{
    Wide *times = NEW(Wide, evidence->ledgers.phases.count), most = 0;
    EACH (ledger, evidence->ledgers.all) {
        for (size_t i = ledger_find_burst(ledger, window.from, 0).next;
             i < ledger->bursts.count && ledger->bursts.at[i].time.from < window.to; i++) {
            const Burst *burst = &ledger->bursts.at[i];
            times[burst->phase] += window_clip(window, burst->time.from, burst->time.to);
            if (times[burst->phase] <= most)
                continue;
            most = times[burst->phase];
            finding->code = evidence->ledgers.phases.at[burst->phase].code;
            finding->focus = ledger->lane;
        }
    }
    free(times);
}

Detector detect_idle_workers, detect_slow_tasks;

void detect_idle_workers(Evidence *evidence)
{
    const UsefulTracks *useful = &evidence->efficiency->useful;
    if (!useful_are_workers(useful))
        return;
    Finding finding = finding_new(FINDING_IDLE_WORKERS);
    finding.loss = evidence_take_rest(evidence, REST_OTHER);
    finding.count = useful->tracks.count;
    finding.ratio =
        finding.loss * evidence->available / evidence->efficiency->length / (double)finding.count;
    finding.focus = useful->tracks.at[0]->lane;
    find_running(evidence, evidence->ledgers.window, &finding);
    finding.other_call = finding.code.name;
    find_idlest(evidence, &finding);
    if (finding.peak > 0) {
        finding.code = (Code){0};
        find_running(evidence, finding.evidence, &finding);
    }
    evidence_add(evidence, finding);
}

/* By phase: the length that nine in ten of its tasks do not pass, or 0. The caller frees them. */
static Time *usual_lengths(const Ledgers *ledgers, Work *work)
{
    ARRAY(Keyed) tasks = {0};
    EACH (ledger, ledgers->all)
        EACH (burst, ledger->bursts)
            *PUSH(tasks) = (Keyed){stretch_length(burst->time), burst->phase};
    sort_keyed_until_stopped(tasks.at, tasks.count, work);
    Time *lengths = NEW(Time, ledgers->phases.count);
    uint64_t *seen = NEW(uint64_t, ledgers->phases.count);
    EACH (task, tasks) {
        uint64_t count = ledgers->phases.at[task->item].count;
        if (count >= LEAST_TASKS && ++seen[task->item] == count - count / LEAST_TASKS)
            lengths[task->item] = task->key;
    }
    free(seen);
    free(tasks.at);
    return lengths;
}

void detect_slow_tasks(Evidence *evidence)
{
    /* The kernels of a framework serve tensors of any size under one name. */
    if (!useful_are_workers(&evidence->efficiency->useful) ||
        evidence->trace->activity.pools_threads)
        return;
    Time *usual = usual_lengths(&evidence->ledgers, evidence->work);
    Finding finding = finding_new(FINDING_SLOW_TASKS);
    EACH (ledger, evidence->ledgers.all) {
        uint64_t before = finding.count;
        EACH (burst, ledger->bursts) {
            Time length = stretch_length(burst->time), extra = length - usual[burst->phase];
            if (!ledger->selected || !usual[burst->phase] ||
                length / FAR_SLOWER < usual[burst->phase])
                continue;
            finding.count++;
            finding.loss += (double)extra / evidence->available;
            if (extra <= finding.time)
                continue;
            finding.time = extra;
            finding.ratio = (double)length / (double)usual[burst->phase];
            finding.code = evidence->ledgers.phases.at[burst->phase].code;
            finding.focus = ledger->lane;
            finding.evidence = (Window){burst->time.from, burst->time.to, false};
        }
        if (finding.count > before)
            *PUSH(finding.lanes) = ledger->lane;
    }
    evidence_add(evidence, finding);
    free(usual);
}
