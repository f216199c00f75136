/* Messages as lines between the timeline's bands. */
#pragma once

#include "views/timeline/drawing.h"

/* Adds all messages of the window if they can be told apart, else those waited for longest. The
 * slices must be filled. */
void arrows_choose(const Timeline *timeline);
/* Adds a message to the picture's `cursor_arrows`. */
void arrows_add_for_cursor(Picture *picture, Window window, const Track *messages, size_t row);
