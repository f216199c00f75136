/* Where Enter leads: a view, a place for the cursor, and changes to the request. */
#pragma once

#include "query/ranks.h"

typedef struct {
    const char *view; /* by name; NULL shows the row's details */
    bool has_lane, has_time;
    bool bottom_up; /* `root` is a path of the tree that is turned over */
    bool zooms;     /* to the time, even if that is in plain sight */
    size_t run;     /* of a comparison, from 1; 0 stays in the one that is shown */
    LaneId lane;
    Name name; /* of the row to put the cursor on, or NO_NAME */
    Time time, end;
    const char *period; /* as for --time: the window to show, in place of one around the time */
    /* Those that are NULL leave the request as it is. The browser copies the others. */
    const RankList *rank;
    const char *type, *where, *sort, *by, *root, *show;
} Target;
