/* The types, containers and values of a trace that is being written. A Paje trace keeps its own
 * identifiers, since producers put meaning into them. */
#pragma once

#include "parsers/paje/write/output.h"

void paje_write_entities(PajeOutput *paje);
