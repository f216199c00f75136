/* What the table of calls and its flame graph share. */
#pragma once

#include "analysis/calls.h"
#include "views/view.h"

static inline const CallNode *calls_nodes(const Table *table)
{
    return table->own;
}

void calls_add_frame(Buffer *path, const Trace *trace, const CallNode *node);
/* The frames down to the node, between semicolons. One in a name becomes a colon, unless the path
 * is to be `exact`, for --root. */
Text calls_path(const Table *table, uint32_t id, bool exact, Arena *arena);

bool flame_draw(Scope *scope, Table *table, Picture *picture);
void flame_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                   Inspection *inspection);
