/* Says what the names of states and lanes stand for. What is here holds for more than one producer.
 */
#pragma once

#include "trace/trace.h"

/* ROLE_NONE unless it is one of the words that many producers use for computing and for idling. */
Role roles_of_usual_state(Text name);
/* The same, or that of an MPI call. */
Role roles_of_any_producer(Text name);
void roles_give(Trace *trace, Name name, Role role);
/* Gives the name its role if it is that of an MPI call, and returns whether it is. */
bool roles_give_mpi(Trace *trace, Name name);
/* Marks a state that spans one turn of the main loop. It may add a name. */
void roles_mark_iteration(Trace *trace, Name name);
/* Marks the lanes that have Paraver's default label, such as "THREAD 1.3.1". */
void roles_mark_numbered_lanes(Trace *trace);
