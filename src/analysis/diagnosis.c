#include "analysis/diagnosis.h"

void findings_free(Findings *findings)
{
    EACH (finding, *findings)
        free(finding->lanes.at);
    free(findings->at);
}

double diagnosis_weight(const Diagnosis *diagnosis, bool of_threads)
{
    size_t lanes = of_threads ? diagnosis->computing.count : diagnosis->callers.count;
    return 1 / diagnosis->length / (double)MAX(lanes, 1);
}

static void measure_waiting(Diagnosis *diagnosis)
{
    const Waits *waits = diagnosis->waits;
    Wide totals[2] = {0};
    EACH (track, diagnosis->efficiency->useful.tracks) {
        *PUSH(diagnosis->computing) = (*track)->lane;
        if (waits->calls[(*track)->lane])
            *PUSH(diagnosis->callers) = (*track)->lane;
        EACH (wait, waits->of_lane[(*track)->lane])
            totals[wait_is_for_thread(wait->kind)] +=
                window_clip(diagnosis->selection->window, wait->from, wait->until);
    }
    diagnosis->waiting = (double)totals[false] * diagnosis_weight(diagnosis, false) +
                         (double)totals[true] * diagnosis_weight(diagnosis, true);
}

Diagnosis diagnosis_new(const Trace *trace, const Selection *selection,
                        const Efficiency *efficiency, const Waits *waits, Work *work)
{
    Diagnosis diagnosis = {.trace = trace,
                           .selection = selection,
                           .efficiency = efficiency,
                           .waits = waits,
                           .work = work,
                           .length = efficiency->length};
    if (waits)
        measure_waiting(&diagnosis);
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis)
{
    findings_free(&diagnosis->findings);
    free(diagnosis->computing.at);
    free(diagnosis->callers.at);
    free(diagnosis->blamed.at);
}

void diagnosis_add(Diagnosis *diagnosis, Finding finding, const LaneId *lanes, size_t count)
{
    bool notable = finding.loss >= NOTABLE_LOSS;
    if (!notable)
        return;
    for (size_t i = 0; i < count; i++)
        *PUSH(finding.lanes) = lanes[i];
    *PUSH(diagnosis->findings) = finding;
}

const Finding *diagnosis_find(const Diagnosis *diagnosis, FindingKind kind)
{
    EACH (finding, diagnosis->findings)
        if (finding->kind == kind)
            return finding;
    return NULL;
}
