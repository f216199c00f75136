/* From what the user types to the lanes, window and types that it stands for. */
#pragma once

#include "base/pattern.h"
#include "trace/trace.h"

typedef struct {
    uint64_t first, last, step;
    bool excluded;
} RankRange;

typedef struct {
    ARRAY(RankRange) ranges;
    bool only_excludes;
    Pattern *pattern;
} LaneChoice;

/* Either may be NULL. The choice must be freed even if this fails. */
USE_RESULT bool select_parse_lanes(LaneChoice *choice, const char *ranks, const char *lanes,
                                   Error *error);
bool select_wants(void *choice, int32_t rank, Text name);
void select_free_choice(LaneChoice *choice);
/* Fills the times of `keep`. */
USE_RESULT bool select_parse_time(Keep *keep, const char *time, Error *error);

/* Any of the three may be NULL. The selection must be freed even if this fails. */
USE_RESULT bool select_from(Selection *selection, const Trace *trace, const char *ranks,
                            const char *lanes, const char *time, Error *error);
void select_free(Selection *selection);

/* Adds the types of that kind which the name or number stands for. Event types serve as states and
 * as counters too. Without a name, adds those that are listed by default. */
USE_RESULT bool select_types(Ids *types, const Trace *trace, const char *name, TypeKind kind,
                             Error *error);

/* Such as "0-3,8". Sorts the ranks. */
void select_spell_ranks(Buffer *buffer, Ids *ranks);
