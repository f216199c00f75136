/* What the memory view, its chart and its report have in common. */
#pragma once

#include "analysis/footprint.h"
#include "views/view.h"

extern const char NO_SAMPLES[];

bool trace_has_memory(const Trace *trace);
/* Such as "Last RSS". */
const char *memory_figure_title(Figure figure);
/* Such as "min 800 MiB, mean 867 MiB, max 2.51 GiB on rank 17", for a figure that some rank has. */
Text memory_spread_text(const Footprints *footprints, Figure figure, Arena *arena);
/* RSS over time, of those of the footprints' lanes. They must be indexed. */
void memory_draw(const Footprints *footprints, const Ids *lanes, Window window, Picture *picture);

extern const View MEMORY_VIEW;
