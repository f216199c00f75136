/* The table of all views, and ways to find one in it. */
#pragma once

#include "views/view.h"

enum { MOST_VIEWS = 32 };
/* The index of the view that is shown when none is named. */
enum { HOME_VIEW = 0 };

/* In the order of their tabs, ending with NULL. */
extern const View *const VIEWS[];

/* Its place in VIEWS, which must have it. */
size_t views_index(const View *view);

/* The key of its tab, which is the same for every trace; or 0. */
size_t views_digit(const View *view);
/* Whether it is what some kind of input is opened for, and so has a tab although it has no digit.
 */
bool views_is_special(const View *view);

/* Each of these gives the first view that fits, or NULL. */

/* By its name or its title. */
const View *views_named(Text name);
const View *views_able(unsigned abilities);
/* The one that has a row for each record of that kind. */
const View *views_listing(TypeKind kind);
/* The choices for the pane below the timeline, counted from 0. */
const View *views_lower(size_t choice);

/* The view to write when this one is asked for as folded stacks. */
const View *views_for_folded(const View *view);
