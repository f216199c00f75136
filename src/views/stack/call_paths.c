#include "views/stack/call_paths.h"

#include "base/list.h"
#include "base/spelling.h"

bool call_paths_have_callers(const CallNode *nodes)
{
    for (uint32_t id = 0; id < nodes[CALL_ROOT].after; id++)
        if (nodes[id].site && !nodes[id].sampled)
            return true;
    return false;
}

void call_paths_add_site(Buffer *path, const Trace *trace, const CallNode *node)
{
    Site site = trace->sites.at[node->site];
    if (node->site && !node->sampled)
        buffer_format(path, " (%s:%u)", trace_text(trace, site.file).at, site.line);
}

void call_paths_add_frame(Buffer *path, const Trace *trace, const CallNode *node)
{
    buffer_add(path, trace_text(trace, node->name));
    call_paths_add_site(path, trace, node);
}

bool call_paths_is_spelled(const Trace *trace, const CallNode *node, Text frame)
{
    Buffer site = {0};
    call_paths_add_site(&site, trace, node);
    bool spelled =
        text_ends(frame, buffer_terminated(&site)) &&
        spelling_is(trace_text(trace, node->name), (Text){frame.at, frame.size - site.count});
    buffer_free(&site);
    return spelled;
}

Text call_paths_with_colons(Buffer *frame)
{
    EACH (byte, *frame)
        *byte = *byte == ';' ? ':' : *byte;
    return buffer_text(frame);
}

Text call_paths_spell(const Table *table, uint32_t id, bool exact, Arena *arena)
{
    const CallNode *nodes = call_paths_nodes(table);
    Ids steps = {0};
    Buffer path = {0}, frame = {0};
    for (; id != CALL_ROOT; id = nodes[id].parent)
        *PUSH(steps) = id;
    while (steps.count) {
        frame.count = 0;
        call_paths_add_frame(&frame, table->trace, &nodes[steps.at[--steps.count]]);
        if (exact)
            list_add_spelled(&path, buffer_text(&frame), ';');
        else
            buffer_add(&path, call_paths_with_colons(&frame));
        buffer_string(&path, steps.count ? ";" : "");
    }
    Text kept = text_keep(arena, buffer_text(&path));
    buffer_free(&path);
    buffer_free(&frame);
    free(steps.at);
    return kept;
}
