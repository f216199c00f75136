/* A record of where the user is, in memory that outlasts the process. If memory runs out, the
 * next copy of the browser goes on from it: see spare.h. */
#pragma once

#include "ui/tui/browser.h"

/* Processes that are forked later share it. */
Recovery *recovery_new(void);
void recovery_free(Recovery *recovery);

/* Notes the state that was last shown, and the latest steps that led to it. */
void recovery_write(Recovery *recovery, const Browser *browser);
/* Leaves the browser alone unless a whole record was written. */
void recovery_read(const Recovery *recovery, Browser *browser);

/* Counts a loss of the browser, and returns how many there have been since the last key. */
unsigned recovery_count_loss(Recovery *recovery);
void recovery_note_key(Recovery *recovery);
