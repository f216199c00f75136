#include "ui/tui/share.h"

#include "base/utf8.h"
#include "export/rows.h"
#include "ui/cli/companions.h"
#include "ui/cli/reproduce.h"
#include "ui/cli/save.h"
#include "ui/tui/inspect.h"
#include "ui/tui/job.h"
#include "ui/tui/state.h"
#include "views/runs.h"

#include <sys/stat.h>

/* The timeline has no rows, so for a table it stands for the states in view. */
static const View *exported_view(Browser *browser, const char *format)
{
    const View *view = browser_focus(browser)->view;
    const ExportFormat *exporter = format ? export_named(format) : NULL;
    if (exporter == export_named("folded"))
        return views_for_folded(view);
    bool rows = exporter && exporter != export_named("text") && exporter != export_named("svg");
    return rows && !view->table ? views_listing(KIND_STATE) : view;
}

/* The request that gives what the pane shows, or the marked range of that, in that format. */
static Request exported_request(Browser *browser, const char *format)
{
    const Pane *pane = browser_focus(browser);
    Request request = pane->scope.request;
    if (browser->marked && browser_on_timeline(browser))
        request.time = state_marked(browser);
    if (format && strcmp(format, "text") != 0)
        request.picture = NULL;
    bool cuts = format && writer_named(format);
    if (!cuts && (pane->view->table || exported_view(browser, format) == pane->view))
        return request;
    Request selection = request_lanes(&request);
    selection.time = request.time;
    selection.iteration = request.iteration;
    if (cuts)
        return selection;
    selection.type = request.type;
    selection.match = request.match;
    selection.exclude = request.exclude;
    selection.where = request.where;
    return selection;
}

const char *share_formats(Browser *browser, Arena *arena)
{
    const Pane *pane = browser_focus(browser);
    const View *view = pane->view;
    bool folds = view->folded_as || (pane->table && row_column(pane->table, HOLDS_CALL_PATH) >= 0 &&
                                     row_column(pane->table, HOLDS_WEIGHT) >= 0);
    return text_format(arena, "NAME%s%s%s%s",
                       !view->table   ? ".svg .txt .csv"
                       : view->report ? ".txt .md .json .csv"
                                      : ".csv .tsv .json .md .txt",
                       view->table && view_has_picture(view, pane->table) ? " .svg" : "",
                       folds ? " .folded" : "",
                       !trace_has_states(browser->session->trace) ? "" : ", or cut to .prv .paje")
        .at;
}

typedef struct {
    const char *path;
    FileFormat format;
    Error error;
    uint64_t rows;
    bool saved;
    char remark[REMARK_BYTES];
} Saving;

static void save_pane(Browser *browser, void *context)
{
    Saving *saving = context;
    Request request = exported_request(browser, file_format_name(saving->format));
    Scope scope = session_scope(browser->session, &request, &saving->error);
    const View *view = exported_view(browser, file_format_name(saving->format));
    Export export = {
        .view = view, .scope = &scope, .display = save_display(browser->session->options, false)};
    export.display.colours = 0;
    scope.picture_only = export_is_picture(saving->format.exporter, &request);
    saving->saved = scope_open(&scope) &&
                    (saving->format.writer || !view->table ||
                     (export.table = view_table(export.view, &scope))) &&
                    save_result(browser->session, &export, saving->format, saving->path);
    memcpy(saving->remark, export.remark, sizeof export.remark);
    saving->rows = export.table ? export.table->count : 0;
    table_free(export.table);
    scope_close(&scope);
}

static bool is_in_the_way(Browser *browser, FileFormat format, const char *path)
{
    Arena arena = {0};
    const char *paths[MOST_OUTPUTS];
    bool exists = false;
    for (size_t i = companions_list(format.writer, path, &arena, paths); i--;) {
        struct stat status;
        if (stat(paths[i], &status) == 0 && S_ISREG(status.st_mode) &&
            session_protect(browser->session, paths[i], &(Error){0})) {
            browser_say(browser, "%s exists.", paths[i]);
            exists = true;
        }
    }
    arena_free(&arena);
    return exists;
}

bool share_export(Browser *browser, const char *path, bool replace)
{
    const char *home = getenv("HOME");
    if (home && strncmp(path, "~/", 2) == 0)
        path = browser_intern(browser, "%s%s", home, path + 1);
    /* The timeline has no rows, so its JSON is Chrome's. */
    Saving saving = {.path = path,
                     .format = file_format_choose(
                         NULL, path, view_can(browser_focus(browser)->view, VIEW_TIMELINE))};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        browser_complain(browser, "The browser is using standard output; give the name of a file.");
        return true;
    }
    if (!replace && is_in_the_way(browser, saving.format, path))
        return false;
    job_run(browser, JOB_WRITING, "Writing", save_pane, &saving);
    browser->export_format = saving.saved ? file_format_name(saving.format) : NULL;
    browser->export_view = browser_focus(browser)->view;
    bool has_rows = saving.rows && saving.format.exporter != export_named("svg") &&
                    !browser->export_view->report;
    if (!saving.saved)
        browser_complain(browser, saving.error.kind == ERROR_STOPPED
                                      ? "Stopped; nothing was written."
                                      : saving.error.message);
    else if (saving.remark[0])
        browser_say(browser, "Wrote %s. %s.", path, saving.remark);
    else if (has_rows)
        browser_say(browser, "Wrote %s row%s to %s.", units_count(saving.rows).text,
                    saving.rows == 1 ? "" : "s", path);
    else
        browser_say(browser, "Wrote %s as %s.", path, file_format_name(saving.format));
    return true;
}

void share_row(Browser *browser, int unused)
{
    (void)unused;
    const Pane *pane = browser_focus(browser);
    Buffer text = {0};
    Row row;
    if (pane->view->report && pane->table)
        buffer_add(&text, pane->view->report(pane->table)->lines.at[pane->row].text);
    else if (pane_shows_table(pane) && pane_row(pane, pane->row, NULL, &row))
        rows_add_tabbed(pane->table, row.cells, &text);
    else
        inspect_describe(browser, &text);
    Buffer safe = {0};
    for (Text rest = buffer_text(&text); rest.size;) {
        buffer_string(&safe, rest.at == text.at ? "" : "\t");
        utf8_add_harmless(&safe, text_cut(&rest, '\t'));
    }
    screen_send_clipboard(browser->screen, buffer_text(&safe));
    browser_say(browser, "Sent to the clipboard.");
    buffer_free(&safe);
    buffer_free(&text);
}

/* After an export, it is the command for that same format. */
void share_command(Browser *browser, int unused)
{
    (void)unused;
    const View *view = browser_focus(browser)->view;
    Options options = *browser->session->options;
    options.format =
        browser->export_view == view && !text_is(text_of(browser->export_format), "text")
            ? browser->export_format
            : NULL;
    Request request = exported_request(browser, options.format);
    const Session *session = browser->session;
    if (session->runs.count && view_can(view, VIEW_COMPARES_RUNS))
        request.time = runs_period(request.time, session->trace, session->runs.at[0]);
    else if (session->runs.count)
        options.files = (Paths){options.files.at + browser->state.run, 1, 1};
    Buffer command = {0};
    Arena arena = {0};
    RequestText text = request_spell(&request, browser->session->trace, &arena);
    reproduce_command(&options, view->table ? view : exported_view(browser, options.format), &text,
                      &command);
    arena_free(&arena);
    screen_send_clipboard(browser->screen, buffer_text(&command));
    browser_say(browser, "%s", buffer_terminated(&command));
    buffer_free(&command);
}
