#include "analysis/detectors.h"

#include "analysis/detect_flushes.h"
#include "analysis/detect_load.h"
#include "analysis/detect_unseen.h"
#include "analysis/detect_unused.h"
#include "analysis/detect_waiting.h"

enum { HOSTS = 1, DEVICES = 2, CPUS = 4 };

/* The order matters: each leaves out the loss that those before it have explained. */
static const struct {
    void (*detect)(Diagnosis *diagnosis);
    size_t least_lanes; /* that compute */
    unsigned judges;
} DETECTORS[] = {
    {.detect = detect_idle_cpus, .least_lanes = 1, .judges = CPUS},
    {.detect = detect_unused, .least_lanes = 1, .judges = HOSTS},
    {.detect = detect_flushes, .least_lanes = 1, .judges = HOSTS},
    {.detect = detect_serial_section, .least_lanes = 2, .judges = HOSTS},
    {.detect = detect_imbalance, .least_lanes = 2, .judges = HOSTS | DEVICES},
    {.detect = detect_waiting, .least_lanes = 1, .judges = HOSTS},
    {.detect = detect_summed_calls, .least_lanes = 1, .judges = HOSTS},
    {.detect = detect_overhead, .least_lanes = 1, .judges = HOSTS | DEVICES},
    {.detect = detect_unseen_waiting, .least_lanes = 1, .judges = HOSTS},
};

void detectors_run(Diagnosis *diagnosis)
{
    const UsefulTracks *useful = &diagnosis->efficiency->useful;
    unsigned judged = useful->by_cpu ? CPUS : useful->hosts ? HOSTS : DEVICES;
    for (size_t i = 0; i < COUNT(DETECTORS); i++)
        if (DETECTORS[i].judges & judged && useful->tracks.count >= DETECTORS[i].least_lanes)
            DETECTORS[i].detect(diagnosis);
}
