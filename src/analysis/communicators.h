/* Works out which collective calls of the ranks are one operation, and finds the waits in each. */
#pragma once

#include "analysis/wait_search.h"

/* The messages must have been matched, since they show how far the clocks can be trusted. */
void communicators_find_waits(WaitSearch *search);
