/* The %EventDef blocks of a trace that is being written. */
#pragma once

#include "parsers/paje/write/output.h"

void paje_write_event_definitions(PajeOutput *paje);
