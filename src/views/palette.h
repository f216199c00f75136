/* Gives the names of states their tones and colours, by their shares of the whole run. The names
 * of one type that have most time get colours that differ. */
#pragma once

#include "trace/trace.h"

/* Takes in the tracks that have been derived since the last call. Only a job may call it. */
void palette_update(const Trace *trace, Work *work);
/* First derives the types whose names choose before the others, so that the colours do not depend
 * on what was asked earlier. */
void palette_settle(const Trace *trace, Work *work);
/* A name of another run as one of this trace, so that a picture can hold both. */
Name palette_import(const Trace *trace, const Trace *from, Name name);
