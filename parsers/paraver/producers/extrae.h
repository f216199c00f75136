/* What Extrae's records mean, also where another program has passed them on. */
#pragma once

#include "parsers/paraver/producers/producer.h"

/* Adds the modes that are not the usual one to `title`. */
void extrae_describe(Trace *trace, Buffer *title);
