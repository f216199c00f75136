/* Gives the ledgers their pauses: waits, time that may be waiting, and the idling of threads. */
#pragma once

#include "analysis/diagnosis/ledger.h"
#include "analysis/useful.h"

/* `waits` may be NULL. */
void pauses_add(Ledgers *ledgers, const UsefulTracks *useful, const Waits *waits, Work *work);
