#include "tests/unit/fixture.h"

#include "index/index_file.h"
#include "trace/derive.h"
#include "views/prepare.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

MemoryFile memory_file(Text contents)
{
    MemoryFile made = {memfd_create("fixture", 0)};
    if (write(made.file, contents.at, contents.size) != (ssize_t)contents.size)
        abort();
    snprintf(made.path, sizeof made.path, "/proc/self/fd/%d", made.file);
    return made;
}

Buffer fixture_read(const char *path)
{
    Buffer all = {0};
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        abort();
    }
    for (int byte; (byte = getc(file)) != EOF;)
        buffer_byte(&all, (char)byte);
    fclose(file);
    return all;
}

static Trace *load_path(const char *path, LoadOptions options, const RequestText *only, Work *work,
                        Error *error)
{
    Paths paths = {&path, 1, 1};
    if (!only)
        return load_trace(&paths, &options, work, error);
    LaneChoice choice;
    Arena arena = {0};
    Request kept;
    bool valid = request_parse(&kept, only, &arena, error);
    valid &= select_choose_lanes(&choice, kept.rank, kept.lane, error);
    Keep keep = select_keep(&choice, &kept.time);
    options.keep = &keep;

    Trace *trace = valid ? load_trace(&paths, &options, work, error) : NULL;
    select_free_choice(&choice);
    arena_free(&arena);
    return trace;
}

Trace *fixture_load(Text text, LoadOptions options, const RequestText *only, Work *work,
                    Error *error)
{
    MemoryFile files[3];
    size_t count = 0;
    do
        files[count++] = memory_file(text_cut(&text, '\f'));
    while (text.size && count < COUNT(files));
    options.pcf = count > 1 ? files[1].path : NULL;
    options.row = count > 2 ? files[2].path : NULL;
    Trace *trace = load_path(files[0].path, options, only, work, error);
    while (count)
        close(files[--count].file);
    return trace;
}

Buffer fixture_index(Trace *trace, Work *work)
{
    Output output = OUTPUT_TO_MEMORY;
    prepare_views(trace, work);
    /* A fixture's files are closed by now, and others may take their paths. */
    EACH (file, trace->files)
        *file = "fixture";
    trace->watched.count = 0;
    index_file_write(trace, &(Provenance){TEXT("")}, &output, work);
    trace_free(trace);
    return output.pending;
}

Trace *fixture_open_index(Text bytes, size_t checked_whole, Work *work, Error *error)
{
    MemoryFile file = memory_file(bytes);
    fchmod(file.file, S_IRUSR);
    Trace *trace = index_file_open(file.path, &(Provenance){TEXT("")}, checked_whole, work, error);
    close(file.file);
    return trace;
}

static void collect(Output *output, Buffer *into)
{
    buffer_add(into, buffer_text(&output->pending));
    output_close(output);
}

bool fixture_export(Scope scope, RequestText request, const View *view, const char *format,
                    Buffer *into)
{
    Arena arena = {0};
    Output output = OUTPUT_TO_MEMORY;
    Export export = {view, &scope, NULL, {.width = 80, .height = 24}, .output = &output};
    bool done = request_parse(&scope.request, &request, &arena, scope.error) &&
                scope_open(&scope) && (!view->table || (export.table = view_table(view, &scope))) &&
                export_named(format)->write(&export);
    collect(&output, into);
    table_free(export.table);
    scope_close(&scope);
    arena_free(&arena);
    return done;
}

bool fixture_write(Scope scope, RequestText request, const Writer *writer, Buffer *into)
{
    Arena arena = {0};
    Output outputs[MOST_OUTPUTS] = {OUTPUT_TO_MEMORY, OUTPUT_TO_MEMORY, OUTPUT_TO_MEMORY};
    Ids needed = writer->needs ? writer->needs(scope.trace) : (Ids){0};
    bool ready = request_parse(&scope.request, &request, &arena, scope.error) &&
                 scope_open(&scope) && scope.trace->lanes.count &&
                 derive_tracks(scope.trace, needed.at, needed.count, scope.work, scope.error);
    if (ready)
        writer->write(&(WriteRequest){scope.trace, &scope.selection, NO_TYPE, scope.work, true, 6},
                      outputs);
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        collect(&outputs[i], into);
    free(needed.at);
    scope_close(&scope);
    arena_free(&arena);
    return ready;
}
