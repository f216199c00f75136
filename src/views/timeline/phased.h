/* What the timeline opens on. A tracer's own states often say only "Running" and "Send Receive".
 * The phased type has the phase in place of the first, and the MPI call in place of the second. */
#pragma once

#include "trace/trace.h"

/* Whether the trace has states that phases or calls would name better. */
bool phased_is_wanted(const Trace *trace);
/* NO_TYPE until it has been made. */
TypeId phased_type(const Trace *trace);
/* Makes its tracks for the lanes that have states of `source`, which must be made already. */
USE_RESULT bool phased_make(const Trace *trace, TypeId source, Work *work, Error *error);
/* What --type calls it, even before it is made. It is empty unless the type has whole states, and
 * so can be counted. */
Text phased_title(const Trace *trace);
/* Adds the type, made, if that is its title. Returns false if not, or if the work fails. */
USE_RESULT bool phased_select(Ids *types, const Trace *trace, const char *title, Work *work,
                              Error *error);
/* The track that this one was made from, or else itself. */
Track *phased_source(const Trace *trace, Track *track);
