#include "ui/cli/save.h"

#include "analysis/main_part.h"
#include "trace/derive.h"
#include "ui/cli/companions.h"
#include "ui/shutdown.h"
#include "views/elision.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PRINTED_WIDTH = 120, PRINTED_ROWS = 64, NARROWEST = 20, LARGEST = 4096, MOST_DECIMALS = 18 };

static int colours_of(Text kind)
{
    Text claim = text_of(getenv("COLORTERM"));
    /* GNU screen hands on the claim of the terminal around it, and cannot keep it. */
    bool screen = text_starts(kind, "screen") && !getenv("TMUX");
    if (!screen &&
        (text_is(claim, "truecolor") || text_is(claim, "24bit") || text_find(kind, "-direct")))
        return TRUE_COLOURS;
    return text_find(kind, "256") || claim.size ? 256 : 8;
}

/* Some terminals set this to their ink and paper, as in "0;15". */
static bool is_said_to_be_light(void)
{
    Text colours = text_of(getenv("COLORFGBG"));
    return text_ends(colours, ";15") || text_ends(colours, ";7");
}

/* 0 if the option is not given. */
static size_t size_of(const char *option, size_t least, size_t most)
{
    uint64_t size;
    return option && number_unsigned(text_of(option), &size) ? CLAMP(size, least, most) : 0;
}

Display save_display(const Options *options, bool terminal)
{
    Display display = {.ascii = options->ascii, .width = PRINTED_WIDTH, .height = PRINTED_ROWS};
    struct winsize size;
    if (terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
        display.width = size.ws_col;
    if (options->width)
        display.width = size_of(options->width, NARROWEST, LARGEST);
    if (options->height)
        display.height = size_of(options->height, 1, LARGEST);
    Text wish = text_of(options->color), kind = text_of(getenv("TERM"));
    bool able = terminal && !text_of(getenv("NO_COLOR")).size && !text_is(kind, "dumb");
    if (text_is(wish, "always") || (able && !text_is(wish, "never")))
        display.colours = terminal ? colours_of(kind) : 256;
    display.light = terminal && is_said_to_be_light();
    return display;
}

static bool choose_type(Scope *scope, WriteRequest *request)
{
    static const TypeKind KINDS[] = {KIND_STATE, KIND_COUNTER, KIND_MESSAGE};
    Ids types = {0};
    bool found = !scope->request.type;
    for (size_t i = 0; i < COUNT(KINDS) && !found; i++)
        found = select_types(&types, scope->trace, scope->request.type, KINDS[i],
                             i ? &(Error){0} : scope->error);
    request->type = types.count ? types.at[0] : NO_TYPE;
    found = found && derive_tracks(scope->trace, types.at, types.count, scope->work, scope->error);
    free(types.at);
    return found;
}

static bool write_trace(const Options *options, Scope *scope, const Writer *writer, Output *outputs,
                        bool alone)
{
    const Trace *trace = scope->trace;
    const Request *asked = &scope->request;
    uint64_t decimals = 6;
    if (!trace->lanes.count)
        return FAIL(scope->error, ERROR_USAGE,
                    "a %s log has no timeline to convert; export its trials as csv or json",
                    trace->format);
    if (!scope_count(scope, "decimals", options->decimals, &decimals))
        return false;
    WriteRequest request = {.trace = trace,
                            .selection = &scope->selection,
                            .work = scope->work,
                            .alone = alone,
                            .extra_fields = options->extra_fields,
                            .decimals = (int)MIN(decimals, MOST_DECIMALS),
                            .source_root =
                                asked->srcdir ? text_of(asked->srcdir) : trace->source_root};
    Ids needed = writer->needs ? writer->needs(trace) : (Ids){0};
    bool ready = choose_type(scope, &request) &&
                 (!main_part_is_special(trace) ||
                  main_part_of(trace, scope->work, &request.main_part, scope->error)) &&
                 derive_tracks(trace, needed.at, needed.count, scope->work, scope->error);
    request.elided = elision_names(scope);
    if (ready)
        writer->write(&request, outputs);
    free(request.elided.at);
    free(needed.at);
    return ready;
}

/* A companion is first written to memory, since what may be done with it depends on its content. */
static bool open_companion(const Writer *writer, const char *const *paths, size_t index,
                           Output *output, Scope *scope)
{
    Buffer content = output->pending;
    if (!companion_is_needed(paths[index], buffer_text(&content)))
        return true;
    if (!companion_check(writer, paths[0], paths[index], scope->error))
        return false;
    bool opened = output_open(output, paths[index], scope->work, scope->error);
    output->pending = content;
    return opened;
}

/* It may well be the right one, as when a trace is unpacked through a pipe. */
static void remark_on_leftovers(Export *export, const char *const *paths, size_t count,
                                const Output *outputs)
{
    for (size_t i = count - 1; i > 0; i--)
        if (!outputs[i].pending.count && path_identify(paths[i], &(FileId){0}))
            snprintf(export->remark, sizeof export->remark,
                     "%s was there before and is left as it is; %s will be read with it", paths[i],
                     paths[0]);
}

bool save_result(const Session *session, Export *export, FileFormat format, const char *path)
{
    const Options *options = session->options;
    Scope *scope = export->scope;
    Error *error = scope->error;
    Arena arena = {0};
    const char *paths[MOST_OUTPUTS];
    Output outputs[MOST_OUTPUTS] = {OUTPUT_TO_MEMORY, OUTPUT_TO_MEMORY, OUTPUT_TO_MEMORY};
    size_t count = companions_list(format.writer, path, &arena, paths);
    shutdown_watch(outputs, count);
    export->output = outputs;
    export->svg = (SvgRequest){size_of(options->width, NARROWEST, LARGEST),
                               size_of(options->height, 1, LARGEST), options->title};
    bool saved = true;
    for (size_t i = 0; i < count; i++)
        saved = saved && session_protect(session, paths[i], error);
    saved = saved && file_format_check_path(format, path, error) &&
            output_open(outputs, path, scope->work, error) &&
            (format.writer ? write_trace(options, scope, format.writer, outputs, count == 1)
                           : format.exporter->write(export));
    remark_on_leftovers(export, paths, count, outputs);
    /* None takes its name until all are on the disk. */
    for (size_t i = 0; i < count; i++)
        saved = saved && work_finished(scope->work, error) &&
                (!i || open_companion(format.writer, paths, i, &outputs[i], scope)) &&
                output_flush(&outputs[i], error);
    for (size_t i = MOST_OUTPUTS; i--;) {
        saved = saved && output_commit(&outputs[i], error);
        output_close(&outputs[i]);
    }
    shutdown_watch(NULL, 0);
    export->output = NULL;
    arena_free(&arena);
    return saved;
}
