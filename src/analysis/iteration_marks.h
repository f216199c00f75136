/* Iterations that the trace marks by itself. Each function gives their edges, or none if there are
 * no such marks. The caller frees them. */
#pragma once

#include "analysis/loop.h"

/* Tasks have the number of their iteration in this field. They overlap, so an iteration lasts from
 * its first task to the next one's first. */
Times marks_by_field(const Trace *trace, Name field, Work *work);
/* Whether some name is_iteration. */
bool marks_have_names(const Trace *trace);
/* Each such name is one, which begins when the first host enters it. A stack that is made from
 * events must be there. */
Times marks_by_name(const Trace *trace, Work *work, Name *first);
/* Each state of the type begins one, on the first host lane that has any. */
Times marks_by_type(const Trace *trace, TypeId type, Work *work);
