/* How each kind of finding is put: what happens, what it costs, and what to try. */
#pragma once

#include "views/findings/wording.h"

/* It may begin with a small letter. */
typedef const char *Phrasing(const Wording *wording, const Finding *finding);

/* Of the work that ranks and threads do */
Phrasing phrase_slow_ranks, phrase_last_tasks, phrase_gradient, phrase_moving_imbalance,
    phrase_stall, phrase_slow_tasks, phrase_serial_section, phrase_slowdown,
    phrase_thread_imbalance, phrase_thread_serial, phrase_lock_contention, phrase_idle_workers,
    phrase_idle_cpus, phrase_unused_ranks, phrase_unused_lanes;
/* Of their communication */
Phrasing phrase_hang, phrase_master, phrase_pipeline, phrase_chained_transfers, phrase_late_sender,
    phrase_late_receiver, phrase_latency, phrase_bandwidth, phrase_slow_link, phrase_stragglers,
    phrase_exposed_transfers;
/* Of the trace, and of the run as a whole */
Phrasing phrase_startup, phrase_flushes, phrase_untraced, phrase_untraced_calls,
    phrase_unrecorded_calls, phrase_unseen_waiting, phrase_other_states, phrase_empty_ranks,
    phrase_many_causes, phrase_unfinished, phrase_healthy;
