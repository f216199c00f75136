/* Fills a trace's cache with all that its views would otherwise work out for the whole run. */
#pragma once

#include "views/view.h"

/* What cannot be made is left out. It will fail again when it is asked for, and say why. */
void prepare_views(const Trace *trace, Work *work);
/* The same for one view, as the browser first shows it. */
void prepare_view(const View *view, const Trace *trace, Work *work);
