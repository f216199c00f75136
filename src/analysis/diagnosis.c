#include "analysis/diagnosis.h"

void findings_free(Findings *findings)
{
    EACH (finding, *findings)
        free(finding->lanes.at);
    free(findings->at);
}

static void measure_waiting(Diagnosis *diagnosis)
{
    const Waits *waits = diagnosis->waits;
    Wide total = 0;
    EACH (track, diagnosis->efficiency->useful.tracks) {
        if (!waits->calls[(*track)->lane])
            continue;
        *PUSH(diagnosis->callers) = (*track)->lane;
        EACH (wait, waits->of_lane[(*track)->lane])
            total += window_clip(diagnosis->selection->window, wait->from, wait->until);
    }
    diagnosis->waiting =
        (double)total / diagnosis->length / (double)MAX(diagnosis->callers.count, 1);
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
