#include "views/views.h"

#include <assert.h>

/* One line for each view, in the order of their tabs. */
// clang-format off
#define EACH_VIEW(X) \
    X(SUMMARY_VIEW) \
    X(CRASHES_VIEW) \
    X(TRIALS_VIEW) \
    X(MEMORY_VIEW) \
    X(DIFF_VIEW) \
    X(TIMELINE_VIEW) \
    X(STATES_VIEW) \
    X(EVENTS_VIEW) \
    X(STACK_VIEW) \
    X(PROFILE_VIEW) \
    X(MESSAGES_VIEW) \
    X(WAITS_VIEW) \
    X(FINDINGS_VIEW) \
    X(PHASES_VIEW) \
    X(CALLS_VIEW) \
    X(SITES_VIEW) \
    X(WHERE_VIEW) \
    X(COUNTERS_VIEW) \
    X(HISTOGRAM_VIEW) \
    X(MATRIX_VIEW) \
    X(EFFICIENCY_VIEW) \
    X(ITERATIONS_VIEW) \
    X(GPU_VIEW) \
    X(PATH_VIEW) \
    X(PROBLEMS_VIEW) \
    X(LANES_VIEW) \
    X(TYPES_VIEW) \
    X(COMMUNICATORS_VIEW) \
    X(FILES_VIEW)
// clang-format on

#define DECLARATION(view) extern const View view;
#define ADDRESS(view) &(view),

EACH_VIEW(DECLARATION)

const View *const VIEWS[] = {EACH_VIEW(ADDRESS) NULL};

_Static_assert(COUNT(VIEWS) - 1 <= MOST_VIEWS, "raise MOST_VIEWS");

const View *views_named(Text name)
{
    const View *const *view = VIEWS;
    while (*view && !text_is(name, (*view)->name) && !text_is_folded(name, (*view)->title))
        view++;
    return *view;
}

size_t views_index(const View *view)
{
    size_t index = 0;
    while (VIEWS[index] && VIEWS[index] != view)
        index++;
    assert(VIEWS[index]);
    return index;
}

size_t views_digit(const View *view)
{
    static const View *const NUMBERED[] = {&SUMMARY_VIEW,  &TIMELINE_VIEW, &STATES_VIEW,
                                           &EVENTS_VIEW,   &STACK_VIEW,    &PROFILE_VIEW,
                                           &MESSAGES_VIEW, &WAITS_VIEW};
    for (size_t i = 0; i < COUNT(NUMBERED); i++)
        if (NUMBERED[i] == view)
            return i + 1;
    return 0;
}

bool views_is_special(const View *view)
{
    return !views_digit(view) && views_index(view) < views_index(&TIMELINE_VIEW);
}

const View *views_able(unsigned abilities)
{
    const View *const *view = VIEWS;
    while (*view && !view_can(*view, abilities))
        view++;
    return *view;
}

const View *views_listing(TypeKind kind)
{
    const View *const *view = VIEWS;
    while (*view && ((*view)->kind != kind || !view_can(*view, VIEW_LISTS_RECORDS)))
        view++;
    return *view;
}

const View *views_lower(size_t choice)
{
    const View *const *view = VIEWS;
    while (*view && (*view)->lower.order != choice + 1)
        view++;
    return *view;
}

const View *views_for_folded(const View *view)
{
    return view->folded_as ? views_named(text_of(view->folded_as)) : view;
}
