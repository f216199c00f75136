/* What the parts of a trace's Overview are made from. Each adds its lines to the report. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/like_lanes.h"
#include "analysis/phase_shares.h"
#include "views/view.h"

enum { MOST_GROUPS = 6 };
/* A share below this would be written as less than 0.1%. */
#define TINY_SHARE 0.0005

typedef struct {
    const Scope *whole; /* as it was asked for */
    Scope scope;        /* the same, within the main part */
    Report *report;
    Diagnosis diagnosis;
    bool has_efficiency; /* and then there are groups */
    Error unavailable;   /* or else why not */
    Efficiency efficiency;
    LikeGroups groups;
    PhaseShares phases;
} Overview;

static inline bool overview_is_narrowed(const Overview *overview)
{
    Window whole = overview->whole->selection.window, main = overview->scope.selection.window;
    return whole.from != main.from || whole.to != main.to;
}

/* It leads to the same stretch of time as the Overview's figures are of. */
Target overview_target(const Overview *overview, const char *view);
/* Such as "ranks 1,8", "14 ranks" or "9 like CPU0". */
const char *overview_lanes(const Overview *overview, const TrackList *tracks);
/* Of the time of the lanes that could run it. */
double overview_phase_share(const Overview *overview, const PhaseShare *phase);
/* A phase's colour, or for NO_NAME that of computing. */
Colour overview_colour(const Overview *overview, Name phase);
