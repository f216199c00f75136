/* Finds the waiting between the threads of each rank: at barriers, and for locks. */
#pragma once

#include "analysis/wait_search.h"

/* Also fills in those two members of Waits. */
void thread_waits_find(WaitSearch *search, WaitList *before_forks, bool *in_team);
