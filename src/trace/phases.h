/* Makes the type Phase. Its states are bursts: stretches of computing between two calls into MPI or
 * a runtime. Each is named by the code that it runs, and bursts of one name are a phase. */
#pragma once

#include "trace/derivation.h"

/* Gives a trace that has states the type. */
void phases_add_type(Trace *trace);
/* The types that have to be derived first, besides Activity. The caller frees the list. */
Ids phases_need(const Trace *trace);
void phases_make(Derivation *derivation, TypeId type, Work *work);
