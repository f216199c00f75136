#include "ui/tui/draw.h"

#include "base/utf8.h"
#include "export/paint.h"
#include "export/prose.h"
#include "ui/tui/areas.h"
#include "ui/tui/draw_picture.h"
#include "ui/tui/draw_report.h"
#include "ui/tui/draw_table.h"
#include "ui/tui/help.h"
#include "ui/tui/inspect.h"
#include "ui/tui/refusals.h"
#include "ui/tui/report_pane.h"
#include "ui/tui/shown_run.h"
#include "ui/tui/state.h"
#include "ui/tui/tabs.h"
#include "views/summary/warnings.h"

#define KEY_STYLE ((Style){ACCENT, 0, BOLD})

static void add_chip(Buffer *chips, const char *label, const char *value, bool applies)
{
    if (value)
        buffer_format(chips, "%s%s%s%s", chips->count ? "   " : "", label, value,
                      applies ? "" : " (not here)");
}

static void add_pattern_chip(Buffer *chips, const char *label, const char *pattern, bool applies)
{
    Arena arena = {0};
    add_chip(chips, label, request_shown_pattern(pattern, &arena), applies);
    arena_free(&arena);
}

static void spell_lanes(const Request *shared, Buffer *chips)
{
    const char *ranks = ranks_text(shared->rank);
    add_chip(chips, ranks && strpbrk(ranks, ",-^") ? "ranks " : "rank ", ranks, true);
    add_pattern_chip(chips, "lanes ", shared->lane, true);
}

/* The Overview and the timeline keep to the main part, so a pane that does not has other figures.
 */
static bool exceeds_main_part(Browser *browser)
{
    const Trace *trace = browser->session->trace;
    const View *view = browser_view(browser);
    Window main = trace->cache->main_part;
    return trace->cache->has_main_part && (main.from > trace->start || main.to < trace->end) &&
           !view->report && view->table &&
           !view_can(view, VIEW_LISTS_RECORDS | VIEW_LISTS_PROBLEMS | VIEW_LISTS_FILES |
                               VIEW_COMPARES_RUNS | VIEW_AT_INSTANT);
}

/* The window and the type are never suspended, so they go before the words that say so. `terse`
 * leaves out the text of a condition that does not apply. */
static void spell_selection(Browser *browser, bool terse, Buffer *chips)
{
    const Request *shared = &browser->state.shared,
                  *applied = &browser_pane(browser)->scope.request;
    const Trace *trace = browser->session->trace;
    bool off = browser->state.suspended;
    Request selection = state_selection(browser);
    const Pane *pane = browser_pane(browser);
    if (browser_on_timeline(browser) && !applied->type && pane->pictured && !pane->error.kind)
        add_chip(chips, "", pane->picture.title.at, true);
    if (!shared->type)
        add_chip(chips, "", applied->type, true);
    spell_lanes(&selection, chips);
    selection.time = period_is_given(&selection.time) ? selection.time : *state_time(browser);
    if (period_is_given(&selection.time)) {
        Window window = state_window(browser);
        Time step = (window.to - window.from) / 20, largest = MAX(-window.from, window.to);
        bool named = selection.time.kind != PERIOD_TIMES;
        add_chip(chips, "", named ? selection.time.typed : NULL, true);
        buffer_format(chips, "%s%s..",
                      named          ? " "
                      : chips->count ? "   "
                                     : "",
                      units_instant(window.from, trace->decimals, step, largest).text);
        buffer_string(chips, units_instant(window.to, trace->decimals, step, largest).text);
    } else if (exceeds_main_part(browser)) {
        add_chip(chips, "", "whole run", true);
    }
    add_chip(chips, "marker ", shared->iteration, true);
    add_chip(chips, "type ", shared->type, applied->type);
    if (off) {
        add_chip(chips, "", "filters suspended (F):", true);
        spell_lanes(shared, chips);
    }
    add_pattern_chip(chips, "match ", shared->match, off || applied->match);
    add_pattern_chip(chips, "exclude ", shared->exclude, off || applied->exclude);
    bool applies = off || applied->where;
    add_chip(chips, "where ", shared->where && terse && !applies ? "…" : shared->where, applies);
}

/* Red is for those that may change a figure. */
static Style problems_style(const Trace *trace)
{
    Report serious = {0};
    warnings_report(trace, trace->whole, &serious);
    bool red = trace->partial || serious.lines.count;
    report_free(&serious);
    return red ? (Style){RED, 0, BOLD} : WITH(DIM);
}

static size_t room_beside(const Buffer *chips, size_t left, size_t right)
{
    return right - MIN(right, left + (chips->count ? utf8_width(buffer_text(chips)) + 4 : 1));
}

static void draw_header(Browser *browser)
{
    Canvas *canvas = &browser->canvas;
    const Trace *trace = browser->session->trace;
    Buffer chips = {0}, about = {0}, warning = {0};
    shown_run_describe(browser, &about);
    size_t named = about.count, name = utf8_width(buffer_text(&about));
    buffer_string(&about, trace->order.count ? "   " : "");
    kept_describe(&browser->kept, trace, &about);
    if (trace->problems.total)
        buffer_format(&warning, "%s%s problem%s ", trace->partial ? "PARTIAL  " : "",
                      units_count(trace->problems.total).text,
                      trace->problems.total == 1 ? "" : "s");
    size_t right = canvas->display.width - MIN(canvas->display.width, warning.count),
           x = canvas_text(canvas, 1, 0, SIZE_MAX, TEXT("ranklet"), KEY_STYLE) + 2,
           least = MIN(name, canvas->display.width / 4);
    spell_selection(browser, false, &chips);
    if (room_beside(&chips, x, right) < least) {
        chips.count = 0;
        spell_selection(browser, true, &chips);
    }
    /* The file's name always stays, and the counts after it are whole or gone. */
    size_t room = MAX(room_beside(&chips, x, right), least);
    x = canvas_text(canvas, x, 0, room,
                    room < utf8_width(buffer_text(&about)) ? (Text){about.at, named}
                                                           : buffer_text(&about),
                    PLAIN) +
        3;
    canvas_text(canvas, x, 0, right - MIN(right, x + 1), buffer_text(&chips),
                (Style){MAGENTA, 0, browser->state.suspended ? 0 : BOLD});
    canvas_text(canvas, right, 0, SIZE_MAX, buffer_text(&warning), problems_style(trace));
    buffer_free(&chips);
    buffer_free(&about);
    buffer_free(&warning);
}

static void spell_position(Browser *browser, Buffer *text)
{
    const Pane *pane = browser_focus(browser);
    const Table *table = pane->table;
    const Trace *trace = browser->session->trace;
    if (pane->request.by && strcmp(pane->request.by->text, "auto") != 0)
        buffer_format(text, "by %s   ", pane->request.by->text);
    if (pane_has_row_cursor(pane) && !pane->view->report) {
        buffer_format(text, "%s of ", units_count(table->count ? pane->row + 1 : 0).text);
        buffer_string(text, units_count(table->count).text);
        if (table->count < table->total)
            buffer_format(text, " (of %s)", units_count(table->total).text);
    } else if (pane->view->report && report_pane_has_more(browser)) {
        buffer_string(text, "more below");
    } else if (trace->order.count && !view_can(pane->view, VIEW_COMPARES_RUNS)) {
        buffer_format(text, "%s of ", units_count(pane->scope.selection.lanes.count).text);
        buffer_format(text, "%s lanes", units_count(trace->order.count).text);
    }
}

static void describe(Browser *browser, Buffer *text)
{
    const Pane *pane = browser_pane(browser);
    Text reason = text_of(pane->filter_error.message);
    if (text_starts(reason, "--where, "))
        text_skip_past(&reason, ": ");
    reason = text_cut(&reason, '\n');
    /* The timeline needs the line for its cursor, and the first line tells of its filter. */
    if (pane->filter_error.kind && !browser_on_timeline(browser))
        buffer_format(text, "The filter does not apply here: %.*s", WHOLE(reason));
    else if (pane->view->report)
        report_pane_describe(browser, text);
    else
        inspect_describe(browser, text);
}

static void draw_status(Browser *browser)
{
    Canvas *canvas = &browser->canvas;
    size_t y = canvas->display.height - FOOTER_ROWS, width = canvas->display.width;
    Buffer left = {0}, right = {0};
    spell_position(browser, &right);
    if (!browser->message[0] && !browser->panel.lines.count)
        describe(browser, &left);
    /* That all lanes are shown is the least of what there is to say. */
    const Pane *pane = browser_focus(browser);
    if (!pane_has_row_cursor(pane) && pane->scope.selection.all_lanes && !pane->request.by &&
        utf8_width(buffer_text(&left)) + right.count + 4 > width)
        right.count = 0;
    size_t end = width - MIN(width, utf8_width(buffer_text(&right)) + (right.count > 0));
    canvas_text(canvas, end, y, SIZE_MAX, buffer_text(&right), WITH(DIM));
    canvas_text(canvas, 1, y, end - MIN(end, 3), buffer_text(&left), PLAIN);
    if (browser->message[0]) {
        /* A long message, such as a command to copy, grows upwards. */
        Text message = text_of(browser->message);
        size_t rows = MIN(prose_wrap(canvas, 1, 0, 0, message, PLAIN), y);
        for (size_t row = y + 1 - rows; row <= y; row++)
            canvas_fill(canvas, 0, row, rows > 1 || utf8_width(message) + 2 > end ? width : end,
                        ' ', PLAIN);
        prose_wrap(canvas, 1, y + 1 - rows, y + 1, message,
                   (Style){browser->message_is_error ? RED : 0, 0, BOLD});
    }
    buffer_free(&left);
    buffer_free(&right);
}

static bool hint_applies(Browser *browser, const Action *action)
{
    return refusals_allow(browser, action) &&
           (!action->hint.needs || view_can(browser_pane(browser)->view, action->hint.needs));
}

static void draw_hints(Browser *browser)
{
    static const char LAST_HINT[] = "? help";
    Canvas *canvas = &browser->canvas;
    size_t x = 1, y = canvas->display.height - 1;
    if (browser->panel.lines.count) {
        canvas_format(canvas, x, y, WITH(DIM), "j k scroll   Esc close%s",
                      help_has_more(browser) ? "   ? all keys and panes" : "");
        return;
    }
    for (int priority = 0; priority < HINT_PRIORITIES; priority++) {
        for (const Action *action = browser->actions; action->name; action++) {
            Text hint = text_of(action->hint.text), keys = text_word(&hint);
            if (!keys.size || action->hint.priority != priority || !hint_applies(browser, action) ||
                x + strlen(action->hint.text) + sizeof LAST_HINT + 2 > canvas->display.width)
                continue;
            x = canvas_text(canvas, canvas_text(canvas, x, y, SIZE_MAX, keys, KEY_STYLE), y,
                            SIZE_MAX, hint, WITH(DIM)) +
                2;
        }
    }
    canvas_text(canvas, canvas_text(canvas, x, y, SIZE_MAX, TEXT("?"), KEY_STYLE), y, SIZE_MAX,
                text_of(LAST_HINT + 1), WITH(DIM));
}

static void draw_pane(Browser *browser, Area body)
{
    Canvas *canvas = &browser->canvas;
    Pane *pane = browser_pane(browser);
    PaneAreas areas = areas_of(browser);
    if (pane->error.kind) {
        Text message = text_of(pane->error.message);
        prose_wrap(canvas, 2, body.y + 1, body.y + body.height, text_cut(&message, '\n'),
                   (Style){RED, 0, BOLD});
        return;
    }
    if (pane->view->report) {
        draw_report(browser, pane);
        return;
    }
    if (pane_shows_table(pane)) {
        size_t drawn = draw_table(browser, pane, areas.table, true),
               y = areas.table.y + MIN(drawn + 1, areas.table.height),
               end = areas.table.y + areas.table.height + areas.note_rows;
        EACH (note, pane->table->notes)
            y += prose_wrap(canvas, 1, y, end, *note, WITH(DIM));
    }
    if (areas.caption_rows && pane->pictured)
        paint_caption(canvas, areas.picture.y - 1, &pane->picture);
    if (pane_shows_picture(pane))
        draw_picture(browser, pane, &areas);
}

void draw_frame(Browser *browser)
{
    Canvas *canvas = &browser->canvas;
    canvas_reset(canvas, browser->display);
    Area body = {HEADER_ROWS,
                 canvas->display.height - MIN(canvas->display.height, HEADER_ROWS + FOOTER_ROWS)};
    if (browser->panel.lines.count)
        draw_report_panel(browser);
    else
        draw_pane(browser, body);
    draw_header(browser);
    tabs_draw(browser);
    if (body.height)
        draw_status(browser);
    if (browser->question)
        prompt_draw(&browser->prompt, canvas);
    else
        draw_hints(browser);
    screen_show(browser->screen, canvas, true);
}

void draw_anew(Browser *browser, int unused)
{
    (void)unused;
    screen_redraw(browser->screen);
}
