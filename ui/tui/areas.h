/* Shares out the screen's rows among the parts of a pane. */
#pragma once

#include "ui/tui/browser.h"

typedef struct {
    Area table, picture, legend, lower;
    size_t strip_rows, note_rows, caption_rows;
} PaneAreas;

PaneAreas areas_of(Browser *browser);
