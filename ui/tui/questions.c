#include "ui/tui/questions.h"

#include "analysis/formula.h"
#include "trace/symbol.h"
#include "ui/tui/refresh.h"
#include "ui/tui/refusals.h"
#include "ui/tui/search.h"
#include "ui/tui/share.h"
#include "ui/tui/state.h"
#include "ui/tui/window.h"

/* A whole name, as Tab completes it, stands for itself even if it reads as a pattern or an
 * expression. */
static const char *as_meant(Browser *browser, const char *text)
{
    bool special = text && strpbrk(text, "\\^$[]|()?*+{}<>=~!");
    return special && symbol_is_known(browser->session->trace, text_of(text))
               ? request_pattern_for(text_of(text), &browser->arena)
               : text;
}

static bool is_rank_list(const char *text)
{
    return *text && strspn(text, "0123456789,-:^ ") == strlen(text) && strcmp(text, "^") != 0;
}

/* A label as the screen shows it, such as "rank 4" or "ranks 1,8", stands for those ranks. */
static const char *without_noun(const char *text)
{
    Text rest = text_of(text);
    return (text_take(&rest, "rank ") || text_take(&rest, "ranks ")) && is_rank_list(rest.at)
               ? rest.at
               : text;
}

/* A pattern for the thread that the timeline labels so, or NULL. */
static const char *thread_labelled(Browser *browser, const char *text)
{
    const Trace *trace = browser->session->trace;
    const char *pattern = NULL;
    Arena arena = {0};
    for (LaneId lane = 0;
         text_starts(text_of(text), "rank ") && !pattern && lane < trace->lanes.count; lane++)
        if (text_is(lane_thread_title(trace, lane, &arena), text))
            pattern =
                request_pattern_for(trace_text(trace, trace->lanes.at[lane].name), &browser->arena);
    arena_free(&arena);
    return pattern;
}

static void answer_ranks(Browser *browser, const char *text, Error *complaint)
{
    const Trace *trace = browser->session->trace;
    text = trace->ranks ? without_noun(text) : text;
    bool ranks = text && trace->ranks && is_rank_list(text);
    const char *thread = thread_labelled(browser, text);
    Request typed = {.lane = ranks ? NULL : thread ? thread : as_meant(browser, text)};
    if (ranks && !ranks_parse(&typed.rank, text, &browser->arena, complaint))
        return;
    Scope scope = session_scope(browser->session, &typed, complaint);
    request_confine(&scope.request, &browser->session->kept);
    if (scope_open(&scope)) {
        browser->state.shared.rank = typed.rank;
        browser->state.shared.lane = typed.lane;
        browser->state.suspended = false;
    }
    scope_close(&scope);
}

static void offer_columns(Browser *browser)
{
    const Table *table = browser_pane(browser)->table;
    for (size_t i = 0; table && i < table->width; i++)
        prompt_offer(&browser->prompt, column_title(&table->columns[i]), TEXT(""));
}

/* The example fits the pane's columns. */
static void hint_at_filter(Browser *browser)
{
    const Table *table = browser_pane(browser)->table;
    Prompt *prompt = &browser->prompt;
    if (!table || table_column(table, "duration_ns") >= 0)
        return;
    const char *example = NULL;
    for (size_t i = 0; !example && i < table->width; i++) {
        Unit unit = table->columns[i].unit;
        const char *limit = unit == UNIT_SPAN    ? "2ms"
                            : unit == UNIT_SHARE ? "5%"
                            : unit == UNIT_COUNT ? "100"
                                                 : NULL;
        if (limit)
            example = text_format(&prompt->arena, " such as %.*s > %s",
                                  WHOLE(column_title(&table->columns[i])), limit)
                          .at;
    }
    prompt->hint = text_format(&prompt->arena, "%san expression%s",
                               table_flagged(table, COLUMN_SUBJECT) ? "a name, !name, or " : "",
                               example && !browser_view(browser)->report ? example : "")
                       .at;
}

static void offer_names(Browser *browser)
{
    offer_columns(browser);
    const Table *table = browser_pane(browser)->table;
    for (size_t i = 0; table && i < browser_pane(browser)->ids.count * table->width; i++) {
        Name name = table->columns[i % table->width].flags & COLUMN_SUBJECT
                        ? cell_as_name(browser_pane(browser)->cells.at[i])
                        : NO_NAME;
        bool known = !name || table->trace != browser->session->trace;
        EACH (choice, browser->prompt.choices)
            known |= text_equal(choice->text, symbol_label(table->trace, name));
        if (!known)
            prompt_offer(&browser->prompt, symbol_label(table->trace, name), TEXT(""));
    }
}

static void offer_filter(Browser *browser)
{
    hint_at_filter(browser);
    offer_names(browser);
}

static void answer_filter(Browser *browser, const char *text, Error *complaint)
{
    Request *shared = &browser->state.shared;
    const Table *table = browser_pane(browser)->table;
    text = as_meant(browser, text);
    if (text && text[0] == '!')
        text = browser_intern(browser, "!%s", as_meant(browser, text + 1));
    bool expression =
        text && expression_is_meant(text_of(text), table ? &table->vocabulary : &(Vocabulary){0});
    bool negated = text && !expression && text[0] == '!';
    Pattern *pattern = text && !expression ? pattern_new(text_of(text + negated), complaint) : NULL;
    pattern_free(pattern);
    if (complaint->kind) {
        complaint->position += negated;
        return;
    }
    shared->where = expression ? text : NULL;
    shared->match = pattern && !negated ? text : NULL;
    shared->exclude = negated && text[1] ? text + 1 : NULL;
    browser->state.suspended = false;
}

static void answer_search(Browser *browser, const char *text, Error *complaint)
{
    browser->search = text ? as_meant(browser, text) : browser->search;
    if (text && refresh_panes(browser, browser_is_typing(browser)))
        search_from(browser, false, complaint);
}

#define DEFAULT_CHOICE "(default)"

static void offer_types_of(Browser *browser, TypeKind kind, const char *remark)
{
    const Trace *trace = browser->session->trace;
    if (kind == KIND_STATE && browser->phased_title)
        prompt_offer(&browser->prompt, text_of(browser->phased_title), text_of(remark));
    EACH (type, trace->types)
        if (type->kind == kind && type->used && type->name && !type->on_request)
            prompt_offer(&browser->prompt, trace_text(trace, type->name),
                         type->number < 0 ? text_of(remark)
                                          : text_format(&browser->prompt.arena, "%s %ld", remark,
                                                        (long)type->number));
}

static void offer_types(Browser *browser)
{
    static const char *const REMARKS[] = {"states", "events", "counter", "messages"};
    TypeKind kind = browser_pane(browser)->view->kind;
    kind = kind == KIND_CONTAINER ? KIND_STATE : kind;
    prompt_offer(&browser->prompt, TEXT(DEFAULT_CHOICE), TEXT("what the file records"));
    offer_types_of(browser, kind, REMARKS[kind]);
    if (kind == KIND_STATE)
        offer_types_of(browser, KIND_EVENT, "as states, from events");
}

static void answer_type(Browser *browser, const char *text, Error *complaint)
{
    TypeKind kind = browser_pane(browser)->view->kind;
    Ids types = {0};
    text = text_is(text_of(text), DEFAULT_CHOICE) ? NULL : text;
    bool phased =
        kind == KIND_STATE && text && text_is_folded(text_of(browser->phased_title), text);
    if (phased || kind == KIND_COUNTER ||
        select_types(&types, browser->session->trace, text,
                     kind == KIND_CONTAINER ? KIND_STATE : kind, complaint))
        browser->state.shared.type = text;
    free(types.at);
}

static void offer_panes(Browser *browser, bool numbered)
{
    EACH (tab, browser->tabs)
        if ((views_digit(VIEWS[*tab]) != 0) == numbered)
            prompt_offer(&browser->prompt, text_of(VIEWS[*tab]->name),
                         text_of(VIEWS[*tab]->purpose));
}

static void offer_more_panes(Browser *browser)
{
    offer_panes(browser, false);
    offer_panes(browser, true);
}

static void offer_commands(Browser *browser)
{
    offer_panes(browser, true);
    offer_panes(browser, false);
    for (const Action *action = browser->actions; action->name; action++)
        if (refusals_allow(browser, action))
            prompt_offer(&browser->prompt, text_of(action->name), text_of(action->help));
        else
            prompt_know(&browser->prompt, text_of(action->name));
    prompt_offer(&browser->prompt, TEXT("q"), TEXT("quit"));
    for (const View *const *view = VIEWS; *view; view++)
        if ((*view)->has && !(*view)->has(browser->session->trace))
            prompt_know(&browser->prompt, text_of((*view)->name));
}

/* NULL unless the option of that name belongs to a request. */
static const Option *find_option(Text name)
{
    const Option *option = OPTIONS;
    while (option->name && (option->offset >= sizeof(RequestText) || !text_is(name, option->name)))
        option++;
    return option->name ? option : NULL;
}

/* Such as ":sort -duration", as on the command line. Without a value, it is taken back. */
static void set_option(Browser *browser, const Option *option, Text value, Error *complaint)
{
    Request *request =
        option->group == GROUP_SELECT ? &browser->state.shared : browser_own(browser);
    RequestText text = request_spell(request, browser->session->trace, &browser->arena);
    const char **slot = option_request_slot(&text, option);
    *slot = option->argument ? browser_intern(browser, "%.*s", WHOLE(value)) : *slot ? NULL : "";
    Request changed;
    if (!request_parse(&changed, &text, &browser->arena, complaint) ||
        !window_find(browser, &changed, complaint))
        return;
    state_remember(browser);
    *request = changed;
}

static void answer_command(Browser *browser, const char *text, Error *complaint)
{
    Text rest = text_of(text), word = text_word(&rest);
    const View *view = text_trim(rest).size ? NULL : views_named(word);
    const Option *option = find_option(word);
    const Action *action = browser->actions;
    while (action->name && !text_is(text_trim(text_of(text)), action->name))
        action++;
    if (view)
        state_show(browser, views_index(view));
    else if (text_is(word, "q"))
        browser->quit = true;
    else if (action->name && !action_applies(action, browser_view(browser)))
        error_set(complaint, ERROR_USAGE, "That is for other panes%s.",
                  action_elsewhere(action, &browser->arena));
    else if (action->name && !refusals_allow(browser, action))
        error_set(complaint, ERROR_USAGE, "%s", action->refusal(browser));
    else if (action->name)
        browser->deferred = action;
    else if (option)
        set_option(browser, option, text_trim(rest), complaint);
    else if (word.size)
        error_set(complaint, ERROR_USAGE, "'%.*s' is no pane, action or option.", SHOWN(word));
}

#define TIMELINE_FIGURE "timeline.svg"

static bool exports_timeline(Browser *browser)
{
    return view_can(browser_focus(browser)->view, VIEW_TIMELINE);
}

static void offer_formats(Browser *browser)
{
    Arena *arena = &browser->prompt.arena;
    browser->prompt.hint =
        text_format(arena, "%s%s",
                    exports_timeline(browser) ? "Enter for " TIMELINE_FIGURE "; " : "",
                    share_formats(browser, arena))
            .at;
}

static void answer_export(Browser *browser, const char *text, Error *complaint)
{
    (void)complaint;
    text = !text && exports_timeline(browser) ? TIMELINE_FIGURE : text;
    browser->export_path = text && !share_export(browser, text, false) ? text : NULL;
}

static void answer_replace(Browser *browser, const char *text, Error *complaint)
{
    (void)complaint;
    if (text && (text[0] | 32) == 'y')
        share_export(browser, browser->export_path, true);
    else
        browser_say(browser, "Nothing was written.");
    browser->export_path = NULL;
}

static void offer_chosen_columns(Browser *browser)
{
    const Pane *pane = browser_pane(browser);
    Buffer names = {0};
    offer_columns(browser);
    for (size_t i = 0; pane->table && i < pane->layout.count; i++)
        buffer_format(&names, "%s%.*s", i ? "," : "",
                      WHOLE(column_title(&pane->table->columns[pane->layout.columns[i].index])));
    prompt_set(&browser->prompt, buffer_text(&names));
    names.count = 0;
    EACH (choice, browser->prompt.choices)
        buffer_format(&names, " %s", choice->text.at);
    browser_say(browser, "There are:%s", buffer_terminated(&names));
    buffer_free(&names);
}

static void answer_columns(Browser *browser, const char *text, Error *complaint)
{
    const Table *table = browser_pane(browser)->table;
    const TextList *names = list_of_words(text, &browser->arena);
    for (size_t i = 0; table && i < list_count(names); i++)
        if (column_find(table->columns, table->width, names->at[i], complaint) < 0)
            return;
    browser_own(browser)->columns = names;
}

static void offer_windows(Browser *browser)
{
    if (!trace_has_states(browser->session->trace)) {
        browser->prompt.hint = "1.5s..2s or 10%..20%; nothing for all";
        return;
    }
    prompt_offer(&browser->prompt, TEXT("main"), TEXT(""));
    prompt_offer(&browser->prompt, TEXT("iteration:"), TEXT(""));
}

static void answer_window(Browser *browser, const char *text, Error *complaint)
{
    Request changed = browser->state.shared;
    if (period_parse(&changed.time, text, complaint) && window_find(browser, &changed, complaint))
        browser->state.shared = changed;
}

static void answer_time(Browser *browser, const char *text, Error *complaint)
{
    const Trace *trace = browser->session->trace;
    Period instant;
    if (!text || !trace->order.count)
        return;
    if (!period_parse(&instant, browser_intern(browser, "%s..", text), complaint)) {
        error_set(complaint, ERROR_USAGE, "Write a time such as 1.5s, 820ms or 25%%.");
        return;
    }
    BrowserCursor *cursor = &browser->state.cursor;
    const Ids *lanes = &browser_pane(browser)->scope.selection.lanes;
    Time time = trace_time(trace, instant.from);
    *cursor =
        (BrowserCursor){cursor->lane != NO_LANE ? cursor->lane
                        : lanes->count          ? lanes->at[0]
                                                : NO_LANE,
                        CLAMP(time, browser->kept.time.from, browser->kept.time.to), cursor->depth};
    browser_own(browser)->sort = NULL;
    state_reveal_cursor(browser);
}

static void answer_depth(Browser *browser, const char *text, Error *complaint)
{
    Request *own = browser_own(browser);
    if (!scope_count(&(Scope){.error = complaint}, "depth", text, &(uint64_t){0}))
        return;
    own->depth = text;
    own->fold = own->unfold = NULL;
}

static void offer_colours(Browser *browser)
{
    bool timeline = browser_on_timeline(browser);
    Formulas formulas = {0};
    prompt_offer(&browser->prompt, TEXT(DEFAULT_CHOICE),
                 timeline ? TEXT("the name of the state") : TEXT("the time in each bin"));
    if (timeline)
        prompt_offer(&browser->prompt, TEXT("duration"), TEXT("how long the states last"));
    if (formulas_parse(&formulas, browser->session->trace, browser_own(browser)->derive,
                       &(Error){0}))
        EACH (formula, formulas)
            prompt_offer(&browser->prompt, (*formula)->name, (*formula)->source);
    formulas_free(&formulas);
    offer_types_of(browser, KIND_COUNTER, "counter");
    const Trace *trace = browser->session->trace;
    EACH (field, trace->extra_fields[KIND_STATE])
        if (timeline)
            prompt_offer(&browser->prompt, trace_text(trace, *field), TEXT("field"));
}

static void answer_colour(Browser *browser, const char *text, Error *complaint)
{
    (void)complaint;
    browser_own(browser)->colour_by = text_is(text_of(text), DEFAULT_CHOICE) ? NULL : text;
}

const Question QUESTIONS[QUESTION_COUNT] = {
    [ASK_RANKS] = {.label = "Ranks:",
                   .hint = "0-3,8,^2 or a pattern for lane names; nothing for all",
                   .live = true,
                   .answer = answer_ranks},
    [ASK_FILTER] = {.label = "Filter:",
                    .hint = "Wait, !Wait, or duration > 2ms and name ~ /Wait/",
                    .live = true,
                    .offer = offer_filter,
                    .answer = answer_filter},
    [ASK_SEARCH] = {.label = "Search:",
                    .hint = "a pattern or an expression; then n and N",
                    .live = true,
                    .offer = offer_names,
                    .answer = answer_search},
    [ASK_TYPE] = {.label = "Type:",
                  .hint = "type to narrow the list",
                  .menu = true,
                  .offer = offer_types,
                  .answer = answer_type},
    [ASK_COMMAND] = {.label = ":",
                     .hint = "a pane, an action, or an option such as: sort -duration",
                     .menu = true,
                     .offer = offer_commands,
                     .answer = answer_command},
    [ASK_PANE] = {.label = "Pane:",
                  .hint = "type to narrow the list",
                  .menu = true,
                  .offer = offer_more_panes,
                  .answer = answer_command},
    [ASK_EXPORT] = {.label = "Export to:", .offer = offer_formats, .answer = answer_export},
    [ASK_REPLACE] = {.label = "Replace it? (y/n)", .hint = "", .answer = answer_replace},
    [ASK_COLUMNS] = {.label = "Columns:",
                     .hint = "names between commas; nothing for the usual ones",
                     .offer = offer_chosen_columns,
                     .answer = answer_columns},
    [ASK_TIME] = {.label = "Go to time:", .hint = "1.5s, 820ms or 25%", .answer = answer_time},
    [ASK_WINDOW] = {.label = "Window:",
                    .hint = "1.5s..2s, 10%..20%, main or iteration:3; nothing for all",
                    .offer = offer_windows,
                    .answer = answer_window},
    [ASK_DEPTH] = {.label = "Fold below depth:",
                   .hint = "0 shows only the outermost calls; nothing unfolds all",
                   .live = true,
                   .answer = answer_depth},
    [ASK_COLOUR] = {.label = "Colour by:",
                    .hint = "type to narrow the list",
                    .menu = true,
                    .offer = offer_colours,
                    .answer = answer_colour},
};
