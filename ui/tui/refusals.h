/* Why an action makes no sense in this pane or for this input, or NULL if it does. */
#pragma once

#include "ui/tui/browser.h"

#define SEARCH_REFUSAL "Search works in tables and on the timeline."

const char *refuse_lanes(Browser *browser);
const char *refuse_time(Browser *browser);
const char *refuse_type(Browser *browser);
const char *refuse_filter(Browser *browser);
const char *refuse_search(Browser *browser);
const char *refuse_runs(Browser *browser);
const char *refuse_columns(Browser *browser);

/* Whether the action's keys are hinted at, listed and completed. */
bool refusals_allow(Browser *browser, const Action *action);

/* "rank 2" is how the screen labels a lane, but no record holds that text. */
bool refusals_seeks_rank(const Browser *browser, const char *sought);
#define RANK_ADVICE "Press r to choose ranks."
