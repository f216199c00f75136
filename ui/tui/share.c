/* Taking things out of the browser: files, rows and commands. */
#include "base/utf8.h"
#include "ui/cli/companions.h"
#include "ui/tui/handlers.h"

#include <sys/stat.h>

/* The request that gives what the pane shows, in that format. */
static Request exported_request(Browser *browser, const char *format)
{
    Request request = browser_focus(browser)->scope.request;
    if (format && strcmp(format, "text") != 0)
        request.picture = NULL;
    if (!format || !writer_named(format))
        return request;
    Request cut = request_lanes(&request);
    cut.time = browser->marked && on_timeline(browser) ? state_marked(browser) : request.time;
    return cut;
}

typedef struct {
    const char *path;
    Medium medium;
    Error error;
    uint64_t rows;
    bool saved;
    char remark[REMARK_BYTES];
} Saving;

static void save_pane(Browser *browser, void *context)
{
    Saving *saving = context;
    Request request = exported_request(browser, medium_name(saving->medium));
    Scope scope = session_scope(browser->session, &request, &saving->error);
    const View *view = browser_focus(browser)->view;
    Export export = {
        .view = saving->medium.format == export_named("folded") ? views_for_folded(view) : view,
        .scope = &scope,
        .look = save_look(browser->session->options, false)};
    export.look.colours = 0;
    saving->saved = scope_open(&scope) &&
                    (saving->medium.writer || !view->table ||
                     (export.table = view_table(export.view, &scope))) &&
                    save(browser->session, &export, saving->medium, saving->path);
    memcpy(saving->remark, export.remark, sizeof export.remark);
    saving->rows = export.table ? export.table->count : 0;
    table_free(export.table);
    scope_close(&scope);
}

static bool is_in_the_way(Browser *browser, Medium medium, const char *path)
{
    Arena arena = {0};
    const char *paths[MOST_OUTPUTS];
    bool exists = false;
    for (size_t i = companions_list(medium.writer, path, &arena, paths); i--;) {
        struct stat status;
        if (stat(paths[i], &status) == 0 && S_ISREG(status.st_mode) &&
            session_protect(browser->session, paths[i], &(Error){0})) {
            say(browser, "%s exists.", paths[i]);
            exists = true;
        }
    }
    arena_free(&arena);
    return exists;
}

bool export_to(Browser *browser, const char *path, bool replace)
{
    const char *home = getenv("HOME");
    if (home && strncmp(path, "~/", 2) == 0)
        path = intern(browser, "%s%s", home, path + 1);
    /* The timeline has no rows, so its JSON is Chrome's. */
    Saving saving = {
        .path = path,
        .medium = medium_choose(NULL, path, view_can(browser_focus(browser)->view, VIEW_TIMELINE))};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        complain(browser, "The browser is using standard output; give the name of a file.");
        return true;
    }
    if (!replace && is_in_the_way(browser, saving.medium, path))
        return false;
    job_run(browser, JOB_WRITING, "Writing", save_pane, &saving);
    browser->export_format = saving.saved ? medium_name(saving.medium) : NULL;
    browser->export_view = browser_focus(browser)->view;
    bool has_rows =
        saving.rows && saving.medium.format != export_named("svg") && !browser->export_view->report;
    if (!saving.saved)
        complain(browser, saving.error.kind == ERROR_STOPPED ? "Stopped; nothing was written."
                                                             : saving.error.message);
    else if (saving.remark[0])
        say(browser, "Wrote %s. %s.", path, saving.remark);
    else if (has_rows)
        say(browser, "Wrote %s row%s to %s.", units_count(saving.rows).text,
            saving.rows == 1 ? "" : "s", path);
    else
        say(browser, "Wrote %s as %s.", path, medium_name(saving.medium));
    return true;
}

void copy_row(Browser *browser, int unused)
{
    (void)unused;
    const Pane *pane = browser_focus(browser);
    Buffer text = {0};
    Row row;
    if (pane->view->report && pane->table)
        buffer_add(&text, pane->view->report(pane->table)->lines.at[pane->row].text);
    else if (pane_shows_table(pane) && pane_row(pane, pane->row, NULL, &row))
        export_row(pane->table, row.cells, &text);
    else
        describe_cursor(browser, &text);
    Buffer safe = {0};
    for (Text rest = buffer_text(&text); rest.size;) {
        buffer_string(&safe, rest.at == text.at ? "" : "\t");
        utf8_add_harmless(&safe, text_cut(&rest, '\t'));
    }
    screen_send_clipboard(browser->screen, buffer_text(&safe));
    say(browser, "Sent to the clipboard.");
    buffer_free(&safe);
    buffer_free(&text);
}

/* After an export, it is the command for that same format. */
void copy_command(Browser *browser, int unused)
{
    (void)unused;
    const View *view = browser_focus(browser)->view;
    Options options = *browser->session->options;
    options.format =
        browser->export_view == view && !text_is(text_of(browser->export_format), "text")
            ? browser->export_format
            : NULL;
    Request request = exported_request(browser, options.format);
    /* Only a comparison takes the second run. */
    options.files.count -= browser->session->other && !view_can(view, VIEW_COMPARES_RUNS);
    Buffer command = {0};
    Arena arena = {0};
    RequestText text = request_spell(&request, browser->session->trace, &arena);
    options_spell(&options, view, &text, &command);
    arena_free(&arena);
    screen_send_clipboard(browser->screen, buffer_text(&command));
    say(browser, "%s", buffer_terminated(&command));
    buffer_free(&command);
}

void show_help(Browser *browser, int unused)
{
    (void)unused;
    for (const Action *action = ACTIONS; action->name; action++) {
        if (action->section)
            report_add(&browser->panel, LINE_HEADING, "", "%s", action->section);
        report_add(&browser->panel, LINE_FACT, action->keys, "%s", action->help);
    }
    report_add(&browser->panel, LINE_HEADING, "", "Panes");
    EACH (tab, browser->tabs)
        report_add(&browser->panel, LINE_FACT, intern(browser, ":%s", VIEWS[*tab]->name), "%s",
                   VIEWS[*tab]->purpose);
}
