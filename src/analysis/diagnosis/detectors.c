#include "analysis/diagnosis/detectors.h"

/* The order matters: each sees only the costs that those before it have left. */
/* clang-format off */
#define EACH_DETECTOR(X) \
    X(detect_unused) \
    X(detect_hidden_waiting) \
    X(detect_stragglers) \
    X(detect_master) \
    X(detect_serial_section) \
    X(detect_stall) \
    X(detect_order) \
    X(detect_threads) \
    X(detect_last_tasks) \
    X(detect_imbalance) \
    X(detect_slowdown) \
    X(detect_transfers) \
    X(detect_slow_tasks) \
    X(detect_idle_workers) \
    X(detect_flushes) \
    X(detect_unexplained) \
    X(detect_unseen_waiting)
/* clang-format on */

#define DECLARE(detector) Detector detector;
#define LIST(detector) detector,

EACH_DETECTOR(DECLARE)

void detectors_run(Evidence *evidence)
{
    static Detector *const DETECTORS[] = {EACH_DETECTOR(LIST)};
    for (size_t i = 0; i < COUNT(DETECTORS) && !work_stopped(evidence->work); i++)
        DETECTORS[i](evidence);
}
