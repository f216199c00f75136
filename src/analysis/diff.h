/* How the time of each name changed from one run to another. The runs may have different ticks and
 * number their names differently, so the figures are cells: exact, and in nanoseconds. */
#pragma once

#include "analysis/profile.h"
#include "query/cell.h"

enum { DIFF_RUNS = 2 };

typedef struct {
    const Trace *trace;
    Window window;
    Profile profile; /* of that window */
    Text type;       /* that its entries are listed under, or empty for their own */
} DiffRun;

typedef struct {
    Cell type, name;
    Cell rank, lane; /* as far as the profiles are split */
    Cell total[DIFF_RUNS], per_lane[DIFF_RUNS], count[DIFF_RUNS]; /* 0 in a run without the name */
    Cell change,
        ratio;    /* of the second total to the first; empty if a run lacks the rank or lane */
    bool outside; /* as in a ProfileEntry; such ones come last */
} DiffEntry;

typedef ARRAY(DiffEntry) Diff;

/* The largest change comes first. It means nothing after a stop. The caller frees it. */
Diff diff_of(const DiffRun runs[DIFF_RUNS], Split split, Work *work);
