#include "tests/unit/check.h"

#include <fts.h>
#include <stdio.h>

Trace *must_load(Text text, size_t block_bytes, const RequestText *only, Work *work)
{
    Error error;
    Trace *trace =
        fixture_load(text, (LoadOptions){.limits.block_bytes = block_bytes}, only, work, &error);
    if (!trace)
        fail_msg("%s", error.message);
    return trace;
}

Buffer must_print(Trace *trace, Work *work, const View *view, RequestText request)
{
    Error error;
    Buffer printed = {0};
    if (!fixture_export((Scope){trace, .work = work, .error = &error}, request, view, "csv",
                        &printed))
        fail_msg("%s: %s", view->name, error.message);
    return printed;
}

void assert_same_lines(Buffer *found, Buffer *expected, const char *what)
{
    Text left = buffer_text(found), right = buffer_text(expected);
    for (size_t number = 1; left.size || right.size; number++) {
        Text got = text_cut(&left, '\n'), wanted = text_cut(&right, '\n');
        if (!text_equal(got, wanted))
            fail_msg("%s, line %zu:\n   found %.*s\nexpected %.*s", what, number, WHOLE(got),
                     WHOLE(wanted));
    }
    buffer_free(found);
    buffer_free(expected);
}

void assert_spelled(Buffer *buffer, const char *expected)
{
    assert_string_equal(buffer_terminated(buffer), expected);
    buffer_free(buffer);
}

size_t remove_tree(const char *path)
{
    size_t count = 0;
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; (entry = fts_read(tree));)
        count += entry->fts_info != FTS_D && remove(entry->fts_path) == 0;
    fts_close(tree);
    return count;
}

TrackList all_tracks(const Trace *trace)
{
    TrackList list = {0};
    EACH (lane, trace->lanes) {
        EACH (entry, lane->tracks)
            *PUSH(list) = entry->track;
        EACH (entry, lane->sent)
            *PUSH(list) = entry->track;
    }
    return list;
}
