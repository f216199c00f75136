/* Ties each message to the calls at its two ends, and finds which of them waited. */
#pragma once

#include "analysis/wait_search.h"

/* Adds the waits of blocking calls, and a request where some later call may have waited. */
void message_waits_find(WaitSearch *search);
