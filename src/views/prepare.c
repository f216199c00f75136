#include "views/prepare.h"

#include "analysis/set_totals.h"
#include "trace/derive.h"
#include "trace/index.h"
#include "views/palette.h"
#include "views/timeline/phased.h"
#include "views/views.h"

enum { PICTURE_WIDTH = 80, PICTURE_HEIGHT = 24 };

static void derive_all(const Trace *trace, Work *work)
{
    Ids derived = {0};
    for (TypeId id = 0; id < trace->types.count; id++)
        if (trace_type(trace, id)->origin != ORIGIN_RECORDED && trace_type(trace, id)->used)
            *PUSH(derived) = id;
    (void)!derive_tracks(trace, derived.at, derived.count, work, &(Error){0});
    free(derived.at);
}

void prepare_view(const View *view, const Trace *trace, Work *work)
{
    if (view->has && !view->has(trace))
        return;
    Scope scope = {.trace = trace, .work = work, .error = &(Error){0}};
    scope.request.type = view_first_type(view, trace, phased_title(trace).at);
    scope.request.brief = view_can(view, VIEW_BRIEF) ? "" : NULL;
    Picture picture = {.width = PICTURE_WIDTH, .height = PICTURE_HEIGHT, .focus = NO_LANE};
    if (view->adapt)
        view->adapt(&scope.request);
    bool is_open = scope_open(&scope);
    if (is_open && !view->table)
        (void)!view_picture(view, &scope, NULL, &picture);
    else if (is_open)
        table_free(view_table(view, &scope));
    picture_free(&picture);
    scope_close(&scope);
}

void prepare_views(const Trace *trace, Work *work)
{
    trace->cache->memos.for_index = true;
    derive_all(trace, work);
    index_all_tracks(trace, work);
    set_totals_prepare(trace, work);
    for (const View *const *view = VIEWS; *view; view++)
        if ((*view)->keeps_results)
            prepare_view(*view, trace, work);
    palette_update(trace, work);
}
