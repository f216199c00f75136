#include "views/view.h"

const View *const VIEWS[] = {
    &SUMMARY_VIEW,   &CRASHES_VIEW, &TRIALS_VIEW,        &MEMORY_VIEW, &DIFF_VIEW,
    &TIMELINE_VIEW,  &STATES_VIEW,  &EVENTS_VIEW,        &STACK_VIEW,  &PROFILE_VIEW,
    &MESSAGES_VIEW,  &WAITS_VIEW,   &CALLS_VIEW,         &WHERE_VIEW,  &COUNTERS_VIEW,
    &HISTOGRAM_VIEW, &MATRIX_VIEW,  &EFFICIENCY_VIEW,    &PATH_VIEW,   &PROBLEMS_VIEW,
    &LANES_VIEW,     &TYPES_VIEW,   &COMMUNICATORS_VIEW, &FILES_VIEW,  NULL,
};

const View *view_named(Text name)
{
    const View *const *view = VIEWS;
    while (*view && !text_is(name, (*view)->name) && !text_is_folded(name, (*view)->title))
        view++;
    return *view;
}
