/* Finds the lanes, the window and the types of a trace that the user's choice stands for. */
#pragma once

#include "base/pattern.h"
#include "query/period.h"
#include "query/ranks.h"

/* A lane is chosen if it passes all of these that are given. */
typedef struct {
    const RankList *ranks;
    Pattern *pattern; /* for its name */
    LaneId only;      /* or NO_LANE */
} LaneChoice;

/* Either may be NULL. The choice must be freed even if this fails. */
USE_RESULT bool select_choose_lanes(LaneChoice *choice, const RankList *ranks, const char *pattern,
                                    Error *error);
void select_free_choice(LaneChoice *choice);
/* What a load is to keep. The choice must last until it ends. */
Keep select_keep(LaneChoice *choice, const Period *time);

/* Fills the lanes of an empty selection, which must be freed even if this fails. */
USE_RESULT bool select_lanes(Selection *selection, const Trace *trace, LaneChoice *choice,
                             Error *error);
/* The part of the period that is in memory. */
Window select_window(const Trace *trace, const Period *time);
void select_free(Selection *selection);

/* Adds the types of that kind which the name or number stands for. Event types serve as states and
 * as counters too. Without a name, adds those that are listed by default. */
USE_RESULT bool select_types(Ids *types, const Trace *trace, const char *name, TypeKind kind,
                             Error *error);
