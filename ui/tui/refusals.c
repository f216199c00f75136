#include "ui/tui/refusals.h"

const char *refuse_lanes(Browser *browser)
{
    return browser->session->trace->order.count ? NULL : "This input has no ranks or lanes.";
}

const char *refuse_time(Browser *browser)
{
    return browser->session->trace->order.count ? NULL : "This input has no times.";
}

const char *refuse_type(Browser *browser)
{
    const Trace *trace = browser->session->trace;
    TypeKind kind = browser_view(browser)->kind;
    bool has_types =
        trace_has_kind(trace, kind) || (kind == KIND_STATE && trace_has_kind(trace, KIND_EVENT));
    return kind != KIND_CONTAINER && has_types ? NULL : "This pane has no types to choose from.";
}

const char *refuse_filter(Browser *browser)
{
    return view_takes_filters(browser_view(browser), browser->session->trace)
               ? NULL
               : "This pane has no rows to filter. r chooses ranks, and T a window.";
}

const char *refuse_search(Browser *browser)
{
    return browser_view(browser)->report ? SEARCH_REFUSAL : NULL;
}

const char *refuse_columns(Browser *browser)
{
    return pane_shows_table(browser_pane(browser)) && !browser_view(browser)->report
               ? NULL
               : "This pane shows no columns.";
}

const char *refuse_runs(Browser *browser)
{
    return browser->session->runs.count
               ? NULL
               : "There is one run. To compare several: ranklet diff -i A B";
}

bool refusals_allow(Browser *browser, const Action *action)
{
    return action_applies(action, browser_view(browser)) &&
           !(action->refusal && action->refusal(browser));
}

bool refusals_seeks_rank(const Browser *browser, const char *sought)
{
    Text rest = text_of(sought);
    return browser->session->trace->ranks && text_is_folded(text_word(&rest), "rank") &&
           text_trim(rest).size && is_digit(text_trim(rest).at[0]);
}
