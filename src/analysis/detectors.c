#include "analysis/detectors.h"

#include "analysis/detect_load.h"
#include "analysis/detect_waiting.h"

/* The order matters: each leaves out the loss that those before it have explained. */
static const struct {
    void (*detect)(Diagnosis *diagnosis);
    size_t least_lanes; /* that compute */
} DETECTORS[] = {
    {.detect = detect_unused_lanes, .least_lanes = 1},
    {.detect = detect_serial_section, .least_lanes = 2},
    {.detect = detect_imbalance, .least_lanes = 2},
    {.detect = detect_waiting, .least_lanes = 1},
    {.detect = detect_overhead, .least_lanes = 1},
};

void detectors_run(Diagnosis *diagnosis)
{
    for (size_t i = 0; i < COUNT(DETECTORS); i++)
        if (diagnosis->efficiency->useful.tracks.count >= DETECTORS[i].least_lanes)
            DETECTORS[i].detect(diagnosis);
}
