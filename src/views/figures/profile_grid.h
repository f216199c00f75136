/* The wide form of a profile: a row for each rank or lane, and a column for each name. */
#pragma once

#include "analysis/profile.h"
#include "views/view.h"

/* Makes `table` from a profile and the table that has a row for each of its named entries. The
 * request's filters choose among those rows, or else among the new ones. */
USE_RESULT bool profile_grid_make(Scope *scope, const Profile *profile, Table *entries, Split split,
                                  Table *table);
bool profile_grid_is(const Table *table);
/* A stacked bar for each row. If `whole`, neighbours share a bar so that all rows are shown. */
void profile_grid_draw(Table *table, Picture *picture, bool whole);
