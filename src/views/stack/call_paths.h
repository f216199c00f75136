/* The nodes of a table of calls, and how the paths to them are spelled. */
#pragma once

#include "analysis/calls.h"
#include "views/view.h"

static inline const CallNode *call_paths_nodes(const Table *table)
{
    return table->own;
}

#define CALLERS_NOTE "Callers that are known only at MPI calls have only the time of those calls."

/* Whether the tree has any such. */
bool call_paths_have_callers(const CallNode *nodes);
/* A caller of MPI has its place in its name, so that call sites stay apart in a flame graph. */
void call_paths_add_frame(Buffer *path, const Trace *trace, const CallNode *node);
/* Only what follows the name. */
void call_paths_add_site(Buffer *path, const Trace *trace, const CallNode *node);
/* Whether that is the node's frame, with its name in any spelling. */
bool call_paths_is_spelled(const Trace *trace, const CallNode *node, Text frame);
/* Turns semicolons into colons, since the folded format has no way to escape them. */
Text call_paths_with_colons(Buffer *frame);
/* The frames down to the node, between semicolons. One in a name becomes a colon, unless the path
 * is to be `exact`, for --root. */
Text call_paths_spell(const Table *table, uint32_t id, bool exact, Arena *arena);
