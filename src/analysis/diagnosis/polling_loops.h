/* A lane that tests again and again until a message is sent, with only short pauses between, is
 * waiting in those pauses too. With few tests or long pauses, it is more likely working. */
#pragma once

#include "analysis/diagnosis/ledger.h"

/* Those of a lane's untraced waits that are such pauses, as traced ones. The caller frees them. */
WaitList polling_loops_of(const Trace *trace, const WaitList *untraced);
/* Takes their time out of the ledger's bursts. */
void polling_loops_take_out(Ledger *ledger, const WaitList *polls);
