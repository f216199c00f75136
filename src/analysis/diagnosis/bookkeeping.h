/* Fills in the ledgers from the type Phase and from the waits. */
#pragma once

#include "analysis/diagnosis/ledger.h"
#include "analysis/useful.h"

/* Makes the tracks that the ledgers are read from. */
USE_RESULT bool ledgers_prepare(const Trace *trace, Work *work, Error *error);
/* For the useful tracks, which are of the selection. With `waits`, also for all other lanes that
 * wait or could be waited for. They must be freed even after a stop. */
Ledgers ledgers_of(const UsefulTracks *useful, const Waits *waits, const Selection *selection,
                   Work *work);
void ledgers_free(Ledgers *ledgers);
