/* The files that a format has beside the one that the user names, such as Paraver's .pcf. */
#pragma once

#include "base/output.h"
#include "parsers/format.h"

/* The file and its companions, which last as long as the arena. Returns how many. A pipe or a
 * device has no companions. `writer` and `path` may be NULL. */
size_t companions_list(const Writer *writer, const char *path, Arena *arena,
                       const char *paths[MOST_OUTPUTS]);
/* Whether the content has to be written: it is not empty, and is not there already. */
bool companion_is_needed(const char *companion, Text content);
/* Fails if writing it would change the labels of any trace but the one at `path`. */
USE_RESULT bool companion_check(const Writer *writer, const char *path, const char *companion,
                                Error *error);
